"""Move: one way to get from a cell to another. A rule has a list of them, such as FOUR."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from gridgraph._util import limits
from gridgraph._util.lazy import lazy
from gridgraph.errors import InputError, RuleError, brief
from gridgraph.grid.axes import with_level
from gridgraph.grid.symbols import SymbolSet, parse_symbols

Offset = tuple[int, ...]  # (dr, dc), or (dz, dr, dc).


@dataclass(frozen=True, eq=False)
class Move:
    """An offset of `dr` rows, `dc` columns and `dz` levels. It unpacks as the pair (dr, dc).

    - `clear` lists offsets of cells that must not be walls. It is how a diagonal declines to cut a corner.
    - `name` tells apart moves that share an offset.
    - With `look`, a rule's `there` is the cell at that offset, and not the one landed on.

    `clear` and `look` count from the cell left, as (dr, dc) or (dz, dr, dc). A move equals its pair only if
    it is nothing more than that, since two different moves must not both equal one pair.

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
    def is_long(self) -> bool:
        """Does it go further than to a cell that touches this one?"""
        return max(abs(self.dz), abs(self.dr), abs(self.dc)) > 1

    @lazy
    def looks_away(self) -> bool:
        """Is its `there` another cell than the one that it lands on?"""
        return self.look is not None and with_level(self.look) != (self.dz, self.dr, self.dc)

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
        if isinstance(other, tuple):
            return self._identity == (*other, 0, (), None, None)
        return NotImplemented

    def __hash__(self) -> int:
        return hash((self.dr, self.dc))

    def __setstate__(self, state: dict[str, Any] | list[Any]) -> None:
        # A pickle of format 1 lists the first three fields.
        fields = zip(("dr", "dc", "clear"), state, strict=True) if isinstance(state, list) else state
        vars(self).update(fields)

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

    def require_unambiguous(self, present: Sequence[str]) -> None:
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


def _passed_over(dr: int, dc: int) -> tuple[Offset, ...]:
    """The two cells that the straight line of a knight's move runs through."""
    return ((dr // 2, 0), (dr // 2, dc)) if abs(dr) == 2 else ((0, dc // 2), (dr, dc // 2))


SIXTEEN = EIGHT + tuple(Move(dr, dc, clear=_passed_over(dr, dc)) for dr, dc in KNIGHT)

MOVE_SETS = {"FOUR": FOUR, "SIX": SIX, "EIGHT": EIGHT, "OCTILE": OCTILE, "KNIGHT": KNIGHT, "SIXTEEN": SIXTEEN}


class _EveryAxis(tuple[Move, ...]):
    """The moves of a rule that sets none. They read as FOUR, and stand for SIX on a 3-D grid."""


EVERY_AXIS = _EveryAxis(FOUR)


def are_default(moves: object) -> bool:
    """Are these the moves of a rule that sets none?"""
    return isinstance(moves, _EveryAxis)


def moves_on(moves: Any, shape: tuple[int, ...]) -> tuple[Move, ...]:
    """A rule's moves on a grid of this shape."""
    return SIX if len(shape) == 3 and are_default(moves) else as_moves(moves)


def as_moves(moves: Any) -> tuple[Move, ...]:
    """A sequence of moves as a tuple. A plain (dr, dc) pair stands for a Move."""
    if isinstance(moves, _EveryAxis):
        return moves
    try:
        listed = moves if len(moves) else ()  # An iterator has no length, and could be read only once.
        checked = tuple([move if isinstance(move, Move) else Move(*move) for move in listed])
    except TypeError:
        checked = ()
    if not checked:
        raise RuleError(f"a rule's moves must be a sequence of gg.Move, not {brief(moves)}")
    limits.require_at_most(len(checked), limits.MAX_MOVES, "moves", "use fewer")
    return checked
