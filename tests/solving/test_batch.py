import pickle
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from sample_rules import Tolls, noise

import gridgraph as gg
from benchmarks.own_rules import OneWall
from gridgraph._util import interrupts
from gridgraph.batch import distances

RULES = [
    gg.BreakWalls(0),
    gg.BreakWalls(2),
    gg.BreakWalls(10**12),
    gg.FewestWalls(),
    gg.Octile(),
    Tolls(),
    OneWall(),
]
STACK = np.array([noise((9, 17), 0.45, seed) for seed in range(40)])


def one_by_one(grids, rule, wall=None, **options):
    costs = [gg.distance(gg.Grid(grid, wall), rule, engine="scipy", **options) for grid in grids]
    return [np.inf if cost is None else pytest.approx(cost) for cost in costs]


def reusing_one_buffer(stack):
    buffer = np.empty_like(stack[0])
    for cells in stack:
        buffer[...] = cells
        yield buffer


@pytest.mark.parametrize("rule", RULES, ids=repr)
def test_every_form_of_batch_matches_single_calls(rule):
    expected = one_by_one(STACK, rule)
    forms = [STACK, STACK.astype(bool), np.asfortranarray(STACK, float), list(STACK), STACK.tolist()]
    for grids in (*forms, map(gg.Grid, STACK), reusing_one_buffer(STACK)):
        assert gg.distance_many(grids, rule).tolist() == expected


@pytest.mark.parametrize(
    "rule", [gg.BreakWalls(2), gg.FewestWalls(), gg.BreakWalls(3, unbreakable="2")], ids=repr
)
def test_options_apply_to_every_grid(rule):
    stack = np.random.default_rng(0).choice(3, (30, 6, 11), p=(0.6, 0.25, 0.15))
    stack[:, 4, 2] = 0
    options = {"start": (4, 2), "goal": (0, 9), "limit": 1 if isinstance(rule, gg.FewestWalls) else 11}
    expected = one_by_one(stack, rule, "1,2", **options)
    assert gg.distance_many(stack, rule, wall="1,2", **options).tolist() == expected
    assert gg.distance_many([gg.Grid(cells, "1,2") for cells in stack], rule, **options).tolist() == expected


@pytest.mark.parametrize(
    "rule",
    [
        gg.BreakWalls(2),
        gg.Octile(),
        gg.TurnCosts(0, 1),
        gg.AtMost(9, gg.TurnCosts()),
        gg.KeysAndDoors(),
        Tolls(),
    ],
    ids=repr,
)
@pytest.mark.parametrize("ends", ["corners", "markers", "symbols", "each"])
def test_a_batch_under_any_table_goes_to_the_kernel_whole(monkeypatch, rule, ends):
    random = np.random.default_rng(3)
    stack = random.choice(list(".#aA"), (25, 7, 9), p=(0.72, 0.24, 0.02, 0.02))
    starts, goals = np.stack(np.divmod(np.array([random.choice(63, 2, False) for _ in stack]).T, 9), axis=-1)
    for cells, start, goal in zip(stack, starts, goals, strict=True):
        cells[0, 0] = "."
        cells[tuple(start)], cells[tuple(goal)] = {"markers": "SG", "symbols": "xy"}.get(ends, "..")
    common = {"start": "x", "goal": "y"} if ends == "symbols" else {}
    each = {"starts": starts, "goals": goals} if ends == "each" else {}
    expected = [
        one_by_one([cells], rule, "#", limit=30, **({"start": start, "goal": goal} if each else common))[0]
        for cells, start, goal in zip(stack, starts, goals, strict=True)
    ]
    monkeypatch.delattr(distances, "_cost")  # It solves one grid.
    assert gg.distance_many(stack, rule, wall="#", limit=30, **common, **each).tolist() == expected
    grids = [gg.Grid(cells, "#") for cells in stack]
    assert gg.distance_many(grids, rule, limit=30, **common, **each).tolist() == expected
    field = gg.distance_field(grids[0], rule, (0, 0), engine="scipy")
    pairs = gg.distance_pairs(grids[0], rule, [(0, 0)] * len(goals), goals)
    np.testing.assert_allclose(pairs, field[tuple(goals.T)], rtol=1e-12)


def test_grids_keep_their_own_shapes_and_markers():
    assert gg.distance_many([["S.G."], ["G..S"]], gg.BreakWalls()).tolist() == [2, 3]
    assert gg.distance_many([["00"], ["0", "0", "0"], [".#."]], gg.BreakWalls()).tolist() == [1, 2, 2]
    assert gg.distance_many([], gg.BreakWalls()).shape == (0,)


def test_wall_means_in_a_batch_what_it_means_alone():
    assert gg.distance_many([["S#G"], ["SXG"]], gg.BreakWalls(0), wall=iter("#X")).tolist() == [np.inf] * 2
    stack = np.array([[[2, 1, 2]], [[2, 10, 2]]])
    assert gg.distance_many(stack, gg.BreakWalls(0), wall=[10]).tolist() == [2, np.inf]
    with pytest.raises(gg.GridGraphError, match="grid 0: '10' could be one symbol or several"):
        gg.distance_many(stack, gg.BreakWalls(0), wall="10")


@pytest.mark.parametrize("workers", [1, 3])
def test_order_survives_many_pieces(workers):
    found = gg.distance_many(np.tile(STACK, (300, 1, 1)), gg.FewestWalls(), workers=workers, progress=True)
    assert found.tolist() == one_by_one(STACK, gg.FewestWalls()) * 300


@pytest.mark.parametrize("as_batch", [np.asarray, list, np.ndarray.tolist])
@pytest.mark.parametrize(("value", "message"), [(1, "the start .* is a wall"), (7, "unknown symbol '7'")])
def test_a_bad_grid_is_named_by_its_index(as_batch, value, message):
    stack = np.zeros((5000, 2, 2), np.uint8)
    stack[4321, 0, 0] = value
    with pytest.raises(gg.GridGraphError, match=f"grid 4321: {message}"):
        gg.distance_many(as_batch(stack), gg.BreakWalls())


@pytest.mark.parametrize(
    ("grids", "options"),
    [(STACK[0], {}), (gg.Grid(["0"]), {}), ("010", {}), (STACK, {"workers": 0}), (STACK, {"executor": 2})],
)
def test_misuse_is_refused(grids, options):
    with pytest.raises(gg.GridGraphError):
        gg.distance_many(grids, gg.BreakWalls(), **options)


@pytest.mark.parametrize("rule", RULES, ids=repr)
def test_pairs_match_the_fields(rule):
    grid = gg.Grid(noise((130, 140), 0.3, seed=4))
    random = np.random.default_rng(4)
    starts, goals = (
        random.choice(np.argwhere(~grid.walls), 3).repeat(20, axis=0),
        random.integers(0, 130, (60, 2)),
    )
    fields = [gg.distance_field(grid, rule, start, engine="scipy") for start in starts[::20]]
    expected = [fields[index // 20][tuple(goal)] for index, goal in enumerate(goals)]
    np.testing.assert_allclose(gg.distance_pairs(grid, rule, starts, goals), expected)


@pytest.mark.parametrize(
    ("starts", "goals", "message"),
    [
        ([(0, 0), (0, 1)], [(0, 2), (0, 2)], r"pair 1: the start \(0, 1\) is a wall"),
        ([(0, 0)], [(0, 3)], r"\(0, 3\) is off the 1 x 3 grid"),
        ([(0, 0)], [(0, 1), (0, 2)], "1 starts and 2 goals"),
        ([(0, 0.5)], [(0, 1)], "whole numbers"),
    ],
)
def test_bad_pairs_are_refused(starts, goals, message):
    with pytest.raises(gg.GridGraphError, match=message):
        gg.distance_pairs(gg.Grid(["010"]), gg.BreakWalls(), starts, goals)


@pytest.mark.parametrize(
    "pool", [ThreadPoolExecutor, lambda size: ProcessPoolExecutor(size, get_context("spawn"))]
)
def test_standard_executors(pool):
    with pool(1) as executor:
        assert gg.distance_many(STACK, Tolls(), executor=executor).tolist() == one_by_one(STACK, Tolls())


@pytest.mark.slow
def test_a_dask_cluster_runs_a_users_own_rule():
    from distributed import Client, LocalCluster

    class Wading(gg.Rule):
        def step(self, state, move, here, there):
            return state, 3 if there.wall else 1

    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster, Client(cluster) as client:
        executor = client.get_executor()
        assert gg.distance_many(STACK, Wading(), executor=executor).tolist() == one_by_one(STACK, Wading())
        pairs = gg.distance_pairs(
            gg.Grid(["010"]), Wading(), [(0, 0)] * 2, [(0, 1), (0, 2)], executor=executor
        )
        assert pairs.tolist() == [3, 4]
        with pytest.raises(gg.GridGraphError, match="grid 1: "):
            gg.distance_many([["00"], ["10"]], Wading(), executor=executor)


SCRIPT_WITH_A_RULE = """
import concurrent.futures as futures
import distributed
import gridgraph as gg

class Priced(gg.Rule):
    def step(self, state, move, here, there):
        return state, PRICE

def dask(**options):
    loopback = dict(host="127.0.0.1", scheduler_kwargs=dict(dashboard_address="127.0.0.1:0"))
    return distributed.Client(n_workers=1, dashboard_address=None, **loopback, **options).get_executor()

if __name__ == "__main__":
    executor, grid = {executor}, gg.Grid(["000"])
    for PRICE in (1, 5, 7):
        at_home = gg.distance(grid, Priced())
        print(at_home, int(gg.distance_many([grid], Priced(), executor=executor)[0]))
"""


@pytest.mark.parametrize(
    "executor", ["dask()", "dask(processes=False, protocol='tcp://')", "futures.ProcessPoolExecutor(1)"]
)
@pytest.mark.slow
def test_a_batch_does_not_freeze_a_rule_that_a_script_defines(executor, tmp_path):
    (script := tmp_path / "script.py").write_text(SCRIPT_WITH_A_RULE.format(executor=executor))
    assert subprocess.check_output([sys.executable, script], text=True) == "2 2\n10 10\n14 14\n"


def test_an_executor_of_threads_needs_no_pickling():
    rule = Tolls()
    rule.lock = threading.Lock()
    with ThreadPoolExecutor(1) as executor:
        assert gg.distance_many(STACK, rule, executor=executor).tolist() == one_by_one(STACK, Tolls())


def test_grids_rules_and_results_pickle():
    grid = gg.Grid(["S#.", ".#G"])
    values = [
        grid,
        gg.shortest_path(grid, gg.BreakWalls()),
        gg.shortest_path(grid, Tolls()),
        gg.tradeoff(grid),
    ]
    for value in (*values, gg.cross_validate(grid, Tolls()), gg.OCTILE):
        assert pickle.loads(pickle.dumps(value)) == value
    assert not pickle.loads(pickle.dumps(values[1])).path.flags.writeable
    assert pickle.loads(pickle.dumps(values[3]))[0].route().steps == 3
    assert pickle.loads(pickle.dumps(gg.state_graph(grid, Tolls()))).to_scipy().shape == (12, 12)
    for rule in (*RULES, gg.DayAndNight(2), gg.KeysAndDoors(), gg.LimitedJumps(), gg.TurnCosts()):
        assert gg.distance(grid, pickle.loads(pickle.dumps(rule))) == gg.distance(grid, rule)


@pytest.mark.parametrize(
    "rule", [gg.BreakWalls(100), gg.BreakWalls(300), gg.FewestWalls(), gg.TurnCosts()], ids=repr
)
def test_every_kernel_listens_for_an_interrupt(rule):
    grid, stop = (
        gg.Grid(noise((1500, 1500), 0.7 if isinstance(rule, gg.FewestWalls) else 0.3, seed=1)),
        threading.Event(),
    )
    stop.set()
    with ThreadPoolExecutor(1, initializer=interrupts.obey, initargs=(stop,)) as pool:
        starts = [(0, 0), (1499, 1499)] if getattr(rule, "k", None) == 100 else (0, 0)
        assert isinstance(pool.submit(gg.distance_field, grid, rule, starts).exception(), KeyboardInterrupt)
