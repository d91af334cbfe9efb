"""The move, the cost and the length of each edge of a Network, which keeps none of them."""

import numpy as np

from gridgraph._core.tables.space import Space
from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Floats, Ints
from gridgraph.best.network import Network
from gridgraph.engines.query import Query
from gridgraph.graph.layout import lay_out
from gridgraph.tables.cell_arrays import shifted

_BYTES_PER_EDGE = 80  # With the search that compares them.
_EDGES_AT_ONCE = 2**20


def space_of(query: Query) -> Space:
    return Space(lay_out(query.grid, query.table, query.weights))


def edge_moves(query: Query, tails: AnyArray, heads: AnyArray) -> AnyArray:
    """For each pair of nodes, the index in the table of the cheapest move between them."""
    space, moves = space_of(query), np.empty(len(tails), np.int16)
    for first in range(0, len(moves), _EDGES_AT_ONCE):
        part = slice(first, first + _EDGES_AT_ONCE)
        moves[part] = space.moves_between(tails[part].astype(np.int64), heads[part].astype(np.int64))
    return moves


def edge_lengths(query: Query, network: Network, nodes: Ints | None) -> Floats:
    """`nodes` has the network's nodes in the state graph's numbers, if they have been numbered anew."""
    require_room_for_edges(len(network.heads))
    tails, heads = network.tails(), network.heads
    lengths = (tails < network.first_hub).astype(np.float64)  # A portal's length is on the edge to its hub.
    direct = (tails < network.first_hub) & (heads < network.first_hub)
    tails, heads = (ends[direct] if nodes is None else nodes[ends[direct]] for ends in (tails, heads))
    lengths[direct] = np.array([move.length for move in query.table.moves])[edge_moves(query, tails, heads)]
    return lengths


def edge_costs(query: Query, network: Network) -> Floats:
    """The network must have no hubs."""
    require_room_for_edges(len(network.heads))
    grid, table, weights = query.grid, query.table, query.weights
    tails, kinds = network.tails(), grid.kinds.reshape(-1)
    moves, costs = edge_moves(query, tails, network.heads), np.empty(len(tails))
    for index, (move, footprint) in enumerate(zip(table.moves, table.footprints, strict=True)):
        edges = np.flatnonzero(moves == index)
        left, states = np.divmod(tails[edges], len(table.states))
        entered = network.heads[edges] // len(table.states)
        here, there = kinds[left] if table.next_state.shape[1] > 1 else 0, kinds[entered]
        if move.looks_away:
            seen = shifted(grid, grid.kinds.astype(np.uint16), footprint.there, outside=len(table.cells))
            there = seen.reshape(-1)[left]
        costs[edges] = np.array(table.costs, np.float64)[table.cost_index[states, here, index, there]]
        if weights:
            column, *are_entered, share = weights.terms[move]
            values = (weights.values[entered if is_entered else left, column] for is_entered in are_entered)
            costs[edges] += share * sum(values)
    return costs


def require_room_for_edges(edges: int) -> None:
    limits.require_memory(_BYTES_PER_EDGE * edges, "choosing among the ties")
