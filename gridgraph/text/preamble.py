"""What can stand above the rows: titles, then a size header.

The danger is to skip a damaged first row, so a line in doubt is kept as a row, where it is refused.
"""

import re
from typing import NamedTuple

from gridgraph.errors import InputError, brief
from gridgraph.symbols import MARKERS
from gridgraph.text.cells import counted
from gridgraph.text.lines import Lines
from gridgraph.text.rows import PACKED, Form

MAX_TITLE_LINES = 100
TYPOS = frozenset("OoIil") | MARKERS  # Letters that turn up in a row of 0 and 1.

_WORD = re.compile(r"[^\W\d_]{2,}")
_RULER = re.compile(r"([-=*~_])\1{2,}")
_SIZE = re.compile(
    r"[\s,;]*([1-9][0-9]{0,9})(?:([\s,;]+|\s*[x\u00d7]\s*)([1-9][0-9]{0,9})(?:[\s,;]+(0|[1-9][0-9]{0,17}))?)?[\s,;]*"
)


class Header(NamedTuple):
    height: int
    width: int
    budget: int | None

    def fits(self, shape: tuple[int, ...]) -> bool:
        return shape in ((self.height, self.width), (self.width, self.height))

    def check(self, shape: tuple[int, ...], lines: Lines) -> None:
        """Refuse rows of another shape. The header is the first of `lines`."""
        if self.fits(shape):
            return
        height, width, _ = self
        if shape[1] == height != width and shape[0] != height:
            height, width = width, height
        if shape[0] and shape[1] != width:
            problem = f"{height} x {width} cells promised, {shape[0]} x {shape[1]} found"
        else:
            problem = f"{counted(height, 'row')} promised, {shape[0]} found"
        raise InputError(f"{lines.where(0)}: the size header disagrees with the rows: {problem}")


def size_header(line: str) -> Header | None:
    """What the line says if it is `H W`, `H W K`, `HxW` or `n`."""
    size = _SIZE.fullmatch(line)
    if size is None:
        return None
    return Header(int(size[1]), int(size[3] or size[1]), int(size[4]) if size[4] else None)


def has_words(line: str) -> bool:
    return any(not TYPOS.issuperset(word) for word in _WORD.findall(line, 0, 200))


def likely_rows(lines: Lines) -> list[str]:
    """A sample of the rows, with nothing that could be a title or a header if that can be helped."""
    last = [row for row in lines.rows[-12:] if row.strip(",; \t")] or lines.rows[-1:]
    sample = [row for row in last if not has_words(row) and not _RULER.fullmatch(row)] or last[
        len(last) // 2 :
    ]
    return sample[1:] or sample


def count_titles(lines: Lines, form: Form) -> int:
    """How many lines at the top are titles or comments."""
    count = 0
    for line in lines.rows[: min(MAX_TITLE_LINES, len(lines) - 1)]:
        if not (_is_title(line, form) or (count and _RULER.fullmatch(line) and line[0] not in form.symbols)):
            break
        count += 1
    return count


def _is_title(line: str, form: Form) -> bool:
    if not has_words(line):
        return False
    cells = form.split(line)
    if len(cells) == form.width and not any(" " in cell for cell in cells) and not line.startswith("# "):
        return False  # It has the shape of a row.
    if form.separator != PACKED and 2 * sum(cell in form.symbols for cell in cells) > len(cells):
        return False
    marks = re.sub(r"[\s,;|]", "", line.removeprefix("# "))
    native = "".join("x" if mark in form.symbols else "-" for mark in marks)
    if form.is_plain:  # A row with a note beside it, or with a few slips, is no title.
        holds_row = native.startswith("xx") or "x" * max(form.width, 4) in native
        return not holds_row and (len(line.split()) > 1 or 2 * native.count("x") < len(native))
    return len(line.split()) > 1 and 2 * native.count("x") < len(native)


def read_header(lines: Lines, form: Form) -> Header | None:
    """The size header on the first line, unless that line is better read as a row."""
    header = size_header(lines.rows[0])
    if header is None:
        return None
    cells = form.split(lines.rows[0])
    if len(lines) == 1:
        return None if form.wall is not None or form.is_plain else header
    has_row_shape = len(cells) == form.width and all(map(str.isdigit, cells))
    if not has_row_shape or not any(map(str.isdigit, form.symbols)):
        # A row of 0 and 1 with a cell missing looks like a number too.
        is_short_row = set(cells) <= {"0", "1"} and form.width not in header[:2]
        return None if is_short_row else header
    if set(cells) <= {"0", "1"}:
        return None
    if form.is_plain:
        return header if form.width in header[:2] else None
    if header.fits((len(lines) - 1, form.width)):
        raise InputError(
            f"{lines.where(0)}: {brief(lines.rows[0])} could be the size or the first row; write the size as "
            f"{len(lines) - 1}x{form.width}, or put {len(lines)}x{form.width} above it if it is a row"
        )
    return None
