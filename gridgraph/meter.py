"""Meter: what a budget counts, and what gives it back."""

from __future__ import annotations

from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from gridgraph._util import limits
from gridgraph._util.words import count
from gridgraph.errors import InputError, RuleError, brief
from gridgraph.grid.kinds import Cell
from gridgraph.move import Move, Offset

OfMove = Callable[[Any, Move, Cell, Cell], Any]  # It takes the arguments of `step`.
ARGUMENTS = ("entering", "crossing", "spending", "refilling")  # Those with which a user gives a meter.


class Passing(NamedTuple):
    """A counted mask, which a move can pass over without landing on it."""

    mask: str
    by_squeezing: bool = False  # Does a diagonal move between two of its cells pass over it too?

    def ways(self, move: Move) -> list[tuple[Offset, ...]]:
        """The move passes over the mask if, for one of these, all the cells are in it."""
        ways: list[tuple[Offset, ...]] = [(offset,) for offset in move.clear]
        sides = [side for side in ((move.dz, 0, 0), (0, move.dr, 0), (0, 0, move.dc)) if any(side)]
        is_diagonal = len(sides) == 2 and all(abs(sum(side)) == 1 for side in sides)
        return [*ways, tuple(sides)] if self.by_squeezing and is_diagonal else ways


class Meter(NamedTuple):
    """One of the first three is set. `entering` and `crossing` are short forms of `spending`."""

    entering: str | None = None  # "wall", or the name of a mask or of whole numbers in the grid's data.
    crossing: str | None = None  # "wall", or the name of a mask.
    spending: OfMove | None = None
    refilling: OfMove | None = None
    unit: str = ""  # What one of its amounts is called, if its name does not say.

    @classmethod
    def checked(cls, entering: Any, crossing: Any, spending: Any, refilling: Any) -> Meter:
        """From a user's arguments. With none of the first three, it counts walls."""
        kinds = {"entering": entering, "crossing": crossing, "spending": spending}
        if len(given := [kind for kind, value in kinds.items() if value is not None]) > 1:
            raise InputError(
                f"a budget counts one thing, and this has {' and '.join(given)}; for a budget on each, "
                "put one AtMost around another, and for one on their sum, write that as spending"
            )
        for kind, name in ("entering", entering), ("crossing", crossing):
            if name is not None and not isinstance(name, str):
                raise InputError(f'{kind} is "wall" or a name in the grid\'s data, not {brief(name)}')
        for kind, function in ("spending", spending), ("refilling", refilling):
            if function is not None and not callable(function):
                raise InputError(f"{kind} is a function of (state, move, here, there), not {brief(function)}")
        return cls(entering if given else "wall", crossing, spending, refilling)

    @property
    def name(self) -> str | None:
        """The name in the grid's data that it reads, or "wall"."""
        return self.crossing if self.entering is None else self.entering

    @property
    def passing(self) -> Passing | None:
        """No move can need a wall to be clear and pass over it, so only squeezing counts for those."""
        if self.crossing is not None:
            return Passing(self.crossing, by_squeezing=True)
        return None if self.entering in (None, "wall") or self.unit else Passing(str(self.entering))

    @property
    def arguments(self) -> dict[str, Any]:
        """As AtMost and tradeoff take it."""
        return {name: value for name in ARGUMENTS if (value := getattr(self, name)) is not None}

    def with_numbers(self, numbers: tuple[str, ...]) -> Meter:
        """On a grid whose data has numbers of these names."""
        return self._replace(unit=f"{self.entering} unit") if self.entering in numbers else self

    def amount(self, state: Any, move: Move, here: Cell, there: Cell) -> int:
        """What a move spends."""
        if self.spending is not None:
            return checked_amount(self.spending(state, move, here, there))
        name, passes = str(self.name), bool(there._passed) and self.passing in there._passed
        was_inside = self.crossing is not None and getattr(here, name)
        return self.for_entering(0 if move.stays else getattr(there, name), passes, was_inside)

    def for_entering(self, value: Any, passes: bool, was_inside: bool) -> int:
        """The short forms, from the value on the cell entered."""
        return 0 if was_inside else int(passes or value)

    def refills(self, state: Any, move: Move, here: Cell, there: Cell) -> bool:
        """Is the budget whole again, once the move is paid for?"""
        if self.refilling is None:
            return False
        if not isinstance(answer := self.refilling(state, move, here, there), bool | np.bool_):
            raise RuleError(f"refilling must give True or False, and it gave {brief(answer)}")
        return bool(answer)

    @property
    def noun(self) -> str:
        """Such as "wall", "river cell", "river crossing" or "jump"."""
        if self.unit or self.name is None:
            return self.unit or "unit"
        if self.crossing is not None:
            return f"{self.crossing} crossing"
        return "wall" if self.entering == "wall" else f"{self.entering} cell"

    @property
    def verb(self) -> str:
        """What has been done to that noun."""
        if self.crossing is not None or self.unit == "jump":
            return "made"
        if self.unit or self.spending:
            return "spent"
        return "broken" if self.entering == "wall" else "entered"

    def title(self, spent: int) -> str:
        """
        >>> Meter("wall").title(1), Meter("river").title(2), Meter(crossing="river").title(1)
        ('1 wall broken', '2 river cells entered', '1 river crossing made')
        """
        return f"{count(spent, self.noun)} {self.verb}"


WALLS = Meter("wall")


def checked_amount(amount: Any) -> int:
    """What `spending` gave, as an int."""
    is_number = isinstance(amount, int | Real | np.bool_)
    if not (is_number and 0 <= amount <= limits.MAX_AMOUNT and amount % 1 == 0):
        raise RuleError(
            f"spending must give a bool or a whole number from 0 to {limits.MAX_AMOUNT:,}, and it gave "
            f"{brief(amount)}; scale fractions up, and use refilling to give the budget back"
        )
    return int(amount)
