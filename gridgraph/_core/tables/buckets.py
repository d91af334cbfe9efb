"""Dijkstra's search with buckets, for any machine, weights and shape. It keeps a cost for each node.

The nodes whose costs lie within one bucket's width are taken in any order, which is far cheaper than
sorting them. A node that is improved after it was expanded is simply queued again, so the result is
exact for any width. Wide buckets repeat work and narrow ones are nearly empty, so the search adjusts
the width as it goes.

The buckets cover a window of costs. Nodes past it wait in one list until the next window.

It can also spend a budget, one layer at a time. A move that spends is put off until the layer of that
total. The costs carry over, so a layer visits only the nodes that it improves, and needs no more memory.
"""

# ruff: noqa: F821 (buckets.pxd declares those names)
import cython
import numpy as np
from cython.cimports.gridgraph._core.queue import END, Queue
from cython.cimports.gridgraph._core.support import (
    SOURCE_DIGEST,
    Block,
    Number,
    lowest_bit,
    poll,
    poll_by_row,
    prefetch,
)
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
    stored_weights,
    weight_of,
)
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdint import int32_t, int64_t, uint8_t, uint32_t, uint64_t

DIGEST = SOURCE_DIGEST
FILINGS = cython.declare(int64_t, 16)  # How many nodes can be filed in the time that one is expanded.

Nodes = cython.struct(items=cython.pointer[uint32_t], count=int64_t, room=int64_t, block=cython.p_void)
# A search by layers traces no route, and its offers hold the amount that they spend in place of a parent.
Offer = cython.struct(mark=uint64_t, node=uint32_t, parent=uint32_t)
# How the search has fared since the width was last reviewed.
Tally = cython.struct(expanded=int64_t, repeated=int64_t, buckets=int64_t, refiled=int64_t)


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


# Each of the next three writes a node's offers from `end` on, and returns the end of those that are better.
# The first serves any machine. The others skip looking it up, which is most of the work, if it is simple.


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def offer_by_table(
    view: cython.pointer[View],
    steps: Steps,
    marks: cython.pointer[uint64_t],
    end: cython.pointer[Offer],
    node: uint32_t,
    cell: int64_t,
    state: int64_t,
    cost: cython.double,
    in_layers: cython.bint,
) -> cython.pointer[Offer]:
    arcs: cython.pointer[Arc] = arcs_from(view, cell, state)
    step: cython.pointer[Step] = steps.first
    while step < steps.end:
        arc: cython.pointer[Arc] = arc_of(view, arcs, step, cell)
        head: int64_t = (cell + step.to) * view.states + arc.state
        mark: uint64_t = mark_of(cost + (arc.cost.real + weight_of(view, step, cell)))
        end[0] = Offer(mark, head, arc.spends if in_layers else node)
        end += (mark > marks[head]) & arc.allowed & has_room(view, step, cell)
        step += 1
    return end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def offer_by_weight(
    view: cython.pointer[View],
    steps: Steps,
    marks: cython.pointer[uint64_t],
    end: cython.pointer[Offer],
    cell: int64_t,
    cost: cython.double,
) -> cython.pointer[Offer]:
    """Walls are left for the caller to test, on the few offers that are better."""
    step: cython.pointer[Step] = steps.first
    while step < steps.end:
        mark: uint64_t = mark_of(cost + (step.cost + step.share * stored_weights(view, step, cell)))
        end[0] = Offer(mark, cell + step.to, cell)
        end += mark > marks[cell + step.to]
        step += 1
    return end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def offer_by_move(
    view: cython.pointer[View],
    steps: Steps,
    marks: cython.pointer[uint64_t],
    end: cython.pointer[Offer],
    cell: int64_t,
    cost: cython.double,
) -> cython.pointer[Offer]:
    step: cython.pointer[Step] = steps.first
    while step < steps.end:
        there: int64_t = cell + step.to
        mark: uint64_t = mark_of(cost + step.cost)
        is_better: cython.bint = (mark > marks[there]) & (view.walls[there] == 0)
        end[0] = Offer(mark, there, cell)
        end += is_better
        step += 1
    return end


@cython.final
@cython.cclass
class BucketSearch:
    """One search. After `run`, `end` is the best goal node and `cost` its cost, or they are -1 and inf."""

    cost = cython.declare(cython.double, visibility="readonly")
    end = cython.declare(int64_t, visibility="readonly")
    spent = cython.declare(int64_t, visibility="readonly")  # The layer.
    wasted = cython.declare(int64_t, visibility="readonly")  # Work that was repeated, in expansions.

    space: Space
    mark_array: uint64_t[::1]
    parent_array: uint32_t[::1]
    marks: cython.pointer[uint64_t]
    parents: cython.pointer[uint32_t]  # NULL unless a route is wanted. A start is its own parent.
    limit: cython.double
    goal: int64_t
    goal_mask: cython.const[uint8_t][::1]
    has_goal_mask: cython.bint
    accepting: cython.const[uint8_t][::1]
    blocks: list
    offers: cython.pointer[Offer]
    lists: Nodes[LISTS]
    filled: uint64_t  # A bit for each bucket that holds anything.
    floor: cython.double  # The cost at which the window begins.
    buckets_per_cost: cython.double
    tally: Tally
    useful: int64_t  # Nodes expanded for the first time.
    # Only for layers:
    budget: int64_t
    ahead_array: cython.const[cython.double][::1]
    ahead: cython.pointer[cython.const[cython.double]]
    put_off: Queue  # By the total spent.
    put_off_block: Block
    put_off_marks: cython.pointer[uint64_t]  # By slot in that queue.

    def __init__(self, space: Space, width: cython.double, limit: cython.double, tracing: cython.bint, zeros):
        """`zeros` makes its arrays, as np.zeros would."""
        self.space, self.buckets_per_cost, self.limit = space, 1 / width, limit
        self.mark_array = zeros(space.cells * space.view.states, np.uint64)
        self.marks = cython.address(self.mark_array[0])
        if tracing:
            self.parent_array = zeros(space.cells * space.view.states, np.uint32)
            self.parents = cython.address(self.parent_array[0])
        self.cost, self.end, self.goal = INFINITY, -1, -1
        self.blocks = [Block() for _ in range(LISTS + 1)]
        for index in range(LISTS):
            self.lists[index].block = cython.cast(cython.p_void, self.blocks[index])
        block: Block = self.blocks[LISTS]
        size: int64_t = (BATCH * space.move_count + 1) * cython.sizeof(Offer)
        self.offers = cython.cast(cython.pointer[Offer], block.reserve(size))

    def aim_at(self, goal, goal_mask, accepting):
        """Stop at the one cell `goal`, or at any cell of the mask, in a state that is accepting."""
        self.goal, self.accepting, self.has_goal_mask = goal, accepting, goal_mask is not None
        self.goal_mask = goal_mask

    def spend_by_layers(self, budget, ahead):
        """Let `run` search only the first layer. `ahead` has each node's cost to a goal with no budget."""
        self.budget, self.ahead_array, self.put_off, self.put_off_block = budget, ahead, Queue(), Block()
        self.ahead = cython.address(self.ahead_array[0])

    def next_layer(self, limit: cython.double):
        """Take up the moves that were put off the least, for `run` to go on from. False if there are none."""
        self.limit, self.floor = limit, -INFINITY  # They all wait for a new window.
        # To improve on an earlier layer is no repeated work, and must not narrow the buckets.
        expanded: Nodes = self.take(IN_LAYER)
        index: int64_t
        for index in range(expanded.count):
            self.marks[expanded.items[index]] &= ~cython.cast(uint64_t, EXPANDED)
        slot: uint32_t = self.put_off.pop()
        if slot == END:
            return False
        self.spent = self.put_off.key
        while slot != END:
            self.accept_or_put_off(Offer(self.put_off_marks[slot], self.put_off.entries[slot].node, 0), 0)
            slot = self.put_off.pop() if self.put_off.current != END else END
        return True

    def run(self, starts: cython.const[int64_t][::1], may_give_up: cython.bint):
        """Search from these nodes. False means that it gave up, because most of its work was wasted."""
        index: cython.Py_ssize_t
        with cython.nogil:
            for index in range(starts.shape[0]):
                self.accept(Offer(mark_of(0), starts[index], starts[index]))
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
        last: cython.int = -1
        batch: int64_t
        while self.filled or self.lists[LATER].count:
            is_due: cython.bint = self.tally.expanded > 4096 + self.lists[LATER].count // 4
            if is_due or (not self.filled and is_starved(self.tally)):
                poll()
                self.review_width()
                if may_give_up and self.wasted > 3 * self.useful + 100_000:
                    return False
            if not self.filled:
                self.begin_window()
                last = -1
                continue
            bucket: cython.int = lowest_bit(self.filled)
            self.filled &= self.filled - 1
            self.tally.buckets += bucket != last
            last = bucket
            taken: Nodes = self.take(bucket)
            for batch in range((taken.count + BATCH - 1) // BATCH):
                first: int64_t = batch * BATCH
                self.expand(taken.items + first, min(taken.count - first, BATCH), taken.count - first)
                poll_by_row(batch, BATCH * 16 * self.space.move_count)
        return True

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def expand(self, nodes: cython.pointer[uint32_t], count: int64_t, known: int64_t) -> cython.int:
        """Expand the first `count` of the `known` nodes that come next.

        The search waits on memory and on wrong guesses more than on anything else. So it asks early for what
        it will read, and it writes down every offer, but counts only the better ones, with no branch.
        """
        copy: View = self.space.view
        view: cython.pointer[View] = cython.address(copy)
        marks: cython.pointer[uint64_t] = self.marks
        states: uint32_t = view.states
        end: cython.pointer[Offer] = self.offers
        index: int64_t
        for index in range(count):
            if index + LOOK_AHEAD < known:
                fetch_around(view, nodes[index + LOOK_AHEAD], marks, 8)
            node: uint32_t = nodes[index]
            cost: cython.double = cost_of(marks[node])
            if marks[node] & EXPANDED or cost >= self.cost:
                continue
            marks[node] |= EXPANDED
            self.tally.expanded += 1
            cell: uint32_t = node // states if states > 1 else node
            state: uint32_t = node - cell * states
            if (cell == self.goal or (self.has_goal_mask and self.goal_mask[cell])) and self.accepting[state]:
                self.cost, self.limit, self.end = cost, cost, node
                continue
            steps: Steps = steps_for(self.space, cell, state)
            if self.ahead:
                append(cython.address(self.lists[IN_LAYER]), node)
                end = offer_by_table(view, steps, marks, end, node, cell, state, cost, True)
            elif not view.is_simple:
                end = offer_by_table(view, steps, marks, end, node, cell, state, cost, False)
            elif view.layer_count:
                end = offer_by_weight(view, steps, marks, end, cell, cost)
            else:
                end = offer_by_move(view, steps, marks, end, cell, cost)
            if view.has_portals and self.space.is_portal[kind_at(view, cell)]:
                self.take_portals(cell, state, cost, node)

        walls_are_left: cython.bint = view.is_simple and view.layer_count and view.has_walls
        offer: cython.pointer[Offer] = self.offers
        while offer < end and self.ahead:
            if offer + 2 * LOOK_AHEAD < end:
                prefetch(self.ahead + offer[2 * LOOK_AHEAD].node)
            self.accept_or_put_off(offer[0], offer.parent)
            offer += 1
        while offer < end:
            if self.parents and offer + 2 * LOOK_AHEAD < end:
                prefetch(self.parents + offer[2 * LOOK_AHEAD].node)
            if not (walls_are_left and view.walls[offer.node]):
                self.accept(offer[0])
            offer += 1
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def accept_or_put_off(self, offer: Offer, amount: int64_t) -> cython.int:
        if self.ahead and not cost_of(offer.mark) + self.ahead[offer.node] <= self.limit:
            return 0
        if amount == 0 or not self.ahead:
            return self.accept(offer)
        if self.spent + amount <= self.budget:
            slot: int64_t = self.put_off.push(self.spent + amount, 0, offer.node)
            if 8 * slot >= self.put_off_block.size:
                size: int64_t = 8 * cython.cast(int64_t, self.put_off.room)
                self.put_off_marks = cython.cast(cython.pointer[uint64_t], self.put_off_block.reserve(size))
            self.put_off_marks[slot] = offer.mark
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def take_portals(self, cell: int32_t, state: uint32_t, cost: cython.double, node: uint32_t) -> cython.int:
        view: cython.pointer[View] = cython.address(self.space.view)
        index: int64_t
        for index in range(self.space.find_jumps(cell, state, cost, 0)):
            jump: Jump = self.space.jumps[index]
            there: cython.pointer[cython.const[int32_t]] = jump.first
            while there < jump.end:
                weight: cython.double = weight_of(view, jump.step, there[0] if jump.step.pays_there else cell)
                if there[0] != cell:
                    head: int64_t = there[0] * view.states + jump.arc.state
                    mark: uint64_t = mark_of(cost + (jump.arc.cost.real + weight))
                    self.accept_or_put_off(Offer(mark, head, node), jump.arc.spends)
                poll_by_row(there - jump.first, 1)
                there += 1
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def accept(self, offer: Offer) -> cython.int:
        """Queue a node at an offer's cost, if that is still an improvement."""
        if offer.mark > self.marks[offer.node] and cost_of(offer.mark) <= self.limit:
            self.tally.repeated += self.marks[offer.node] & EXPANDED
            self.marks[offer.node] = offer.mark
            if self.parents:
                self.parents[offer.node] = offer.parent
            self.file(offer.node, cost_of(offer.mark))
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def file(self, node: uint32_t, cost: cython.double) -> cython.int:
        place: cython.double = (cost - self.floor) * self.buckets_per_cost
        index: cython.int = cython.cast(cython.int, place) if place < BUCKETS else LATER
        append(cython.address(self.lists[index]), node)
        self.filled |= cython.cast(uint64_t, index != LATER) << index % BUCKETS
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def take(self, index: cython.int) -> Nodes:
        """The nodes of a list, which is left empty. They stay readable until the next is taken."""
        self.lists[TAKEN].count = 0
        self.lists[index], self.lists[TAKEN] = self.lists[TAKEN], self.lists[index]
        return self.lists[TAKEN]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def begin_window(self) -> cython.int:
        """Start a window at the cheapest node that still waits. The buckets must be empty."""
        waiting: Nodes = self.take(LATER)
        best: uint64_t = 0
        kept: int64_t = 0
        index: int64_t
        for index in range(waiting.count):
            mark: uint64_t = self.marks[waiting.items[index]]
            is_live: cython.bint = not mark & EXPANDED and cost_of(mark) < self.cost
            waiting.items[kept] = waiting.items[index]
            kept += is_live
            best = max(best, mark if is_live else 0)
            poll_by_row(index, 1)
        self.floor = cost_of(best)
        for index in range(kept):
            self.file(waiting.items[index], cost_of(self.marks[waiting.items[index]]))
        self.tally.refiled += self.lists[LATER].count
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def review_width(self) -> cython.int:
        tally: Tally = self.tally
        self.tally = Tally(0, 0, 0, 0)
        self.useful += tally.expanded - tally.repeated
        self.wasted += tally.repeated + tally.refiled // FILINGS
        is_sparse: cython.bint = tally.expanded < 256 * tally.buckets or tally.refiled > tally.expanded
        if is_starved(tally):
            self.buckets_per_cost /= 16
        elif 6 * tally.repeated > tally.expanded:
            self.buckets_per_cost = min(
                self.buckets_per_cost * (16 if 2 * tally.repeated > tally.expanded else 2), 1e300
            )
        elif 24 * tally.repeated < tally.expanded and is_sparse:
            self.buckets_per_cost /= 2
        else:
            return 0
        # The buckets no longer fit, so their nodes go to wait for a new window.
        index: int64_t
        while self.filled:
            taken: Nodes = self.take(lowest_bit(self.filled))
            self.filled &= self.filled - 1
            for index in range(taken.count):
                self.file(taken.items[index], INFINITY)
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_starved(tally: Tally) -> cython.bint:
    """Do the windows hold so few nodes that most of the work is going through those that wait?"""
    return tally.refiled // FILINGS > tally.expanded + 4096


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def append(nodes: cython.pointer[Nodes], node: uint32_t) -> cython.int:
    if nodes.count == nodes.room:
        grow(nodes)
    nodes.items[nodes.count] = node
    nodes.count += 1
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def grow(nodes: cython.pointer[Nodes]) -> cython.int:
    nodes.room = 2 * nodes.room + 64
    nodes.items = cython.cast(
        cython.pointer[uint32_t], cython.cast(Block, nodes.block).reserve(4 * nodes.room)
    )
    return 0
