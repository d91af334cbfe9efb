"""Which states make others needless, worked out from a rule's machine.

A traveller who reached a cell more cheaply can often copy every move of a later one in another state, at
a bounded extra cost: none if it has more budget left, or one turn if it only faces another way. If its
lead covers that extra cost, the later traveller need not go on.
"""

import numpy as np

from gridgraph._util.arrays import AnyArray, Floats
from gridgraph.machines.machine import NOT_ALLOWED, Machine

MOST_STATES = 255  # The work grows with the square of this.
_ROUNDS = 12  # An extra cost that is still growing after this many moves counts as unbounded.


def work_to_find(machine: Machine) -> int:
    """The size of the arrays that `leads_needed` goes through."""
    return len(machine.states) * machine.next_state.size


def leads_needed(machine: Machine, arc_costs: Floats, exit_costs: Floats) -> Floats:
    """[state, other]: the lead at which `state` makes `other` needless, or inf.

    `arc_costs` is shaped like the machine's arrays. `exit_costs` is the cost of ending in each state.
    """
    states = len(machine.states)
    allowed = (machine.next_state != NOT_ALLOWED).reshape(states, -1)
    onward, costs = machine.next_state.reshape(states, -1), arc_costs.reshape(states, -1)

    def dearer(own: Floats, others: Floats, can: AnyArray, others_can: AnyArray) -> Floats:
        return np.where(others_can, np.where(can, own - others, np.inf), -np.inf)

    per_move = dearer(costs[:, None], costs, allowed[:, None], allowed)
    lead = dearer(exit_costs[:, None], exit_costs, machine.accepting[:, None], machine.accepting).clip(0)
    for rounds in range(_ROUNDS + states * states):
        after = np.where(allowed, lead[onward[:, None], onward], 0)
        needed = np.maximum(lead, (per_move + after).max(axis=2))
        if np.array_equal(needed, lead):
            break
        lead = needed if rounds < _ROUNDS else np.where(needed > lead, np.inf, lead)
    return lead
