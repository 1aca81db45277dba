"""Endings of a function whose result is a sum over a loop, which the adjoint may reverse an iteration at a time.

About half of them have something that forbids it, and some of those only when arguments overlap."""

from dataclasses import replace

import loops
import memory
from control import assignment
from expressions import condition, constant, element, operand, value
from scope import Array, Index, Scope, View
from tree import Block, Statement

# Each writes some of {u}, and may read what an earlier iteration left there. {v} is a value that may depend on e.
REFILLS = (
    *["for (int e = 0; e < {size}; e++) {u}[e] = {v};"] * 8,
    *["for (int e = 0; e < n; e++) {u}[e] = {v};"] * 3,
    "for (int e = n - 1; e >= 0; e--) {u}[e] = {v};",
    "memset({u}, 0, {size} * sizeof(double));",
    "memmove({u}, x, n * sizeof(double));",
    "{u}[0] = a; for (int e = 1; e < {size}; e++) {u}[e] = 0.5 * {u}[e - 1] * {v} + 0.25;",
    "{u}[0] = a, {u}[1] = b; for (int e = 2; e < n; e++) {u}[e] = 0.5 * {u}[e - 2] * {v};",
    "for (int e = 0; e < {size} / 2; e++) {u}[2 * e] = {v}, {u}[2 * e + 1] = a;",
    "for (int r = 0; r < 2; r++) for (int e = 0; e < m; e++) {u}[r * m + e] = {v};",
    "for (int e = 0; e < n; e++) if (x[e] > 0) {u}[e] = {v}; else {u}[e] = a;",
    "for (int e = 0; e < n; e++) if (x[e] > 0) {u}[e] = {v};",
    "for (int e = 1; e < {size}; e++) {u}[e] = {v};",
    "for (int e = 0; e < {size} - 1; e++) {u}[e] = {v};",
    "for (int e = 0; e < {size}; e += 2) {u}[e] = {v};",
    "for (int e = 0; e < m; e++) {u}[e] = {v};",
    "for (int e = 0; e < {i}; e++) {u}[e] = {v};",
    "for (int e = 0; e <= {i}; e++) {u}[e] = {v};",
    "for (int e = 0; e < {size} - 1; e++) {u}[e] = 0.5 * {u}[e + 1] * {v};",
    "for (int e = 0; e < n; e++) {u}[e] += 0.125 * {v};",
)

# What a term may do to the sum.
ADDITIONS = (
    *["{total} += {term};"] * 24,
    "{total} -= {term};",
    "{total} = {term} + {total};",
    "if ({condition}) {total} += {term};",
    "{total} = {condition} ? {total} : {total} - {term};",
    "{total} += {term}, other += square({term});",
    "{total} = 0.5 * {total} + {term};",
    "{total} = {term} - {total};",
    "{total} += {term}, other += 0.125 * {total};",
    "if ({condition}) {total} = {term};",
    "{total} += {term}, y[{i}] = {term};",
    "{total} += {term}, y[{i}] *= 0.5 * {term};",
    "{total} += {term}, y[{i} / 2] = {term};",
    "y[m] += {term};",
)

AFTERWARDS = (
    *[""] * 12,
    "y[0] = {total};",
    "y[m] += {c} * {total}, y[1] = other;",
    "if (m > 2) y[1] = {total} / (n + 1); else y[2] = {total};",
    "y[0] = {total}, other += y[m] * x[0];",
    "if ({total} > 0) y[0] = {total};",
    "{total} *= x[1];",
    "y[1] = a, {total} *= x[1];",
    "for (int e = 0; e < n; e++) {total} += 0.125 * square(x[e]);",
    "for (int e = 0; e < n; e++) y[e] *= b;",
)

RESULTS = (
    *["{total} + other"] * 5,
    "{total} / (n + 1) - {c} * other",
    "exp(-square(a)) * {total} + other",
    "(m > 2 ? {total} : -{total}) * b + a",
    "sqrt(1 + square({total}))",
    "{total} * other",
)

ALLOCATIONS = (
    ("double {u}[{size}];", ""),
    ("double {u}[{size} + m];", ""),
    ("double *{u} = malloc({size} * sizeof(double));", "free({u});"),
    ("double *{u} = y;", ""),
)


def read_only(scope: Scope) -> Scope:
    """Statements in it write only `t`, and the arrays that are added later."""
    views = [replace(view, is_writable=False) for view in scope.views] + [View(name, False) for name in scope.scalars]
    arrays = tuple(replace(array, is_writable=False) for array in scope.arrays if array.name != "y")
    return replace(scope, scalars=("t",), views=tuple(views), arrays=arrays)


def add_term(scope: Scope, total: str) -> Statement:
    term = f"0.125 * {value(scope)}"
    index = f"(int){scope.indices[-1].name}"
    return Statement(scope.pick(ADDITIONS).format(total=total, term=term, condition=condition(scope), i=index))


def inner_loop(scope: Scope, total: str) -> Block:
    def body(inner: Scope) -> Block:
        product = f"t += 0.125 * {element(inner, inner.readable())} * {value(inner, 1)};"
        has_scratch = any(array.is_writable for array in inner.arrays)
        steps = [Statement(product), add_term(inner, total), Statement(f"t = 0.5 * t * {operand(inner)} + 0.25;")]
        return [assignment(inner) if has_scratch and inner.chance(0.4) else inner.pick(steps)]

    if not scope.can_repeat(scope.unit.size):
        return []
    search = loops.minimum(scope) if any(array.is_writable for array in scope.arrays) and scope.chance(0.3) else None
    return [search or loops.sweep(scope, body, scope.pick((0, 0, 1)))]


def summed_loop(outer: Scope, total: str) -> Statement:
    scope, size, name = read_only(outer), outer.unit.size, outer.fresh("u")
    has_scratch, is_inside = scope.can_repeat(size**2) and scope.chance(0.6), scope.chance(0.25)
    start, end = (text.format(u=name, size=size) if has_scratch else "" for text in scope.pick(ALLOCATIONS))
    setup = f"{start} {memory.fill(outer, name, size)}" if has_scratch else ""

    def body(inner: Scope) -> Block:
        refill = ""
        if has_scratch:
            each = value(inner.with_index(Index("e")), 1)
            refill = scope.pick(REFILLS).format(u=name, size=size, v=each, i=f"(int){inner.indices[-1].name}")
            inner = inner.with_arrays(Array(name))
        steps = [step for _ in range(scope.between(0, 2)) for step in inner_loop(inner, total)]
        leaves = not (is_inside and end) and scope.chance(0.15)
        leave = f"if ({condition(inner)}) {scope.pick(('break', 'continue', f'return {total}'))};" if leaves else ""
        first = f"double t = {value(replace(inner, scalars=('a',), arrays=scope.arrays), 1)};"
        before, after = (setup, end) if is_inside else ("", "")
        return [Statement(first, before, refill, steps, leave, [add_term(inner, total)], after)]

    before, after = ("", "") if is_inside else (setup, end)
    return Statement("{", before, [loops.sweep(scope, body)], after, "}")


def ending(scope: Scope) -> Statement:
    """The last statements of a function, with its `return`."""
    if not scope.chance(0.25):
        return Statement(f"return {value(scope)};")
    total = scope.fresh("sum")
    sums = [summed_loop(scope, total) for _ in range(scope.pick((1, 1, 1, 2)))]
    after, result = (scope.pick(forms).format(total=total, c=constant(scope)) for forms in (AFTERWARDS, RESULTS))
    start = f"double {total} = {scope.pick(('0', operand(scope)))}, other = 0;"
    return Statement(start, sums, [Statement(after)], f"return {result};")
