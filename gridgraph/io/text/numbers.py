"""The numbers of a table in text, whichever mark they use for decimals."""

import re
from contextlib import suppress

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray
from gridgraph.errors import InputError, brief
from gridgraph.io.text.layout import find_table
from gridgraph.io.text.lines import tidy_text
from gridgraph.io.text.table import Table, shape_of, two_readings
from gridgraph.io.text.tokens import CODE, PACKED, SPACE, is_missing, split_row, unquoted

_NO_DATA_NOTE = r"(?i)(\bno.?data(.?value)?|\bnull(?= *[:=]))[ \t:=,;]+-?[0-9].*"


def table_numbers(text: str) -> AnyArray:
    """int64 if the numbers are all written as whole ones, and else float64, with NaN for an empty cell."""
    limits.require_memory(12 * len(text), "the text", "use a .npy file or a TIFF")
    text = tidy_text(text)
    _require_no_note(text[:4096])
    table = find_table(text, are_costs=True)
    if table.budget is not None:
        raise InputError(
            f"the text gives k = {table.budget}, which a table of numbers has no use for; delete it"
        )
    numbers = _parse(_as_column(table) if table.separator == PACKED else table)
    if table.size:
        table.size.check(*numbers.shape)
    elif numbers.shape[1] == 3 and not table.is_literal:
        _require_no_points(numbers)
    return numbers


def _as_column(table: Table) -> Table:
    if len(set(map(len, table.rows))) == 1 and len(table.rows[0]) > 1 and "".join(table.rows).isdigit():
        raise InputError(
            f"{table.where(0)}: {brief(table.rows[0])} could be one number or a row of digits; "
            f"separate the cells with commas, or put {len(table.rows)}x1 above a single column"
        )
    return table._replace(separator=",")


def _parse(table: Table) -> AnyArray:
    rows, separator, where = table[:3]
    if separator == CODE or any('"' in row for row in rows):
        rows, separator = ["\t".join(map(unquoted, split_row(row, separator))) for row in rows], "\t"
    written = rows
    if separator != SPACE and not all(map(str.isascii, rows)):  # No-break spaces group thousands.
        rows = [re.sub(r"(?<=\d)[\xa0\u202f](?=\d{3}\b)", "", row) for row in rows]
    if separator != ",":
        rows = _with_decimal_points(table._replace(rows=rows))
    if separator != SPACE:
        shape_of([row.count(separator) + 1 for row in rows], where)
    # NumPy before 2.3 would cut 1.5 down to a whole number.
    dtypes = [np.float64] if any(mark in row for row in rows for mark in ".eEnN") else [np.int64, np.float64]
    for dtype in dtypes if all(map(str.strip, rows)) else ():
        with suppress(ValueError, OverflowError):
            return np.loadtxt(rows, dtype, comments=None, delimiter=separator.strip(" ") or None, ndmin=2)
    parsed = [_row_with_gaps(row, written[at], separator, where(at)) for at, row in enumerate(rows)]
    shape_of(list(map(len, parsed)), where)
    return np.stack(parsed)


def _row_with_gaps(row: str, written: str, separator: str, where: str) -> AnyArray:
    cells = split_row(row.replace("_", "?"), separator)  # Python alone reads 1_0 as 10.
    with suppress(ValueError):
        return np.array([cell or "nan" for cell in cells], np.float64)
    numbers = np.full(len(cells), np.nan)
    for col, cell in enumerate(cells):
        try:
            numbers[col] = float(cell)
        except ValueError:
            if not is_missing(cell.strip()):
                raise InputError(
                    f"{where}: cell {col + 1} is {brief(split_row(written, separator)[col].strip())}, "
                    "not a number; write a wall as NaN, or leave its cell empty"
                ) from None
    return numbers


def _with_decimal_points(table: Table) -> list[str]:
    """1,5 and 1,234.5 show what their commas are. 1,234 does not, nor does 1.234 among semicolons."""
    has_commas, has_points = (any(mark in row for row in table.rows) for mark in ",.")
    if not (has_commas or (table.separator == ";" and has_points)):
        return table.rows
    text = "\n".join(table.rows)
    comma, point = _sign_of_decimal(text, ",", "."), _sign_of_decimal(text, ".", ",")

    def quoted(at: int) -> str:
        start = max(text.rfind(gap, 0, at) for gap in "; \t\n") + 1
        cell, row = re.split(r"[;\s]", text[start : start + 60])[0], text.count("\n", 0, at)
        return f"{brief(cell)} on {table.where(row)}"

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
    return text.split("\n")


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


def _require_no_note(head: str) -> None:
    """Skipping `nodata: 255` as a title would make costs of those cells."""
    if re.search("(?i)data|null", head) and (note := re.search(_NO_DATA_NOTE, head)):
        line = head.count("\n", 0, note.start()) + 1
        raise InputError(
            f"line {line}: {brief(note[0])} gives a no-data value, which is read only from a TIFF or an "
            "ESRI ASCII grid; save one of those, or delete the line and write those cells as NaN"
        )


def _require_no_points(numbers: AnyArray) -> None:
    """Refuse an XYZ file, which has a line for each cell: its two coordinates, and then its value."""
    for slow, fast in (numbers[:, :2].T, numbers[:, 1::-1].T):
        height, width = len(np.unique(slow)), len(np.unique(fast))
        if min(height, width) < 2 or height * width != len(numbers):
            continue
        if (slow == np.repeat(slow[::width], width)).all() and (fast == np.tile(fast[:width], height)).all():
            doubt = f"the three columns could be cells, or the x, y and value of {height} x {width} cells"
            raise two_readings(doubt, "save those as a TIFF or a table of values")
