"""A window of a grid, laid out for the general kernel, with padding so that no move needs a bounds check.

A cell is one word, with its kind and a bit for each state in which it is closed. So one test tells that a
move is allowed, new, and not dominated by a better state. A `place` is a cell's index here.
"""

# ruff: noqa: F821 (board.pxd declares those names)
import cython
from cython.cimports.gridgraph._core.support import FIRST_SHELF, SOURCE_DIGEST, Block, poll_by_row
from cython.cimports.libc.stdint import int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from cython.cimports.libc.stdlib import llabs
from cython.cimports.libc.string import memset

from gridgraph._util import limits

DIGEST = SOURCE_DIGEST


class Board:
    def __init__(self, plan, shape, window):
        shifts: cython.const[int64_t][:, ::1] = plan.shifts
        step_lists: cython.const[int64_t][:, ::1] = plan.step_lists
        moves: int64_t = plan.move_count
        self.kind_bits, self.word_bytes, self.words_per_cell = plan.packing
        self.grid_rows, self.grid_cols = shape
        self.top, self.left, bottom, right, _ = window
        self.rows, self.cols = bottom - self.top, right - self.left
        index: cython.Py_ssize_t
        # A shift longer than the board lands in the padding wherever it starts, so it can be shortened.
        for index in range(shifts.shape[0]):
            self.pad_rows = max(self.pad_rows, min(llabs(shifts[index, 0]), self.rows))
            self.pad_cols = max(self.pad_cols, min(llabs(shifts[index, 1]), self.cols))
        self.width = self.cols + self.pad_cols
        self.size = (self.rows + 2 * self.pad_rows) * self.width + self.pad_cols
        size: int64_t = self.size * self.word_bytes * self.words_per_cell
        limits.require_room_to_search(self.size * plan.state_count, size)
        self.block, self.step_block = Block(FIRST_SHELF), Block()
        self.words = cython.cast(cython.p_char, self.block.reserve(size))

        size = step_lists.shape[0] * cython.sizeof(Step)
        self.steps = cython.cast(cython.pointer[Step], self.step_block.reserve(size))
        self.clear_count = shifts.shape[0] - 2 * moves
        for index in range(self.clear_count):
            self.clear[index] = offset_of(self, cython.address(shifts[2 * moves + index, 0]))
        for index in range(step_lists.shape[0]):
            move: int64_t = step_lists[index, 0]
            landing: int64_t = offset_of(self, cython.address(shifts[move, 0]))
            look: int64_t = offset_of(self, cython.address(shifts[moves + move, 0]))
            self.steps[index] = Step(landing, step_lists[index, 1], look, step_lists[index, 2])
        self.is_careful = plan.looks_away or self.clear_count > 0

    def load(self, kinds):
        """Write the window of a whole grid's kinds, with every node open."""
        if self.word_bytes == 1:
            return load_words(self, cython.cast(cython.pointer[uint8_t], self.words), kinds)
        if self.word_bytes == 2:
            return load_words(self, cython.cast(cython.pointer[uint16_t], self.words), kinds)
        if self.word_bytes == 4:
            return load_words(self, cython.cast(cython.pointer[uint32_t], self.words), kinds)
        return load_words(self, cython.cast(cython.pointer[uint64_t], self.words), kinds)

    def place_of(self, cell):
        """Where a cell of the grid is, or -1 if it is outside the window."""
        row: int64_t = cell // self.grid_cols - self.top
        col: int64_t = cell % self.grid_cols - self.left
        if not (0 <= row < self.rows and 0 <= col < self.cols):
            return -1
        return (row + self.pad_rows) * self.width + col + self.pad_cols

    def close(self, place, word, closed_by, closes):
        """The function `close`, for words of any width."""
        address: cython.p_char = self.words + (place * self.words_per_cell + word) * self.word_bytes
        if self.word_bytes == 1:
            return close(cython.cast(cython.pointer[uint8_t], address), closed_by, closes)
        if self.word_bytes == 2:
            return close(cython.cast(cython.pointer[uint16_t], address), closed_by, closes)
        if self.word_bytes == 4:
            return close(cython.cast(cython.pointer[uint32_t], address), closed_by, closes)
        return close(cython.cast(cython.pointer[uint64_t], address), closed_by, closes)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def offset_of(board: Board, shift: cython.pointer[cython.const[int64_t]]) -> int64_t:
    return clamped(shift[0], board.rows) * board.width + clamped(shift[1], board.cols)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def load_words(
    board: Board, words: cython.pointer[Word], kinds: cython.pointer[cython.const[uint8_t]]
) -> cython.int:
    stride: int64_t = board.words_per_cell if Word is uint64_t else 1
    rows: int64_t = board.rows
    cols: int64_t = board.cols
    rim: Word = RIM_FLAG << board.kind_bits
    # The padding is flagged as well, so that no word is 0 and a forbidden move always finds a bit.
    first: int64_t = board.pad_rows * board.width + board.pad_cols
    flag(words, 0, first, stride, rim, False)
    flag(words, first + rows * board.width, board.size, stride, rim, False)
    row: int64_t
    col: int64_t
    for row in range(rows):
        line: cython.pointer[Word] = words + (first + row * board.width) * stride
        row_kinds = kinds + (board.top + row) * board.grid_cols + board.left
        if stride > 1:
            memset(line, 0, cols * stride * board.word_bytes)
        for col in range(cols):
            line[col * stride] = row_kinds[col] + 1
        flag(line, cols, board.width, stride, rim, False)
        near_top: cython.bint = board.top > 0 and row < board.pad_rows
        if near_top or (board.top + rows < board.grid_rows and row >= rows - board.pad_rows):
            flag(line, 0, cols, stride, rim, True)
        if board.left > 0:
            flag(line, 0, board.pad_cols, stride, rim, True)
        if board.left + cols < board.grid_cols:
            flag(line, cols - board.pad_cols, cols, stride, rim, True)
        poll_by_row(row, cols * stride)
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def flag(
    words: cython.pointer[Word], first: int64_t, end: int64_t, stride: int64_t, bit: Word, keep: cython.bint
) -> cython.void:
    """Set a bit in some cells, which either keep their kinds or become padding."""
    place: int64_t
    for place in range(first, end):
        words[place * stride] = (words[place * stride] if keep else OUTSIDE) | bit
