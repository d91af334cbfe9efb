"""Prove that two machines give the same least cost on every map.

One machine is never dearer than another if it can copy each of the other's walks, cell for cell, for no more
in all. That is a weighted simulation. Think of a game: the leader makes a move, and the follower answers
with one that needs no more of the map, perhaps after waiting. A position's value is the most that the
follower can be made to overpay from there on. Values are raised from below until they settle.
"""

import math
from collections import defaultdict, deque
from collections.abc import Iterator
from typing import NamedTuple

from gridgraph.machines.machine import NOT_ALLOWED, Machine
from gridgraph.mapmaking.clock import Clock
from gridgraph.move import Portal
from gridgraph.rule import Cost

_ANY_KIND = -1
_MOST_POSITIONS, _MOST_RAISES = 100_000, 64  # Past these, the proof is given up, which is always safe.
_ROUNDING = 1e-12  # Of the cheapest move that is not free, so that a large price hides no small one.


class _Position(NamedTuple):
    follower: int
    leader: int
    here: int  # The kind of cell that both are on, or _ANY_KIND if that is not needed or not known.


# What each answer overpays, and where it leads. None is the end.
_Answers = list[tuple[Cost, _Position | None]]


def agree_everywhere(first: Machine, second: Machine, has_levels: bool, clock: Clock) -> bool:
    """True is a proof. False is none, since machines can differ while every cheapest cost agrees.

    They have the same legend, and any budget is in their states.
    """
    return all(
        _Game(follower, leader, has_levels, clock).follower_wins()
        for follower, leader in ((first, second), (second, first))
    )


class _Game:
    def __init__(self, follower: Machine, leader: Machine, has_levels: bool, clock: Clock) -> None:
        self.follower, self.leader, self.clock = follower, leader, clock
        self.kinds = range(len(leader.cells))
        both = (*follower.moves, *leader.moves)
        self.tracks_kind = follower.reads_here or leader.reads_here or any(move.stays for move in both)
        self.moves = [index for index, move in enumerate(leader.moves) if has_levels or not move.dz]
        self.copies = [self._copies_of(index) for index in range(len(leader.moves))]
        self.waits = [
            index
            for index, move in enumerate(follower.moves)
            if move.stays and not (move.clear or move.looks_away)
        ]

    def follower_wins(self) -> bool:
        firsts = [
            _Position(
                self.follower.first_states.item(kind), self.leader.first_states.item(kind), self._seen(kind)
            )
            for kind in self.kinds
            if not self.leader.cells[kind].wall
        ]
        challenges: dict[_Position, list[_Answers]] = {}
        leading_to: dict[_Position, set[_Position]] = defaultdict(set)
        found, known = list(dict.fromkeys(firsts)), set(firsts)
        for position in found:
            self.clock.tick()
            if len(found) > _MOST_POSITIONS:
                return False
            challenges[position] = list(map(list, dict.fromkeys(map(tuple, self._challenges(position)))))
            for onward in {onward for answers in challenges[position] for _, onward in answers if onward}:
                leading_to[onward].add(position)
                if onward not in known:
                    known.add(onward)
                    found.append(onward)

        cheapest = min(filter(None, (*self.follower.costs, *self.leader.costs)), default=0)
        rounding = 0 if self.follower.whole and self.leader.whole else _ROUNDING * cheapest
        values: dict[_Position | None, Cost] = {**dict.fromkeys(found, -math.inf), None: 0}
        pending, waiting, raises = deque(reversed(found)), set(found), dict.fromkeys(found, 0)
        while pending:
            self.clock.tick()
            waiting.remove(position := pending.popleft())
            best_answers = (
                min((overpaid + values[onward] for overpaid, onward in answers), default=math.inf)
                for answers in challenges[position]
            )
            if (value := max(best_answers, default=-math.inf)) > values[position] + rounding:
                raises[position] += 1
                values[position] = value if raises[position] < _MOST_RAISES else math.inf
                if position in firsts and values[position] > rounding:
                    return False
                pending.extend(leading_to[position] - waiting)
                waiting |= leading_to[position]
        return True

    def _challenges(self, position: _Position) -> Iterator[_Answers]:
        """For each thing that the leader can do, the follower's answers."""
        follower, leader, here = self.follower, self.leader, position.here
        rested = self._after_waiting(position.follower, here)
        if leader.accepting[position.leader]:
            yield [(cost, None) for state, cost in rested.items() if follower.accepting[state]]
        for index in self.moves:
            move = leader.moves[index]
            theres = [here] if move.stays and not move.looks_away else range(leader.next_state.shape[3])
            for there in theres:
                is_past_edge = there == len(self.kinds)
                if (is_past_edge and not move.looks_away) or not (
                    led := _step(leader, position.leader, here, index, there)
                ):
                    continue
                copies = [
                    (waited + copied[1], copied[0])
                    for state, waited in rested.items()
                    for copy in self.copies[index]
                    if (copied := _step(follower, state, here, copy, there))
                ]
                if move.stays:  # The follower can keep up by doing nothing.
                    copies.append((0, position.follower))
                for landed in [here] if move.stays else self.kinds if move.looks_away else [there]:
                    yield [
                        (cost - led[1], _Position(state, led[0], self._seen(landed)))
                        for cost, state in copies
                    ]

    def _after_waiting(self, state: int, here: int) -> dict[int, Cost]:
        """The least cost of each state that the follower can get into without leaving its cell."""
        costs: dict[int, Cost] = {state: 0}
        pending = [state]
        for waiting in pending:
            for index in self.waits:
                outcome = _step(self.follower, waiting, here, index, here)
                if outcome and costs[waiting] + outcome[1] < costs.get(outcome[0], math.inf):
                    costs[outcome[0]] = costs[waiting] + outcome[1]
                    pending.append(outcome[0])
        return costs

    def _copies_of(self, index: int) -> list[int]:
        """The follower's moves that can be made on any map on which this one of the leader's can."""
        leader, follower, copies = self.leader, self.follower, []
        led = leader.footprints[index]
        for copy, footprint in enumerate(follower.footprints):
            is_alike = isinstance(follower.moves[copy], Portal) == isinstance(leader.moves[index], Portal)
            if not (is_alike and (footprint.landing, footprint.there) == (led.landing, led.there)):
                continue
            if follower.moves.count(follower.moves[copy]) > 1 and follower.passed:
                # Its entry depends on the masks in the cells that it passes over.
                same_masks = set(follower.passed) == set(leader.passed)
                fits = same_masks and set(footprint.clear) == set(led.clear)
                fits = fits and follower.passed[copy] == leader.passed[index]
            else:
                fits = set(footprint.clear) <= set(led.clear)
            if fits:
                copies.append(copy)
        return copies

    def _seen(self, kind: int) -> int:
        return kind if self.tracks_kind else _ANY_KIND


def _step(machine: Machine, state: int, here: int, move: int, there: int) -> tuple[int, Cost] | None:
    entry = state, here if machine.reads_here else 0, move, there
    next_state = machine.next_state.item(entry)
    return None if next_state == NOT_ALLOWED else (next_state, machine.costs[machine.cost_index.item(entry)])
