"""Rules see S and G, so what is said of maps like a grid must hold on that grid."""

import itertools

import pytest
from effort import slow

import gridgraph as gg

LIKE = gg.Grid(["S.~G", "..#."], wall="#")
LOOK = gg.Move(0, 1, look=(1, 0))


class Plain(gg.Rule):
    initial = 0

    def step(self, state, move, here, there):
        return None if there.wall else (state, 1)


class Marked(Plain):
    """It differs from Plain in one way, on one symbol."""

    def __init__(self, way, symbol):
        self.way, self.symbol = way, symbol

    def initial_at(self, here):
        return int(self.way == "start" and here.symbol == self.symbol)

    def step(self, state, move, here, there):
        way = self.way if (here if self.way == "leave" else there).symbol == self.symbol else None
        if there.wall or way == "refuse":
            return None
        return int(state or way == "remember"), 1 + state + (way in ("enter", "leave"))


class Walking(gg.Rule):
    def __init__(self, costs):
        self.costs = costs

    def successors(self, grid, here, state, cost):
        for there in grid.neighbours(here):
            if not grid.walls[there] and (price := self.costs.get(grid.symbol(*there), 1)):
                yield there, state, cost + price


@pytest.mark.parametrize("symbol", "SG")
@pytest.mark.parametrize("way", ["enter", "leave", "refuse", "remember", "start"])
def test_any_way_of_telling_a_marker_from_floor_is_a_difference(way, symbol):
    for rules in itertools.permutations([Plain(), Marked(way, symbol)]):
        found = gg.distinguish(*rules, LIKE)
        assert found.verdict == "different" and set("SG").intersection(found.grid.symbols) == {symbol}
        assert found.costs == tuple(gg.distance(found.grid, rule, found.start, found.goal) for rule in rules)


@pytest.mark.parametrize("text", ["S.~G", slow("G~.S"), slow("S~G")])
def test_a_proof_covers_the_grid_that_was_passed(text):
    class Priced(gg.Rule):
        def __init__(self, dear):
            self.dear = dear

        def step(self, state, move, here, there):
            return state, 3 if there.symbol in self.dear else 1

    grid = gg.Grid([text], wall="#")
    for dear in itertools.combinations_with_replacement(["", "~", "~SG", "~G", "S", ".~"], 2):
        is_same = set(dear[0]) & set(text) == set(dear[1]) & set(text)
        assert gg.distinguish(*map(Priced, dear), grid).verdict == ("same" if is_same else "different")


def test_a_marker_under_a_mask_counts():
    class WetGoal(Plain):
        def step(self, state, move, here, there):
            return None if there.wall else (state, 1 + (there.wet and there.symbol == "G"))

    like = gg.Grid(["S.G"], wall="#", data={"wet": [[False, False, True]]})
    assert gg.distinguish(Plain(), WetGoal(), like).costs == (1, 2)


@pytest.mark.parametrize("symbol", "SG")
def test_successors_see_markers_too(symbol):
    assert gg.distinguish(Plain(), Walking({symbol: 2}), LIKE).costs == (1, 2)


@pytest.mark.parametrize(
    "rule", [Plain(), Marked("remember", "~"), Walking({"~": 2}), gg.BreakWalls(2), gg.Octile()]
)
def test_markers_that_are_floor_stay_out_of_reports(rule):
    report = gg.examine(rule, LIKE, seconds=0.05)
    assert report.to_json()["maps"] == "'.', '~' and '#' (wall)" and not report.slips


@pytest.mark.slow
def test_a_rule_that_never_enters_the_goal_is_a_slip():
    def warns(rule, like=LIKE):
        return any("marks the goal" in slip for slip in gg.examine(rule, like).slips)

    class Looking(Marked):
        moves = (LOOK,)

    assert warns(Marked("refuse", "G")) and warns(Walking({"G": None}))
    assert not warns(Marked("refuse", "S")) and not warns(Marked("enter", "G"))
    assert not warns(Walking({"G": 2})) and not warns(Looking("refuse", "G"))
    assert not warns(Marked("refuse", "G"), gg.Grid(LIKE, markers=False))
