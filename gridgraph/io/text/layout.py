"""A whole text, from the top down: headings, then a size header, then rows."""

from itertools import dropwhile

from gridgraph.errors import InputError
from gridgraph.io.text.cells import PACKED, ParsedMap
from gridgraph.io.text.form import Form, NamedWalls
from gridgraph.io.text.header import SIZE, read_header
from gridgraph.io.text.headings import could_be_title, count_headings, require_no_row
from gridgraph.io.text.lines import Lines
from gridgraph.io.text.literals import find_literal, parse_literal
from gridgraph.io.text.packed import parse_packed
from gridgraph.io.text.tables import parse_table, without_markdown_rule


def parse_map(text: str, wall: NamedWalls = None) -> ParsedMap:
    """The map in a tidy text of any form. `wall` only helps to tell cells from punctuation."""
    if (start := find_literal(text, wall)) is not None:
        return parse_literal(text, start)
    if not (lines := Lines.of(without_markdown_rule(text, wall))):
        raise InputError("there is no map: the input is empty")
    form = Form(_likely_rows(lines), wall)
    headings = count_headings(lines, form)
    header = read_header(lines[headings:], form)
    if header is None or form.is_delimited_row(lines.rows[headings]):
        require_no_row(lines, headings, form)
    rows = lines[headings + (len(header.top) if header else 0) :]
    if header and not rows:
        header.check((0, 0))
    is_packed = form.separator == PACKED or (header is not None and header.shows_drawing(rows, form))
    parsed = parse_packed(rows, form, header) if is_packed else parse_table(rows, form, bool(header))
    if header:
        header.check(parsed.cells.shape)
    return parsed._replace(budget=header.budget) if header else parsed


def _likely_rows(lines: Lines) -> list[str]:
    """The last dozen rows, with nothing that could be a title or a header if that can be helped."""
    last = [row for row in lines.rows[-12:] if row.strip(",;|\t ")] or lines.rows[-1:]
    rows = list(dropwhile(could_be_title, last)) or last[len(last) // 2 :]
    for _ in ("H", "W"):
        rows = rows[1:] if len(rows) > 1 and SIZE.fullmatch(rows[0]) else rows
    return rows
