"""Edits of an expression's operands and brackets."""

import itertools
import re
from collections.abc import Iterator

from gridgraph.checker.lines.edits.edit import Edit, Rank, put, put_all
from gridgraph.checker.lines.edits.numbers import is_in_table
from gridgraph.checker.run.languages.syntax import OPERATIONS, Syntax, parts

_AT_LEAST_ZERO = {"Python": "max({0}, 0)", "Rust": "({0}).max(0)"} | dict.fromkeys(
    ("C", "C++", "Java", "JavaScript"), "({0} < 0 ? 0 : {0})"
)


def expression_edits(syntax: Syntax) -> Iterator[Edit]:
    """An operand dropped, brackets added, operands or arguments exchanged, and rows that are one list."""
    for node in syntax.nodes:
        operands, text = parts(node), syntax.text(node)
        if node.type in OPERATIONS and len(operands) == 2:
            left, right = operands
            sign = syntax.between(left.end_byte, right.start_byte)
            if sign.strip() in ("+", "-", "&&", "||", "and", "or", "|", "*"):
                yield put(Rank.LIKELY if syntax.text(right) == "1" else Rank.REMOVAL, node, syntax.text(left))
                yield put(Rank.REMOVAL, node, syntax.text(right))
            if sign.strip() == "*" and left.type == "list":
                rows = f"{syntax.text(left)[:-1]} for _ in range({syntax.text(right)})]"
                yield put(Rank.LIKELY, node, rows)
            if left.type in OPERATIONS:
                start = parts(left)[-1].start_byte
                yield Edit(Rank.POSSIBLE, start, node.end_byte, f"({syntax.between(start, node.end_byte)})")
            if right.type in OPERATIONS:
                end = parts(right)[0].end_byte
                yield Edit(Rank.POSSIBLE, node.start_byte, end, f"({syntax.between(node.start_byte, end)})")
            if sign.strip() == "-" and syntax.text(right) == "1":  # A count that ends one below 0.
                yield put(Rank.POSSIBLE, node, _AT_LEAST_ZERO[syntax.language].format(text))
            if sign.strip() == "-":
                yield put(Rank.POSSIBLE, node, syntax.text(right) + sign + syntax.text(left))
        elif re.search("argument|tuple|list$|^array$|binding", node.type) and not (
            re.search("param|templ|type_|declaration", node.type) or is_in_table(syntax, node)
        ):
            for one, two in itertools.combinations(operands[:5], 2):
                yield put_all(syntax, Rank.POSSIBLE, [(one, syntax.text(two)), (two, syntax.text(one))])
        if text in ("input()", "sys.stdin.readline()"):
            yield put(Rank.POSSIBLE, node, f"{text}.strip()")
