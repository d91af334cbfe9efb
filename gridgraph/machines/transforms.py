"""Functions from a machine to a machine. `machine.derived(function, ...)` calls one and keeps the result."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Ints
from gridgraph.grid.kinds import Legend
from gridgraph.machines.machine import NOT_ALLOWED, Machine, require_small_table
from gridgraph.rule import Budget, Cost


def in_layers(machine: Machine) -> Machine:
    """The budget written into the states. It has those that can be reached, in the order of finding them."""
    if (budget := machine.budget) is None:
        return machine
    states = len(machine.states)
    columns = (
        entries.reshape(states, -1).tolist()
        for entries in (machine.next_state, machine.spends, machine.refills)
    )
    # For each state, the distinct (next state, amount spent, refills) of its moves.
    onward = [
        [arc for arc in dict.fromkeys(zip(*rows, strict=True)) if arc[0] != NOT_ALLOWED]
        for rows in zip(*columns, strict=True)
    ]
    # A state of the whole rule is a pair: the amount spent, and a state of the rest.
    pairs = [(0, state) for state in dict.fromkeys((0, *machine.first_states.tolist()))]
    seen = set(pairs)
    for spent, state in pairs:
        for next_state, amount, refills in onward[state]:
            if (
                spent + amount <= budget.k
                and (pair := (0 if refills else spent + amount, next_state)) not in seen
            ):
                seen.add(pair)
                pairs.append(pair)
                require_small_table(len(pairs), machine.next_state[0].size, len(machine.cells), "lower k")

    layers, rests = np.array(pairs).T
    keys = layers * states + rests
    order = keys.argsort()

    def number(spent: AnyArray | int, rest: AnyArray) -> Any:
        return order.take(keys.searchsorted(spent * np.int64(states) + rest, sorter=order), mode="clip")

    paid = layers[:, None, None, None] + machine.spends[rests]
    is_allowed = machine.allowed[rests] & (paid <= min(budget.k, np.iinfo(np.int64).max))
    next_state = number(np.where(machine.refills[rests], 0, paid), machine.next_state[rests])
    return replace(
        machine,
        states=tuple(budget.state(spent, machine.states[state]) for spent, state in pairs),
        next_state=np.where(is_allowed, next_state, NOT_ALLOWED).astype(np.int32),
        cost_index=np.where(is_allowed, machine.cost_index[rests], NOT_ALLOWED),
        accepting=machine.accepting[rests],
        first_states=number(0, machine.first_states),
        possible_before=None,
        **_no_budget(next_state.shape),
    )


def without_budget(machine: Machine) -> Machine:
    """The same moves, with nothing counted."""
    return replace(machine, **_no_budget(machine.next_state.shape))


def _no_budget(shape: tuple[int, ...]) -> dict[str, Any]:
    return {"budget": None, "spends": np.zeros(shape, np.int32), "refills": np.zeros(shape, np.bool_)}


def with_k(machine: Machine, k: int) -> Machine:
    """The same budget, of another size."""
    assert machine.budget is not None
    return replace(machine, budget=machine.budget._replace(k=k))


def with_costs_as_budget(machine: Machine, k: int) -> Machine:
    """For one state and costs of 0 and 1: the fewest moves, making at most `k` of those that cost 1."""
    spends = np.array([*machine.costs, 0], np.int32)[machine.cost_index]
    each_move_once = with_charges(machine, 0, np.ones((1, 1), np.int64), 1)
    return replace(each_move_once, budget=Budget(k), spends=spends)


def with_toll(machine: Machine, toll: Cost, scale: int = 1) -> Machine:
    """The same moves with no budget. Each costs `scale` times as much, and `toll` for each unit spent."""
    return without_budget(with_charges(machine, scale, machine.spends, toll))


def counting_moves(machine: Machine, scale: int) -> Machine:
    """With a `scale` past the length of any route, the cheapest route is then the one with fewest moves."""
    return replace(machine, costs=tuple(cost * scale + 1 for cost in machine.costs))


def with_length_tolls(machine: Machine, per_move: float, per_length: float) -> Machine:
    """Each move also pays `per_move`, and `per_length` times its length."""
    lengths = np.array([[move.length] for move in machine.moves])
    return with_charges(machine, 1, per_move + per_length * lengths, 1.0)


def with_charges(machine: Machine, scale: int, amounts: AnyArray, rate: Cost) -> Machine:
    """Each move costs `scale` times as much, plus `rate` times its amount in the entry."""
    distinct_amounts, amount_index = np.unique(amounts, return_inverse=True)
    costs = [cost * scale + rate * amount for amount in distinct_amounts.tolist() for cost in machine.costs]
    charged = machine.cost_index + amount_index.reshape(amounts.shape) * len(machine.costs)
    return with_costs(machine, costs, charged)


def with_costs(machine: Machine, costs: list[Cost], cost_index: AnyArray) -> Machine:
    """Each allowed move costs `costs[cost_index]`. Those need not be in order, distinct, or all used."""
    allowed = machine.allowed
    used, which = np.unique(cost_index[allowed], return_inverse=True)
    ranks = {cost: rank for rank, cost in enumerate(sorted({costs[index] for index in used}))}
    ranked = np.full(allowed.shape, NOT_ALLOWED, np.int32)
    ranked[allowed] = np.array([ranks[costs[index]] for index in used], np.int32)[which]
    return replace(machine, costs=tuple(ranks), cost_index=ranked)


def for_kinds(machine: Machine, legend: Legend, kinds: Ints, moves: Ints | None = None) -> Machine:
    """The machine for another legend, each of whose kinds behaves as the one in `kinds`.

    With `moves`, which is indexed [new move, new kind], it also has other moves: each behaves as that one
    of the machine's on entering that kind.
    """
    heres = kinds if machine.reads_here else np.zeros(1, np.int64)
    chosen = np.arange(len(machine.moves))[:, None].repeat(len(kinds), axis=1) if moves is None else moves
    theres = kinds
    if machine.next_state.shape[3] > len(machine.cells):  # The last kind is what lies past the edge.
        theres, chosen = np.append(kinds, len(machine.cells)), np.column_stack((chosen, chosen[:, 0]))
    require_small_table(len(machine.states), len(heres) * chosen.size, len(theres), "use fewer states")
    entries = (slice(None), heres[:, None, None], chosen, theres)
    return machine.with_entries(
        entries,
        moves=tuple(machine.moves[index] for index in chosen[:, 0]),
        legend=legend,
        first_states=machine.first_states[kinds],
        passed=machine.passed if moves is None else (),
    )


def backward(machine: Machine) -> Machine:
    """The machine whose graph is this one's with every edge turned round. It has no budget.

    Several states can lead to one, so a move is repeated once for each that it can come from.
    """
    next_state = np.where(machine.possible[:, :, None, None], machine.next_state, NOT_ALLOWED)
    state, here, move, there = (next_state != NOT_ALLOWED).nonzero()
    target = next_state[state, here, move, there]
    cost_index = np.broadcast_to(machine.cost_index, next_state.shape)[state, here, move, there]

    # Transitions that would fill the same entry are numbered from 0, and each number gets a move.
    states, heres, moves, theres = next_state.shape
    entry = np.ravel_multi_index((target, there, move, here), (states, theres, moves, heres))
    order = entry.argsort(kind="stable")
    repeat = np.empty_like(order)
    repeat[order] = np.arange(len(order)) - np.searchsorted(entry[order], entry[order])
    repeats = np.ones(moves, np.int64)
    np.maximum.at(repeats, move, repeat + 1)

    shape = (states, theres, int(repeats.sum()), heres)
    limits.require_at_most(
        math.prod(shape), 8 * limits.MAX_TABLE_ENTRIES, "entries in the reversed table", 'use engine="scipy"'
    )
    arcs = np.full((2, *shape), NOT_ALLOWED, np.int32)
    arcs[:, target, there, (repeats.cumsum() - repeats)[move] + repeat, here] = state, cost_index
    return replace(
        machine,
        moves=tuple(machine.moves[index] for index in np.arange(moves).repeat(repeats)),
        next_state=arcs[0],
        cost_index=arcs[1],
        backward=True,
        **_no_budget(shape),
    )
