"""Rule: a small state machine that says what a move does and costs."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

import numpy as np

from gridgraph._util import limits
from gridgraph.errors import InputTypeError, RuleError, brief, describe_failure
from gridgraph.grid.kinds import Cell as Cell
from gridgraph.grid.kinds import Legend
from gridgraph.meter import Meter, Passing
from gridgraph.move import EVERY_AXIS, Portal, as_moves
from gridgraph.move import Move as Move

if TYPE_CHECKING:
    from gridgraph._core.sources.source import Source
    from gridgraph._util.arrays import AnyArray
    from gridgraph.grid import Grid, Position

Cost = int | float
Outcome = tuple[Any, Cost] | None  # The next state and the cost, or None if the move is not allowed.


class Rule:
    """Subclass this and write `step`, `weight` or `successors`. The rule then runs on every engine.

    `step`, `accepts` and `initial_at` must give the same result for the same arguments: they are
    tabulated, and a search looks their answers up.

    >>> class Tolls(Rule):
    ...     initial = False  # Was the last cell a wall?
    ...
    ...     def step(self, state, move, here, there):
    ...         if there.wall and state:
    ...             return None
    ...         return there.wall, 5 if there.wall else 1
    >>> import gridgraph as gg
    >>> gg.distance(gg.Grid(["01010"]), Tolls())
    12
    """

    moves: Sequence[Move] = EVERY_AXIS
    initial: Hashable = None

    def step(self, state: Any, move: Move, here: Cell, there: Cell) -> Outcome:
        """The next state and the cost of moving from `here` to `there`, or None if that is not allowed.

        A rule that has only a `weight` keeps out of walls, and its moves add nothing to their weight.
        """
        if not defines(self, "weight"):
            raise NotImplementedError(
                "a rule must define step(self, state, move, here, there), or weight, or successors"
            )
        return None if there.wall else (state, 0)

    def weight(self, move: Move, here: Any, there: Any) -> Any:
        """What a move costs on top of `step`, from every cell at once. An infinite weight forbids it.

        `here` and `there` have arrays: `row`, `col`, `level` in 3-D, `wall`, and each name in the data.
        """
        return 0

    def successors(self, grid: Grid, here: Position, state: Any, cost: Cost) -> Iterable[tuple[Any, ...]]:
        """Yield each (position, state, total cost on arriving) that can follow. It replaces `step`.

        The total may not fall, and a higher `cost` must never give a lower total or another move.
        """
        raise NotImplementedError

    def accepts(self, state: Any) -> bool:
        """May a route end in this state?"""
        return True

    def initial_at(self, here: Cell) -> Hashable:
        """The state of a traveller who starts on this cell."""
        return self.initial

    def state_name(self, state: Any) -> str | None:
        """What pictures, reports and the explorer call this state. With None they spell out its value."""
        return None

    def state_marks(self, state: Any) -> Mapping[str, Any] | None:
        """What the explorer draws on the map in this state: for each label, a position or several.

        With None, it draws each part of a state of `successors` that looks like a position.
        """
        return None

    # What follows is how the built-in rules tell the library about themselves.

    _advice = ""  # What to do if the rule has too many states.
    _is_compiled = False  # Is it a copy that `compiled` made?

    def _source(self, grid: Grid, watcher: object) -> Source | None:
        """What gives a search the moves of `successors` without calling that, if anything does."""
        return None

    def _parts(self) -> tuple[Rule, ...]:
        """The rules that this one is made from."""
        return ()

    def _states_of_parts(self, state: Any) -> Sequence[Any]:
        """The state of each of those within one of its own, unless a subclass has changed how they lie."""
        return ()

    def _on(self, grid: Grid, fit_part: Callable[[Rule], Rule] | None = None) -> Rule:
        """The rule as it applies on this grid. A budget of walls around it gives `fit_part`, to open them."""
        return fit_part(self) if fit_part else self

    def _meter(self) -> Meter | None:
        """What its own budget counts, if it has one."""
        return None

    def _split_budget(self) -> Split | None:
        """The rule's budget, if the native engine can keep it apart from the rest of the state."""
        return None

    def _own_budget(self) -> Split | None:
        """The budget that the rule itself sets, even if it is 0 or one of its parts has a larger."""
        return None

    def _places_to_visit(self, grid: Grid) -> frozenset[Position] | None:
        """The cells that it must tell from all others, if it or a part has places to visit."""
        found = [places for part in self._parts() if (places := part._places_to_visit(grid)) is not None]
        return frozenset().union(*found) if found else None

    def _split_errands(self, grid: Grid) -> Errands | None:
        """Its places, if to visit them is all that it adds to a rule with `step` or `weight`."""
        return None

    def _moves_along(self, nodes: Sequence[tuple[Position, Any]]) -> tuple[Sequence[Move], AnyArray] | None:
        """Its moves, and the index of each between these nodes, if it knows more than their offsets."""
        return None

    def _quota(self) -> Quota | None:
        """The rule's `k`, if it has one. Unlike a budget, it need not be separable from the state."""
        return None

    def _only_breaks_walls(self) -> bool:
        """Does each move cost 1, with no limit but its `k` on walls, any of which can be broken?"""
        return False

    def _keeps_out_of_walls(self, legend: Legend) -> bool:
        """Is that known for every state, so that they need not be listed to find it out?"""
        return False

    def _state_titles(self, states: Sequence[Any]) -> list[str] | None:
        """What these states are called, if the rule has words for them."""
        return None

    def _require_fit(self, legend: Legend) -> None:
        """Refuse a grid on which the rule's settings make no sense."""

    def _special_symbols(self) -> Iterable[str]:
        """The symbols to which the settings give a meaning, such as doors. No marker may be one of them."""
        return ()

    def _symbols(self) -> list[str]:
        """Every symbol that the rule or a part names, once: keys, doors, portals, costs and unbreakable."""
        portals = [sorted(move.symbols) for move in as_moves(self.moves) if isinstance(move, Portal)]
        of_parts = [part._symbols() for part in self._parts()]
        return list(dict.fromkeys(chain(self._special_symbols(), *of_parts, *portals)))

    def __repr__(self) -> str:
        settings = (f"{name}={brief(value)}" for name, value in vars(self).items() if name[0] != "_")
        return f"{type(self).__name__}({', '.join(settings)})"


class Budget(NamedTuple):
    """A limit on what the moves spend, and where a rule's state holds that amount."""

    k: int
    is_whole_state: bool = False  # Otherwise the state is the pair (count, the state of the rest).
    place: tuple[int, ...] = ()  # In a rule made from rules, the indices that lead to that state.

    def state(self, spent: int, rest: Any) -> Hashable:
        """The whole rule's state, from the count and the state of the rest."""
        if not self.place:
            return spent if self.is_whole_state else (spent, rest)
        index, inner = self.place[0], self._replace(place=self.place[1:])
        return (*rest[:index], inner.state(spent, rest[index]), *rest[index + 1 :])

    def own_state(self, state: Any) -> Any:
        """The part of the whole rule's state that is at `place`."""
        for index in self.place:
            state = state[index]
        return state

    def within(self, index: int) -> Budget:
        """The same budget, in a rule whose state holds its rule's at this index."""
        return self._replace(place=(index, *self.place))


class Split(NamedTuple):
    """A rule, taken apart into its budget and the same moves at the same costs with nothing counted."""

    budget: Budget
    meter: Meter
    rest: Rule

    def charge(self, state: Any, move: Move, here: Cell, there: Cell) -> tuple[int, bool]:
        """What a move of the rest spends, and whether the budget is then whole again."""
        state = self.budget.own_state(state)
        return self.meter.amount(state, move, here, there), self.meter.refills(state, move, here, there)


class Errands(NamedTuple):
    """A rule, taken apart into the places that it must visit and the rest."""

    places: list[Position]
    needed: int  # How many of them.
    rest: Rule
    around: Callable[[Rule], Rule]  # Gives another rule the same errands.

    @property
    def bits(self) -> dict[Position, int]:
        """The bit that stands for each place in a set of them."""
        return {place: 1 << index for index, place in enumerate(self.places)}

    def visited(self, bits: int) -> frozenset[Position]:
        """The set of the places whose bits are set."""
        return frozenset(place for index, place in enumerate(self.places) if bits >> index & 1)


class Quota(NamedTuple):
    """A rule's `k`, what that counts, and how to get the same rule with another."""

    k: int
    noun: str  # Such as "wall", "jump" or "river cell".
    with_k: Callable[[int], Rule]


def meters_in(rule: Rule) -> Iterator[Meter]:
    """What the budgets of the rule and of its parts count."""
    return filter(None, (part._meter() for part in rules_in(rule)))


def numbers_counted_in(rule: Rule, legend: Legend) -> list[str]:
    """The names of the numbers in a grid's data that those add up."""
    counted = {meter.entering for meter in meters_in(rule)}
    return [name for name in legend.numbers if name in counted]


def passings_in(rule: Rule, legend: Legend) -> list[Passing]:
    """The masks that they count even where a move only passes over them."""
    return sorted(
        set(filter(None, (meter.with_numbers(legend.numbers).passing for meter in meters_in(rule))))
    )


def require_rule(rule: object) -> None:
    """Refuse anything but an instance of Rule."""
    if not isinstance(rule, Rule):
        refuse_as_rule(rule)


def refuse_as_rule(given: object) -> NoReturn:
    """Say why something that was given in place of a rule will not do."""
    if isinstance(given, type) and issubclass(given, Rule):
        raise InputTypeError(f"expected a rule, not its class; write {given.__name__}(...)")
    raise InputTypeError(f"expected a Rule such as gg.BreakWalls(1), not {brief(given)}")


def rules_in(rule: Rule) -> Iterator[Rule]:
    """The rule, and those that it is made from."""
    yield rule
    for part in rule._parts():
        yield from rules_in(part)


def defines(rule: Rule, method: str) -> bool:
    """Does the rule, or one of its parts, have its own version of a method such as `weight`?"""
    own = getattr(rule, method)
    function = getattr(own, "__func__", own)
    if parts := rule._parts():
        # Such a rule has a method that only passes on what its parts say, unless a subclass replaced it.
        is_replaced = callable(own) and not getattr(function, "__module__", "").startswith("gridgraph.")
        return is_replaced or any(defines(part, method) for part in parts)
    return callable(own) and function is not getattr(Rule, method)


def behaves_as(rule: Rule, rule_class: type[Rule]) -> bool:
    """Is this a `rule_class` that has not been given other methods, or another initial state?"""
    if not isinstance(rule, rule_class):
        return False
    for name in ("step", "weight", "successors", "accepts", "initial_at"):
        if getattr(getattr(rule, name), "__func__", None) is not getattr(rule_class, name):
            return False
    return vars(rule).get("initial", type(rule).initial) is rule_class.initial


def checked_cost(cost: object) -> Cost:
    """`cost` as a plain int or float, if a move can cost that."""
    if isinstance(cost, int | Integral | np.bool_):
        checked: Cost = int(cost)
    elif isinstance(cost, float | Real):
        checked = float(cost) + 0.0  # Adding zero drops the sign of -0.0.
    else:
        raise RuleError("the cost must be a whole or real number")
    if checked != checked:  # math.isnan would overflow on a huge int.
        raise RuleError("the cost is NaN")
    if checked < 0:
        raise RuleError("the cost is negative")
    if checked == math.inf:
        raise RuleError("the cost is infinite; return None for a move that is not allowed")
    if checked > limits.MAX_MOVE_COST:
        raise RuleError(f"the cost is past the limit of {limits.MAX_MOVE_COST:g}")
    return checked


def checked_outcome(outcome: object) -> tuple[Any, Cost]:
    """What `step` returned for a move that it allows, if that is a next state and a cost."""
    if not isinstance(outcome, tuple) or len(outcome) != 2:
        raise RuleError("it must return (next state, cost), or None if the move is not allowed")
    return outcome[0], checked_cost(outcome[1])


def may_end_in(rule: Rule, state: Hashable) -> bool:
    """What `accepts` says. None is no answer, since it comes from a forgotten `return`."""
    answer: object = rule.accepts(state)
    if answer is None:
        raise RuleError(f"{type(rule).__name__}.accepts returned None; return True or False")
    return bool(answer)


def told_of_state(rule: Rule, method: str, state: Hashable) -> Any:
    """What `state_name` or `state_marks` says. A rule may have a plain attribute of that name instead."""
    tell = getattr(rule, method)
    try:
        return tell(state) if callable(tell) else None
    except Exception as error:
        place = f"{type(rule).__name__}.{method}({brief(state)})"
        raise RuleError(f"{place} failed: {describe_failure(error)}") from error
