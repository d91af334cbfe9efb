"""What the layout of a text comes to: its rows of cells, and the size that it promises."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from gridgraph._util.words import count
from gridgraph.errors import InputError
from gridgraph.grid.encoding import require_shape

Where = Callable[[int], str]  # Names a row for a message: "line 7".


class Size(NamedTuple):
    where: str
    height: int
    width: int
    budget: int | None = None

    def fits(self, *shape: int) -> bool:
        return shape in ((self.height, self.width), (self.width, self.height))

    def check(self, *shape: int) -> None:
        """Refuse rows of another shape."""
        if self.fits(*shape):
            return
        height, width = (self.width, self.height) if shape[1] == self.height else (self.height, self.width)
        problem = f"{count(height, 'row')} promised, {shape[0]} found"
        if shape[0] and shape[1] != width:
            problem = f"{height} x {width} cells promised, {shape[0]} x {shape[1]} found"
        raise InputError(f"{self.where}: the size header disagrees with the rows: {problem}")


class Table(NamedTuple):
    """Rows with nothing around them. They are not split yet, so that a whole table can be read in C."""

    rows: list[str]
    separator: str
    where: Where
    size: Size | None = None
    budget: int | None = None
    is_literal: bool = False


def shape_of(widths: list[int], where: Where, advice: str = "") -> tuple[int, int]:
    """The shape of rows of these widths, which must all be the same."""
    if widths and widths.count(widths[0]) != len(widths):
        [(usual, _)] = Counter(widths).most_common(1)
        row = next(row for row, width in enumerate(widths) if width != usual)
        raise InputError(
            f"{where(row)} has {count(widths[row], 'cell')}, not {usual} "
            f"as {where(widths.index(usual))} has; the rows differ in length{advice}"
        )
    require_shape(shape := (len(widths), widths[0] if widths else 0))
    return shape


def two_readings(doubt: str, remedy: str) -> InputError:
    """The refusal of text that may or may not be cells. A size above it always says that it is."""
    return InputError(f"{doubt}; {remedy}, or put the size above the rows as HxW to read them all as cells")
