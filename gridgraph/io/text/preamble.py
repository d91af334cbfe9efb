"""What can stand above the rows: titles, then a size header.

The danger is to skip a damaged first row, so a line in doubt is kept as a row, where it is refused.
"""

import re
from typing import NamedTuple

from gridgraph._util.words import count
from gridgraph.errors import InputError, brief
from gridgraph.grid.symbols import MARKERS
from gridgraph.io.text.cells import SPACE, symbol_of
from gridgraph.io.text.lines import Lines
from gridgraph.io.text.rows import BITS, PACKED, Form

MAX_TITLE_LINES = 100
TYPOS = frozenset("OoIil") | MARKERS  # Letters that turn up in a row of 0 and 1.

_WORD = re.compile(r"[^\W\d_]{2,}")
_RULER = re.compile(r"([-=*~_])\1{2,}")
_SIZE = re.compile(
    r"""(?x) [\s,;]* (?P<height> [1-9][0-9]{0,9} )
    ( ([\s,;]+ | \s*[x\u00d7]\s*) (?P<width> [1-9][0-9]{0,9} )
      ( [\s,;]+ (?P<budget> 0|[1-9][0-9]{0,17} ) )?
    )? [\s,;]*"""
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
            problem = f"{count(height, 'row')} promised, {shape[0]} found"
        raise InputError(f"{lines.where(0)}: the size header disagrees with the rows: {problem}")


def size_header(line: str) -> Header | None:
    """What the line says if it is `H W`, `H W K`, `HxW` or `n`."""
    size = _SIZE.fullmatch(line)
    if size is None:
        return None
    height, width, budget = size.group("height", "width", "budget")
    return Header(int(height), int(width or height), int(budget) if budget else None)


def has_words(line: str) -> bool:
    words = _WORD.findall(line, 0, 200)
    return any(not TYPOS.issuperset(word) and len(symbol_of(word)) > 1 for word in words)  # True is a cell.


def could_be_title(line: str) -> bool:
    return has_words(line) or _RULER.fullmatch(line) is not None


def likely_rows(lines: Lines) -> list[str]:
    """A sample of the rows, with nothing that could be a title or a header if that can be helped."""
    last = [row for row in lines.rows[-12:] if row.strip(",; \t")] or lines.rows[-1:]
    sample = [row for row in last if not could_be_title(row)] or last[len(last) // 2 :]
    return sample[1:] if len(sample) > 1 and size_header(sample[0]) else sample


def count_titles(lines: Lines, form: Form) -> int:
    """How many lines at the top are titles or comments."""
    titles = 0
    for line in lines.rows[: min(MAX_TITLE_LINES, len(lines) - 1)]:
        if not (_is_title(line, form) or (titles and _RULER.fullmatch(line) and line[0] not in form.symbols)):
            break
        titles += 1
    return titles


def _is_title(line: str, form: Form) -> bool:
    """A title has words, and is not a row with slips in it or with a note beside it."""
    if not has_words(line):
        return False
    pattern = _map_symbols_in(line, form)
    share = pattern.count("x") / len(pattern)
    is_spelt = any(len(set(word)) > 2 or not word.isascii() for word in _WORD.findall(line, 0, 200))
    if not is_spelt and (share > 0 or form.wall is not None):
        return False
    cells = form.split(line)
    has_spaces = any(" " in cell for cell in cells)
    if len(cells) == form.width and not has_spaces and not line.startswith("# "):
        # It has the shape of a row. Once walls are named, letters may well be terrain.
        is_clear = form.is_binary or (form.is_plain and form.wall is None)
        return form.separator in (PACKED, SPACE) and is_clear and is_spelt and share < 0.25
    if form.separator != PACKED and 2 * sum(cell in form.alphabet for cell in cells) > len(cells):
        return False
    is_phrase = len(line.split()) > 1
    if not form.is_plain:
        return is_phrase and share < 0.5
    holds_row = pattern.startswith("xx") or "x" * max(form.width, 4) in pattern
    return not holds_row and (is_phrase or share < 0.5)


def _map_symbols_in(line: str, form: Form) -> str:
    """An x for each symbol of the map and a dash for each other mark: `Maze 10` gives `----xx`."""
    if re.match(r"#+ [^\W\d]{2}", line):  # These open a comment, and are not walls.
        line = line.lstrip("# ")
    return "".join("x" if mark in form.alphabet else "-" for mark in re.sub(r"[\s,;|]", "", line))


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
        is_short_row = BITS.issuperset(cells) and form.width not in header[:2]
        return None if is_short_row else header
    if BITS.issuperset(cells):
        return None
    if form.is_binary:  # Only one odd number, as in 2 1 0, is a marker or a slip.
        return header if form.width in header[:2] or min(header[:2]) > 1 else None
    if header.fits((len(lines) - 1, form.width)):
        raise InputError(
            f"{lines.where(0)}: {brief(lines.rows[0])} could be the size or the first row; write the size as "
            f"{len(lines) - 1}x{form.width}, or put {len(lines)}x{form.width} above it if it is a row"
        )
    return None
