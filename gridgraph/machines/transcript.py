"""Ask a rule what it does, check each answer, and never ask the same question twice."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple, NoReturn

from gridgraph._util.lazy import lazy
from gridgraph.errors import GridGraphError, RuleError, brief, describe_failure
from gridgraph.machines.parameters import may_read
from gridgraph.meter import Passing
from gridgraph.move import Move, Portal
from gridgraph.rule import Cell, Outcome, Rule, Split, checked_outcome, may_end_in


class HereWasRead(BaseException):
    """Not an Exception, so that a rule's own `except Exception` lets it through."""


class _Tripwire:
    """Stands in for a cell's masks. A Cell goes through those for any attribute that it lacks."""

    tripped = False

    def __iter__(self) -> NoReturn:
        self.tripped = True
        raise HereWasRead


def blank_cell() -> tuple[Cell, _Tripwire]:
    """A cell that raises HereWasRead if it is read, and the witness to that, in case the rule catches it."""
    blank, tripwire = Cell.__new__(Cell), _Tripwire()
    object.__setattr__(blank, "_masks", tripwire)
    return blank, tripwire


class Metered(NamedTuple):
    """An outcome of `step`, with what it does to a budget that is kept apart."""

    next_state: Any
    cost: Any
    amount: int
    refills: bool


class Transcript:
    """What one rule has answered so far.

    Most rules ignore the cell that they leave, and knowing that divides the questions by the number of
    kinds. So `step` is first given a blank cell as `here`, which raises HereWasRead if it is read.
    """

    def __init__(
        self,
        rule: Rule,
        name: str,
        moves: Sequence[Move],
        passings: Sequence[Passing] = (),
        split: Split | None = None,
    ) -> None:
        """A move is listed once for each set of the `passings` that it could pass over.

        If the rule is the rest of a `split`, each outcome also has the amount spent and whether it refills.
        """
        self.rule, self.name, self._split = rule, name, split
        self.step = self._metered_step if split else rule.step
        letters = [
            (move, frozenset(passed))
            for move in sorted(moves, key=_place_in_table)
            for size in range(len(passings) + 1)
            for passed in combinations([passing for passing in passings if passing.ways(move)], size)
        ]
        self.moves, self.passed = zip(*letters, strict=True)
        # What such moves can do depends on the cell left, whatever the rule reads.
        self.reads_here = any(move.looks_away or isinstance(move, Portal) for move in self.moves)
        self.initial = initial_state(rule, name)
        self._columns: dict[tuple[Hashable, Cell | None, Cell], tuple[Outcome, ...]] = {}
        self._checked: dict[Any, Outcome] = {None: None}
        self._accepts: dict[Hashable, bool] = {}
        self._initial_at: dict[Cell, Hashable] = {}

    @lazy
    def tells_moves_apart(self) -> bool:
        """Most rules treat all moves alike, and one question then does for them all."""
        return any(self.passed) or may_read(self.step, 1)

    def outcomes(self, state: Hashable, here: Cell | None, there: Cell) -> tuple[Outcome, ...]:
        """What each move gives. With None for `here`, it is what they give from any cell."""
        key = state, here, there
        if (column := self._columns.get(key)) is None:
            if here is None:
                asked = self._from_any_cell(state, there)
            else:
                asked = [self.outcome(state, move, here, there) for move in range(len(self.moves))]
            column = self._columns[key] = tuple(asked)
        return column

    def outcome(self, state: Hashable, index: int, here: Cell, there: Cell) -> Outcome:
        """What the move at this index gives. It is not remembered."""
        if not _can_occur(move := self.moves[index], here, there):
            return None
        try:
            outcome = self.step(state, move, here, there.after_passing(self.passed[index]))
        except Exception as error:
            failure = describe_failure(error, AttributeError)
            raise RuleError(f"{self.describe(state, move, here, there)} failed: {failure}") from error
        try:
            return self.checked(outcome)
        except GridGraphError as error:
            problem = f"returned {brief(outcome[:2] if isinstance(outcome, Metered) else outcome)}: {error}"
            raise type(error)(f"{self.describe(state, move, here, there)} {problem}") from None

    def accepts(self, state: Hashable) -> bool:
        if state not in self._accepts:
            self._accepts[state] = is_accepted(self.rule, self.name, state)
        return self._accepts[state]

    def initial_at(self, here: Cell) -> Hashable:
        if here not in self._initial_at:
            self._initial_at[here] = first_state(self.rule, self.name, here)
        return self._initial_at[here]

    def describe(self, state: Hashable, move: Move, here: Cell, there: Cell) -> str:
        """One question, for a message."""
        symbols = f"from {brief(here.symbol)} to {brief(there.symbol)}"
        return f"{self.name}.step, in state {brief(state)} with {move} {symbols},"

    def _metered_step(self, state: Hashable, move: Move, here: Cell, there: Cell) -> Any:
        outcome: Any = self.rule.step(state, move, here, there)
        if self._split is None or not (isinstance(outcome, tuple) and len(outcome) == 2):
            return outcome  # The check will refuse anything but None.
        return Metered(*outcome, *self._split.charge(state, move, here, there))

    def _from_any_cell(self, state: Hashable, there: Cell) -> list[Outcome]:
        (blank, tripwire), step = blank_cell(), self.step
        count, copies = (len(self.moves), 1) if self.tells_moves_apart else (1, len(self.moves))
        try:
            asked = list(zip(self.moves[:count], map(there.after_passing, self.passed[:count]), strict=True))
            outcomes = [step(state, move, blank, entered) for move, entered in asked]
            # `here is there` reads nothing, so it is found out by trying both cases.
            if tripwire.tripped or outcomes != [step(state, move, cell, cell) for move, cell in asked]:
                raise HereWasRead
            return list(map(self.checked, outcomes)) * copies
        except Exception:
            raise HereWasRead from None  # It will fail again with a real cell, which can be named.

    def checked(self, outcome: Any) -> Outcome:
        """What `step` returned, with a plain number for its cost."""
        try:
            checked = self._checked[outcome]
            # An equal outcome may have been whole where this one is real.
            if checked is None or type(checked[1]) is type(outcome[1]):
                return checked
        except (KeyError, TypeError):
            pass
        is_metered = isinstance(outcome, Metered)
        checked = checked_outcome(outcome[:2]) + outcome[2:] if is_metered else checked_outcome(outcome)
        try:
            self._checked[outcome] = checked
        except TypeError:
            raise RuleError("a state must be hashable, so use a tuple or a frozenset") from None
        return checked


def initial_state(rule: Rule, name: str) -> Hashable:
    return _hashable(rule.initial, f"{name}.initial")


def first_state(rule: Rule, name: str, here: Cell) -> Hashable:
    """What `initial_at` says."""
    return _hashable(_call(f"{name}.initial_at", rule.initial_at, here), f"{name}.initial_at")


def is_accepted(rule: Rule, name: str, state: Hashable) -> bool:
    """What `accepts` says."""
    return bool(_call(f"{name}.accepts", partial(may_end_in, rule), state))


def _call(name: str, method: Callable[[Any], Any], argument: Any) -> Any:
    try:
        return method(argument)
    except Exception as error:
        raise RuleError(f"{name}({brief(argument)}) failed: {describe_failure(error)}") from error


def _hashable(state: Hashable, member: str) -> Hashable:
    try:
        hash(state)
    except TypeError:
        raise RuleError(f"{member} must be hashable, and {brief(state)} is not") from None
    return state


def _place_in_table(move: Move) -> tuple[int, ...]:
    return isinstance(move, Portal), move.dz, move.dr, move.dc


def _can_occur(move: Move, here: Cell, there: Cell) -> bool:
    if isinstance(move, Portal):
        return here.symbol == there.symbol and here.symbol in move.symbols
    return move.looks_away or (here is there if move.stays else there.symbol != "")
