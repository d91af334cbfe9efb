"""Which kinds of cell the maps should have, when rules are asked about."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from gridgraph.errors import GridGraphError, InputError, InputTypeError, LimitError, brief
from gridgraph.formulation.subject import Subject, shapes_of
from gridgraph.grid import Grid, Position
from gridgraph.grid.places import are_symbols
from gridgraph.grid.symbols import parse_symbols
from gridgraph.machines.probe import first_moves
from gridgraph.mapmaking.alphabet import FLOOR, Alphabet, Kind, Sketch
from gridgraph.move import Move, as_moves
from gridgraph.prepared import Rules, as_source, prepare
from gridgraph.rule import Cost, Outcome, Rule, defines, rules_in
from gridgraph.rules.opened import Wrapper
from gridgraph.rules.visit import Visit

_FLOOR, _WALL = ".", "#"
_ASK_FOR_LIKE = (
    "pass like=, a grid with the symbols, walls and data that the maps should have (FILE, in a command)"
)


def alphabet_for(given: Sequence[Rules], like: Grid | None) -> Alphabet:
    """That of `like`, or else open cells, walls and the symbols that the rules declare."""
    rules = [as_source(rule).rule for rule in given]
    parts = [part for rule in rules for part in rules_in(rule)]
    visited = [symbol for part in parts if isinstance(part, Visit) for symbol in _symbols_visited(part)]
    if like is not None:
        if not isinstance(like, Grid):
            raise InputTypeError(f"like is a Grid, not {type(like).__name__}; build one with gg.Grid(...)")
        return _alphabet_of(like, rules)
    walls = {_WALL}.union(*(getattr(part, "unbreakable", ()) for part in parts))
    declared = sorted(set(visited).union(*(part._symbols() for part in parts)) - walls - {_FLOOR})
    has_levels = any(move.dz for rule in rules for move in as_moves(rule.moves))
    # A rule that has a price for each symbol may have none for the usual floor.
    failure: GridGraphError | None = None
    for opens in ([_FLOOR, *declared], declared)[: 2 if declared else 1]:
        kinds = [Kind(symbol, False) for symbol in opens] + [Kind(symbol, True) for symbol in sorted(walls)]
        alphabet = Alphabet(kinds, wrap=(False,) * (3 if has_levels else 2))
        for part in parts:
            _require_no_unknown_reading(part, alphabet)
        try:
            for rule in rules:
                prepare(alphabet.catalogue, rule)
        except LimitError:
            raise
        except GridGraphError as error:
            failure = failure or error
        else:
            return alphabet
    assert failure is not None
    if isinstance(failure, InputError) or failure.__cause__:  # The grid lacks something, or the rule raised.
        failure.args = (f"{failure}. If the rule needs other symbols or data, {_ASK_FOR_LIKE}",)
    raise failure


def _alphabet_of(like: Grid, rules: Sequence[Rule]) -> Alphabet:
    """Rules see S and G. One that they all take for floor would only clutter a report, and is left out."""
    whole = Alphabet.of_grid(like)
    if not whole.markers:
        return whole
    subjects, shapes = [Subject(rule, whole, needs_machine=False) for rule in rules], shapes_of(like)
    plain = [
        marker
        for marker in whole.markers
        if all(subject.takes_for_floor(marker, shapes) for subject in subjects)
    ]
    return Alphabet.of_grid(like, without=plain)


def _symbols_visited(rule: Visit) -> Iterable[str]:
    """Its symbols, or the name of its mask. Positions would belong to one map."""
    places: Any = rule.places
    if not are_symbols(places):
        raise InputError(
            f"Visit is tried on many maps, and its places {brief(places)} belong to one; "
            "give them as a symbol or the name of a mask, or ask about the rule inside it"
        )
    return parse_symbols(places)


def _require_no_unknown_reading(rule: Rule, alphabet: Alphabet) -> None:
    """Refuse a user's rule that reads a symbol or data and declares none: nothing says what its maps are."""
    if rule._parts() or type(rule).__module__.startswith("gridgraph.") or set(rule._symbols()):
        return
    read: set[str] = set()
    layers = alphabet.blank((1,) * (len(alphabet.wrap) - 2) + (5, 5))
    layers[0].flat[-1] = len(alphabet.kinds) - 1
    grid = alphabet.grid(Sketch(layers, (0,) * len(alphabet.wrap)))
    if defines(rule, "successors"):
        first_moves(_Watched(rule, read), grid, np.flatnonzero(layers[0] == FLOOR))
    else:
        try:
            prepare(grid, _Watched(rule, read))
        except LimitError:
            return
        except GridGraphError:
            pass  # It will fail again, and be reported then.
    if unknown := sorted(read & {"symbol", "symbols", "codes", "mask", "to_array", "data"}):
        raise InputError(
            f"{type(rule).__name__} reads .{unknown[0]}, and declares no symbols; {_ASK_FOR_LIKE}"
        )


class _Watched(Wrapper):
    """A rule, noting the names that it reads of its cells and its grid."""

    def __init__(self, rule: Rule, read: set[str]) -> None:
        self.rule, self.read, self.initial = rule, read, rule.initial

    def initial_at(self, here: Any) -> Any:
        return self.rule.initial_at(self._watched(here))

    def step(self, state: Any, move: Move, here: Any, there: Any) -> Outcome:
        return self.rule.step(state, move, self._watched(here), self._watched(there))

    def successors(self, grid: Any, here: Position, state: Any, cost: Cost) -> Any:
        return self.rule.successors(self._watched(grid), here, state, cost)

    def _watched(self, value: object) -> Any:
        return _Spy(value, self.read)


class _Spy:
    def __init__(self, value: object, read: set[str]) -> None:
        self._value, self._read = value, read

    def __getattr__(self, name: str) -> Any:
        self._read.add(name)
        return getattr(self._value, name)

    def __eq__(self, other: object) -> bool:
        return self._value == getattr(other, "_value", other)

    def __hash__(self) -> int:
        return hash(self._value)
