"""Hypothesis strategies. Only this module needs Hypothesis."""

from typing import Any

from gridgraph.errors import InputError, NotInstalledError, brief
from gridgraph.grid import Grid
from gridgraph.grid.symbols import SymbolSet, parse_symbols

try:
    from hypothesis import strategies as st
except ImportError:
    raise NotInstalledError("gridgraph.strategies needs Hypothesis: pip install hypothesis") from None


def grids(
    min_side: int = 1,
    max_side: int = 8,
    *,
    symbols: str = "01",
    wall: SymbolSet | None = None,
    open_corners: bool = True,
) -> st.SearchStrategy[Grid]:
    """Grids that shrink towards fewer rows and columns, and towards the first of `symbols`.

    `wall` is as for `Grid`. With `open_corners`, the top-left and bottom-right cells are not walls.
    """
    if not (isinstance(min_side, int) and isinstance(max_side, int) and 1 <= min_side <= max_side):
        raise InputError(
            f"sides are whole numbers from 1, the lower first, not {brief((min_side, max_side))}"
        )
    walls = parse_symbols(Grid([symbols], wall).wall_symbols)
    floors = [symbol for symbol in symbols if symbol not in walls]
    if open_corners and not floors:
        raise InputError(f"every one of the symbols {brief(symbols)} is a wall, so no corner can be open")

    @st.composite
    def grid(draw: Any) -> Grid:
        width = draw(st.integers(min_side, max_side))
        # Repeating the first symbol thins the others out, so that sparse maps occur as well as dense ones.
        cell = st.sampled_from(symbols[0] * draw(st.integers(0, 4)) + symbols)
        row = st.lists(cell, min_size=width, max_size=width)
        rows = draw(st.lists(row, min_size=min_side, max_size=max_side))
        for corner in (0, -1):
            if open_corners and rows[corner][corner] in walls:
                rows[corner][corner] = floors[0]
        return Grid(list(map("".join, rows)), walls, markers=False)

    return grid()
