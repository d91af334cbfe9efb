"""Edits of numbers, alone or in a table of moves."""

import itertools
import re
from collections.abc import Iterator

from tree_sitter import Node

from gridgraph.checker.lines.edits.edit import Edit, Rank, put, put_all
from gridgraph.checker.run.languages.syntax import LISTS, Syntax, lineage, parts

_NUMBERS = {"integer", "number", "number_literal", "decimal_integer_literal", "integer_literal", "float",
            "decimal_floating_point_literal", "preproc_arg"}  # fmt: skip
_MOST_INT = 2**31 - 1
_LEAST_SIZE = 10  # A smaller number is seldom a size or an infinity.
_MOST_LENGTH = 10**8


def number_edits(syntax: Syntax) -> Iterator[Edit]:
    """A number that is off by one, and a size or an infinity that is too low wherever it is written."""
    sizes: dict[int, list[Node]] = {}
    for node in syntax.nodes:
        if node.type in _NUMBERS and (value := _value(syntax, node)) is not None:
            if value >= _LEAST_SIZE:
                sizes.setdefault(value, []).append(node)
            if _is_length(node):
                yield put(Rank.SIZE, node, value + 1)
            elif value < 1000 and not is_in_table(syntax, node):
                for other in value + 1, value - 1:
                    yield put(Rank.LIKELY if other >= 0 else Rank.POSSIBLE, node, other)
                if value == -1:
                    yield put(Rank.POSSIBLE, node, 1)
    for value, nodes in sizes.items():
        rows = itertools.groupby(nodes, lambda node: syntax.row(node.start_byte))
        groups = [nodes, *(list(row) for _, row in rows)]
        for other, group in itertools.product((value + 1, 2 * value, 10 * value, 100 * value, 10**9), groups):
            if value < other <= (_MOST_LENGTH if _is_length(group[0]) else _MOST_INT):
                yield put_all(syntax, Rank.SIZE, [(node, str(other)) for node in group])


def _is_length(node: Node) -> bool:
    return any(up.type in ("array_declarator", "dimensions_expr") for up in lineage(node))


def _value(syntax: Syntax, node: Node) -> int | None:
    text = syntax.text(node).replace(" ", "")
    return (
        int(float(text)) if re.fullmatch(r"-?\d[\d_]{0,17}(?<!_)|1e\d", text) and "__" not in text else None
    )


def _outermost_list(node: Node) -> Node:
    lists = itertools.takewhile(lambda up: up.type in LISTS or "unary" in up.type, lineage(node.parent))
    return [node, *lists][-1]


def _is_table(syntax: Syntax, node: Node) -> bool:
    """Is it a table of moves? That has four or more small numbers, of which two are not 0."""
    pattern = r"(?=.*[12].*[12])(?:[\s,(){}\[\]+]*-?[0-2]\b){4,}[\s,(){}\[\]]*"
    return node.type in LISTS and bool(re.fullmatch(pattern, syntax.text(node), re.DOTALL))


def is_in_table(syntax: Syntax, node: Node) -> bool:
    return _is_table(syntax, _outermost_list(node))


def table_edits(syntax: Syntax) -> Iterator[Edit]:
    """Moves come in opposite pairs, so a right table adds up to 0. Its numbers may also be out of order."""
    for table in syntax.nodes:
        if _is_table(syntax, table) and _outermost_list(table) == table:
            found = list(re.finditer(r"-?\d", syntax.text(table)))
            start, total = table.start_byte, sum(int(number[0]) for number in found)
            for number in found:
                if total and abs(other := int(number[0]) - total) <= 2:
                    yield Edit(Rank.LIKELY, start + number.start(), start + number.end(), str(other))
            for one, two in itertools.pairwise(found):
                text = two[0] + syntax.text(table)[one.end() : two.start()] + one[0]
                yield Edit(Rank.UNLIKELY, start + one.start(), start + two.end(), text)
            yield from _one_more_move(syntax, table)


def _one_more_move(syntax: Syntax, table: Node) -> Iterator[Edit]:
    """A table of pairs may lack the move that would make it add up to 0, which can be a wait."""
    pairs = [re.findall(r"-?\d", syntax.text(move)) for move in parts(table)]
    if all(len(pair) == 2 for pair in pairs):
        missing = (str(-sum(map(int, column))) for column in zip(*pairs, strict=True))
        last = parts(table)[-1]
        added = re.sub(r"-?\d", lambda _: next(missing), syntax.text(last))
        yield put(Rank.POSSIBLE, last, f"{syntax.text(last)}, {added}")
