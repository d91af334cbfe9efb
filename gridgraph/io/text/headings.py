"""Titles, comments and column names above a map. A line in doubt is none of these, and stays a row."""

import re
from itertools import takewhile
from string import ascii_uppercase

from gridgraph.errors import InputError, brief
from gridgraph.grid.symbols import ALPHABETS, MARKERS
from gridgraph.io.text.cells import SPACE, is_number, problem_with, symbol_of
from gridgraph.io.text.form import Form
from gridgraph.io.text.header import SIZE
from gridgraph.io.text.lines import Lines
from gridgraph.io.text.tables import SURE_RUN, counts_up, has_corner, trimmed

_MOST_LINES = 100
_TYPOS = frozenset("OoIil") | MARKERS  # Letters that turn up in a row of 0 and 1.
_RULER = re.compile(r"([-=*~_])\1{2,}")
_COMMENT = re.compile(r"(#+|//|\[[0-9]+\]) +|sep=")
_PROSE = re.compile(rf"{_COMMENT.pattern}|\W{{0,3}}([A-Z][a-z]+\b|[^\W\d_]{{2,}}[ :]|[^\W\x00-\x7f]{{2}})")


def could_be_title(line: str) -> bool:
    """Is it a ruler, or has it a word? `OIO`, `xx` and `True` are no words."""
    words = [word for word in re.findall(r"[^\W\d_]{2,}", line[:200]) if symbol_of(word) == word]
    is_spelt = any((len(set(word)) > 2 or not word.isascii()) and set(word) - _TYPOS for word in words)
    return is_spelt or _RULER.fullmatch(line) is not None


def count_headings(lines: Lines, form: Form) -> int:
    """How many lines at the top do not read as rows."""
    top = [] if _RULER.fullmatch(lines.rows[0]) else lines.rows[: min(_MOST_LINES, len(lines) - 1)]
    worded = len(list(takewhile(could_be_title, top)))
    size = SIZE.fullmatch(lines.rows[worded])
    if size and size[2] and ("x" in size[0] or len(form.cells(size[0])) != form.width):
        return worded  # No row can stand above the size.
    titles = len(list(takewhile(lambda line: _is_title(line, form), top)))
    headings = titles + (titles < len(top) and _are_names(top[titles], form))
    if headings and form.separator and has_corner(trimmed(lines[headings - 1 :], form.separator), form):
        return headings - 1  # Those labels go later, together with the row numbers.
    return headings


def require_no_row(lines: Lines, headings: int, form: Form) -> None:
    """Refuse a heading that would also fit as a row. Only a size header can tell which it is."""
    is_binary = form.symbols <= MARKERS | {"0", "1"}
    last_row = lines.source[lines.numbers[-1] - 1]
    for index, line in enumerate(lines.rows[:headings]):
        fits = _fits_as_row(line, form) or _fits_as_drawn(
            lines.source[lines.numbers[index] - 1], last_row, form
        )
        # With no walls named, words cannot be cells.
        is_text = (_PROSE.match(line) or _RULER.fullmatch(line)) and MARKERS.isdisjoint(line.split())
        if fits and not (form.wall is None and ((is_binary and is_text) or _are_names(line, form))):
            raise InputError(
                f"{lines.where(index)}: {brief(line)} could be a title, column labels or a row; delete it, "
                "or if it is a row, name the walls (wall= or --wall) and put the size above it as HxW"
            )


def _fits_as_row(line: str, form: Form) -> bool:
    is_column = form.width == 1 and form.wall is not None and not form.separator  # Of words, perhaps.
    cells = [line] if is_column else form.cells(line)
    return len(cells) == form.width and not any(
        cell != SPACE and problem_with(symbol_of(cell)) for cell in cells
    )


def _fits_as_drawn(line: str, row: str, form: Form) -> bool:
    """A row of a drawing can also be shorter, if it has lost the spaces at its end."""
    if form.drawn_walls.isdisjoint(line):
        return bool(form.drawn_walls) and not form.separator and len(line) == len(row)
    return len(line) == len(row) or SPACE in form.symbols


def _is_title(line: str, form: Form) -> bool:
    """A title has words, and is not a row with slips in it or with a note beside it."""
    if not (line := line.strip(form.separator + " ")) or not could_be_title(line):
        return not line  # A spreadsheet's empty row.
    alphabet = form.symbols.union(form.wall or (), *(pair for pair in ALPHABETS if form.symbols & set(pair)))
    if _RULER.fullmatch(line):
        return line[0] not in alphabet
    cells = form.cells(line)
    is_like_cells = any(could_be_title(word) and word.islower() == line.islower() for word in alphabet)
    if form.is_delimited_row(line) or (is_like_cells and len(cells) > 1 and not _COMMENT.match(line)):
        return False  # Column names, or a row of words.
    text = re.sub(r"[\s,;|]", "", line.lstrip("#") if _COMMENT.match(line) else line)
    pattern = "".join("x" if mark in alphabet else "-" for mark in text)  # `Maze 10` gives `----xx`.
    if pattern.startswith("xx") or "x" * max(form.width, 4) in pattern or 2 * pattern.count("x") >= len(text):
        return False
    # A bare word, such as `keys`, could be a row that has lost a cell or the spaces at its end.
    is_near = abs(len(cells) - form.width) <= 1 or SPACE in form.symbols
    could_be_cells = line in alphabet or (is_near and ("x-" in pattern or bool(form.drawn_walls)))
    return bool(_PROSE.match(line)) or not could_be_cells


def _are_names(line: str, form: Form) -> bool:
    """Is it 0, 1, 2, 3 or A, B, C or words, above cells that are plainly of another kind?"""
    if not form.separator or not len(set(cells := form.cells(line))) == len(cells) == form.width > 1:
        return False
    names = list(map(symbol_of, cells))
    below = form.symbols_in(row for row in form.sample if row != line) - MARKERS
    if counts_up(names):
        return len(names) >= max(SURE_RUN, 2 * len(below))
    if not all(name[:1].isalpha() and name not in (form.wall or ()) for name in names):
        return False
    if max(map(len, names)) > 1:
        return below <= {".", "#"} or all(map(is_number, below))
    is_alphabet = "".join(names).upper() in ascii_uppercase or _TYPOS.isdisjoint(names)
    return is_alphabet and all(map(is_number, below))
