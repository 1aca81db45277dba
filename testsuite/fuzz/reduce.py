"""Removes statements from a program for as long as it fails in the same way."""

from collections.abc import Callable

from program import Program
from runner import Runner, Verdict
from tree import Block, Statement


def prune(statement: Statement, still_fails: Callable[[], bool]) -> bool:
    progress = False
    for block in statement.blocks():
        for position in reversed(range(len(block))):
            progress |= simplify(block, position, still_fails)
    return progress


def simplify(block: Block, position: int, still_fails: Callable[[], bool]) -> bool:
    statement = block.pop(position)
    if still_fails():
        return True
    block.insert(position, statement)
    return prune(statement, still_fails)


def drop_unused_helpers(program: Program) -> None:
    for helper in reversed(program.code[1:-1]):
        name = next(helper.lines()).partition("(")[0].split()[-1].lstrip("*")
        others = [other for other in program.code[1:] if other is not helper]
        if not any(name in line for line in Statement(others).lines()):
            program.code.remove(helper)


def reduce(runner: Runner, program: Program, failure: Verdict) -> Verdict:
    """Changes the program in place, and returns how what is left of it fails."""

    def still_fails() -> bool:
        nonlocal failure
        (verdict,) = runner.check([program], [failure.flags])
        if verdict.kind() != failure.kind():
            return False
        failure = verdict
        return True

    progress = True
    while progress:
        progress = prune(program.code[-1], still_fails)
        drop_unused_helpers(program)
        for helper in program.code[1:-1]:
            progress |= prune(helper, still_fails)
    return failure
