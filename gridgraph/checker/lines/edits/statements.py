"""Edits that drop or move a statement."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from gridgraph.checker.lines.edits.edit import Edit, Rank, put
from gridgraph.checker.run.languages.syntax import BLOCKS, Syntax, lineage, parts

_REACH = 3  # A statement moves past at most this many others.


class _Gap(NamedTuple):
    """A place for a statement."""

    offset: int
    side: str
    anchor: Node


def statement_edits(syntax: Syntax) -> Iterator[Edit]:
    """A statement dropped, or moved a little way, which may take it into or out of a block."""
    statements, gaps = [], []
    for block in syntax.nodes:
        if block.type in BLOCKS and (block.parent or syntax.language != "Java") and (inside := parts(block)):
            statements += inside
            gaps += [_Gap(node.start_byte, "before", node) for node in inside]
            gaps.append(_Gap(inside[-1].end_byte, "after", inside[-1]))
    if syntax.language == "Python":
        gaps = [gap for gap in gaps if not syntax.before(gap.anchor).strip()]
    gaps.sort(key=lambda gap: (gap.offset, -gap.anchor.start_byte))
    for node in statements:
        text, is_declaration = syntax.text(node), "declaration" in node.type
        if text.count("\n") > 4 or re.search("definition|import|comment|class|function", node.type):
            continue
        if not is_declaration:
            yield put(Rank.REMOVAL, node, "pass" if syntax.language == "Python" else ";")
        earlier = [gap for gap in gaps if gap.offset < node.start_byte][::-1]
        here = (node, "after"), (node.next_named_sibling, "before")
        later = [gap for gap in gaps if gap.offset >= node.end_byte and (gap.anchor, gap.side) not in here]
        outside = [gap for gap in earlier if gap.anchor in lineage(node)][:2]
        for near in earlier[:_REACH], later[:_REACH], outside:
            for distance, gap in enumerate(near):
                yield _moved(
                    syntax, Rank.UNLIKELY if distance or is_declaration else Rank.POSSIBLE, node, gap
                )


def _moved(syntax: Syntax, rank: Rank, node: Node, gap: _Gap) -> Edit:
    old, new = ("\n" + re.sub(r"\S.*", "", syntax.before(each)) for each in (node, gap.anchor))
    text = syntax.text(node).replace(old, new)
    text = text + new if gap.side == "before" else new + text
    move = syntax.row(node.start_byte), gap.side, syntax.row(gap.anchor.start_byte)
    if gap.offset < node.start_byte:
        return Edit(rank, gap.offset, node.end_byte, text + syntax.between(gap.offset, node.start_byte), move)
    return Edit(rank, node.start_byte, gap.offset, syntax.between(node.end_byte, gap.offset) + text, move)
