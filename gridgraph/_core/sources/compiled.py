"""Compiled: the source that calls a rule's machine code, with no Python between.

A state is a few 64-bit words. A total is an int64, or the bits of a float64, and is its own key.
"""

# ruff: noqa: F821 (compiled.pxd declares those names)
import cython
import numpy as np
from cython.cimports.gridgraph._core.reach.numbering import Numbering, are_equal, number_among, number_of
from cython.cimports.gridgraph._core.sources.source import Node, Source, rank_of
from cython.cimports.gridgraph._core.support import SOURCE_DIGEST, Block, poll
from cython.cimports.libc.stdint import int32_t, int64_t, uint32_t, uintptr_t

DIGEST = SOURCE_DIGEST


class Failure(Exception):
    """The machine code met an error. It cannot say which."""


@cython.final
@cython.cclass
class Compiled(Source):
    """`program` is a gridgraph.jit.Program."""

    program: object
    successors_code: SuccessorsCode
    accepts_code: AcceptsCode
    context: cython.pointer[int64_t]
    words: int64_t
    states: Numbering
    move_block: Block
    moves: cython.pointer[int64_t]  # For each: its cell, its total, and the words of its state.
    move_room: int64_t

    def __init__(self, watcher, program):
        Source.__init__(self, watcher, calls_python=False)
        self.program, self.words, self.states = program, program.words, Numbering(program.words)
        self.successors_code = cython.cast(SuccessorsCode, cython.cast(uintptr_t, program.successors))
        self.accepts_code = cython.cast(AcceptsCode, cython.cast(uintptr_t, program.accepts))
        self.context = cython.cast(
            cython.pointer[int64_t], cython.cast(uintptr_t, program.context.ctypes.data)
        )
        self.move_block = Block()
        self.make_room_for_moves()

    def layer_of(self, state):
        for word, value in enumerate(self.program.encode(state)):
            self.moves[word] = value
        return number_of(self.states, self.moves)

    def states_of(self, layers):
        table = np.empty((len(layers), self.words), np.int64)
        view: int64_t[:, :] = table
        row: int64_t
        layer: int64_t
        word: int64_t
        for row, layer in enumerate(layers):
            for word in range(self.words):
                view[row, word] = self.states.keys[layer * self.words + word]
        return self.program.decode(table)

    def key_of(self, total):
        return total if self.program.whole else Source.key_of(self, total)

    def totals_of(self, keys):
        return keys.view(np.int64 if self.program.whole else np.float64)

    def stop_past(self, whole_limit, real_limit):
        self.most_key = self.key_of(min(whole_limit, 2**63 - 1) if self.program.whole else real_limit)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def expand(self) -> cython.int:
        words: int64_t = self.words
        state: cython.pointer[int64_t] = self.states.keys + self.tail.layer * words
        count: int64_t = self.successors_code(
            self.context, self.tail.cell, self.tail.key, state, self.moves, self.move_room, poll
        )
        if count == NO_ROOM:
            self.make_room_for_moves()
            return self.expand()
        if count < 0:
            return fail(count)
        while self.count + count > self.room:
            self.grow()
        # The usual sizes get loops of their own, in which the size is a constant.
        if words == 0:
            return offer_moves(self, count, 0)
        if words == 1:
            return offer_moves(self, count, 1)
        return offer_moves(self, count, 2) if words == 2 else offer_moves(self, count, words)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def accepts(self, layer: uint32_t) -> cython.int:
        answer: int64_t = self.accepts_code(self.context, self.states.keys + layer * self.words, poll)
        return answer if answer >= 0 else fail(answer)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def make_room_for_moves(self) -> cython.int:
        if self.move_room >= self.most_offers:
            with cython.gil:
                self.watcher.refuse_size()
        self.move_room = 4 * self.move_room + 32
        size: int64_t = 8 * self.move_room * (2 + self.words)
        self.moves = cython.cast(cython.pointer[int64_t], self.move_block.reserve(size))
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def offer_moves(source: Compiled, count: int64_t, words: int64_t) -> cython.int:
    offers: cython.pointer[Node] = source.offers + source.count
    tail: Node = source.tail
    parent: int32_t = source.tail_number
    move: cython.pointer[int64_t] = source.moves
    index: int64_t
    for index in range(count):
        layer: uint32_t = tail.layer
        if not are_equal(move + 2, source.states.keys + layer * words, words):
            layer = number_among(source.states, move + 2, words)
        offers[index] = Node(rank_of(move[1]), move[0], layer, tail.moves + 1, parent)
        move += 2 + words
    source.count += count
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def fail(code: int64_t) -> cython.int:
    if code != INTERRUPTED:  # Otherwise `poll` has raised already.
        with cython.gil:
            raise Failure
    return -1
