"""Solve the scenarios of a Moving AI benchmark, and compare with the published lengths."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from gridgraph._util.arrays import Bools, Floats, frozen
from gridgraph.batch.distances import distance_pairs
from gridgraph.errors import InputError
from gridgraph.grid import Grid
from gridgraph.io.files import Source
from gridgraph.io.maps import read_grid
from gridgraph.io.movingai import WATER, Scenario, read_scenarios
from gridgraph.rules import Octile

_USUAL_DIGITS = 6  # Those of C's %g, which prints 2.00000 as 2.
_SINGLE_PRECISION = 1e-7  # Published lengths may have been through a 32-bit float.
_SHOWN = 10


@dataclass(frozen=True, eq=False)
class ScenarioReport:
    """For each scenario, the length found (inf without a route) and how far off it may be."""

    scenarios: tuple[Scenario, ...]
    lengths: Floats
    tolerances: Floats
    blocked: Bools  # Whether it starts on a wall, and so has no route.

    @property
    def mismatches(self) -> list[tuple[Scenario, float]]:
        """The scenarios whose published length is not the one found, each with the one found."""
        rows = zip(self.scenarios, self.lengths.tolist(), self.tolerances.tolist(), strict=True)
        return [(row, found) for row, found, tolerance in rows if not _matches(row, found, tolerance)]

    @property
    def ok(self) -> bool:
        return not self.mismatches

    def __repr__(self) -> str:
        mismatches, total = dict(self.mismatches), len(self.scenarios)
        lines = [
            f"line {row.line}: {row.start} to {row.goal} is published as {row.length}; "
            + ("it starts on a wall" if is_blocked else _describe(mismatches[row]))
            for row, is_blocked in zip(self.scenarios, self.blocked.tolist(), strict=True)
            if is_blocked or row in mismatches
        ]
        if len(lines) > _SHOWN:
            lines[_SHOWN:] = [f"and {len(lines) - _SHOWN:,} more"]
        return "\n".join([*lines, f"{total - len(mismatches):,} of {total:,} scenarios match"])


def run_scenarios(map_file: Source, scenario_file: Source, *, progress: bool = False) -> ScenarioReport:
    """Solve every row of a .scen file on its map, with `Octile()`. A route keeps to land or to water."""
    land, scenarios = read_grid(map_file), read_scenarios(scenario_file)
    for scenario in scenarios:
        _require_on_map(scenario, land)
    water = Grid(land, [symbol for symbol in land.symbols if symbol != WATER])
    starts, goals = np.array([(row.start, row.goal) for row in scenarios]).swapaxes(0, 1)
    lengths, blocked = np.full(len(scenarios), np.inf), np.ones(len(scenarios), np.bool_)
    for grid in (land, water):
        if (chosen := ~grid.walls[starts[:, 0], starts[:, 1]]).any():
            lengths[chosen] = distance_pairs(grid, Octile(), starts[chosen], goals[chosen], progress=progress)
            blocked[chosen] = False
    return ScenarioReport(tuple(scenarios), frozen(lengths), frozen(_tolerances(scenarios)), frozen(blocked))


def _matches(scenario: Scenario, found: float, tolerance: float) -> bool:
    if float(scenario.length) == 0 and scenario.start != scenario.goal:  # How the files say "no route".
        return found == np.inf
    return abs(found - float(scenario.length)) <= tolerance


def _describe(found: float) -> str:
    return "there is no route" if found == np.inf else f"found {found:.8f}"


def _require_on_map(scenario: Scenario, grid: Grid) -> None:
    if len(grid.shape) != 2:
        raise InputError("scenarios are for a 2-D map")
    height, width = grid.shape
    if scenario.shape not in (None, grid.shape):
        problem = "it is for a map of height {} and width {}".format(*scenario.shape or ())
    elif any(row >= height or col >= width for row, col in (scenario.start, scenario.goal)):
        problem = f"{scenario.start} to {scenario.goal} leaves the map"
    else:
        return
    raise InputError(
        f"line {scenario.line} of the scenarios does not fit this {height} x {width} map: {problem}; "
        "do the two files belong together?"
    )


def _tolerances(scenarios: Sequence[Scenario]) -> Floats:
    """Half of the last digit printed. A file keeps either its decimals or its significant digits
    fixed and may drop trailing zeros, so its longest numbers show the precision of the short ones.
    """
    printed = [Decimal(row.length) for row in scenarios]
    digits = np.array([len(number.as_tuple().digits) for number in printed])
    own_last = np.array([number.as_tuple().exponent for number in printed])
    most, finest = digits.max(), own_last.min()
    if finest >= 0:
        most, finest = max(most, _USUAL_DIGITS), -_USUAL_DIGITS
    last = np.where(digits >= _USUAL_DIGITS, own_last, np.maximum(finest, own_last + digits - most))
    tolerances: Floats = 10.0**last / 2 + _SINGLE_PRECISION * np.array(printed, np.float64)
    return tolerances
