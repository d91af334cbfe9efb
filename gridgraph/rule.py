"""Rule: a small state machine that says what a move does and costs. Move: what it can do."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from gridgraph._util import limits
from gridgraph._util.lazy import lazy
from gridgraph.errors import InputError, InputTypeError, RuleError, brief
from gridgraph.grid.kinds import Cell as Cell
from gridgraph.grid.kinds import Legend
from gridgraph.grid.symbols import SymbolSet, parse_symbols

if TYPE_CHECKING:
    from gridgraph.grid import Grid, Position

Cost = int | float
Outcome = tuple[Any, Cost] | None  # The next state and the cost, or None if the move is not allowed.
Offset = tuple[int, ...]  # (dr, dc), or (dz, dr, dc).


@dataclass(frozen=True, eq=False)
class Move:
    """An offset of `dr` rows, `dc` columns and `dz` levels. It can be used as the pair (dr, dc).

    - `clear` lists offsets of cells that must not be walls. It is how a diagonal declines to cut a corner.
    - `name` tells apart moves that share an offset.
    - With `look`, a rule's `there` is the cell at that offset, and not the one landed on.

    `clear` and `look` count from the cell left, as (dr, dc) or (dz, dr, dc).

    >>> Move(1, 1, clear=((1, 0), (0, 1)))
    Move(1, 1, clear=((1, 0), (0, 1)))
    >>> Move(3, 4) == (3, 4), Move(3, 4).length
    (True, 5.0)
    """

    dr: int
    dc: int
    clear: tuple[Offset, ...] = ()
    _: KW_ONLY
    dz: int = 0
    name: str | None = None
    look: Offset | None = None

    def __post_init__(self) -> None:
        try:
            dz, dr, dc = _as_offset((self.dz, self.dr, self.dc))
            clear = tuple(map(_as_offset, self.clear))
            look = None if self.look is None else _as_offset(self.look)
        except (TypeError, ValueError):
            raise RuleError(
                f"the offsets of a move are pairs of whole numbers, not {brief(self)}; "
                "a move between levels is Move(dr, dc, dz=...)"
            ) from None
        if not isinstance(self.name, str | None):
            raise RuleError(f"the name of a move is a string, not {brief(self.name)}")
        vars(self).update(dz=dz, dr=dr, dc=dc, clear=clear, look=look)

    @lazy
    def length(self) -> float:
        """The straight distance that it covers."""
        return math.hypot(self.dz, self.dr, self.dc)

    @lazy
    def stays(self) -> bool:
        """Does it leave the traveller on the same cell?"""
        return not (self.dz or self.dr or self.dc)

    @lazy
    def looks_away(self) -> bool:
        """Is its `there` another cell than the one that it lands on?"""
        return self.look is not None and (0, *self.look)[-3:] != (self.dz, self.dr, self.dc)

    @lazy
    def _identity(self) -> tuple[Any, ...]:
        return self.dr, self.dc, self.dz, self.clear, self.name, self.look

    def __iter__(self) -> Iterator[int]:
        return iter((self.dr, self.dc))

    def __getitem__(self, index: int) -> int:
        return (self.dr, self.dc)[index]

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Move):
            return self._identity == other._identity
        return (self.dr, self.dc) == other and not self.dz if isinstance(other, tuple) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.dr, self.dc))

    def __setstate__(self, state: dict[str, Any] | list[Any]) -> None:
        # A pickle of format 1 lists the first three fields.
        vars(self).update(
            zip(("dr", "dc", "clear"), state, strict=True) if isinstance(state, list) else state
        )

    def __repr__(self) -> str:
        options = {"clear": self.clear, "dz": self.dz, "name": self.name, "look": self.look}
        given = "".join(f", {option}={value!r}" for option, value in options.items() if value)
        return f"Move({self.dr!r}, {self.dc!r}{given})"


class Portal(Move):
    """A move from a cell with one of these symbols to any other cell with the same symbol.

    Each character of a string is a symbol, and a list can hold longer ones. Its length is 1.

    >>> import gridgraph as gg
    >>> gg.distance(gg.Grid(["Sa#aG"], wall="#"), gg.BreakWalls(0, moves=(*gg.FOUR, Portal("ab"))))
    3
    """

    symbols: frozenset[str]
    spelling: str | None

    def __init__(self, symbols: SymbolSet, *, name: str = "portal") -> None:
        super().__init__(0, 0, name=name)
        named = frozenset(parse_symbols(list(symbols) if isinstance(symbols, str) else symbols))
        spelling = symbols if isinstance(symbols, str) else None
        vars(self).update(symbols=named, spelling=spelling, length=1.0, stays=False, _identity=(named, name))

    def require_clear(self, present: Sequence[str]) -> None:
        """Refuse a string that is also one of a map's longer symbols."""
        if self.spelling in present and self.spelling not in self.symbols:
            raise InputError(
                f"in {self!r}, that could be one symbol or several; "
                f"write {[self.spelling]} for the one, and {sorted(self.symbols)} for several"
            )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self.symbols)

    def __repr__(self) -> str:
        symbols = sorted(self.symbols)
        written = "".join(symbols) if all(len(symbol) == 1 for symbol in symbols) else symbols
        return f"Portal({written!r}" + (")" if self.name == "portal" else f", name={self.name!r})")


def _as_offset(offset: Iterable[Any]) -> Offset:
    checked = tuple(map(operator.index, offset))
    if len(checked) not in (2, 3):
        raise ValueError
    return checked


_DIAGONALS = ((-1, -1), (-1, 1), (1, -1), (1, 1))

FOUR = (Move(-1, 0), Move(0, -1), Move(0, 1), Move(1, 0))
SIX = (*FOUR, Move(0, 0, dz=-1), Move(0, 0, dz=1))
# A diagonal of EIGHT may squeeze between two walls. One of OCTILE needs both side cells open.
EIGHT = FOUR + tuple(Move(dr, dc) for dr, dc in _DIAGONALS)
OCTILE = FOUR + tuple(Move(dr, dc, clear=((dr, 0), (0, dc))) for dr, dc in _DIAGONALS)
KNIGHT = tuple(Move(dr * rows, dc * (3 - rows)) for dr, dc in _DIAGONALS for rows in (1, 2))
WAIT = Move(0, 0)


class Rule:
    """Subclass this and write `step`, `weight` or `successors`. The rule then runs on every engine.

    `step`, `accepts` and `initial_at` must give the same result for the same arguments: they are
    tabulated, and never called during a search.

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

    # What follows is how the built-in rules tell the library about themselves.

    _advice = ""  # What to do if the rule has too many states.

    def _parts(self) -> tuple[Rule, ...]:
        """The rules that this one is made from."""
        return ()

    def _split_budget(self) -> Budget | None:
        """The rule's budget, if the native engine can keep it apart from the rest of the state."""
        return None

    def _own_budget(self) -> Budget | None:
        """The budget that the rule itself sets, even if it is 0 or one of its parts has a larger."""
        return None

    def _require_fit(self, legend: Legend) -> None:
        """Refuse a grid on which the rule's settings make no sense."""

    def _special_symbols(self) -> Iterable[str]:
        """The symbols to which the settings give a meaning, such as doors."""
        return ()

    def __repr__(self) -> str:
        settings = (f"{name}={brief(value)}" for name, value in vars(self).items() if name[0] != "_")
        return f"{type(self).__name__}({', '.join(settings)})"


class Budget(NamedTuple):
    """A rule, taken apart into a limit on the cells of a mask that are entered, and the rest."""

    k: int
    entering: str  # "wall", or the name of a mask.
    rest: Rule  # The same moves at the same costs, with nothing counted.
    state: Callable[[int, Any], Hashable]  # The whole rule's state, from the count and the rest's state.


def require_rule(rule: object) -> None:
    """Refuse anything but an instance of Rule."""
    if isinstance(rule, type) and issubclass(rule, Rule):
        raise InputTypeError(f"expected a rule, not its class; write {rule.__name__}(...)")
    if not isinstance(rule, Rule):
        raise InputTypeError(f"expected a Rule such as gg.BreakWalls(1), not {brief(rule)}")


def rules_in(rule: Rule) -> Iterator[Rule]:
    """The rule, and those that it is made from."""
    yield rule
    for part in rule._parts():
        yield from rules_in(part)


def defines(rule: Rule, method: str) -> bool:
    """Has the rule a `weight`, or `successors`, of its own or in one of its parts?"""
    own = getattr(rule, method)
    function = getattr(own, "__func__", own)
    if parts := rule._parts():
        # Such a rule has a method that only passes on what its parts say, unless a subclass replaced it.
        is_replaced = callable(own) and not getattr(function, "__module__", "").startswith("gridgraph.")
        return is_replaced or any(defines(part, method) for part in parts)
    return callable(own) and function is not getattr(Rule, method)


def behaves_as(rule: Rule, kind: type[Rule]) -> bool:
    """Is this a `kind` that has not been given other methods, or another initial state?"""
    methods = ("step", "weight", "successors", "accepts", "initial_at")
    return (
        isinstance(rule, kind)
        and all(getattr(getattr(rule, name), "__func__", None) is getattr(kind, name) for name in methods)
        and vars(rule).get("initial", type(rule).initial) is kind.initial
    )


def checked_cost(cost: object) -> Cost:
    """`cost` as a plain int or float, if a move can cost that."""
    if isinstance(cost, int | Integral | np.bool_):
        checked: Cost = int(cost)
    elif isinstance(cost, float | Real):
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


def checked_outcome(outcome: object) -> tuple[Any, Cost]:
    """What `step` returned for a move that it allows, if that is a next state and a cost."""
    if not isinstance(outcome, tuple) or len(outcome) != 2:
        raise RuleError("it must return (next state, cost), or None if the move is not allowed")
    return outcome[0], checked_cost(outcome[1])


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
