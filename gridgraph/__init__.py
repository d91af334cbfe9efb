"""Shortest paths on grids where the traveller carries state."""

from gridgraph.errors import GridGraphError
from gridgraph.grid import Grid

__all__ = ["Grid", "GridGraphError"]
