"""Where closures are kept: variables, arrays, records, constant tables and the heap, and aliases of those."""

from collections.abc import Sequence
from dataclasses import replace

from tree import Block, Statement
from uses import invocation
from world import COUNTED, INDEX, Member, Place, Scope, Unit


def new_member(unit: Unit, form: str, name: str) -> Member:
    choices = [
        *[Member(form, f"{form} {name};", f".{name}", f".{name} = {{}}")] * 3,
        Member(form, f"struct {{ char tag; {form} it; }} {name};", f".{name}.it", f".{name}.it = {{}}"),
        Member(form, f"union {{ long bits; {form} it; }} {name};", f".{name}.it", f".{name}.it = {{}}"),
    ]
    if not unit.is_tame:
        choices += [Member(form, f"{form} {name}[2];", f".{name}[{INDEX} % 2]", f".{name} = {{{{{{}}, {{}}}}}}")] * 2
    return unit.pick(choices)


def record_type(scope: Scope) -> str:
    """One that the scope can fill. A tame program has a single one, so that no function meets another's context."""
    unit = scope.unit
    usable = [record for record in unit.records if scope.can_make(record)]
    if usable and (unit.is_tame or unit.chance(0.6)):
        return unit.pick(usable)
    forms = [form for form in scope.forms() if form != COUNTED or not unit.is_tame]
    name = unit.name("Record")
    unit.records[name] = [new_member(unit, unit.pick(forms), f"m{i}") for i in range(unit.random.randint(1, 3))]
    fields = [*(member.declaration for member in unit.records[name]), "Word number;", "char text[8];"]
    unit.random.shuffle(fields)
    # A struct that ends in an array may run on, so a block of several is not followed.
    fields += ["Word last;"] if unit.is_tame else []
    unit.declarations.append(Statement("typedef struct {", *fields, f"}} {name};"))
    return name


def any_type(scope: Scope) -> str:
    return record_type(scope) if scope.unit.chance(0.5) else scope.unit.pick(scope.forms())


def allocate(unit: Unit, size: str) -> str:
    if unit.chance(0.6):
        return unit.pick([f"malloc({size})", f"calloc(1, {size})"])
    body = ["void *block = malloc(size);", "if (!block) abort();", "return block;"]
    return f"{unit.helper('void *allocate$(size_t size)', *body)}({size})"


def probe(scope: Scope, places: list[Place]) -> Block:
    """Stores to one of the places and calls each, which shows a store that is missed or that hides too much."""
    unit, narrow = scope.unit, replace(scope, places=tuple(places))
    forms = [form for form in scope.forms() if narrow.writable(form)]
    if not forms:
        return []
    form = unit.pick(forms)
    target = narrow.one_of(narrow.writable(form))
    value = scope.value(form, target)
    calls = [invocation(unit, form, scope.one_of([place]).text, scope.word()) for place in narrow.writable(form)[-4:]]
    store = [Statement(f"{target.text} = {value.text};")] if value else []
    return store + [Statement(f"note({call});") for call in calls]


def block_with(scope: Scope, places: list[Place], others: Sequence[Place] = ()) -> Block:
    """The others are in scope already, and may be the same memory."""
    first = probe(scope, [*others, *places]) if scope.unit.chance(0.6) else []
    return first + scope.plus(*places).block(1, 4)


def declare(scope: Scope, setup: list[str], places: list[Place], *cleanup: str) -> Statement:
    return Statement("{", *setup, block_with(scope, places), *cleanup, "}")


def variable(scope: Scope) -> Statement:
    type, name, inner = any_type(scope), scope.unit.name("held"), scope.inner()
    return declare(inner, [f"{type} {name} = {scope.any_value(type)};"], [inner.local(name, type)])


def array(scope: Scope) -> Statement:
    unit, inner = scope.unit, scope.inner()
    type, name, count = any_type(scope), unit.name("array"), unit.random.randint(2, 4)
    place = inner.local(f"{name}[{INDEX} % {count}]", type)
    if unit.chance(0.4):
        values = ", ".join(scope.any_value(type) for _ in range(count))
        return declare(inner, [f"{type} {name}[] = {{{values}}};"], [place])
    head, cleanup = unit.pick(
        [
            (f"{type} {name}[{count}];", ""),
            (f"{type} {name}[{count} + zero];", ""),
            (f"{type} *{name} = {allocate(unit, f'{count} * sizeof *{name}')};", f"free({name});"),
        ]
    )
    value = f"i % 2 ? {scope.any_value(type)} : {scope.any_value(type)}"
    fill = unit.pick([f"{name}[i] = {value};", f"*({name} + {count} - 1 - i) = {value};"])
    return declare(inner, [head, f"for (int i = 0; i < {count}; i++) {fill}"], [place], cleanup)


def new_record(scope: Scope, type: str) -> str:
    unit = scope.unit
    body = [f"{type} *made = {allocate(unit, 'sizeof *made')};", "*made = contents;", "return made;"]
    if not unit.is_tame and unit.chance(0.25):
        head = "void *duplicate$(const void *from, size_t size)"
        duplicate = unit.helper(head, "void *to = malloc(size);", "return memcpy(to, from, size);")
        body = [f"return {duplicate}(&contents, sizeof contents);"]
    elif not unit.is_tame and unit.chance(0.3):
        obtain = unit.helper(f"void obtain$({type} **to)", f"*to = {allocate(unit, 'sizeof **to')};")
        body[:1] = [f"{type} *made;", f"{obtain}(&made);"]
    return f"{unit.helper(f'{type} *create$({type} contents)', *body)}({scope.any_value(type)})"


def heap_record(scope: Scope) -> Statement:
    type, name, inner = record_type(scope), scope.unit.name("block"), scope.inner()
    setup = [f"{type} *{name} = {new_record(scope, type)};"]
    return declare(inner, setup, [inner.local(f"(*{name})", type)], f"free({name});")


def generations(scope: Scope) -> Statement:
    """Two live blocks from one allocation, so that a store to one must not hide what the other holds."""
    unit, inner = scope.unit, scope.inner()
    type, older, newer = record_type(scope), unit.name("older"), unit.name("newer")
    made = [f"{newer} = {new_record(scope, type)};"]
    if unit.chance(0.5):
        made = [f"{newer} = {allocate(unit, f'sizeof({type})')};", f"*{newer} = {scope.any_value(type)};"]
    places = [inner.local(f"(*{name})", type) for name in (older, newer)]
    return Statement(
        "{",
        f"{type} *{older} = 0, *{newer} = 0;",
        "for (int round = 0; round < 3; round++) {",
        f"free({older});",
        f"{older} = {newer};",
        *made,
        f"if ({older}) {{",
        block_with(inner, places),
        "}",
        "}",
        f"free({older});",
        f"free({newer});",
        "}",
    )


def constant_table(scope: Scope) -> Statement | None:
    unit = scope.unit
    form = unit.pick(scope.forms())
    functions = [place.text for place in unit.constants if place.type == form and INDEX not in place.text]
    if functions:
        name, entries = unit.name("table"), [unit.pick(functions).removeprefix("(Pair)") for _ in range(3)]
        qualifier = "const " if unit.is_tame or unit.chance(0.8) else ""
        unit.declarations.append(Statement(f"static {qualifier}{form} {name}[] = {{{', '.join(entries)}}};"))
        unit.constants.append(Place(f"{name}[{INDEX} % 3]", form))
    return None


def disguise(unit: Unit, address: str) -> str:
    """The same address, after an escape."""
    through_global = ["static void *volatile kept;", "kept = address;", "return kept;"]
    route = unit.pick(["global", "integer", "unit", "bytes"])
    if route == "global":
        return f"{unit.helper('void *recall$(void *address)', *through_global)}({address})"
    if route == "integer":
        return f"(void *)((uintptr_t){address} ^ zero)"
    return f"outside_address({address})" if route == "unit" else f"(void *)((char *){address} + zero)"


def address_of(scope: Scope, place: Place) -> str:
    unit, address = scope.unit, f"&{place.text}"
    if unit.is_tame or unit.chance(0.5):
        return address
    if place.type not in unit.records or unit.chance(0.5):
        return disguise(unit, address)
    member, start = unit.pick(
        [
            ("number", f"(char *)&{place.text}.number"),
            ("text", f"{place.text}.text"),
            ("text", f"&{place.text}.text[zero]"),
            ("text", f'strcpy({place.text}.text, zero ? "a" : "bc")'),
        ]
    )
    return f"({place.type} *)({start} - offsetof({place.type}, {member}))"


def alias(scope: Scope) -> Statement | None:
    type, name = any_type(scope), scope.unit.name("alias")
    if not scope.writable(type):
        return None
    first, second = (scope.one_of(scope.writable(type)) for _ in range(2))
    address, pointee = address_of(scope, first), first
    if scope.unit.chance(0.5) and first.accepts is not None and second.accepts is not None:
        address = f"{scope.condition()} ? {address} : {address_of(scope, second)}"
        pointee = Place("", type, first.needs | second.needs, first.accepts & second.accepts)
    body = block_with(scope.inner(), [replace(pointee, text=f"(*{name})")], [first])
    return Statement("{", f"{type} *{name} = {address};", body, "}")


def copy_bytes(unit: Unit, target: Place, source: Place) -> str:
    arguments = f"(&{target.text}, &{source.text}, sizeof({target.type}));"
    if unit.is_tame or unit.chance(0.5):
        return "memmove" + arguments
    loop = "for (size_t i = 0; i < size; i++) ((char *)to)[i] = ((char *)from)[i];"
    body = unit.pick([loop, "memmove(to, from, size);", "if (to != from) memcpy(to, from, size);"])
    return unit.helper("void copy$(void *to, void *from, size_t size)", body) + arguments


def retarget(scope: Scope) -> Statement | None:
    unit, type = scope.unit, any_type(scope)
    if not scope.writable(type):
        return None
    target, other = (scope.one_of(scope.writable(type)) for _ in range(2))
    if target.can_hold(other) and other.can_hold(target) and unit.chance(0.2):
        swap = unit.helper(f"void swap$({type} *a, {type} *b)", f"{type} old = *a;", "*a = *b;", "*b = old;")
        return Statement(f"{swap}(&{target.text}, &{other.text});")
    if target.can_hold(other) and unit.chance(0.25):
        return Statement(copy_bytes(unit, target, other))
    if unit.has_null and unit.chance(0.1):
        return Statement(f"memset(&{target.text}, 0, sizeof({type}));")
    value = scope.value(type, target)
    if value and unit.chance(0.3):
        assign = unit.helper(f"void assign$({type} *to, {type} value)", "*to = value;")
        return Statement(f"{assign}({address_of(scope, target)}, {value.text});")
    return Statement(f"{target.text} = {value.text};") if value else None


def escape(scope: Scope) -> Statement | None:
    """A closure that comes back from a global variable, an integer or a volatile."""
    unit, inner = scope.unit, scope.inner()
    if unit.is_tame:
        return None
    form, name, hidden = unit.pick(scope.forms()), unit.name("back"), unit.name("hidden")
    value = scope.any_value(form)
    routes = [
        [f"static {form} {hidden};", f"{hidden} = {value};", f"{form} {name} = {hidden};"],
        [f"volatile {form} {hidden} = {value};", f"{form} {name} = {hidden};"],
        [
            f"union {{ {form} it; {unit.pick(['uintptr_t', 'double'])} bits[2]; }} {hidden}[2];",
            f"memset({hidden}, 0, sizeof {hidden});",
            f"{hidden}[0].it = {value};",
            f"for (int i = 0; i < 2; i++) {hidden}[1].bits[i] = {hidden}[0].bits[i];",
            f"{form} {name} = {hidden}[1].it;",
        ],
    ]
    return declare(inner, unit.pick(routes), [inner.local(name, form)])
