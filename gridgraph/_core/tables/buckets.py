"""Dijkstra's search with buckets, for any table, weights and shape. It keeps a cost for each node.

The nodes whose costs lie within one bucket's width are taken in any order, which is far cheaper than
sorting them. A node that is improved after it was expanded is simply queued again, so the result is
exact for any width. The width only decides how much work is done twice.
"""

import cython
import numpy as np
from cython.cimports.gridgraph._core.queue import END, Queue
from cython.cimports.gridgraph._core.support import SOURCE_DIGEST, Number, poll, poll_by_row
from cython.cimports.gridgraph._core.tables.space import (
    Arc,
    Jump,
    Space,
    Step,
    Steps,
    View,
    arc_of,
    has_room,
    weight_of,
)
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdint import int32_t, int64_t, uint8_t, uint32_t, uint64_t

DIGEST = SOURCE_DIGEST

EXPANDED = cython.declare(uint64_t, 1)  # The lowest bit of a mark.


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def mark_of(cost: cython.double) -> uint64_t:
    """A node's mark is higher the lower its cost. Unreached is 0, so fresh memory needs no filling."""
    number = cython.declare(Number)
    number.real = cost
    return ~cython.cast(uint64_t, number.whole) << 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def cost_of(mark: uint64_t) -> cython.double:
    number = cython.declare(Number)
    number.whole = ~mark >> 1
    return number.real


@cython.final
@cython.cclass
class BucketSearch:
    """One search. After `run`, `end` is the best goal node and `cost` its cost, or they are -1 and inf."""

    cost = cython.declare(cython.double, visibility="readonly")
    end = cython.declare(int64_t, visibility="readonly")

    space: Space
    queue: Queue
    mark_array: uint64_t[::1]
    parent_array: uint32_t[::1]
    marks: cython.pointer[uint64_t]
    parents: cython.pointer[uint32_t]  # NULL unless a route is wanted. A start is its own parent.
    buckets_per_cost: cython.double
    limit: cython.double
    goal: int64_t
    goal_mask: cython.const[uint8_t][::1]
    has_goal_mask: cython.bint
    accepting: cython.const[uint8_t][::1]
    repeats: int64_t  # How often a node was improved after it was expanded.

    def __init__(self, space: Space, width: cython.double, limit: cython.double, tracing: cython.bint):
        self.space, self.queue = space, Queue(True)
        self.buckets_per_cost, self.limit = 1 / width, limit
        self.mark_array = np.zeros(space.cells * space.view.states, np.uint64)
        self.marks = cython.address(self.mark_array[0])
        if tracing:
            self.parent_array = np.empty(space.cells * space.view.states, np.uint32)
            self.parents = cython.address(self.parent_array[0])
        self.cost, self.end, self.goal = INFINITY, -1, -1

    def aim_at(self, goal, goal_mask, accepting):
        """Stop at the one cell `goal`, or at any cell of the mask, in a state that is accepting."""
        self.goal, self.accepting, self.has_goal_mask = goal, accepting, goal_mask is not None
        self.goal_mask = goal_mask

    def run(self, starts: cython.const[int64_t][::1], may_give_up: cython.bint):
        """Search from these nodes. False means that it gave up, because most of its work was repeated."""
        index: cython.Py_ssize_t
        with cython.nogil:
            for index in range(starts.shape[0]):
                if self.marks[starts[index]] == 0:
                    self.improve(starts[index], 0, starts[index])
            finished: cython.bint = self.search(may_give_up)
        return finished

    def trace(self):
        """The nodes of the route to `end`."""
        node: uint32_t = self.end
        count: cython.Py_ssize_t = 1
        while self.parents[node] != node:
            node = self.parents[node]
            count += 1
        route = np.empty(count, np.int64)
        nodes: int64_t[::1] = route
        node = self.end
        while count:
            count -= 1
            nodes[count], node = node, self.parents[node]
        return route

    def costs(self):
        """Each node's cost, or inf. The marks turn into them, so this is the search's last use."""
        costs: cython.pointer[Number] = cython.cast(cython.pointer[Number], self.marks)
        node: cython.Py_ssize_t
        with cython.nogil:
            for node in range(self.mark_array.shape[0]):
                mark: uint64_t = costs[node].whole
                costs[node].real = cost_of(mark) if mark else INFINITY
                poll_by_row(node, 1)
        return self.mark_array.base.view(np.float64)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def search(self, may_give_up: cython.bint) -> cython.bint:
        copy: View = self.space.view
        view: cython.pointer[View] = cython.address(copy)
        marks: cython.pointer[uint64_t] = self.marks
        states: uint32_t = view.states
        expanded: int64_t = 0
        work: int64_t = 0
        while True:
            slot: uint32_t = self.queue.pop()
            if slot == END or self.queue.key > self.bucket_of(self.limit):
                return True
            node: uint32_t = self.queue.entries[slot].node
            cost: cython.double = cost_of(marks[node])
            if marks[node] & EXPANDED or cost >= self.cost:
                continue
            marks[node] |= EXPANDED
            cell: uint32_t = node // states if states > 1 else node
            state: uint32_t = node - cell * states
            if (cell == self.goal or (self.has_goal_mask and self.goal_mask[cell])) and self.accepting[state]:
                self.cost, self.limit, self.end = cost, cost, node
                continue

            steps: cython.pointer[Steps] = self.space.steps_from(cell)
            step: cython.pointer[Step] = steps.first
            while step < steps.end:
                self.offer(view, step, arc_of(view, step, cell, state), cell, cell + step.to, cost, node)
                step += 1
            if view.has_portals:
                self.take_portals(cell, state, cost, node)

            expanded += 1
            work += self.space.move_count
            if work > 1 << 18:
                work = 0
                poll()
                if may_give_up and 3 * self.repeats > 2 * expanded:
                    return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def take_portals(
        self, cell: uint32_t, state: uint32_t, cost: cython.double, node: uint32_t
    ) -> cython.int:
        index: int64_t
        for index in range(self.space.find_jumps(cell, state, cost, 0)):
            jump: Jump = self.space.jumps[index]
            there: cython.pointer[cython.const[int32_t]] = jump.first
            while there < jump.end:
                if there[0] != cython.cast(int32_t, cell):
                    self.offer(
                        cython.address(self.space.view), jump.step, jump.arc, cell, there[0], cost, node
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
        cost: cython.double,
        parent: uint32_t,
    ) -> cython.int:
        total: cython.double = cost + (arc.cost.real + weight_of(view, step, cell, there))
        head: int64_t = there * view.states + arc.state
        if (mark_of(total) > self.marks[head]) & (total <= self.limit) and has_room(view, step, cell):
            self.improve(head, total, parent)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def improve(self, node: int64_t, cost: cython.double, parent: uint32_t) -> cython.int:
        self.repeats += self.marks[node] & EXPANDED
        self.marks[node] = mark_of(cost)
        if self.parents:
            self.parents[node] = parent
        self.queue.push(self.bucket_of(cost), 0, node)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def bucket_of(self, cost: cython.double) -> uint64_t:
        return cython.cast(int64_t, min(cost * self.buckets_per_cost, 9e18))
