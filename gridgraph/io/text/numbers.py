"""A table of costs in text: find its separator, and set aside the titles and labels around it."""

import re

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray
from gridgraph._util.words import format_shape
from gridgraph.errors import InputError, brief
from gridgraph.io.text import Lines
from gridgraph.io.text.cells import SPACE
from gridgraph.io.text.decimals import cells_of, is_name, is_no_data, is_numeric, parse_numbers
from gridgraph.io.text.header import SIZE, Header
from gridgraph.io.text.labels import require_no_points, without_labels
from gridgraph.io.text.lines import tidy_text

_MOST_HEADINGS = 100
_ESRI_SETTING = re.compile(r"(?i)(ncols|nrows|[xy]llc(?:orner|enter)|cellsize|d[xy]|nodata_value)\s+(\S+)")
_NO_DATA_NOTE = re.compile(r"(?i)(\bno.?data(.?value)?|^null)[\s:=,;]+[0-9]")


def table_numbers(text: str) -> AnyArray:
    """The numbers, with NaN where a cell has none."""
    limits.require_memory(12 * len(text), "the text", "use a .npy file or a TIFF")
    lines = Lines.of(tidy_text(text))
    esri = {line[1].lower(): line[2] for line in map(_ESRI_SETTING.fullmatch, lines.rows[:7]) if line}
    lines = lines[len(esri) :]
    if not any(row.strip(",;\t ") for row in lines.rows):
        raise InputError("there are no costs: the input is empty")
    separator = _separator_of(lines)
    if separator == "\t":  # Stripping has taken the empty cells at the ends, and whole rows of them.
        lines = lines.as_written(
            at for at, line in enumerate(lines.source, 1) if "\t" in line or line.strip()
        )
        lines = lines[len(esri) :]
    lines, names = _below_headings(lines, separator)
    header = None if esri else _size_header(lines, separator)
    if header or esri:
        costs = parse_numbers(lines[bool(header) :], separator)
    else:
        costs = parse_numbers(without_labels(_less_padding(lines, separator), names, separator), separator)
        require_no_points(costs)
    if header:
        header.check(costs.shape)
    return _as_esri_says(costs, esri) if esri else costs


def _separator_of(lines: Lines) -> str:
    """The last row that has a number shows it, since no title is so far down."""
    ends = [row[:400] for row in lines[-12:].as_written().rows]
    last = next((row for row in reversed(ends) if re.search(r"\d", row)), ends[-1])
    is_spaced = re.search(r"(\d|nan|NaN|NA|inf) +(-?\d|nan|NaN|NA|inf)", last)
    if ";" in last or is_spaced:
        return ";" if ";" in last else SPACE
    return "\t" if "\t" in last.strip(" ") else ","


def _below_headings(lines: Lines, separator: str) -> tuple[Lines, list[str]]:
    """The lines from the first that could hold costs, and the cells of the last heading above it."""
    width, names = len(cells_of(lines.rows[-1], separator)), list[str]()
    for at, row in enumerate(lines.rows[: min(_MOST_HEADINGS, len(lines) - 1)]):
        cells = cells_of(row, separator)
        filled = list(filter(None, cells))
        if not filled and len(names) == width and not all(names):
            continue  # A spreadsheet's empty row, below a title that it has padded too.
        is_comment = re.match(r"(#+|//) .*[^\W\d]{2}|sep=", row) or re.fullmatch(r"[-=]{3,}", row)
        are_names = filled and all(map(is_name, filled)) and len(set(filled)) == len(filled)
        is_note = filled and is_name(filled[0]) and len(cells) != width and sum(map(is_numeric, filled)) <= 1
        if not (is_comment or are_names or is_note) or SIZE.fullmatch(row):
            return lines[at:], names
        if _NO_DATA_NOTE.search(row):
            raise InputError(
                f"{lines.where(at)}: {brief(row)} gives a no-data value, which is read only from a TIFF or "
                "an ESRI ASCII grid; save one of those, or delete the line and write those cells as NaN"
            )
        names = cells if are_names else []
    return lines[min(_MOST_HEADINGS, len(lines) - 1) :], names


def _less_padding(lines: Lines, separator: str) -> Lines:
    """The lines less a spreadsheet's empty cells below and to the right, unless others are empty too."""
    rows = [row.rstrip(separator + " ") for row in lines.rows]
    while len(rows) > 1 and not rows[-1]:
        rows.pop()
    if separator == SPACE or rows == lines.rows:
        return lines
    is_full = all(rows) and not any(row[0] == separator or 2 * separator in row for row in rows[1:])
    is_even = len({row.count(separator) for row in rows}) == 1 and 2 * separator not in rows[0]
    return lines[: len(rows)].rewritten(rows) if is_full and is_even else lines


def _size_header(lines: Lines, separator: str) -> Header | None:
    """`HxW`, or `H W` where that cannot be a row."""
    size = SIZE.fullmatch(lines.rows[0])
    if not (size and size[2] and not size[3] and len(lines) > 1):
        return None
    header = Header(lines[:1], int(size[1]), int(size[2]))
    width = len(cells_of(lines.rows[-1], separator))
    top = cells_of(lines.rows[0], separator)
    if re.search("[x\u00d7]", lines.rows[0]):
        return header
    if len(top) == width == 2 and separator == SPACE and header.fits((len(lines) - 1, width)):
        raise InputError(f"{lines.where(0)} could be the size or a row; put the size above the costs as HxW")
    return header if len(top) != width and header.fits((len(lines) - 1, width)) else None


def _as_esri_says(costs: AnyArray, settings: dict[str, str]) -> AnyArray:
    """The header of an ESRI ASCII grid gives the size and the no-data value."""
    promised = settings.get("nrows", "?"), settings.get("ncols", "?")
    if promised != tuple(map(str, costs.shape)):
        raise InputError(f"{brief(' x '.join(promised))} cells promised, {format_shape(costs.shape)} found")
    no_data = settings.get("nodata_value", "-9999")
    try:
        return np.ma.MaskedArray(costs, is_no_data(costs, no_data))
    except ValueError:
        raise InputError(f"the no-data value is {brief(no_data)}, not a number") from None
