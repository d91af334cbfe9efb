"""Where the cells of a text are: in a literal, or in rows below any titles, size and labels."""

import re

from gridgraph.errors import InputError, brief
from gridgraph.io.text.cells import ParsedMap, Size, Table, packed_cells, separated_cells, two_readings
from gridgraph.io.text.drawings import packed_rows, require_no_drawing
from gridgraph.io.text.form import Form
from gridgraph.io.text.headings import below_headings, last_rows
from gridgraph.io.text.labels import without_labels, without_margins, without_markdown_rule
from gridgraph.io.text.lines import Lines
from gridgraph.io.text.literals import find_literal
from gridgraph.io.text.tokens import PACKED, SPACE, NamedWalls, unquoted

# What is left of a damaged literal. A bracket by itself can be a cell only in a drawing.
_CODE = r"""[\[\](){}]|= *["']"""
_CODE_IN_A_DRAWING = r"""["'] *[\])}]|[\])}], *[\[({]|\w *= *\S{0,6}["'\[({]"""
_LONE_VALUE = re.compile(r"(?i)[-+]?\d{1,30}([.,]\d{1,30})?(e[-+]?\d+)?|true|false|nan|inf")


def parse_map(text: str, wall: NamedWalls = None) -> ParsedMap:
    """The map in a tidy text of any form. `wall` only helps to tell cells from what is around them."""
    rows, separator, where, budget, size, _ = find_table(text, wall)
    cells = separated_cells(rows, separator, where) if separator else packed_cells(rows, where)
    if size:
        size.check(*cells.shape)
    return ParsedMap(cells, where, budget)


def find_table(text: str, wall: NamedWalls = None, *, are_costs: bool = False) -> Table:
    """The rows of a tidy text. Maps and costs differ only in what `Form.allows` as a cell."""
    if literal := find_literal(text, wall):
        return literal
    if not (lines := Lines.of(without_markdown_rule(text, wall))):
        raise InputError("there is no map: the input is empty")
    form = Form(last_rows(lines), wall, are_costs)
    if form.separator == "\t" or (are_costs and not form.separator and "\t" in text):
        lines, form.separator = lines.with_tabs(), "\t"
    lines, size = below_headings(lines, form)
    if size and not lines:
        size.check(0, 0)
    lines, separator = _rows(lines, form, size)
    if not size and not (separator and form.drawn_walls):
        code = _CODE_IN_A_DRAWING if form.drawn_walls else _CODE
        for at in (0, -1):
            if re.search(code, lines.rows[at][:200] + lines.rows[at][-200:]):
                doubt = (
                    f"{lines.where(at)}: {brief(lines.rows[at])} looks like code, but is not a list of rows"
                )
                raise two_readings(doubt, "write one such as [[0, 1], [0, 0]]")
    return Table(lines.rows, separator, lines.where, size.budget if size else None, size, bool(size))


def _rows(lines: Lines, form: Form, size: Size | None) -> tuple[Lines, str]:
    """The rows with nothing around them, and their separator."""
    separator = form.separator
    is_as_long = size and size.width == len(lines[-1:].as_written().rows[0])
    if form.drawn_walls and size and is_as_long and not size.fits(len(lines), form.width):
        separator = PACKED  # The width counts the separators, so they are cells.
    if separator:
        if not size:
            require_no_drawing(lines, form)
        lines = without_margins(lines, form, size)
        if separator == SPACE or any(separator in row for row in lines.rows):
            return lines if size else without_labels(lines, form), separator
        lines = lines.rewritten(list(map(unquoted, lines.rows)))  # One column, such as "010",
    elif form.is_quoted:
        lines = lines.rewritten(["".join(form.cells(row)) for row in lines.rows])
    elif not _is_column(lines, form, size):
        return packed_rows(lines, form, size), PACKED
    return lines, SPACE if _is_column(lines, form, size) else PACKED


def _is_column(lines: Lines, form: Form, size: Size | None) -> bool:
    """Is each line one cell, as in `1.5` above `2`, and not a row of characters, as in `10` above `12`?"""
    if size:
        return size.fits(len(lines), 1) and max(map(len, lines.rows)) > 1
    if words := [word for word in form.wall or () if len(word) > 1 and word in lines.rows]:
        if form.separator:
            return True
        raise InputError(
            f"{lines.where(lines.rows.index(words[0]))}: {brief(words[0])} could be one cell or a row of "
            f"them; put {len(lines)}x1 above a single column, or name the walls one character at a time"
        )
    if not _LONE_VALUE.fullmatch(lines.rows[0]) or all(map(str.isdigit, lines.rows)):
        return False
    separators = form.drawn_walls if form.separator else form.drawn_walls | {","}
    return all(_LONE_VALUE.fullmatch(row) and separators.isdisjoint(row) for row in lines.rows)
