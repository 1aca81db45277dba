"""Loops whose adjoints keep less than they read: time steps, which are run again from one state for each, and solvers,
whose few stores are undone."""

import loops
import memory
from control import assignment
from expressions import condition, constant, element, operand, place
from scope import Array, Scope
from tree import Block, Statement

# {v} is the value of element e, which may read elements e + {low} to e + {high}.
STAGES = (
    *[("for (int e = 0; e < n; e++) {u}[e] = {v};", 0, 0)] * 6,
    *[("for (int e = 1; e < n - 1; e++) {u}[e] = {v};", -1, 1)] * 2,
    ("{u}[0] = {w}[0] * {a}; for (int e = 1; e < n; e++) {u}[e] = {v};", -1, 0),
    ("for (int e = n - 2; e >= 0; e--) {u}[e] = {v};", 0, 1),
    ("for (int e = 0; e < {size}; e++) {u}[e] = 0.5 * {u}[e] + 0.5 * {v};", 0, 0),
    ("for (int e = 0; e < n; e += 2) {u}[e] = {v};", 0, 0),
    ("for (int e = 0; e < m; e++) {u}[e] = {v};", 0, 2),
    ("for (int r = 0; r < m / 2; r++) for (int c = 0; c < m; c++) {{ int e = r * m + c; {u}[e] = {v}; }}", 0, 0),
    ("for (int e = 0; e < n; e++) level += 0.03125 * {v};", 0, 0),
    ("memmove({u}, {w}, n * sizeof(double));", 0, 0),
    ("memset({u}, 0, m * sizeof(double));", 0, 0),
    ("{u}[step] = 0.5 * level * {w}[step + 1];", 0, 0),
    ('printf("%a\\n", {w}[1] + 0.0);', 0, 0),
    ("for (int e = 0; e < n; e++) if ({w}[e] > 0) {u}[e] = {v};", 0, 0),
    ("{u}[order[step] % {size}] = level;", 0, 0),
)


def input_array(scope: Scope) -> str:
    names = [array.name for array in scope.arrays]
    return "x" if "x" in names else names[0]


def stage(scope: Scope, arrays: list[str], source: str, target: str) -> Statement:
    form, low, high = scope.pick(STAGES)
    others = [*arrays, input_array(scope), source]
    first, second, third = (
        f"{name}[e + {scope.between(low, high)}]" for name in (source, scope.pick(others), scope.pick(others))
    )
    factor = scope.pick((third, third, scope.scalars[0], "level", f"{input_array(scope)}[step]", constant(scope)))
    value = f"(0.5 * {first} * {second} + 0.25 * {factor} * {first})"
    return Statement(form.format(u=target, w=source, v=value, a=scope.scalars[0], size=scope.unit.size))


def allocate(scope: Scope, names: list[str]) -> tuple[str, str]:
    """Separate arrays, or parts of one; some are the caller's."""
    size, block = scope.unit.size, scope.fresh("u")
    callers = [array.name for array in scope.arrays if array.is_writable]
    stride = scope.pick((size, f"({size} + m)", "n"))
    start, end = f"double *{block} = calloc({len(names)} * ({size} + m), sizeof(double));", f"free({block});"
    is_carved = scope.chance(0.4)
    for number, name in enumerate(names):
        if callers and scope.chance(0.3):
            start += f" double *{name} = {callers.pop()};"
        elif is_carved:
            start += f" double *{name} = {block} + {number} * {stride}; {memory.fill(scope, name, size)}"
        else:
            start += f" double {name}_room[{size}], *{name} = {name}_room; {memory.fill(scope, name, size)}"
    return start, end


def integration(scope: Scope) -> Statement | None:
    if not scope.can_repeat(4 * scope.unit.size):
        return None
    names = [scope.fresh("u") for _ in range(scope.between(2, 4))]
    start, end = allocate(scope, names)
    stages: Block = [stage(scope, names[: i + 1], names[i], names[i + 1]) for i in range(len(names) - 1)]
    stages += [stage(scope, names, names[-1], scope.pick(names)) for _ in range(scope.between(0, 2))]
    ring = [names[0], *scope.pick((names[-1:], names[-1:], names[-2:][: len(names) - 1]))]
    swap = f"double *held = {ring[0]}; " + " ".join(f"{a} = {b};" for a, b in zip(ring, [*ring[1:], "held"]))
    finish = scope.pick((Statement(swap), stage(scope, names, names[-1], names[0])))
    gather = f"for (int e = 0; e < n; e++) {scope.writable().name}[e] += 0.25 * {names[0]}[e] * level;"
    head = "for (int step = 0; step < m; step++) {"
    level = f"double level = 0.5 * {scope.scalars[:2][-1]};"
    return Statement("{", start, level, head, [*stages, finish], "}", gather, end, "}")


def factorization(outer: Scope) -> Statement | None:
    """Each row reads many elements and writes a few. Some that it reads are used again after it has written."""
    if not outer.can_repeat(outer.unit.size**2):
        return None
    name, size = outer.fresh("u"), outer.unit.size
    start, end = outer.pick(
        (("", ""), (f"double {name}[{size}];", ""), (f"double *{name} = malloc({size} * 8);", f"free({name});"))
    )
    scope = outer.with_arrays(Array(name)) if start else outer
    has_parameters = {"x", "y"} <= {array.name for array in outer.arrays}

    def term(inner: Scope) -> Block:
        return [Statement(f"sum -= 0.125 * {element(inner, inner.writable())} * {operand(inner)};")]

    def row(inner: Scope) -> Block:
        first = f"double pivot = {element(inner, inner.writable())}, sum = {operand(inner)};"
        after = inner.with_scalars("pivot", "sum")
        guard = inner.pick(("", "", f"if ({condition(inner)}) "))
        store = Statement(f"{guard}{place(inner)} = tanh(sum) {inner.pick(('', '* pivot'))};")
        clears = inner.chance(0.5) or not has_parameters
        block = f"memset({name}, 0, m * 8);" if clears else f"memcpy({name}, x, m * 8);"
        others = [assignment(after), assignment(after), Statement(block if start else ""), loops.sweep(after, term)]
        rest = [store, *(inner.pick(others) for _ in range(inner.between(0, 2)))]
        return [Statement(first, [loops.sweep(inner, term)], rest)]

    rows = loops.sweep(scope, row, scope.pick((0, 1)))
    gather = f"y[0] += 0.25 * {name}[m] * {name}[1];" if start and has_parameters else ""
    return Statement("{", start, memory.fill(outer, name, size) if start else "", [rows], gather, end, "}")
