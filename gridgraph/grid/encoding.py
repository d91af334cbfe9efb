"""Turn arrays, nested lists and strings into one small code per cell and a symbol per code."""

import math
import re
import sys
from collections.abc import Container, Sequence
from typing import Any

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Bools, first_position
from gridgraph.errors import InputError, InputTypeError, brief
from gridgraph.grid.symbols import ALPHABETS, MARKERS

Encoded = tuple[AnyArray, tuple[str, ...]]

_SMALL = 2048
_ADVICE = "crop the grid or split it"
_FOR_NUMBERS = "for costs, use Grid.from_costs or --costs"
_SEPARATORS = frozenset(" \t,;")
_WORD_OR_NUMBER = re.compile(r"-?[1-9][0-9]*|[^\W\d]\w*")


def require_shape(shape: tuple[int, ...], bytes_per_cell: int = 1) -> None:
    """Refuse what cannot be a grid, before it is built."""
    if len(shape) not in (2, 3):
        raise InputError(
            f"a grid has 2 dimensions, rows and columns, or 3 with levels first; this one has shape {shape}"
        )
    if min(shape) <= 0:
        raise InputError(f"there is no map: the grid has shape {shape}")
    cells = math.prod(shape)
    limits.require_at_most(cells, limits.MAX_CELLS, "cells", _ADVICE)
    limits.require_memory(cells * bytes_per_cell, "the grid", _ADVICE)


def require_plain_rows(cells: Any, symbols: tuple[str, ...], walls: frozenset[str]) -> None:
    """Refuse strings that were probably not meant as they were taken, now that the walls are known.

    Those are rows with separators, which would become cells, and levels of rows, which would become words.
    """
    separators = _SEPARATORS.intersection(symbols) - walls
    # A space between walls is the floor of a drawing, unless the map has another floor.
    is_drawing = separators == {" "} and set(symbols) <= {" ", *walls, *MARKERS} and "1" not in symbols
    if separators and not is_drawing and _are_separated(cells, separators):
        raise InputError(
            f"in rows such as {brief(cells[0])}, {min(separators)!r} could be a cell or a separator; "
            "read them with Grid.from_text, or pass [list(row) for row in rows] to make it a cell"
        )
    if len(symbols[0]) > 1 and len(set(map(len, symbols))) == 1 and walls.isdisjoint(symbols):
        for symbol in symbols:
            if not walls.isdisjoint(symbol) and not _WORD_OR_NUMBER.fullmatch(symbol):
                raise InputError(
                    f"{brief(symbol)} could be one cell, or a row of a 3-D grid; for levels of rows, pass "
                    "[[list(row) for row in level] for level in levels], and for cells name the whole symbol"
                )


def _are_separated(rows: Any, separators: frozenset[str]) -> bool:
    marks = re.escape("".join(separators))
    cell = rf"-?[^{marks}]"
    pattern = re.compile(rf"\s*{cell}(?:[{marks}]+{cell})+[{marks}]*\s*")
    is_listed = isinstance(rows, list | tuple | np.ndarray)
    return is_listed and all(isinstance(row, str) and pattern.fullmatch(row) for row in rows)


def characters(text: str, shape: tuple[int, ...]) -> AnyArray:
    """An array with one character to an element, of one byte each where that is enough."""
    if text.isascii():
        return np.frombuffer(text.encode(), "S1").reshape(shape)
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<U1").reshape(shape)


def encode(cells: object) -> Encoded:
    """A private C-ordered array of codes, and the symbols present, which the codes index."""
    array = _as_array(cells)
    require_shape(array.shape, bytes_per_cell=3)
    kind = array.dtype.kind
    if kind in "US":
        return _encode_strings(array)
    if kind == "f":
        array = _whole_numbers(array)
    elif kind not in "biu":
        raise InputTypeError(f"a grid holds bools, whole numbers or strings, not {array.dtype}")
    if (bits := _copy_of_bits(array)) is not None:
        return bits, ALPHABETS[0]
    # A bool array can hold any byte, as Pillow's do.
    codes, values = _encode_numbers(array.view(np.uint8).clip(max=1) if kind == "b" else array)
    return codes, tuple(map(str, values))


def cells_with(codes: AnyArray, symbols: tuple[str, ...], wanted: Container[str]) -> Bools:
    """Which cells hold one of the wanted symbols."""
    chosen = [code for code, symbol in enumerate(symbols) if symbol in wanted]
    if chosen == [1] and len(symbols) == 2:
        return codes.view(np.bool_)
    if len(chosen) > 8:  # One look-up for each cell is then quicker than a comparison for each symbol.
        return np.isin(np.arange(len(symbols)), chosen)[codes]
    mask = codes == chosen[0] if chosen else np.zeros(codes.shape, np.bool_)
    for code in chosen[1:]:
        mask |= codes == code
    return mask


def _copy_of_bits(array: AnyArray) -> AnyArray | None:
    """The usual map, which has both 0 and 1 and nothing else, is its own codes."""
    if array.itemsize != 1:
        return None
    if array.size <= _SMALL:  # A NumPy reduction takes longer to start than these take to finish.
        raw = array.tobytes()
        is_bits = 0 in raw and 1 in raw and not raw.translate(None, b"\0\1")
        return np.ndarray(array.shape, np.uint8, raw) if is_bits else None
    if array.view(np.uint8).max() != 1:
        return None
    codes = array.view(np.uint8).copy()
    return None if codes.view(np.bool_).all() else codes  # This stops at the first 0.


def _as_array(cells: object) -> AnyArray:
    if type(cells) is not np.ndarray:
        if isinstance(cells, str | bytes):
            raise InputTypeError("Grid takes rows; use Grid.from_text for text and read_grid for a file")
        if isinstance(cells, list | tuple):
            return _stack_rows(cells)
        if not hasattr(cells, "__array__"):
            raise InputTypeError(f"a grid is an array or a list of rows, not {type(cells).__name__}")
        if (masked := np.asarray(getattr(cells, "_mask", False))).dtype == bool and masked.any():
            raise InputError(f"the cell at {first_position(masked)} is masked; fill the array first")
        cells = np.asarray(cells)
    if cells.dtype.kind in "OT" or (cells.ndim == 1 and cells.dtype.kind in "US"):
        return _stack_rows(np.atleast_1d(cells).tolist())
    return cells


def _stack_rows(rows: Sequence[Any]) -> AnyArray:
    rows = [row.rstrip("\r\n") if isinstance(row, str) else row for row in rows]  # As from readlines().
    for index, row in enumerate(rows):
        if not isinstance(row, str | bytes | list | tuple) and np.ndim(row) not in (1, 2):
            raise InputError(f"row {index} is {brief(row)}; a grid is a list of rows")
        if len(row) != len(rows[0]):
            raise InputError(f"row {index} has {len(row)} cells, not {len(rows[0])}")
    shape = (len(rows), len(rows[0]) if rows else 0)
    require_shape(shape)
    if all(isinstance(row, bytes) for row in rows):
        return np.frombuffer(b"".join(rows), "S1").reshape(shape)
    if all(isinstance(row, str) for row in rows):
        return characters("".join(rows), shape)
    if all(type(row) is list for row in rows):
        try:  # Small whole numbers are the usual case, and bytes() reads them fastest.
            return np.frombuffer(b"".join(map(bytes, rows)), np.uint8).reshape(shape)
        except (TypeError, ValueError):
            pass
    return _stack_cells(list(map(_cells_of, rows)))


def _cells_of(row: Any) -> Any:
    is_boxed = isinstance(row, np.ndarray) and row.dtype.kind in "OT"
    return list(row) if is_boxed or isinstance(row, str) else row


def _stack_cells(rows: Sequence[Any]) -> AnyArray:
    try:
        array = np.array(rows)
        if array.dtype.kind != "O":
            return array
    except ValueError:
        pass
    if all(isinstance(cell, list | tuple | np.ndarray) for row in rows for cell in row):
        levels = list(map(_stack_rows, map(list, rows)))
        if len({level.shape for level in levels}) > 1:
            raise InputError(f"the levels differ in shape: {brief([level.shape for level in levels])}")
    for row, cells in enumerate(rows):
        for col, cell in enumerate(cells):
            if not np.isscalar(cell) or np.asarray(cell).dtype.kind == "O":
                raise InputError(f"the cell at {(row, col)} is {brief(cell)}, not a small number or a string")
    raise InputError("the rows mix kinds of cell; use only whole numbers or only strings")


def _whole_numbers(array: AnyArray) -> AnyArray:
    with np.errstate(invalid="ignore"):
        whole = array.astype(np.uint8)
        if not (whole == array).all():
            limits.require_memory(array.size * (10 + array.itemsize), "the grid", _ADVICE)
            whole = array.astype(np.int64)
            if (bad := (whole != array) | (whole == np.iinfo(np.int64).max)).any():
                where = first_position(bad)
                raise InputError(
                    f"the cell at {where} is {array[where]}, not a whole number of 64 bits; {_FOR_NUMBERS}"
                )
    return whole


def _encode_numbers(array: AnyArray) -> tuple[AnyArray, list[int]]:
    """Codes, and the distinct values in rising order."""
    low, high = int(array.min()), int(array.max())
    if (low, high) == (0, 1):
        return array.astype(np.uint8, order="C"), [0, 1]
    if low == high:
        return np.zeros(array.shape, np.uint8), [low]
    is_high = np.equal(array, high, order="C")
    if np.count_nonzero(is_high) + np.count_nonzero(array == low) == array.size:
        return is_high.view(np.uint8), [low, high]
    if high - low < 256:
        # Wrapping to one byte keeps such values apart, and bytes.translate is the fastest table look-up.
        raw = array.astype(np.uint8, copy=False).tobytes()
        values = [value for value in range(low, high + 1) if value % 256 in raw]
        code_of = bytes.maketrans(bytes(value % 256 for value in values), bytes(range(len(values))))
        return np.frombuffer(raw.translate(code_of), np.uint8).reshape(array.shape), values
    return _encode_by_sorting(array)


def _encode_by_sorting(array: AnyArray) -> tuple[AnyArray, list[Any]]:
    limits.require_memory(array.size * (10 + 2 * array.itemsize), "the grid", _ADVICE)
    values = np.unique(array)
    limits.require_at_most(len(values), limits.MAX_SYMBOLS, "distinct symbols", f"group them; {_FOR_NUMBERS}")
    codes = np.searchsorted(values, array).astype(np.min_scalar_type(len(values) - 1), order="C")
    return codes, values.tolist()


def _encode_strings(array: AnyArray) -> Encoded:
    character = np.dtype(np.uint8 if array.dtype.kind == "S" else np.uint32)
    array = np.ascontiguousarray(array, array.dtype.newbyteorder("="))
    letters = array.view(character).reshape(*array.shape, -1)
    if array.dtype.kind == "U" and letters.max(initial=0) > sys.maxunicode:
        raise InputError("the array of strings holds something that is not a character")
    if letters.shape[2] and not letters[..., 1:].any():
        codes, values = _encode_numbers(letters[..., 0])
        symbols = tuple(chr(value) if value else "" for value in values)
    else:
        codes, texts = _encode_by_sorting(array)
        symbols = tuple(text.decode("latin-1") if isinstance(text, bytes) else text for text in texts)
    for code, symbol in enumerate(symbols):
        if not symbol:
            raise InputError(f"the cell at {first_position(codes == code)} is empty")
        if len(symbol) > 1 and symbol != symbol.strip() != "":
            raise InputError(
                f"the cell at {first_position(codes == code)} is {brief(symbol)}, which would be another "
                f"symbol than {brief(symbol.strip())}; strip the spaces from the cells"
            )
    return codes, symbols
