"""The column names and row numbers that pandas, R and spreadsheets write around a map."""

from collections.abc import Iterable

from gridgraph.errors import InputError
from gridgraph.grid.symbols import MARKERS
from gridgraph.io.text.cells import SPACE, split_rows, symbol_of, symbols_of
from gridgraph.io.text.lines import Lines
from gridgraph.io.text.preamble import TYPOS
from gridgraph.io.text.rows import PACKED, Form

_INDEX_NAMES = ("", "unnamed: 0", "index", "id", "row")
_SURE_RUN = 4  # 0 1 2 could be a row with one slip in it.


def without_labels(lines: Lines, form: Form) -> Lines:
    """The trimmed lines of a table, less its labels."""
    if form.separator == PACKED or len(lines) < 2:
        return lines
    top, second = map(symbols_of, split_rows(lines.rows[:2], form.separator))
    if form.separator == SPACE and len(top) == len(second) - 1:
        top.insert(0, "")  # An empty corner leaves no trace among spaces.
    if len(top) != len(second):
        return lines
    body = lines[1:]
    if len(top) > 1 and top[0].lower() in _INDEX_NAMES and _is_numbered(body, form):
        inner = _without_first_column(body, form)
        # Labels that are all 0 and 1 could be a map that has lost its first cell.
        are_numbers = _counts_up(top[1:]) and max(len(top) - 1, len(body)) + int(top[1]) > 2
        if are_numbers or _are_names(top[1:], inner, form):
            return inner
    if _are_names(top, body, form) or (
        len(top) >= _SURE_RUN and _counts_up(top) and _is_repetitive(body, len(top))
    ):
        if len(top[0]) == 1:
            _refuse_if_terrain(form, f"{lines.where(0)} could be column labels or a row")
        lines = body
    return _without_row_numbers(lines, form) if len(top) > 1 else lines


def _without_row_numbers(lines: Lines, form: Form) -> Lines:
    if len(lines) < _SURE_RUN or not _is_numbered(lines, form):
        return lines
    inner = _without_first_column(lines, form)
    if not _is_repetitive(inner, len(lines)):
        return lines
    _refuse_if_terrain(form, f"from {lines.where(0)} down, the first column could be row numbers or cells")
    return inner


def _is_repetitive(cells: Lines, labels: int) -> bool:
    """Whether the cells have too few symbols for so many different labels to be among them."""
    return 2 * len(Form(cells.rows[-12:]).symbols - MARKERS) <= labels


def _refuse_if_terrain(form: Form, doubt: str) -> None:
    """With no walls named, a 2 or a B cannot be a cell. With them, it can."""
    if form.wall is not None:
        raise InputError(f"{doubt}; delete the labels, or put the size, as HxW, above a map that has none")


def _are_names(top: list[str], body: Lines, form: Form) -> bool:
    """Distinct names, above cells that are plainly of another kind."""
    if len(set(top)) < len(top) or not all(name[:1].isalpha() for name in top) or TYPOS.issuperset(top):
        return False
    below = Form(body.rows[-12:], form.wall)
    if all(symbol.lstrip("-").isdigit() for symbol in below.symbols):
        return len("".join(top)) > 1 and not (form.wall or set()).intersection(top)
    return below.is_plain and (form.wall is None or all(len(name) > 1 for name in top))


def _is_numbered(lines: Lines, form: Form) -> bool:
    return _counts_up(symbol_of(cells[0]) for cells in split_rows(lines.rows, form.separator, 1))


def _counts_up(symbols: Iterable[str]) -> bool:
    """Whether they are 0, 1, 2... or 1, 2, 3..."""
    symbols = iter(symbols)
    first = next(symbols)
    return first in ("0", "1") and all(
        symbol == str(number) for number, symbol in enumerate(symbols, int(first) + 1)
    )


def _without_first_column(lines: Lines, form: Form) -> Lines:
    split = split_rows(lines.rows, form.separator, 1)
    # A row that was only its number must stay, to be refused.
    return lines.rewritten([cells[1] if len(cells) > 1 else form.separator for cells in split])
