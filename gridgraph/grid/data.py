"""Check the arrays that go with a grid, and take private copies of them."""

from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Bools, first_position, frozen
from gridgraph._util.words import format_shape
from gridgraph.errors import InputError, InputTypeError, brief
from gridgraph.grid.kinds import COORDINATES

_PIECE = 2**15
_TAKEN_NAMES = ("symbol", "wall", "opened", *COORDINATES)


def checked_data(data: object, shape: tuple[int, ...]) -> dict[str, AnyArray]:
    """A read-only copy of each array, under its name."""
    if not isinstance(data, Mapping):
        raise InputTypeError(f'data maps names to arrays, as in {{"height": array}}, not {brief(data)}')
    for name in data:
        if not isinstance(name, str) or not name.isidentifier() or name[0] == "_" or name in _TAKEN_NAMES:
            raise InputError(
                f"{brief(name)} cannot name data: a rule reads it as there.NAME, so it is a Python name "
                f"that does not start with _ and is none of {', '.join(_TAKEN_NAMES)}"
            )
    return {
        name: _of_shape(widened(data[name], f"data[{name!r}]"), shape, f"data[{name!r}]") for name in data
    }


def widened(values: Any, what: str) -> AnyArray:
    """A read-only copy as bool, int64 or float64. A masked number becomes NaN.

    Narrower numbers would wrap round in a rule's arithmetic: for bytes, 3 - 5 is 254.
    """
    try:
        array = np.asanyarray(values)
        if array.dtype == object:  # Nullable and mixed columns of pandas come as Python objects.
            array = np.array(array.tolist())
    except ValueError:
        raise InputError(f"the rows of {what} differ in length") from None
    kind = array.dtype.kind
    if kind == "O" and array.ndim:
        is_number = np.vectorize(lambda item: isinstance(item, Real), otypes=[bool])(array)
        if not is_number.all():
            where = first_position(~is_number)
            raise InputTypeError(
                f"{what} must hold bools or real numbers, not {brief(array[where])} at {where}; "
                "write NaN for a missing number"
            )
    if kind not in "biuf":
        raise InputTypeError(f"{what} must hold bools or real numbers, not {array.dtype}")
    limits.require_memory(array.size * (1 if kind == "b" else 8), what)
    hidden = getattr(array, "mask", False)
    array = np.asarray(array)
    if np.any(hidden):
        if kind == "b":
            raise InputError(f"{what} is masked at {first_position(np.asarray(hidden))}; fill it first")
        copy = array.astype(np.float64, order="C")
        copy[hidden] = np.nan
        return frozen(copy)
    if kind == "b":  # A bool array can hold any byte, as Pillow's do.
        return frozen(np.not_equal(array.view(np.uint8), 0, order="C") if array.ndim else array.copy())
    if array.dtype == np.uint64 and array.max(initial=0) >= 2**63:
        raise InputError(f"{what} at {first_position(array >= 2**63)} does not fit in 63 bits")
    return frozen(array.astype(np.float64 if kind == "f" else np.int64, order="C"))


class Summary(NamedTuple):
    """What is worth knowing about an array of costs without going through it again."""

    has_negative: bool
    has_zero: bool
    largest: float  # Of its finite values.
    whole: bool  # Are its finite values whole numbers?
    same_parity: bool  # And is the mean of any two of them whole too?

    @classmethod
    def of(cls, costs: AnyArray) -> "Summary":
        least, whole = np.fmin.reduce(costs, axis=None), are_whole(costs)
        same_parity = whole and any(are_whole(costs, multiple=2, offset=parity) for parity in (0, 1))
        return cls(
            least < 0, least <= 0 and bool((costs == 0).any()), largest_finite(costs), whole, same_parity
        )


def largest_finite(values: AnyArray) -> Any:
    """The largest value that is finite, as a Python number, or 0."""
    largest = values.max(initial=0)
    return (largest if np.isfinite(largest) else values.max(initial=0, where=np.isfinite(values))).item()


def are_whole(values: AnyArray, multiple: int = 1, offset: int = 0) -> bool:
    """Is each finite value exact in float64, and `offset` more than a whole multiple?"""
    flat = values.reshape(-1)
    for first in range(0, len(flat), _PIECE):  # The first piece usually tells.
        piece = flat[first : first + _PIECE]
        if values.dtype.kind == "f" or multiple > 1:
            shares = (piece - offset) / multiple
            if (np.rint(shares) > shares).any() or (np.rint(shares) < shares).any():  # NaN and inf pass.
                return False
        if np.isfinite(piece[piece > limits.MAX_FLOAT_COST]).any():
            return False
    return True


def as_wall_mask(wall: object, shape: tuple[int, ...]) -> Bools | None:
    """A copy of `wall` if it is a mask, and None if it names symbols."""
    if not is_mask(wall):
        return None
    mask = widened(wall, "the wall mask")
    if mask.dtype != np.bool_:
        raise InputError(
            "an array of numbers for wall= could be a mask or a set of symbols; "
            "write array != 0 for the mask, or a flat list for the symbols"
        )
    return _of_shape(mask, shape, "the wall mask")


def is_mask(value: object) -> bool:
    """Is this laid out in rows, and so no list of symbols?"""
    if isinstance(value, list | tuple):
        return bool(value) and isinstance(value[0], list | tuple | np.ndarray) and np.ndim(value[0]) > 0
    return getattr(value, "ndim", 0) > 1


def as_wrap(wrap: object, axes: int) -> tuple[bool, ...]:
    """One bool for each axis."""
    flags = list(wrap) if isinstance(wrap, list | tuple | np.ndarray) else [wrap] * axes
    if len(flags) != axes or not all(isinstance(flag, bool | np.bool_) for flag in flags):
        raise InputError(f"wrap is True, False, or a bool for each of the {axes} axes, not {brief(wrap)}")
    return tuple(map(bool, flags))


def _of_shape(array: AnyArray, shape: tuple[int, ...], what: str) -> AnyArray:
    if array.shape != shape:
        found = {0: "a single value", 1: f"a flat array of {array.size}"}.get(
            array.ndim, format_shape(array.shape)
        )
        raise InputError(f"{what} is {found}, and it must have the grid's shape, {format_shape(shape)}")
    return array
