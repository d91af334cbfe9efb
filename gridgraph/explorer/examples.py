"""Small maps to begin with. Each rule in the menu has one that shows it off."""

from typing import NamedTuple

import numpy as np

from gridgraph import rules
from gridgraph.grid import Grid
from gridgraph.grid.places import ANYWHERE, Places
from gridgraph.rule import Rule


class Example(NamedTuple):
    grid: Grid
    rule: Rule
    goal: Places | None = None


def _drawn(rows: str) -> Grid:
    return Grid(rows.split(), wall="#")


def _raster(digits: str) -> Grid:
    """Each digit is a cost, and ~ is a river that costs 1."""
    cells = np.array([list(row) for row in digits.split()])
    is_river = cells == "~"
    return Grid.from_costs(np.where(is_river, "1", cells).astype(int), data={"river": is_river})


EXAMPLES = {
    "Walls to break": Example(
        _drawn("""
            ..#........#..
            ..#...#....#..
            ..#...#.......
            ..#...#....#..
            ..###.#....#..
            ..#...####.#.G
            ..#...#....#..
            ..#...#....#..
            S.#...#....#..
            ..#...#....#..
            ......#....#..
            ..#...#....#..
        """),
        rules.BreakWalls(1),
    ),
    "Thick and thin walls": Example(
        _drawn("""
            S..###....##
            ...###.##..#
            .#####.###..
            ..#....####.
            ###.#######.
            ..#.#..###.#
            ..###..##..G
        """),
        rules.FewestWalls(),
    ),
    "Walls by day": Example(
        _drawn("""
            S.#..#.#..
            ..#..#.#..
            ..#..#.#..
            ..#....#..
            .....#.#.G
        """),
        rules.DayAndNight(2),
    ),
    "A knight's jumps": Example(
        _drawn("""
            S...#...#...
            ....#...#...
            ....#...#...
            ..###...###.
            ....#.......
            ....#...#..G
        """),
        rules.LimitedJumps(2),
    ),
    "Keys and doors": Example(
        _drawn("""
            .....#.....#...
            .S...#..b..#.G.
            .....#.....#...
            .....###A###...
            ...........##B#
            .####..........
            ....#...####...
            .a..#......#...
            ....#......#...
        """),
        rules.KeysAndDoors(),
    ),
    "Three errands": Example(
        _drawn("""
            *...#......
            .##.#.##.*.
            .#....#....
            .#.S#.#.###
            ....#......
            .####.###.#
            .......*#..
        """),
        rules.Visit("*", rules.BreakWalls(0)),
        ANYWHERE,
    ),
    "Costly turns": Example(
        _drawn("""
            .............
            .S.#########.
            .#..########.
            .##..#######.
            .###...#####.
            .#####..####.
            .######....G.
            .#########.#.
            .............
        """),
        rules.TurnCosts(move=1, turn=3),
    ),
    "A swamp": Example(
        _drawn("""
            .......~~~~......
            .S....~~~~~~.....
            .....~~~~~~~~.#..
            ..#..~~~~~~~~.#..
            ..#...~~~~~~..#..
            ..#....~~~~...#..
            ..####..~~..###..
            ........~~.....G.
            .......~~~~......
        """),
        rules.Terrain({".": 1, "G": 1, "S": 1, "~": 5}),
    ),
    "Round the corners": Example(
        _drawn("""
            S.............
            ......#.......
            ..##..#.......
            ..##..#..###..
            ......#....#..
            ....###....#..
            ...........#.G
        """),
        rules.Octile(),
    ),
    "Hills and a river": Example(
        _raster("""
            11123~~2111221
            1234432~123321
            1357642~135531
            2479753~~46752
            235764211~4531
            12343212~~2321
            1122112~233211
            111111~2345421
        """),
        rules.Raster(),
    ),
}
FIRST_EXAMPLE = next(iter(EXAMPLES.values()))
