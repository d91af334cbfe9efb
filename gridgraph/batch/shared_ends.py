"""Pairs of a batch that share a start, or a goal. One field can answer them all."""

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import Floats, Ints
from gridgraph.engines import engine_for
from gridgraph.engines.native import thresholds
from gridgraph.engines.native.choose import one_field_pays
from gridgraph.engines.query import NOWHERE, MachineQuery, Query


def groups_sharing_an_end(pairs: Query) -> list[Ints]:
    """The indices of the pairs in each group for which a field is faster than their own searches."""
    if not isinstance(pairs, MachineQuery):
        return []  # The field of a rule with `successors` may never end.
    machine = pairs.prepared.machine
    if pairs.whole and max(machine.costs, default=0) * pairs.grid.codes.size > limits.MAX_FLOAT_COST:
        return []  # A field would go on to costs that no pair needs, and that could be refused.
    groups, left = [], np.arange(len(pairs.starts))
    # A cost to go has a layer for each amount of a budget, which can be too many.
    for ends in (pairs.starts,) if machine.budget else (pairs.starts, pairs.goals):
        order = left[ends[left].argsort(kind="stable")]
        _, firsts, counts = np.unique(ends[order], return_index=True, return_counts=True)
        is_large = counts >= thresholds.FEWEST_PAIRS_FOR_FIELD
        for first, count in zip(firsts[is_large].tolist(), counts[is_large].tolist(), strict=True):
            group = order[first : first + count]
            if one_field_pays(pairs.between(pairs.starts[group], pairs.goals[group])):
                groups.append(group)
        left = np.setdiff1d(left, np.concatenate([left[:0], *groups]))
    return groups


def by_fields(pairs: Query, engine: str) -> Floats:
    """The distance between each pair of such a group."""
    assert isinstance(pairs, MachineQuery)
    starts, goals = pairs.starts, pairs.goals
    if (starts == starts[0]).all():
        return engine_for(engine, pairs.between(starts[:1], NOWHERE.cells)).field().reshape(-1)[goals]
    to_go = engine_for(engine, pairs.between(NOWHERE.cells, goals[:1])).cost_to_go()
    first_states = pairs.prepared.machine.first_states[pairs.grid.kinds.reshape(-1)[starts]]
    costs: Floats = to_go[(first_states, *np.unravel_index(starts, pairs.grid.shape))]
    return costs
