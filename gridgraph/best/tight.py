"""The tight edges of a rule's machine: those that give up nothing on the way to the goal.

A walk is a best route exactly if it begins at a best start, and all of its edges are tight.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gridgraph._core.ties.tight import tight_edges
from gridgraph._util import limits
from gridgraph._util.arrays import Floats, Ints
from gridgraph.best.edges import edge_costs, edge_lengths, require_room_for_edges
from gridgraph.best.lengths import lengths_can_tie
from gridgraph.best.network import Network, as_csr
from gridgraph.engines import engine_for
from gridgraph.engines.native.engine import NativeEngine
from gridgraph.engines.query import MachineQuery
from gridgraph.errors import LimitError
from gridgraph.graph.layout import space_of
from gridgraph.graph.portals import Chain, weights_into
from gridgraph.machines.rounding import NEGLIGIBLE, cheapest_move

_BYTES_PER_NODE = 40  # The cost to go, about two edges, and the passes over them.
_BYTES_PER_PORTAL_EDGE = 48
_SAME_LENGTH = 2.0**-12  # In cells.
_ADVICE = "use fewer states, a lower k or a smaller grid"


class Rounding(NamedTuple):
    """How far a real cost may lie above another and still tie with it."""

    share: float = 0
    margin: float = 0

    def above(self, costs: Floats) -> Floats:
        return costs * (1 + self.share) + self.margin


def costs_to_go(query: MachineQuery) -> Floats:
    """The cost to go, indexed [state, flat cell]."""
    nodes = query.grid.codes.size * len(query.prepared.explicit.states)
    limits.require_at_most(nodes, limits.MAX_GRAPH_SIZE, "nodes (cells x states)", _ADVICE)
    limits.require_memory(_BYTES_PER_NODE * nodes, "finding every best move", _ADVICE)
    try:
        fields = NativeEngine(query).cost_to_go()
    except LimitError:  # Where many states lead to one, as at a refill, the reversed table is too large.
        fields = engine_for("scipy", query).cost_to_go()
    to_go = fields.reshape(len(query.prepared.explicit.states), -1)
    if query.whole and to_go.max(initial=0, where=to_go < np.inf) > limits.MAX_FLOAT_COST:
        raise LimitError(
            f"a cost is past {limits.MAX_FLOAT_COST:,}, where ties can no longer be told exactly; "
            "use smaller costs"
        )
    return to_go


def at_nodes(to_go: Floats, nodes: Ints) -> Floats:
    cells, states = np.divmod(nodes, len(to_go))
    return to_go[states, cells]


def tight_network(query: MachineQuery, to_go: Floats, sources: Ints, rounding: Rounding) -> Network:
    """All the tight edges. Nodes are numbered as in the state graph, and then come the portals' hubs.

    Beside a huge cost, what is allowed for rounding could let in a whole detour. The edges that pass are
    then only candidates, and their costs are added up again with more digits.
    """
    machine = query.prepared.explicit
    indptr, indices = tight_edges(
        space_of(query.prepared, machine), to_go, 1 + rounding.share, rounding.margin
    )
    targets = machine.goal_nodes(np.unique(query.goals))
    network = Network(indptr, indices, to_go.size, sources, targets[at_nodes(to_go, targets) == 0])
    highest = to_go.max(initial=0, where=to_go < np.inf) if rounding.share else 0
    margin = rounding.margin + rounding.share * highest
    could_hide_a_move = margin > 0 and margin > NEGLIGIBLE * cheapest_move(machine, query.prepared.weights)
    if machine.has_portals:
        add_jumps = _with_each_jump if could_hide_a_move else _with_jumps
        network = add_jumps(network, _tight_jumps(query, to_go, rounding), len(to_go))
    if not could_hide_a_move:
        return network
    if len(sources):
        network = network.with_edges(network.reached()[network.tails()])
    costs = edge_costs(query, network)
    return network.cheapest(costs, min(margin, NEGLIGIBLE**2 * costs.min(initial=np.inf, where=costs > 0)))


def preferred(query: MachineQuery, network: Network, nodes: Ints | None = None) -> Network:
    """The best routes that have the fewest moves if moves can be free, and then the least length.

    `nodes` has the network's nodes in the state graph's numbers, if they have been numbered anew.
    """
    if query.has_free_moves:
        network = network.with_fewest_moves()
    if not lengths_can_tie(query.prepared):
        return network
    return network.cheapest(edge_lengths(query, network, nodes), _SAME_LENGTH)


class _Jumps(NamedTuple):
    """A tight edge from each of these nodes to each of those, except to one on its own cell."""

    tails: Ints
    heads: Ints  # Rising.


def _tight_jumps(query: MachineQuery, to_go: Floats, rounding: Rounding) -> Iterator[_Jumps]:
    """The tight moves through portals. No pair of nodes comes twice."""
    machine, states = query.prepared.explicit, len(to_go)
    first_move = machine.first_portal
    kinds = query.grid.kinds.reshape(-1)
    cells_of = np.split(kinds.argsort(kind="stable"), np.bincount(kinds).cumsum())
    alike: dict[tuple[int, int, int, int], list[int]] = {}
    allowed = machine.allowed[:, :, first_move:]
    for state, here, portal, there in np.argwhere(allowed).tolist():
        next_state = machine.next_state.item(state, here, first_move + portal, there)
        alike.setdefault((state, here, next_state, there), []).append(first_move + portal)

    for (state, here, next_state, there), moves in alike.items():
        entrances, exits = cells_of[here], cells_of[there]
        fares = np.full(len(exits), np.inf)
        for move in moves:
            cost = float(machine.costs[machine.cost_index[state, here, move, there]])
            fares = np.fmin(fares, cost + weights_into(query.prepared.weights, machine.moves[move], exits))
        offers = fares + to_go[next_state, exits]
        # The cell with the best offer cannot take it, so it gets a turn of its own.
        best = exits[offers.argmin()]
        turns = [(entrances[entrances != best], offers)]
        if here == there:
            turns.append((np.array([best]), np.where(exits == best, np.inf, offers)))
        for tails, open_offers in turns:
            least, own = open_offers.min(), to_go[state, tails]
            tails = tails[(least <= rounding.above(own)) & (own < np.inf)]
            if len(tails):
                heads = exits[open_offers <= rounding.above(least)]
                yield _Jumps(tails * states + state, heads * states + next_state)


def _with_each_jump(network: Network, all_jumps: Iterator[_Jumps], states: int) -> Network:
    """An edge for each pair, so that each can have its own cost."""
    size = network.first_hub
    pairs = [network.tails().astype(np.int64) * size + network.indices]
    edge_count = len(network.indices)
    for tails, heads in all_jumps:
        edge_count += len(tails) * len(heads)
        require_room_for_edges(edge_count)
        pairs.append(np.add.outer(tails * size, heads)[np.not_equal.outer(tails // states, heads // states)])
    tails, heads = np.divmod(np.unique(np.concatenate(pairs)), size)
    return Network(*as_csr(tails, heads, size), size, network.sources, network.targets)


def _with_jumps(network: Network, all_jumps: Iterator[_Jumps], states: int) -> Network:
    """An edge for each pair would be too many, so the heads hang on a Chain of hubs."""
    indptr, size = network.indptr, network.first_hub
    plain_tails = network.tails()
    is_repeat = np.zeros(len(plain_tails), np.bool_)
    edges: list[tuple[Ints, Ints]] = []
    edge_count = len(plain_tails)
    for tails, heads in all_jumps:
        edge_count += 2 * len(tails) + 4 * len(heads)
        limits.require_memory(_BYTES_PER_PORTAL_EDGE * edge_count, "finding every best move", _ADVICE)
        chain = Chain(heads // states, size)
        size += 2 * len(heads)
        joining, joined = chain.entrances(tails // states)
        edges += [(chain.nodes, np.tile(heads, 2)), chain.links(), (tails[joining], joined)]
        # A plain move that does the same as a jump makes no second route.
        plain = _ranges(indptr[tails], indptr[tails + 1])
        landings = network.indices[plain]
        is_repeat[plain] |= np.isin(landings, heads) & (landings // states != plain_tails[plain] // states)
    limits.require_at_most(size, limits.MAX_GRAPH_SIZE, "nodes", _ADVICE)
    edges.insert(0, (plain_tails[~is_repeat], network.indices[~is_repeat]))
    tails, heads = map(np.concatenate, zip(*edges, strict=True))
    return Network(*as_csr(tails, heads, size), network.first_hub, network.sources, network.targets)


def _ranges(starts: Ints, stops: Ints) -> Ints:
    """The numbers of several ranges, one after another."""
    lengths = stops - starts
    numbers: Ints = np.arange(lengths.sum()) + (stops - lengths.cumsum()).repeat(lengths)
    return numbers
