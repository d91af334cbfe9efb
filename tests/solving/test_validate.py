"""Cross-validation can fail: a fault is planted in each part in turn, and must be caught."""

from dataclasses import replace

import numpy as np
import pytest
from sample_rules import Flat, Tolls, noise

import gridgraph as gg
from gridgraph.engines.native import buckets, general, labels, walls
from gridgraph.engines.networkx_engine import NetworkxEngine
from gridgraph.engines.scipy_engine import ScipyEngine
from gridgraph.graph import layout
from gridgraph.graph import product as graph
from gridgraph.machines.draft import Draft
from gridgraph.validate import cross as validate
from gridgraph.validate.certificate import field_fault, route_fault

GRID = gg.Grid(["00100", "01100", "00010", "11000"])
ORIGIN, GOAL = np.array([0]), np.array([19])


def faults(rule):
    report = gg.cross_validate(GRID, rule)
    assert not report.ok
    assert "FAILED" in str(report)
    return "\n".join(report.faults)


def test_the_report_gives_each_answer_and_time():
    report = gg.cross_validate(GRID, gg.BreakWalls(1))
    names = [
        "native",
        "detour kernel",
        "frontier kernel",
        "general kernel",
        "bucket kernel",
        "label kernel",
        "scipy",
        "networkx",
    ]
    assert report.ok
    assert [(run.name.strip(), run.answer) for run in report.runs] == [(name, 7) for name in names]
    assert all(run.seconds > 0 and run.name in str(report) for run in report.runs)


def test_networkx_is_left_out_of_a_large_graph_unless_the_caller_insists(monkeypatch):
    monkeypatch.setattr(validate, "NETWORKX_SIZE", 10)
    assert "networkx was left out" in str(gg.cross_validate(GRID, Tolls()))
    assert gg.cross_validate(GRID, Tolls(), insist=True).runs[-1][:2] == ("networkx", 7)


@pytest.mark.parametrize("change", ["dearer", "cheaper", "forbidden", "other state"])
def test_a_fault_in_the_table_is_caught_though_every_engine_shares_it(monkeypatch, change):
    table = gg.transition_table(GRID, Tolls())
    next_state, cost_index = table.next_state.copy(), table.cost_index.copy()
    if change == "forbidden":
        next_state[..., 1] = cost_index[..., 1] = -1
    elif change == "other state":
        next_state[0, ..., 1] = 0
    costs = {"dearer": (1, 6), "cheaper": (1, 4)}.get(change, table.costs)
    wrong = replace(table.fitted.machine, next_state=next_state, cost_index=cost_index, costs=costs)
    monkeypatch.setattr(Draft, "_go_on", lambda *_: wrong)
    assert faults(Tolls()).startswith("certificate: ")


def test_a_fault_in_the_compiler_is_caught_away_from_the_route(monkeypatch):
    write_edges = graph.write_edges

    def one_wall_free(*arguments):
        edges = write_edges(*arguments)
        *_, indices, data = arguments
        data[:edges][indices[:edges] == gg.state_graph(GRID, Tolls()).node(3, 0, True)] *= 0
        return edges

    monkeypatch.setattr(graph, "write_edges", one_wall_free)
    found = faults(Tolls())
    assert "scipy: its field first differs at (3, 0, True)" in found
    assert "networkx: its field first differs at (3, 0, True)" in found


def test_a_fault_in_the_general_kernel_is_caught(monkeypatch):
    class BlindToOneCell:
        def __init__(self, *arguments):
            self.search = sound(*arguments)

        def __getattr__(self, name):
            return getattr(self.search, name)

        def fill(self, kinds, cells, states, limit, field, by_state):
            self.search.fill(kinds, cells, states, limit, field, by_state)
            field[:, 0, 4] = np.inf

    sound = general.GeneralSearch
    monkeypatch.setattr(general, "GeneralSearch", BlindToOneCell)
    assert faults(Tolls()).startswith("certificate: (0, 4, False) at distance inf can be had")


@pytest.mark.parametrize(("kernel", "name"), [("DetourSearch", "detour"), ("FrontierSearch", "frontier")])
def test_a_fault_in_a_wall_kernel_is_caught(monkeypatch, kernel, name):
    search = getattr(walls, kernel)
    monkeypatch.setattr(walls, kernel, lambda terrain, budget, *rest: search(terrain, budget + 1, *rest))
    assert f"{name} kernel: its field first differs at" in faults(gg.BreakWalls(0))


def test_a_fault_in_the_flood_kernel_is_caught(monkeypatch):
    tiles = walls.Tiles
    monkeypatch.setattr(walls, "Tiles", lambda terrain: tiles(terrain[::-1].copy()))
    assert "flood kernel: its field first differs at" in faults(gg.FewestWalls())


@pytest.mark.parametrize(("adapter", "name"), [(buckets, "bucket"), (labels, "label")])
def test_a_fault_in_a_kernel_that_takes_any_table_is_caught(monkeypatch, adapter, name):
    def wrapping(prepared, machine, costs="real"):
        return layout.Space(layout._lay_out(prepared, machine, costs)._replace(wraps=(False, True, True)))

    monkeypatch.setattr(adapter, "space_of", wrapping)
    assert f"{name} kernel: its field first differs at" in faults(Tolls())


@pytest.mark.parametrize("engine", [general.GeneralKernel, ScipyEngine, NetworkxEngine])
def test_a_fault_in_a_route_is_caught(monkeypatch, engine):
    find = engine.route

    def teleporting(self):
        route = find(self)
        path = route.path.copy()
        path[2] = 0, 4
        return replace(route, path=path)

    monkeypatch.setattr(engine, "route", teleporting)
    assert "its route does not replay: the rule has no move from" in faults(Tolls())


def test_each_way_that_a_route_can_be_wrong():
    rule = gg.BreakWalls(1)
    route = gg.shortest_path(GRID, rule)
    through_walls = gg.Route(
        GRID, 7, np.array([(0, 0), (0, 1), (0, 2), (1, 2), (1, 3), (1, 4), (2, 4), (3, 4)])
    )
    assert route_fault(GRID, rule, ORIGIN, GOAL, route) is None
    for wrong, message in [
        (replace(route, cost=6), "its moves cost 7, not 6"),
        (gg.Route(GRID, 6, route.path[1:].copy()), "not a start"),
        (gg.Route(GRID, 6, route.path[:-1].copy()), "not an accepted goal"),
        (through_walls, "no move from (0, 2, 1) to (1, 2, 2)"),
    ]:
        assert message in route_fault(GRID, rule, ORIGIN, GOAL, wrong)


@pytest.mark.parametrize("rule", [gg.BreakWalls(2), gg.FewestWalls(), gg.Octile(), Tolls()], ids=repr)
def test_the_certificate_rejects_any_one_changed_distance(rule):
    grid = gg.Grid(noise((4, 5), 0.3, seed=6))
    fields = gg.state_fields(grid, rule)
    assert field_fault(grid, rule, ORIGIN, fields, tolerance=1e-9) is None
    for state, field in fields.items():
        for cell in np.ndindex(grid.shape):
            for wrong in {field[cell] + 1, field[cell] - 1, np.inf, np.nan, 3} - {field[cell]}:
                changed = field.copy()
                changed[cell] = wrong
                assert field_fault(grid, rule, ORIGIN, {**fields, state: changed}, tolerance=1e-9)


def test_a_ring_of_free_moves_cannot_vouch_for_itself():
    fault = field_fault(gg.Grid(["0100"]), Flat(0), ORIGIN, {None: np.array([[0, np.inf, 0, 0]])})
    assert fault == "no route from a start gives (0, 2, None) at distance 0"
