"""Mistakes in what a search remembers a visit by. The parts of a state are those that `examine` reports."""

import math
from collections.abc import Hashable, Iterator
from operator import add

from gridgraph.checker.mistakes.graph import Order, TrialGraph
from gridgraph.checker.mistakes.mistake import EITHER, AnyOf, Mistake, Model, each
from gridgraph.checker.mistakes.routes import both_ways, in_every_order
from gridgraph.checker.mistakes.searches import CHEAPEST_FIRST, first_visit, relax
from gridgraph.checker.mistakes.traits import Traits
from gridgraph.errors import brief
from gridgraph.formulation.examples.searches import QUEUE, STACK, Mark, answers_for_every_tie, by_cell
from gridgraph.formulation.examples.shortcuts import forgetting
from gridgraph.formulation.proofs.parts import Slot, slots_of, title_of
from gridgraph.graph.walkers import Arrival, Node
from gridgraph.grid import Position
from gridgraph.move import Move
from gridgraph.rule import Cost

_VALUES_SHOWN = 3


def of_forgetting(traits: Traits) -> Iterator[Mistake]:
    """One part comes before the whole state, since a search that forgets it all does forget that part."""
    if not traits.confuses(by_cell):
        return
    states = traits.states
    slots = [slot for slot in slots_of(states) if traits.confuses(forgetting(slot, "").mark)]
    for slot in slots:
        mark, values = forgetting(slot, "").mark, list(dict.fromkeys(map(slot.value_of, states)))
        if any(isinstance(value, Move) for value in values):
            yield Mistake(
                "no-heading",
                "Arrivals at a cell share one mark or best cost, whatever their heading, but a dearer one "
                "can win by saving a turn. Keep a cost for each cell and heading.",
                _one_visit(traits, mark) + _one_cost(traits, mark),
            )
        elif len(set(map(slot.rest_of, states))) > 1:
            yield Mistake(
                f"part-forgotten({slot.name})",
                f"The visited mark leaves out {_described(slot, values)}, so an early arrival blocks a later "
                "one that differs only in that. Mark the cell with the whole state.",
                _one_visit(traits, mark) + _one_cost(traits, mark),
            )
    if any(isinstance(state, Move) for state in states):
        return  # The heading is the whole state.
    yield Mistake(
        "shared-visited",
        "One visited mark per cell is shared by all states, so an early arrival blocks a later one "
        "that is in a better state. Mark (cell, state).",
        _one_visit(traits, by_cell) + in_every_order(traits, _marking_before_the_test),
    )
    yield Mistake(
        "one-cost-per-cell",
        "Each cell keeps one best cost for all states, but a dearer arrival can be in a better state. "
        "Keep a cost for each (cell, state).",
        _one_cost(traits, by_cell),
    )
    if len(slots) == 1 and len(states) > 2:
        yield Mistake(
            "state-as-flag",
            "The visited mark tells only whether the state has changed, and not what it is. "
            "Mark the whole state, such as the number spent or the set of keys.",
            _one_visit(traits, lambda node: (node[0], node[1] == states[0])),
        )


def _described(slot: Slot, values: list[Hashable]) -> str:
    shown = ", ".join(map(brief, values[:_VALUES_SHOWN]))
    return f"{title_of(slot.name)} of the rule's state (with values such as {shown})"


def _one_visit(traits: Traits, mark: Mark) -> list[Model]:
    """Searches that go on from the first arrival at each mark."""
    if len(traits.costs) > 1:
        return in_every_order(traits, first_visit, mark=[mark], priority=(QUEUE, *CHEAPEST_FIRST))
    return in_every_order(traits, first_visit, mark=[mark]) + _with_any_ties(traits, mark)


def _one_cost(traits: Traits, mark: Mark) -> list[Model]:
    """Searches that keep one best cost for each mark."""
    if len(traits.costs) == 1:  # Unless it follows ties, such a search makes one visit.
        return in_every_order(traits, relax, mark=[mark], ties=[True], priority=(QUEUE, CHEAPEST_FIRST[2]))
    return [
        *in_every_order(
            traits, relax, mark=[mark], ties=EITHER, priority=CHEAPEST_FIRST, stale=("skip", "follow")
        ),
        *in_every_order(
            traits,
            relax,
            mark=[mark],
            ties=EITHER,
            priority=(QUEUE, STACK),
            stale=("skip", "follow", "reread"),
        ),
        *_with_any_ties(traits, mark),
    ]


def _with_any_ties(traits: Traits, mark: Mark) -> list[Model]:
    """The search of `examine`'s examples, which stands for every order of moves and every kind of heap."""

    def answers(graph: TrialGraph, order: Order) -> AnyOf:
        if not graph.starts:
            return AnyOf([None])
        costs = answers_for_every_tie(
            graph.starts[0], graph.steps(order), mark, graph.is_goal, graph.case.size
        )
        return AnyOf(None if cost == math.inf else cost for cost in costs)

    return both_ways(traits, each(answers, order=[traits.offsets]))


def _marking_before_the_test(graph: TrialGraph, order: Order) -> Cost | None:
    """A cell is marked by the first attempt to enter it, even one that the rule refuses."""
    tried = set[Position]()

    def keep(node: Node, steps: list[Arrival]) -> list[Arrival]:
        cell, kept = node[0], [step for step in steps if step[0][0] not in tried]
        tried.update(tuple(map(add, cell, offset[-len(cell) :])) for offset in order)
        return kept

    return first_visit(graph, order, mark=by_cell, keep=keep)
