"""Traits: what a problem's state graphs are like. They are measured, so that any rule has them."""

from collections.abc import Hashable
from typing import NamedTuple

from gridgraph.checker.inputs.maker import Maker
from gridgraph.checker.mistakes.graph import LEAP, TrialGraph, offsets_of
from gridgraph.checker.mistakes.searches import relax
from gridgraph.checker.trial import SMALL_CELLS, valid_trials
from gridgraph.formulation.examples.searches import Mark, TooMuchWorkError
from gridgraph.graph.walkers import Node
from gridgraph.move import Offset
from gridgraph.problems import Problem
from gridgraph.rule import Cost, Rule

_SAMPLES, _MOST_NODES = 40, 300


class Traits(NamedTuple):
    rule: Rule  # That of one case, to tell which kind the problem has.
    offsets: list[Offset]  # The rule's moves, with LEAP if some have no fixed offset.
    costs: set[Cost]  # Of single moves.
    nodes: list[list[Node]]  # The first that are reached on each of some maps.
    is_reversible: bool  # Does a search from the goal give the same cost?

    @property
    def states(self) -> list[Hashable]:
        """Those that were seen. The first is that of a start."""
        return list(dict.fromkeys(state for nodes in self.nodes for _, state in nodes))

    def confuses(self, mark: Mark) -> bool:
        """Do two nodes of one map ever share this mark?"""
        return any(len(set(map(mark, nodes))) < len(nodes) for nodes in self.nodes)


def traits_of(problem: Problem) -> Traits | None:
    """None if the problem has no rule, or no small map."""
    maker = Maker(problem, 0)
    cases = (maker.random_case(2, 6) for _ in range(_SAMPLES if problem.rule is not None else 0))
    trials = valid_trials(problem, (case for case in cases if case.size <= SMALL_CELLS))
    if not (graphs := list(map(TrialGraph, trials))):
        return None
    offsets = offsets_of(graphs[0].rule, graphs[0].case.grid.shape)
    walks = [_walk(graph, offsets) for graph in graphs]
    leaps = any(
        graph.steps([LEAP])(node, cost)
        for graph, (nodes, _) in zip(graphs, walks, strict=True)
        for node, cost in nodes.items()
    )
    return Traits(
        graphs[0].rule,
        offsets if leaps else offsets[:-1],
        {cost for _, costs in walks for cost in costs},
        [list(nodes) for nodes, _ in walks],
        is_reversible=all(_is_reversible(graph, offsets) for graph in graphs),
    )


def _walk(graph: TrialGraph, offsets: list[Offset]) -> tuple[dict[Node, Cost], set[Cost]]:
    """The first nodes that can be reached, each with a cost of reaching it, and the costs of their moves."""
    reached: dict[Node, Cost] = dict.fromkeys(graph.starts, 0)
    queue, costs = list(reached), set()
    for node in queue:
        for after, total in graph.steps(offsets)(node, reached[node]):
            costs.add(total - reached[node])
            if after not in reached and len(reached) < _MOST_NODES:
                reached[after] = total
                queue.append(after)
    return reached, costs


def _is_reversible(graph: TrialGraph, offsets: list[Offset]) -> bool:
    try:
        return relax(graph, offsets) == relax(graph.backward, offsets)
    except TooMuchWorkError:
        return False
