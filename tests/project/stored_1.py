"""The cases of format version 1. They use only the calls of commit 3fadc36."""

import numpy as np

import gridgraph as gg

# Each question in ROUTES has one shortest route among the cheapest, so no tie can change it.
MAZE = ["0001000", "1101010", "0001010", "0111110", "0001110"]
DUNGEON = ["a.S#b", "##A#.", "G.B.."]
FIELD = ["S.~#.", ".#X#.", "~.#.G"]
HEIGHTS = [[1, 3, 12], [2, 9, 1], [7, 1, 1]]

GRIDS = {
    "digits": lambda: gg.Grid(MAZE),
    "bools": lambda: gg.Grid(np.eye(4, dtype=bool)[::-1]),
    "one cell": lambda: gg.Grid([[0]]),
    "marked ends": lambda: gg.Grid(DUNGEON, wall="#"),
    "no markers": lambda: gg.Grid(DUNGEON, wall="#", markers=False),
    "two walls": lambda: gg.Grid(FIELD, wall="#X"),
    "numbers": lambda: gg.Grid(HEIGHTS, wall=[9]),
    "words": lambda: gg.Grid([["grass", "tree"], ["길", "grass"]], wall=["tree"]),
    "300 symbols": lambda: gg.Grid(np.arange(300).reshape(15, 20), wall=[21]),
    "from text": lambda: gg.Grid.from_text("2 3\n010\n000\n"),
}

# Each rule with the grid that it is tried on.
RULES = {
    "BreakWalls": (lambda: gg.BreakWalls(), "digits"),
    "BreakWalls k": (lambda: gg.BreakWalls(2), "digits"),
    "BreakWalls eight": (lambda: gg.BreakWalls(1, moves=gg.EIGHT), "digits"),
    "BreakWalls octile": (lambda: gg.BreakWalls(1, moves=gg.OCTILE), "digits"),
    "BreakWalls waiting": (lambda: gg.BreakWalls(1, moves=(*gg.FOUR, gg.WAIT)), "digits"),
    "BreakWalls unbreakable": (lambda: gg.BreakWalls(2, unbreakable="X"), "two walls"),
    "BreakWalls unbreakable word": (lambda: gg.BreakWalls(1, unbreakable=["tree"]), "words"),
    "FewestWalls": (lambda: gg.FewestWalls(), "digits"),
    "FewestWalls options": (lambda: gg.FewestWalls(moves=gg.EIGHT, unbreakable="#"), "two walls"),
    "DayAndNight": (lambda: gg.DayAndNight(), "digits"),
    "DayAndNight k": (lambda: gg.DayAndNight(3), "digits"),
    "LimitedJumps": (lambda: gg.LimitedJumps(), "digits"),
    "LimitedJumps jumps": (lambda: gg.LimitedJumps(2, [gg.Move(0, 2), gg.Move(2, 0)]), "digits"),
    "KeysAndDoors": (lambda: gg.KeysAndDoors(), "marked ends"),
    "KeysAndDoors doors": (lambda: gg.KeysAndDoors("ab", "BA"), "marked ends"),
    "KeysAndDoors collect": (lambda: gg.KeysAndDoors("ba", "XY", collect="ab"), "marked ends"),
    "TurnCosts": (lambda: gg.TurnCosts(), "two walls"),
    "TurnCosts costs": (lambda: gg.TurnCosts(move=0.5, turn=7), "numbers"),
    "Terrain": (lambda: gg.Terrain(), "numbers"),
    "Terrain costs": (lambda: gg.Terrain({"S": 1, "G": 1, ".": 1, "~": 2.5, "#": 9}), "two walls"),
    "Terrain moves": (lambda: gg.Terrain({1: 0, 2: 4, 3: 1, 7: 2, 12: 3}, moves=gg.EIGHT), "numbers"),
    "Octile": (lambda: gg.Octile(), "300 symbols"),
}


def _route(grid, rule, **options):
    return lambda: gg.shortest_path(GRIDS[grid](), rule, **options)


ROUTES = {
    "no walls": _route("digits", gg.BreakWalls(0), goal=(4, 2)),
    "one wall": _route("digits", gg.BreakWalls(1)),
    "any walls": _route("digits", gg.BreakWalls(10**9), goal=(0, 6)),
    "fewest walls": _route("digits", gg.FewestWalls()),
    "one cell": _route("one cell", gg.BreakWalls(1)),
    "keys": _route("marked ends", gg.KeysAndDoors("ab", "AY")),
    "day and night": _route("digits", gg.DayAndNight(1)),
    "turns": _route("digits", gg.TurnCosts(move=100, turn=500), goal=(4, 2)),
    "real costs": _route("digits", gg.Octile(), goal=(4, 2)),
    "scipy": _route("digits", gg.BreakWalls(1), engine="scipy"),
    "scipy turns": _route("digits", gg.TurnCosts(), goal=(4, 2), engine="scipy"),
    "networkx": _route("digits", gg.BreakWalls(1), engine="networkx"),
}


class Stamina(gg.Rule):
    """Its states are first met in falling order."""

    initial = 3

    def step(self, state, move, here, there):
        left = state - 2 if there.wall else min(state + (move.dr > 0), 4)
        return None if left < 0 else (left, 1)


class Footprints(gg.Rule):
    """Its states are the last symbol and row step, so their order depends on those of symbols and moves."""

    initial = ("", 0)
    moves = gg.EIGHT

    def step(self, state, move, here, there):
        return (there.symbol, move.dr), 0.5 + here.wall


class LightBreaker(gg.BreakWalls):
    def step(self, state, move, here, there):
        return None if there.symbol == "~" and state else super().step(state, move, here, there)


GRAPHS = RULES | {
    "Stamina": (Stamina, "digits"),
    "Footprints": (Footprints, "two walls"),
    "LightBreaker": (lambda: LightBreaker(2), "two walls"),
}
SEEDED_TEST_SETS = ["boj-1194", "boj-1600", "foobar-bunnies", "programmers-67259"]
TEST_SETS = SAVED_MAPS = ()
SAVED_SCRIPTS = {}
