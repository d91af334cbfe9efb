"""Small cases worked out by reasoning. The catalogue's tests hold these rules to naive solvers too."""

import numpy as np
import pytest
from sample_rules import ENGINES

import gridgraph as gg

CASES = [
    (gg.Octile(), ["00", "00"], 2**0.5),
    (gg.Octile(), ["01", "00"], 2),
    (gg.Octile(), ["01", "10"], None),
    (gg.BreakWalls(0, moves=gg.EIGHT), ["01", "10"], 1),
    (gg.BreakWalls(0, moves=gg.OCTILE), ["01", "10"], None),
    (gg.BreakWalls(1, moves=gg.OCTILE), ["01", "10"], 2),
    (gg.BreakWalls(10**12, moves=gg.EIGHT), ["011", "111", "110"], 2),
    (gg.BreakWalls(1, unbreakable="X"), ["SXG", ".#."], 4),
    (gg.BreakWalls(10**12, unbreakable="X"), ["SXG"], None),
    (gg.BreakWalls(1, unbreakable="~"), ["S~G", "..."], 4),
    (gg.FewestWalls(unbreakable="X"), ["SXG", "###"], 3),
    (gg.FewestWalls(moves=gg.EIGHT), ["011", "111", "110"], 1),
    (gg.DayAndNight(2), ["0110"], 4),
    (gg.DayAndNight(1), ["0110"], None),
    (gg.LimitedJumps(1), ["01111", "11011", "11110"], None),
    (gg.LimitedJumps(2), ["01111", "11011", "11110"], 2),
    (gg.LimitedJumps(1, jumps=[gg.Move(0, 3)]), ["00110"], 2),
    (gg.TurnCosts(move=0, turn=1), ["000", "110", "000", "011", "000"], 4),
    (gg.TurnCosts(move=2, turn=0.5), ["00", "00"], 4.5),
    (gg.Terrain({0: 1, 1: 5}), ["010"], 6),
    (gg.BreakWalls(1, moves=np.array([(0, 1), (1, 0)])), ["01", "10"], 2),
    (type("Three", (gg.BreakWalls,), {"k": 3})(), ["01110"], 4),
    (type("Hard", (gg.BreakWalls,), {"unbreakable": "X"})(), ["SXG"], None),
    (type("Diagonal", (gg.TurnCosts,), {"moves": gg.EIGHT})(turn=4), ["0000", "0000", "0000"], 5),
    (gg.KeysAndDoors(), ["SAGa"], None),
    (gg.KeysAndDoors(), ["bSaAG"], 3),
    (gg.KeysAndDoors(collect="ab"), ["bSaAG"], 5),
    (gg.KeysAndDoors("k", "D"), ["kSDG"], 4),
    (gg.Terrain({"S": 1, "G": 1, ".": 1, "~": 2.5}), ["S~G", "..."], 3.5),
]


@pytest.mark.parametrize(("rule", "rows", "cost"), CASES, ids=repr)
def test_a_worked_case(rule, rows, cost):
    grid = gg.Grid(rows, wall="1#X")
    assert [gg.distance(grid, rule, engine=engine) for engine in ENGINES] == [pytest.approx(cost)] * 3
    assert gg.cross_validate(grid, rule).ok


def test_terrain_reads_numbers_of_several_digits():
    grid = gg.Grid([[1, 1000, 1], [300, -1, 20]], wall=[-1])
    assert gg.distance(grid, gg.Terrain()) == 1021
    with pytest.raises(gg.GridGraphError, match="to '1000', failed: that symbol has no cost"):
        gg.distance(grid, gg.Terrain({1: 1, 20: 1, 300: 1}))


def test_waiting_in_a_wall_breaks_it_once():
    class Resting(gg.Rule):
        moves, initial = (gg.Move(0, 1), gg.WAIT), "rested"

        def step(self, state, move, here, there):
            if move == gg.WAIT or not there.wall:
                return "rested", 1
            return ("tired", 1) if state == "rested" else None

    route = gg.shortest_path(gg.Grid(["0110"]), Resting())
    assert route.path[:, 1].tolist() == [0, 1, 1, 2, 3]
    assert route.broken.tolist() == [[0, 1], [0, 2]]


@pytest.mark.parametrize(
    "build",
    [
        *(
            lambda k=k, kind=kind: kind(k)
            for k in (-1, 1.5, "1", None, True)
            for kind in (gg.BreakWalls, gg.DayAndNight)
        ),
        lambda: gg.TurnCosts(turn=-1),
        lambda: gg.Terrain({".": -1}),
        lambda: gg.Terrain([1, 2]),
        lambda: gg.KeysAndDoors("a", "AB"),
        lambda: gg.KeysAndDoors("ab", collect="c"),
        lambda: gg.Move(0.5, 1),
        lambda: gg.BreakWalls(1, moves=5),
        lambda: gg.BreakWalls(np.array(1.5)),
        lambda: gg.LimitedJumps(1, jumps=3),
    ],
)
def test_bad_settings_are_refused(build):
    with pytest.raises(gg.GridGraphError):
        build()


@pytest.mark.parametrize(
    ("symbol", "named"), [(255, "255"), (-1, "-1"), (10, "10,11"), (10, [10]), ("rock", "rock")]
)
def test_a_long_symbol_names_itself_whether_or_not_it_is_on_the_map(symbol, named):
    grid, rule = gg.Grid([[0, symbol, 0]], wall=named), gg.BreakWalls(1)
    assert gg.distance(grid, rule) == 2
    rule.unbreakable = named
    assert gg.distance(grid, rule) is None
    assert gg.Grid([[0, 1, 2, 5]], wall=named).wall_symbols == ()
