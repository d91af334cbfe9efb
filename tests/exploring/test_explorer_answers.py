"""What the page is told is what the library says."""

import math

import numpy as np
import pytest
from conversation import RULES, Conversation, Counting, Refused, Tolls, grids
from hypothesis import given, settings
from hypothesis import strategies as st

import gridgraph as gg
from gridgraph._util.words import rounded
from gridgraph.explorer.answers import savings
from gridgraph.explorer.examples import EXAMPLES

each_rule = pytest.mark.parametrize(
    "rule", RULES, ids=[f"{type(r).__name__}-{n}" for n, r in enumerate(RULES)]
)
few = settings(max_examples=8)


def written(cost):
    return None if cost is None else rounded(cost, ",")


@each_rule
@few
@given(grids())
def test_the_route_is_the_librarys_and_runs_through_the_layers(rule, grid):
    talk = Conversation(grid, rule)
    route, layers, search = talk.ask("route"), talk.ask("layers"), talk.ask("search")
    cost, fields = gg.distance(grid, rule), np.array(list(gg.state_fields(grid, rule).values()))
    assert route.get("cost") == written(cost)
    assert layers["count"] == np.isfinite(fields).any(axis=(1, 2)).sum()
    bound = 1e30 if cost is None else cost + 1e-9
    assert search["settled"][-1] == talk.ask("size")["settled"] == (fields <= bound).sum()
    if cost is not None:
        costs = {layer["routeState"]: layer["costs"] for layer in layers["layers"]}
        states = route["legStates"].repeat(route["legLengths"])
        along = [costs[state][cell] for state, cell in zip(states, route["cells"], strict=True)]
        assert along == sorted(along) and along[0] == 0 and along[-1] == pytest.approx(cost)
        assert talk.ask("ties")["count"] in (f"{gg.best_routes(grid, rule).count:,}", "endless")


@each_rule
@few
@given(grids(), st.data())
def test_a_cells_edges_are_the_moves_that_the_rule_allows(rule, grid, data):
    cell = data.draw(st.integers(0, grid.codes.size - 1))
    row, col = divmod(cell, grid.shape[1])
    graph, fields = gg.state_graph(grid, rule).to_networkx(), gg.state_fields(grid, rule)

    def edges_from(node, paid=0):
        for head, edge in graph[node].items():
            if head[0] == "portal":
                yield from edges_from(head, paid + edge["weight"])
            else:
                yield head[0] * grid.shape[1] + head[1], written(paid + edge["weight"])

    expected = [
        (written(field[row, col]), sorted(edges_from((row, col, state))))
        for state, field in fields.items()
        if field[row, col] < math.inf
    ]
    nodes = Conversation(grid, rule).ask("inspect", cell=cell)["nodes"]
    told = [
        (node["cost"], sorted((edge["cell"], edge["weight"]) for edge in node["edges"])) for node in nodes
    ]
    assert sorted(told) == sorted(expected)


@each_rule
@few
@given(grids())
def test_a_walls_saving_is_what_erasing_it_does(rule, grid):
    now, expected = gg.distance(grid, rule), np.full(grid.shape, np.nan)
    for wall in map(tuple, np.argwhere(grid.walls)):
        cells = grid.to_array()
        cells[wall] = "."
        cost = gg.distance(gg.Grid(cells, ["#"], wrap=grid.wrap), rule)
        if cost is not None and (now is None or cost < now - 1e-9):
            expected[wall] = cost if now is None else now - cost
    values = Conversation(grid, rule).ask("savings")["values"]
    np.testing.assert_allclose(values, expected.ravel(), rtol=1e-6)


def test_without_time_for_every_wall_the_nearest_is_priced_and_that_is_said(monkeypatch):
    monkeypatch.setattr(savings, "SECONDS_TO_TRY", -1)
    answer = Conversation(gg.Grid(["....#", ".....", "S#G.."]), gg.TurnCosts(turn=0)).ask("savings")
    assert (answer["priced"], answer["walls"], answer["values"][11]) == (1, 2, 2)


@each_rule
@few
@given(grids())
def test_choosing_a_point_of_the_curve_gives_its_cost(rule, grid):
    talk = Conversation(grid, rule)
    for point in talk.ask("curve")["points"]:
        talk.choose(point["choice"])
        assert talk.ask("route")["cost"] == point["text"]
        assert talk.ask("curve")["k"] == point["k"]


def test_the_curve_of_a_raster_counts_its_mask():
    river = np.array([[0, 1, 0], [0, 0, 0]], bool)
    talk = Conversation(gg.Grid.from_costs([[1, 1, 1], [5, 5, 5]], data={"river": river}), goal=(0, 2))
    assert [(point["label"], point["cost"]) for point in talk.ask("curve")["points"]] == [
        ("0 river cells", 16),
        ("1 river cell", 2),
    ]
    assert talk.ask("inspect", cell=3)["numbers"] == ["cost 5"]


def test_endless_states_are_shown_up_to_the_routes_cost():
    talk = Conversation(gg.Grid(["." * 15]), Counting())
    pages = [talk.ask("layers", page=page) for page in (0, 1, 99)]
    assert [len(page["layers"]) for page in pages] == [12, 3, 3]
    assert [node["cost"] for node in talk.ask("inspect", cell=12)["nodes"]] == ["12", "14"]
    assert talk.ask("agreement")["ok"]


def test_engines_that_differ_are_reported():
    class Fickle(gg.Rule):
        calls = 0

        def step(self, state, move, here, there):
            self.calls += 1
            return state, self.calls

    assert Conversation(gg.Grid(["..."]), Tolls()).ask("agreement")["engines"] == [
        "native",
        "scipy",
        "networkx",
    ]
    report = Conversation(gg.Grid(["..."]), Fickle()).ask("agreement")
    assert not report["ok"] and "FAILED" in report["report"]


def test_a_large_graph_is_checked_only_on_request_and_too_many_layers_are_refused():
    talk = Conversation(gg.Grid(np.tri(300, k=-1)), gg.BreakWalls(500))
    assert talk.ask("route")["cost"] == "598"
    assert talk.ask("agreement") == {"ran": False}
    with pytest.raises(Refused, match=r"45,090,000 nodes to show .* lower k"):
        talk.ask("layers")


def test_each_side_has_its_own_rule():
    talk = Conversation(gg.Grid([".#.", "..."]), goal=(0, 2))
    assert [talk.ask("route", side=side)["cost"] for side in (0, 1)] == ["2", "0"]
    assert [talk.ask("size", side=side)["nodes"] for side in (0, 1)] == [12, 6]
    assert "0-1 BFS" in [row["name"] for row in talk.ask("approaches", side=1)["rows"]]


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_comes_with_its_rule(name):
    talk, (grid, rule, goal) = Conversation(), EXAMPLES[name]
    talk.take("example", name=name)
    assert talk.ask("route")["cost"] == written(gg.distance(grid, rule, goal=goal))


def test_each_rule_in_the_menu_has_an_example():
    begun = Conversation().begun
    assert set(begun["examples"].values()) == set(begun["menu"])


def test_a_huge_budget_has_a_route_and_can_be_checked():
    talk = Conversation(gg.Grid([".#."]), gg.BreakWalls(10**12))
    assert talk.ask("route")["cost"] == "2"
    assert not talk.ask("agreement")["ran"] and talk.ask("agreement", insist=True)["ok"]


def test_a_long_list_of_edges_says_that_it_is_cut():
    talk = Conversation(gg.Grid(["a" * 40], wall=""), gg.BreakWalls(0, moves=[gg.Portal("a")]))
    [node] = talk.ask("inspect", cell=0)["nodes"]
    assert len(node["edges"]) == 24 and node["hasMore"]


def test_the_page_is_told_which_moves_jump_and_which_wrap():
    grid = gg.Grid(["S#G.a#a."], wall="#", wrap=True)
    route = Conversation(grid, gg.BreakWalls(0, moves=(*gg.FOUR, gg.Portal("a")))).ask("route")
    assert route["cells"].tolist() == [0, 7, 6, 4, 3, 2]
    assert (route["jumps"].tolist(), route["wraps"]) == ([0, 0, 1, 0, 0], {"0": [0, -1]})
