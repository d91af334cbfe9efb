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
_PROSE = re.compile(
    r"""(?x) (\W+\ | \W{0,3}) ( [A-Z][a-z]+\b  # After any decoration: a word with a capital,
    | [^\W\d_]{2,}[ :] | [^\W\x00-\x7f]{2}      # a word before another, a word of another script,
    | \w+\.(txt|csv|map)$ )                     # or a file's name.
    """
)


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
    *written, last_row = lines.as_written([*lines.numbers[:headings], lines.numbers[-1]]).rows
    for index, line in enumerate(lines.rows[:headings]):
        is_as_long = len(written[index]) == len(last_row)
        if _fits_as_row(line, is_as_long, form) and not _cannot_be_cells(line, form):
            raise InputError(
                f"{lines.where(index)}: {brief(line)} could be a title, column labels or a row; delete it, "
                "or if it is a row, name the walls (wall= or --wall) and put the size above it as HxW"
            )


def _fits_as_row(line: str, is_as_long: bool, form: Form) -> bool:
    # Even separated rows could be a drawing, but that is far-fetched below prose with no wall in it.
    is_far_fetched = form.separator and _PROSE.match(line) and form.drawn_walls.isdisjoint(line.lstrip("#"))
    if form.drawn_walls and is_as_long and not is_far_fetched:
        return True
    is_column = form.width == 1 and form.wall is not None and not form.separator  # Of words, perhaps.
    cells = [line] if is_column else form.cells(line)
    return len(cells) == form.width and not any(
        cell != SPACE and problem_with(symbol_of(cell)) for cell in cells
    )


def _cannot_be_cells(line: str, form: Form) -> bool:
    """Words are no cells until the walls are named. Even then, a phrase is no packed row of digits."""
    is_prose = bool(_PROSE.match(line) or _COMMENT.match(line)) and MARKERS.isdisjoint(line.split())
    is_phrase = is_prose and (SPACE in line or line.endswith(":"))
    are_numbers = all(map(is_number, form.symbols - MARKERS))
    if form.wall is not None:
        return are_numbers and is_phrase and not (form.separator or form.drawn_walls)
    if _are_names(line, form) or _RULER.fullmatch(line):
        return True
    if are_numbers:
        return is_prose or (line.isalpha() and line.islower() and line.upper() not in ascii_uppercase)
    # The user may have forgotten to name the walls, and have a row of keys such as `Sab.c`.
    return "." not in line and (is_phrase or (is_prose and set(line).isdisjoint(MARKERS | {"#"})))


def _is_title(line: str, form: Form) -> bool:
    """A title has words, and is not a row with slips in it or with a note beside it."""
    if not (line := line.strip(form.separator + " ")) or not could_be_title(line):
        return not line  # A spreadsheet's empty row.
    alphabet = form.symbols.union(form.wall or (), *(pair for pair in ALPHABETS if form.symbols & set(pair)))
    if _RULER.fullmatch(line):
        return line[0] not in alphabet
    if form.is_delimited_row(line) or _is_like_wordy_rows(line, form):
        return False
    text = re.sub(r"[\s,;|]", "", line.lstrip("#") if _COMMENT.match(line) else line)
    pattern = "".join("x" if mark in alphabet else "-" for mark in text)  # `Maze 10` gives `----xx`.
    starts_as_row = pattern.startswith("xx") and not re.match("[A-Z][a-z]+ ", line)
    if starts_as_row or "x" * max(form.width, 4) in pattern or 2 * pattern.count("x") >= len(text):
        return False
    if _PROSE.match(line):
        return True
    # A bare word can be a row that has gained or lost a cell, or lost the spaces at its end.
    excess = len(form.cells(line)) - form.width
    if SPACE in form.symbols and excess < 0:
        return False
    is_row = (abs(excess) <= 1 and "x-" in pattern) or (excess == 0 and bool(form.drawn_walls))
    return bool(_COMMENT.match(line)) or not is_row


def _is_like_wordy_rows(line: str, form: Form) -> bool:
    """The rows themselves can hold words, such as `tree rock`, or be all letters, such as `abqpon`."""
    if not form.separator:
        is_lettered = all(map(str.isalpha, form.symbols)) and could_be_title(form.sample[-1])
        if is_lettered and line.isalpha() and len(line) == form.width:
            return True
    words = list(filter(could_be_title, form.symbols.union(form.wall or ())))
    has_their_case = any(word.islower() == line.islower() for word in words)
    return line in words or (has_their_case and len(form.cells(line)) > 1 and not _COMMENT.match(line))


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
