"""Solve the scenarios of a Moving AI benchmark, and compare with the published lengths."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from gridgraph._util.arrays import Floats, frozen
from gridgraph.batch.distances import distance_pairs
from gridgraph.errors import InputError
from gridgraph.grid import Grid
from gridgraph.io.maps import Source, read_grid
from gridgraph.io.scen import Scenario, read_scenarios
from gridgraph.io.text.movingai import WATER
from gridgraph.rule import Cell, Move, Outcome
from gridgraph.rules import Octile

_USUAL_DIGITS = 6  # Those of C's %g, which prints 2.00000 as 2.
_SINGLE_PRECISION = 1e-7  # Published lengths may have been through a 32-bit float.
_SHOWN = 10


class _Swimming(Octile):
    """Water can be crossed and left, but not entered from the ground."""

    def step(self, state: None, move: Move, here: Cell, there: Cell) -> Outcome:
        return None if there.symbol == WATER != here.symbol else super().step(state, move, here, there)


@dataclass(frozen=True, eq=False)
class ScenarioReport:
    """For each scenario, the length found (inf without a route) and how far off it may be."""

    scenarios: tuple[Scenario, ...]
    lengths: Floats
    tolerances: Floats

    @property
    def mismatches(self) -> list[tuple[Scenario, float]]:
        """The scenarios whose published length is not the one found, each with the one found."""
        rows = zip(self.scenarios, self.lengths.tolist(), self.tolerances.tolist(), strict=True)
        return [(row, found) for row, found, tolerance in rows if abs(found - float(row.length)) > tolerance]

    @property
    def ok(self) -> bool:
        return not self.mismatches

    def __repr__(self) -> str:
        mismatches, total = self.mismatches, len(self.scenarios)
        lines = [
            f"line {row.line}: {row.start} to {row.goal} is published as {row.length}; "
            + ("there is no route" if found == np.inf else f"found {found:.8f}")
            for row, found in mismatches[:_SHOWN]
        ]
        if len(mismatches) > _SHOWN:
            lines.append(f"and {len(mismatches) - _SHOWN:,} more")
        return "\n".join([*lines, f"{total - len(mismatches):,} of {total:,} scenarios match"])


def run_scenarios(map_file: Source, scenario_file: Source, *, progress: bool = False) -> ScenarioReport:
    """Solve every row of a .scen file on its map, with `Octile()`."""
    grid, scenarios = read_grid(map_file), read_scenarios(scenario_file)
    for scenario in scenarios:
        _require_on_map(scenario, grid)
    starts, goals = np.array([(row.start, row.goal) for row in scenarios]).swapaxes(0, 1)
    afloat = grid.mask(WATER)[starts[:, 0], starts[:, 1]]
    open_water = Grid(grid, set(grid.wall_symbols) - {WATER})
    lengths = np.empty(len(scenarios))
    for chosen, terrain, rule in ((~afloat, grid, Octile()), (afloat, open_water, _Swimming())):
        if chosen.any():
            lengths[chosen] = distance_pairs(terrain, rule, starts[chosen], goals[chosen], progress=progress)
    return ScenarioReport(tuple(scenarios), frozen(lengths), frozen(_tolerances(scenarios)))


def _require_on_map(scenario: Scenario, grid: Grid) -> None:
    height, width = grid.shape
    if scenario.shape not in (None, grid.shape):
        problem = "it is for a map of height {} and width {}".format(*scenario.shape or ())
    elif any(row >= height or col >= width for row, col in (scenario.start, scenario.goal)):
        problem = f"{scenario.start} to {scenario.goal} leaves the map"
    elif grid.walls[scenario.start] and grid.symbol(*scenario.start) != WATER:
        problem = f"its start, {scenario.start}, is a wall"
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
