"""The rule that collects keys and opens doors."""

from collections.abc import Sequence
from typing import Any

from gridgraph.errors import InputError, brief, printable
from gridgraph.grid.kinds import Legend
from gridgraph.move import Move
from gridgraph.rule import Cell, Outcome, Rule, behaves_as


class KeysAndDoors(Rule):
    """Each move costs 1. A key is picked up on entry, or at the start, and kept. A door needs the key at
    the same place in `keys`, and keys past the end of `doors` have none. The route may end only with every
    key in `collect`. The state is the keys held, as a sorted string.

    >>> import gridgraph as gg
    >>> gg.distance(gg.Grid(["a.SA.G"], wall="#"), KeysAndDoors())
    7
    """

    initial = ""
    _advice = "each key doubles the states"

    def __init__(self, keys: str = "abcdef", doors: str | None = None, *, collect: str = "") -> None:
        if not all(isinstance(symbols, str) for symbols in (keys, doors or "", collect)):
            raise InputError("keys, doors and collect are strings with one symbol for each character")
        if doors is None:  # Keys with no upper case, such as digits, have no doors.
            doors = "" if keys.upper() == keys.lower() else keys.upper()
        self.keys, self.doors, self.collect = keys, doors, collect
        if len(self.keys) < len(self.doors) or set(self.keys) & set(self.doors):
            raise InputError(
                f"each of the doors {brief(doors)} needs a different symbol as its key among {brief(keys)}; "
                'for keys with no doors, pass doors=""'
            )
        for name, symbols in (("collect", collect), ("doors", doors), ("keys", keys[len(doors) :])):
            if len(set(symbols)) < len(symbols):
                raise InputError(
                    f"{name} names a symbol twice, but all cells with one symbol are the same key or door; "
                    "to visit each of several places, use Visit"
                )
        if not set(collect) <= set(keys):
            raise InputError(f"collect={brief(collect)} names a symbol that is not in keys={brief(keys)}")

    def initial_at(self, here: Cell) -> str:
        is_key = len(here.symbol) == 1 and here.symbol in self.keys
        return "".join(sorted({*self.initial, here.symbol})) if is_key else self.initial

    def step(self, state: str, move: Move, here: Cell, there: Cell) -> Outcome:
        symbol = there.symbol if len(there.symbol) == 1 else None
        if symbol and symbol in self.doors:
            return (state, 1) if self.keys[self.doors.index(symbol)] in state else None
        if symbol and symbol in self.keys:
            return "".join(sorted({*state, symbol})), 1
        return None if there.wall else (state, 1)

    def accepts(self, state: str) -> bool:
        return set(self.collect) <= set(state)

    def _keeps_out_of_walls(self, legend: Legend) -> bool:
        walls = {symbol for symbol, wall in zip(legend.symbols, legend.walls, strict=True) if wall}
        return behaves_as(self, KeysAndDoors) and walls.isdisjoint(self.keys + self.doors)

    def _state_titles(self, states: Sequence[Any]) -> list[str] | None:
        if not all(isinstance(state, str) and set(state) <= set(self.keys) for state in states):
            return None
        return [f"holding {printable(keys)}" if keys else "no keys" for keys in states]

    def _special_symbols(self) -> str:
        return self.keys + self.doors
