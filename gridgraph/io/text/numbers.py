"""The numbers of a table in text, whichever mark they use for decimals."""

import re
from contextlib import suppress

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray
from gridgraph.errors import InputError, brief
from gridgraph.io.text.cells import Where, shape_of, two_readings
from gridgraph.io.text.layout import find_table
from gridgraph.io.text.lines import tidy_text
from gridgraph.io.text.tokens import CODE, PACKED, SPACE, is_missing, split_row, unquoted

_NO_DATA_NOTE = r"(?i)(\bno.?data(.?value)?|\bnull(?= *[:=]))[ \t:=,;]+-?[0-9].*"
_DECIMAL_MARK = r"""(?x) [{mark}] (?:  # A mark that cannot be grouping thousands, since it is
    (?! \d\d\d (?![\deE]) )              # not before three digits (1,5),
    | (?<= \d\d\d\d . )                  # after more than three (1234,567),
    | (?<! \d . ) | (?<= (?<![\d.,]) 0 . )  # after none or a lone zero (0,125),
    | (?<= [{other}] \d\d\d . )          # or after the other mark (1.234,567).
)"""


def table_numbers(text: str) -> AnyArray:
    """int64 if the numbers are all written as whole ones, and else float64, with NaN for an empty cell."""
    limits.require_memory(12 * len(text), "the text", "use a .npy file or a TIFF")
    text = tidy_text(text)
    if note := re.search(_NO_DATA_NOTE, text[:4096]):  # Skipped as a title, it would leave walls as costs.
        line = text.count("\n", 0, note.start()) + 1
        raise InputError(
            f"line {line}: {brief(note[0])} gives a no-data value, which is read only from a TIFF or an "
            "ESRI ASCII grid; save one of those, or delete the line and write those cells as NaN"
        )
    rows, separator, where, budget, size, has_own_shape = find_table(text, are_costs=True)
    if budget is not None:
        raise InputError(f"the text gives k = {budget}, which a table of numbers has no use for; delete it")
    if separator == PACKED and len(set(map(len, rows))) == 1 and len(rows[0]) > 1 and "".join(rows).isdigit():
        raise InputError(
            f"{where(0)}: {brief(rows[0])} could be one number or a row of digits; "
            f"separate the cells with commas, or put {len(rows)}x1 above a single column"
        )
    numbers = _parse(rows, separator or ",", where)
    if size:
        size.check(*numbers.shape)
    if numbers.shape[1] == 3 and not has_own_shape:
        _require_no_points(numbers)
    return numbers


def _parse(rows: list[str], separator: str, where: Where) -> AnyArray:
    if separator == CODE or any('"' in row for row in rows):
        rows, separator = ["\t".join(map(unquoted, split_row(row, separator))) for row in rows], "\t"
    if separator != SPACE and not all(map(str.isascii, rows)):  # No-break spaces group thousands.
        rows = [re.sub(r"(?<=\d)[\xa0\u202f](?=\d{3}\b)", "", row) for row in rows]
    # Between semicolons, a point too can be grouping thousands.
    if separator != "," and any("," in row or (separator == ";" and "." in row) for row in rows):
        rows = _with_decimal_points(rows, where)
    # NumPy before 2.3 would cut 1.5 down to a whole number, and it passes over a row that is empty.
    dtypes = [np.float64] if any(mark in row for row in rows for mark in ".eEnN") else [np.int64, np.float64]
    for dtype in dtypes if all(map(str.strip, rows)) else ():
        with suppress(ValueError, OverflowError):
            return np.loadtxt(rows, dtype, comments=None, delimiter=separator.strip(" ") or None, ndmin=2)
    parsed = [_row_with_gaps(split_row(row, separator), where(at)) for at, row in enumerate(rows)]
    shape_of(list(map(len, parsed)), where)
    return np.stack(parsed)


def _row_with_gaps(cells: list[str], where: str) -> AnyArray:
    numbers = []
    for number, cell in enumerate(cells, 1):
        try:
            numbers.append(float(cell.replace("_", "?") or "nan"))  # Python alone reads 1_0 as 10.
        except ValueError:
            if not is_missing(cell.strip()):
                advice = "write a wall as NaN, or leave its cell empty"
                raise InputError(f"{where}: cell {number} is {brief(cell)}, not a number; {advice}") from None
            numbers.append(np.nan)
    return np.array(numbers)


def _with_decimal_points(rows: list[str], where: Where) -> list[str]:
    """1,5 and 1,234.5 show what their commas are. 1,234 does not, nor does 1.234 among semicolons."""

    def first_cell(pattern: str) -> str | None:
        for at, row in enumerate(rows):
            if re.search(pattern, row):
                cell = next(cell for cell in re.split(r"[;\s]", row) if re.search(pattern, cell))
                return f"{brief(cell)} on {where(at)}"
        return None

    comma = first_cell(_DECIMAL_MARK.format(mark=",", other="."))
    point = first_cell(_DECIMAL_MARK.format(mark=".", other=","))
    if comma and point:
        raise InputError(f"{comma} has a decimal comma and {point} a decimal point")
    if not (comma or point):
        raise InputError(
            f"the mark in {first_cell('[,.]')} could be for decimals or thousands; write the numbers "
            "with decimal points and no mark for thousands, and separate them with commas"
        )
    return [row.replace(".", "").replace(",", ".") if comma else row.replace(",", "") for row in rows]


def _require_no_points(numbers: AnyArray) -> None:
    """Refuse an XYZ file, which has a line for each cell: its two coordinates, and then its value."""
    for slow, fast in (numbers[:, :2].T, numbers[:, 1::-1].T):
        height, width = len(np.unique(slow)), len(np.unique(fast))
        if min(height, width) < 2 or height * width != len(numbers):
            continue
        if (slow == np.repeat(slow[::width], width)).all() and (fast == np.tile(fast[:width], height)).all():
            doubt = f"the three columns could be cells, or the x, y and value of {height} x {width} cells"
            raise two_readings(doubt, "save those as a TIFF or a table of values")
