"""A whole text: work out its form, then read the parts from the top down."""

import re
from itertools import dropwhile

from gridgraph.errors import InputError, brief
from gridgraph.io.text.cells import PACKED, ParsedMap, packed_cells, separated_cells, unquoted
from gridgraph.io.text.form import Form, Wall
from gridgraph.io.text.header import SIZE, Header, read_header
from gridgraph.io.text.headings import could_be_title, count_headings, require_no_row
from gridgraph.io.text.lines import Lines, tidy_text
from gridgraph.io.text.literals import find_literal, parse_literal
from gridgraph.io.text.movingai import is_movingai, parse_movingai
from gridgraph.io.text.packed import parse_packed
from gridgraph.io.text.tables import trimmed, without_labels, without_markdown_rule

_FENCE = re.compile(r'^ *(?:\w+ *= *)?(?:```\w*|"""\)?) *$', re.MULTILINE)
_SAMPLE = 12  # Rows.


def parse_map(text: str, wall: Wall = None) -> ParsedMap:
    """The map in a text of any form. `wall` only helps to tell cells from punctuation."""
    text = without_fences(tidy_text(text), wall)
    if (start := find_literal(text, wall)) is not None:
        return parse_literal(text, start)
    lines = Lines.of(without_markdown_rule(text, wall))
    if not any(row.strip(",;|\t ") for row in lines.rows) and not (lines and wall):
        raise InputError("there is no map: the input is empty")
    if is_movingai(lines):
        return parse_movingai(lines)
    form = Form(_likely_rows(lines), wall)
    headings = count_headings(lines, form)
    header = read_header(lines[headings:], form)
    if header is None or (form.separator.strip() and len(form.cells(lines.rows[headings])) == form.width > 1):
        require_no_row(lines, headings, form)
    if header is None:
        return _parse_rows(lines[headings:], form, None)
    if not (rows := lines[headings + header.lines :]):
        header.check((0, 0), lines.where(headings))
    parsed = _parse_rows(rows, form, header)
    header.check(parsed.cells.shape, lines.where(headings))
    return parsed._replace(budget=header.budget)


def without_fences(text: str, wall: Wall = None) -> str:
    """The text less a pair of code fences or triple quotes, the second of which ends it."""
    if any(mark in text and mark not in (wall or ()) for mark in '`"'):
        inner, fences = _FENCE.subn("", text)
        if fences == 2 and _FENCE.fullmatch(text.rstrip().rpartition("\n")[2]):
            return inner
    return text


def _likely_rows(lines: Lines) -> list[str]:
    """The last rows, with nothing that could be a title or a header if that can be helped."""
    last = [row for row in lines.rows[-_SAMPLE:] if row.strip(",;|\t ")] or lines.rows[-1:]
    rows = list(dropwhile(could_be_title, last)) or last[len(last) // 2 :]
    for _ in ("H", "W"):
        rows = rows[1:] if len(rows) > 1 and SIZE.fullmatch(rows[0]) else rows
    return rows


def _parse_rows(lines: Lines, form: Form, header: Header | None) -> ParsedMap:
    separator, written = form.separator, lines[-1:].as_written().rows[0]
    is_drawn = header and header.width == len(written) and not header.fits((len(lines), form.width))
    if separator == PACKED or (is_drawn and form.drawn_walls):
        return parse_packed(lines, form, header)
    if not header and form.is_doubtful():
        raise InputError(
            f"{lines.where(-1)}: in {brief(written)}, {separator!r} could be a separator or a cell; put the "
            f"size above the rows as HxW, with a width of {form.width} for the first or {len(written)}"
        )
    table = trimmed(lines, separator)
    lines = table if header else without_labels(table, form)
    is_one_column = separator in ",;\t" and not any(separator in row for row in table.rows)
    if is_one_column and form.word_walls.isdisjoint(form.symbols):  # Packed rows such as "010",
        return ParsedMap(packed_cells([unquoted(row) for row in lines.rows], lines.where), lines.where)
    return ParsedMap(separated_cells(lines.rows, separator, lines.where), lines.where)
