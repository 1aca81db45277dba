"""Expressions without side effects. Operands of about 1 give values of about 1, and no function leaves its domain."""

from scope import Array, Index, Scope

ARITHMETIC = (
    "({0} * {1})",
    "({0} * {1})",
    "({c} * {0} + {d} * {1})",
    "(0.5 * ({0} - {1}))",
    "({c} * ({0} + {1}))",
    "({0} - {c} * {1})",
    "({c} - {0})",
    "(-{0})",
    "({0} / 2)",
    "(SQUARE({0}) * {c})",
    "({0} / (1.5 + SQUARE({1})))",
)

LIBRARY = (
    "MATH(sin)({0})",
    "MATH(cos)({0})",
    "MATH(tanh)({0})",
    "MATH(atan)({0})",
    "MATH(erf)({0})",
    "MATH(exp)(-SQUARE({0}))",
    "MATH(log)(1 + SQUARE({0}))",
    "MATH(sqrt)(0.25 + SQUARE({0}))",
    "MATH(pow)(1 + SQUARE({0}), 0.25 * MATH(sin)({1}))",
    "MATH(atan2)({0}, 1 + SQUARE({1}))",
    "MATH(hypot)({0}, 0.5)",
    "ABS({0})",
    "MIN({0}, {1})",
    "MAX({0}, {1})",
)


def constant(scope: Scope) -> str:
    return scope.pick(("0.25", "0.5", "0.75", "0.3", "0.6", "0.9", "(-0.4)", "(-0.7)"))


def near(scope: Scope, index: Index) -> str:
    offset = scope.between(-index.below, index.above)
    return f"{index.name} {'+' if offset > 0 else '-'} {abs(offset)}" if offset else index.name


def subscript(scope: Scope) -> str:
    size = scope.unit.size
    if scope.indices and not scope.chance(scope.unit.irregularity):
        return near(scope, scope.indices[-1] if scope.chance(0.65) else scope.pick(scope.indices))
    choices = [str(scope.between(0, 2)), str(scope.between(0, size - 1)), "n / 2", *scope.counters]
    if scope.indices:
        first, second = scope.pick(scope.indices).name, scope.pick(scope.indices).name
        choices += [f"{size - 1} - {first}", f"({first} + {second} + 1) % {size}", f"{first} / 2"]
        choices += [f"order[{first} % MOST_SIZE] % {size}", f"({first} > 0 ? {first} - 1 : {size - 1})"]
    return scope.pick(choices)


def element(scope: Scope, array: Array) -> str:
    if array.is_square and len(scope.indices) > 1 and scope.chance(0.7):
        row, column = scope.indices[-2:][:: scope.pick((1, 1, -1))]
        stride = scope.pick(("n", scope.unit.size))
        return f"{array.name}[({near(scope, row)}) * {stride} + {near(scope, column)}]"
    return f"{array.name}[{subscript(scope)}]"


def place(scope: Scope) -> str:
    return element(scope, scope.writable()) if scope.chance(0.6) else scope.pick_recent(scope.scalars)


def operand(scope: Scope) -> str:
    if scope.chance(0.04):
        return f"({1 / scope.unit.size:.3} * {integer(scope)})"
    return element(scope, scope.readable()) if scope.chance(0.6) else scope.pick_recent(scope.scalars)


def value(scope: Scope, depth: int = 2) -> str:
    if depth == 0 or scope.chance(0.15):
        return operand(scope)
    first, second = value(scope, depth - 1), value(scope, depth - 1)
    if scope.chance(scope.unit.irregularity / 4):
        return f"({condition(scope)} ? {first} : {scope.pick((second, second, '0'))})"
    form = scope.pick(LIBRARY if scope.chance(scope.unit.nonlinearity) else ARITHMETIC)
    return form.format(first, second, c=constant(scope), d=constant(scope))


def integer(scope: Scope) -> str:
    return scope.pick(("n", "m", *scope.counters, *(index.name for index in scope.indices[-2:])))


def condition(scope: Scope) -> str:
    if scope.chance(0.15):
        return f"({condition(scope)} {scope.pick(('&&', '||'))} {condition(scope)})"
    if scope.chance(0.4):
        return f"({integer(scope)} {scope.pick(('% 2 == 0', '% 3 == 1', '> 2', '< 5', '== 1', '!= m', '< n / 2'))})"
    if scope.chance(0.2):
        return f"DECIDE({operand(scope)} {scope.pick(('==', '!='))} {scope.pick(('0', '1', operand(scope)))})"
    other = scope.pick(("0", constant(scope), operand(scope)))
    return f"DECIDE({value(scope, scope.between(0, 1))} {scope.pick(('<', '>', '<=', '>='))} {other})"
