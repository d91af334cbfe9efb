"""What stands above the rows: titles and comments, and then the size."""

import re
from itertools import dropwhile, takewhile
from string import ascii_lowercase

from gridgraph.errors import InputError, brief
from gridgraph.grid.symbols import ALPHABETS, MARKERS
from gridgraph.io.text.cells import Size, two_readings
from gridgraph.io.text.form import BITS, Form
from gridgraph.io.text.labels import TYPOS, has_corner, without_margins
from gridgraph.io.text.lines import Lines
from gridgraph.io.text.tokens import PACKED, SPACE, is_cost, is_number, symbol_of

_MOST_TITLES = 100
_SIZE = re.compile(
    r"""(?x) [\s,;]* ([1-9][0-9]{0,9})
    (?: (?:[\s,;]+ | \s*[x\u00d7]\s*) ([1-9][0-9]{0,9}) (?: [\s,;]+ (0|[1-9][0-9]{0,17}) )? )? [\s,;]*"""
)
_RULER = re.compile(r"([-=*~_])\1{2,}")
_COMMENT = re.compile(r"(#+|//|\[[0-9]+\]) +|sep=")
_PROSE = re.compile(
    r"""(?x) (\W+\ | \W{0,3}) ( [A-Z][a-z]+\b  # After any decoration: a word with a capital,
    | [^\W\d_]{2,}[ :] | [^\W\x00-\x7f]{2}      # a word before another, a word of another script,
    | \w+\.(txt|csv|map)$ )                     # or a file's name.
    """
)


def last_rows(lines: Lines) -> list[str]:
    """The last dozen rows, with nothing that could be a title or a size if that can be helped."""
    last = [row for row in lines.rows[-12:] if row.strip(",;|\t ")] or lines.rows[-1:]
    rows = list(dropwhile(could_be_title, last)) or last[len(last) // 2 :]
    size_lines = 2 if rows[0].isdigit() else 1  # H and W can have a line each.
    for _ in range(size_lines):
        if len(rows) > 1 and _SIZE.fullmatch(rows[0]):
            rows = rows[1:]
    return rows


def below_headings(lines: Lines, form: Form) -> tuple[Lines, Size | None]:
    """The lines from the first row or the column labels down, and the size if there is one above them."""
    top = lines.rows[: min(_MOST_TITLES, len(lines) - 1)]
    titles = len(list(takewhile(could_be_title, top)))
    numbers = _SIZE.fullmatch(lines.rows[titles])
    # No row can stand above a size that is not itself like a row.
    if not (numbers and numbers[2] and ("x" in numbers[0] or len(form.cells(numbers[0])) != form.width)):
        titles = len(list(takewhile(lambda line: _is_title(line, form), top)))
        last = top[titles - 1] if titles and form.separator else ""
        could_name_columns = could_be_title(last) and len(form.cells(last)) in (form.width - 1, form.width)
        if could_name_columns and has_corner(without_margins(lines[titles - 1 :], form, None), form):
            titles -= 1
    rows, size = _below_size(lines[titles:], form)
    if size:
        return rows, size
    for at in range(titles):
        if could_be_title(top[at]) and _fits_as_row(lines, at, form):
            doubt = f"{lines.where(at)}: {brief(top[at])} could be a title, column labels or a row"
            raise two_readings(doubt, "delete it")
    is_margin = not any(row.strip(form.separator + " ") for row in top[:titles])
    return lines if is_margin else rows, None


def could_be_title(line: str) -> bool:
    """Is it a ruler, or has it a word? `OIO`, `xx`, `abc`, `True` and `null` are no words."""
    for word in re.findall(r"[^\W\d_]{2,}", line[:200]):
        is_spelt = (len(set(word)) > 2 or not word.isascii()) and word.lower() not in ascii_lowercase
        if is_spelt and set(word) - TYPOS and not is_cost(symbol_of(word)):
            return True
    return _RULER.fullmatch(line) is not None


def _is_title(line: str, form: Form) -> bool:
    """A title has words, and is not a row with slips in it or with a note beside it."""
    if form.are_costs and line.startswith("# "):
        return True  # A comment, such as the header of numpy.savetxt. No cost starts that way.
    if not (line := line.strip(form.separator + " ")) or not could_be_title(line):
        return not line  # A spreadsheet's empty row.
    alphabet = form.symbols.union(form.wall or (), *(pair for pair in ALPHABETS if form.symbols & set(pair)))
    if _RULER.fullmatch(line) or (_COMMENT.match(line) and line[0] not in alphabet):
        return line[0] not in alphabet
    excess, is_prose = len(form.cells(line)) - form.width, _PROSE.match(line) or _COMMENT.match(line)
    is_delimited = form.separator not in (PACKED, SPACE) and form.width > 1
    rows_have_words = could_be_title(form.sample[-1]) and (form.separator or line.isalpha())
    is_drawn = form.drawn_walls and not is_prose
    if line in alphabet or (excess == 0 and (is_delimited or rows_have_words or is_drawn)):
        return False
    parts = re.findall(r"[^\s,;|]+" if form.separator else r"\S", line.removeprefix("# "))
    if form.separator and any(map(is_number, alphabet - BITS)):
        alphabet.update(filter(is_cost, parts))
    pattern = "".join("x" if part in alphabet else "-" for part in parts)  # `Maze 10` gives `----xx`.
    if "x" * max(form.width, 4) in pattern or 2 * pattern.count("x") > len(pattern):
        return False
    # A bare word can be a row that has gained or lost a cell, or lost the spaces at its end.
    is_near = not is_prose and (SPACE in alphabet or (abs(excess) <= 1 and "x-" in pattern))
    is_pair = excess == 0 and pattern == "-x" and line.islower()
    starts_as_sentence = re.match("[A-Z][a-z]+ ", line) is not None
    return starts_as_sentence or not (pattern.startswith("xx") or is_near or is_pair)


def _fits_as_row(lines: Lines, at: int, form: Form) -> bool:
    title, is_prose = lines.rows[at], _PROSE.match(lines.rows[at])
    written, last = lines.as_written([lines.numbers[at], lines.numbers[-1]]).rows
    if form.drawn_walls and len(written) == len(last) and not (form.separator and is_prose):
        return True
    cells = form.cells(title) if form.separator or form.width > 1 else [title]  # A column can hold words.
    are_digits = all(map(is_cost, form.symbols - MARKERS))
    is_phrase = is_prose and re.search("[ :]", title) and MARKERS.isdisjoint(title.split())
    if len(cells) != form.width or (is_phrase and are_digits and not form.separator):
        return False
    if form.wall is None and not are_digits and not form.are_costs:
        # The user may have forgotten to name the walls, and have a row of keys such as `Sab.c`.
        return not (is_phrase or (is_prose and set(title).isdisjoint(".#SG")))
    return all(cell == SPACE or form.allows(symbol_of(cell)) for cell in cells)


def _below_size(lines: Lines, form: Form) -> tuple[Lines, Size | None]:
    """The size is `H W`, `HxW`, `H W K`, `n` for a square, or H and W on a line each."""
    first = _SIZE.fullmatch(lines.rows[0])
    if not first or (form.drawn_walls and not first[2] and not first[0].strip().isdigit()):
        return lines, None  # In a drawing, the comma of `2,` is a cell.
    budget = int(first[3]) if first[3] else None
    size, taken = Size(lines.where(0), int(first[1]), int(first[2] or first[1]), budget), 1
    if not first[2] and len(lines) > 2 and (second := _SIZE.fullmatch(lines.rows[1])) and not second[2]:
        on_two_lines = size._replace(width=int(second[1]))
        if on_two_lines.fits(len(lines) - 2, form.width) or len(form.cells(second[0])) != form.width:
            size, taken = on_two_lines, 2
    is_unlike_rows = first[2] and any(cell and not is_number(cell.strip()) for cell in form.cells(first[0]))
    if is_unlike_rows or _is_size(size, lines[:taken], lines[taken:], form):
        return lines[taken:], size
    return lines, None


def _is_size(size: Size, top: Lines, rows: Lines, form: Form) -> bool:
    """Are these numbers the size, though they are written as the rows are?"""
    sides = size.height, size.width
    is_likely = form.width in sides or (form.separator != PACKED and min(sides) > 1)
    is_as_wide = all(len(form.cells(line)) == form.width for line in top.rows)
    # Costs can also be as wide with their empty cells, or be one number of any length.
    mark_counts = {row.count(form.separator) for row in top.rows + rows.rows[-1:]}
    has_its_marks = not form.separator or len(mark_counts) == 1
    if not (is_as_wide or (form.are_costs and form.separator != SPACE and has_its_marks)):
        return is_likely
    marks = form.symbols_in(top.rows)
    if (marks <= BITS and is_as_wide) or not all(map(str.isdigit, marks)):
        return False
    filled = list(filter(any, map(form.cells, rows.rows)))
    if form.are_costs and form.separator and len(set(map(len, filled))) > 1:
        return False  # The rows have walls at their ends, so this one can too.
    # They have the shape of a row, so the numbers below them decide.
    below = set(filter(is_number, form.symbols_in(rows.rows)))
    if not below <= BITS:
        if form.are_costs and is_as_wide and (size.budget is not None or form.separator != SPACE):
            return False  # Costs have no K, and nobody gives their size between commas.
    elif not form.allows("2") or (form.wall and rows and len(top) == 1 and (form.wall & BITS or not below)):
        return is_likely
    height = len(filled)
    fits_as_levels = size.height * size.width * (size.budget or 0) == height * form.width
    fits_as_column = not form.separator and size.fits(height, 1)
    if height and (size.fits(height, form.width) or fits_as_levels or fits_as_column):
        raise InputError(
            f"{top.where(0)}: {brief(top.rows[0])} could be the size or the first row; write the size as "
            f"{len(rows)}x{form.width}, or put {len(top) + len(rows)}x{form.width} above it if it is a row"
        )
    return False
