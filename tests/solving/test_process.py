"""The library within its process: threads, forks, little memory and streams that fail."""

import inspect
import os
import pickle
import subprocess
import sys
from unittest.mock import Mock

import click
import numpy as np
import pytest
from sample_rules import Flat

import gridgraph as gg
from gridgraph.cli import main

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs fork, /dev/full or a cap on memory")


def output_of(script):
    """A hang ends in a failure, because the script has a process of its own."""
    command = [sys.executable, "-c", "import numpy as np, gridgraph as gg\n" + script]
    return subprocess.check_output(command, text=True, timeout=60).splitlines()


def test_a_rule_can_call_a_batch_from_within_a_batch():
    script = """
class Plain(gg.Rule):
    def step(self, state, move, here, there):
        return state, 1

def toll():
    rings = [gg.Grid(np.zeros((100, 100), int), wrap=True)] * 54  # Enough for threads of its own.
    return int(gg.distance_many(rings, Plain(), workers=2)[0])

class ByStep(gg.Rule):
    def step(self, state, move, here, there):
        return state, toll() if move == (0, 1) else 9

class BySuccessors(gg.Rule):
    def successors(self, grid, here, state, cost):
        yield (0, 1), state, cost + toll()

grids = [gg.Grid(np.full((120, 120), index // 37), wall=[]) for index in range(38)]
for rule in (ByStep(), BySuccessors()):
    print(set(gg.distance_many(grids, rule, goal=(0, 1), workers=2).tolist()))
    print(gg.distance_pairs(grids[0], rule, [(0, 0)], [(0, 1)]).tolist())
"""
    assert output_of(script) == ["{2.0}", "[2.0]"] * 2


@on_linux
@pytest.mark.parametrize("method", ["step", "successors"])
@pytest.mark.posix
def test_threads_and_forks_go_on_while_a_rule_is_running(method):
    script = f"""
import os, signal, threading
inside, released = threading.Event(), threading.Event()

class Slow(gg.Rule):
    def {method}(self, *arguments):
        inside.set()
        released.wait()
        return ()

def solve():
    return gg.distance_many([gg.Grid(["0000"], wrap=(True, False))], gg.TurnCosts(2, 1))[0]

threading.Thread(target=gg.distance_many, args=([["00"]], Slow()), daemon=True).start()
inside.wait()
if not (child := os.fork()):
    signal.alarm(20)
    os._exit(int(solve()))
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), solve())
"""
    assert output_of(script) == ["6 6.0"]


def test_the_workers_of_a_batch_do_not_each_tabulate_the_rule():
    def calls(grids):
        rule = Flat(1)
        rule.step = Mock(return_value=(None, 1))
        gg.distance_many(np.zeros((grids, 300, 300), np.uint8), rule, workers=4)
        return rule.step.call_count

    assert calls(30) == calls(1) > 0


@on_linux
@pytest.mark.posix
def test_every_call_that_runs_out_of_memory_says_so_in_the_same_way():
    script = """
import psutil, resource
class Climb(gg.Rule):
    def weight(self, move, here, there):
        return np.ones(10**9)

costs = np.random.default_rng(0).random((2500, 2500))
grid, raster, small = gg.Grid(np.eye(2500, k=3, dtype=int)), gg.Grid.from_costs(costs), gg.Grid(["00"])
best = gg.best_routes(grid, gg.Octile())
graph = gg.state_graph(gg.Grid(np.zeros((1000, 1000), int)), gg.Octile())
calls = [
    "gg.distance_field(grid, gg.BreakWalls(1))", "gg.state_fields(grid, gg.Octile())",
    "gg.tradeoff(raster, rule=gg.Raster())", "gg.Grid.from_costs(costs)", "gg.Grid(grid.codes)",
    "gg.shortest_path(raster, gg.Raster())", "gg.cost_to_go(raster, gg.Raster())", "grid.to_array()",
    "grid.to_text()", "best.count", "next(iter(best))", "graph.to_scipy()", "gg.distance(small, Climb())",
    "gg.distance_many([raster] * 3, gg.Raster(), workers=2)",
]
gg.distance_many, gg.tradeoff, gg.state_graph(small, gg.Octile()).to_scipy()
room = psutil.Process().memory_info().vms + 2 * 10**6
resource.setrlimit(resource.RLIMIT_AS, (room, room))
for call in calls:
    try:
        eval(call)
    except MemoryError as error:
        print(isinstance(error, gg.GridGraphError) or call)
"""
    lines = output_of(script)
    assert set(lines) == {"True"}
    assert len(lines) >= 12  # Memory that the process has freed can serve a small call.


def test_a_public_function_keeps_its_signature_and_can_be_pickled():
    assert list(inspect.signature(gg.distance).parameters)[:2] == ["grid", "rule"]
    for function in (gg.distance, gg.Grid.from_costs, gg.Grid.to_text):
        assert pickle.loads(pickle.dumps(function)) == function


def command(*arguments, **streams):
    streams = {"stderr": subprocess.PIPE, **streams}
    return subprocess.run([sys.executable, "-m", "gridgraph", *arguments], input=b"010\n000\n", **streams)


@on_linux
@pytest.mark.parametrize(("arguments", "status"), [(["solve"], 0), (["--help"], 0), (["solve", "-x"], 2)])
def test_a_reader_that_leaves_does_not_change_the_status(arguments, status):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        assert command(*arguments, stdout=pipe, stderr=pipe).returncode == status


@on_linux
@pytest.mark.parametrize("arguments", [["solve"], ["--help"], ["--version"], ["generate", "maze"]])
@pytest.mark.posix
def test_a_full_disk_is_one_line_and_status_2(arguments):
    with open("/dev/full", "wb") as full:
        result = command(*arguments, stdout=full)
    assert result.returncode == 2
    assert result.stderr == b"Error: cannot write to standard output: No space left on device\n"


@pytest.mark.parametrize(
    ("encoding", "printed"),
    [
        ("cp1252:surrogateescape", b"\xe9\\u6c34"),  # A pipe on Windows.
        ("latin-1:strict", b"\xe9\\u6c34"),
        ("utf-8", "é水".encode()),
    ],
)
def test_a_character_that_the_output_lacks_is_escaped(encoding, printed, tmp_path):
    rule = "import gridgraph as gg\nNamed = type('é水', (gg.Octile,), {})"
    (tmp_path / "mine.py").write_text(rule, encoding="utf-8")
    arguments = "solve", "--rule", f"{tmp_path / 'mine.py'}:Named"
    result = command(*arguments, stdout=subprocess.PIPE, env=os.environ | {"PYTHONIOENCODING": encoding})
    assert (result.returncode, result.stderr) == (0, b"")
    assert printed in result.stdout


def test_click_is_told_not_to_expand_symbols_on_windows(monkeypatch):
    monkeypatch.setattr(click.Group, "main", click_main := Mock())
    main()
    assert click_main.call_args.kwargs["windows_expand_args"] is False
