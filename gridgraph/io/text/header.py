"""The size above the rows: `H W`, `HxW`, `H W K`, `n` for a square, or H and W on a line each."""

import re
from typing import NamedTuple

from gridgraph._util.words import count
from gridgraph.errors import InputError, brief
from gridgraph.grid.symbols import MARKERS
from gridgraph.io.text.cells import is_number
from gridgraph.io.text.form import Form
from gridgraph.io.text.lines import Lines

_BITS = frozenset("01")
SIZE = re.compile(
    r"""(?x) [\s,;]* ([1-9][0-9]{0,9})
    (?: (?:[\s,;]+ | \s*[x\u00d7]\s*) ([1-9][0-9]{0,9}) (?: [\s,;]+ (0|[1-9][0-9]{0,17}) )? )? [\s,;]*"""
)


class Header(NamedTuple):
    top: Lines  # The one or two lines that it takes up.
    height: int
    width: int
    budget: int | None = None

    def fits(self, shape: tuple[int, ...]) -> bool:
        return shape in ((self.height, self.width), (self.width, self.height))

    def shows_drawing(self, rows: Lines, form: Form) -> bool:
        """Does the width count the separators too, so that they are cells?"""
        is_as_long = self.width == len(rows[-1:].as_written().rows[0])
        could_be_drawn = bool(form.drawn_walls) and _is_bare(self.top.rows[0])
        return could_be_drawn and is_as_long and not self.fits((len(rows), form.width))

    def check(self, shape: tuple[int, ...]) -> None:
        """Refuse rows of another shape."""
        if self.fits(shape):
            return
        height, width = (self.width, self.height) if shape[1] == self.height else (self.height, self.width)
        problem = f"{count(height, 'row')} promised, {shape[0]} found"
        if shape[0] and shape[1] != width:
            problem = f"{height} x {width} cells promised, {shape[0]} x {shape[1]} found"
        raise InputError(f"{self.top.where(0)}: the size header disagrees with the rows: {problem}")


def read_header(lines: Lines, form: Form) -> Header | None:
    """The size header at the top, unless it is better read as a row."""
    if not (size := SIZE.fullmatch(lines.rows[0])):
        return None
    header = Header(lines[:1], int(size[1]), int(size[2] or size[1]), int(size[3]) if size[3] else None)
    if not size[2] and len(lines) > 2 and (second := SIZE.fullmatch(lines.rows[1])) and not second[2]:
        on_two_lines = Header(lines[:2], header.height, int(second[1]))
        if on_two_lines.fits((len(lines) - 2, form.width)) or len(form.cells(lines.rows[1])) != form.width:
            header = on_two_lines
    return None if _is_row(header, lines, form) else header


def _is_row(header: Header, lines: Lines, form: Form) -> bool:
    top, rows = header.top.rows, lines.rows[len(header.top) :]
    marks, has_width = form.symbols_in(top), form.width in (header.height, header.width)
    if any(len(form.cells(line)) != form.width for line in top):
        return marks <= _BITS and not has_width  # A row of 0 and 1 can lose a cell.
    if marks <= _BITS or (not rows and form.wall is not None):
        return True
    if form.drawn_walls and not _is_bare(top[0].strip(form.separator + " ")):
        return True  # Only a separator pads a header, so the comma of `2,` is a cell.
    # It has the shape of a row, so the symbols below it decide. In a single column, nothing can.
    below = form.symbols_in(rows) - MARKERS
    if len(top) == 1 or form.wall is None:
        if not any(map(is_number, below)) or not all(map(is_number, marks - below)):
            return False
        if below <= _BITS and (form.wall is None or form.wall & _BITS):
            return not has_width and (top[0].isdigit() or min(header.height, header.width) == 1)
    has_levels = header.height * header.width * (header.budget or 0) == len(rows) * form.width
    if has_levels or header.fits((len(rows), form.width)):
        raise InputError(
            f"{lines.where(0)}: {brief(lines.rows[0])} could be the size or the first row; write the size as "
            f"{len(rows)}x{form.width}, or put {len(lines)}x{form.width} above it if it is a row"
        )
    return True


def _is_bare(size: str) -> bool:
    """Is it without the commas that a spreadsheet pads it with?"""
    return size == size.strip(",;")
