"""Row and column labels around a table of costs. Any number can be a cost, so those in doubt are refused."""

import re

import numpy as np

from gridgraph._util.arrays import AnyArray
from gridgraph.errors import InputError, brief
from gridgraph.io.text import Lines
from gridgraph.io.text.cells import SPACE
from gridgraph.io.text.decimals import cells_of, is_name, is_numeric
from gridgraph.io.text.tables import INDEX_NAMES, SURE_RUN, counts_up

_REMEDY = "save it without labels (header=False, index=False), or put the size above the costs as HxW"


def without_labels(lines: Lines, names: list[str], separator: str) -> Lines:
    """The lines less the numbers along the top, and the numbers or names down the side."""
    top, last = cells_of(lines.rows[0], separator), cells_of(lines.rows[-1], separator)
    if len(last) == 1:
        _require_no_packed_digits(lines)
        return lines
    side = [(cells_of(row[:80], separator) or [""])[0] for row in lines.rows]
    if separator == SPACE and len(top) == len(last) - 1 and counts_up(top):
        top.insert(0, "")  # A printed DataFrame.
    if len(lines) > 1 and top[0].lower() in INDEX_NAMES:
        if counts_up(top[1:]) and (counts_up(side[1:]) or _are_names(side[1:])):
            return _less_first_column(lines[1:], separator)
        are_coordinates = _are_evenly_spaced(top[1:]) and _are_evenly_spaced(side[1:])
        if are_coordinates or (top[1:3] == ["0", "1"] and counts_up(top[1:])):
            raise InputError(
                f"{lines.where(0)} and the first column could be labels, coordinates or costs; {_REMEDY}"
            )
    has_corner = len(names) == len(last) and names[0].lower() in INDEX_NAMES and all(names[1:])
    # R leaves the corner out, and quotes its row numbers. So short a line of names could also be a title.
    is_hanging = len(names) == len(last) - 1 > 1 < len(lines) and counts_up(side)
    if has_corner or _are_names(side) or (is_hanging and lines.rows[0].startswith('"')):
        return _less_first_column(lines, separator)
    if is_hanging:
        raise InputError(f"from {lines.where(0)} down, the first column could be labels or costs; {_REMEDY}")
    if len(lines) > 1 and not names and _is_index(top, last, lines.where(0)):
        return lines[1:]
    if _is_index(side, last[1:] + top[1:], f"from {lines.where(0)} down, the first column"):
        return _less_first_column(lines, separator)
    return lines


def require_no_points(costs: AnyArray) -> None:
    """Refuse an XYZ file, which has a line for each cell: its two coordinates, and then its value."""
    if costs.shape[1] != 3:
        return
    for slow, fast in (costs[:, :2].T, costs[:, 1::-1].T):
        height, width = len(np.unique(slow)), len(np.unique(fast))
        if min(height, width) < 2 or height * width != len(costs):
            continue
        if (slow == np.repeat(slow[::width], width)).all() and (fast == np.tile(fast[:width], height)).all():
            raise InputError(
                f"the three columns could be costs, or the x, y and value of {height} x {width} cells; save "
                f"those as a TIFF or a table of values, or put {len(costs)}x3 above them if they are costs"
            )


def _is_index(cells: list[str], others: list[str], where: str) -> bool:
    """Are they the 0, 1, 2... of pandas? They surely are only if all other numbers are written as reals."""
    numbers = list(filter(is_numeric, others))
    are_reals = bool(numbers) and not any(map(str.isdigit, numbers))
    if len(cells) < 3 - are_reals or cells[0] != "0" or not counts_up(cells):
        return False
    if len(cells) < SURE_RUN or not are_reals:
        raise InputError(f"{where} could be labels or costs; {_REMEDY}")
    return True


def _are_names(cells: list[str]) -> bool:
    """Labels such as north or r1."""
    return len(set(cells)) == len(cells) > 1 and all(map(is_name, cells))


def _are_evenly_spaced(cells: list[str]) -> bool:
    if len(cells) < 3 or not all(re.fullmatch(r"-?[0-9]+([.,][0-9]+)?", cell) for cell in cells):
        return False
    steps = np.diff([float(cell.replace(",", ".")) for cell in cells])
    return bool(steps[0] != 0 and np.allclose(steps, steps[0], rtol=0.01, atol=0))


def _less_first_column(lines: Lines, separator: str) -> Lines:
    label = re.compile(r'\s*(".*?"|\S*)\s*' if separator == SPACE else rf'( *".*?" *|[^{separator}]*).?')
    return lines.rewritten([label.sub("", row, count=1) for row in lines.rows])


def _require_no_packed_digits(lines: Lines) -> None:
    if len(set(map(len, lines.rows))) == 1 < len(lines.rows[0]) and "".join(lines.rows).isdigit():
        raise InputError(
            f"{lines.where(0)}: {brief(lines.rows[0])} could be one cost or a row of digits; "
            "separate the cells with commas, or put the size above a single column as Hx1"
        )
