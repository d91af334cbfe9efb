"""The machine of a rule that visits places, from that of the rest, with no question for each set of them."""

import numpy as np

from gridgraph._util.arrays import AnyArray, Ints
from gridgraph.grid import Grid
from gridgraph.grid.marks import mark_on
from gridgraph.machines.machine import NOT_ALLOWED, Machine, require_small_table
from gridgraph.machines.parameters import may_read
from gridgraph.rule import Errands, Rule, Split


def without_errands(rule: Rule, split: Split | None, grid: Grid) -> tuple[Rule, Split | None, Errands | None]:
    """The rest of a rule, its budget as that sees it, and the errands, if those can be tabulated apart."""
    errands = rule._split_errands(grid)
    if errands is None:
        return rule, split, None
    if split and split.budget.place:  # The budget is inside, where the places are not known.
        return (
            errands.rest,
            split._replace(budget=split.budget._replace(place=split.budget.place[1:])),
            errands,
        )
    functions = (split.meter.spending, split.meter.refilling) if split else ()
    if any(function and may_read(function, 0) for function in functions):  # Its state has the places.
        return rule, split, None
    return errands.rest, split, errands


def over_subsets(machine: Machine, errands: Errands, advice: str) -> Machine:
    """A copy of the states for each set of places, less those that cannot be reached.

    Until those are dropped, a state's number is its set, as bits, times the rest's states, plus the rest's.
    """
    count, sets = len(machine.states), np.arange(2 ** len(errands.places))
    require_small_table(count * len(sets), machine.next_state[0].size, len(machine.cells), advice)
    bit_of = errands.bits
    bits = np.zeros(machine.next_state.shape[3], np.int64)  # [there], which can be past the edge.
    bits[: len(machine.cells)] = [bit_of.get(mark_on(cell) or (), 0) for cell in machine.cells]
    gained = np.outer([not move.stays for move in machine.moves], bits)
    onward = (sets[:, None, None, None, None] | gained) * count + machine.next_state
    onward = np.where(machine.allowed, onward, NOT_ALLOWED).reshape(-1, *machine.next_state.shape[1:])
    firsts = np.where(machine.legend.walls, 0, bits[: len(machine.cells)] * count + machine.first_states)

    kept = _reached(onward, firsts)
    number = np.full(len(onward) + 1, NOT_ALLOWED, np.int32)  # The spare entry is where NOT_ALLOWED points.
    number[kept] = np.arange(len(kept))
    subsets, rests = np.divmod(kept, count)
    states = tuple(
        (errands.visited(subset), machine.states[rest])
        for subset, rest in zip(subsets.tolist(), rests.tolist(), strict=True)
    )
    return machine.with_entries(
        (rests,),
        states=states,
        next_state=number[onward[kept]],
        accepting=machine.accepting[rests] & [len(visited) >= errands.needed for visited, _ in states],
        first_states=number[firsts].astype(np.int64),
    )


def _reached(next_state: AnyArray, firsts: Ints) -> Ints:
    """The initial state, and those that follow from it or from these, in rising order."""
    is_reached = np.zeros(len(next_state), np.bool_)
    found = np.union1d([0], firsts)
    while len(found):
        is_reached[found] = True
        heads = next_state[found]
        found = np.unique(heads[(heads != NOT_ALLOWED) & ~is_reached[heads]])
    return np.flatnonzero(is_reached)
