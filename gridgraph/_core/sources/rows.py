"""Rows: the entries of a rule's table, each asked of `step` when a move first needs it.

As in a machine, a budget and the places visited are kept apart from the states that `step` is asked about.
So a layer stands for three numbers: such a state, the places as bits, and the amount spent.
"""

# ruff: noqa: F821 (rows.pxd declares those names)
import cython
from cython.cimports.gridgraph._core.reach.numbering import Numbering, number_of
from cython.cimports.gridgraph._core.support import SOURCE_DIGEST, Block
from cython.cimports.libc.stdint import int64_t, uint32_t

from gridgraph._util import limits

DIGEST = SOURCE_DIGEST

ANY_OTHER = cython.declare(int64_t, -1)  # In place of the kind left, while the rule has never read it.
HIGHEST_COST = cython.declare(cython.double, limits.MAX_MOVE_COST)
FIRST_CACHE_BITS = cython.declare(cython.int, 10)


class WrongNumberType(Exception):
    """The search must begin again, with whole keys in place of real ones or the other way round."""


class Rows:
    """What the searches of one query have asked. `rule` is an OnDemand; see gridgraph/graph/on_demand.py.

    Costs and keys are float64, unless `is_exact`.
    """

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

    def resize_cache(self, bits):
        """It is left empty."""
        self.cache = cython.cast(cython.pointer[Arc], self.cache_block.zeroed(cython.sizeof(Arc) << bits))
        self.cache_bits = bits
        return 0

    def layer(self, parts):
        if self.layers is None:
            return parts.state
        return number_of(self.layers, cython.cast(cython.pointer[int64_t], cython.address(parts)))

    def parts(self, layer):
        if self.layers is None:
            return Layer(layer, 0, 0)
        return cython.cast(cython.pointer[Layer], self.layers.keys)[layer]

    def question(self, state, here, move, there):
        """A number for it, which is never 0."""
        left: int64_t = here if self.reads_here or here == there else ANY_OTHER
        return (
            ((state + 1) * (self.kind_count + 1) + left) * self.letter_count + move * self.move_stride + there
        )

    def ask(self, rule, state, here, move, there):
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

    def entry_for(self, outcome):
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

    def number(self, state):
        number = self.numbers.get(state)
        if number is None:
            number = self.numbers[state] = len(self.states)
            self.states.append(state)
        return number
