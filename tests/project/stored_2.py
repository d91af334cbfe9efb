"""The cases of format version 2, with those of version 1. They use only the calls of commit 2807cb3."""

import tempfile
from pathlib import Path

import numpy as np
import stored_1

import gridgraph as gg

LAND = [[1, 2.5, 1, 6], [3, np.nan, 9, 1.25], [4, 7, 0.5, 2]]
RIVER = np.array([[0, 1, 0, 0], [0, 1, 1, 0], [0, 0, 1, 0]], bool)
FLOORS = [[[0, 1, 0], [0, 1, 1]], [[1, 1, 0], [0, 0, 0]]]
JUMPS = (*gg.FOUR, gg.Portal("ab"))
ACTIONS = (*gg.FOUR, gg.Move(0, 0, name="rest"), gg.Move(0, 0, name="open", look=(0, 1)))


def _ros_map():
    with tempfile.TemporaryDirectory() as folder:
        pixels = bytes([254, 0, 254, 254, 205, 254, 254, 254, 254])
        Path(folder, "room.pgm").write_bytes(b"P5\n3 3\n255\n" + pixels)
        Path(folder, "room.yaml").write_text(
            "image: room.pgm\nresolution: 0.05\norigin: [-1.5, 2.0, 0.5]\n"
            "negate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
        )
        return gg.read_grid(Path(folder, "room.yaml"))


def _raster_file():
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder, "land.npy"), np.array(LAND, np.float32))
        return gg.read_costs(path)


GRIDS = stored_1.GRIDS | {
    "data": lambda: gg.Grid(
        ["..#.", "....", ".#.."], data={"height": np.arange(12).reshape(3, 4), "river": RIVER}
    ),
    "mask of walls": lambda: gg.Grid(["aabb", "abab", "bbaa"], wall=RIVER),
    "levels": lambda: gg.Grid(FLOORS),
    "torus": lambda: gg.Grid(stored_1.MAZE, wrap=True),
    "cylinder": lambda: gg.Grid(stored_1.MAZE, wrap=(False, True)),
    "wrapped levels": lambda: gg.Grid(FLOORS, wrap=(True, False, True)),
    "portals": lambda: gg.Grid(["Sa#b.", "###.#", "a.b#G", "##a.."], wall="#"),
    "raster": lambda: gg.Grid.from_costs(LAND, data={"river": RIVER}),
    "whole raster": lambda: gg.Grid.from_costs(np.array(stored_1.HEIGHTS, np.uint8), wrap=(True, False)),
    "raster of levels": lambda: gg.Grid.from_costs(np.arange(1, 13).reshape(2, 2, 3) / 2),
    "brackets": lambda: gg.Grid(["-]", "[-", "]["], wall="#"),
    "counting column": lambda: gg.Grid([[0, 10], [1, 10], [2, 11], [3, 10]], wall=[11]),
    "raster file": _raster_file,
    "ROS map": _ros_map,
}


def _road():
    return gg.combine(gg.Raster(charge="entered"), gg.TurnCosts(move=0, turn=5))


RULES = stored_1.RULES | {
    "BreakWalls levels": (lambda: gg.BreakWalls(1, moves=gg.SIX), "levels"),
    "BreakWalls wrapped levels": (lambda: gg.BreakWalls(1, moves=gg.SIX), "wrapped levels"),
    "BreakWalls torus": (lambda: gg.BreakWalls(1), "torus"),
    "BreakWalls portals": (lambda: gg.BreakWalls(1, moves=JUMPS), "portals"),
    "FewestWalls cylinder": (lambda: gg.FewestWalls(), "cylinder"),
    "LimitedJumps portals": (lambda: gg.LimitedJumps(1, [gg.Portal("ab")]), "portals"),
    "KeysAndDoors no doors": (lambda: gg.KeysAndDoors("ab", "", collect="a"), "marked ends"),
    "TurnCosts heading": (lambda: gg.TurnCosts(1, 3, heading=gg.Move(0, 1), moves=gg.EIGHT), "data"),
    "Terrain actions": (lambda: gg.Terrain(moves=ACTIONS), "numbers"),
    "Raster": (lambda: gg.Raster(), "raster"),
    "Raster eight": (lambda: gg.Raster(moves=gg.EIGHT), "raster file"),
    "Raster entered": (lambda: gg.Raster("height", charge="entered"), "data"),
    "Raster wrapped": (lambda: gg.Raster(charge="entered"), "whole raster"),
    "Raster levels": (lambda: gg.Raster(moves=gg.SIX), "raster of levels"),
    "AtMost walls": (lambda: gg.AtMost(2, gg.TurnCosts(1, 3)), "digits"),
    "AtMost mask": (lambda: gg.AtMost(1, gg.Raster(), "river"), "raster"),
    "AtMost unknown": (lambda: gg.AtMost(1, gg.BreakWalls(1), "unknown"), "ROS map"),
    "AtMost portals": (lambda: gg.AtMost(1, gg.BreakWalls(0, moves=JUMPS)), "portals"),
    "AtMost twice": (lambda: gg.AtMost(1, gg.AtMost(2, gg.TurnCosts(), "river")), "data"),
    "combine": (_road, "raster"),
    "AtMost combine": (lambda: gg.AtMost(1, _road(), "river"), "raster"),
    "combine AtMost": (lambda: gg.combine(gg.AtMost(1, gg.Raster(), "river"), gg.TurnCosts()), "raster"),
}


class Hike(gg.Rule):
    def weight(self, move, here, there):
        return 1 + 2 * np.maximum(there.height - here.height, 0) + there.col


class Tide(gg.Rule):
    initial = 0

    def successors(self, grid, here, state, cost):
        for there in grid.neighbours(here):
            if not grid.walls[there]:
                yield there, 1 - state, max(cost, grid.data["height"][there]) + 1


GRAPHS = stored_1.GRAPHS | RULES | {"Hike": (Hike, "data"), "Tide": (Tide, "data")}


def _route(rule, **options):
    make, grid = GRAPHS[rule]
    return lambda: gg.shortest_path(GRIDS[grid](), make(), **options)


# As in version 1, each question has one best route.
ROUTES = stored_1.ROUTES | {
    "levels": _route("BreakWalls levels", goal=(1, 1, 2), start=(0, 1, 0)),
    "wrapping": _route("BreakWalls torus", goal=(0, 5)),
    "portals": _route("BreakWalls portals"),
    "portals by scipy": _route("BreakWalls portals", engine="scipy"),
    "raster": _route("Raster eight"),
    "budget of a mask": _route("AtMost mask"),
    "budget of walls": _route("AtMost walls"),
    "combined": _route("AtMost combine"),
    "ROS map": _route("AtMost unknown", goal=(1, 2)),
    "weight": _route("Hike"),
    "successors": _route("Tide", goal=(1, 0)),
    "several ends": _route("Raster", start=[(0, 0), (0, 2)], goal=[(2, 2), (1, 3)]),
    "of best_routes": lambda: next(iter(gg.best_routes(GRIDS["raster"](), gg.Raster()))),
    "of tradeoff": lambda: gg.tradeoff(GRIDS["raster"](), rule=_road(), entering="river")[-1].route(),
}
TEST_SETS = stored_1.SEEDED_TEST_SETS
SEEDED_TEST_SETS = ()  # A seed gives other inputs now, so the files themselves are kept.

# The grids that the explorer saves as maps.
SAVED_MAPS = list(GRIDS)

RULE_FILE = """\
import gridgraph as gg


class Hops(gg.Rule):
    initial = 0

    def step(self, state, move, here, there):
        return None if there.wall else (1 - state, 1 + state)
"""

# For each script that the explorer saves, a rule and a view. "file" stands for the rule of RULE_FILE.
SAVED_SCRIPTS = {name: (name, "route") for name in RULES} | {
    "a rule file": ("file", "route"),
    "a rule file with a budget": ("file with a budget", "route"),
    **{view: ("BreakWalls", view) for view in ("layers", "search", "savings", "compare")},
}
