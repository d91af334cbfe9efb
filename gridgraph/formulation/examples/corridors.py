"""Walks on which two machines disagree, laid out as maps.

Random maps seldom hold 18 walls in a row with no way round. The machines say at once that this is what it
takes to tell a budget of 17 from one of 18.
"""

from collections import deque
from collections.abc import Iterator
from operator import add, sub
from typing import NamedTuple

import numpy as np

from gridgraph.grid import Position
from gridgraph.machines.machine import NOT_ALLOWED, Machine
from gridgraph.mapmaking.alphabet import FLOOR, Alphabet, Sketch
from gridgraph.mapmaking.clock import Clock
from gridgraph.move import Move, Portal

_MOST_VISITS, _MOST_CELLS = 50_000, 250_000
_THROUGH_PORTAL = (0, 0, 2)  # Far enough for a wall between the two cells.


class Walk(NamedTuple):
    """The kind of its first cell, and each move with the kind that is its `there`. Kinds are a machine's."""

    first: int
    steps: tuple[tuple[Move, int], ...]


class _Visit(NamedTuple):
    leader: int
    follower: int  # NOT_ALLOWED once it could not follow.
    here: int
    paid_otherwise: bool
    heading: tuple[int, ...]  # The last move's offset. A corridor must not turn back into itself.


def telling_walks(
    leader: Machine, follower: Machine, firsts: list[tuple[int, int, int]], clock: Clock
) -> Iterator[Walk]:
    """Walks that the leader accepts and the follower refuses or prices otherwise, the shortest first.

    `firsts` has a state of each, and the kind of cell that they are on. The machines have one legend.
    """
    twins = [_twin_of(leader, index, follower) for index in range(len(leader.moves))]
    # Rightwards comes first, so that a corridor is a row if it can be.
    order = sorted(range(len(leader.moves)), key=lambda index: leader.footprints[index].landing != (0, 0, 1))
    before: dict[_Visit, tuple[_Visit, Move, int] | None] = {
        _Visit(*first, False, ()): None for first in firsts
    }
    pending = deque(before)
    while pending and len(before) < _MOST_VISITS:
        clock.tick()
        visit = pending.popleft()
        follower_ends = visit.follower != NOT_ALLOWED and follower.accepting[visit.follower]
        if leader.accepting[visit.leader] and (visit.paid_otherwise or not follower_ends):
            yield _walk_to(visit, before)
        for index in order:
            move, heading = leader.moves[index], leader.footprints[index].landing
            if any(heading) and visit.heading and not any(map(add, heading, visit.heading)):
                continue
            for there in [visit.here] if move.stays and not move.looks_away else range(len(leader.cells)):
                state, cost = _outcome(leader, visit.leader, visit.here, index, there)
                if state == NOT_ALLOWED:
                    continue
                other_state, other_cost = _outcome(follower, visit.follower, visit.here, twins[index], there)
                paid_otherwise = other_state != NOT_ALLOWED and (visit.paid_otherwise or cost != other_cost)
                landed, heading_after = (visit.here, visit.heading) if move.stays else (there, heading)
                onward = _Visit(state, other_state, landed, paid_otherwise, heading_after)
                if onward not in before:
                    before[onward] = visit, move, there
                    pending.append(onward)


def laid_out(
    walk: Walk, alphabet: Alphabet, entrance: tuple[Sketch, Position] | None = None
) -> Iterator[Sketch]:
    """The walk's cells amid each kind of wall, and amid floor. It leads on from the `entrance`, if any."""
    # From a machine's kinds to the alphabet's.
    kind_of = alphabet.catalogue.kinds.reshape(-1).argsort().tolist()
    axes = len(alphabet.wrap)
    position, cells = (0,) * axes, dict[Position, int]()
    start = position
    if entrance:
        base, position = entrance
        start = base.start
        cells = dict(zip(np.ndindex(base.shape), base.layers[0].ravel().tolist(), strict=True))
    cells[position] = kind_of[walk.first]

    def shifted(offset: tuple[int, ...]) -> Position:
        return tuple(map(add, position, (0, *offset)[-axes:]))

    for move, there in walk.steps:
        landing = shifted(_THROUGH_PORTAL if isinstance(move, Portal) else (move.dz, move.dr, move.dc))
        for cell in map(shifted, move.clear):
            cells.setdefault(cell, FLOOR)
        cells.setdefault(shifted(move.look) if move.look else landing, kind_of[there])
        cells.setdefault(landing, FLOOR)
        position = landing
    if entrance and alphabet.walls[cells[position]]:  # A goal for these is an open cell.
        cells.setdefault(shifted((0, 0, 1)), FLOOR)
    low, high = ([edge(along) for along in zip(*cells, strict=True)] for edge in (min, max))
    shape = tuple(last - first + 1 for first, last in zip(low, high, strict=True))
    if np.prod(shape, dtype=float) > _MOST_CELLS:
        return
    for filling in [*np.flatnonzero(alphabet.walls)[:2], FLOOR] if len(cells) < np.prod(shape) else [FLOOR]:
        layers = alphabet.blank(shape, filling)
        layers[0][tuple((np.array(list(cells)) - low).T)] = list(cells.values())
        yield Sketch(layers, tuple(map(sub, start, low)))


def _twin_of(machine: Machine, index: int, other: Machine) -> int | None:
    """The other machine's move that goes the same way. One of the same name is preferred."""
    move, footprint = machine.moves[index], machine.footprints[index]
    if move in other.moves:
        return other.moves.index(move)
    alike = (
        twin
        for twin, its in enumerate(other.footprints)
        if (its.landing, its.there, type(other.moves[twin]))
        == (footprint.landing, footprint.there, type(move))
    )
    return next(alike, None)


def _outcome(machine: Machine, state: int, here: int, move: int | None, there: int) -> tuple[int, object]:
    if state == NOT_ALLOWED or move is None:
        return NOT_ALLOWED, None
    entry = state, here if machine.reads_here else 0, move, there
    next_state = machine.next_state.item(entry)
    return next_state, None if next_state == NOT_ALLOWED else machine.costs[machine.cost_index.item(entry)]


def _walk_to(visit: _Visit, before: dict[_Visit, tuple[_Visit, Move, int] | None]) -> Walk:
    steps = []
    while step := before[visit]:
        visit, move, there = step
        steps.append((move, there))
    return Walk(visit.here, tuple(reversed(steps)))
