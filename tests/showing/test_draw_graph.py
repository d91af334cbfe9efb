"""The state graph as a picture, and it and the transition table as text."""

from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.collections import LineCollection
from sample_rules import noise
from wide_cases import CASES, LAND

import gridgraph as gg
from gridgraph.draw.digests import graph_digest, table_digest
from gridgraph.draw.names import state_titles
from gridgraph.draw.plot.edges import Edges
from gridgraph.draw.plot.sheets import Sheets
from gridgraph.rule import defines
from gridgraph.rules.titles import move_title

pytestmark = [pytest.mark.filterwarnings("error"), pytest.mark.usefixtures("command_folder")]

GRID = gg.Grid(["0100", "0111", "0010"])
RULES = [
    gg.BreakWalls(1),
    gg.FewestWalls(moves=gg.EIGHT),
    gg.TurnCosts(1, 5),
    gg.DayAndNight(1),
    gg.Octile(),
    gg.LimitedJumps(2),
]


class Lamp(gg.Rule):
    """Waiting switches a lamp, by either of two moves. A wall is left only with the lamp lit."""

    moves = (*gg.FOUR, gg.Move(0, 0, name="dim"), gg.Move(0, 0, name="<b>$lit$"))
    initial = "off"

    def step(self, state, move, here, there):
        if move.stays:
            return move.name, 2.5
        return None if here.wall and state == "off" else (state, 1)

    def accepts(self, state):
        return state != "dim"


def segments(ax):
    [lines] = (drawn for drawn in ax.collections if isinstance(drawn, LineCollection))
    return np.array(lines.get_segments())


@settings(max_examples=30)
@given(st.sampled_from(RULES), st.integers(1, 4), st.integers(2, 6), st.integers(0, 999))
def test_each_edge_is_drawn_once_with_its_weight(rule, rows, cols, seed):
    graph = gg.state_graph(gg.Grid(noise((rows, cols), 0.3, seed)), rule)
    sheets = Sheets(graph)
    drawn = Counter()
    for line in Edges(sheets, rule.moves, list(map(str, graph.states))).lines:
        drawn[line.source, line.target, line.weight] += 1
        drawn[line.target, line.source, line.weight] += not line.has_head
    expected = Counter()
    for tail, head, weight in graph.to_networkx().edges(data="weight"):
        layers = [graph.states.index(node[2]) for node in (tail, head if sheets.are_stacked else tail)]
        source, target = map(tuple, sheets.project([tail[:2], head[:2]], np.array(layers)))
        expected[source, target, weight] += 1
    assert drawn == expected


def test_weights_are_written_and_rounded():
    ax = gg.plot_state_graph(gg.Grid(["00", "00"]), gg.Octile())
    assert Counter(text.get_text() for text in ax.texts) == {"1": 4, "1.41": 2}


@pytest.mark.parametrize(
    ("grid", "rule", "note", "written"),
    [
        (gg.Grid(noise((9, 23), 0.4, 1)), gg.BreakWalls(1), "every edge drawn weighs 1", set()),
        (gg.Grid(noise((9, 9), 0.1, 1)), gg.FewestWalls(), "an edge with no number weighs 0", {"1"}),
        (gg.Grid.from_costs(np.arange(900).reshape(30, 30)), gg.Raster(), "too many to write", set()),
    ],
)
def test_on_a_large_graph_the_title_accounts_for_the_weights_left_out(grid, rule, note, written):
    ax = gg.plot_state_graph(grid, rule)
    assert ax.get_title().endswith(note)
    assert {text.get_text() for text in ax.texts if text.get_bbox_patch()} == written


@pytest.mark.parametrize("rule", [gg.BreakWalls(1), gg.DayAndNight(1), Lamp()], ids=repr)
def test_with_many_edges_between_layers_none_is_long_or_hides_another(rule):
    lines = segments(gg.plot_state_graph(gg.Grid(noise((6, 7), 0.4, 1)), rule))
    assert np.hypot(*(lines[:, 1] - lines[:, 0]).T).min() > 0.1
    assert np.hypot(*(lines[:, 1] - lines[:, 0]).T).max() < 1.01
    assert len(np.unique(lines.mean(axis=1).round(1), axis=0)) == len(lines)


def test_a_route_is_numbered_where_it_leaves_a_layer_and_where_it_carries_on():
    grid, rule = gg.Grid(["01010"] * 7), gg.BreakWalls(2)
    ax = gg.plot_state_graph(grid, rule, route=gg.shortest_path(grid, rule))
    assert sorted(text.get_text() for text in ax.texts if text.get_weight() == "bold") == ["1", "1", "2", "2"]


@pytest.mark.parametrize("rule", [*RULES, Lamp()], ids=repr)
def test_a_graph_counts_each_layers_edges(rule):
    graph = gg.state_graph(GRID, rule)
    edges, columns = graph.to_networkx().edges, graph_digest(graph).columns
    assert f"{len(edges)} edges" in repr(graph)
    for state, within, out in zip(graph.states, columns["edges within"], columns["edges out"], strict=True):
        stays = Counter(head[2] == state for tail, head in edges if tail[2] == state)
        assert (int(within), int(out)) == (stays[True], stays[False])


def test_looking_at_a_huge_graph_does_not_compile_it():
    graph = gg.state_graph(gg.Grid(np.zeros((1000, 1000), bool)), gg.TurnCosts())
    assert "heading up" in repr(graph) and "too large" in repr(graph)
    assert "edge_count" not in vars(graph)
    assert "77 more states" in repr(gg.state_graph(GRID, gg.BreakWalls(100)))


@pytest.mark.parametrize("rule", [gg.BreakWalls(2), gg.TurnCosts(1, 5), gg.DayAndNight(1), Lamp()], ids=repr)
def test_a_tables_rows_say_what_step_does(rule):
    table = gg.transition_table(GRID, rule)
    columns = table_digest(table).columns
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    titles = dict(zip(table.states, state_titles(rule, table.states), strict=True))

    def covers(text, name):
        text = text.replace("side step", "up, down, left, right")
        return text == "any" or (name in text) != text.startswith("any but")

    for layer, here, move, there in np.ndindex(len(titles), 2, len(table.moves), 2):
        state, step = table.states[layer], (table.moves[move], table.cells[here], table.cells[there])
        if table.possible[layer, here] and (here == there or not step[0].stays):
            names = {"move": move_title(step[0]), "from": step[1].symbol, "into": step[2].symbol}
            found = [
                (row["next state"].replace("the same", row["state"]), float(row["cost"]))
                for row in rows
                if row["state"] == titles[state]
                and all(covers(row.get(column, "any"), name) for column, name in names.items())
            ]
            outcome = rule.step(state, *step)
            assert found == ([(titles[outcome[0]], outcome[1])] if outcome else [])


def test_a_table_says_what_its_rows_leave_out():
    assert "also costs its weight" in repr(gg.transition_table(LAND, gg.Raster()))
    assert "only in: state off; state <b>$lit$." in repr(gg.transition_table(GRID, Lamp()))
    long = repr(gg.transition_table(GRID, gg.BreakWalls(999)))
    assert "and more" in long and len(long.splitlines()) < 30


@pytest.mark.parametrize("case", [*CASES, "lamp"])
def test_any_graph_or_table_shows_in_a_notebook_as_it_does_in_text(case):
    grid, rule = CASES.get(case, (GRID, Lamp()))
    graph = gg.state_graph(grid, rule, limit=9) if defines(rule, "successors") else gg.state_graph(grid, rule)
    for shown in graph, getattr(graph, "table", graph):
        page = ElementTree.fromstring(shown._repr_html_())
        assert page.find(".//b") is None
        assert "".join("".join(page.itertext()).split()) == "".join(repr(shown).split())
