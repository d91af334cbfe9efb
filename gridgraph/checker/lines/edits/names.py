"""Edits of variables and of the entries of arrays."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from gridgraph.checker.lines.edits.edit import Edit, Rank, put, put_all
from gridgraph.checker.run.languages.syntax import BLOCKS, OPERATIONS, Syntax, fills, lineage

_SUBSCRIPTS = {"subscript", "subscript_expression", "array_access", "index_expression"}
_HAS_MEMBERS = 10  # More than any number of subscripts.


class _Use(NamedTuple):
    node: Node
    name: str
    row: int
    scope: Node


def name_edits(syntax: Syntax) -> Iterator[Edit]:
    """A name for another that is used in the same way, two exchanged on a line, and one more or less."""
    uses = [
        _Use(node, syntax.text(node), syntax.row(node.start_byte), _scope(node))
        for node in syntax.nodes
        if node.type in ("identifier", "field_identifier", "property_identifier")
        and not (_is_called(node) or re.match("[A-Z][a-z]{2}|std$", syntax.text(node)))
    ]
    squeezed = syntax.code.decode().replace(" ", "")
    shapes: dict[str, int] = {}
    first_rows: dict[str, int] = {}
    for use in uses:
        shapes[use.name] = max(shapes.get(use.name, 0), _shape(use.node))
        first_rows.setdefault(use.name, use.row)

    def are_kin(one: str, two: str) -> bool:
        """Names such as nx and x, or nx and ny, and those that are declared together."""
        differences = sum(a != b for a, b in zip(one, two, strict=False))
        is_alike = one.endswith(two) or two.endswith(one) or (len(one) == len(two) > 1 and differences == 1)
        return is_alike or first_rows[one] == first_rows[two]

    for index, use in enumerate(uses):
        if _is_declared(use.node):
            continue
        holders, is_member = set(lineage(use.node)), fills(use.node, "field", "property", "attribute")
        visible = (other for other in uses[:index] if is_member or other.scope in holders)
        visible = (
            other for other in visible if not (other.node.parent in holders and _is_declared(other.node))
        )
        for name in dict.fromkeys(other.name for other in visible if shapes[other.name] == shapes[use.name]):
            if are_kin(name, use.name):
                yield put(Rank.LIKELY if not shapes[name] else Rank.POSSIBLE, use.node, name)
            elif not is_member:
                yield put(Rank.UNLIKELY, use.node, name)
        if not (shapes[use.name] or is_member or _is_assigned(use.node)):
            for sign in "+-":
                is_familiar = f"{use.name}{sign}1" in squeezed
                yield put(Rank.POSSIBLE if is_familiar else Rank.UNLIKELY, use.node, f"{use.name} {sign} 1")
    for _, group in itertools.groupby(uses, lambda use: use.row):
        row = list(group)
        for one, two in itertools.combinations(dict.fromkeys(use.name for use in row), 2):
            if shapes[one] == shapes[two] and are_kin(one, two):
                changes = [
                    (use.node, two if use.name == one else one) for use in row if use.name in (one, two)
                ]
                yield put_all(syntax, Rank.POSSIBLE, changes)
    yield from _pairs(syntax, [use for use in uses if not shapes[use.name]])


def _pairs(syntax: Syntax, uses: list[_Use]) -> Iterator[Edit]:
    """A cell's two coordinates for those of another, as (r, c) for (nr, nc)."""
    pairs = [
        (one, two)
        for one, two in itertools.pairwise(uses)
        if re.fullmatch(r"\]\[|, ?| as usize\]\[", syntax.between(one.node.end_byte, two.node.start_byte))
    ]
    counts = Counter((one.name, two.name) for one, two in pairs)
    for (one, two), ((first, second), count) in itertools.product(pairs, counts.items()):
        if count > 1 and not ({first, second} & {one.name, two.name} or _is_declared(one.node)):
            yield put_all(syntax, Rank.POSSIBLE, [(one.node, first), (two.node, second)])


def entry_edits(syntax: Syntax) -> Iterator[Edit]:
    """An entry of an array, with one more or less."""
    for node in syntax.nodes:
        if node.type in _SUBSCRIPTS and _shape(node) == 0 and not _is_assigned(node):
            for sign in "+-":
                yield put(Rank.UNLIKELY, node, f"{syntax.text(node)} {sign} 1")


def _is_assigned(node: Node) -> bool:
    kind = node.parent.type if node.parent else ""
    return kind in ("update_expression", "pattern_list") or (fills(node, "left") and kind not in OPERATIONS)


def _is_called(node: Node) -> bool:
    following = node.next_sibling or (node.parent and node.parent.next_sibling)
    return bool(following and re.search("argument|parameter|^!$|::", following.type))


def _is_declared(node: Node) -> bool:
    kind = node.parent.type if node.parent else ""
    return fills(node, "declarator", "name", "pattern") or bool(re.search("param|_pattern$|binding", kind))


def _scope(node: Node) -> Node:
    pattern = "^for_|function_(def|item|declaration)|method_decl|lambda|arrow|comprehension|class_body"
    *_, root = holders = list(lineage(node))
    return next((up for up in holders if up.type in BLOCKS or re.search(pattern, up.type)), root)


def _shape(node: Node) -> int:
    """What stands in for a type: how many subscripts follow a name, and whether a member does."""
    if node.parent and node.next_sibling and not node.prev_sibling:
        if node.parent.type in _SUBSCRIPTS:
            return 1 + _shape(node.parent)
        if node.next_sibling.type in (".", "->") or node.text in (b"cin", b"cout"):
            return _HAS_MEMBERS
    return 0
