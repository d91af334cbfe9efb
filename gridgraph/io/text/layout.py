"""A whole text: work out its form, then read the parts from the top down."""

import re

from gridgraph.errors import InputError
from gridgraph.io.text.labels import without_labels
from gridgraph.io.text.lines import Lines, tidy_text
from gridgraph.io.text.literals import find_literal, parse_assignment
from gridgraph.io.text.movingai import is_movingai, parse_movingai
from gridgraph.io.text.parsed import ParsedMap, Wall
from gridgraph.io.text.preamble import count_titles, likely_rows, read_header
from gridgraph.io.text.rows import Form

_CODE_FENCE = re.compile(r'^ *(```\w*|"""\)?) *$', re.MULTILINE)


def parse_map(text: str, wall: Wall = None) -> ParsedMap:
    """The map in a text of any form. `wall` only helps to tell cells from punctuation."""
    text = tidy_text(text)
    if any(mark in text and 3 * mark in text and mark not in (wall or ()) for mark in '`"'):
        text = _CODE_FENCE.sub("", text)
    if (start := find_literal(text, wall)) is not None:
        return parse_assignment(text, start)
    lines = Lines.of(text)
    if not lines:
        raise InputError("there is no map: the input is empty")
    return parse_movingai(lines) if is_movingai(lines) else _parse_table(lines, wall)


def _parse_table(lines: Lines, wall: Wall) -> ParsedMap:
    form = Form(likely_rows(lines), wall, has_margins=bool(wall) and lines.has_margins())
    lines = form.trimmed(lines)
    if titles := count_titles(lines, form):
        lines = form.trimmed(lines[titles:])  # A title can start further left than the map.
    if not lines:
        raise InputError("there is no map: every cell is empty")
    header = read_header(lines, form)
    if header is None:
        return ParsedMap(*form.parse(without_labels(lines, form)))
    if len(lines) == 1:
        header.check((0, 0), lines)
    cells, rows = form.parse(lines[1:])
    header.check(cells.shape, lines)
    return ParsedMap(cells, rows, header.budget)
