"""Which moves leave a cell, on any shape of grid. A cell is a flat index, and a node is cell x state.

Away from the edges, a move adds the same offset to every cell. Near an edge it may wrap or fall off,
in the same way for all cells that lie equally near. Such a set of cells is a zone, and the steps of
each zone are worked out when it is first met.
"""

# ruff: noqa: F821 (space.pxd declares those names)
import cython
import numpy as np
from cython.cimports.gridgraph._core.support import SOURCE_DIGEST, Block, Number, poll_by_row
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdint import INT64_MIN, int32_t, int64_t, uint8_t, uint16_t, uint32_t

DIGEST = SOURCE_DIGEST

OFF_GRID = cython.declare(int64_t, INT64_MIN)
# The slots of a footprint. The cells that must be clear follow them.
LANDING = cython.declare(cython.int, 0)
HERE = cython.declare(cython.int, 1)
THERE = cython.declare(cython.int, 2)
FIRST_CLEAR = cython.declare(cython.int, 3)

Traveller = cython.struct(cost=cython.double, spent=uint32_t, exists=cython.bint)
# What one arc of a portal has offered: `best` to every cell but its own, and `second` to that one.
Offers = cython.struct(best=Traveller, second=Traveller, best_cell=int32_t)


class Space:
    """One search's view of a Layout. See gridgraph/graph/layout.py for the arrays."""

    def __init__(self, layout):
        self.layout = layout  # It owns the memory that the pointers lead to.
        self.sides, self.reach, self.wraps = layout.sides, layout.reach, layout.wraps
        self.footprints, self.clear_counts = layout.footprints, layout.clear_counts
        self.move_ranges = layout.move_ranges
        self.weight_places, self.shares = layout.weight_places, layout.shares
        self.cells = layout.kinds.size
        self.kind_count, self.plain_count = layout.kind_count, layout.plain_count
        self.view.states, self.heres, self.move_count, self.theres = layout.arcs.shape
        self.most_clear = self.footprints.shape[1] - FIRST_CLEAR
        self.view.arcs_per_state = self.heres * self.move_count * self.theres
        self.view.arcs = cython.cast(cython.pointer[Arc], start_of(layout.arcs))
        self.view.kinds, self.view.wide_kinds = start_of(layout.kinds), layout.kinds.itemsize == 2
        self.view.walls = start_of(layout.walls)
        self.view.weights = cython.cast(cython.pointer[Number], start_of(layout.weights))
        self.view.whole_weights = layout.weights.dtype.kind == "i"
        self.view.has_walls, self.view.looks_back = layout.has_walls, layout.looks_back
        reads_own_cell = self.heres > 1 and not layout.looks_back
        self.view.here_stride = self.move_count * self.theres if reads_own_cell else 0
        self.view.is_simple = layout.simple_costs is not None
        self.simple_costs = layout.simple_costs
        self.view.lines = cython.cast(cython.pointer[int64_t], start_of(layout.lines))
        self.view.line_count = len(layout.lines)
        self.view.layer_count = layout.layer_count
        self.view.has_portals = self.plain_count < self.move_count

        step_bytes: int64_t = cython.sizeof(Step) + 8 * self.most_clear
        jump_bytes: int64_t = (self.move_count - self.plain_count) * self.kind_count * cython.sizeof(Jump)
        self.block = Block()
        self.block.reserve((ZONES_KEPT + 2) * self.move_count * step_bytes + jump_bytes)
        zone: cython.int
        for zone in range(ZONES_KEPT + 2):
            first: cython.p_char = (
                cython.cast(cython.p_char, self.block.data) + zone * self.move_count * step_bytes
            )
            self.portals = cython.cast(cython.pointer[Step], first)  # They keep the last of these places.
            if zone <= ZONES_KEPT:
                self.zones[zone] = Steps(-1, self.portals, self.portals)
        self.jumps = cython.cast(cython.pointer[Jump], first + self.move_count * step_bytes)
        self.interior, self.at = cython.address(self.zones[ZONES_KEPT]), layout.reach
        self.inner_sides = [
            max(side - 2 * reach, 0) for side, reach in zip(layout.sides, layout.reach, strict=True)
        ]
        make_steps(self, self.interior, 0)
        if self.view.has_portals:
            self.at = [0, 0, 0]  # A portal's step is the same from any cell of the grid.
            self.twins, self.members, self.first_members = layout.twins, layout.members, layout.first_members
            self.is_portal = layout.is_portal
            self.offers = np.zeros(layout.arcs.size * cython.sizeof(Offers), np.uint8)
            move: int64_t
            for move in range(self.plain_count, self.move_count):
                make_step(self, move, self.portals + (move - self.plain_count), cython.NULL)

    def steps_at(self):
        """The steps from the cell at `at`, which is near an edge."""
        zone: int64_t = 0
        axis: cython.int
        for axis in range(3):
            reach: int64_t = self.reach[axis]
            past_interior: int64_t = max(self.at[axis] + reach + 1 - self.sides[axis], 0)
            zone = zone * (2 * reach + 1) + min(self.at[axis], reach) + past_interior
        steps: cython.pointer[Steps] = cython.address(self.zones[zone & (ZONES_KEPT - 1)])
        if steps.zone != zone:
            make_steps(self, steps, zone)
        return steps

    def find_jumps(self, cell, state, cost, spent):
        """Fill `jumps` with the portal moves that could be news, and return how many there are.

        A traveller who is no better than an earlier one can improve only on the cell that the earlier
        one left. That is why a portal of n cells takes n steps of work, and not n squared.
        """
        here: int64_t = kind_at(cython.address(self.view), cell)
        count: int64_t = 0
        there: int64_t
        step: cython.pointer[Step] = self.portals
        while step < self.portals + (self.move_count - self.plain_count):
            for there in range(self.twins[here, 0], self.twins[here, 1]):
                index: int64_t = state * self.view.arcs_per_state + step.arc + here * step.here_stride + there
                if not self.view.arcs[index].allowed:
                    continue
                traveller: Traveller = Traveller(cost, spent, True)
                if not step.pays_there:
                    traveller.cost += weight_of(cython.address(self.view), step, cell)
                if not traveller.cost < INFINITY:
                    continue
                offers: cython.pointer[Offers] = cython.cast(
                    cython.pointer[Offers], cython.address(self.offers[0])
                )
                offers += index
                jump: Jump = Jump(step, self.view.arcs + index, cython.NULL, cython.NULL)
                if beats(traveller, offers.best):
                    if offers.best_cell != cython.cast(int32_t, cell):
                        offers.second = offers.best
                    offers.best, offers.best_cell = traveller, cell
                    jump.first = cython.address(self.members[0]) + self.first_members[there]
                    jump.end = cython.address(self.members[0]) + self.first_members[there + 1]
                elif offers.best_cell != cython.cast(int32_t, cell) and beats(traveller, offers.second):
                    offers.second = traveller
                    jump.first = cython.address(offers.best_cell)
                    jump.end = jump.first + (there == here)
                self.jumps[count] = jump
                count += jump.first != jump.end
            step += 1
        return count

    def moves_between(self, tails: cython.const[int64_t][::1], heads: cython.const[int64_t][::1]):
        """For each pair of nodes, the cheapest move from the tail to the head, or -1."""
        moves = np.empty(tails.shape[0], np.int64)
        found: int64_t[::1] = moves
        index: cython.Py_ssize_t
        with cython.nogil:
            for index in range(tails.shape[0]):
                found[index] = cheapest_move(self, tails[index], heads[index])
                poll_by_row(index, self.move_count)
        return moves


@cython.cfunc
def start_of(array) -> cython.pointer[cython.const[uint8_t]]:
    flat: cython.const[uint8_t][::1] = array.reshape(-1).view(np.uint8)
    return cython.address(flat[0])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def beats(traveller: Traveller, earlier: Traveller) -> cython.bint:
    return not earlier.exists or traveller.cost < earlier.cost or traveller.spent < earlier.spent


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def flat_offset(space: Space, move: int64_t, slot: int64_t) -> int64_t:
    """How far one cell of a move's footprint lies from the cell at `at`, or OFF_GRID."""
    offset: int64_t = 0
    axis: cython.int
    for axis in range(3):
        side: int64_t = space.sides[axis]
        coordinate: int64_t = space.at[axis] + space.footprints[move, slot, axis]
        if space.wraps[axis]:
            coordinate = (coordinate + side) % side
        elif not 0 <= coordinate < side:
            return OFF_GRID
        offset = offset * side + coordinate - space.at[axis]
    return offset


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def make_steps(space: Space, steps: cython.pointer[Steps], zone: int64_t) -> cython.void:
    clear: cython.pointer[int64_t] = cython.cast(cython.pointer[int64_t], steps.first + space.move_count)
    steps.zone, steps.end = zone, steps.first
    move: int64_t
    for move in range(space.plain_count):
        if flat_offset(space, move, LANDING) != OFF_GRID:
            make_step(space, move, steps.end, clear + move * space.most_clear)
            steps.end += 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def make_step(
    space: Space, move: int64_t, step: cython.pointer[Step], clear: cython.pointer[int64_t]
) -> cython.void:
    step.move, step.to = move, flat_offset(space, move, LANDING)
    step.rows, step.cols = space.footprints[move, LANDING, 1], space.footprints[move, LANDING, 2]
    layer: int64_t = space.weight_places[move, 0]
    step.first_weight = layer + step.to * space.view.layer_count * space.weight_places[move, 1]
    step.second_weight = layer + step.to * space.view.layer_count * space.weight_places[move, 2]
    step.share, step.pays_there = space.shares[move], space.weight_places[move, 1]
    step.cost = space.simple_costs[move] if space.view.is_simple else 0
    step.here, step.there = flat_offset(space, move, HERE), flat_offset(space, move, THERE)
    step.arc, step.there_stride = move * space.theres, 1
    step.here_stride = space.move_count * space.theres if space.heres > 1 else 0
    # What lies past the edge is one more kind, after the grid's own.
    if step.here == OFF_GRID:
        step.arc += space.kind_count * step.here_stride
        step.here = step.here_stride = 0
    if step.there == OFF_GRID:
        step.arc += space.kind_count
        step.there = step.there_stride = 0
    step.clear, step.clear_count = clear, 0
    index: int64_t
    for index in range(space.clear_counts[move]):
        clear[step.clear_count] = flat_offset(space, move, FIRST_CLEAR + index)
        step.clear_count += clear[step.clear_count] != OFF_GRID


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def cheapest_move(space: Space, tail: int64_t, head: int64_t) -> int64_t:
    view: cython.pointer[View] = cython.address(space.view)
    cell: int64_t = tail // view.states
    there: int64_t = head // view.states
    steps: cython.pointer[Steps] = steps_from(space, cell)
    plain: int64_t = steps.end - steps.first
    least: cython.double = INFINITY
    move: int64_t = -1
    index: int64_t
    for index in range(plain + (space.move_count - space.plain_count) * (there != cell)):
        step: Step = steps.first[index] if index < plain else space.portals[index - plain]
        if index >= plain:
            step.to = step.there = there - cell
        arc: cython.pointer[Arc] = arc_of(
            view, arcs_from(view, cell, tail % view.states), cython.address(step), cell
        )
        if cell + step.to == there and arc.state == head % view.states:
            paid_on: int64_t = there if index >= plain and step.pays_there else cell
            cost: cython.double = arc.cost.real + weight_of(view, cython.address(step), paid_on)
            if cost < least and has_room(view, cython.address(step), cell):
                least, move = cost, step.move
    return move


def sort_by_kind(kinds: cython.const[uint8_t][::1], wide: cython.bint, wanted: cython.const[uint8_t][::1]):
    """The cells of the wanted kinds, in order of kind, and where each kind begins among them."""
    view = cython.declare(View)
    view.kinds, view.wide_kinds = cython.address(kinds[0]), wide
    cells: int64_t = kinds.shape[0] // (cython.sizeof(uint16_t) if wide else 1)
    counts = np.zeros(wanted.shape[0] + 1, np.int64)
    places: int64_t[::1] = counts
    cell: int64_t
    kind: int64_t
    for cell in range(cells):
        kind = kind_at(cython.address(view), cell)
        if wanted[kind]:
            places[kind + 1] += 1
    indptr = counts.cumsum()
    places = indptr.copy()
    members = np.empty(places[wanted.shape[0]] + 1, np.int32)  # One spare, so that it is never empty.
    sorted_cells: int32_t[::1] = members
    for cell in range(cells):
        kind = kind_at(cython.address(view), cell)
        if wanted[kind]:
            sorted_cells[places[kind]] = cell
            places[kind] += 1
    return members, indptr
