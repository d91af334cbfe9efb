"""The known mistakes: which problems each can be made on, what to say about it, and its models."""

import itertools
import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from gridgraph.checker.mistakes import models
from gridgraph.checker.mistakes.searches import Order, TrialGraph, first_visit, memoised_descent, relax
from gridgraph.checker.verdicts import Verdict
from gridgraph.move import EIGHT, FOUR, OCTILE, Portal, as_moves
from gridgraph.problems import Problem
from gridgraph.rule import Rule, defines
from gridgraph.rules import BreakWalls, DayAndNight, FewestWalls, KeysAndDoors, LimitedJumps, TurnCosts

Model = Callable[[TrialGraph], models.Prediction]

_SAMPLED_ORDERS = 48
_AMPLE_BUDGET = 50  # On the small maps that models see, this many more never run out.
_EITHER = (False, True)


class Mistake(NamedTuple):
    """A mistake has one model for each way of making it, such as each order of the moves."""

    name: str
    advice: str
    models: Sequence[Model]


def predict(model: Model, graph: TrialGraph) -> str | Verdict | None:
    """What a solver with this mistake would print, or how it would fail."""
    prediction = model(graph)
    return prediction if isinstance(prediction, Verdict) else graph.problem.output(prediction)


def known_mistakes(problem: Problem, rule: Rule) -> list[Mistake]:
    """The mistakes that can be made on a problem with this kind of rule. The plainest come first."""
    kinds = [_of_counting]
    if _can_be_searched(rule):
        kinds += [_of_moves, _of_budgets, _of_one_rule, _of_searching]
    return [mistake for kind in kinds for mistake in kind(problem, rule)]


def has_every_order(rule: Rule) -> bool:
    """Do the models cover each order in which a solver could try the moves?"""
    return len(as_moves(rule.moves)) <= len(FOUR) + 1


def _can_be_searched(rule: Rule) -> bool:
    """The models' own searches know only a table of costs, and moves that their offsets tell apart."""
    if defines(rule, "successors") or defines(rule, "weight"):
        return False
    moves = as_moves(rule.moves)
    if any(isinstance(move, Portal) or move.looks_away or move.dz for move in moves):
        return False
    return len({(move.dr, move.dc) for move in moves}) == len(set(moves))


def _orders(rule: Rule) -> list[Order]:
    """The orders in which a solver might try the moves: all of them, or a sample if there are too many.

    People list the four side steps together, either before the other moves or after them.
    """
    others = tuple(move for move in as_moves(rule.moves) if move not in FOUR)
    sides = [move for move in as_moves(rule.moves) if move in FOUR]
    if has_every_order(rule):
        pairs = [(order, others) for order in itertools.permutations(sides)]
    else:
        shuffle = random.Random(0).sample
        pairs = [
            (tuple(shuffle(sides, len(sides))), tuple(shuffle(others, len(others))))
            for _ in range(_SAMPLED_ORDERS)
        ]
    return list(dict.fromkeys(order for one, other in pairs for order in (one + other, other + one)))


def _each(model: Callable[..., models.Prediction], **options: Sequence[Any]) -> list[Model]:
    """The model with every combination of these options."""
    choices = itertools.product(*options.values())
    return [partial(model, **dict(zip(options, choice, strict=True))) for choice in choices]


def _counts_moves(rule: Rule) -> bool:
    """Is the cost the length of the route?"""
    return isinstance(rule, BreakWalls | DayAndNight | LimitedJumps | KeysAndDoors)


def _of_counting(problem: Problem, rule: Rule) -> Iterator[Mistake]:
    if _counts_moves(rule) and not callable(problem.prints):
        cells = problem.prints == "cells"
        yield Mistake(
            "moves-for-cells" if cells else "cells-for-moves",
            "The answer counts the cells of the route, both ends included, and the solver counts moves."
            if cells
            else "The answer counts moves, and the solver counts cells, which is one more.",
            _each(models.shifted, by=[-1 if cells else 1]),
        )
        yield Mistake(
            "goal-on-neighbours",
            "The goal is tested only on neighbours, so a start that is the goal is missed. "
            "Test it when a cell leaves the queue.",
            [models.start_is_never_goal],
        )
    if _counts_moves(rule) and problem.prints == "cells":
        yield Mistake(
            "area-as-infinity",
            "H*W stands for infinity, but a route through every cell has that length. Use a larger value.",
            [models.area_as_infinity],
        )
    if not problem.square and not problem.layout.is_json:
        yield Mistake(
            "sides-swapped",
            f"Width and height are swapped. The input is {problem.input!r}.",
            _each(models.sides_swapped, by_lines=_EITHER),
        )
    if not problem.open_corners and not problem.start:
        yield Mistake(
            "start-not-checked",
            "The start may be a wall, which leaves no route.",
            [models.start_wall_ignored],
        )


def _of_moves(problem: Problem, rule: Rule) -> Iterator[Mistake]:
    moves = as_moves(rule.moves)
    if len(forward := [move for move in moves if min(move) >= 0]) < len(moves):
        yield Mistake(
            "right-and-down",
            "Only moves right and down are tried, but a best route may go up or left.",
            _each(relax, order=[forward]),
        )
    for missing in moves:
        yield Mistake(
            f"move-missing({missing.dr},{missing.dc})",
            f"The move by (rows, columns) = {tuple(missing)} is never made. Check the table of moves.",
            _each(relax, order=[[move for move in moves if move != missing]]),
        )
    if isinstance(rule, BreakWalls) and set(moves) == set(EIGHT):
        yield Mistake(
            "no-squeezing",
            "A diagonal is refused beside a wall, but it may squeeze between two.",
            _each(models.under_rule, rule=[BreakWalls(rule.k, moves=OCTILE)]),
        )


def _of_budgets(problem: Problem, rule: Rule) -> Iterator[Mistake]:
    if not isinstance(rule, BreakWalls | DayAndNight | LimitedJumps) or not (problem.k or rule.k):
        return
    spent = "jump" if isinstance(rule, LimitedJumps) else "break"
    for name, change, advice in (
        ("budget-too-low", -1, f"One {spent} fewer than the budget is allowed."),
        ("budget-too-high", 1, f"One {spent} more than the budget is allowed."),
        (
            "never-recorded",
            _AMPLE_BUDGET,
            f"A {spent} is never recorded in the state, so the budget never runs out.",
        ),
    ):
        yield Mistake(name, advice, _each(models.other_budget, change=[change]))
    if not isinstance(rule, BreakWalls):
        return
    orders = _orders(rule)
    yield Mistake(
        "one-counter",
        "One counter of breaks serves the whole search. Each entry of the queue needs its own.",
        _each(models.one_counter, order=orders, by_cell=_EITHER),
    )
    if problem.k is None and rule.k == 1:
        yield Mistake(
            "tie-between-layers",
            "The goal's two layers are compared with < and >, so a tie counts as no route. Take the least.",
            _each(models.tie_as_no_route, both_start=_EITHER),
        )
    if problem.k is not None:
        yield Mistake(
            "shortcut-too-soon",
            "The Manhattan distance is returned for too low a K. A straight route can meet H + W - 3 walls.",
            _each(models.shortcut_too_soon, slack=(2, 3, 4)),
        )
        yield Mistake(
            "shortcut-inside",
            "The search stops at the first cell with enough breaks left to go straight to the goal. "
            "A cell reached later can be nearer the goal, so that is safe only at the start.",
            _each(models.shortcut_inside, order=orders, slack=(0, 1, -1)),
        )


def _of_one_rule(problem: Problem, rule: Rule) -> Iterator[Mistake]:
    if isinstance(rule, DayAndNight):
        yield Mistake("night-ignored", "Walls are broken at night too.", [models.without_night])
        yield Mistake(
            "waiting-unchecked",
            "The search never ends when there is no route. Mark a wait as visited, like any other action.",
            [models.endless_without_route],
        )
    if isinstance(rule, LimitedJumps):
        yield Mistake(
            "jumps-first",
            "Jumps are always spent first, but one may be needed later. Try the side steps as well.",
            _each(models.jumps_first, order=[as_moves(rule.moves)], even_if_stuck=_EITHER),
        )


def _of_searching(problem: Problem, rule: Rule) -> Iterator[Mistake]:
    orders = _orders(rule)
    is_plain_maze = isinstance(rule, BreakWalls) and not problem.k and rule.k == 0
    has_one_state = is_plain_maze or isinstance(rule, FewestWalls)
    if isinstance(rule, FewestWalls | TurnCosts):
        yield Mistake(
            "first-visit",
            "A plain queue keeps the first visit, but moves differ in cost, so a later visit can be cheaper. "
            "Use 0-1 BFS or Dijkstra's algorithm.",
            _each(first_visit, order=orders, by_cell=_EITHER),
        )
    if isinstance(rule, TurnCosts):
        yield Mistake(
            "no-heading",
            "Each cell keeps one best cost, but a dearer arrival can win by saving a turn. "
            "Keep a cost for each cell and heading.",
            _each(relax, order=orders, by_cell=[True], ties=_EITHER, heap=_EITHER, skip_stale=_EITHER),
        )
    elif not has_one_state:
        yield Mistake(
            "shared-visited",
            "One visited mark per cell is shared by all states, so an early arrival blocks a later one "
            "that has more left to spend. Mark (cell, state).",
            _each(first_visit, order=orders, by_cell=[True]),
        )
    if isinstance(rule, BreakWalls | FewestWalls):
        yield Mistake(
            "memoised-descent",
            "Depth-first search stores a result that held only while the current path was blocked. "
            "Search in order of cost instead.",
            _each(memoised_descent, order=orders),
        )
