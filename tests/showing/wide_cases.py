"""A small question for each part of the wider model, which every picture and export must take."""

import numpy as np

import gridgraph as gg

COSTS = np.array([[1, 1, 1.5, 2], [9, 2, np.nan, 9], [1, 1, 1, 3]])
RIVER = np.array([[0, 1, 0, 0], [0, 1, 0, 0], [0, 1, 1, 0]], bool)
LAND = gg.Grid.from_costs(COSTS, data={"river": RIVER})
TOWER = gg.Grid(np.array([[[0, 1, 0], [0, 1, 0]], [[0, 0, 0], [1, 1, 0]]], bool))
RING = gg.Grid(["S.#...G", "..#...."], wrap=True)
GATES = gg.Grid(["Sa#b.a", "b.#..G"], wall="#")
THROUGH_GATES = (*gg.FOUR, gg.Portal("ab"))


class Tide(gg.Rule):
    """A column opens at twice its number. The state is the parity of the steps."""

    initial = 0

    def successors(self, grid, here, state, cost):
        for there in grid.neighbours(here):
            if not grid.walls[there]:
                yield there, 1 - state, max(cost, 2 * there[-1]) + 1


class Odometer(Tide):
    """Its states never end."""

    def successors(self, grid, here, state, cost):
        return [(there, state + 1, cost + 1) for there in grid.neighbours(here)]


CASES = {
    "real weights": (LAND, gg.Raster(moves=gg.EIGHT)),
    "whole weights": (gg.Grid.from_costs([[1, 7, 2], [3, 0, 4]]), gg.Raster(charge="entered")),
    "a budget on a mask": (LAND, gg.AtMost(1, gg.Raster(), "river")),
    "a wall mask": (gg.Grid([[5, 5, 7], [7, 5, 5]], wall=np.eye(2, 3, 1, bool)), gg.AtMost(1, gg.Octile())),
    "levels": (TOWER, gg.BreakWalls(1, moves=gg.SIX)),
    "levels of costs": (
        gg.Grid.from_costs(np.arange(12).reshape(2, 2, 3), wrap=True),
        gg.Raster(moves=gg.SIX),
    ),
    "wrap": (RING, gg.BreakWalls(0, moves=gg.EIGHT)),
    "portals": (GATES, gg.BreakWalls(1, moves=THROUGH_GATES)),
    "portals between levels": (
        gg.Grid(np.reshape(list("Sa..#a.G"), (2, 2, 2)), wall="#"),
        gg.BreakWalls(0, moves=THROUGH_GATES),
    ),
    "successors": (gg.Grid(["S#.G", "...."]), Tide()),
    "successors on levels": (gg.Grid(TOWER, wrap=True), Tide()),
}
