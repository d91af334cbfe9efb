"""The column names and row numbers that pandas, R and spreadsheets write around a map."""

from collections.abc import Iterable

from gridgraph.text.cells import SPACE, split_rows, symbol_of
from gridgraph.text.lines import Lines
from gridgraph.text.preamble import TYPOS
from gridgraph.text.rows import PACKED, Form

_INDEX_NAMES = ("", "unnamed: 0", "index", "id", "row")
_SURE_RUN = 4  # 0 1 2 could be a row with one slip in it.


def without_labels(lines: Lines, form: Form) -> Lines:
    """The trimmed lines of a table, less its labels."""
    if form.separator == PACKED or len(lines) < 2:
        return lines
    top, second = (list(map(symbol_of, row)) for row in split_rows(lines.rows[:2], form.separator))
    if form.separator == SPACE and len(top) == len(second) - 1:
        top.insert(0, "")
    body = lines[1:]
    if len(top) == len(second) > 1 and top[0].lower() in _INDEX_NAMES and _is_numbered(body, form):
        inner = _without_first_column(body, form)
        if _counts_up(top[1:]) or _are_names(top[1:], inner, form):
            return inner
    if len(top) == len(second) and (_are_names(top, body, form) or _numbers_columns(top, body, form)):
        lines = body
    if len(lines) >= _SURE_RUN and _is_numbered(lines, form):
        inner = _without_first_column(lines, form)
        if len(inner) == len(lines) and Form(inner.rows[-12:]).is_plain:
            return inner
    return lines


def _numbers_columns(top: list[str], body: Lines, form: Form) -> bool:
    return len(top) >= _SURE_RUN and _counts_up(top) and Form(body.rows[-12:], form.wall).is_plain


def _are_names(top: list[str], body: Lines, form: Form) -> bool:
    """Distinct names, above cells that are plainly of another kind."""
    if len(set(top)) < len(top) or not all(name[:1].isalpha() for name in top) or TYPOS.issuperset(top):
        return False
    below = Form(body.rows[-12:], form.wall)
    if all(symbol.lstrip("-").isdigit() for symbol in below.symbols):
        return len(top) > 1 and not (form.wall or set()).intersection(top)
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
