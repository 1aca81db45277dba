"""Types other than `double` and `int`, and small numerical methods."""

from expressions import element, integer, operand, place, value
from loops import sweep
from scope import Index, Scope
from tree import Block, Statement

INTEGER_TYPES = ("signed char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long", "size_t")
WRAPPING_TYPES = ("signed char", "unsigned char", "short", "unsigned short", "unsigned", "size_t")
EDGES = ("0", "125", "253", "32765", "65533", "2147483645u", "4294967293u", "-3")

# Each runs at most five times, from any start.
WRAPPING_HEADS = (
    "for ({type} {w} = {start}, last = {w} + m; {w} != last; {w}++) {{",
    "for ({type} {w} = {start}, last = {w} - m; {w} != last; {w}--) {{",
    "for ({type} {w} = {start}, last = {w} + 2 * m; {w} != last; {w} += 2) {{",
    "for ({type} {w} = {start}, last = {w} + m; {w} < last; {w}++) {{",
    "for ({type} {w} = {start}, last = {w} - m; {w} > last; {w}--) {{",
    "for ({type} {w} = {start}, left = m; left > 0; left--, {w} += {step}) {{",
    "for ({type} {w} = m; ({type})({w} + 1) > 0; {w}--) {{",
)


def scrambled(scope: Scope, name: str) -> Block:
    """Statements with a subscript that depends on all the bits of an integer."""
    text = name
    for _ in range(scope.between(0, 2)):
        step = scope.pick(("+ 1u", "- 1u", "- 2ul", "* 3u", "* 3ul", f"+ (unsigned){integer(scope)}", ">> 1", "/ 3"))
        text = f"({scope.pick(INTEGER_TYPES)})({text} {step})"
    index = scope.fresh("i")
    start = f"int {index} = (size_t){text} % 1009 % {scope.unit.size};"
    return [Statement("{", start, scope.with_index(Index(index)).block(1, 2), "}")]


def wrapping_loop(scope: Scope) -> Statement | None:
    if not scope.can_repeat(5):
        return None
    name, kind = scope.fresh("w"), scope.pick(WRAPPING_TYPES)
    form = scope.pick(WRAPPING_HEADS if "unsigned" in kind else WRAPPING_HEADS[:-1])
    start = f"{scope.pick(EDGES)}{scope.pick(('', ' + (unsigned)n % 3'))}"
    head = form.format(type=kind, w=name, start=start, step=scope.pick(("1", "-1", "100", "n")))
    return Statement(head, scrambled(scope.in_loop(5), name), "}")


def induction(scope: Scope) -> Statement | None:
    """A second variable that a loop steps, and that is read after it."""
    if not scope.can_repeat(scope.unit.size):
        return None
    name, kind = scope.fresh("w"), scope.pick(INTEGER_TYPES)
    start = scope.pick(EDGES if kind in WRAPPING_TYPES else ("0", "-3", "n"))
    step = Statement(f"{name} {scope.pick(('+=', '-='))} {scope.pick(('1', '2', '77', 'm', integer(scope)))};")
    loop = sweep(scope, lambda inner: [step, *scrambled(inner, name)][:: scope.pick((1, -1))])
    return Statement("{", f"{kind} {name} = {start};", [loop], scrambled(scope, name), "}")


def long_doubles(scope: Scope) -> Statement | None:
    if not scope.can_repeat(scope.unit.size):
        return None
    name, size = scope.fresh("u"), scope.unit.size

    def body(inner: Scope) -> Block:
        index = inner.indices[-1]
        left, right = f"{name}[{index.name} - {index.below}]", f"{name}[{index.name} + {index.above}]"
        target = scope.pick((f"{name}[{index.name}]", element(inner, scope.writable())))
        return [Statement(f"{target} = 0.5 * ({left} * {right} + {operand(inner)});")]

    fill = f"for (int e = 0; e < {size}; e++) {name}[e] = {value(scope.with_index(Index('e')), 1)};"
    finish = f"{place(scope)} += 0.25 * {name}[n / 2];"
    return Statement("{", f"long double {name}[{size}];", fill, [sweep(scope, body, 2)], finish, "}")


def complex_numbers(scope: Scope) -> Statement | None:
    if not scope.can_repeat(scope.unit.size):
        return None
    name = scope.fresh("c")

    def body(inner: Scope) -> Block:
        other = f"CMPLX({operand(inner)}, {operand(inner)})"
        turn = f"CMPLX(1.5 + square({operand(inner)}), {operand(inner)})"
        update = scope.pick((f"0.5 * {name} * {other} + 0.25", f"~{name} / {turn} + {other}", f"{name} / 2 - {other}"))
        return [Statement(f"{name} = {update};"), *inner.with_scalars(f"(__imag__ {name})").block(0, 1)]

    start = f"double complex {name} = CMPLX({operand(scope)}, {operand(scope)});"
    finish = f"{place(scope)} = 0.5 * (__real__ {name} - __imag__ {name});"
    return Statement("{", start, [sweep(scope, body)], finish, "}")


def vectors(scope: Scope) -> Statement:
    name = scope.fresh("twin")
    first, second = (f"(Twin){{{operand(scope)}, {operand(scope)}}}" for _ in range(2))
    update = scope.pick((f"{name} * {second}", f"0.5 * ({name} - {second})", f"{second} / (1.5 + {name} * {name})"))
    finish = f"{place(scope)} = 0.5 * ({name}[0] + {name}[{scope.pick(('1', 'm % 2'))}]);"
    return Statement("{", f"Twin {name} = {first};", scope.block(0, 1), f"{name} = {update};", finish, "}")


def two_results(scope: Scope) -> Statement:
    """Functions of the math library that give a result through a pointer."""
    call = scope.pick(
        (
            "sincos({}, &first, &second);",
            "first = modf(3 * {}, &second);",
            "int power; first = frexp(1.5 + square({}), &power); second = 1.0 / power;",
            "int turns; first = remquo({}, 0.4, &turns); second = turns % 2;",
        )
    )
    finish = f"{place(scope)} = 0.5 * first + 0.25 * second * {operand(scope)};"
    return Statement("{", "double first, second;", call.format(value(scope, 1)), finish, "}")


def newton(scope: Scope) -> Statement | None:
    """An iteration that runs until it has converged."""
    if not scope.can_repeat(8):
        return None
    step = "step = (root - target / root) / 2, root -= step;"
    loop = scope.pick((f"do {step} while (fabs(step) > 1e-6 * root);", f"while (fabs(step) > 1e-3) {step}"))
    start = f"double target = 1.5 + sin({value(scope, 1)}), root = 1, step = 1;"
    return Statement("{", start, loop, f"{place(scope)} = root - 0.5;", "}")


def interpolation(scope: Scope) -> Statement | None:
    """A polynomial from a constant table, or a line between elements that a bisection finds."""
    if not scope.can_repeat(8):
        return None
    start = f"double at = sin({value(scope, 1)}), got = 0;"
    if scope.chance(0.5):
        table = "static const double terms[] = {0.25, -0.5, 0.125, 0.3};"
        steps = (table, "for (int e = 3; e >= 0; e--) got = got * at + terms[e];")
    else:
        knots, heights = scope.readable().name, scope.readable().name
        search = f"while (high - low > 1) *({knots}[(low + high) / 2] > at ? &high : &low) = (low + high) / 2;"
        line = f"got = 0.5 * ({heights}[low] + (at - {knots}[low]) * {heights}[high]);"
        steps = (f"int low = 0, high = {scope.unit.size - 1}; {search}", line)
    return Statement("{", start, *steps, f"{place(scope)} = got;", "}")
