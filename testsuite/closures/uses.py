"""Calls and comparisons of closures, and the control flow around them."""

from dataclasses import replace

from tree import Statement
from world import BARE, COUNTED, PAIR, Scope, Unit


def invocation(unit: Unit, form: str, closure: str, argument: str) -> str:
    test, call = {
        BARE: (closure, f"{closure}({argument})"),
        PAIR: (f"{closure}.call", f"{closure}.call({closure}.context, {argument})"),
        COUNTED: (closure, f"{closure}->call({closure}, {argument})"),
    }[form]
    return f"{test} ? {call} : 0" if unit.has_null else call


def call(scope: Scope) -> Statement:
    form = scope.unit.pick(scope.forms())
    return Statement(f"{scope.variable()} = {invocation(scope.unit, form, scope.any_value(form), scope.word())};")


def call_recursively(scope: Scope) -> Statement:
    """Through two functions that pass their closures on to each other, in the other order."""
    unit, form = scope.unit, scope.unit.pick(scope.forms())
    if f"ring of {form}" not in unit.helpers:
        names = [unit.name("ring") for _ in range(unit.pick([1, 2]))]
        unit.helpers[f"ring of {form}"] = names[0]
        for name, following in zip(names, reversed(names)):
            step = f"x = {invocation(unit, form, 'a', 'x')};"
            head = f"Word {name}({form} a, {form} b, Word x, Word depth)"
            unit.define(head, step, f"return depth ? {following}(b, a, x, depth - 1) + 1 : x;")
    arguments = f"{scope.any_value(form)}, {scope.any_value(form)}, {scope.word()}, {scope.word()} % 4"
    return Statement(f"{scope.variable()} = {unit.helpers[f'ring of {form}']}({arguments});")


def call_outside(scope: Scope) -> Statement | None:
    if scope.unit.is_tame:
        return None
    if BARE not in scope.forms() or scope.unit.chance(0.4):
        return Statement(f"*(Word *)outside_address(&{scope.variable()}) += 1;")
    return Statement(f"{scope.variable()} = outside_call({scope.any_value(BARE)}, {scope.word()});")


def observe(scope: Scope) -> Statement:
    form = scope.unit.pick(scope.forms())
    first, second = scope.any_value(form), scope.any_value(form)
    if form == COUNTED and scope.unit.chance(0.5):
        return Statement(f"note({first} ? {first}->references : 0);")
    part = scope.unit.pick([".call", ".context"]) if form == PAIR else ""
    return Statement(f"note({first}{part} == {second}{part});")


def mutate(scope: Scope) -> Statement:
    records = [place for record in scope.unit.records for place in scope.writable(record)]
    if records and scope.unit.chance(0.5):
        index = "3" if scope.unit.is_tame else f"{scope.word()} % 8"
        member = scope.unit.pick([".number", f".text[{index}]"])
        return Statement(f"{scope.one_of(records).text}{member} += {scope.word()};")
    return Statement(f"note({scope.variable()} += {scope.unit.random.randrange(1, 100)});")


def branch(scope: Scope) -> Statement:
    inner = scope.inner()
    return Statement(f"if ({scope.condition()}) {{", inner.block(1, 2), "} else {", inner.block(0, 2), "}")


def loop(scope: Scope) -> Statement:
    index, count = scope.unit.name("i"), scope.unit.pick(["2", "3", f"{scope.word()} % 3"])
    head = f"for (Word {index} = {count}; {index} > 0; {index}--) {{"
    return Statement(head, f"{scope.variables[-1]} += {index};", scope.inner().block(), "}")


def labelled(scope: Scope) -> Statement | None:
    if scope.unit.exits != "goto":
        return None
    label = scope.unit.name("out")
    inner = replace(scope.inner(), labels=(*scope.labels, label))
    return Statement("{", f"__label__ {label};", "{", inner.block(2, 4), "}", f"{label}:;", "}")


def leave(scope: Scope) -> Statement | None:
    """From a nested function, the `goto` is a nonlocal one."""
    if scope.unit.exits == "longjmp":
        return Statement(f"if (handler && {scope.condition()}) longjmp(*handler, 1);")
    return Statement(f"if ({scope.condition()}) goto {scope.unit.pick(scope.labels)};") if scope.labels else None
