"""The source for a rule with `step` and no whole table. An entry is asked for when a move first needs it.

As in a machine, a budget and the places visited are kept apart from the states that `step` is asked about.
So a layer stands for three numbers: such a state, the places as bits, and the amount spent.
"""

import cython
import numpy as np
from cython.cimports.gridgraph._core.reach.marks import Marks, mark_of
from cython.cimports.gridgraph._core.reach.numbering import Numbering, number_of, slot_for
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

NOT_ALLOWED = cython.declare(int32_t, -1)
ANY_OTHER = cython.declare(int64_t, -1)  # In place of the kind left, while the rule has never read it.
TOO_DEAR = cython.declare(int64_t, limits.MAX_NATIVE_COST + 1)
HIGHEST_COST = cython.declare(cython.double, limits.MAX_MOVE_COST)
FEWEST_STEPS_PER_WATCH = cython.declare(int64_t, 2**10)
MOST_STEPS_PER_WATCH = cython.declare(int64_t, 2**17)
QUESTIONS_PER_WATCH = cython.declare(int64_t, 64)  # They are few, because one state can be large.
FIRST_CACHE_BITS = cython.declare(cython.int, 10)
MOST_CACHE_BITS = cython.declare(cython.int, 18)
GOLDEN_RATIO = cython.declare(uint64_t, 0x9E3779B97F4A7C15)  # Multiplying by it stirs the high bits.

Entry = cython.struct(cost=Number, state=int32_t, spends=int32_t, refills=cython.bint)
Arc = cython.struct(tag=int64_t, cost=Number, layer=int32_t)  # An entry as it applies in one layer.
Row = cython.struct(first_place=uint64_t, first_tag=int64_t)  # Of one node's arcs. No tag is 0.
Layer = cython.struct(state=int64_t, visited=int64_t, spent=int64_t)
Thriftiest = cython.struct(key=uint64_t, spent=int64_t)


class WrongNumberType(Exception):
    """The search must begin again, with whole keys in place of real ones or the other way round."""


@cython.final
@cython.cclass
class Rows:
    """What the searches of one query have asked. `rule` is an OnDemand; see gridgraph/graph/on_demand.py.

    Costs and keys are float64, unless `is_exact`.
    """

    step: object
    check: object
    metered: object
    failures: tuple
    blank: object
    tripwire: object
    moves: list
    cells: list
    reads_here: cython.bint
    move_stride: int64_t  # In the number of a question. It is 0 if the rule never reads the move.
    kind_count: int64_t
    letter_count: int64_t
    questions: Numbering
    entry_block: Block
    entries: cython.pointer[Entry]  # [the number of a question]
    cache_block: Block
    cache: cython.pointer[Arc]  # It is direct-mapped, and spares most moves both hash tables.
    cache_bits: cython.int
    misses: int64_t
    numbers: dict
    layers: Numbering  # None if a layer is simply a state.
    budget: int64_t
    has_places: cython.bint
    bits: cython.const[int64_t][::1]  # [kind]: the place that it is.

    states = cython.declare(list, visibility="readonly")
    is_exact = cython.declare(cython.bint, visibility="readonly")
    is_real = cython.declare(cython.bint, visibility="readonly")  # Has any cost been a float?
    has_zero = cython.declare(cython.bint, visibility="readonly")  # Has any been 0?

    def __init__(self, rule, is_exact, is_real):
        self.is_exact, self.is_real = is_exact, is_real
        self.step, self.check, self.metered, self.failures = rule.asking
        self.blank, self.tripwire = rule.blank
        self.moves, self.cells, self.reads_here = list(rule.moves), list(rule.cells), rule.reads_here
        self.kind_count, self.move_stride = len(rule.bits), len(self.cells) if rule.reads_move else 0
        self.letter_count = (len(self.moves) if rule.reads_move else 1) * len(self.cells)
        self.questions, self.entry_block, self.cache_block = Numbering(1), Block(), Block()
        self.resize_cache(FIRST_CACHE_BITS)
        self.numbers, self.states, self.bits = {}, [], rule.bits
        self.budget = min(rule.k, limits.MAX_NATIVE_COST)
        self.has_places = rule.bits.any()
        if rule.k or self.has_places:
            self.layers = Numbering(3)

    def first_layer(self, state, visited):
        return self.layer(Layer(self.number(state), visited, 0))

    def parts_of(self, layer: uint32_t):
        """A layer's state, places and amount."""
        parts: Layer = self.parts(layer)
        return self.states[parts.state], parts.visited, parts.spent

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def resize_cache(self, bits: cython.int) -> cython.int:
        """It is left empty."""
        self.cache = cython.cast(cython.pointer[Arc], self.cache_block.zeroed(cython.sizeof(Arc) << bits))
        self.cache_bits = bits
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def layer(self, parts: Layer) -> int64_t:
        if self.layers is None:
            return parts.state
        return number_of(self.layers, cython.cast(cython.pointer[int64_t], cython.address(parts)))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def parts(self, layer: uint32_t) -> Layer:
        if self.layers is None:
            return Layer(layer, 0, 0)
        return cython.cast(cython.pointer[Layer], self.layers.keys)[layer]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def question(self, state: int64_t, here: int64_t, move: int64_t, there: int64_t) -> int64_t:
        """A number for it, which is never 0."""
        left: int64_t = here if self.reads_here or here == there else ANY_OTHER
        return (
            ((state + 1) * (self.kind_count + 1) + left) * self.letter_count + move * self.move_stride + there
        )

    @cython.cfunc
    def ask(self, rule, state: int64_t, here: int64_t, move: int64_t, there: int64_t) -> cython.int:
        """Add an entry. Whatever fails with a blank for the cell left is asked again with the real one."""
        is_blank: cython.bint = not self.reads_here and here != there
        entry = cython.declare(Entry)
        try:
            left = self.blank if is_blank else self.cells[here]
            entry = self.entry_for(self.step(self.states[state], self.moves[move], left, self.cells[there]))
            has_failed: cython.bint = is_blank and self.tripwire.tripped
        except self.failures:
            has_failed = True
        if has_failed:
            self.reads_here |= is_blank
            entry = self.entry_for(rule.outcome(self.states[state], here, move, there))
        if self.is_exact and self.is_real:
            raise WrongNumberType
        question: int64_t = self.question(state, here, move, there)
        size: int64_t = (self.questions.count + 1) * cython.sizeof(Entry)
        self.entries = cython.cast(cython.pointer[Entry], self.entry_block.reserve(size))
        self.entries[number_of(self.questions, cython.address(question))] = entry

    @cython.cfunc
    def entry_for(self, outcome) -> Entry:
        entry = cython.declare(Entry)
        entry.state, entry.spends, entry.refills, entry.cost.whole = NOT_ALLOWED, 0, False, 0
        if outcome is None:
            return entry
        is_usual: cython.bint = type(outcome) is self.metered or (
            type(outcome) is tuple and len(outcome) == 2
        )
        cost = outcome[1] if is_usual else None
        if not (
            (type(cost) is int or type(cost) is float)
            and 0 <= cython.cast(cython.double, cost) <= HIGHEST_COST
        ):
            outcome = self.check(outcome)
            cost = outcome[1]
        entry.state = self.number(outcome[0])
        if len(outcome) > 2:
            entry.spends, entry.refills = outcome[2], outcome[3]
        if self.is_exact:
            entry.cost.whole = int(min(cost, limits.MAX_NATIVE_COST + 1))
        else:
            entry.cost.real = cost
        self.is_real |= type(cost) is float
        self.has_zero |= not cost
        return entry

    @cython.cfunc
    def number(self, state) -> int64_t:
        number = self.numbers.get(state)
        if number is None:
            number = self.numbers[state] = len(self.states)
            self.states.append(state)
        return number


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
