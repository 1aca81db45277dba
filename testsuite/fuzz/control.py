"""Assignments, branches and jumps."""

from expressions import condition, constant, integer, operand, place, value
from scope import Index, Scope
from tree import Block, Statement

ASSIGNMENTS = (
    "{place} = {value};",
    "{place} = {value};",
    "{place} = {value};",
    "{place} += 0.125 * {value};",
    "{place} -= 0.0625 * {value};",
    "{place} += {operand} * {other} * 0.125;",
    "{place} = {constant} * {place} + 0.5 * {value};",
    "{place} = {place} * {operand} * 0.5 + {constant};",
    "{place} *= 1 - 0.0625 * {operand};",
    "{place} /= 1 + 0.125 * square({operand});",
    "{place} = {operand};",
)


def assignment(scope: Scope) -> Statement:
    form = "{place} = 0;" if scope.chance(0.03) else scope.pick(ASSIGNMENTS)
    operands = {"value": value(scope), "operand": operand(scope), "other": operand(scope)}
    return Statement(form.format(place=place(scope), constant=constant(scope), **operands))


def exchange(scope: Scope) -> Statement:
    first, second = place(scope), place(scope)
    return Statement("{", f"double held = {first};", f"{first} = {second};", f"{second} = held;", "}")


def output(scope: Scope) -> Statement:
    """Adding zero drops the sign of a zero, which `fmin` and `fmax` do not settle."""
    return Statement(f'printf("%d %a\\n", (int){integer(scope)}, (double){value(scope, 1)} + 0.0);')


def jump(scope: Scope) -> Statement:
    leave = scope.pick((*scope.jumps, *scope.jumps, f"return {scope.result.format(value(scope, 1))}"))
    return Statement(f"if ({condition(scope)}) {{", scope.block(0, 1), f"{leave};", "}")


def local(scope: Scope) -> Statement:
    name = scope.fresh("v")
    return Statement("{", f"double {name} = {value(scope)};", scope.with_scalars(name).block(2, 3), "}")


def branch(scope: Scope) -> Statement:
    if scope.chance(0.5):
        return Statement(f"if ({condition(scope)}) {{", scope.block(), "}")
    return Statement(f"if ({condition(scope)}) {{", scope.block(), "} else {", scope.block(), "}")


def computed_index(scope: Scope) -> Statement:
    name = scope.fresh("i")
    start = f"int {name} = (unsigned)(20 + 19 * sin({operand(scope)})) % {scope.unit.size};"
    return Statement("{", start, scope.with_index(Index(name)).block(), "}")


def switch(scope: Scope) -> Statement:
    inner = scope.with_jumps("break")
    labels = [f"case {number}:" for number in range(scope.between(1, 3))]
    if scope.chance(0.6):
        labels.insert(scope.between(0, len(labels)), "default:")
    parts: list[str | Block] = []
    for label in labels:
        parts += [label, inner.block(1, 2), scope.pick(("break;", ";"))]
    return Statement(f"switch (({integer(scope)} + {condition(scope)}) % 4) {{", *parts, "}")


def forward_goto(scope: Scope) -> Statement:
    label = scope.fresh("done")
    inner = scope.with_jumps(f"goto {label}")
    return Statement(inner.block(), [jump(inner)], inner.block(), f"{label}:;")


def state_machine(scope: Scope) -> Statement | None:
    """Labels that jump to each other until the fuel is spent, so that most cycles have several entries."""
    if not scope.can_repeat(5):
        return None
    fuel, labels = scope.fresh("fuel"), [scope.fresh("state") for _ in range(scope.between(2, 4))]
    inner = scope.in_loop(5).without_jumps("break", "continue").with_counter(fuel)
    parts: list[str | Block] = [f"int {fuel} = 5;", f"if ({condition(scope)}) goto {scope.pick(labels[1:])};"]
    for label in labels:
        leave = f"if ({fuel} > 0 && ({fuel}--, {condition(inner)})) goto {scope.pick(labels)};"
        parts += [f"{label}:;", inner.block(1, 2), [Statement(leave)]]
    return Statement("{", *parts, "}")


def goto_into_loop(scope: Scope) -> Statement | None:
    if not scope.can_repeat(4):
        return None
    name, label = scope.fresh("t"), scope.fresh("middle")
    inner = scope.in_loop(4).with_counter(name)
    head = (f"int {name} = 0;", f"if ({condition(scope)}) goto {label};", f"for (; {name} < m; {name}++) {{")
    return Statement("{", *head, inner.block(1, 2), f"{label}:;", inner.block(1, 2), "}", "}")


def equality(scope: Scope) -> Statement:
    """A test that holds although its two sides have different slopes, so neither may stand for the other."""
    name, source = scope.fresh("v"), operand(scope)
    other = scope.pick(("0", "1", "2", constant(scope), operand(scope)))
    inner = scope.with_scalars(name)
    use = Statement(f"{place(scope)} += 0.25 * {name} * {scope.pick((name, value(inner, 1)))};")
    start = f"double {name} = {source} - frozen({source}) + {other};"
    equal, unequal = [use, *inner.block(0, 1)], inner.block(0, 1)
    if scope.chance(0.5):
        return Statement("{", start, f"if ({name} == {other}) {{", equal, "} else {", unequal, "}", "}")
    return Statement("{", start, f"if ({name} != {other}) {{", unequal, "} else {", equal, "}", "}")


def computed_goto(scope: Scope) -> Statement:
    labels, table = [scope.fresh("target") for _ in range(3)], scope.fresh("targets")
    start = f"static void *const {table}[] = {{{', '.join(f'&&{label}' for label in labels)}}};"
    first, second = ([assignment(scope)] for _ in range(2))
    leave = f"goto *{table}[({integer(scope)} + {condition(scope)}) % 3];"
    return Statement("{", start, leave, f"{labels[0]}:;", first, f"{labels[1]}:;", second, f"{labels[2]}:;", "}")
