"""The simplest machine with the same answers, so that how a rule is written does not decide its speed."""

import math
from dataclasses import replace

import numpy as np

from gridgraph._util.arrays import Bools
from gridgraph.machines.machine import Machine
from gridgraph.machines.transforms import with_costs
from gridgraph.rule import Cost

_DEAREST_IN_UNITS = 2**24  # The sums of such costs stay far from every limit on exactness.


def simplified(machine: Machine, has_levels: bool, has_weights: bool) -> tuple[Machine, Cost]:
    """A machine with the same states, and the unit by which to multiply its costs."""
    simpler = _without_here(_with_useful_moves(machine, has_levels))
    return (simpler, 1) if has_weights else _in_whole_units(simpler)


def _with_useful_moves(machine: Machine, has_levels: bool) -> Machine:
    """Leave out a move that can never be made, one that is listed twice, and a wait that changes nothing."""
    own_state = np.arange(len(machine.states))[:, None, None, None]
    is_made: Bools = machine.allowed.any(axis=(0, 1, 3))
    changes_state: Bools = (machine.allowed & (machine.next_state != own_state) | machine.refills).any(
        axis=(0, 1, 3)
    )
    useful = [
        index
        for index, move in enumerate(machine.moves)
        if (changes_state[index] if move.stays else is_made[index])
        and (has_levels or not move.dz)
        and not _is_repeated(machine, index)
    ]
    if len(useful) in (0, len(machine.moves)):
        return machine
    moves = tuple(machine.moves[index] for index in useful)
    theres = slice(None if any(move.looks_away for move in moves) else len(machine.cells))
    index = slice(None), slice(None), useful, theres
    fewer = machine.with_entries(index, moves=moves, possible_before=machine.possible)
    # A cost of 0 stays even if it is unused, since it promises a route with the fewest moves.
    return fewer if machine.costs[0] == 0 else with_costs(fewer, list(fewer.costs), fewer.cost_index)


def _is_repeated(machine: Machine, index: int) -> bool:
    """Does an earlier move do the same? Equal moves of a subclass can hold more, and so may not."""
    first = machine.moves.index(machine.moves[index])
    return first < index and all(
        np.array_equal(entries[:, :, first], entries[:, :, index]) for entries in machine.entries.values()
    )


def _without_here(machine: Machine) -> Machine:
    """Drop the axis of the cell left, if the rule reads that cell and then makes nothing of it."""
    if not machine.reads_here or machine.has_portals or any(move.looks_away for move in machine.moves):
        return machine
    stays = np.array([[move.stays] for move in machine.moves])
    is_other_kind = ~np.eye(len(machine.cells), dtype=np.bool_)[:, None, :]
    can_occur = machine.possible[:, :, None, None] & ~(stays & is_other_kind)
    merged = {}
    for name, entries in machine.entries.items():
        merged[name] = entries.max(axis=1, keepdims=True, where=can_occur, initial=entries.min())
        if (can_occur & (entries != merged[name])).any():
            return machine
    return replace(machine, possible_before=machine.possible, **merged)


def _in_whole_units(machine: Machine) -> tuple[Machine, Cost]:
    """Costs of 3.0 and 4.5 are searched as 2 and 3, in units of 1.5. That rounds nothing."""
    if not machine.costs or machine.costs[-1] > _DEAREST_IN_UNITS:
        return machine, 1
    denominator = max(cost.as_integer_ratio()[1] for cost in machine.costs)  # A power of two.
    if denominator > _DEAREST_IN_UNITS or machine.costs[-1] * denominator > _DEAREST_IN_UNITS:
        return machine, 1
    numerators = [int(cost * denominator) for cost in machine.costs]
    common = math.gcd(*numerators) or 1
    if machine.whole and common == 1:
        return machine, 1
    unit = common if machine.whole else common / denominator
    return replace(machine, costs=tuple(numerator // common for numerator in numerators)), unit
