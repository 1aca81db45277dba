"""Plain loops of plain arithmetic, which run on vectors or interleaved unless their arrays happen to overlap."""

from scope import Scope
from tree import Block, Statement

FORMS = (
    "{0} * {1}",
    "{0} * {1}",
    "0.5 * ({0} - {1})",
    "0.25 * ({0} + {1}) * ({1} - {2})",
    "0.5 * square({0} - {1})",
    "{0} / (1.5 + square({1}))",
    "({0} > {1} ? 0.5 * {2} : {0})",
    "0.5 * fabs({0}) - 0.25 * {2}",
    "{0}",
)


def head(scope: Scope, name: str, low: str = "0", margin: int = 0) -> str:
    high = f"{scope.pick(('n', 'n', 'n', str(scope.unit.size)))} - {margin}"
    if scope.chance(0.1):
        return f"for (int {name} = {high} - 1; {name} >= {low}; {name}--) {{"
    return f"for (int {name} = {low}; {name} < {high}; {name}++) {{"


def term(scope: Scope, operands: list[str]) -> str:
    return f"({scope.pick(FORMS).format(*(scope.pick(operands) for _ in range(3)))})"


def at(scope: Scope, subscript: str, is_written: bool = False) -> str:
    views = [view for view in scope.views if view.is_writable or not is_written]
    if views and scope.chance(0.3):
        return scope.pick(views).form.format(subscript)
    return f"{(scope.writable() if is_written else scope.pick(scope.arrays)).name}[{subscript}]"


def update(scope: Scope, target: str, operands: list[str]) -> Statement:
    how = scope.pick(("= 0.25 + 0.5 *", f"+= {1 / scope.unit.size:.3} *", f"-= {1 / scope.unit.size:.3} *"))
    return Statement(f"{target} {how} {term(scope, operands)};")


def sums(scope: Scope, count: int, operands: list[str]) -> tuple[list[str], str, Block]:
    """Their names, their declarations, and what a loop adds to them."""
    names = [scope.fresh("sum") for _ in range(count)]
    kind = "float" if scope.unit.has_floats and scope.chance(0.5) else "double"
    start = " ".join(f"{kind} {name} = {scope.pick(('0', *scope.scalars))};" for name in names)
    steps = [f"{name} {scope.pick(('+=', '+=', '-='))} ({kind}){term(scope, operands)};" for name in names]
    return names, start, [Statement(step) for step in steps]


def streams(scope: Scope) -> Statement | None:
    """Stencils of any width, several sums at once, and sums that live in memory."""
    if not scope.can_repeat(scope.unit.size):
        return None
    i, margin = scope.fresh("i"), scope.pick((0, 0, 1, 2, 2, 4))
    source = scope.pick(scope.arrays).name
    operands = [f"{source}[{i} + {scope.between(0, margin)}]" for _ in range(3)]
    operands += [at(scope, i), scope.pick((at(scope, i), at(scope, "1"), scope.pick(scope.scalars)))]
    names, start, body = sums(scope, scope.pick((0, 0, 0, 1, 2, 3, 5)), operands)
    for _ in range(scope.pick((0, 1) if names else (1, 1, 2))):
        subscript = scope.pick((i, i, i, f"{i} + {scope.between(0, margin)}", "2"))
        body.append(update(scope, at(scope, subscript, is_written=True), operands))
    finish = [Statement(f"{scope.pick(scope.scalars)} += {name} / {scope.unit.size};") for name in names]
    return Statement("{", start, head(scope, i, margin=margin), body, "}", finish, "}")


def cell(scope: Scope, row: str, column: str, is_written: bool = False) -> str:
    squares = [array for array in scope.arrays if array.is_square and (array.is_writable or not is_written)]
    if not squares:
        return at(scope, column, is_written)
    return f"{scope.pick(squares).name}[{row} * {scope.pick(('n', 'n', scope.unit.size, 3))} + {column}]"


def rows(scope: Scope) -> Statement | None:
    """An outer loop whose iterations each run one or two inner loops, and may or may not depend on each other."""
    if not scope.can_repeat(scope.unit.size**2):
        return None
    i, j, carried = scope.fresh("i"), scope.fresh("i"), scope.pick(scope.scalars)
    body: list[str | Block] = []
    outer = [at(scope, i), at(scope, i), scope.pick((carried, at(scope, "0"), cell(scope, i, "0")))]
    for _ in range(scope.pick((1, 1, 1, 2))):
        inner = [cell(scope, i, j), cell(scope, *scope.pick(((i, j), (j, i), ("0", j)))), at(scope, j), *outer[-2:]]
        names, start, steps = sums(scope, scope.pick((0, 1, 1, 1, 2)), inner)
        if not names or scope.chance(0.2):
            target = scope.pick((at(scope, j, True), at(scope, i, True), cell(scope, i, j, True)))
            steps.append(update(scope, target, inner))
        if names and scope.chance(0.15):
            steps.append(Statement(f"{names[0]} *= 0.5 * {at(scope, j)} / (1 + fabs({names[0]}));"))
        body += [start, head(scope, j, scope.pick(("0", "0", "1"))), steps, "}"]
        outer += [f"({name} / {scope.unit.size})" for name in names]
        body.append([finish_row(scope, i, carried, outer[-2:])])
    return Statement(head(scope, i, scope.pick(("0", "0", "1"))), *body, "}")


def finish_row(scope: Scope, i: str, carried: str, operands: list[str]) -> Statement:
    if scope.chance(0.2):
        return Statement(f"if ({operands[-1]} < {carried}) {carried} = {operands[-1]};")
    target = scope.pick((carried, at(scope, i, True), at(scope, i, True), cell(scope, i, "0", True)))
    return update(scope, target, operands)
