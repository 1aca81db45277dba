"""The functions of a program: closures in each form, and the callees that are given them."""

from dataclasses import replace

from holders import allocate, any_type, declare, new_record, record_type
from tree import Block, Statement
from uses import invocation
from world import BARE, COUNTED, DEEPEST, INDEX, PAIR, Callee, Parameter, Place, Scope, Unit

SIGNATURES = {BARE: "Word {}(Word x)", PAIR: "Word {}(void *context, Word x)", COUNTED: "Word {}(Counted self, Word x)"}


def begin_body(outer: Scope, start: str) -> tuple[Scope, list[str]]:
    """The lines end by opening a block. Entries are counted in a static local, which clones must share."""
    name = outer.unit.name("v")
    lines = ["static Word entries;", f"Word {name} = {start};", f"if (enter({outer.unit.names}, {name}, entries++)) {{"]
    return replace(outer.inner(), variables=(*outer.variables, name)), lines


def closure_body(outer: Scope, start: str, most: int = 2) -> list[str | Block]:
    scope, lines = begin_body(outer, start)
    return [*lines, scope.block(min(most, 1), most), "}", f"return {scope.variables[-1]} * 3 + {scope.unit.names};"]


def as_closure(name: str, form: str) -> str:
    return name if form == BARE else f"(Pair){{{name}, 0}}"


def take_closure(unit: Unit) -> bool:
    if not unit.closures_left:
        return False
    unit.closures_left -= 1
    return True


def add_plain_function(unit: Unit, form: str, most: int) -> None:
    name = unit.name("plain")
    unit.define(SIGNATURES[form].format(name), *closure_body(Scope(unit, depth=6), "x", most))
    unit.constants.append(Place(as_closure(name, form), form))


def plain_function(scope: Scope) -> None:
    form = scope.unit.pick(scope.forms())
    if form != COUNTED and take_closure(scope.unit):
        add_plain_function(scope.unit, form, 2)


def nested_functions(scope: Scope) -> Statement | None:
    """Siblings see each other. Each captures a word, so that two of its frames never compare equal."""
    unit, inner = scope.unit, scope.inner()
    forms = [unit.pick([form for form in unit.forms if form != COUNTED]) for _ in range(unit.pick([1, 1, 2, 3]))]
    named = [(unit.name("nested"), form) for form in forms if take_closure(unit)]
    if not named:
        return None
    places = [Place(as_closure(name, form), form, inner.regions) for name, form in named]
    heads = [SIGNATURES[form].format(name) for name, form in named]
    definitions = []
    for position, head in enumerate(heads):
        seen = places if not unit.is_tame and unit.chance(0.3) else places[:position]
        body = closure_body(inner.plus(*seen), f"x + {scope.variables[-1]}")
        definitions.append(Statement(f"{head} {{", *body, "}"))
    prototypes = [f"auto {head};" for head in heads]
    # One that nothing uses would count as called from anywhere.
    uses = [f"note({invocation(unit, place.type, place.text, scope.word())});" for place in places if unit.is_tame]
    return Statement("{", *prototypes, definitions, *uses, inner.plus(*places).block(2, 4), "}")


def define_method(unit: Unit, form: str, record: str, captures: str) -> str:
    """Its general form is in the object too, so a tame one only calls its captures, and mixes them with nothing."""
    name, scope = unit.name("method"), Scope(unit, depth=DEEPEST if unit.is_tame else 6)
    body = closure_body(scope.plus(scope.foreign("(*captures)", record)), "x + captures->number++")
    unit.define(SIGNATURES[form].format(name), f"{record} *captures = {captures};", *body)
    return name


def pair_with_context(scope: Scope) -> Statement | None:
    unit, inner = scope.unit, scope.inner()
    if PAIR not in unit.forms or not take_closure(unit):
        return None
    record, context = record_type(scope), unit.name("context")
    method = define_method(unit, PAIR, record, "context")
    if unit.chance(0.6):
        text, setup, cleanup = context, f"{record} {context} = {scope.any_value(record)};", ""
    else:
        text, cleanup = f"(*{context})", f"free({context});"
        setup = f"{record} *{context} = {new_record(scope, record)};"
    pair = Place(f"(Pair){{{method}, &{text}}}", PAIR, inner.regions)
    return declare(inner, [setup], [inner.local(text, record), pair], cleanup)


# Refcounted closures. Each is owned by the block that makes it, and by those that are made around it.


def retain(unit: Unit) -> str:
    return unit.helper("Counted retain$(Counted it)", "if (it) it->references++;", "return it;")


def release(unit: Unit) -> str:
    body = ["if (!it || --it->references) return;", "it->drop(it);", "live_objects--;", "free(it);"]
    return unit.helper("void release$(Counted it)", *body)


def new_counted(scope: Scope) -> str:
    unit, record = scope.unit, record_type(scope)
    key = f"object of {record}"
    if key not in unit.helpers:
        unit.helpers[key] = unit.name("Object")
        fields = f"Header header; Counted owned; {record} captures;"
        unit.declarations.append(Statement(f"typedef struct {{ {fields} }} {unit.helpers[key]};"))
    type = unit.helpers[key]
    drop = unit.helper("void drop$(Counted it)", f"{release(unit)}((({type} *)it)->owned);")
    block = allocate(unit, "sizeof *made")
    if not unit.is_tame and unit.chance(0.3):
        block = f"({type} *){unit.helper('Counted base$(size_t size)', 'return malloc(size);')}(sizeof *made)"
    construct = unit.helper(
        f"Counted construct$(Word (*call)(Counted, Word), Counted owned, {record} captures)",
        f"{type} *made = {block};",
        f"*made = ({type}){{{{1, call, {drop}}}, {retain(unit)}(owned), captures}};",
        "live_objects++;",
        "return &made->header;",
    )
    method = define_method(unit, COUNTED, record, f"&(({type} *)self)->captures")
    owned = scope.any_value(COUNTED) if scope.can_make(COUNTED) and unit.chance(0.5) else "0"
    return f"{construct}({method}, {owned}, {scope.any_value(record)})"


def counted_closure(scope: Scope) -> Statement | None:
    unit, inner = scope.unit, scope.inner()
    if COUNTED not in unit.forms or not take_closure(unit):
        return None
    name, count = unit.name("counted"), unit.pick([1, 1, 3])
    if count == 1:
        place = Place(name, COUNTED, inner.regions)
        return declare(inner, [f"Counted {name} = {new_counted(scope)};"], [place], f"{release(unit)}({name});")
    loop, place = f"for (int i = 0; i < {count}; i++)", Place(f"{name}[{INDEX} % {count}]", COUNTED, inner.regions)
    setup = [f"Counted {name}[{count}];", f"{loop} {name}[i] = {new_counted(scope)};"]
    return declare(inner, setup, [place], f"{loop} {release(unit)}({name}[i]);")


# Callees.


def new_parameter(scope: Scope) -> Parameter:
    type = any_type(scope)
    special = {BARE: "value", PAIR: "split", COUNTED: "consumed"}.get(type, "address")
    return Parameter(type, scope.unit.pick(["value", "value", "address", special, special]))


def receive(scope: Scope, parameter: Parameter, name: str) -> tuple[str, Place]:
    """Its declaration, and how the body names it."""
    if parameter.passing == "address":
        return f"{parameter.type} *{name}", scope.foreign(f"(*{name})", parameter.type)
    if parameter.passing == "split":
        place = Place(f"(Pair){{{name}, {name}_context}}", PAIR, scope.regions)
        return f"Word (*{name})(void *, Word), void *{name}_context", place
    if parameter.passing == "consumed":
        return f"Counted {name}", Place(name, COUNTED, scope.regions)
    return "..." if parameter.passing == "variadic" else f"{parameter.type} {name}", scope.local(name, parameter.type)


def catching(scope: Scope) -> list[str | Block]:
    """After `longjmp` a changed local has no defined value, so the arms change only their own and the callers'."""
    places = [place if place.text.startswith("(*") else replace(place, accepts=None) for place in scope.places]
    names = [scope.unit.name("v") for _ in range(2)]
    tried, caught = (replace(scope.inner(), variables=(name,), places=tuple(places)).block() for name in names)
    return [
        "jmp_buf here, *const outer = handler;",
        "handler = &here;",
        "if (!setjmp(here)) {",
        f"Word {names[0]} = x;",
        tried,
        "handler = outer;",
        "} else {",
        f"Word {names[1]} = x + 1;",
        "handler = outer;",
        caught,
        "}",
    ]


def new_callee(caller: Scope) -> Callee:
    """A tame one is static: the general form of an exported one may mix its own closures with unknown ones."""
    unit = caller.unit
    parameters = [new_parameter(caller) for _ in range(unit.pick([1, 1, 2, 3]))]
    if not unit.is_tame and unit.chance(0.08):
        parameters.append(Parameter(any_type(caller), "variadic"))
    returnable = [parameter.type for parameter in parameters if parameter.passing != "consumed"]
    result = unit.pick(returnable) if returnable and unit.chance(0.2) else "Word"
    callee = Callee(unit.name("callee"), parameters, result)
    unit.callees.append(callee)

    outer = Scope(unit, depth=max(caller.depth - 1, 3)).inner()
    declarations, places = zip(*(receive(outer, parameter, f"p{i}") for i, parameter in enumerate(parameters)))
    heads = [*(text for text in declarations if text != "..."), "Word x", *(["..."] if "..." in declarations else [])]
    scope, lines = begin_body(outer.plus(*places), "x")
    if "..." in declarations:
        type, name = places[-1].type, places[-1].text
        fetch = f"{type} {name} = va_arg(rest, {type});"
        lines[:0] = ["va_list rest;", "va_start(rest, x);", fetch, "va_end(rest);"]
    body = catching(scope) if unit.exits == "longjmp" and unit.chance(0.5) else [scope.block(1, 4)]
    consumed = [place for place, parameter in zip(places, parameters) if parameter.passing == "consumed"]
    kept = replace(scope, places=tuple(place for place in places if place not in consumed))
    returned = scope.variables[-1] if result == "Word" else kept.one_of(kept.all_of(result)).text
    releases = [f"{release(unit)}({place.text});" for place in consumed]
    head = f"{result} {callee.name}({', '.join(heads)})"
    unit.define(head, *lines, *body, "}", *releases, f"return {returned};", is_static=unit.is_tame)
    callee.is_finished = True
    return callee


def argument(scope: Scope, parameter: Parameter, may_be_new: bool) -> str:
    unit, type = scope.unit, parameter.type
    if parameter.passing == "address":
        if scope.writable(type) and unit.chance(0.8):
            return f"&{scope.one_of(scope.writable(type)).text}"
        return f"({type}[]){{{scope.any_value(type)}}}"
    if parameter.passing == "consumed" and may_be_new and unit.chance(0.4) and take_closure(unit):
        return new_counted(scope)
    value = scope.any_value(type)
    if parameter.passing == "consumed":
        return f"{retain(unit)}({value})"
    return f"{value}.call, {value}.context" if parameter.passing == "split" else value


def call_callee(scope: Scope) -> Statement:
    """A callee that is not finished is on the way here, so calling it is recursion."""
    unit = scope.unit
    known = [callee for callee in unit.callees if callee.is_finished or not unit.is_tame]
    known = [callee for callee in known if all(scope.can_make(parameter.type) for parameter in callee.parameters)]
    callee = unit.pick(known) if known and unit.chance(0.6) else new_callee(scope)
    arguments = [argument(scope, parameter, callee.result == "Word") for parameter in callee.parameters]
    arguments.insert(len(arguments) - (callee.parameters[-1].passing == "variadic"), scope.word())
    call = f"{callee.name}({', '.join(arguments)})"
    if callee.result == "Word":
        return Statement(f"{scope.variable()} = {call};")
    name, inner = unit.name("returned"), scope.inner()
    return declare(inner, [f"{callee.result} {name} = {call};"], [inner.local(name, callee.result)])
