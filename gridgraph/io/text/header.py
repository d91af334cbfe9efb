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
    height: int
    width: int
    budget: int | None
    lines: int = 1  # How many it takes up.

    def fits(self, shape: tuple[int, ...]) -> bool:
        return shape in ((self.height, self.width), (self.width, self.height))

    def check(self, shape: tuple[int, ...], where: str) -> None:
        """Refuse rows of another shape."""
        if self.fits(shape):
            return
        height, width = (self.width, self.height) if shape[1] == self.height else (self.height, self.width)
        problem = f"{count(height, 'row')} promised, {shape[0]} found"
        if shape[0] and shape[1] != width:
            problem = f"{height} x {width} cells promised, {shape[0]} x {shape[1]} found"
        raise InputError(f"{where}: the size header disagrees with the rows: {problem}")


def read_header(lines: Lines, form: Form) -> Header | None:
    """The size header at the top, unless it is better read as a row."""
    if not (size := SIZE.fullmatch(lines.rows[0])):
        return None
    header = Header(int(size[1]), int(size[2] or size[1]), int(size[3]) if size[3] else None)
    if not size[2] and len(lines) > 2 and (second := SIZE.fullmatch(lines.rows[1])) and not second[2]:
        on_two_lines = Header(header.height, int(second[1]), None, lines=2)
        if on_two_lines.fits((len(lines) - 2, form.width)) or len(form.cells(lines.rows[1])) != form.width:
            header = on_two_lines
    top, rows = [form.cells(row) for row in lines.rows[: header.lines]], lines.rows[header.lines :]
    fits, has_width = header.fits((len(rows), form.width)), form.width in (header.height, header.width)
    are_bits = form.symbols_in(lines.rows[: header.lines]) <= _BITS
    if any(len(cells) != form.width for cells in top):
        return None if are_bits and not has_width else header  # A row of 0 and 1 can lose a cell.
    if are_bits or (not rows and form.wall is not None):
        return None
    # It has the shape of a row, so the symbols below it decide.
    below = form.symbols_in(rows) - MARKERS
    is_column = header.lines == 2 and form.wall is not None
    if not all(cell.strip().isdigit() or cell in below for cell in top[0]):
        return header
    if not is_column and not any(map(is_number, below)):
        return header
    if not is_column and below <= _BITS and (form.wall is None or form.wall & _BITS):
        return header if has_width or (size[2] and min(header.height, header.width) > 1) else None
    if fits or header.height * header.width * (header.budget or 0) == len(rows) * form.width:
        raise InputError(
            f"{lines.where(0)}: {brief(lines.rows[0])} could be the size or the first row; write the size as "
            f"{len(rows)}x{form.width}, or put {len(lines)}x{form.width} above it if it is a row"
        )
    return None
