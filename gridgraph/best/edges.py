"""The move, the cost and the length of each edge of a Network, which keeps none of them."""

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Floats, Ints
from gridgraph.best.network import Network
from gridgraph.engines.query import MachineQuery
from gridgraph.graph.layout import space_of

_BYTES_PER_EDGE = 80  # With the search that compares them.
_EDGES_AT_ONCE = 2**20


def edge_moves(query: MachineQuery, tails: AnyArray, heads: AnyArray) -> AnyArray:
    """For each pair of nodes, the index in the machine of the cheapest move between them."""
    space, moves = space_of(query.prepared, query.prepared.explicit), np.empty(len(tails), np.int16)
    for first in range(0, len(moves), _EDGES_AT_ONCE):
        part = slice(first, first + _EDGES_AT_ONCE)
        moves[part] = space.moves_between(tails[part].astype(np.int64), heads[part].astype(np.int64))
    return moves


def edge_lengths(query: MachineQuery, network: Network, nodes: Ints | None) -> Floats:
    """`nodes` has the network's nodes in the state graph's numbers, if they have been numbered anew."""
    require_room_for_edges(len(network.indices))
    tails, heads = network.tails(), network.indices
    lengths = (tails < network.first_hub).astype(np.float64)  # A portal's length is on the edge to its hub.
    direct = (tails < network.first_hub) & (heads < network.first_hub)
    tails, heads = (ends[direct] if nodes is None else nodes[ends[direct]] for ends in (tails, heads))
    by_move = np.array([move.length for move in query.prepared.explicit.moves])
    lengths[direct] = by_move[edge_moves(query, tails, heads)]
    return lengths


def edge_costs(query: MachineQuery, network: Network) -> Floats:
    """The network must have no hubs."""
    require_room_for_edges(len(network.indices))
    machine, weights, tails = query.prepared.explicit, query.prepared.weights, network.tails()
    moves, entered = edge_moves(query, tails, network.indices), network.indices // len(machine.states)
    left, states = np.divmod(tails, len(machine.states))
    cost_index = machine.cost_index[(states, *machine.letters(query.grid, left, moves, entered))]
    costs: Floats = np.array(machine.costs, np.float64)[cost_index]
    if weights:
        for index, move in enumerate(machine.moves):
            edges = np.flatnonzero(moves == index)
            column, *are_entered, share = weights.terms[move]
            cells = [entered[edges] if is_entered else left[edges] for is_entered in are_entered]
            costs[edges] += share * weights.values[cells, column].sum(axis=0)
    return costs


def require_room_for_edges(edges: int) -> None:
    limits.require_memory(_BYTES_PER_EDGE * edges, "choosing among the ties")
