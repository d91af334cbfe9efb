"""The built-in rules. Each is an ordinary subclass of Rule."""

from gridgraph.rules.composed import AtMost, combine
from gridgraph.rules.keys import KeysAndDoors
from gridgraph.rules.movement import LimitedJumps, Octile, Terrain, TurnCosts
from gridgraph.rules.raster import Raster
from gridgraph.rules.visit import Visit
from gridgraph.rules.walls import BreakWalls, DayAndNight, FewestWalls

__all__ = [
    "AtMost",
    "BreakWalls",
    "DayAndNight",
    "FewestWalls",
    "KeysAndDoors",
    "LimitedJumps",
    "Octile",
    "Raster",
    "Terrain",
    "TurnCosts",
    "Visit",
    "combine",
]
