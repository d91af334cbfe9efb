"""Shortest paths on grids where the traveller carries state: walls broken, a heading, keys.

>>> import gridgraph as gg
>>> gg.distance(gg.Grid.from_text("010\\n010\\n000"), gg.BreakWalls(1), goal=(0, 2))
2
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gridgraph.curve import tradeoff
from gridgraph.errors import GridGraphError
from gridgraph.graph import StateGraph, state_graph
from gridgraph.grid import Grid
from gridgraph.route import Route
from gridgraph.rule import EIGHT, FOUR, KNIGHT, OCTILE, WAIT, Cell, Move, Rule
from gridgraph.rules import (
    BreakWalls,
    DayAndNight,
    FewestWalls,
    KeysAndDoors,
    LimitedJumps,
    Octile,
    Terrain,
    TurnCosts,
)
from gridgraph.solve import cost_to_go, distance, distance_field, shortest_path, state_fields
from gridgraph.tables.tabulate import transition_table

if TYPE_CHECKING:
    from gridgraph.batch.distances import distance_many, distance_pairs
    from gridgraph.comparison.trials import Comparison, compare
    from gridgraph.draw.animation import animate_search
    from gridgraph.draw.canvas import save_picture
    from gridgraph.draw.layers import plot_layers
    from gridgraph.draw.maps import plot_map, plot_route
    from gridgraph.draw.stack import plot_state_graph
    from gridgraph.draw.steps import plot_tradeoff
    from gridgraph.formats.maps import read_grid
    from gridgraph.problems import Problem
    from gridgraph.stress import CheckReport, check
    from gridgraph.validate import Validation, cross_validate

# These load on first use, to keep the command line's start short.
_LAZY = {
    "distance_many": "batch.distances",
    "distance_pairs": "batch.distances",
    "compare": "comparison.trials",
    "Comparison": "comparison.trials",
    "animate_search": "draw.animation",
    "save_picture": "draw.canvas",
    "plot_layers": "draw.layers",
    "plot_map": "draw.maps",
    "plot_route": "draw.maps",
    "plot_state_graph": "draw.stack",
    "plot_tradeoff": "draw.steps",
    "read_grid": "formats.maps",
    "Problem": "problems",
    "CheckReport": "stress",
    "check": "stress",
    "Validation": "validate",
    "cross_validate": "validate",
}

__all__ = [
    "EIGHT",
    "FOUR",
    "KNIGHT",
    "OCTILE",
    "WAIT",
    "BreakWalls",
    "Cell",
    "CheckReport",
    "Comparison",
    "DayAndNight",
    "FewestWalls",
    "Grid",
    "GridGraphError",
    "KeysAndDoors",
    "LimitedJumps",
    "Move",
    "Octile",
    "Problem",
    "Route",
    "Rule",
    "StateGraph",
    "Terrain",
    "TurnCosts",
    "Validation",
    "animate_search",
    "check",
    "compare",
    "cost_to_go",
    "cross_validate",
    "distance",
    "distance_field",
    "distance_many",
    "distance_pairs",
    "plot_layers",
    "plot_map",
    "plot_route",
    "plot_state_graph",
    "plot_tradeoff",
    "read_grid",
    "save_picture",
    "shortest_path",
    "state_fields",
    "state_graph",
    "tradeoff",
    "transition_table",
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'gridgraph' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"gridgraph.{_LAZY[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
