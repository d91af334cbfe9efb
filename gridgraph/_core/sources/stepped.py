"""Stepped: the source for a rule with `step` and no whole table. It takes its entries from rows.py."""

import cython
import numpy as np
from cython.cimports.gridgraph._core.reach.marks import Marks, mark_of
from cython.cimports.gridgraph._core.reach.numbering import Numbering, number_of, slot_for
from cython.cimports.gridgraph._core.sources.rows import NOT_ALLOWED, Arc, Entry, Layer, Rows
from cython.cimports.gridgraph._core.sources.source import Source, count_step, key_of_real, offer, real_of_key
from cython.cimports.gridgraph._core.support import SOURCE_DIGEST, Block, Number
from cython.cimports.gridgraph._core.tables.space import (
    Space,
    Step,
    Steps,
    View,
    has_room,
    kind_at,
    steps_from,
    weight_of,
)
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdint import int32_t, int64_t, uint32_t, uint64_t

from gridgraph._util import limits

DIGEST = SOURCE_DIGEST

TOO_DEAR = cython.declare(int64_t, limits.MAX_NATIVE_COST + 1)
FEWEST_STEPS_PER_WATCH = cython.declare(int64_t, 2**10)
MOST_STEPS_PER_WATCH = cython.declare(int64_t, 2**17)
QUESTIONS_PER_WATCH = cython.declare(int64_t, 64)  # They are few, because one state can be large.
MOST_CACHE_BITS = cython.declare(cython.int, 18)
GOLDEN_RATIO = cython.declare(uint64_t, 0x9E3779B97F4A7C15)  # Multiplying by it stirs the high bits.

Row = cython.struct(first_place=uint64_t, first_tag=int64_t)  # Of one node's arcs. No tag is 0.
Thriftiest = cython.struct(key=uint64_t, spent=int64_t)


@cython.cclass
class Stepped(Source):
    """`pay` is told the nodes expanded and the questions asked so far, and may raise."""

    rule: object
    rows: Rows
    space: Space
    pay: object
    earlier_questions: int64_t
    portal_uses: Numbering
    first_user_block: Block
    first_users: cython.pointer[int64_t]  # [use]: the cell that was left, or -1 once there have been two.

    rivals: Numbering  # The layers, less their amounts. None unless `drop_wasteful` is called.
    thrift_marks: Marks
    thrift_block: Block
    thrift_count: int64_t
    keeps_ties: cython.bint

    def __init__(self, watcher, rule, pay=None):
        Source.__init__(self, watcher, calls_python=False)
        self.rule, self.rows, self.space, self.pay = rule, rule.rows, rule.space(), pay
        self.until_watch = self.steps_per_watch = FEWEST_STEPS_PER_WATCH
        self.earlier_questions = self.rows.questions.count
        self.will_read([rule.ground.grid.kinds])
        self.portal_uses, self.first_user_block = Numbering(3), Block()

    def drop_wasteful(self, keeps_ties):
        """Expand no node if one that cost less, or unless `keeps_ties` no more, had spent no more."""
        if self.rows.budget:
            self.rivals, self.thrift_marks, self.thrift_block = Numbering(2), Marks(self.space.cells), Block()
            self.keeps_ties = keeps_ties

    def layer_of(self, state):
        return self.rule.layer_of(state)

    def states_of(self, layers):
        return self.rule.states_of(layers)

    def key_of(self, total):
        return total if self.rows.is_exact else key_of_real(total)

    def totals_of(self, keys):
        return self.rule.totals_of(keys)

    def stop_past(self, whole_limit, real_limit):
        self.most_key = min(whole_limit, TOO_DEAR) if self.rows.is_exact else key_of_real(real_limit)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def accepts(self, layer: uint32_t) -> cython.int:
        with cython.gil:
            return self.rule.accepts_layer(layer)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def watch(self) -> cython.int:
        self.steps_per_watch = min(max(self.expanded // 8, FEWEST_STEPS_PER_WATCH), MOST_STEPS_PER_WATCH)
        Source.watch(self)
        if self.pay is not None:
            with cython.gil:
                self.pay(self.expanded, self.rows.questions.count - self.earlier_questions)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def expand(self) -> cython.int:
        if self.rows.misses > 1 << self.rows.cache_bits and self.rows.cache_bits < MOST_CACHE_BITS:
            self.rows.resize_cache(self.rows.cache_bits + 2)
        return expand_from(self, self.tail.key, False)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def arrive(self, key: uint64_t, cell: uint32_t, layer: uint32_t, move: int64_t) -> cython.int:
        """For a subclass that does not simply offer each move."""
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def is_wasteful(self) -> cython.int:
        tail: Layer = self.rows.parts(self.tail.layer)
        rival: int64_t = number_of(self.rivals, cython.cast(cython.pointer[int64_t], cython.address(tail)))
        mark: cython.pointer[int32_t] = mark_of(self.thrift_marks, self.tail.cell, rival, self.thrift_count)
        is_first: cython.bint = mark[0] == 0
        if is_first:
            self.thrift_count += 1
            self.thrift_block.reserve(self.thrift_count * cython.sizeof(Thriftiest))
            mark[0] = self.thrift_count
        best: cython.pointer[Thriftiest] = (
            cython.cast(cython.pointer[Thriftiest], self.thrift_block.data) + mark[0] - 1
        )
        if is_first or tail.spent < best.spent:
            best[0] = Thriftiest(self.tail.key, tail.spent)
            return False
        return not (self.keeps_ties and self.tail.key == best.key)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def work_out(
        self,
        arc: cython.pointer[Arc],
        tag: int64_t,
        step: cython.pointer[Step],
        there: int64_t,
        landing: int64_t,
    ) -> cython.int:
        """Fill a place in the cache with a move from the tail, and ask the rule if need be."""
        view: cython.pointer[View] = cython.address(self.space.view)
        self.rows.misses += 1
        tail: Layer = self.rows.parts(self.tail.layer)
        here: int64_t = kind_at(view, self.tail.cell)
        question: int64_t = self.rows.question(tail.state, here, step.move, there)
        held: uint32_t = slot_for(self.rows.questions, cython.address(question), 1)[0]
        if not held:
            self.until_watch -= self.steps_per_watch // QUESTIONS_PER_WATCH
            with cython.gil:
                self.rows.ask(self.rule, tail.state, here, step.move, there)
            held = self.rows.questions.count
        entry: Entry = self.rows.entries[held - 1]
        arc.cost, arc.layer = entry.cost, NOT_ALLOWED
        if entry.state != NOT_ALLOWED and tail.spent + entry.spends <= self.rows.budget:
            visited: int64_t = tail.visited | self.rows.bits[kind_at(view, landing)]
            arc.layer = self.rows.layer(
                Layer(entry.state, visited, 0 if entry.refills else tail.spent + entry.spends)
            )
        # If a move looks away, its tag does not say which place it lands on.
        arc.tag = 0 if self.rows.has_places and step.there != step.to else tag
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def refuse_weight(self, weight: cython.double, move: int64_t, cell: int64_t) -> cython.int:
        with cython.gil:
            return self.rule.refuse_weight(weight, move, cell)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def take_portals(self, key: uint64_t, here: int64_t, is_filtered: cython.bint) -> cython.int:
        """The first to take a portal offers all its cells, and the second only the one that the first left.

        No later traveller can do better, so n cells take n steps of work, and not n squared.
        """
        view: cython.pointer[View] = cython.address(self.space.view)
        use = cython.declare(int64_t[3])
        use[0], use[1], use[2] = self.tail.layer, here, key if is_filtered else 0
        known: int64_t = self.portal_uses.count
        number: int64_t = number_of(self.portal_uses, use)
        self.first_users = cython.cast(cython.pointer[int64_t], self.first_user_block.reserve(8 * known + 8))
        only: int64_t = -1 if number == known else self.first_users[number]
        if number < known and only < 0:
            return 0
        self.first_users[number] = cython.cast(int64_t, self.tail.cell) if number == known else -1
        row: Row = row_of(self, here)
        move: int64_t
        there: int64_t
        index: int64_t
        for move in range(self.space.plain_count, self.space.move_count):
            step: cython.pointer[Step] = self.space.portals + (move - self.space.plain_count)
            if not view.arcs[step.arc + here].allowed:
                continue
            if only >= 0:
                make_move(self, key, step, row, here, only, only, is_filtered)
                continue
            for there in range(self.space.twins[here, 0], self.space.twins[here, 1]):
                for index in range(self.space.first_members[there], self.space.first_members[there + 1]):
                    cell: int64_t = self.space.members[index]
                    if cell != self.tail.cell:
                        count_step(self)
                        make_move(self, key, step, row, there, cell, cell, is_filtered)
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def row_of(source: Stepped, here: int64_t) -> Row:
    """Where the tail's arcs are cached. They lie together, so that few reads of memory fetch them all."""
    number: int64_t = cython.cast(int64_t, source.tail.layer) * source.rows.kind_count + here + 1
    return Row(number * GOLDEN_RATIO >> 64 - source.rows.cache_bits, number * source.rows.letter_count)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def expand_from(source: Stepped, key: uint64_t, is_filtered: cython.bint) -> cython.int:
    """Make each move from the tail, which costs `key`. If `is_filtered`, they go to `arrive`."""
    if source.rivals is not None and source.is_wasteful():
        return 0
    view: cython.pointer[View] = cython.address(source.space.view)
    cell: int64_t = source.tail.cell
    here: int64_t = kind_at(view, cell)
    row: Row = row_of(source, here)
    steps: cython.pointer[Steps] = steps_from(source.space, cell)
    step: cython.pointer[Step] = steps.first
    while step < steps.end:
        if has_room(view, step, cell):
            there: int64_t = (
                kind_at(view, cell + step.there) if step.there_stride else source.space.kind_count
            )
            make_move(source, key, step, row, there, cell + step.to, cell, is_filtered)
        step += 1
    if view.has_portals and source.space.first_members[here] < source.space.first_members[here + 1]:
        source.take_portals(key, here, is_filtered)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def make_move(
    source: Stepped,
    key: uint64_t,
    step: cython.pointer[Step],
    row: Row,
    there: int64_t,
    landing: int64_t,
    weighed_on: int64_t,
    is_filtered: cython.bint,
) -> cython.int:
    last_place: uint64_t = (1 << source.rows.cache_bits) - 1
    letter: int64_t = step.move * source.rows.move_stride + there
    arc: cython.pointer[Arc] = source.rows.cache + ((row.first_place + letter) & last_place)
    if arc.tag != row.first_tag + letter:
        source.work_out(arc, row.first_tag + letter, step, there, landing)
    cost: Number = arc.cost
    if source.space.view.layer_count and arc.layer != NOT_ALLOWED:
        weight: cython.double = weight_of(cython.address(source.space.view), step, weighed_on)
        if not 0 <= weight < INFINITY:
            return source.refuse_weight(weight, step.move, weighed_on) if weight < 0 else 0
        if source.rows.is_exact:
            cost.whole += cython.cast(int64_t, weight)
        else:
            cost.real += weight
    if source.rows.is_exact:
        key = min(key + cost.whole, cython.cast(uint64_t, TOO_DEAR))
    else:
        key = key_of_real(real_of_key(key) + cost.real)
    if is_filtered:
        return 0 if arc.layer == NOT_ALLOWED else source.arrive(key, landing, arc.layer, step.move)
    # Write always and count if allowed: walls make a branch unpredictable.
    offer(source, key, landing, arc.layer)
    source.count -= arc.layer == NOT_ALLOWED
    return 0


@cython.final
@cython.cclass
class Tight(Stepped):
    """Only the moves that reach one of an earlier search's `nodes` at its cost. Each costs its toll."""

    marks: Marks
    least: cython.const[uint64_t][:]
    tolls: cython.const[cython.double][::1]
    slack: uint64_t  # In last bits.

    def __init__(self, watcher, rule, nodes, tolls, slack):
        Stepped.__init__(self, watcher, rule)
        self.marks, self.least, self.tolls, self.slack = Marks(self.space.cells), nodes["key"], tolls, slack
        cells: cython.const[uint32_t][:] = nodes["cell"]
        layers: cython.const[uint32_t][:] = nodes["layer"]
        node: int64_t
        for node in range(len(cells)):
            mark_of(self.marks, cells[node], layers[node], len(cells))[0] = node + 1

    def totals_of(self, keys):
        return keys.view(np.float64)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def expand(self) -> cython.int:
        mark: int32_t = mark_of(self.marks, self.tail.cell, self.tail.layer, self.least.shape[0])[0]
        return expand_from(self, self.least[mark - 1], True)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def arrive(self, key: uint64_t, cell: uint32_t, layer: uint32_t, move: int64_t) -> cython.int:
        mark: int32_t = mark_of(self.marks, cell, layer, self.least.shape[0])[0]
        if mark and key <= self.least[mark - 1] + self.slack:
            offer(self, key_of_real(real_of_key(self.tail.key) + self.tolls[move]), cell, layer)
        return 0


@cython.final
@cython.cclass
class Tracer(Stepped):
    """Tells which moves a path makes."""

    lengths: cython.const[cython.double][::1]
    head_cell: uint32_t
    head_layer: uint32_t
    least: uint64_t
    move: int64_t

    def moves_along(self, cells: list, layers: list, lengths):
        """From each node to the next, the cheapest move, and of those the shortest."""
        self.lengths, moves = lengths, []
        index: int64_t
        for index in range(len(cells) - 1):
            self.tail.cell, self.head_cell = cells[index], cells[index + 1]
            self.tail.layer, self.head_layer = layers[index], layers[index + 1]
            self.move = -1
            if self.portal_uses.count:
                self.portal_uses = Numbering(3)
            expand_from(self, 0, True)
            moves.append(self.move)
        return np.array(moves, np.int64)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def arrive(self, key: uint64_t, cell: uint32_t, layer: uint32_t, move: int64_t) -> cython.int:
        if cell != self.head_cell or layer != self.head_layer:
            return 0
        if (
            self.move < 0
            or key < self.least
            or (key == self.least and self.lengths[move] < self.lengths[self.move])
        ):
            self.least, self.move = key, move
        return 0
