"""What the page is told is what the library says."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pytest
from conversation import RULES, Conversation, Counting, Refused, Tolls, budget, grids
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
        assert talk.ask("ties")["count"] in (f"{gg.best_routes(grid, rule).count:,}", "Endlessly many")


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
    answer = Conversation(grid, rule).ask("savings")
    np.testing.assert_allclose(answer["values"], expected.ravel(), rtol=1e-6)


@pytest.mark.parametrize("rows", [["S#G", "..."], ["S#", "#G"], ["S#.", "##.", "..G"]])
@pytest.mark.parametrize("cost", [0.1, 0.7])
def test_the_range_of_the_savings_is_that_of_the_values_sent(rows, cost):
    answer = Conversation(gg.Grid(rows), gg.Terrain(dict.fromkeys(".SG", cost))).ask("savings")
    values = answer["values"].astype(float)
    assert (answer["lowest"], answer["highest"]) == (np.nanmin(values), np.nanmax(values))


@pytest.mark.parametrize("no_cost", [np.nan, np.inf])
def test_a_rasters_wall_is_priced_at_the_cost_that_erasing_gives_it(no_cost):
    grid = gg.Grid.from_costs([[2, no_cost, 2], [2, no_cost, 2], [2, 2, 2]])
    answer = Conversation(grid, gg.Raster(moves=gg.FOUR), goal=(0, 2)).ask("savings")
    assert answer["values"][[1, 4]].tolist() == [8, 4]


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


@each_rule
@few
@given(grids())
def test_following_the_route_gives_each_nodes_least_cost(rule, grid):
    if (route := gg.shortest_path(grid, rule)) is not None:
        fields, steps = gg.state_fields(grid, rule), Conversation(grid, rule).ask("steps", page=0)["steps"]
        costs = [fields[state][*at] for at, state in zip(route.path, route.states, strict=True)]
        assert [step["cost"] for step in steps] == list(map(written, costs))


def test_a_late_page_of_steps_can_be_asked_for_first():
    talk = Conversation(gg.Grid(["." * 450]), gg.TurnCosts(move=2))
    found = talk.ask("steps", page=2)
    assert (found["first"], len(found["steps"])) == (400, 50)
    assert found["steps"][-1] == {"move": "right", "state": "heading right", "cost": "898", "marks": {}}


def test_a_route_can_be_followed_under_a_rule_too_large_for_a_table():
    keys = "abcdefghijklmnopqrst"
    grid = gg.Grid(["." + keys], wall="#")
    for rule in gg.KeysAndDoors(keys, doors=""), gg.Visit(list(keys[:18]), gg.BreakWalls(0)):
        assert Conversation(grid, rule).ask("steps", page=0)["steps"][-1]["cost"] == "20"


class Chased(gg.Rule):
    """Its state is wherever the traveller has just been, in some wrapping."""

    def __init__(self, wrap):
        self.wrap, self.initial = wrap, wrap((0, 0))

    def successors(self, grid, here, state, cost):
        for there in grid.neighbours(here):
            yield there, self.wrap(here), cost + 1


class Pair(NamedTuple):
    ghost: tuple
    is_awake: bool = True


@pytest.mark.parametrize(
    ("rule", "label"),
    [
        (Chased(tuple), "the state"),
        (Chased(Pair), "ghost"),
        (Chased(lambda at: (7, frozenset([at]))), "part 1"),
        (gg.AtMost(1, Chased(tuple)), "the state"),
        (Chased(lambda at: (at[1] * 9, 0)), None),
        (gg.combine(gg.BreakWalls(0), gg.BreakWalls(1)), None),
    ],
)
def test_a_position_in_the_state_is_marked_and_nothing_else(rule, label):
    steps = Conversation(gg.Grid(["...."]), rule).ask("steps", page=0)["steps"]
    assert steps[-1]["marks"] == ({f"{label}, read as a place": [2]} if label else {})


def test_a_rule_can_name_and_mark_its_states_under_any_budget():
    class Named(Chased):
        def state_name(self, state):
            return f"came from column {state[1]}"

        def state_marks(self, state):
            return {"shadow": state, "home": [(0, 0), (0, 1)], "lost": None}

    last = Conversation(gg.Grid(["..#."]), gg.AtMost(1, Named(tuple))).ask("steps", page=0)["steps"][-1]
    assert last["state"] == "1 wall broken, came from column 2"
    assert last["marks"] == {"shadow": [2], "home": [0, 1], "lost": []}


@pytest.mark.parametrize(("told", "message"), [((0, 1), "must return a dict"), ({"box": (9, 9)}, "off the")])
def test_bad_marks_are_explained(told, message):
    rule = Chased(tuple)
    rule.state_marks = lambda state: told
    with pytest.raises(Refused, match=f"Chased.state_marks.*{message}"):
        Conversation(gg.Grid(["..."]), rule).ask("route")


def test_layers_are_in_the_order_of_their_states_on_every_page():
    talk = Conversation(gg.Grid([".#" * 15 + "."]), gg.BreakWalls(15), start=(0, 30), goal=(0, 0))
    titles = [layer["title"] for page in (0, 1) for layer in talk.ask("layers", page=page)["layers"]]
    assert [int(title.split()[0]) for title in titles] == list(range(16))


@each_rule
@few
@given(grids(), st.lists(st.sampled_from([(0, 1), (1, 0), (0, -1)]), max_size=5))
def test_a_drawn_route_is_refused_where_follow_refuses_it(rule, grid, moves):
    path = np.cumsum([(0, 0), *moves], axis=0) % grid.shape
    told = Conversation(grid, rule).ask("follow", cells=(path @ (grid.shape[1], 1)).tolist())
    try:
        cost, refused = written(gg.follow(grid, rule, path).cost), None
    except gg.GridGraphError as error:
        cost, refused = told["route"]["cost"], error.index if error.index < len(path) else None
    assert (told["route"]["cost"], told["refused"]) == (cost, refused)
    assert len(told["route"]["cells"]) == (refused or len(path))


def test_no_two_passes_between_the_same_cells_share_a_lane():
    route = Conversation(gg.Grid(["b.aSA.B.G"], wall="#"), gg.KeysAndDoors(collect="ab")).ask("route")
    passes = [(min(pair), lane) for pair, lane in zip(pairwise(route["cells"]), route["lanes"], strict=True)]
    assert len(set(passes)) == len(passes) > len(dict(passes))


def test_the_design_of_a_rule_has_its_machine_and_a_map_that_needs_its_state():
    talk = Conversation(gg.Grid([".#."]), gg.BreakWalls(1))
    machine, [part, _] = talk.ask("machine"), talk.ask("examination")["findings"]
    assert [box["title"] for box in machine["boxes"]] == ["0 walls broken", "1 wall broken"]
    assert part["title"] == "Part 0: less is better"
    talk.edit(map=part["example"]["map"])
    right, wrong = part["example"]["routes"]
    assert talk.ask("route")["cost"] == right["cost"] != wrong.get("cost")


def test_two_rules_are_told_apart_by_a_map_or_proved_the_same():
    talk = Conversation(gg.Grid([".#."]), gg.BreakWalls(1))
    talk.edit(choices=[talk.choices[0]] * 2)
    assert talk.ask("distinguish").keys() == {"note"}
    talk.choose(talk.choices[0] | {"settings": {"k": 2}})
    talk.take("distinguish")
    assert [talk.ask("route", side=side)["found"] for side in (0, 1)] == [True, False]


@pytest.mark.parametrize(
    ("chosen", "cost"),
    [
        (budget(1, "turns", ""), "6"),
        (budget(0, "turns", ""), None),
        (budget(3, "moves", "", refills="F"), "6"),
        (budget(3, "moves", ""), None),
        (budget(0, "symbol", "F"), None),
    ],
)
def test_each_kind_of_budget_counts_what_it_says(chosen, cost):
    talk = Conversation(gg.Grid(["S..F.", "####.", "####G"], wall="#"), gg.TurnCosts(turn=0))
    talk.choose(talk.choices[0] | {"budget": chosen})
    assert talk.ask("route").get("cost") == cost
