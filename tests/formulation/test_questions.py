"""distinguish, examine and follow, on the questions that people ask."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from effort import slow

import gridgraph as gg


class Hot(NamedTuple):
    heat: int
    moves: int


class Heats(gg.Rule):
    initial = Hot(0, 0)

    def step(self, state, move, here, there):
        heat = state.heat + there.wall
        return None if heat > 2 else (Hot(heat, (state.moves + 1) % 3), 1)


class Stepping(gg.Rule):
    """BreakWalls, by successors."""

    initial = 0

    def __init__(self, k):
        self.k = k

    def successors(self, grid, here, broken, cost):
        for there in grid.neighbours(here):
            if broken + grid.walls[there] <= self.k:
                yield there, broken + int(grid.walls[there]), cost + 1


def test_one_wall_needs_more_than_one_mark_a_cell():
    report = gg.examine(gg.BreakWalls(1))
    part = report.parts[0]
    assert (report.states, report.classes, report.search) == ((0, 1), ((0,), (1,)), "BFS")
    assert part.verdict == "less is better" and part.example.costs[1] is None
    assert (
        gg.distance(part.example.grid, gg.BreakWalls(1), part.example.start, part.example.goal)
        == part.example.costs[0]
    )
    words = " ".join(str(report).split())
    assert "one visit a cell: no route" in words and "need not be in the visited set" in words


def test_a_large_budget_gets_its_example_from_a_corridor():
    example = gg.examine(gg.BreakWalls(40)).parts[0].example
    assert example.costs[1] is None and len(example.routes[0].broken) == 40


def test_parts_go_by_name_and_the_smallest_rule_drops_the_unused():
    report = gg.examine(Heats())
    assert {name: part.verdict for name, part in report.parts.items()} == {
        "heat": "less is better",
        "moves": "unused",
    }
    assert (len(report.states), len(report.classes)) == (9, 3)
    grid = gg.Grid(["0110", "0101"])
    assert len(gg.state_graph(grid, report.smallest).states) == 3
    assert (gg.distance_field(grid, report.smallest) == gg.distance_field(grid, Heats())).all()
    assert report.size((10, 10)).nodes == 900 and report.size((10, 10), smallest=True).nodes == 300


def test_sets_in_a_dataclass_are_ordered_by_inclusion():
    @dataclass(frozen=True)
    class Bag:
        keys: frozenset = frozenset()

    class Keys(gg.Rule):
        initial = Bag()

        def step(self, bag, move, here, there):
            if there.wall or (there.symbol.isupper() and there.symbol.lower() not in bag.keys):
                return None
            return Bag(bag.keys | {there.symbol} & set("ab")), 1

    assert gg.examine(Keys(), gg.Grid([".#abAB"], wall="#")).parts["keys"].verdict == "more is better"


def test_the_smallest_rule_is_right_on_symbols_that_were_not_examined():
    class Parity(gg.Rule):
        initial = 0

        def step(self, odd, move, here, there):
            return None if there.wall or (there.symbol == "x" and odd) else (1 - odd, 1)

    smallest = gg.examine(Parity(), gg.Grid([".#"], wall="#")).smallest
    assert (
        gg.distance(gg.Grid(["..x."], wall="#"), smallest)
        is gg.distance(gg.Grid(["..x."], wall="#"), Parity())
        is None
    )


@pytest.mark.parametrize(
    ("rule", "search", "simpler"),
    [
        (gg.Terrain({".": 3}), "BFS", None),
        (gg.FewestWalls(), "0-1 BFS", "BFS"),
        (gg.Terrain({".": 1, "~": 9}), "Dijkstra", "BFS"),
        (gg.Terrain({".": 0, "~": 1, "^": 5}), "Dijkstra", "0-1 BFS"),
    ],
)
def test_the_search_comes_with_a_map_that_breaks_the_simpler_one(rule, search, simpler):
    report = gg.examine(rule)
    example = report.search_example
    assert (report.search, example and example.names[1]) == (search, simpler)
    if example:
        assert (
            tuple(gg.follow(example.grid, rule, route.path).cost for route in example.routes) == example.costs
        )
        assert (
            gg.distance(example.grid, rule, example.start, example.goal)
            == example.costs[0]
            < example.costs[1]
        )


def test_the_size_bounds_a_real_graph_closely():
    grid, rule = gg.Grid([[0] * 30] * 29 + [[1] * 30]), gg.TurnCosts()
    size, matrix = gg.examine(rule, grid, seconds=0.01).size(), gg.state_graph(grid, rule).to_scipy()
    stored = matrix.data.nbytes + matrix.indices.nbytes + matrix.indptr.nbytes
    assert size.nodes == matrix.shape[0]
    assert matrix.nnz <= size.edges < 1.2 * matrix.nnz and stored <= size.bytes < 1.2 * stored


def rule_with(step, **others):
    return type(
        "Mine", (gg.Rule,), {"initial": 0, "step": lambda self, *arguments: step(*arguments), **others}
    )()


def test_slips_are_pointed_out():
    def slips(*arguments, **others):
        return " ".join(gg.examine(rule_with(*arguments, **others), seconds=0.2).slips)

    assert "through walls" in slips(
        lambda state, move, here, there: None if there.wall and move.dr else (0, 1)
    )
    assert "never allows the move 'up'" in slips(
        lambda s, move, here, there: None if there.wall or move.dr < 0 else (0, 1)
    )
    trapped = slips(
        lambda state, move, here, there: (max(state, int(there.wall)), 1),
        accepts=lambda self, state: not state,
    )
    assert "No route can end after it reaches the state '1'" in trapped
    assert not slips(lambda state, move, here, there: None if there.wall else (0, 1))


@pytest.mark.parametrize("k", [0, 17])
def test_budgets_one_apart_differ_on_a_row_of_walls(k):
    found = gg.distinguish(gg.BreakWalls(k), gg.BreakWalls(k + 1))
    assert (found.verdict, found.grid.codes.size, found.costs) == ("different", k + 2, (None, k + 1))
    assert found.routes[0] is None and found.routes[1].cost == k + 1


def test_other_states_and_moves_can_be_the_same():
    assert gg.distinguish(Heats(), gg.BreakWalls(2)).verdict == "same"
    assert gg.distinguish(gg.BreakWalls(1), gg.BreakWalls(1, moves=(*gg.FOUR, gg.WAIT))).verdict == "same"
    assert gg.distinguish(gg.BreakWalls(0), gg.BreakWalls(0, moves=gg.EIGHT)).verdict == "different"


def test_successors_get_examples_and_no_proofs():
    assert gg.distinguish(Stepping(1), gg.BreakWalls(2)).costs == (None, 2)
    found = gg.distinguish(Stepping(1), gg.BreakWalls(1), seconds=0.2)
    assert (found.verdict, found.grid) == ("no difference found", None) and found.tried > 0
    assert gg.examine(Stepping(1)).parts[0].verdict == "needed"


def test_ctrl_c_gives_what_there_is():
    class Interrupted(Stepping):
        calls = 0

        def successors(self, *arguments):
            Interrupted.calls += 1
            if Interrupted.calls % 3000 == 0:
                raise KeyboardInterrupt
            return super().successors(*arguments)

    assert "interrupted" in str(gg.distinguish(Interrupted(1), gg.BreakWalls(1), seconds=60))
    assert gg.examine(Interrupted(30), seconds=60).stopped == "interrupted"


class Collect(gg.Rule):
    """The state is the keys that are still missing."""

    def __init__(self, keys):
        self.initial = frozenset(keys)

    def successors(self, grid, here, missing, cost):
        for there in grid.neighbours(here):
            symbol = grid.symbol(*there)
            if symbol in missing:
                yield there, missing - {symbol}, cost + 1
            elif not grid.walls[there] and symbol.lower() not in missing:
                yield there, missing, cost + 1

    def accepts(self, missing):
        return not missing


def recipes():
    page, names = (Path(__file__).parents[2] / "docs/recipes.md").read_text(), {"Collect": Collect}
    for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(code, names)
    return names


COSTS = gg.Grid(["..#"], wall="#", data={"opens": [[0, 5, 0]], "height": [[0, 3, 0]], "burns": [[2, 9, 0]]})
WET = gg.Grid([".#."], wall="#", data={"river": [[False, False, True]]})


@pytest.mark.parametrize(
    ("source", "like", "verdicts", "search"),
    [
        ("gg.KeysAndDoors('ab', 'AB')", None, ["more is better"], "BFS"),
        ("gg.LimitedJumps(2)", None, ["less is better"], "BFS"),
        slow("gg.TurnCosts(turn=5)", None, ["needed"], "Dijkstra"),
        ("gg.Octile()", None, ["unused"], "Dijkstra"),
        slow("gg.AtMost(1, gg.Octile(), 'river')", WET, ["less is better", "unused"], "Dijkstra"),
        slow("gg.Raster('height')", COSTS, ["unknown"], "Dijkstra"),
        ("Ice()", None, ["needed"], "0-1 BFS"),
        slow("Ladders()", gg.Grid([[list(".H#")]] * 2, wall="#"), ["unused"], "Dijkstra"),
        ("Tide()", COSTS, ["unknown"], "Dijkstra"),
        slow("Gentlest()", COSTS, ["unknown"], "Dijkstra"),
        slow("Flee()", COSTS, ["unknown"], "BFS"),
        slow("Collect('ab')", gg.Grid([".#abAB"], wall="#"), ["needed"], "BFS"),
        slow("OddRows()", None, ["unknown"], "BFS"),
        slow("DoorKey()", gg.Grid([".#kD"], wall="#"), ["needed", "more is better", "more is better"], "BFS"),
        slow("Push((1, 1), (1, 2))", None, ["needed"] * 2, "0-1 BFS"),
    ],
)
def test_built_in_rules_and_recipes_get_a_report(source, like, verdicts, search):
    report = gg.examine(eval(source, recipes()), like, seconds=60)
    assert ([part.verdict for part in report.parts.values()], report.search) == (verdicts, search)
    assert json.loads(json.dumps(report.to_json(), allow_nan=False))["search"] == search
    assert max(map(len, str(report).splitlines())) <= 100 and search in report._repr_html_()


def test_users_text_stays_text_in_a_notebook():
    rule = rule_with(
        lambda state, move, here, there: ("<b>" if there.wall else state, 1), __repr__=lambda self: "<i>"
    )
    assert not re.search("<[bi]>", gg.examine(rule, seconds=0.1)._repr_html_())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gg.examine(recipes()["Ladders"]()), "pass like="),
        (lambda: gg.examine(recipes()["Tide"]()), "pass like="),
        (lambda: gg.distinguish(gg.Raster(), gg.Octile()), "pass like="),
        (lambda: gg.examine(gg.Octile(), like=["01"]), "like is a Grid"),
        (lambda: gg.examine(gg.Octile(), gg.Grid(["11"])), "only walls"),
        (lambda: gg.examine(gg.Octile(), seconds=0), "seconds"),
        (lambda: gg.examine(gg.Octile(), seed=-1), "seed"),
        (lambda: gg.examine(gg.Octile(), shape=100), "shape"),
        (lambda: gg.examine(gg.BreakWalls(10**9)), "lower k"),
        (lambda: gg.distinguish(gg.Octile(), "octile"), "expected a Rule"),
        (lambda: gg.follow(gg.Grid(["00"]), gg.Octile(), []), "empty"),
        (lambda: gg.follow(gg.Grid(["00"]), gg.Octile(), "RR"), "list of positions"),
        (lambda: gg.follow(gg.Grid(["00"]), gg.Octile(), [(0, 0), (0, 2)]), r"\(0, 2\)"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(gg.GridGraphError, match=message):
        call()


@pytest.mark.parametrize(
    ("rule", "path", "message"),
    [
        (gg.BreakWalls(0), [(0, 0), (0, 1)], r"move 1, from \(0, 0\) to \(0, 1\).*wall"),
        (gg.BreakWalls(1), [(0, 0), (0, 1), (0, 2)], r"move 2, .*with 1 wall broken"),
        (Stepping(1), [(0, 0), (0, 1), (0, 2)], r"move 2, .*wall"),
        (gg.BreakWalls(1), [(0, 0), (1, 0), (1, 2)], "move 2, .*none of its moves"),
        (gg.Octile(), [(1, 1), (0, 0)], r"move 1, .*needs \(0, 1\) to be clear"),
        (rule_with(lambda *_: (0, 1), accepts=lambda self, state: False), [(0, 0)], "to end at"),
    ],
)
def test_follow_names_the_first_refused_move(rule, path, message):
    with pytest.raises(gg.GridGraphError, match=message):
        gg.follow(gg.Grid(["011", "000"]), rule, path)


def test_follow_takes_the_cheapest_of_the_moves_between_two_cells():
    class Dash(gg.Rule):
        moves, initial = (gg.Move(0, 1, name="dash"), gg.Move(0, 1, name="walk")), False

        def step(self, has_dashed, move, here, there):
            if move.name == "dash":
                return None if has_dashed else (True, 0)
            return None if there.wall else (has_dashed, 1)

    route = gg.follow(gg.Grid(["0010"]), Dash(), [(0, col) for col in range(4)])
    assert (route.cost, [move.name for move in route.moves]) == (2, ["walk", "dash", "walk"])


@pytest.mark.parametrize(
    ("items", "message"),
    [
        (None, "it returned None"),
        ([((0, 1), 1)], r"must yield \(position, state, total cost\)"),
        ([((0, 1), [], 1)], "must be hashable"),
        ([((0, 9), 0, 1)], "off the"),
        ([((0, 1), 0, -1)], "may not fall"),
    ],
)
def test_follow_explains_bad_successors_as_a_search_does(items, message):
    rule = type("Bad", (gg.Rule,), {"successors": lambda *arguments: items})()
    for call in (lambda grid: gg.follow(grid, rule, [(0, 0), (0, 1)]), lambda grid: gg.distance(grid, rule)):
        with pytest.raises(gg.GridGraphError, match=message):
            call(gg.Grid([".."]))


@pytest.mark.parametrize("limit", [np.float16(1.5), np.float32(1.5), np.uint8(1)])
def test_a_limit_can_be_any_of_numpys_numbers(limit):
    for rule in gg.Octile(), gg.BreakWalls(1), gg.Terrain({".": 0.75}):
        assert [gg.distance(gg.Grid(["." * cells]), rule, limit=limit) is None for cells in (2, 4)] == [
            False,
            True,
        ]


@pytest.mark.parametrize("kind", [bool, int])
def test_only_a_count_is_offered_as_a_budget(kind):
    def step(used, move, here, there):
        return None if used and there.wall else (kind(used or there.wall), 1)

    part = gg.examine(rule_with(step, initial=kind(0))).parts[0]
    assert part.verdict == "less is better" and ("AtMost(1" in part.meaning()) == (kind is int)
