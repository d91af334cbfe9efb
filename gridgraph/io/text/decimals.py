"""Rows of numbers to an array, whichever mark they use for decimals."""

import re
from contextlib import suppress

import numpy as np

from gridgraph._util.arrays import AnyArray, Bools
from gridgraph.errors import InputError, brief
from gridgraph.io.text import Lines
from gridgraph.io.text.cells import SPACE, shape_of, split_row, unquoted

_MISSING = frozenset(("", "nan", "na", "n/a", "#n/a", "<na>", "null", "none"))
_NUMBER = re.compile(r"(?i)[-+]?((\d[\d.,]*|[.,]\d+)(e[-+]?\d+)?|inf|infinity)")


def cells_of(row: str, separator: str) -> list[str]:
    return list(map(unquoted, split_row(row, separator)))


def is_numeric(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_name(cell: str) -> bool:
    """Does it start with a letter, and stand for neither a number nor the lack of one?"""
    return cell.lstrip("([")[:1].isalpha() and cell.lower() not in _MISSING and not is_numeric(cell)


def is_no_data(values: AnyArray, written: str | None) -> Bools:
    """Which values are the no-data value, as a file's header has written it?"""
    if written is None or not written.strip():
        return np.zeros(values.shape, np.bool_)
    no_data = float(written.replace(",", "."))
    if values.dtype.kind == "f" and abs(no_data) > 1e30:  # The largest float, often printed to six digits.
        return np.isclose(values.astype(np.float64), no_data, rtol=1e-5)
    return np.asarray(values == no_data)  # NumPy rounds it as it did the cells.


def parse_numbers(lines: Lines, separator: str) -> AnyArray:
    """int64 if they are all written as whole numbers, and else float64, with NaN for a missing one."""
    is_european = separator == ";"
    if any('"' in row for row in lines.rows):
        lines, separator = lines.rewritten([";".join(cells_of(row, separator)) for row in lines.rows]), ";"
    written = lines.rows
    if separator != ",":
        lines = _with_decimal_points(lines, is_european)
    if separator != SPACE or not lines:
        shape_of([row.count(separator) + 1 for row in lines.rows], lines.where)
    for dtype in (np.int64, np.float64) if all(map(str.strip, lines.rows)) else ():
        # NumPy before 2.3 would cut 1.5 down to a whole number.
        if dtype is np.float64 or not any(mark in row for row in lines.rows for mark in ".eEnN"):
            with suppress(ValueError, OverflowError):
                return np.loadtxt(
                    lines.rows, dtype, comments=None, delimiter=separator.strip(" ") or None, ndmin=2
                )
    rows = [_row_with_gaps(lines, at, separator, written[at]) for at in range(len(lines))]
    shape_of(list(map(len, rows)), lines.where)
    return np.stack(rows)


def _row_with_gaps(lines: Lines, at: int, separator: str, written: str) -> AnyArray:
    cells = split_row(lines.rows[at], separator)
    with suppress(ValueError):
        if "_" not in written:  # Python alone reads 1_0 as 10.
            return np.array([cell or "nan" for cell in cells], np.float64)
    numbers = np.full(len(cells), np.nan)
    for col, cell in enumerate(cells):
        try:
            numbers[col] = float(cell.replace("_", "?"))
        except ValueError:
            if cell.strip().lower() not in _MISSING:
                shown = brief(split_row(written, separator)[col].strip())
                raise InputError(
                    f"{lines.where(at)}: cell {col + 1} is {shown}, not a number; "
                    "write a wall as NaN, or leave its cell empty"
                ) from None
    return numbers


def _with_decimal_points(lines: Lines, is_european: bool) -> Lines:
    """1,5 and 1,234.5 show what their commas are. 1,234 does not, nor does 1.234 among semicolons."""
    has_commas, has_points = (any(mark in row for row in lines.rows) for mark in ",.")
    if not (has_commas or (is_european and has_points)):
        return lines
    text = "\n".join(lines.rows)
    comma, point = _sign_of_decimal(text, ",", "."), _sign_of_decimal(text, ".", ",")

    def quoted(at: int) -> str:
        start = max(text.rfind(gap, 0, at) for gap in "; \t\n") + 1
        cell, row = re.split(r"[;\s]", text[start : start + 60])[0], text.count("\n", 0, at)
        return f"{brief(cell)} on {lines.where(row)}"

    if comma and point:
        raise InputError(
            f"{quoted(comma.start())} has a decimal comma and {quoted(point.start())} a decimal point"
        )
    if not (comma or point):
        mark = "," if has_commas else "."
        raise InputError(
            f"in {quoted(text.index(mark))}, {mark!r} could mark decimals or thousands; write the numbers "
            "with decimal points and no mark for thousands, and separate them with commas"
        )
    text = text.replace(".", "").replace(",", ".") if comma else text.replace(",", "")
    return lines.rewritten(text.split("\n"))


def _sign_of_decimal(text: str, mark: str, other: str) -> re.Match[str] | None:
    """A place where `mark` cannot be grouping thousands."""
    pattern = rf"""(?x) [{mark}] (?:
        (?! [0-9]{{3}} (?![0-9eE]) )       # Not before three digits: 1,5
        | (?<= [0-9]{{4}} . )              # After more than three: 1234,567
        | (?<! [0-9] . )                   # After none, or after a lone zero: 0,125
        | (?<= (?<![0-9.,]) 0 . )
        | (?<= [{other}] [0-9]{{3}} . )    # After the other mark: 1.234,567
    )"""
    return re.search(pattern, text) if mark in text else None
