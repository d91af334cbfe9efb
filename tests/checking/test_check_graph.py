"""check_graph: a right graph passes however it is written, and a planted fault is the one that is named."""

import json
import math
import pickle
import random
from functools import partial
from itertools import pairwise, product
from operator import add
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from effort import slow
from scipy import sparse
from scipy.sparse import csgraph

import gridgraph as gg
from gridgraph.checker.graphs.built import BuiltGraph
from gridgraph.graph.walkers import walker_for
from gridgraph.problems import PROBLEMS

ONE_WALL = gg.BreakWalls(1)
SIDES = ((0, 1), (1, 0), (0, -1), (-1, 0))
QUICK = 0.01  # Seconds. A check still tries its least number of each kind of input.


def check_fault(build, rule=ONE_WALL, position=None, **options):
    """With a budget that a loaded machine cannot use up."""
    report = gg.check_graph(build, rule, position, 500, **options)
    assert report.verdict == "wrong answer" and report.minimal
    return report


def words(report):
    return " ".join(str(report).split())


# The graph of any rule as a dict of edges, and the ways in which people write one.


def edges_of(rule, grid, start):
    walker = walker_for(grid, rule)
    queue, edges = [walker.first(start)], {}
    seen = set(queue)
    for node in queue:
        for head, weight in walker.steps(node, 0):
            edges[node, head] = min(weight, edges.get((node, head), weight))
            if head not in seen:
                seen.add(head)
                queue.append(head)
    return edges, queue


def flat(node):
    return (*node[0], node[1])


def plain(edges, source, targets, kind=nx.DiGraph):
    graph = kind()
    graph.add_weighted_edges_from((flat(tail), flat(head), weight) for (tail, head), weight in edges.items())
    return graph, flat(source), list(map(flat, targets))


def parallel(edges, source, targets):
    graph, source, targets = plain(edges, source, targets, nx.MultiDiGraph)
    graph.add_weighted_edges_from(
        [(tail, head, weight + 7) for tail, head, weight in graph.edges(data="weight")]
    )
    return graph, source, tuple(targets)


def with_super_ends(edges, source, targets):
    graph, source, targets = plain(edges, source, targets)
    graph.add_weighted_edges_from([("in", source, 0), *((target, "out", 0) for target in targets)])
    return graph, "in", "out"


def nested(edges, source, targets):
    return nx.DiGraph((*pair, {"weight": weight}) for pair, weight in edges.items()), source, set(targets)


def split(edges, source, targets):
    """A move is free, and is paid for on the cell that it enters."""
    graph = nx.DiGraph()
    for (tail, head), weight in edges.items():
        gate = (*flat(head), "from", tail)
        graph.add_weighted_edges_from([(flat(tail), gate, 0), (gate, flat(head), weight)])
    return graph, flat(source), map(flat, targets)


class Numbered:
    """A matrix whose nodes are numbered as they are met."""

    def __call__(self, edges, source, targets):
        self.nodes = list(dict.fromkeys([source, *(node for pair in edges for node in pair), *targets]))
        numbers = {node: number for number, node in enumerate(self.nodes)}
        rows, cols = ([numbers[pair[end]] for pair in edges] for end in (0, 1))
        matrix = sparse.coo_array((list(edges.values()), (rows, cols)), (len(numbers),) * 2, np.float32)
        return matrix, 0, np.array([numbers[target] for target in targets], int)

    def position(self, node, grid):
        return self.nodes[node][0]


STYLES = [plain, parallel, with_super_ends, nested, split, Numbered()]


def build_of(rule, style, change=lambda edges, grid: edges):
    def build(grid, start, goal):
        edges, nodes = edges_of(rule, grid, start)
        targets = [node for node in nodes if node[0] == goal and rule.accepts(node[1])]
        return style(change(edges, grid), nodes[0], targets)

    return build


class Uphill(gg.Rule):
    def weight(self, move, here, there):
        return 1.5 + there.row


class Limping(gg.Rule):
    initial = False

    def successors(self, grid, here, state, cost):
        for there in grid.neighbours(here):
            if not grid.walls[there]:
                yield there, not state, cost + 1 + state


RULES = [
    ONE_WALL,
    gg.TurnCosts(),
    gg.KeysAndDoors("a"),
    gg.Octile(),
    gg.FewestWalls(),
    gg.Terrain(),
    gg.DayAndNight(1),
    gg.BreakWalls(1, unbreakable="#"),
    gg.BreakWalls(0, moves=(*gg.FOUR, gg.Portal("p"))),
    gg.BreakWalls(1, moves=gg.SIX),
    Uphill(),
    Limping(),
    gg.Raster(),
]


@pytest.mark.parametrize(
    ("rule", "style"),
    [
        (rule, style) if number == column == 0 else slow(rule, style)
        for number, rule in enumerate(RULES)
        for column, style in enumerate(STYLES)
        if number % 3 == column % 3
    ],
)
def test_a_right_graph_passes(rule, style):
    assert gg.check_graph(build_of(rule, style), rule, getattr(style, "position", None), QUICK)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in PROBLEMS if PROBLEMS[name].rule])
def test_a_right_graph_passes_on_each_problem_of_the_catalogue(name):
    problem = PROBLEMS[name]

    def build(grid, start, goal, k=None):
        """One edge for each cheapest way to a goal, which serves where costs depend on the time too."""
        rule, graph = problem.rule_for(gg.problems.Case(grid, k, start, goal)), nx.DiGraph()
        for end in goal if isinstance(goal, list) else [goal]:
            if (cost := gg.distance(grid, rule, start, end, limit=10**15)) is not None:
                graph.add_edge(start, (*end, "end"), weight=cost)
        return graph, start, [node for node in graph if node != start]

    assert gg.check_graph(build, name, budget=QUICK)


def planted(mistake, random):
    """A change to the edges that make one move, perhaps only from one row, or into one kind of cell."""
    offset, only = random.choice(SIDES[:2]), random.choice(["any", "any", "lower rows", "floor"])
    is_heavier = random.random() < 0.5

    def is_chosen(tail, head, grid):
        is_move = tuple(np.subtract(head[0], tail[0])[-2:]) == offset
        return (
            is_move and {"any": True, "lower rows": tail[0][-2] > 0, "floor": not grid.walls[head[0]]}[only]
        )

    def change(edges, grid):
        chosen = {pair: weight for pair, weight in edges.items() if is_chosen(*pair, grid)}
        if mistake == "missing-edge":
            return {pair: weight for pair, weight in edges.items() if pair not in chosen}
        if mistake == "wrong-weight":
            return edges | {
                pair: weight + 0.25 if is_heavier or not weight else weight / 2
                for pair, weight in chosen.items()
            }
        leaps = {
            (tail, head): 0
            for tail, middle in chosen
            for other, head in edges
            if other == middle and abs(np.subtract(head[0], tail[0])).max() == 2
        }
        return leaps | edges

    return change


@pytest.mark.parametrize("seed", [seed if seed % 10 == 0 else slow(seed) for seed in range(117)])
def test_the_edge_that_is_named_is_one_that_was_planted(seed):
    choose = random.Random(seed)
    rule, style = RULES[seed // 3 % len(RULES)], choose.choice(STYLES)
    mistake = ("extra-edge", "missing-edge", "wrong-weight")[seed % 3]
    wrong = build_of(rule, style, change := planted(mistake, choose))
    report = check_fault(wrong, rule, getattr(style, "position", None), seed=seed)
    assert report.mistake == mistake, str(report)
    grid, (start, (goal,)) = report.trial.case.grid, report.problem.ends(report.trial.case)
    right = edges_of(rule, grid, start)[0]
    faulty = {pair for pair, _ in right.items() ^ change(right, grid).items()}
    wrong(grid, start, goal)  # So that Numbered has this map's numbers.
    nodes = [node if node is None else unstyled(node, style, len(start)) for node in report.edge]
    if mistake == "missing-edge":
        assert (nodes[0], report.edge_cells[1]) in {(tail, head[0]) for tail, head in faulty}, str(report)
    else:
        gates = {
            (node[-1], (node[:-3], node[-3])) for node in report.edge if style is split and "from" in node
        }
        assert faulty & {*pairwise(nodes), *gates}, str(report)


def unstyled(node, style, axes):
    if isinstance(style, Numbered):
        return style.nodes[node]
    return node if style is nested or isinstance(node, str) else (node[:axes], node[axes])


# The layers of BreakWalls, written by hand.


def layers(grid, start, goal, k=1, onward=lambda used, wall, move: used + wall):
    graph = nx.DiGraph()
    for (row, col), used, move in (
        (cell, used, move) for cell in np.ndindex(grid.shape) for used in range(k + 1) for move in SIDES
    ):
        there = row + move[0], col + move[1]
        if 0 <= there[0] < grid.shape[0] and 0 <= there[1] < grid.shape[1]:
            after = onward(used, int(grid.walls[there]), move)
            if after <= k:
                graph.add_edge((row, col, used), (*there, after), weight=1)
    return graph, (*start, 0), [(*goal, used) for used in range(k + 1)]


def edited(edit, **options):
    def build(grid, start, goal):
        return edit(*layers(grid, start, goal, **options))

    return build


def with_free_descents(graph, source, targets):
    """A break may be thrown away, so that the last layer alone is the target."""
    graph.add_node(source)
    top = targets[-1][2]
    descents = [((row, col, used), (row, col, used + 1), 0) for row, col, _ in graph for used in range(top)]
    graph.add_weighted_edges_from(descents)
    return graph, source, targets[-1]


@pytest.mark.parametrize(
    ("onward", "mistake", "edge"),
    [
        (lambda used, wall, move: wall and used + 1, "extra-edge", ((0, 1, 1), (0, 2, 0))),
        (lambda used, wall, move: used + wall * (move != (0, 1)), "extra-edge", ((0, 0, 0), (0, 1, 0))),
        (lambda used, wall, move: min(used + wall, 1), "extra-edge", ((0, 1, 1), (0, 2, 1))),
        (lambda used, wall, move: used + 1 if wall else 1, "missing-edge", ((0, 0, 0), None)),
    ],
    ids=["floor gives the break back", "one move is not counted", "the count stops", "floor takes the break"],
)
def test_an_edge_into_the_wrong_layer_is_blamed_and_not_the_right_one_after_it(onward, mistake, edge):
    strip = gg.Problem("strip", ONE_WALL, cells=(1, 30))
    report = check_fault(partial(layers, onward=onward), strip)
    turned = tuple(node and (node[1], node[0], node[2]) for node in edge)
    assert report.mistake == mistake and report.edge in (edge, turned), str(report)


@pytest.mark.parametrize("style", [plain, slow(nested), slow(with_super_ends)])
@pytest.mark.parametrize("rule", [gg.TurnCosts(), slow(gg.LimitedJumps(1))])
def test_an_edge_that_forgets_to_change_the_state_is_blamed(rule, style):
    def forgetful(edges, grid):
        tails = {tail for tail, _ in edges}
        return {
            (
                tail,
                (head[0], tail[1]) if head[0][1] > tail[0][1] and (head[0], tail[1]) in tails else head,
            ): weight
            for (tail, head), weight in edges.items()
        }

    report = check_fault(build_of(rule, style, forgetful), rule)
    tail, head = (unstyled(node, style, 2) for node in report.edge)
    assert report.mistake == "extra-edge" and head[0][1] > tail[0][1] and head[1] == tail[1], str(report)


def test_a_missing_portal_is_not_blamed_on_the_way_to_it():
    rule = gg.BreakWalls(0, moves=(*gg.FOUR, gg.Portal("p")))
    report = check_fault(partial(layers, k=0), rule)
    assert [report.trial.case.grid.symbol(*cell) for cell in report.edge_cells] == ["p", "p"]


@pytest.mark.slow
def test_free_edges_between_layers_pass_and_are_not_blamed():
    assert gg.check_graph(edited(with_free_descents), ONE_WALL, budget=QUICK)
    report = check_fault(edited(with_free_descents, k=2))
    assert report.mistake == "extra-edge" and [node[2] for node in report.edge] == [1, 2]


@pytest.mark.slow
def test_an_edge_may_stand_for_several_moves():
    def build(grid, start, goal):
        graph = nx.grid_2d_graph(*grid.shape)
        graph.remove_nodes_from(map(tuple, np.argwhere(grid.walls)))
        stops = [node for node in graph if sum(node) % 2 == 0 or node == goal]
        near = {node: nx.single_source_shortest_path_length(graph, node, 2) for node in stops}
        coarse = nx.Graph((a, b, {"weight": near[a][b]}) for a in stops for b in stops if b in near[a])
        if (0, 2) in coarse and (0, 4) in coarse:
            coarse.add_edge((0, 2), (0, 4), weight=2)
        return coarse, start, goal

    report = check_fault(build, gg.BreakWalls(0))
    assert (report.mistake, report.edge) == ("extra-edge", ((0, 2), (0, 4)))


def test_a_wait_is_an_edge_or_a_weight():
    class Blinking(gg.Rule):
        """A wall can be entered only after an even number of moves."""

        moves, initial = (*gg.FOUR, gg.WAIT), False

        def step(self, is_odd, move, here, there):
            return None if there.wall and is_odd else (not is_odd, 1)

    def timeless(grid, start, goal):
        return nx.grid_2d_graph(*grid.shape), start, goal

    def restless(edges, grid):
        return {(tail, head): weight for (tail, head), weight in edges.items() if tail[0] != head[0]}

    assert check_fault(timeless, Blinking()).mistake == "extra-edge"
    report = check_fault(build_of(Blinking(), plain, restless), Blinking())
    assert report.mistake == "missing-edge" and len(set(report.edge_cells)) == 1 and "a wait" in words(report)
    hasty = build_of(gg.DayAndNight(1), plain, lambda edges, grid: dict.fromkeys(edges, 1))
    assert check_fault(hasty, gg.DayAndNight(1)).mistake == "wrong-weight"  # Its waits are part of its moves.


@pytest.mark.slow
def test_a_turn_may_be_an_edge_on_one_cell():
    def build(grid, start, goal, turn=1):
        graph = nx.DiGraph()
        for cell, move in product(np.ndindex(grid.shape), SIDES):
            graph.add_weighted_edges_from(((*cell, move), (*cell, other), turn) for other in SIDES)
            if (there := tuple(map(add, cell, move))) in grid.neighbours(cell) and not grid.walls[there]:
                graph.add_edge((*cell, move), (*there, move), weight=1)
        graph.add_weighted_edges_from(("start", (*start, move), 0) for move in SIDES)
        return graph, "start", [(*goal, move) for move in SIDES]

    assert gg.check_graph(build, gg.Problem("small", gg.TurnCosts(), sides=(1, 7)), budget=QUICK)
    report = check_fault(partial(build, turn=2), gg.TurnCosts())
    turn, turned, _ = report.edge
    assert report.mistake == "wrong-weight" and turn[:2] == turned[:2]


def test_wrong_targets_and_sources_are_not_blamed_on_an_edge():
    report = check_fault(edited(lambda graph, source, targets: (graph, source, targets[0])))
    assert (report.mistake, report.edge) == ("missing-target", None) and ", 1) should be a target" in words(
        report
    )
    report = check_fault(edited(lambda graph, source, targets: (graph, source, source)))
    assert (report.mistake, report.edge) == ("wrong-ends", None)

    class Breaker(gg.BreakWalls):
        def accepts(self, state):
            return state == 1

    assert check_fault(layers, Breaker(1)).mistake == "extra-target"

    def sunk(graph, source, targets, layers=(0, 1)):
        graph.add_weighted_edges_from((targets[layer], "sink", 0) for layer in layers)
        return graph, source, "sink"

    report = check_fault(edited(sunk), Breaker(1))
    assert (report.mistake, report.edge) == ("extra-edge", ((0, 0, 0), "sink"))
    report = check_fault(edited(partial(sunk, layers=[1])))
    assert (report.mistake, report.edge) == ("missing-edge", ((0, 0, 0), "sink"))


@pytest.mark.parametrize(
    ("order", "problem"),
    [((2, 0, 1), ONE_WALL), ((1, 0, 2), ONE_WALL), ((1, 0, 2), gg.Problem("square", ONE_WALL, square=True))],
)
def test_no_edge_is_named_if_the_nodes_are_not_where_they_seem(order, problem):
    def renamed(graph, source, targets):
        def name(node):
            return tuple(node[index] for index in order)

        return nx.relabel_nodes(graph, name), name(source), list(map(name, targets))

    report = check_fault(edited(renamed, k=2), problem)
    assert report.edge is None and "position=" in str(report)
    report = check_fault(
        edited(renamed, k=2), problem, lambda node, grid: [node[order.index(at)] for at in (0, 1)]
    )
    assert report.mistake == "extra-edge" and report.edge[1][order.index(2)] == 2


def test_an_undirected_graph_with_no_weights_and_no_node_for_a_lone_cell():
    def build(grid, start, goal):
        lattice = nx.grid_2d_graph(*grid.shape)
        return (
            nx.Graph((a, b, {"way": "out"}) for a, b in lattice.edges if not grid.walls[a] | grid.walls[b]),
            start,
            goal,
        )

    assert gg.check_graph(build, gg.BreakWalls(0), budget=QUICK)
    assert check_fault(build, gg.FewestWalls()).mistake == "wrong-weight"


@pytest.mark.slow
def test_a_problem_gives_its_k_and_is_compared_by_cost():
    assert gg.check_graph(
        layers, gg.Problem("few", gg.BreakWalls, input="H W K; rows", k=(0, 3), prints="cells"), budget=QUICK
    )
    assert (
        check_fault(lambda grid, start, goal, k: layers(grid, start, goal), "boj-14442").mistake
        == "missing-edge"
    )
    with pytest.raises(gg.GridGraphError, match=r"\(grid, start, goal, k\)"):
        gg.check_graph(lambda grid, start, goal: layers(grid, start, goal), "boj-14442")


# Matrices.


def cell_of(node, grid):
    return divmod(node, grid.shape[1])


def matrix_of(grid, start, goal, form=lambda matrix: matrix, moves=SIDES):
    """For FewestWalls, so a step onto the floor is a stored zero."""
    numbers = np.arange(grid.walls.size).reshape(grid.shape)
    pairs = [(here, tuple(np.add(here, move))) for here in np.ndindex(grid.shape) for move in moves]
    pairs = [(here, there) for here, there in pairs if min(there) >= 0 and np.less(there, grid.shape).all()]
    ends = [[numbers[pair[end]] for pair in pairs] for end in (0, 1)]
    matrix = sparse.coo_array(([grid.walls[there] for _, there in pairs], ends), (numbers.size,) * 2, float)
    return form(matrix), numbers[start], numbers[goal]


@pytest.mark.parametrize("form", ["coo", "csr", "csc", "lil", "dok", "dia", "bsr"])
@pytest.mark.parametrize("dtype", [bool, np.uint8, np.float32, float])
def test_a_matrix_is_read_as_scipy_searches_it(form, dtype):
    random = np.random.default_rng(5)
    for kind in [sparse.coo_array, sparse.coo_matrix] * 5:
        ends = random.integers(6, size=(2, 14)).astype(np.int32)  # The oldest scipy searches no other.
        matrix = kind((random.integers(3, size=14).astype(dtype), ends), (6, 6))
        best = BuiltGraph((matrix.asformat(form), 0, 5), gg.Grid(["000"] * 2), cell_of).best
        assert (best.cost if best else math.inf) == csgraph.dijkstra(matrix.asformat(form), indices=0)[5]


def test_the_traps_of_scipy_are_named():
    assert gg.check_graph(matrix_of, gg.Problem("small", gg.FewestWalls(), sides=(1, 5)), cell_of, QUICK)
    report = check_fault(
        partial(matrix_of, form=lambda matrix: matrix + 0 * matrix), gg.FewestWalls(), cell_of
    )
    assert (report.mistake, report.edge) == ("missing-edge", (0, None)) and "loses a zero" in words(report)
    report = check_fault(partial(matrix_of, moves=SIDES * 2), gg.FewestWalls(), cell_of)
    assert (report.mistake, report.edge) == ("wrong-weight", (0, 1)) and "2 entries" in words(report)


# What is refused.


def one_edge(*others, **data):
    return lambda grid, start, goal: (nx.DiGraph([(start, (9, 9), data), *others]), start, goal)


@pytest.mark.parametrize(
    ("build", "position", "message"),
    [
        (one_edge(wieght=2), None, "'wieght' and no 'weight'"),
        (one_edge(((1, 1), (2, 2)), weight=2), None, r"\(1, 1\) -> \(2, 2\) has no 'weight'"),
        (one_edge(weight=-1), None, r"\(0, 0\) -> \(9, 9\) weighs -1"),
        (one_edge(weight=np.nan), None, "weighs nan"),
        (one_edge(weight="1"), None, "weighs '1'"),
        (one_edge(weight=None), None, "weighs None"),
        (lambda *_: (sparse.csr_array([[0, -2], [0, 0]]), 0, 1), cell_of, "0 -> 1 weighs -2"),
        (partial(matrix_of, form=lambda matrix: matrix.toarray()), cell_of, "dense array"),
        (matrix_of, None, "pass position="),
        (lambda *_: (nx.path_graph(3), 0, 2), None, "pass position="),
        (lambda *_: (sparse.eye_array(2, 3), 0, 1), cell_of, "square"),
        (lambda *_: (sparse.eye_array(2), 0, [-1]), cell_of, "from 0 to 1, not -1"),
        (lambda *_: (sparse.eye_array(2), (0, 0), 1), cell_of, "from 0 to 1"),
        (lambda *_: (nx.grid_2d_graph(2, 2), [0, 0], (1, 1)), None, "one node"),
        (lambda *_: ({}, 0, 0), None, "networkx graph or a scipy"),
        (lambda *_: nx.path_graph(3), None, r"\(graph, source, targets\)"),
        (lambda *_: None, None, r"\(graph, source, targets\)"),
        (lambda grid: None, None, r"\(grid, start, goal\)"),
        (nx.DiGraph(), None, r"\(grid, start, goal\)"),
        (matrix_of, lambda node: node, r"\(node, grid\)"),
        (matrix_of, lambda node, grid: node, r"\(row, col\) or None"),
        (matrix_of, lambda node, grid: node[0], "return None"),
    ],
)
def test_what_cannot_be_read_is_refused(build, position, message):
    with pytest.raises(gg.GridGraphError, match=message):
        gg.check_graph(build, ONE_WALL, position)


def test_a_problem_needs_a_rule_and_a_budget_a_length():
    with pytest.raises(gg.GridGraphError, match="no rule"):
        gg.check_graph(layers, gg.Problem("count", answer=lambda case: case.size))
    with pytest.raises(gg.GridGraphError, match="budget"):
        gg.check_graph(layers, ONE_WALL, budget=0)


def test_a_build_that_raises_is_a_crash_on_the_smallest_map(capsys):
    def build(grid, start, goal):
        print("building")
        return layers(grid, start, goal, 1 // (grid.shape[0] < 3))

    report = gg.check_graph(build, ONE_WALL)
    assert (report.verdict, report.input, report.edge) == ("crash", "3 1\n0\n0\n0\n", None)
    assert "ZeroDivisionError" in str(report) and not capsys.readouterr().out


# The report.


@pytest.mark.parametrize("rule", [ONE_WALL, slow(gg.BreakWalls(1, moves=gg.SIX))])
def test_the_edge_is_drawn_in_text_in_a_notebook_and_in_a_picture(rule):
    def labelled(edges, source, targets):
        graph, source, targets = plain(edges, source, targets)
        graph.add_node(source)
        return (
            nx.relabel_nodes(graph, lambda node: (*node, "<$b>")),
            (*source, "<$b>"),
            [(*node, "<$b>") for node in targets],
        )

    report = check_fault(build_of(gg.BreakWalls(2, moves=rule.moves), labelled), rule)
    assert isinstance(report, gg.CheckReport) and "(1)" in str(report) and "[1]" in str(report)
    assert json.loads(json.dumps(report.to_json()))["edge"] == list(map(repr, report.edge))
    assert pickle.loads(pickle.dumps(report)).edge == report.edge
    page = ElementTree.fromstring(report._repr_html_())
    assert any(len(group) for group in page.iterfind(".//*[@class='edge']")) and "<$b>" in "".join(
        page.itertext()
    )
    pytest.importorskip("matplotlib")
    assert report.plot().patches
