"""A rule on one grid, a node at a time, for the searches that run in Python."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from gridgraph._util.arrays import Ints
from gridgraph._util.lazy import lazy
from gridgraph.errors import RuleError, brief, describe_failure
from gridgraph.graph.calling import Checks
from gridgraph.graph.on_demand import Ground
from gridgraph.graph.routes import route_through
from gridgraph.graph.scope import Scope
from gridgraph.grid import Grid, Position
from gridgraph.grid.axes import with_level
from gridgraph.grid.places import cell_at
from gridgraph.machines.machine import NOT_ALLOWED, Machine
from gridgraph.machines.transcript import is_accepted
from gridgraph.move import Move, Offset, Portal
from gridgraph.prepared import Drafted, Prepared, Rules, marked_for, prepare, prepare_for
from gridgraph.route import Route
from gridgraph.rule import Cost, Rule, checked_outcome

Node = tuple[Position, Hashable]
Arrival = tuple[Node, Cost]  # The cost is the total.

_MOST_CELLS_REMEMBERED = 20_000


class Walker:
    """What every kind of rule can answer."""

    grid: Grid
    rule: Rule

    def first(self, position: Position) -> Node:
        """The node of a traveller who starts there."""
        raise NotImplementedError

    def accepts(self, state: Hashable) -> bool:
        raise NotImplementedError

    def steps(self, node: Node, cost: Cost, to: Position | None = None) -> list[Arrival]:
        """Where each move leads from a node reached at `cost`. With `to`, only the moves to that cell."""
        raise NotImplementedError

    def route(self, cost: Cost, nodes: Sequence[Node]) -> Route:
        """The Route through these nodes."""
        raise NotImplementedError

    def obstacle(self, node: Node, to: Position) -> str:
        """Why no move leads from a node to a cell."""
        raise NotImplementedError


def walker_for(grid: Grid, rule: Rules, may_skip_table: bool = False) -> Walker:
    """With `may_skip_table`, a rule that is slow to tabulate is asked move by move, as suits one route."""
    prepared = prepare_for(grid, rule, searches=1) if may_skip_table else prepare(grid, rule)
    if isinstance(prepared, Drafted):
        ground = Ground(prepared)
        if ground.letters is None:  # Otherwise the cells alone do not say what a move passes over.
            return _StepWalker(ground)
        prepared = prepared.finished()
    if isinstance(prepared, Prepared):
        return _MachineWalker(prepared)
    return _SuccessorsWalker(marked_for(grid, prepared), prepared)


class _Reach(NamedTuple):
    """A move from one cell, with the cells that it concerns."""

    index: int  # type: ignore[assignment]
    landing: Position
    there: Position | None  # None is past the edge.
    clear: tuple[Position, ...]


class _Labelled:
    """A machine's transitions between the rule's own states, each worked out when it is first needed."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.numbers: dict[Hashable, tuple[int, int]] = {}  # The amount spent, and the machine's state.
        self.rows: dict[tuple[Hashable, int], list[list[tuple[Hashable, Cost] | None]]] = {}
        self.reaches: dict[Hashable, list[_Reach]] = {}

    def label(self, spent: int, state: int) -> Hashable:
        budget, rest = self.machine.budget, self.machine.states[state]
        label = budget.state(spent, rest) if budget else rest
        self.numbers[label] = spent, state
        return label

    def row(self, label: Hashable, here: int) -> list[list[tuple[Hashable, Cost] | None]]:
        """[move][there]: the next state and the cost, or None."""
        if (row := self.rows.get((label, here))) is None:
            machine, (spent, state) = self.machine, self.numbers[label]
            most = machine.budget.k if machine.budget else 0
            entries = [array[state, here] for array in machine.entries.values()]
            row = self.rows[label, here] = [
                [
                    None
                    if onward == NOT_ALLOWED or spent + spends > most
                    else (self.label(0 if refills else spent + spends, onward), machine.costs[cost])
                    for onward, cost, spends, refills in by_kind
                ]
                for by_kind in np.stack(entries, axis=-1).tolist()
            ]
        return row

    def reaches_from(self, grid: Grid, position: Position) -> list[_Reach]:
        """The moves that stay on the grid, portals aside."""
        key = grid.shape, grid.wrap, position
        if (reaches := self.reaches.get(key)) is None:
            if len(self.reaches) > _MOST_CELLS_REMEMBERED:
                self.reaches.clear()
            reaches = self.reaches[key] = []
            for index, footprint in enumerate(self.machine.footprints[: self.machine.first_portal]):
                if landing := beside(grid, position, footprint.landing):
                    clear = tuple(filter(None, (beside(grid, position, shift) for shift in footprint.clear)))
                    reaches.append(_Reach(index, landing, beside(grid, position, footprint.there), clear))
        return reaches


def beside(grid: Grid, position: Position, offset: Offset) -> Position | None:
    """The cell at an offset, or None past the edge."""
    offset = with_level(offset)
    if len(position) == 2 and offset[0]:
        return None
    moved = []
    for at, by, side, wraps in zip(position, offset[-len(position) :], grid.shape, grid.wrap, strict=True):
        if not (wraps or 0 <= at + by < side):
            return None
        moved.append((at + by) % side)
    return tuple(moved)


class _MachineWalker(Walker):
    def __init__(self, prepared: Prepared) -> None:
        self.prepared, self.machine = prepared, prepared.machine
        self.grid, self.rule = prepared.grid, prepared.rule
        self.labelled, self.kind_at = self.machine.derived(_Labelled), self.grid.kinds.item
        self.reads_here, self.has_portals = self.machine.reads_here, self.machine.has_portals

    def first(self, position: Position) -> Node:
        return position, self.labelled.label(0, self.machine.first_states.item(self.kind_at(position)))

    def accepts(self, state: Hashable) -> bool:
        return bool(self.machine.accepting[self.labelled.numbers[state][1]])

    def steps(self, node: Node, cost: Cost, to: Position | None = None) -> list[Arrival]:
        return [(after, cost + price) for after, price, _ in self._moves(node, to)]

    def route(self, cost: Cost, nodes: Sequence[Node]) -> Route:
        path = np.array([position for position, _ in nodes], np.int64)
        return self.prepared.route(
            cost if self.prepared.whole else float(cost), path, self._moves_along(nodes)
        )

    def _moves_along(self, nodes: Sequence[Node]) -> Ints:
        """The index of the cheapest move between each two."""
        moves = [
            min((price, index) for after, price, index in self._moves(tail, head[0]) if after == head)[1]
            for tail, head in pairwise(nodes)
        ]
        return np.array(moves, np.int64)

    def obstacle(self, node: Node, to: Position) -> str:
        position, state = node
        reaches = [reach for reach in self._reaches(position, to) if reach.landing == to]
        if not reaches:
            return "none of its moves leads there"
        roomy = [reach for reach in reaches if not any(self.grid.walls[cell] for cell in reach.clear)]
        if not roomy:
            wall = next(cell for cell in reaches[0].clear if self.grid.walls[cell])
            return f"that move needs {wall} to be clear, and it is a wall"
        row = self._row(state, position)
        if any(row[reach.index][self._kind_seen(reach)] for reach in roomy):
            return "the weight of that move is infinite"
        if budget := self.machine.budget:
            here = self.kind_at(position) if self.reads_here else 0
            unlimited = self.machine.next_state[self.labelled.numbers[state][1], here]
            if any(unlimited[reach.index, self._kind_seen(reach)] != NOT_ALLOWED for reach in roomy):
                return f"its budget of {budget.k} cannot pay for it"
        return f"its step does not enter {brief(self.grid.symbol(*to))}" + (
            ", a wall" if self.grid.walls[to] else ""
        )

    def _moves(self, node: Node, to: Position | None) -> list[tuple[Node, Cost, int]]:
        """The node that each allowed move leads to, its cost, and its index in the machine."""
        (position, state), weights, moves = node, self.prepared.weights, []
        row = self._row(state, position)
        for reach in self._reaches(position, to):
            index, landing, _, clear = reach
            outcome = row[index][self._kind_seen(reach)]
            if outcome is None or (to and landing != to) or (clear and any(map(self.grid.walls.item, clear))):
                continue
            price = (
                outcome[1] + self._weight(self.machine.moves[index], position, landing)
                if weights
                else outcome[1]
            )
            if price < math.inf:
                moves.append(((landing, outcome[0]), price, index))
        return moves

    def _row(self, state: Hashable, position: Position) -> Any:
        """[move][the kind of cell seen]: the next state and the cost, or None."""
        return self.labelled.row(state, self.kind_at(position) if self.reads_here else 0)

    def _reaches(self, position: Position, to: Position | None) -> list[_Reach]:
        reaches = self.labelled.reaches_from(self.grid, position)
        return [*reaches, *self._through_portals(position, to)] if self.has_portals else reaches

    def _through_portals(self, position: Position, to: Position | None) -> Iterator[_Reach]:
        codes, symbol = self.grid.codes, self.grid.symbol(*position)
        for index, move in enumerate(self.machine.moves):
            if isinstance(move, Portal) and symbol in move.symbols:
                for twin in [to] if to else map(tuple, np.argwhere(codes == codes[position]).tolist()):
                    if twin != position and codes[twin] == codes[position]:
                        yield _Reach(index, twin, twin, ())

    def _kind_seen(self, reach: _Reach) -> int:
        kind: int = -1 if reach.there is None else self.kind_at(reach.there)  # The last is past the edge.
        return kind

    def _weight(self, move: Move, left: Position, entered: Position) -> Cost:
        weights = self.prepared.weights
        assert weights is not None
        column, *are_entered, share = weights.terms[move]
        cells = (cell_at(self.grid.shape, entered if is_entered else left) for is_entered in are_entered)
        weight: float = share * sum(weights.values.item(cell, column) for cell in cells)
        return int(weight) if self.prepared.whole and weight < math.inf else weight


class _StepWalker(_MachineWalker):
    """Its machine has only the shapes of the moves, and it asks `step` what each does."""

    def __init__(self, ground: Ground) -> None:
        super().__init__(ground.outline)
        self.cells, self.name = ground.cells, type(self.rule).__name__

    def first(self, position: Position) -> Node:
        return position, self.rule.initial_at(self.cells[self.kind_at(position)])

    def accepts(self, state: Hashable) -> bool:
        return is_accepted(self.rule, self.name, state)

    def route(self, cost: Cost, nodes: Sequence[Node]) -> Route:
        path = np.array([position for position, _ in nodes], np.int64)
        states, layers = [state for _, state in nodes], np.arange(len(nodes))
        return Route(self.grid, cost, path, states, layers, self.machine.moves, self._moves_along(nodes))

    def _row(self, state: Hashable, position: Position) -> Any:
        here, row = self.cells[self.kind_at(position)], defaultdict[int, dict[int, Any]](dict)
        for reach in self._reaches(position, None):
            move, kind = self.machine.moves[reach.index], self._kind_seen(reach)
            try:
                outcome = self.rule.step(state, move, here, self.cells[kind])
                row[reach.index][kind] = None if outcome is None else checked_outcome(outcome)
            except Exception as error:
                place = f"at {position} in state {brief(state)} with {move}"
                raise RuleError(f"{self.name}.step, {place}, failed: {describe_failure(error)}") from error
        return row


class _SuccessorsWalker(Walker):
    def __init__(self, grid: Grid, rule: Rule) -> None:
        self.grid, self.rule, self.scope = grid, rule, Scope(grid, rule, np.empty(0, np.int64))
        self._checks = Checks(rule, self.scope.name, grid.shape)

    def first(self, position: Position) -> Node:
        return position, self.scope.first_states(np.array([cell_at(self.grid.shape, position)]))[0]

    def accepts(self, state: Hashable) -> bool:
        return is_accepted(self.rule, self.scope.name, state)

    def steps(self, node: Node, cost: Cost, to: Position | None = None) -> list[Arrival]:
        try:
            items = self.rule.successors(self._seen, *node, cost)
            if items is None:
                self._checks.refuse_none()
            arrivals = [self._checked(item, cost) for item in items]
        except Exception as error:
            place = f"at {node[0]} in state {brief(node[1])} with cost {brief(cost)}"
            raise RuleError(
                f"{self.scope.name}.successors, {place}, failed: {describe_failure(error)}"
            ) from error
        return [(after, total) for after, total in arrivals if total < math.inf and to in (None, after[0])]

    def route(self, cost: Cost, nodes: Sequence[Node]) -> Route:
        cells = np.array([cell_at(self.grid.shape, position) for position, _ in nodes])
        return route_through(self.scope, cost, cells, [state for _, state in nodes])

    def obstacle(self, node: Node, to: Position) -> str:
        return "its successors do not lead there" + (", and that is a wall" if self.grid.walls[to] else "")

    @lazy
    def _seen(self) -> Grid:
        return self.grid.derived(Grid._for_successors)

    def _checked(self, item: Any, cost: Cost) -> Arrival:
        try:
            there, state, total = item
            arrival = (self._checks.position(there), state), self._checks.plain_number(total)
            hash(state)
            if total >= cost:
                return arrival
        except (TypeError, ValueError):
            pass
        raise RuleError(f"it yielded {brief(item)}: {self._checks.problem_with(item, cost)}")
