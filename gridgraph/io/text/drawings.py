"""Maps whose walls are drawn, as with `#`. Spaces, commas and blank lines can be cells and rows there."""

import re

from gridgraph.errors import InputError, brief
from gridgraph.grid.symbols import MARKERS
from gridgraph.io.text.cells import Size, shape_of, two_readings
from gridgraph.io.text.form import Form, is_usual_floor
from gridgraph.io.text.lines import Lines
from gridgraph.io.text.tokens import SPACE, is_number, problem_with

_SURE_GAPS = 8  # Fewer separators than this could fall into a pattern by chance.
_PADDING = "; if spaces are open cells, pad the short lines with spaces, and delete any line that is no row"


def packed_rows(lines: Lines, form: Form, size: Size | None) -> Lines:
    """Rows with a character for each cell, with the spaces at their ends if they are a drawing."""
    has_blank_lines = lines.numbers[-1] - lines.numbers[0] >= len(lines)
    if not (form.drawn_walls or (has_blank_lines and not size)):
        return lines
    has_spaces = SPACE in form.drawn_walls or any(SPACE in row for row in lines.rows)
    is_whole_without = size.fits(len(lines), max(map(len, lines.rows))) if size else _has_floor(form)
    is_drawing = has_spaces or not is_whole_without
    if form.drawn_walls and not size and any(SPACE in line for line in lines.source):
        _require_clear_margins(lines.as_drawn(), is_drawing)
    if is_drawing:
        lines = lines.as_drawn()
        shape_of(list(map(len, lines.rows)), lines.where, _PADDING)
    return lines


def require_no_drawing(lines: Lines, form: Form) -> None:
    """Refuse separators that could just as well be cells, as the spaces of `S # G` could."""
    has_word_wall = any(len(symbol) > 1 and symbol in form.symbols for symbol in form.wall or ())
    if not form.drawn_walls or form.separator == "\t" or has_word_wall:
        return
    written = list(filter(None, lines.as_drawn().rows))
    is_rectangle = len(set(map(len, written))) == 1
    if any(len(cell) > 1 and not (is_number(cell) or problem_with(cell)) for cell in form.symbols):
        is_in_doubt = is_rectangle or form.separator == SPACE  # A word could be a run of cells.
    elif form.separator == SPACE and not any(map(is_usual_floor, form.symbols)):
        is_in_doubt = form.symbols <= MARKERS | form.drawn_walls or not _are_regular(written, SPACE)
    else:
        is_small = len(written) * (form.width - 1) < _SURE_GAPS
        is_in_doubt = is_rectangle and is_small and not _are_regular(written, form.separator)
    if is_in_doubt:
        raise InputError(
            f"{lines.where(-1)}: in {brief(lines.rows[-1])}, {form.separator!r} could be a separator or a "
            f"cell; put the size above the rows as HxW, where W is {form.width} if it is a separator"
        )


def _are_regular(written: list[str], separator: str) -> bool:
    """Are the lines all like `.,#`, or all like `., #`, `".","#"` or `| . | # |`, and indented alike?"""
    mark = r"\s" if separator == SPACE else re.escape(separator)
    cell, indent = rf'[^\s"{mark}]', len(written[0]) - len(written[0].lstrip())
    styles = [f"{cell}({mark}{cell})+", f'"."({mark}".")+']
    if separator != SPACE:
        styles += [f"{cell}({mark} {cell})+", rf"\|({cell}\|)+", rf"\|( {cell} \|)+"]
    patterns = (re.compile(rf"\s{{{indent}}}{style}\s*") for style in styles)
    return any(all(map(pattern.fullmatch, written[-_SURE_GAPS:])) for pattern in patterns)


def _has_floor(form: Form) -> bool:
    """Has the map an open symbol that is more than an item here and there?"""
    text, floors = "".join(form.sample), form.symbols - MARKERS - (form.drawn_walls or {"#"})
    return any(not floor.isalpha() or 4 * text.count(floor) >= max(len(text), 5) for floor in floors)


def _require_clear_margins(drawn: Lines, is_drawing: bool) -> None:
    """Spaces at the ends of lines are cells in a drawing, and padding in any other map."""
    margins = {(len(row) - len(row.lstrip()), len(row) - len(row.rstrip())) for row in drawn.rows}
    before, after = map(set, zip(*margins, strict=True))
    could_be_padding = is_drawing and (0 not in before or (0 not in after and len(after) == 1))
    could_be_cells = not is_drawing and len(margins) > 1 and len(set(map(len, drawn.rows))) == 1
    if could_be_padding or could_be_cells:
        doubt = "the spaces at the ends of the lines could be indentation, padding or open cells"
        raise two_readings(f"from {drawn.where(0)} down, {doubt}", "remove them")
