"""Types other than `real` and `int`: integers that wrap or narrow, long doubles and complex numbers."""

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
    return Statement("{", f"long_real {name}[{size}];", fill, [sweep(scope, body, 2)], finish, "}")


def complex_numbers(scope: Scope) -> Statement | None:
    if not scope.can_repeat(scope.unit.size):
        return None
    name = scope.fresh("c")

    def body(inner: Scope) -> Block:
        other = f"COMPLEX({operand(inner)}, {operand(inner)})"
        turn = f"COMPLEX(1.5 + SQUARE({operand(inner)}), {operand(inner)})"
        update = scope.pick((f"0.5 * {name} * {other} + 0.25", f"~{name} / {turn} + {other}", f"{name} / 2 - {other}"))
        return [Statement(f"{name} = {update};"), *inner.with_scalars(f"(__imag__ {name})").block(0, 1)]

    start = f"complex_real {name} = COMPLEX({operand(scope)}, {operand(scope)});"
    finish = f"{place(scope)} = 0.5 * (__real__ {name} - __imag__ {name});"
    return Statement("{", start, [sweep(scope, body)], finish, "}")
