"""A machine's transitions, merged and in words, for a table or for the labels of a diagram."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gridgraph._util.arrays import Bools, Ints
from gridgraph.errors import brief, printable
from gridgraph.grid.marks import MARK
from gridgraph.machines.machine import NOT_ALLOWED, Machine
from gridgraph.move import Move
from gridgraph.rule import Cost
from gridgraph.rules.titles import move_title

ANY = "any"
_MOST_LISTED = 6


class Transition(NamedTuple):
    """Any of some moves, from any of some cells, and what comes of it. Moves and cells are in words."""

    here: str
    moves: str
    relation: str  # How the moves concern `there`: "into", "facing" or "on".
    there: str
    onward: int
    cost: Cost


class Transitions:
    """States with the same number in `classes` count as one. `last` goes before the last name of a list."""

    def __init__(self, machine: Machine, classes: Ints | None = None, last: str = ", ") -> None:
        self.machine, self.last = machine, last
        self.classes = np.arange(len(machine.states)) if classes is None else classes
        self.relations = np.array(list(map(_relation, machine.moves)))
        masks = [{each.mask for each in passed} for passed in machine.passed] or [set()] * len(machine.moves)
        overs = [printable(f" over {' and '.join(sorted(names))}") if names else "" for names in masks]
        self.move_titles = [move_title(move) + over for move, over in zip(machine.moves, overs, strict=True)]
        self.families = [_family(move) + over for move, over in zip(machine.moves, overs, strict=True)]
        self.kind_titles = [*_kind_titles(machine), "past the edge"]

    def leaving(self, state: int) -> Iterator[Transition]:
        machine, members = self.machine, np.flatnonzero(self.classes == state)
        stands_on, outcomes = machine.possible[members].max(axis=0), self._outcomes(members)
        heres = stands_on if machine.reads_here else np.ones(1, np.bool_)
        kinds = np.arange(outcomes.shape[2])
        theres = {  # The cells that such a move can concern.
            "into": kinds < len(stands_on),
            "facing": kinds >= 0,
            "on": np.isin(kinds, np.flatnonzero(stands_on)),
        }
        is_possible = heres[:, None, None] & np.array([theres[relation] for relation in self.relations])
        outcomes[~is_possible] = NOT_ALLOWED
        for outcome in np.unique(outcomes[outcomes != NOT_ALLOWED]).tolist():
            onward, cost = divmod(outcome, len(machine.costs))
            for relation, meant in theres.items():
                letters = (outcomes == outcome) & (self.relations == relation)[:, None]
                for moves, pairs in _alike(letters.swapaxes(0, 1)):
                    for left, entered in _alike(pairs):
                        here, there = self.cells(left, among=heres), self.cells(entered, among=meant)
                        yield Transition(
                            here, self._moves(moves), relation, there, onward, machine.costs[cost]
                        )

    def cells(self, chosen: Bools, among: Bools) -> str:
        """The chosen kinds of cell, or the others if those are far fewer."""
        named, others = (
            [self.kind_titles[kind] for kind in np.flatnonzero(among & mask)] for mask in (chosen, ~chosen)
        )
        if not others:
            return ANY
        if len(named) > 2 * len(others) + 1:
            return f"any but {listed(others, last=self.last)}"
        return listed(named, last=self.last)

    def _outcomes(self, members: Ints) -> Ints:
        """[here, move, there]: the next class and the cost as one number. A class has only one of each."""
        machine = self.machine
        next_state = machine.next_state[members]
        coded = self.classes[next_state] * len(machine.costs) + machine.cost_index[members]
        outcomes: Ints = np.where(next_state == NOT_ALLOWED, NOT_ALLOWED, coded).max(axis=0)
        if machine.reads_here:  # For a move that stays, the two cells are one, and `there` says it all.
            for move in np.flatnonzero(self.relations == "on"):
                outcomes[:, move, : len(outcomes)] = outcomes[:, move].diagonal().copy()
        return outcomes

    def _moves(self, chosen: Bools) -> str:
        """A whole family of moves goes by one name, as the eight of a knight do."""
        if chosen.all():
            return ANY
        families = np.array(self.families)
        names = [
            family if (kin := families == family).sum() > 2 and chosen[kin].all() else title
            for title, family, is_chosen in zip(self.move_titles, self.families, chosen, strict=True)
            if is_chosen
        ]
        return listed(list(dict.fromkeys(names)), last=self.last)


def listed(names: Sequence[str], separator: str = ", ", last: str | None = None) -> str:
    if (more := len(names) - _MOST_LISTED) > 0:
        return f"{separator.join(names[:_MOST_LISTED])} and {more:,} more"
    return (last or separator).join(filter(None, (separator.join(names[:-1]), *names[-1:])))


def _relation(move: Move) -> str:
    return "facing" if move.looks_away else "on" if move.stays else "into"


def _family(move: Move) -> str:
    if move.name or move.stays or move.dz:
        return move_title(move)
    return "long move" if move.is_long else "diagonal" if move.dr and move.dc else "side step"


def _alike(masks: Bools) -> Iterator[tuple[Bools, Bools]]:
    """Each different mask that has something in it, after which of `masks` are that one."""
    pending = masks.reshape(len(masks), -1).any(axis=1)
    while pending.any():
        mask = masks[pending.argmax()]
        same = (masks == mask).reshape(len(masks), -1).all(axis=1)
        yield same, mask
        pending &= ~same


def _kind_titles(machine: Machine) -> list[str]:
    """Each kind's symbol, with what else a rule can see of it."""
    legend, titles = machine.legend, []
    masks = ("wall", legend.walls), *legend.masks
    for kind, symbol in enumerate(legend.symbols):
        traits = ", ".join(_trait(name, values[kind]) for name, values in masks if values[kind])
        titles.append(printable(f"{brief(symbol)} ({traits})" if traits else brief(symbol)))
    return titles


def _trait(mask: str, value: object) -> str:
    return f"at {value}" if mask == MARK else mask


def caveats(machine: Machine, has_weight: bool) -> list[str]:
    """What the transitions leave unsaid."""
    notes = []
    if any(move.clear for move in machine.moves):
        notes.append("A move also needs the cells in its `clear` to be open.")
    if has_weight:
        notes.append("Each move also costs its weight.")
    return notes
