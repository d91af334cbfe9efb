"""Two ways to be rid of a table's budget: write it into the states, or charge a toll in its place."""

from bisect import bisect_left
from dataclasses import replace

import numpy as np

from gridgraph.rule import Cost
from gridgraph.tables.table import NOT_ALLOWED, Table, require_small_table


def with_budget_in_states(table: Table) -> Table:
    """The table of the whole rule. It has the states that can be reached, in the order of finding them."""
    assert table.budget is not None
    k, spends = table.budget.k, np.broadcast_to(table.spends, table.next_state.shape)
    # For each state, the distinct (amount spent, next state) pairs of its moves.
    onward = [
        [arc for arc in dict.fromkeys(zip(*arcs, strict=True)) if arc[1] != NOT_ALLOWED]
        for arcs in zip(
            spends.reshape(len(table.states), -1).tolist(),
            table.next_state.reshape(len(table.states), -1).tolist(),
            strict=True,
        )
    ]
    # A state of the whole rule is a pair: the amount spent, and a state of the rest.
    pairs = [(0, state) for state in dict.fromkeys((0, *table.first_states.tolist()))]
    seen = set(pairs)
    for spent, state in pairs:
        for more, next_state in onward[state]:
            if spent + more <= k and (pair := (spent + more, next_state)) not in seen:
                seen.add(pair)
                pairs.append(pair)
                require_small_table(len(pairs), table.next_state[0].size, len(table.cells), "lower k")

    amounts, rests = np.array(pairs).T
    # The spare row is for what is past the budget, and the spare column is where NOT_ALLOWED points.
    number = np.full((amounts.max() + 2, len(table.states) + 1), NOT_ALLOWED, np.int32)
    number[amounts, rests] = np.arange(len(pairs))
    next_states = number[amounts[:, None, None, None] + table.spends, table.next_state[rests]]
    return replace(
        table,
        states=tuple(table.budget.state(spent, table.states[state]) for spent, state in pairs),
        next_state=next_states,
        cost_index=np.where(next_states == NOT_ALLOWED, NOT_ALLOWED, table.cost_index[rests]),
        accepting=table.accepting[rests],
        first_states=number[0, table.first_states].astype(np.int64),
        budget=None,
    )


def with_toll(table: Table, toll: Cost, scale: int = 1) -> Table:
    """The same moves with no budget. Each costs `scale` times as much, and `toll` more if it spent that."""
    no_toll = 0 * toll  # A float if the toll is one, since a table does not mix the two.
    costs = [cost * scale + charge for charge in (no_toll, toll) for cost in table.costs]
    allowed = table.next_state != NOT_ALLOWED
    charged = (table.cost_index + table.spends * len(table.costs))[allowed]
    distinct = sorted({costs[index] for index in np.unique(charged)})
    cost_index = np.full(allowed.shape, NOT_ALLOWED, np.int32)
    cost_index[allowed] = np.array([bisect_left(distinct, cost) for cost in costs], np.int32)[charged]
    return replace(table, costs=tuple(distinct), cost_index=cost_index, budget=None)
