"""Loops of every form, and the nests that the loop optimizations look for."""

from collections.abc import Callable
from dataclasses import replace

from control import assignment
from expressions import condition, constant, element, near, operand, place, value
from scope import Array, Index, Scope
from tree import Block, Statement

Body = Callable[[Scope], Block]

# Each keeps {i} within [low, high), and runs zero times if that is empty. The first are the most common.
HEADS = (
    *["for (int {i} = {low}; {i} < {high}; {i}++) {{"] * 8,
    *["for (int {i} = {high} - 1; {i} >= {low}; {i}--) {{"] * 2,
    "for (long {i} = {low}; {i} <= {high} - 1; ++{i}) {{",
    "for (int {i} = {low}; {i} < {high}; {i} += {step}) {{",
    "for (int {i} = {high} - 1; {i} >= {low}; {i} -= {step}) {{",
    "for (int {i} = {high}; {i}-- > {low};) {{",
    "for (unsigned {i} = {low}; {i} < (unsigned){clamped}; {i}++) {{",
    "for (size_t {i} = {low}; {i} < (size_t){clamped}; {i} += {step}) {{",
    "for (size_t {i} = {clamped}; {i}-- > (size_t)({low});) {{",
    "for (unsigned {i} = {low}; {i} != (unsigned){clamped}; {i}++) {{",
    "for (unsigned short {i} = {low}; {i} < {high}; {i}++) {{",
    "for (short {i} = {high} - 1; {i} > (int)({low}) - 1; {i}--) {{",
    "for (int {i} = {low}; {i} < {high}; {i} = 2 * {i} + 1) {{",
)


def bounds(scope: Scope, index: Index) -> tuple[str, str]:
    size = scope.unit.size
    low, high = str(index.below), scope.pick(("n", "n", "n", str(size), str(size), str(scope.between(0, size))))
    if scope.indices and scope.chance(0.1 + scope.unit.irregularity):
        outer = f"(int){scope.pick(scope.indices).name}{scope.pick(('', ' + 1'))}"
        low, high = (low, outer) if scope.chance(0.5) else (f"{outer} + {low}", high)
    return low, f"{high} - {index.above}" if index.above else high


def sweep(scope: Scope, body: Body, margin: int = 0) -> Statement:
    """A counted loop over the subscripts of an array."""
    index = Index(scope.fresh("i"), scope.between(margin // 2, margin), scope.between(margin // 2, margin))
    low, high = bounds(scope, index)
    clamped = f"({high} > {low} ? {high} : {low})"
    head = scope.pick(HEADS).format(i=index.name, low=low, high=high, clamped=clamped, step=scope.between(1, 3))
    return Statement(head, body(scope.in_loop(scope.unit.size).with_index(index)), "}")


def assignments(scope: Scope) -> Block:
    return [assignment(scope) for _ in range(scope.pick((1, 1, 2, 3)))]


def counted(scope: Scope) -> Statement | None:
    return sweep(scope, Scope.block, scope.pick((0, 0, 1, 2))) if scope.can_repeat(scope.unit.size) else None


def time_loop(scope: Scope) -> Statement | None:
    if not scope.can_repeat(4):
        return None
    name, steps = scope.fresh("t"), scope.pick(("m", "m", "m", "2", "3", "4"))
    inner = scope.in_loop(4).with_counter(name)
    return Statement(f"for (int {name} = 0; {name} < {steps}; {name}++) {{", inner.block(1, 4), "}")


def while_loop(scope: Scope) -> Statement | None:
    """Its counter is read after the loop too."""
    if not scope.can_repeat(6):
        return None
    name = scope.fresh("t")
    after = scope.with_counter(name)
    inner = after.in_loop(6)
    limit, also = scope.pick(("m", "5", "m + 1")), scope.pick(("", f" && {condition(inner)}"))
    straight = inner.without_jumps("continue")
    form = scope.between(0, 3)
    if form == 0:
        loop = Statement("do {", inner.block(), f"}} while (++{name} < {limit}{also});")
    elif form == 1:
        loop = Statement(f"while ({name}++ < {limit}{also}) {{", inner.block(), "}")
    elif form == 2:
        loop = Statement(f"while ({name} < {limit}{also}) {{", straight.block(), f"{name}++;", "}")
    else:
        loop = Statement("for (;;) {", straight.block(), f"if (++{name} > {limit}) break;", inner.block(), "}")
    return Statement("{", f"int {name} = 0;", [loop], after.block(0, 1), "}")


def pointer_walk(scope: Scope) -> Statement | None:
    if not scope.can_repeat(scope.unit.size):
        return None
    p, q, first, second = scope.fresh("p"), scope.fresh("p"), scope.writable().name, scope.writable().name
    head = scope.pick(
        (
            f"for (double *{p} = {first}, *{q} = {second}; {p} < {first} + n; {p}++, {q}++) {{",
            f"for (double *{p} = {first}, *{q} = {second}, *end = {p} + n; {p} != end; {p}++, {q}++) {{",
            f"for (double *{p} = {first} + n, *{q} = {second}; {p} > {first} && ({p}--, 1); {q}++) {{",
        )
    )
    inner = scope.in_loop(scope.unit.size).with_scalars(f"(*{p})", f"(*{q})")
    return Statement(head, inner.block(), "}")


def compaction(scope: Scope) -> Statement | None:
    """A second subscript that advances in some iterations only."""
    if not scope.can_repeat(scope.unit.size):
        return None
    name = scope.fresh("i")

    def body(inner: Scope) -> Block:
        test = f"if ({name} < {scope.unit.size - 1}{scope.pick(('', f' && {condition(inner)}'))}) {{"
        return [Statement(test, assignments(inner.with_index(Index(name))), f"{name}++;", "}")]

    return Statement("{", f"int {name} = 0;", [sweep(scope, body)], scope.with_index(Index(name)).block(0, 1), "}")


def stencil(scope: Scope) -> Statement | None:
    target, source = scope.writable(), scope.readable()

    def body(inner: Scope) -> Block:
        left, middle, right = (element(inner, source) for _ in range(3))
        weight = scope.pick((constant(scope), operand(inner), middle))
        update = f"0.5 * {middle} + 0.25 * {weight} * ({left} - {right})"
        return [Statement(f"{element(inner, target)} {scope.pick(('=', '=', '+= 0.25 *'))} ({update});")]

    if scope.can_repeat(scope.unit.size**2) and scope.chance(0.3):
        return sweep(scope, lambda inner: [sweep(inner, body, 1)], 1)
    return sweep(scope, body, 2) if scope.can_repeat(scope.unit.size) else None


def elementwise(scope: Scope) -> Statement | None:
    def body(inner: Scope) -> Block:
        target = f"{scope.writable().name}[{near(inner, inner.indices[-1])}]"
        return [Statement(f"{target} = {value(inner, scope.between(0, 2))};")]

    return sweep(scope, scope.pick((body, assignments))) if scope.can_repeat(scope.unit.size) else None


def reduction(scope: Scope) -> Statement | None:
    if not scope.can_repeat(scope.unit.size):
        return None
    total = scope.fresh("sum")

    def body(inner: Scope) -> Block:
        product = f"{element(inner, scope.pick(scope.arrays))} * {element(inner, scope.readable())}"
        return [Statement(f"{total} {scope.pick(('+=', '+=', '-='))} {scope.pick((product, product, value(inner)))};")]

    finish = scope.pick((f"= 0.25 * {total}", f"+= 0.125 * {total}", f"= tanh({total})"))
    start = f"double {total} = {scope.pick(('0', operand(scope)))};"
    return Statement("{", start, [sweep(scope, body)], f"{place(scope)} {finish};", "}")


def nest(scope: Scope) -> Statement | None:
    """Products of matrices and vectors, rank-one updates, triangular solves and pairwise searches."""
    if not scope.can_repeat(scope.unit.size**2):
        return None

    def row(inner: Scope) -> Block:
        kernel = scope.pick((reduction, reduction, reduction, elementwise, minimum, nest))(inner)
        return inner.block(0, 1)[: scope.between(0, 1)] + ([kernel] if kernel else assignments(inner))

    return sweep(scope, row)


def dense_nest(scope: Scope, levels: int = 3) -> Statement | None:
    """Products of elements and nothing else, which is where arrays are copied to the tape and iterations reordered."""
    if not scope.can_repeat(scope.unit.size):
        return None

    def product(inner: Scope) -> Statement:
        first, second = element(inner, scope.pick(scope.arrays)), element(inner, scope.writable())
        update = scope.pick((f"+= {first} * {second} / {scope.unit.size}", f"= 0.5 * {first} * {second} + 0.25"))
        return Statement(f"{place(inner)} {update};")

    def body(inner: Scope) -> Block:
        deeper = dense_nest(inner, levels - 1) if levels > 1 and scope.chance(0.75) else None
        statements = [deeper or product(inner), *(product(inner) for _ in range(scope.pick((0, 0, 1))))]
        return statements[:: scope.pick((1, -1))]

    return sweep(scope, body, scope.pick((0, 0, 1, 2)))


def minimum(scope: Scope) -> Statement | None:
    if not scope.can_repeat(scope.unit.size):
        return None
    best, where, other = scope.fresh("best"), scope.fresh("i"), scope.pick(scope.scalars)

    def body(inner: Scope) -> Block:
        is_better = f"(candidate {scope.pick(('<', '<=', '>'))} {best})"
        update = scope.pick(
            (
                f"{best} = fmin({best}, candidate);",
                f"{best} = {is_better} ? candidate : {best};",
                f"if ({is_better}) {best} = candidate;",
                f"if ({is_better}) {best} = candidate, {where} = {inner.indices[-1].name};",
                f"if ({is_better}) {best} = candidate, {other} = {operand(inner)};",
            )
        )
        start = f"double candidate = {value(inner, scope.between(0, 2))};"
        distance = [sweep(inner, accumulate)] if inner.can_repeat(scope.unit.size) and scope.chance(0.7) else []
        return [Statement(start, distance, update), *inner.block(0, 1)[: scope.between(0, 1)]]

    def accumulate(inner: Scope) -> Block:
        step = Statement(f"candidate += 0.125 * square({operand(inner)} - {operand(inner)});")
        return [step, *(assignments(inner.with_scalars("candidate")) if scope.chance(0.4) else [])]

    start = f"double {best} = {scope.pick(('3', operand(scope)))};"
    search, finish = sweep(scope, body), f"{place(scope)} += 0.25 * {best};"
    after = scope.with_scalars(best).with_index(Index(where)).block(0, 1)
    return Statement("{", start, f"int {where} = 0;", [search], finish, after, "}")


def double_buffer(scope: Scope) -> Statement | None:
    """Time steps that swap the roles of two arrays."""
    if not scope.can_repeat(4):
        return None
    old, new, step = scope.fresh("r"), scope.fresh("r"), scope.fresh("t")
    after = scope.with_arrays(Array(old), Array(new))
    inner = replace(after, repeats=scope.repeats * 4).without_jumps("break", "continue")
    start = f"double *{old} = {scope.writable().name}, *{new} = {scope.writable().name};"
    swap = (f"double *held = {old};", f"{old} = {new};", f"{new} = held;")
    head = f"for (int {step} = 0; {step} < m; {step}++) {{"
    return Statement("{", start, head, inner.block(), *swap, "}", after.block(0, 1), "}")
