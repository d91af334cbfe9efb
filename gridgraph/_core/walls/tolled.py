"""The cheapest way to a goal if each step costs 1, and each wall a toll more.

The cost belongs to the cell entered. So the first way to touch a cell is the best, and one plain queue for
open cells and one for walls keep the search in order. Cells are laid out as in frontier.py.
"""

import cython
import numpy as np
from cython.cimports.gridgraph._core.support import (
    BREAKABLE,
    NO_ROUTE,
    OPEN,
    PAST_LIMIT,
    SOURCE_DIGEST,
    poll_by_row,
)
from cython.cimports.libc.stdint import UINT32_MAX, int64_t, uint8_t, uint32_t

DIGEST = SOURCE_DIGEST

# A cell holds OPEN, BREAKABLE, START or the highest number, and once it is reached its cost + REACHED.
START = cython.declare(uint32_t, 2)
REACHED = cython.declare(uint32_t, 3)
MOST_COST = cython.declare(uint32_t, 2**30)


Ends = cython.struct(open=cython.pointer[uint32_t], wall=cython.pointer[uint32_t])  # Of the two queues.


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def touch(
    costs: cython.pointer[uint32_t], cell: int64_t, cost: uint32_t, toll: uint32_t, ends: cython.pointer[Ends]
) -> cython.bint:
    """Queue a cell if it is new. Is it a start? Walls make a branch unpredictable, so there is none."""
    held: uint32_t = costs[cell]
    costs[cell] = max(held, (cost + 1 + toll * (held == BREAKABLE)) * (held < REACHED))
    ends.open[0] = ends.wall[0] = cell
    ends.open += held == OPEN
    ends.wall += held == BREAKABLE
    return held == START


@cython.final
@cython.cclass
class TolledSearch:
    """Searches from the goals to the starts, which are open. A cell's cost includes entering it."""

    steps = cython.declare(int64_t, visibility="readonly")  # Of the last route found.
    walls = cython.declare(int64_t, visibility="readonly")

    unreached: uint32_t[::1]
    queues: uint32_t[:, ::1]
    goals: int64_t[::1]
    offsets: int64_t[4]

    def __init__(self, terrain: cython.const[uint8_t][:, ::1], starts, goals):
        width: int64_t = terrain.shape[1] + 1
        cells = np.full((terrain.shape[0] + 2, width), UINT32_MAX, np.uint32)
        inside: uint32_t[:, ::1] = cells
        row: int64_t
        col: int64_t
        for row in range(terrain.shape[0]):
            for col in range(terrain.shape[1]):
                inside[row + 1, col] = terrain[row, col] if terrain[row, col] <= BREAKABLE else UINT32_MAX
        cells[starts[:, 0] + 1, starts[:, 1]] = START
        self.unreached, self.goals = cells.reshape(-1), (goals[:, 0] + 1) * width + goals[:, 1]
        self.queues, self.offsets = np.empty((2, cells.size), np.uint32), [-width, 1, width, -1]

    def run(self, toll: uint32_t):
        """Each cell's cost if it is below the route's, and else the route's; or NO_ROUTE or PAST_LIMIT."""
        found = np.array(self.unreached)
        costs: uint32_t[::1] = found
        with cython.nogil:
            start: int64_t = self.search(cython.address(costs[0]), toll)
        if start < 0:
            return start
        self.trace(cython.address(costs[0]), toll, start)
        most: uint32_t = costs[start] - REACHED
        cell: int64_t
        for cell in range(costs.shape[0]):
            costs[cell] = min(costs[cell] - REACHED, most)  # What was not reached wraps round.
        return found

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-9, check=False)
    def search(self, costs: cython.pointer[uint32_t], toll: uint32_t) -> int64_t:
        """The first start that is touched."""
        first: cython.pointer[uint32_t] = cython.address(self.queues[0, 0])
        level_end: cython.pointer[uint32_t] = first
        next_wall: cython.pointer[uint32_t] = cython.address(self.queues[1, 0])
        ends: Ends = Ends(first, next_wall)
        cost: uint32_t = REACHED
        index: int64_t
        for index in range(self.goals.shape[0]):
            if touch(costs, self.goals[index], cost, toll, cython.address(ends)):
                return self.goals[index]
        while cost < MOST_COST:
            # A level is the open cells that the last one touched, and the walls whose turn has come.
            if first == ends.open and next_wall == ends.wall:
                return NO_ROUTE
            cost = cost + 1 if first < ends.open else costs[next_wall[0]]
            while next_wall < ends.wall and costs[next_wall[0]] == cost:
                ends.open[0] = next_wall[0]
                ends.open += 1
                next_wall += 1
            level_end = ends.open
            while first < level_end:
                for index in range(4):
                    if touch(costs, first[0] + self.offsets[index], cost, toll, cython.address(ends)):
                        return first[0] + self.offsets[index]
                first += 1
                poll_by_row(first - cython.address(self.queues[0, 0]), 1)
        return PAST_LIMIT

    @cython.cfunc
    def trace(self, costs: cython.pointer[uint32_t], toll: uint32_t, cell: int64_t) -> cython.void:
        self.steps = self.walls = 0
        while True:
            is_wall: cython.bint = self.unreached[cell] == BREAKABLE
            self.walls += is_wall
            onward: uint32_t = costs[cell] - 1 - toll * is_wall
            if onward == REACHED:
                return
            heading: cython.int = 0
            while costs[cell + self.offsets[heading]] != onward:
                heading += 1
            cell += self.offsets[heading]
            self.steps += 1
