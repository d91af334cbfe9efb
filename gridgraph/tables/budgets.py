"""Write a budget into a table's states: one copy of the states for each amount spent."""

from dataclasses import replace

import numpy as np

from gridgraph.tables.table import NOT_ALLOWED, Table, require_small_table


def with_budget_in_states(table: Table) -> Table:
    """The table of the whole rule. It has the states that can be reached, in the order of finding them."""
    assert table.budget is not None
    k, spends = table.budget.k, np.broadcast_to(table.spends, table.next_state.shape)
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


def with_toll(table: Table, toll: float, keep_costs: bool = True) -> Table:
    """The same moves with no budget, where each one that spent it costs `toll` more."""
    costs = np.array(table.costs, np.float64) * keep_costs
    distinct, index = np.unique(np.append(costs, costs + toll), return_inverse=True)
    tolled = index[table.cost_index + table.spends * len(costs)] if len(costs) else table.cost_index
    cost_index = np.where(table.next_state == NOT_ALLOWED, NOT_ALLOWED, tolled).astype(np.int32)
    return replace(table, costs=tuple(distinct.tolist()), cost_index=cost_index, budget=None)
