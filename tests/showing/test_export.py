"""Each format is read back by a reader that shares nothing with its writer, and then solved."""

import json
import os
import re
import shutil
import stat
import subprocess
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pydot
import pytest
from effort import a_quarter
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_rules import Flat, Tolls, drawn_rules, maps
from scipy.io import mmread
from scipy.sparse import csgraph, load_npz
from wide_cases import CASES

import gridgraph as gg
from gridgraph.io import graph_files

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pydot")

GRID = gg.Grid(["0110", "0010", "1110"])
PLACE = ("level", "row", "col", "state", "portal")
WITH_ATTRIBUTES = [".graphml", ".gexf", ".dot"]
SUFFIXES = [*WITH_ATTRIBUTES, ".mtx", ".npz", ".gr"]


def read_graphml(path):
    root = ElementTree.parse(path).getroot()
    assert root.find("{*}graph").get("edgedefault") == "directed"
    names = {key.get("id"): key.get("attr.name") for key in root.findall("{*}key")}

    def data(element):
        return {names[item.get("key")]: item.text or "" for item in element}

    edges = [(e.get("source"), e.get("target"), data(e)["weight"]) for e in root.findall(".//{*}edge")]
    return {node.get("id"): data(node) for node in root.findall(".//{*}node")}, edges


def read_gexf(path):
    root = ElementTree.parse(path).getroot()
    assert root.find("{*}graph").get("defaultedgetype") == "directed"
    names = {key.get("id"): key.get("title") for key in root.findall(".//{*}attribute")}
    nodes = {
        node.get("id"): {names[item.get("for")]: item.get("value") for item in node.find("{*}attvalues")}
        for node in root.findall(".//{*}node")
    }
    return nodes, [(e.get("source"), e.get("target"), e.get("weight")) for e in root.findall(".//{*}edge")]


def read_dot(path):
    (graph,) = pydot.graph_from_dot_file(path, encoding="utf-8")
    assert graph.get_type() == "digraph"
    nodes = {
        node.get_name(): {name: json.loads(node.get(name)) for name in PLACE if node.get(name)}
        for node in graph.get_nodes()
    }
    return nodes, [
        (e.get_source(), e.get_destination(), e.get("weight").strip('"')) for e in graph.get_edges()
    ]


def read_mtx(path):
    banner, *lines = path.read_text("ascii").splitlines()
    assert banner.split()[2::2] == ["coordinate", "general"]
    size, *entries = (line.split() for line in lines if not line.startswith("%"))
    assert int(size[2]) == len(entries)
    return {}, [(int(tail) - 1, int(head) - 1, cost) for tail, head, cost in entries]


def read_npz(path):
    with np.load(path) as saved:
        tails = np.arange(saved["shape"][0]).repeat(np.diff(saved["indptr"]))
        return {}, list(zip(tails, saved["indices"], saved["data"], strict=True))


def read_gr(path):
    problem, *arcs = (line.split() for line in path.read_text("ascii").splitlines() if line[0] != "c")
    assert problem[:2] == ["p", "sp"] and int(problem[3]) == len(arcs)
    return {}, [(int(tail) - 1, int(head) - 1, int(cost)) for _, tail, head, cost in arcs]


def read(path):
    """({node: attributes}, {(tail, head): cost}), with nodes from 0."""
    nodes, edges = globals()[f"read_{path.suffix[1:]}"](path)
    return {int(node): data for node, data in nodes.items()}, {
        (int(u), int(v)): float(w) for u, v, w in edges
    }


def solve(edges, graph, start, goal, rule):
    digraph = nx.DiGraph((*ends, {"weight": cost}) for ends, cost in edges.items())
    digraph.add_node(source := graph.node(*start, rule.initial))
    costs = nx.single_source_dijkstra_path_length(digraph, source)
    ends = [graph.node(*goal, state) for state in graph.states if rule.accepts(state)]
    return min((costs[node] for node in ends if node in costs), default=None)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(
    "rule", [gg.BreakWalls(1), gg.FewestWalls(), Tolls(), gg.DayAndNight(1), Flat(0)], ids=repr
)
def test_each_format_holds_every_edge_and_solves(tmp_path, suffix, rule):
    graph, path = gg.state_graph(GRID, rule), tmp_path / f"graph{suffix}"
    assert graph.write(path) == (graph.node_count, graph.edge_count)
    nodes, edges = read(path)
    expected = {(graph.node(*u), graph.node(*v)): w for u, v, w in graph.to_networkx().edges(data="weight")}
    assert edges == expected
    assert solve(edges, graph, GRID.start, GRID.goal, rule) == gg.distance(GRID, rule)
    assert len(nodes) == graph.node_count * (suffix in WITH_ATTRIBUTES)
    for node, data in nodes.items():
        row, col, state = graph.locate(node)
        assert (int(data["row"]), int(data["col"]), data["state"].lower()) == (row, col, str(state).lower())


@settings(max_examples=60)
@given(maps(side=4), drawn_rules, st.sampled_from([".graphml", ".gexf", ".mtx", ".npz"]))
def test_the_reachable_part_of_any_rule_is_exact_and_solves(tmp_path, case, rule, suffix):
    cells, start, goal = case
    grid, path = gg.Grid(cells), tmp_path / f"graph{suffix}"
    graph = gg.state_graph(grid, rule)
    whole = graph.to_networkx()
    part = whole.subgraph({(*start, 0), *nx.descendants(whole, (*start, 0))})
    assert graph.write(path, reachable_from=start) == (len(part), len(part.edges))
    nodes, edges = read(path)
    assert edges == {(graph.node(*u), graph.node(*v)): w for u, v, w in part.edges(data="weight")}
    assert set(nodes) == {graph.node(*node) for node in part if suffix in WITH_ATTRIBUTES}
    assert solve(edges, graph, start, goal, rule) == pytest.approx(gg.distance(grid, rule, start, goal))


def costs_by_library(path, source):
    """The least cost to each node, from 0, by the library that a user would read the file with."""
    if path.suffix in (".mtx", ".npz"):
        matrix = (mmread if path.suffix == ".mtx" else load_npz)(path)
        return dict(enumerate(csgraph.dijkstra(matrix, indices=source)))
    if path.suffix in (".graphml", ".gexf"):
        digraph = getattr(nx, f"read_{path.suffix[1:]}")(path, node_type=int)
    else:
        digraph = nx.DiGraph((*ends, {"weight": cost}) for ends, cost in read(path)[1].items())
    return nx.single_source_dijkstra_path_length(digraph, source)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("name", a_quarter(CASES))
def test_the_wider_model_in_each_format(tmp_path, name, suffix):
    grid, rule = CASES[name]
    graph, path = gg.state_graph(grid, rule), tmp_path / f"graph{suffix}"
    if suffix == ".gr" and not isinstance(gg.distance(grid, rule), int):
        with pytest.raises(gg.GridGraphError, match="whole costs"):
            graph.write(path)
        return
    graph.write(path, reachable_from=grid.start)
    costs = costs_by_library(path, graph.node(*grid.start, rule.initial))
    at_goal = [cost for node, cost in costs.items() if graph.locate(node)[:-1] == grid.goal]
    assert min(at_goal) == pytest.approx(gg.distance(grid, rule))
    nodes = read(path)[0]
    assert set(nodes) == (set(costs) if suffix in WITH_ATTRIBUTES else set())
    for node, data in nodes.items():
        written = [str(data[name]) for name in PLACE if name in data]
        assert written == [str(part) for part in graph.locate(node) if part != "portal"]


@pytest.mark.parametrize("name", ["levels", "portals between levels", "successors", "successors on levels"])
def test_the_comments_say_where_each_node_is(tmp_path, name):
    graph, path = gg.state_graph(*CASES[name]), tmp_path / "graph.gr"
    graph.write(path)
    text = path.read_text()
    formula = re.search(r"node = (.*), with", text)
    for node in range(graph.cell_node_count):
        *position, state = graph.locate(node)
        place = dict(
            zip(PLACE[3 - len(position) : 3], position, strict=True), layer=graph.states.index(state)
        )
        if formula:
            assert eval(formula[1], place) == node + 1
        else:
            assert f"node {node + 1}: {', '.join(f'{axis} {at}' for axis, at in place.items())}\n" in text
    assert (f"Nodes from {graph.cell_node_count + 1} on belong to portals" in text) == ("portals" in name)


@pytest.mark.skipif(not shutil.which("neato"), reason="Graphviz is not installed")
@pytest.mark.parametrize("name", ["levels", "portals between levels"])
def test_graphviz_gives_each_node_a_place_of_its_own(tmp_path, name):
    graph = gg.state_graph(*CASES[name])
    graph.write(tmp_path / "graph.dot")
    plain = subprocess.check_output(["neato", "-n", "-Tplain", tmp_path / "graph.dot"], text=True)
    assert len(set(re.findall(r"^node \S+ (\S+ \S+)", plain, re.MULTILINE))) == graph.node_count


def test_a_weight_that_a_file_would_round_is_refused(tmp_path):
    heavy = gg.combine(gg.Raster(charge="entered"), Flat(2**52 + 1))
    with pytest.raises(gg.GridGraphError, match="would round"):
        gg.state_graph(gg.Grid.from_costs([[1, 2**52]]), heavy).write(tmp_path / "graph.mtx")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_graph_with_no_edges(tmp_path, suffix):
    gg.state_graph(gg.Grid(["0"]), gg.BreakWalls(0)).write(tmp_path / f"one{suffix}")
    assert read(tmp_path / f"one{suffix}")[1] == {}


@pytest.mark.skipif(not shutil.which("dijkstra"), reason="Graphviz is not installed")
@pytest.mark.parametrize(
    "rule",
    [gg.BreakWalls(1), gg.FewestWalls(), gg.Octile(), gg.TurnCosts(0.5, 10**9)]
    + [Flat(cost) for cost in (0, 1e-3, 9999, 2 * 10**8, 2**31 - 1, 2**45 + 1, 123456789.25, 1e200)],
    ids=repr,
)
@pytest.mark.slow
def test_graphviz_lays_out_any_costs_and_finds_the_distances(tmp_path, rule):
    graph, path = gg.state_graph(GRID, rule), tmp_path / "graph.dot"
    graph.write(path)
    for layout in ["dot"], ["neato", "-n"]:
        drawn = subprocess.run([*layout, "-Tplain", path], capture_output=True, text=True, check=True)
        assert (drawn.stdout.count("\nedge "), drawn.stderr) == (graph.edge_count, "")
    assert sorted(read(path)[1].values()) == sorted(graph.to_scipy().data)
    printer = 'N [$.dist != ""] { print($.name, " ", $.dist) }'
    solved = subprocess.check_output(["dijkstra", "-d", "0", path])
    lines = subprocess.check_output(["gvpr", printer], input=solved).splitlines()
    found = {graph.locate(int(node)): float(cost) for node, cost in map(bytes.split, lines)}
    expected = nx.single_source_dijkstra_path_length(graph.to_networkx(), graph.locate(0))
    assert found == pytest.approx(expected, rel=1e-12, abs=5e-4)  # It prints three decimals.


class Cycle(gg.Rule):
    def __init__(self, states):
        self.states, self.initial = states, states[0]

    def step(self, state, move, here, there):
        return self.states[self.states.index(state) - 1], 1e-7


@pytest.mark.parametrize("suffix", [*WITH_ATTRIBUTES, ".mtx"])
@pytest.mark.parametrize(
    "states",
    [
        ["", 'say "hi"\\', "<&>%d 한글"],
        ["a\nb", "a\\nb", "\0\x1b\ud800"],
        [None, "None", 1, "1", (np.True_, 2), frozenset()],
        [np.int64(3), 2**70],
    ],
    ids=["markup", "control", "mixed", "huge"],
)
def test_awkward_states_stay_distinct_text(tmp_path, suffix, states):
    graph, path = gg.state_graph(gg.Grid(["00"]), Cycle(states)), tmp_path / f"graph{suffix}"
    graph.write(path)
    nodes, edges = read(path)
    assert len(edges) == graph.edge_count and set(edges.values()) == {1e-7}
    written = {data["state"] for data in nodes.values()}
    assert len(written) == len(states) * (suffix in WITH_ATTRIBUTES)
    if written and states[0] == "":
        assert written == set(states)


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()], ids=repr)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, failure):
    def fail(graph, file):
        file.write(b"half")
        raise failure

    monkeypatch.setitem(graph_files.WRITERS, ".gr", fail)
    (path := tmp_path / "old.gr").write_text("precious")
    with pytest.raises(gg.GridGraphError if isinstance(failure, OSError) else KeyboardInterrupt):
        gg.state_graph(GRID, gg.BreakWalls(1)).write(path)
    assert path.read_text() == "precious"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.posix
def test_a_link_is_followed_and_permissions_are_kept(tmp_path):
    (real := tmp_path / "real").write_text("old")
    real.chmod(0o640)
    (link := tmp_path / "link.GR").symlink_to(real)
    gg.state_graph(GRID, gg.BreakWalls(1)).write(link)
    assert link.is_symlink() and "p sp" in real.read_text()
    assert stat.S_IMODE(real.stat().st_mode) == 0o640


@pytest.mark.parametrize(
    ("name", "rule", "options", "message"),
    [
        ("g.txt", Tolls(), {}, "must end in .graphml"),
        ("missing/g.gr", Tolls(), {}, "cannot write"),
        ("folder.gr", Tolls(), {}, "not a regular file"),
        ("pipe.gr", Tolls(), {}, "not a regular file"),
        ("nul\0.gr", Tolls(), {}, "NUL"),
        ("g.gr", gg.Octile(), {}, "whole costs"),
        ("g.npz", Flat(2**53 + 1), {}, "would round"),
        ("g.npz", Tolls(), {"reachable_from": (0, 1)}, "is a wall"),
        ("g.gexf", Tolls(), {}, "past the limit of 10"),
    ],
)
@pytest.mark.posix
def test_refusals_write_nothing(tmp_path, monkeypatch, name, rule, options, message):
    monkeypatch.setattr(graph_files, "MAX_XML_SIZE", 10)
    (tmp_path / "folder.gr").mkdir()
    os.mkfifo(tmp_path / "pipe.gr")
    with pytest.raises(gg.GridGraphError, match=message):
        gg.state_graph(GRID, rule).write(tmp_path / name, **options)
    assert len(list(tmp_path.iterdir())) == 2
