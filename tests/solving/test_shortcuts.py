"""The heuristic, the windows and dominance skip work. On grids large enough for them, they change no answer.

To show that this test can fail, each is then made unsound in turn. So are the parts that all engines share,
where only the certificate can notice.
"""

import random
from dataclasses import replace
from itertools import product

import brute_force
import numpy as np
import pytest
from effort import a_quarter
from sample_rules import Flat, noise

import gridgraph as gg
from gridgraph import prepared
from gridgraph.engines import query as queries
from gridgraph.engines.native import general, labels, thresholds
from gridgraph.engines.native.engine import forced_kernels
from gridgraph.engines.native.plans import general as plan
from gridgraph.engines.native.plans.heuristic import Heuristic
from gridgraph.graph import layout, portals
from gridgraph.machines import tabulate
from gridgraph.machines.machine import Machine

SIDE = 160


def rubble(seed):
    cells = np.where(noise((SIDE, SIDE), 0.2, seed), "#", ".")
    cells[78:83, 78:83] = cells[78:83, :6] = cells[78:83, -6:] = "."
    return cells


def across_the_seam(seed):
    return gg.Grid(rubble(seed), wrap=True), gg.TurnCosts(turn=2), (80, 4), (80 + seed, SIDE - 5)


def through_a_portal_behind_the_start(seed):
    cells = rubble(seed)
    cells[80, 78] = cells[80, -1] = "a"
    rule = gg.AtMost(4 * seed, gg.TurnCosts(moves=(*gg.FOUR, gg.Portal("a"))))
    return gg.Grid(cells, wall="#"), rule, (80, 82), (80, SIDE - 5)


def round_a_long_wall(seed):
    cells = rubble(seed)
    cells[40:120, 80] = "#"
    return gg.Grid(cells), gg.TurnCosts(turn=seed + 1), (80, 78), (80, 82)


def round_a_dear_ridge(seed):
    costs = np.random.default_rng(seed).random((SIDE, SIDE))
    costs[40:120, 80] = 1000
    return gg.Grid.from_costs(costs), gg.combine(gg.Raster(), Flat(1)), (80, 78), (80, 82)


def with_dear_turns(seed):
    return gg.Grid(rubble(seed)), gg.TurnCosts(turn=9), (80, 80), (80, 2)


def with_jumps(seed):
    class InOwnState(gg.LimitedJumps):
        def accepts(self, jumps):
            return True

    return gg.Grid(rubble(seed)), InOwnState(9), (80, 80), (80, 2)


def from_a_start_that_holds_jumps(seed):
    class Sprung(gg.LimitedJumps):
        initial = 9

        def initial_at(self, here):
            return 0 if here.symbol == "s" else 9

    cells = rubble(seed)
    cells[80], cells[80, 82] = ".", "s"
    return gg.Grid(cells, wall="#"), Sprung(9), [(80, 78), (80, 82)], (80, 40)


CASES = [
    *(across_the_seam, through_a_portal_behind_the_start, round_a_long_wall, round_a_dear_ridge),
    *(with_dear_turns, with_jumps, from_a_start_that_holds_jumps),
]


def wrong_kernels(case):
    """The kernels whose cost or route differs from scipy's, which takes no shortcut."""
    wrong = set()
    for seed in range(2):
        asked = case(seed)
        expected = pytest.approx(gg.distance(*asked, engine="scipy"))
        query = queries.query_for(*asked)
        wrong |= {name for name, kernel in forced_kernels(query, "distance") if kernel.distance() != expected}
        routes = {name: kernel.route() for name, kernel in forced_kernels(query, "route")}
        wrong |= {name for name, route in routes.items() if (route and route.cost) != expected}
    return wrong


@pytest.fixture(autouse=True)
def _fresh_tables(monkeypatch):
    """What is worked out from a table is kept with it, and a planted fault must not be."""
    monkeypatch.setattr(tabulate, "_built_in_tabulators", {})
    monkeypatch.setattr(tabulate, "_equal_machines", {})


@pytest.mark.parametrize("case", CASES)
def test_no_shortcut_changes_an_answer(case):
    assert not wrong_kernels(case)


def with_a_random_rule(seed):
    draw, numbers = random.Random(seed), np.random.default_rng(seed)
    symbols = numbers.choice(list(".#ab"), (80, 90), p=(0.8, 0.19, 0.002, 0.008))
    data = {"wet": numbers.random(symbols.shape) < 0.3, "height": numbers.integers(0, 9, symbols.shape)}
    world = brute_force.World(symbols, symbols == "#", data, (draw.random() < 0.2, draw.random() < 0.2))
    rule = brute_force.random_model(draw, world, brute_force.random_moves(draw, world), depth=1).rule
    if type(rule).__name__ == "Drawn":
        rule.initial_at = lambda here: int(here.wet)
    corner = np.argwhere(~world.walls[: draw.choice([6, 80]), : draw.choice([6, 90])]).tolist()
    starts, goals = (draw.choices(corner, k=draw.choice([1, 1, 3])) for _ in range(2))
    return world.grid(), rule, starts, goals


@pytest.mark.parametrize("first_seed", a_quarter(range(0, 40, 2)))
def test_no_shortcut_changes_the_answer_of_a_random_rule(first_seed):
    assert not wrong_kernels(lambda seed: with_a_random_rule(first_seed + seed))


def plant(monkeypatch, owner, name, spoil):
    """Pass what a function returns through `spoil`."""
    sound = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments, **options: spoil(sound(*arguments, **options)))


@pytest.mark.parametrize(("module", "kernel"), [(plan, "general"), (labels, "label")])
@pytest.mark.parametrize(
    ("case", "spoil"),
    [
        (with_dear_turns, lambda heuristic: heuristic and heuristic._replace(slopes=9 * heuristic.slopes)),
        (with_jumps, lambda heuristic: heuristic and heuristic._replace(potential=0 * heuristic.potential)),
    ],
)
def test_a_heuristic_that_is_too_high_would_be_noticed(monkeypatch, module, kernel, case, spoil):
    plant(monkeypatch, module, "find_heuristic", spoil)
    assert kernel in wrong_kernels(case)


def test_a_heuristic_that_forgets_the_first_states_would_be_noticed(monkeypatch):
    least = Heuristic.least
    monkeypatch.setattr(
        Heuristic, "least", lambda heuristic, rows, cols, state: least(heuristic, rows, cols, 0)
    )
    assert "general" in wrong_kernels(from_a_start_that_holds_jumps)


def test_a_heuristic_and_a_window_that_forget_the_wrap_would_be_noticed():
    class TakenForFlat(tuple):
        __hash__ = tuple.__hash__

        def __eq__(self, other):
            return other == (False, False) or super().__eq__(other)

    def unaware(seed):
        grid, *rest = across_the_seam(seed)
        vars(grid)["wrap"] = TakenForFlat(grid.wrap)
        return grid, *rest

    assert {"general", "label"} <= wrong_kernels(unaware)


def test_a_search_that_forgets_portals_would_be_noticed(monkeypatch):
    monkeypatch.setattr(Machine, "has_flat_moves", True)
    assert "general" in wrong_kernels(through_a_portal_behind_the_start)


def test_a_search_that_forgets_weights_would_be_noticed(monkeypatch):
    monkeypatch.setattr(
        prepared.Prepared, "is_flat", property(lambda _: True, lambda *_: None), raising=False
    )
    assert "general" in wrong_kernels(round_a_dear_ridge)


def test_a_window_that_never_grows_would_be_noticed(monkeypatch):
    plant(monkeypatch, general, "windows_around", lambda windows: [next(windows)])
    assert "general" in wrong_kernels(round_a_long_wall)


@pytest.mark.parametrize("case", [with_dear_turns, with_jumps])
def test_dominance_that_needs_no_margin_would_be_noticed(monkeypatch, case):
    plant(monkeypatch, plan, "dominance_margins", np.zeros_like)
    assert "general" in wrong_kernels(case)


SMALL = gg.Grid(["a..#.", ".#a#.", "..#.a"], wall="#", data={"cost": np.arange(1, 16).reshape(3, 5)})


def first_fault(rule):
    return gg.cross_validate(SMALL, rule).faults[0]


class Priced(gg.Rule):
    def weight(self, move, here, there):
        return there.cost


@pytest.mark.parametrize("rule", [gg.Raster(), Priced()])
@pytest.mark.parametrize("factor", [0, 1 + 1e-6, 2, np.inf])
def test_the_certificate_catches_a_fault_in_the_weights(monkeypatch, rule, factor):
    off_the_route = np.where(np.arange(15) == 5, factor, 1)[:, None]
    with np.errstate(invalid="ignore"):
        plant(
            monkeypatch, prepared, "weigh", lambda sound: sound._replace(values=sound.values * off_the_route)
        )
        assert first_fault(rule).startswith("certificate: ")


def test_the_certificate_catches_a_fault_in_a_portals_cells(monkeypatch):
    for module in (layout, portals):
        plant(
            monkeypatch,
            module,
            "portal_members",
            lambda found: (np.where(found[0] == 7, 9, found[0]), found[1]),
        )
    assert first_fault(Flat(1, (*gg.FOUR, gg.Portal("a")))).startswith("certificate: ")


@pytest.mark.parametrize("lost", range(3))
def test_a_fault_in_any_part_of_a_portals_chains_is_caught(monkeypatch, lost):
    plant(
        monkeypatch,
        portals.Chains,
        "edges",
        lambda parts: [part for at, part in enumerate(parts) if at != lost],
    )
    rule = Flat(1, [gg.Portal("a")])
    faults = [fault for start in ((0, 0), (2, 4)) for fault in gg.cross_validate(SMALL, rule, start).faults]
    assert {fault.split(":")[0] for fault in faults} == {"scipy", "networkx"}


@pytest.mark.parametrize("rule", [gg.BreakWalls(1), gg.AtMost(1, gg.TurnCosts()), gg.AtMost(1, Priced())])
@pytest.mark.parametrize(("k", "spends"), [(0, True), (2, True), (1, False)])
def test_the_certificate_catches_a_fault_in_the_budgets_table(monkeypatch, rule, k, spends):
    def spoiled(machine):
        return replace(machine, budget=machine.budget._replace(k=k), spends=machine.spends * spends)

    plant(
        monkeypatch,
        tabulate,
        "shared_machine",
        lambda machine: spoiled(machine) if machine.budget else machine,
    )
    assert first_fault(rule).startswith("certificate: ")


@pytest.mark.parametrize("detour", [-(10**6), -40, -3, 0, 32])
@pytest.mark.parametrize("shape", [(1, 1), (9, 1), (5, 3), (12, 14)])
def test_where_an_aimed_search_loses_patience_changes_no_answer(monkeypatch, shape, detour):
    """Jumps that are left over raise the goal's key, which can lie past that point while no node does."""
    monkeypatch.setattr(thresholds, "SHORT_DETOUR", detour)
    for density, k in product((0, 0.3), (0, 1, 9, 20, 70)):
        grid = gg.Grid(noise(shape, density, k))
        for rule in (gg.LimitedJumps(k), gg.BreakWalls(min(k, 3), moves=gg.EIGHT)):
            assert gg.distance(grid, rule) == gg.distance(grid, rule, engine="scipy")
