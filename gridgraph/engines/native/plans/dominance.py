"""Which states dominate others, worked out from a rule's machine.

A traveller who reached a cell more cheaply can often copy every move of a later one in another state, at
a bounded extra cost: none if it has more budget left, or one turn if it only faces another way. That cost
is the dominance margin. If the first is ahead by so much, the later traveller need not go on.
"""

import numpy as np

from gridgraph._util.arrays import AnyArray, Floats
from gridgraph.machines.machine import Machine

_ROUNDS = 12  # An extra cost that is still growing after this many moves counts as unbounded.


def dominance_margins(machine: Machine, arc_costs: Floats, exit_costs: Floats) -> Floats:
    """[state, other]: how far ahead `state` must be to dominate `other`, or inf.

    `arc_costs` is shaped like the machine's arrays. `exit_costs` is the cost of ending in each state.
    """
    states = len(machine.states)
    allowed = machine.allowed.reshape(states, -1)
    onward, costs = machine.next_state.reshape(states, -1), arc_costs.reshape(states, -1)

    def extra(own: Floats, others: Floats, can: AnyArray, others_can: AnyArray) -> Floats:
        """The extra cost of copying the other: inf if that is impossible, and -inf with nothing to copy."""
        return np.where(others_can, np.where(can, own - others, np.inf), -np.inf)

    per_move = extra(costs[:, None], costs, allowed[:, None], allowed)
    margin = extra(exit_costs[:, None], exit_costs, machine.accepting[:, None], machine.accepting).clip(0)
    for rounds in range(_ROUNDS + states * states):
        after = np.where(allowed, margin[onward[:, None], onward], 0)
        needed = np.maximum(margin, (per_move + after).max(axis=2))
        if np.array_equal(needed, margin):
            break
        margin = needed if rounds < _ROUNDS else np.where(needed > margin, np.inf, margin)
    return margin
