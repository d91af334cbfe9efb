"""Which machines the wall kernels can answer, and the terrain that they read in place of a machine.

They are told by what a rule does, and not by its class. So a user's plain walk gets them too, and so
do AtMost of it on any mask, and a rule whose state only counts the cells of some kinds that it has entered.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from gridgraph._core.support import BREAKABLE, OPEN, SOLID
from gridgraph._util.arrays import AnyArray, Bytes
from gridgraph.engines.native.kernel import Question
from gridgraph.engines.query import MachineQuery
from gridgraph.grid import Grid
from gridgraph.grid.windows import Window
from gridgraph.machines.machine import NOT_ALLOWED, Footprint, Machine
from gridgraph.move import FOUR

NO_LIMIT = 2**62

_SIDE_STEPS = set(map(Footprint.of, FOUR))
_FEW_KINDS = 8  # Up to this many, comparing the grid with each is faster than a look-up for each cell.


class Ground(NamedTuple):
    """A rule with four side steps, whose cost depends only on the cell entered."""

    counts_steps: bool  # Does each step cost 1? Otherwise a BREAKABLE cell costs 1, and the rest nothing.
    classes: tuple[int, ...]  # [kind]: OPEN, BREAKABLE or SOLID.
    is_the_walls: bool  # Is BREAKABLE just the grid's walls, and nothing SOLID?
    starts_are_open: bool  # Is every cell that is no wall OPEN?

    def terrain(self, grid: Grid, window: Window | None = None) -> Bytes:
        """The class of each cell. A window is a copy, and the usual whole map is not."""
        cells = window.slices if window is not None and window.margin is not None else ...
        if self.is_the_walls:
            return grid.walls.view(np.uint8) if cells is ... else grid.walls[cells].astype(np.uint8)
        return self.classes_of(grid.kinds if cells is ... else grid.kinds[cells].copy())

    def classes_of(self, kinds: AnyArray) -> Bytes:
        if self.classes == (OPEN, BREAKABLE):  # The usual map of 0 and 1 is its own terrain.
            return kinds.astype(np.uint8, copy=False)
        if len(self.classes) > _FEW_KINDS:
            return np.array(self.classes, np.uint8).take(kinds)
        terrain = np.zeros(kinds.shape, np.uint8)
        for kind, its_class in enumerate(self.classes):
            if its_class != OPEN:
                terrain += (kinds == kind) * np.uint8(its_class)  # Faster than assigning through a mask.
        return terrain


def ground_of(query: MachineQuery, question: Question) -> Ground | None:
    """The query's rule as the wall kernels see it, if they can."""
    ground = query.prepared.machine.derived(read_ground) if query.prepared.is_flat else None
    if ground is None or (ground.starts_are_open and not query.leaves_a_wall):
        return ground
    if question == "stack":
        return None
    # Those kernels would charge for the cell that a route starts on.
    kinds = np.unique(query.grid.kinds.reshape(-1)[query.starts])
    return ground if all(ground.classes[kind] == OPEN for kind in kinds) else None


def read_ground(machine: Machine) -> Ground | None:
    """The machine as the wall kernels see it, if it is one of theirs."""
    states, heres, moves, _ = machine.next_state.shape
    if (heres, moves) != (1, 4) or set(machine.footprints) != _SIDE_STEPS or not machine.accepting.all():
        return None
    if states > 1 and not _only_counts(machine):
        return None
    by_move = machine.cost_index[0, 0].tolist()
    counts_steps = machine.costs == (1,)
    is_zero_one = machine.costs in ((0,), (0, 1)) and machine.budget is None
    if not (machine.whole and (counts_steps or is_zero_one)) or by_move.count(by_move[0]) != moves:
        return None
    walls = [cell.wall for cell in machine.cells]
    # With no budget to spend, a cell that must be broken into is as good as solid.
    blocked = BREAKABLE if counts_steps and machine.budget is None and states == 1 else SOLID
    if (spends := machine.spends_one) is None or (spends != spends[0]).any():
        return None
    counted_kinds = spends[0] | (machine.next_state[0, 0, 0] == 1)
    classes = tuple(  # A cost index of 1 is a cost of 1 where other cells are free.
        blocked if index == NOT_ALLOWED else (BREAKABLE if counted or index == 1 else OPEN)
        for index, counted in zip(by_move[0], counted_kinds.tolist(), strict=True)
    )
    is_the_walls = classes == tuple(BREAKABLE if wall else OPEN for wall in walls)
    starts_are_open = all(wall or its_class == OPEN for wall, its_class in zip(walls, classes, strict=True))
    return Ground(counts_steps, classes, is_the_walls, starts_are_open)


def _only_counts(machine: Machine) -> bool:
    """Does each step cost 1, with a state that only counts the cells of some kinds, such as walls broken?"""
    first, last = machine.next_state[0, 0, 0], len(machine.states) - 1
    counts = np.arange(last + 1)[:, None, None, None] + first
    expected = np.where((first == NOT_ALLOWED) | (counts > last), NOT_ALLOWED, counts)
    is_plain = machine.costs == (1,) and machine.budget is None and not machine.first_states.any()
    return is_plain and first.max() == 1 and bool((machine.next_state == expected).all())


def whole_limit(query: MachineQuery) -> int:
    """The query's limit, as the wall kernels take it."""
    return NO_LIMIT if query.limit is None else math.floor(min(query.limit, NO_LIMIT))
