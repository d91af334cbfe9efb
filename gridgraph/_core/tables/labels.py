"""Dijkstra's search in exact order, for any machine, weights and shape, with a budget beside the state.

A label is one way to reach a node: its cost, and how much of the budget it has spent. Labels are
settled in order of cost. So a later label matters only if it has spent less than every earlier one on
its node, and one number a node tells that. Work and memory follow the labels kept, whatever the budget.
"""

import cython
import numpy as np
from cython.cimports.gridgraph._core.queue import END, Entry, Queue
from cython.cimports.gridgraph._core.support import SOURCE_DIGEST, Block, Number, poll, poll_by_row, prefetch
from cython.cimports.gridgraph._core.tables.space import (
    Arc,
    Jump,
    Space,
    Step,
    Steps,
    View,
    arc_of,
    arcs_from,
    fetch_around,
    has_room,
    kind_at,
    steps_for,
    steps_from,
    weight_of,
)
from cython.cimports.libc.stdint import UINT32_MAX, int32_t, int64_t, uint8_t, uint32_t, uint64_t

DIGEST = SOURCE_DIGEST

FOUND, EXHAUSTED, PAUSED = 0, 1, 2  # Why `run` returned.

# A label in the queue. `parent` is the settled label that it came from, and `move` how.
Label = cython.struct(cost=Number, spent=uint32_t, parent=uint32_t, move=int32_t)
# A settled label, as much of it as the route needs. A start has the move -1.
Settled = cython.struct(node=uint32_t, parent=uint32_t, move=int32_t)
# What a node has seen: the last label queued, and the least spent by one that was settled. Both amounts
# are complemented, so that more is better and fresh memory, which is 0, means nothing yet.
Seen = cython.struct(queued_key=uint64_t, queued_thrift=uint32_t, settled_thrift=uint32_t)


@cython.final
@cython.cclass
class LabelSearch:
    """One search. Costs are whole, or else the bits of real numbers."""

    cost = cython.declare(int64_t, visibility="readonly")  # Of the label that reached a goal.
    settled = cython.declare(int64_t, visibility="readonly")
    cut_short = cython.declare(cython.bint, visibility="readonly")  # Some label lay past the limit.

    space: Space
    budget: int64_t
    queue: Queue
    label_block: Block
    labels: cython.pointer[Label]  # By slot in the queue.
    label_room: int64_t
    trail_block: Block
    trail: cython.pointer[Settled]  # One for each settled label, if a route is wanted.
    seen_array: uint64_t[::1]
    seen: cython.pointer[Seen]
    limit: int64_t
    real: cython.bint
    tracing: cython.bint
    counts_moves: cython.bint
    rounding: uint64_t
    goal: int64_t
    goal_mask: cython.const[uint8_t][::1]
    has_goal_mask: cython.bint
    accepting: cython.const[uint8_t][::1]
    steers: cython.bint
    box: int64_t[4]
    slopes: cython.double[2]
    potential: cython.const[cython.double][::1]
    prunes: cython.bint
    ahead: cython.const[cython.double][::1]
    toll: cython.double
    ceiling: cython.double
    fills: cython.bint
    field: cython.double[::1]

    def __init__(
        self, space: Space, budget: int64_t, limit: int64_t, real: cython.bint, tracing: cython.bint
    ):
        self.space, self.budget, self.limit, self.real, self.tracing = space, budget, limit, real, tracing
        self.queue, self.label_block, self.trail_block = Queue(), Block(), Block()
        self.seen_array = np.zeros(2 * space.cells * space.view.states, np.uint64)
        self.seen = cython.cast(cython.pointer[Seen], cython.address(self.seen_array[0]))
        self.goal = -1

    def count_moves(self, ignored_bits):
        """Of equal costs, take the fewest moves first. The last bits of a real cost are only rounding."""
        self.counts_moves, self.rounding = True, (1 << ignored_bits) - 1

    def aim_at(self, goal, goal_mask, accepting):
        """Stop at the one cell `goal`, or at any cell of the mask, in a state that is accepting."""
        self.goal, self.accepting, self.has_goal_mask = goal, accepting, goal_mask is not None
        self.goal_mask = goal_mask

    def steer(self, box, slopes, potential):
        """Search as A* does, toward the goals' (top, left, bottom, right). See plans/heuristic.py."""
        self.steers, self.box, self.slopes, self.potential = True, box, slopes, potential

    def prune(self, ahead, toll, ceiling):
        """Drop each label for which cost + toll * spent + ahead[node] is past the ceiling."""
        self.prunes, self.ahead, self.toll, self.ceiling = True, ahead, toll, ceiling

    def fill(self, field):
        """Write each node's least cost into this array."""
        self.fills, self.field = True, field

    def begin(self, starts: cython.const[int64_t][::1]):
        start = cython.declare(Label)
        start.cost.whole, start.spent, start.parent, start.move = 0, 0, 0, -1
        index: cython.Py_ssize_t
        with cython.nogil:
            for index in range(starts.shape[0]):
                steps_from(self.space, starts[index] // self.space.view.states)
                state: int64_t = starts[index] % self.space.view.states
                self.queue_label(starts[index], start, 0, self.heuristic(0, 0, state))
                poll_by_row(index, 1)

    def run(self, most_settled: int64_t):
        """Go on until a goal is FOUND, the labels are EXHAUSTED, or it has settled so many and PAUSED."""
        with cython.nogil:
            reason: cython.int = self.search(most_settled)
        return (FOUND, EXHAUSTED, PAUSED)[reason]

    def trace(self):
        """The nodes and the moves of the route to the goal just found."""
        index: uint32_t = self.settled - 1
        count: cython.Py_ssize_t = 1
        while self.trail[index].move >= 0:
            index = self.trail[index].parent
            count += 1
        route = np.empty((2, count), np.int64)
        columns: int64_t[:, ::1] = route
        index = self.settled - 1
        while count:
            count -= 1
            columns[0, count], columns[1, count] = self.trail[index].node, self.trail[index].move
            index = self.trail[index].parent
        return route[0], route[1, 1:]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def search(self, most_settled: int64_t) -> cython.int:
        """Returns the index of FOUND, EXHAUSTED or PAUSED."""
        copy: View = self.space.view
        view: cython.pointer[View] = cython.address(copy)
        states: uint32_t = view.states
        work: int64_t = 0
        while self.settled < most_settled:
            slot: uint32_t = self.queue.pop()
            if slot == END:
                return 1
            entry: Entry = self.queue.entries[slot]
            label: Label = self.labels[slot]
            if self.queue.current != END:
                following: uint32_t = self.queue.entries[self.queue.current].node
                fetch_around(view, following, self.seen, cython.sizeof(Seen))
                prefetch(self.labels + self.queue.current)
            if ~label.spent <= self.seen[entry.node].settled_thrift:
                continue
            self.settle(entry.node, label)
            cell: uint32_t = entry.node // states if states > 1 else entry.node
            state: uint32_t = entry.node - cell * states
            if (cell == self.goal or (self.has_goal_mask and self.goal_mask[cell])) and self.accepting[state]:
                self.cost = label.cost.whole
                return 0

            steps: Steps = steps_for(self.space, cell, state)
            arcs: cython.pointer[Arc] = arcs_from(view, cell, state)
            step: cython.pointer[Step] = steps.first
            while step < steps.end:
                self.offer(view, step, arc_of(view, arcs, step, cell), cell, cell + step.to, label, entry.tie)
                step += 1
            if view.has_portals and self.space.is_portal[kind_at(view, cell)]:
                self.take_portals(cell, state, label, entry.tie)
            work += self.space.move_count
            if work > 1 << 18:
                work = 0
                poll()
        return 2

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def settle(self, node: uint32_t, label: Label) -> cython.int:
        if self.fills and self.seen[node].settled_thrift == 0:
            self.field[node] = self.as_real(label.cost)
        self.seen[node].settled_thrift = ~label.spent
        if self.tracing:
            if self.settled == UINT32_MAX:
                with cython.gil:
                    raise MemoryError("the search for a route is past its limit of 4 billion labels")
            size: int64_t = (self.settled + 1) * cython.sizeof(Settled)
            if size > self.trail_block.size:
                self.trail = cython.cast(cython.pointer[Settled], self.trail_block.reserve(size))
            self.trail[self.settled] = Settled(node, label.parent, label.move)
        self.settled += 1
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def take_portals(self, cell: uint32_t, state: uint32_t, label: Label, tie: uint32_t) -> cython.int:
        index: int64_t
        for index in range(self.space.find_jumps(cell, state, self.as_real(label.cost), label.spent)):
            jump: Jump = self.space.jumps[index]
            there: cython.pointer[cython.const[int32_t]] = jump.first
            while there < jump.end:
                if there[0] != cython.cast(int32_t, cell):
                    self.offer(
                        cython.address(self.space.view), jump.step, jump.arc, cell, there[0], label, tie
                    )
                poll_by_row(there - jump.first, 1)
                there += 1
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def offer(
        self,
        view: cython.pointer[View],
        step: cython.pointer[Step],
        arc: cython.pointer[Arc],
        cell: int64_t,
        there: int64_t,
        label: Label,
        tie: uint32_t,
    ) -> cython.int:
        """Queue the label that one move leads to, unless it can be of no use."""
        head: int64_t = there * view.states + arc.state
        paid: int64_t = cython.cast(int64_t, label.spent) + arc.spends
        label.spent = 0 if arc.refills else paid
        is_news: cython.bint = ~label.spent > self.seen[head].settled_thrift
        if not (is_news & arc.allowed & (paid <= self.budget)) or not has_room(view, step, cell):
            return 0
        if self.real:
            label.cost.real += arc.cost.real + weight_of(
                view, step, there if step.pays_there and not step.to else cell
            )
        else:
            label.cost.whole += arc.cost.whole
        label.parent, label.move = self.settled - 1, step.move
        tie = tie + 1 if self.counts_moves else label.spent
        return self.queue_label(head, label, tie, self.heuristic(step.rows, step.cols, arc.state))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def queue_label(self, node: int64_t, label: Label, tie: uint32_t, heuristic: cython.double) -> cython.int:
        # As unsigned numbers, the bits of a NaN or an infinite cost lie past every limit.
        if cython.cast(uint64_t, label.cost.whole) > cython.cast(uint64_t, self.limit):
            self.cut_short = True
            return 0
        if self.prunes and (
            self.as_real(label.cost) + self.toll * label.spent + self.ahead[node] > self.ceiling
        ):
            return 0
        estimate: Number = label.cost
        if self.real:
            estimate.real += heuristic
        else:
            estimate.whole += cython.cast(int64_t, heuristic)
        key: uint64_t = (estimate.whole + self.rounding // 2) & ~self.rounding
        if key <= self.queue.key:  # Only rounding can make it lower.
            key, tie = self.queue.key, max(tie, self.queue.tie)
        seen: cython.pointer[Seen] = self.seen + node
        # When moves are counted, a label of the same cost may still be the shorter.
        if ~label.spent <= seen.queued_thrift and key >= seen.queued_key + self.counts_moves:
            return 0
        seen.queued_key, seen.queued_thrift = key, ~label.spent
        slot: int64_t = self.queue.push(key, tie, node)
        if slot >= self.label_room:
            self.label_room = self.queue.room
            size: int64_t = self.label_room * cython.sizeof(Label)
            self.labels = cython.cast(cython.pointer[Label], self.label_block.reserve(size))
        self.labels[slot] = label
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def heuristic(self, rows: int64_t, cols: int64_t, state: int64_t) -> cython.double:
        """At most the cost still to pay, from so many rows and columns past the cell being expanded."""
        if not self.steers:
            return 0
        row: int64_t = self.space.at[1] + rows
        col: int64_t = self.space.at[2] + cols
        rows_left: int64_t = max(self.box[0] - row, row - self.box[2], 0)
        cols_left: int64_t = max(self.box[1] - col, col - self.box[3], 0)
        slope: cython.double = self.slopes[0] * max(rows_left, cols_left)
        return max(slope + self.slopes[1] * min(rows_left, cols_left) - self.potential[state], 0)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def as_real(self, cost: Number) -> cython.double:
        return cost.real if self.real else cython.cast(cython.double, cost.whole)
