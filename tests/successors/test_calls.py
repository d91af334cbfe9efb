"""Every call takes a rule with successors, and what goes wrong is said clearly."""

import math
import signal
import subprocess
import sys
from fractions import Fraction
from itertools import count, repeat

import networkx as nx
import numpy as np
import pytest
from effort import slow
from successor_rules import Clock, Walk

import gridgraph as gg
from gridgraph._util import limits
from gridgraph.errors import InputError, LimitError, OutOfMemoryError, RuleError

ENGINES = ("native", "scipy", "networkx")
MAZE, SHUT = gg.Grid(["...#.", ".#...", "...#."]), gg.Grid(["..#."])


def rule_of(successors, **members):
    return type("Own", (gg.Rule,), {"successors": staticmethod(successors), **members})()


def at_second_cell(*items):
    moves = {(0, 0): [((0, 1), "s", 5)], (0, 1): items}
    return rule_of(lambda grid, here, state, cost: moves.get(here, ()))


@pytest.mark.parametrize(
    ("item", "words"),
    [
        (((0, 2), None, 4), "may not fall"),
        (((0, 2), None, 4.999), "may not fall"),
        (((0, 2), None, -math.inf), "may not fall"),
        (((0, 2), None, math.nan), "NaN"),
        (((0, 2), None, np.float32("nan")), "NaN"),
        (((0, 2), None, "6"), "whole or real number"),
        (((0, 2), None, None), "whole or real number"),
        (((0, 2), None, np.array([6, 7])), "whole or real number"),
        (((0, 2), None, 1e300), "past the limit"),
        (((0, 2), None, 10**400), "past the limit"),
        (((0, 5), None, 6), "off the 3 x 5 grid"),
        (((-1, 2), None, 6), "off the 3 x 5 grid"),
        (((0, 2**70), None, 6), "off the 3 x 5 grid"),
        (((0, 2.0), None, 6), "pair of whole numbers"),
        (((0, True), None, 6), "pair of whole numbers"),
        (((0, 0, 2), None, 6), "pair of whole numbers"),
        ((2, None, 6), "pair of whole numbers"),
        ((None, None, 6), "pair of whole numbers"),
        (((0, 2), [1], 6), "must be hashable"),
        (((0, 2), (1, {2}), 6), "must be hashable"),
        (((0, 2), 6), r"must yield \(position, state, total cost\)"),
        ((0, 2, None, 6), r"must yield \(position, state, total cost\)"),
        (None, r"must yield \(position, state, total cost\)"),
    ],
)
@pytest.mark.parametrize("wrap", [lambda rule: rule, lambda rule: gg.AtMost(1, rule)])
def test_a_bad_yield_is_refused_with_its_place(item, words, wrap):
    with pytest.raises(RuleError, match=rf"at \(0, 1\) in state .*'s'.* with cost 5, .*{words}"):
        gg.distance(MAZE, wrap(at_second_cell(((1, 0), None, 6), item)))


def test_a_failing_rule_is_named_with_its_cause():
    def divides(grid, here, state, cost):
        yield (0, 1), state, cost + 1
        yield (0, 0), state, cost + 1 // (1 - cost)

    with pytest.raises(
        RuleError, match=r"Own.successors, at \(0, 1\) .* failed: ZeroDivisionError"
    ) as caught:
        gg.distance(MAZE, rule_of(divides))
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
    for members, words in [
        ({"successors": lambda *_: None}, "returned None"),
        ({"accepts": lambda self, state: state[0]}, r"Own.accepts\(None\) failed: TypeError"),
        ({"initial": []}, "initial must be hashable"),
        ({"weight": lambda *_: 1}, "both weight and successors"),
    ]:
        with pytest.raises(RuleError, match=words):
            gg.distance(MAZE, type("Own", (Walk,), members)())


@pytest.mark.parametrize("position", [[2, 4], np.array([2, 4]), (np.uint8(2), np.int64(4))])
@pytest.mark.parametrize(
    ("total", "answer"),
    [
        (np.int64(2**62 + 1), 2**62 + 1),
        (np.uint8(9), 9),
        (10**40 + 1, 10**40 + 1),
        (np.float32(5.5), 5.5),
        (Fraction(11, 2), 5.5),
    ],
)
def test_numpy_values_become_plain_ones(position, total, answer):
    for engine in ("native", "networkx"):
        cost = gg.distance(MAZE, at_second_cell((position, None, total)), engine=engine)
        assert (cost, type(cost)) == (answer, type(answer))


def test_huge_totals_are_told_apart():
    rule = at_second_cell(
        *(((2, 4), state, 10**30 + more) for state, more in [(0, 3), (1, 2), (0, 1), (0, 4)])
    )
    assert gg.distance(MAZE, rule) == 10**30 + 1
    assert gg.distance(MAZE, rule, limit=10**30) is None
    with pytest.raises(LimitError, match="no longer exact"):
        gg.distance(MAZE, rule, engine="scipy")


def test_an_infinite_total_forbids_the_move():
    assert gg.distance(MAZE, at_second_cell(((2, 4), None, math.inf))) is None


@pytest.mark.parametrize("engine", ENGINES)
def test_an_endless_rule_stops_at_the_goal_the_limit_or_the_count(engine):
    assert gg.shortest_path(MAZE, Clock(), engine=engine).states == tuple(range(9))
    assert gg.distance(SHUT, Clock(), limit=50, engine=engine) is None
    assert gg.distance_field(SHUT, Clock(), limit=50, engine=engine).tolist() == [[8, 9, np.inf, np.inf]]
    with pytest.raises(LimitError, match=r"reached 1,000 states of Clock.*max_states="):
        gg.distance(SHUT, Clock(), engine=engine, max_states=1000)


@pytest.mark.parametrize(
    "call",
    [
        *(gg.distance, gg.shortest_path, gg.distance_field, gg.state_fields),
        *(gg.state_graph, gg.cross_validate, gg.compare),
        lambda grid, rule, **most: gg.tradeoff(grid, rule=rule, most=0, **most),
        lambda grid, rule, **most: gg.distance_many([grid], rule, **most),
        lambda grid, rule, **most: gg.distance_pairs(grid, rule, [(0, 0)], [(0, 3)], **most),
    ],
)
def test_every_call_takes_max_states(call, monkeypatch):
    monkeypatch.setattr(limits, "DEFAULT_MAX_STATES", 300)
    with pytest.raises(LimitError, match="reached 300 states"):
        call(SHUT, Clock())
    with pytest.raises(LimitError, match="reached 700 states"):
        call(SHUT, Clock(), max_states=700)
    with pytest.raises(InputError, match="max_states must be a whole number"):
        call(SHUT, Clock(), max_states="many")


def test_one_call_that_never_ends_is_stopped_too():
    with pytest.raises(LimitError, match="reached 500 states"):
        gg.distance(SHUT, rule_of(lambda *_: (((0, 0), state, 1) for state in count())), max_states=500)


@pytest.mark.skipif(sys.platform != "linux", reason="it sets an address-space limit")
@pytest.mark.parametrize("size", [slow(10**3), 10**6])
@pytest.mark.posix
def test_large_states_are_stopped_before_memory_runs_out(size):
    script = f"""
import resource, psutil, gridgraph as gg
class Hoard(gg.Rule):
    def successors(self, grid, here, state, cost):
        yield here, cost.to_bytes({size}), cost + 1
gg.distance, gg.Grid
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 5 * 10**8,) * 2)
try:
    gg.distance(gg.Grid([".."]), Hoard())
except gg.GridGraphError as error:
    print(type(error).__name__, error)
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.startswith("OutOfMemoryError the search is running out of memory")


def test_memory_is_watched_while_some_is_left(monkeypatch):
    monkeypatch.setattr(limits, "used_memory", count(0, 10**9).__next__)
    monkeypatch.setattr(limits, "available_memory", lambda: 9 * 10**8)
    with pytest.raises(OutOfMemoryError, match="states of Clock; make each state smaller"):
        gg.distance(SHUT, Clock())


@pytest.mark.skipif(sys.platform == "win32", reason="it needs an interval timer")
@pytest.mark.parametrize("rule", [Clock(), rule_of(lambda *_: repeat(((0, 0), None, 1)))])
@pytest.mark.posix
def test_an_interrupt_is_heard(rule):
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
            gg.distance(SHUT, rule)
    finally:
        signal.signal(signal.SIGVTALRM, before)


@pytest.mark.parametrize("engine", ENGINES)
def test_batches_and_ends(engine):
    grids = np.array([[[0, 0], [1, 0]], [[0, 1], [1, 0]]])
    assert gg.distance_many(grids, Walk(2), engine=engine).tolist() == [4, np.inf]
    pairs = gg.distance_pairs(MAZE, Walk(), [(0, 0), (0, 0), (2, 4)], [(0, 1), (2, 4), (2, 4)], engine=engine)
    assert pairs.tolist() == [1, 6, 0]
    assert gg.distance(MAZE, Walk(), (1, 2), gg.BORDER, engine=engine) == 1
    assert gg.shortest_path(MAZE, Walk(), gg.ANYWHERE, engine=engine).moves == ()
    assert gg.distance(MAZE, Walk(), start=[], engine=engine) is None
    assert gg.distance(MAZE, Clock(), goal=[], engine=engine) is None
    assert gg.state_fields(MAZE, Walk(), start=[], engine=engine) == {}


@pytest.mark.parametrize("engine", ENGINES)
def test_a_rule_may_take_the_total_from_its_state(engine):
    def by_state(grid, here, state, cost):
        return [(there, state + 1, state + 1) for there in grid.neighbours(here) if not grid.walls[there]]

    assert gg.shortest_path(MAZE, rule_of(by_state, initial=0), engine=engine).steps == 6


def test_a_short_cut_that_is_open_only_later_is_not_taken():
    def late_gate(grid, here, state, cost):
        yield (0, min(here[1] + 1, 3)), state, cost + 1
        if cost >= 3:
            yield (0, 3), state, cost

    assert gg.shortest_path(gg.Grid(["...."]), rule_of(late_gate)).steps == 3


def test_the_first_state_can_depend_on_the_start():
    rule = type("Own", (Walk,), {"initial_at": lambda self, here: here.symbol})()
    assert list(gg.state_fields(gg.Grid(["a.b"], wall=""), rule, ["a", "b"])) == ["a", "b"]


def test_moves_are_the_rules_own_where_it_has_them():
    east = gg.Move(0, 1, name="east")
    rule = rule_of(
        lambda grid, here, state, cost: [((0, {0: 1, 1: 4, 4: 0}[here[1]]), cost, cost + 1)], moves=[east]
    )
    route = gg.shortest_path(gg.Grid(["." * 9]), rule, goal=(0, 4))
    assert route.moves == (east, gg.Move(0, 3))
    assert gg.shortest_path(gg.Grid(["....."], wrap=True), Walk()).moves == (gg.Move(0, -1),)


def test_an_export_has_the_nodes_that_were_reached(tmp_path):
    graph = gg.state_graph(MAZE, Clock(), start=(0, 1), limit=2)
    assert repr(graph).startswith("ReachedGraph: 6 nodes of 3 x 5 cells x 3 states")
    assert graph.write(tmp_path / "graph.graphml") == (6, 6)
    read = nx.read_graphml(tmp_path / "graph.graphml", node_type=int)
    named = {node: (data["row"], data["col"], data["state"]) for node, data in read.nodes(data=True)}
    assert set(nx.relabel_nodes(read, named).edges) == set(graph.to_networkx().edges)
    with pytest.raises(InputError, match=r"\(2, 4\) is not reached in the state 1"):
        graph.node(2, 4, 1)


@pytest.mark.parametrize(
    "call",
    [gg.cost_to_go, gg.transition_table, lambda grid, rule: gg.combine(gg.AtMost(1, rule), gg.Octile())],
)
def test_what_needs_a_table_is_refused(call):
    with pytest.raises(RuleError, match="successors"):
        call(MAZE, Walk())


def test_an_attribute_named_successors_is_no_method():
    rule = type("Old", (gg.BreakWalls,), {"successors": {"a": "b"}})(1)
    assert gg.distance(SHUT, rule) == gg.distance(SHUT, gg.AtMost(1, rule)) == 3


@pytest.mark.parametrize("shape", [(1, 1), (1, 2), (2, 3), (4, 5), (1, 3, 3), (3, 2, 4), (3, 3, 3)])
@pytest.mark.parametrize("wraps", [(False, False, False), (True, True, True), (True, False, True)])
def test_neighbours_are_the_cells_one_step_away(shape, wraps):
    grid = gg.Grid(np.ones(shape, bool), wrap=wraps[: len(shape)])
    for here in np.ndindex(shape):
        gaps = {there: np.abs(np.subtract(there, here)) for there in np.ndindex(shape)}
        steps = {
            there: np.where(grid.wrap, np.minimum(gap, shape - gap), gap).sum() for there, gap in gaps.items()
        }
        assert grid.neighbours(here) == [there for there in steps if steps[there] == 1]


@pytest.mark.parametrize("here", [(-1, 0), (0, 5), (0,), (0, 0, 0), (0, 1.5), (0, 2**70), None])
def test_only_a_cell_has_neighbours(here):
    with pytest.raises(InputError, match="is not a cell of the 3 x 5 grid"):
        MAZE.neighbours(here)
