"""Rows with a character for each cell. In a drawing, spaces and blank lines are cells and rows too."""

import re

from gridgraph.errors import InputError, brief
from gridgraph.grid.symbols import MARKERS
from gridgraph.io.text.cells import SPACE, ParsedMap, packed_cells
from gridgraph.io.text.form import Form
from gridgraph.io.text.header import Header
from gridgraph.io.text.lines import Lines

_PADDING = "; if spaces are open cells, pad the short lines with spaces, and delete any line that is no row"


def parse_packed(lines: Lines, form: Form, header: Header | None) -> ParsedMap:
    quote = lines.rows[0][0]  # Rows are quoted in a list of strings, and in a CSV of one column.
    can_quote = quote in "\"'" and form.drawn_walls.isdisjoint(quote + ",")
    is_quoted = can_quote and all(re.fullmatch(f"{quote}[^{quote}]+{quote},?", row) for row in lines.rows)
    if is_quoted:
        lines = lines.rewritten([row.split(quote)[1] for row in lines.rows])
    if not header and (words := [word for word in form.word_walls if word in lines.rows]):
        raise InputError(
            f"{lines.where(lines.rows.index(words[0]))}: {brief(words[0])} could be one cell or a row of "
            "them; write a single column as JSON, or name the walls one character at a time"
        )
    is_drawing = SPACE in form.drawn_walls or any(SPACE in row for row in lines.rows)
    has_blank_lines = lines.numbers[-1] - lines.numbers[0] >= len(lines)
    if header:
        is_drawing = is_drawing or not header.fits((len(lines), max(map(len, lines.rows))))
    elif form.drawn_walls or has_blank_lines:
        is_drawing = is_drawing or not _has_floor(form)
    if form.drawn_walls and not (header or is_quoted):
        _require_clear_margins(lines, is_drawing)
    if is_drawing and not is_quoted and (form.drawn_walls or (has_blank_lines and not header)):
        lines = lines.as_drawn()
    return ParsedMap(packed_cells(lines.rows, lines.where, _PADDING * is_drawing), lines.where)


def _has_floor(form: Form) -> bool:
    """Has the map an open symbol that is more than an item here and there?"""
    text, floors = "".join(form.sample), form.symbols - MARKERS - (form.drawn_walls or {"#"})
    return any(not floor.isalpha() or 4 * text.count(floor) >= max(len(text), 5) for floor in floors)


def _require_clear_margins(lines: Lines, is_drawing: bool) -> None:
    """Spaces at the ends of lines are cells in a drawing, and padding in any other map."""
    if not any(SPACE in line for line in lines.source):
        return
    drawn = lines.as_drawn()
    margins = {(len(row) - len(row.lstrip()), len(row) - len(row.rstrip())) for row in drawn.rows}
    before, after = map(set, zip(*margins, strict=True))
    could_be_padding = is_drawing and (0 not in before or (0 not in after and len(after) == 1))
    could_be_cells = not is_drawing and len(margins) > 1 == len(set(map(len, drawn.rows)))
    if could_be_padding or could_be_cells:
        raise InputError(
            f"from {drawn.where(0)} down, the spaces at the ends of the lines could be indentation, padding "
            "or open cells; remove them, or put the size above the rows as HxW"
        )
