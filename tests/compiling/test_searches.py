"""Compiled rules in whole searches: answers, errors, limits, and what is compiled again."""

import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from calling import INTERRUPTED, NO_ROOM, POLL, native_moves, rule_from
from click.testing import CliRunner

import gridgraph as gg
from gridgraph.cli import main
from gridgraph.errors import LimitError, NotInstalledError, RuleError
from gridgraph.jit import program_for

pytest.importorskip("numba")

TOLL = 1
ROOM = gg.Grid(["S..", ".#.", "..G"], wall="#")


class Priced(gg.Rule):
    def __init__(self, prices, extra=0):
        self.prices, self.extra = prices, extra

    def successors(self, grid, here, state, cost):
        for there in grid.neighbours(here):
            if not grid.walls[there]:
                yield there, state, cost + TOLL + self.extra + self.prices.get(grid.symbol(*there), 0)


@pytest.fixture(scope="module")
def recipes():
    names = {}
    page = (Path(__file__).parents[2] / "docs" / "recipes.md").read_text()
    for block in re.findall(r"^```python\n(.*?)^```$", page, re.MULTILINE | re.DOTALL):
        exec(block, names)
    return names


@pytest.mark.parametrize("name", ["Tide", "Gentlest", "Flee", "Push"])
def test_a_recipe_compiles_as_it_is_written(recipes, name):
    rng = np.random.default_rng(5)
    rule = recipes[name](*[(2, 2), (3, 3)] * (name == "Push"))
    found = set()
    for _ in range(8):
        shape = rng.integers(5, 8, 2)
        data = {"opens": rng.integers(10**12, size=shape), "height": rng.integers(99, size=shape)}
        data["burns"] = np.where(rng.random(shape) < 0.3, rng.integers(12, size=shape), np.inf)
        walls = rng.random(shape) < 0.15
        walls[0, 0] = walls[-1, -1] = False
        grid = gg.Grid(walls, data=data)
        routes = [gg.shortest_path(grid, form) for form in (rule, gg.compiled(rule))]
        slow, fast = (route and (route.cost, route.path.tolist(), route.states) for route in routes)
        assert repr(fast) == repr(slow)
        found.add(fast and fast[0])
    assert found - {None, 0}


def test_new_values_are_read_without_compiling(monkeypatch):
    first = program_for(Priced({".": 1}), ROOM, [None], 0)
    monkeypatch.setitem(globals(), "TOLL", 100)
    grid, rule = gg.Grid(["Sxy#z", "x.yyG"], wall="#"), Priced({"x": 7, "y": 2, "z": 1}, extra=10)
    assert program_for(rule, grid, [None], 0).successors == first.successors
    assert gg.distance(grid, gg.compiled(rule)) == gg.distance(grid, rule) == 561


def test_a_new_type_is_compiled_anew():
    assert gg.distance(ROOM, gg.compiled(Priced({".": 1}))) == 7
    assert gg.distance(ROOM, gg.compiled(Priced({".": 1}, extra=0.25))) == 8.0


def test_a_closure_and_a_helper_do_not_go_stale():
    def made(toll, helper):
        class Tolled(gg.Rule):
            def successors(self, grid, here, state, cost):
                yield (2, 2), state, helper(cost, toll)

        return gg.compiled(Tolled())

    rules = made(2, lambda a, b: a + b), made(3, lambda a, b: a + b), made(3, lambda a, b: a + b * b)
    assert [gg.distance(ROOM, rule) for rule in rules] == [2, 3, 9]


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="Numba cannot read super() from Python 3.12 on")
def test_a_subclass_can_call_its_base():
    class Dearer(Priced):
        def successors(self, grid, here, state, cost):
            for there, after, total in super().successors(grid, here, state, cost):
                yield there, after, total + 10

    assert gg.distance(ROOM, gg.compiled(Dearer({}))) == 44


def test_the_copy_pickles_and_the_original_is_untouched():
    rule = Priced({".": 1})
    restored = pickle.loads(pickle.dumps(gg.compiled(rule)))
    assert restored._is_compiled and not rule._is_compiled
    assert gg.distance(ROOM, restored) == 7


def test_threads_share_the_code_but_not_the_values():
    with ThreadPoolExecutor(4) as pool:
        costs = pool.map(lambda extra: gg.distance(ROOM, gg.compiled(Priced({".": 0}, extra))), range(40))
    assert list(costs) == [4 + 4 * extra for extra in range(40)]


def test_a_tabulated_rule_is_returned_as_it_is():
    rule = gg.BreakWalls(1)
    assert gg.compiled(rule) is rule


def test_a_rule_around_successors_is_refused():
    with pytest.raises(RuleError, match="AtMost around a rule with successors"):
        gg.compiled(gg.AtMost(1, Priced({})))


def test_an_exception_is_pythons_own():
    rule = rule_from("yield (2, 2), state, cost + 1 // here[0]")
    with pytest.raises(RuleError, match=r"at \(0, 0\).*ZeroDivisionError"):
        gg.distance(ROOM, gg.compiled(rule))


def test_an_overflow_is_an_error_and_an_endless_search_meets_its_limit():
    rule = rule_from("yield here, state * self.factor + 1, cost + 1", 1, factor=1)
    with pytest.raises(LimitError, match="1,000 states"):
        gg.distance(ROOM, gg.compiled(rule), max_states=1000)
    rule.factor = 3
    with pytest.raises(RuleError, match="64-bit"):
        gg.distance(ROOM, gg.compiled(rule), max_states=1000)


def test_accepts_that_forgets_to_return_is_an_error():
    rule = rule_from("yield (2, 2), state, cost", accepts=lambda self, state: None)
    with pytest.raises(RuleError, match="accepts returned None"):
        gg.distance(ROOM, gg.compiled(rule))


@pytest.mark.parametrize(
    "loop", ["while True:\n    pass", "while state is None:\n    cost = 0.5 if cost == 0 else 0"]
)
def test_an_endless_loop_polls(loop):
    answers = iter([0, 0, 1])
    program = program_for(rule_from(f"{loop}\nyield here, state, cost"), ROOM, [None], 0)
    assert native_moves(program, ROOM, (0, 0), None, 0, poll=POLL(lambda: next(answers))) == INTERRUPTED
    assert list(answers) == []


def test_endless_moves_stop_when_there_is_no_room():
    program = program_for(rule_from("while True:\n    yield here, state, cost"), ROOM, [None], 0)
    assert native_moves(program, ROOM, (0, 0), None, 0, room=5) == NO_ROOM


@pytest.mark.parametrize("state", ["a", frozenset(), (1, gg.WAIT), 2**64, np.nan], ids=repr)
def test_a_first_state_that_does_not_fit_is_refused(state):
    with pytest.raises(RuleError, match=r"first state has|cannot hold the state"):
        gg.distance(ROOM, gg.compiled(rule_from("yield here, state, cost", state)))


def test_without_numba_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    with pytest.raises(NotInstalledError, match=r'pip install "\.\[jit\]"'):
        gg.compiled(Priced({}))


@pytest.mark.parametrize("release", [(0, 60), (0, 99), (1, 0)])
def test_an_untested_numba_is_refused(release, monkeypatch):
    numba = sys.modules["numba"]
    monkeypatch.setattr(numba, "version_info", numba.version_info._replace(short=release))
    with pytest.raises(NotInstalledError, match="does not work with Numba"):
        gg.compiled(Priced({}))


@pytest.mark.slow
def test_the_commands_start_without_numba():
    script = "import sys, gridgraph.cli.solve; print(*sys.modules)"
    assert "numba" not in subprocess.check_output([sys.executable, "-c", script], text=True).split()


RULE_FILE = """
import gridgraph as gg

class Jump(gg.Rule):
    def successors(self, grid, here, state, cost):
        yield (0, 2), state, cost + 42

class Noisy(gg.Rule):
    def successors(self, grid, here, state, cost):
        yield (0, 2), state, cost + len(repr(here))

class Stay(gg.Rule):
    def successors(self, grid, here, state, cost):
        yield here, state, cost + 1
"""


@pytest.mark.parametrize(
    ("words", "status", "shown"),
    [
        ("solve map.txt --rule mine.py:Jump", 0, "42"),
        ("solve map.txt --rule mine.py:Noisy", 2, "mine.py, line 10"),
        ("solve map.txt --rule mine.py:Jump -k 1", 2, "cannot compile a budget"),
        ("tradeoff map.txt --rule mine.py:Jump", 2, "cannot compile a budget"),
        ("solve map.txt --rule Octile -k 1", 0, "Octile"),
        ("examine --rule mine.py:Stay --seconds 0.2", 0, "Stay() reached 1 state"),
        ("distinguish --rule mine.py:Stay --rule Octile", 1, "Different: Stay()"),
        ("distinguish --rule mine.py:Noisy --rule Octile", 2, "Noisy cannot be compiled"),
        ("explore map.txt --rule mine.py:Jump", 2, "gg.compiled(...) in that file"),
    ],
)
def test_the_option(words, status, shown, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(RULE_FILE)
    Path("map.txt").write_text("S#G\n")
    result = CliRunner().invoke(main, [*words.split(), "--compile"])
    assert (result.exit_code, shown in result.output) == (status, True), result.output
