"""Generated code, as a tree from which any statement may be removed without making the program invalid."""

from __future__ import annotations

from collections.abc import Iterator


class Statement:
    """Lines of text that belong together, with blocks of other statements between them."""

    def __init__(self, *parts: str | list[Statement]) -> None:
        self.parts = parts

    def blocks(self) -> Iterator[list[Statement]]:
        return (part for part in self.parts if isinstance(part, list))

    def lines(self) -> Iterator[str]:
        for part in self.parts:
            if isinstance(part, str):
                yield part
            else:
                for statement in part:
                    yield from statement.lines()


Block = list[Statement]


def render(statements: Block) -> str:
    text, depth = "", 0
    for line in filter(None, Statement(statements).lines()):
        depth -= line.startswith("}")
        text += "  " * depth + line + "\n"
        depth += line.endswith("{")
    return text
