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
    "(-({0}))",
    "({0} / 2)",
    "(square({0}) * {c})",
    "({0} / (1.5 + square({1})))",
)

LIBRARY = (
    "sin({0})",
    "cos({0})",
    "tanh({0})",
    "atan({0})",
    "exp(-square({0}))",
    "log(1 + square({0}))",
    "sqrt(0.25 + square({0}))",
    "pow(1 + square({0}), 0.25 * sin({1}))",
    "atan2({0}, 1 + square({1}))",
    "hypot({0}, 0.5)",
    "fabs({0})",
    "fmin({0}, {1})",
    "fmax({0}, {1})",
)

RARE = (
    "tan(atan({0}) / 2)",
    "asin({0} / (1.5 + square({0})))",
    "(acos(0.9 * cos({0})) - 1)",
    "sinh(sin({0}))",
    "(1 / cosh(atan({0})))",
    "asinh({0})",
    "(acosh(1.5 + square({0})) / 2)",
    "atanh(0.7 * tanh({0}))",
    "exp2(-fabs({0}))",
    "exp10(-square({0}))",
    "expm1(-square({0}))",
    "log1p(fabs({0}))",
    "log2(1 + square({0}))",
    "log10(0.5 + square({0}))",
    "cbrt(0.5 + square({0}))",
    "pow(sin({0}), 2)",
    "pow(sin({0}), 3)",
    "pow(cos({0}), m)",
    "pow(0.5, fabs({0}))",
    "fma({0}, {1}, {c})",
    "fdim({0}, {1})",
    "copysign({0}, {1} + 0.0)",
    "fmod({0}, 0.3 + square({1}))",
    "remainder({0}, 0.7)",
    "ldexp({0}, -m)",
    "({0} - floor({0}))",
    "({0} * ceil({1}) / 2)",
    "({0} - 0.25 * round(4 * {0}))",
    "({0} - 0.5 * (int){1})",
    "({0} * frozen({1}))",
    "(double)sinl({0})",
    "cabs(CMPLX({0}, 0.5))",
)

# These take MPFR too long for an inner loop.
SLOW = (
    "erf({0})",
    "erfc(sin({0}))",
    "lgamma(2 + sin({0}))",
    "tgamma(1.5 + 0.5 * sin({0}))",
    "j0(sin({0}))",
    "j1(2 * sin({0}))",
    "jn(2, 2 + sin({0}))",
    "y0(2 + sin({0}))",
    "cimag(cexp(CMPLX(-square({0}), {1})))",
    "creal(csqrt(CMPLX(0.5 + square({0}), {1})))",
    "carg(CMPLX(0.5 + square({0}), {1}))",
)
MOST_SLOW_REPEATS = 40

FLOATS = (
    "(float){0}",
    "((float){0} * (float){1})",
    "((float){0} * 0.3f + {1})",
    "((float){0} / (1.5f + fabsf({1})))",
    "sinf({0})",
    "tanhf({0})",
    "expf(-square({0}))",
    "sqrtf(0.25f + square({0}))",
    "fmaxf({0}, {1})",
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
        choices += [f"order[{first} % ORDER_LENGTH] % {size}", f"({first} > 0 ? {first} - 1 : {size - 1})"]
    return scope.pick(choices)


def element(scope: Scope, array: Array) -> str:
    if array.is_square and len(scope.indices) > 1 and scope.chance(0.7):
        row, column = scope.indices[-2:][:: scope.pick((1, 1, -1))]
        stride = scope.pick(("n", scope.unit.size))
        return f"{array.name}[({near(scope, row)}) * {stride} + {near(scope, column)}]"
    return f"{array.name}[{subscript(scope)}]"


def plain_place(scope: Scope) -> str:
    return element(scope, scope.writable()) if scope.chance(0.6) else scope.pick_recent(scope.scalars)


def address(scope: Scope) -> str:
    return f"&{plain_place(scope)}"


def place(scope: Scope) -> str:
    views = [view for view in scope.views if view.is_writable]
    return scope.pick(views).form.format(subscript(scope)) if views and scope.chance(0.35) else plain_place(scope)


def operand(scope: Scope) -> str:
    if scope.views and scope.chance(0.3):
        return scope.pick(scope.views).form.format(subscript(scope))
    if scope.chance(0.04):
        return f"({1 / scope.unit.size:.3} * {integer(scope)})"
    return element(scope, scope.readable()) if scope.chance(0.6) else scope.pick_recent(scope.scalars)


def forms(scope: Scope) -> tuple[str, ...]:
    if scope.unit.has_floats and scope.chance(0.2):
        return FLOATS
    if not scope.chance(scope.unit.nonlinearity):
        return ARITHMETIC
    return scope.pick((LIBRARY, LIBRARY, RARE, RARE, SLOW if scope.repeats <= MOST_SLOW_REPEATS else LIBRARY))


def value(scope: Scope, depth: int = 2) -> str:
    if depth == 0 or scope.chance(0.15):
        return operand(scope)
    first, second = value(scope, depth - 1), value(scope, depth - 1)
    if scope.chance(scope.unit.irregularity / 4):
        return f"({condition(scope)} ? {first} : {scope.pick((second, second, '0'))})"
    return scope.pick(forms(scope)).format(first, second, c=constant(scope), d=constant(scope))


def integer(scope: Scope) -> str:
    return scope.pick(("n", "m", *scope.counters, *(index.name for index in scope.indices[-2:])))


def condition(scope: Scope) -> str:
    if scope.chance(0.15):
        return f"({condition(scope)} {scope.pick(('&&', '||'))} {condition(scope)})"
    if scope.chance(0.4):
        return f"({integer(scope)} {scope.pick(('% 2 == 0', '% 3 == 1', '> 2', '< 5', '== 1', '!= m', '< n / 2'))})"
    if scope.chance(0.2):
        return f"({operand(scope)} {scope.pick(('==', '!='))} {scope.pick(('0', '1', '0.5', operand(scope)))})"
    other = scope.pick(("0", constant(scope), operand(scope)))
    return f"({value(scope, scope.between(0, 1))} {scope.pick(('<', '>', '<=', '>='))} {other})"
