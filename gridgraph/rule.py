"""Rule: a small state machine that says what a move does and costs."""

from __future__ import annotations

import math
import operator
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from gridgraph._util import limits
from gridgraph.errors import RuleError, brief

Cost = int | float
Outcome = tuple[Any, Cost] | None  # The next state and the cost, or None if the move is not allowed.


@dataclass(frozen=True, slots=True, eq=False)
class Move:
    """An offset of `dr` rows and `dc` columns. It can be used as the pair (dr, dc), and equals that pair.

    `clear` lists offsets, from the cell left, of cells that must not be walls. It is how a diagonal
    declines to cut a corner.

    >>> Move(1, 1, clear=((1, 0), (0, 1)))
    Move(1, 1, clear=((1, 0), (0, 1)))
    """

    dr: int
    dc: int
    clear: tuple[tuple[int, int], ...] = ()

    def __post_init__(self) -> None:
        whole = operator.index
        try:
            fields = whole(self.dr), whole(self.dc), tuple((whole(dr), whole(dc)) for dr, dc in self.clear)
        except (TypeError, ValueError):
            raise RuleError(f"the offsets of a move are pairs of whole numbers, not {brief(self)}") from None
        for name, value in zip(("dr", "dc", "clear"), fields, strict=True):
            object.__setattr__(self, name, value)

    def __iter__(self) -> Iterator[int]:
        return iter((self.dr, self.dc))

    def __getitem__(self, index: int) -> int:
        return (self.dr, self.dc)[index]

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Move):
            return self.dr == other.dr and self.dc == other.dc and self.clear == other.clear
        return (self.dr, self.dc) == other if isinstance(other, tuple) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.dr, self.dc))

    def __repr__(self) -> str:
        return f"Move({self.dr!r}, {self.dc!r}" + (f", clear={self.clear})" if self.clear else ")")


@dataclass(frozen=True, slots=True)
class Cell:
    """What a rule sees of a cell. The number 7 has the symbol "7"."""

    symbol: str
    wall: bool


_DIAGONALS = ((-1, -1), (-1, 1), (1, -1), (1, 1))

FOUR = (Move(-1, 0), Move(0, -1), Move(0, 1), Move(1, 0))
# A diagonal of EIGHT may squeeze between two walls. One of OCTILE needs both side cells open.
EIGHT = FOUR + tuple(Move(dr, dc) for dr, dc in _DIAGONALS)
OCTILE = FOUR + tuple(Move(dr, dc, clear=((dr, 0), (0, dc))) for dr, dc in _DIAGONALS)
KNIGHT = tuple(Move(dr * rows, dc * (3 - rows)) for dr, dc in _DIAGONALS for rows in (1, 2))
WAIT = Move(0, 0)


class Rule:
    """Subclass this and write `step`. The rule then runs on every engine.

    `step` and `accepts` must give the same result for the same arguments: they are tabulated, and
    never called during a search.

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

    moves: Sequence[Move] = FOUR
    initial: Hashable = None

    def step(self, state: Any, move: Move, here: Cell, there: Cell) -> Outcome:
        """The next state and the cost of moving from `here` to `there`, or None if that is not allowed."""
        raise NotImplementedError("a rule must define step(self, state, move, here, there)")

    def accepts(self, state: Any) -> bool:
        """May a route end in this state?"""
        return True

    def __repr__(self) -> str:
        settings = (f"{name}={brief(value)}" for name, value in vars(self).items() if name[0] != "_")
        return f"{type(self).__name__}({', '.join(settings)})"


def checked_cost(cost: object) -> Cost:
    """`cost` as a plain int or float, if a move can cost that."""
    if isinstance(cost, Integral | np.bool_):
        checked: Cost = int(cost)
    elif isinstance(cost, Real):
        checked = float(cost) + 0.0  # Adding zero drops the sign of -0.0.
    else:
        raise RuleError("the cost must be a whole or real number")
    if checked != checked:
        raise RuleError("the cost is NaN")
    if checked < 0:
        raise RuleError("the cost is negative")
    if checked == math.inf:
        raise RuleError("the cost is infinite; return None for a move that is not allowed")
    if checked > limits.MAX_MOVE_COST:
        raise RuleError(f"the cost is past the limit of {limits.MAX_MOVE_COST:g}")
    return checked


def as_moves(moves: Any) -> tuple[Move, ...]:
    """A sequence of moves as a tuple. A plain (dr, dc) pair stands for a Move."""
    try:
        checked = (
            tuple([move if isinstance(move, Move) else Move(*move) for move in moves]) if len(moves) else ()
        )
    except TypeError:
        checked = ()
    if not checked:
        raise RuleError(f"a rule's moves must be a sequence of gg.Move, not {brief(moves)}")
    limits.require_at_most(len(checked), limits.MAX_MOVES, "moves", "use fewer")
    return checked
