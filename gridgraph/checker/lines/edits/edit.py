"""Edit: one change to a source file, with its rank."""

from enum import IntEnum
from typing import NamedTuple

from tree_sitter import Node

from gridgraph.checker.run.languages.syntax import Syntax


class Rank(IntEnum):
    LIKELY = 0
    POSSIBLE = 1
    REMOVAL = 2  # Removing wrong code may hide the slip, where another edit would undo it.
    UNLIKELY = 3
    SIZE = 4  # Mostly, only a large input shows the need for it.


class Edit(NamedTuple):
    """`text` in place of the bytes from `start` to `end`."""

    rank: Rank
    start: int
    end: int
    text: str
    move: tuple[int, str, int] | None = None  # A statement's row, "before" or "after", and another's row.

    def applied(self, code: bytes) -> str:
        return code[: self.start].decode() + self.text + code[self.end :].decode()


def put(rank: Rank, node: Node, text: object) -> Edit:
    return Edit(rank, node.start_byte, node.end_byte, str(text))


def put_all(syntax: Syntax, rank: Rank, changes: list[tuple[Node, str]]) -> Edit:
    """One edit of several nodes, which are in order."""
    text, start = "", changes[0][0].start_byte
    end = start
    for node, new in changes:
        text, end = text + syntax.between(end, node.start_byte) + new, node.end_byte
    return Edit(rank, start, end, text)
