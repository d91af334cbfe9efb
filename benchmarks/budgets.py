"""Budgets of every kind, and the questions about a formulation."""

from collections.abc import Iterator
from statistics import geometric_mean

import numpy as np

import gridgraph as gg
from benchmarks.cpp import cpp
from benchmarks.maps import Case, unshut
from benchmarks.models import Race, Row, hills, race_row
from benchmarks.timing import best_time, figure
from gridgraph.families import make_map

_STATIONS_EVERY = 16  # Rows and columns, as in baselines.cpp.


def curves(side: int, seed: int) -> Iterator[Row]:
    side, random = side * 7 // 10, np.random.default_rng(seed)
    grids = []
    for _ in range(3):
        costs, rivers = 1 + 30 * hills(side, random) ** 2, abs(hills(side, random) - 0.5) < 0.012
        grids.append(gg.Grid.from_costs(costs, data={"river": rivers}))
    for kind in ("entering", "crossing"):
        seconds, shares = [], []
        for grid in grids:
            curve = best_time(lambda g=grid, kind=kind: gg.tradeoff(g, rule=gg.Raster(), **{kind: "river"}))
            field = best_time(lambda grid=grid: gg.distance_field(grid, gg.Raster()))
            seconds.append(curve.seconds)
            shares.append(curve.seconds / field.seconds / len(curve.answer))
        job, milliseconds = f"A raster's curve, `{kind}`, {side} x {side}", geometric_mean(seconds) * 1000
        mean, worst = figure(geometric_mean(shares)), figure(max(shares))
        yield job, "fields for each point", figure(milliseconds), mean, worst, "0.2"


def _race(name: str, cells: np.ndarray, rule: gg.Rule, baseline: str, k: int, **data: np.ndarray) -> Race:
    case = Case(name, cells, (0, 0), (cells.shape[0] - 1, cells.shape[1] - 1))
    return name, lambda: gg.distance(gg.Grid(cells, data=data), rule), cpp(baseline, k)(case)


def mazes(side: int, seed: int) -> Iterator[Row]:
    shapes = (side, side), (side // 2, 2 * side), (side * 7 // 10, side * 7 // 10)
    maps = {f"{rows} x {cols}": make_map("maze", (rows, cols), seed + rows) for rows, cols in shapes}
    for k, target in (30, "2.5x"), (100, "8x"):
        races = (_race(name, cells, gg.BreakWalls(k), "tuned_walls", k) for name, cells in maps.items())
        yield race_row(f"BreakWalls in mazes, k = {k}", "tuned C++", target, races)


def fuel(side: int, seed: int) -> Iterator[Row]:
    shape, k = (side // 2, side // 2), 50
    stations = np.zeros(shape, np.bool_)
    stations[::_STATIONS_EVERY, ::_STATIONS_EVERY] = True
    rule = gg.AtMost(k, gg.BreakWalls(0), spending=lambda *_: 1, refilling=lambda *asked: asked[3].station)
    maps = {
        "10% noise": unshut(make_map("noise", shape, seed, 0.1)),
        "30% noise": unshut(make_map("noise", shape, seed, 0.3)),
        "pillars": make_map("pillars", shape, seed),
    }
    races = (_race(name, cells, rule, "fuel", k, station=stations) for name, cells in maps.items())
    yield race_row(f"Fuel with refills, k = {k}", "C++, one mark a cell", "1x / 0.3x", races)


def questions(side: int, seed: int) -> Iterator[Row]:
    cells = make_map("noise", (300, 300), seed, 0.2)
    grid = gg.Grid(unshut(cells))
    reachable = np.argwhere(np.isfinite(gg.distance_field(grid, gg.BreakWalls(0))))
    visit = gg.Visit(np.random.default_rng(seed).permutation(reachable)[:18].tolist(), gg.BreakWalls(0))
    jobs = (
        ("`Visit`, 18 places on 300 x 300", lambda: gg.shortest_path(gg.Grid(grid), visit), "1 s"),
        ("`examine(BreakWalls(999))`", lambda: gg.examine(gg.BreakWalls(999)), "1 s"),
        ("`examine`, ten keys", lambda: gg.examine(gg.KeysAndDoors("abcdefghij")), "1 s"),
        ("`examine`, 249 walls and a heading", lambda: gg.examine(gg.AtMost(249, gg.TurnCosts())), "1 s"),
        (
            "`distinguish`, 17 walls from 18",
            lambda: gg.distinguish(gg.BreakWalls(17), gg.BreakWalls(18)),
            "2 s",
        ),
    )
    for job, call, target in jobs:
        yield job, "", figure(best_time(call).seconds * 1000), "", "", target


JOBS = (curves, mazes, fuel, questions)
