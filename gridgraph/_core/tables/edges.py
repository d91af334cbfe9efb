"""The compiler's kernel: write the edges of grid x machine straight into CSR arrays."""

import cython
from cython.cimports.gridgraph._core.support import SOURCE_DIGEST, poll_by_row
from cython.cimports.gridgraph._core.tables.space import (
    Arc,
    Space,
    Step,
    Steps,
    View,
    arc_of,
    arcs_from,
    has_room,
    kind_at,
    steps_from,
    weight_of,
)
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdint import int32_t, int64_t, uint8_t

DIGEST = SOURCE_DIGEST


def write_edges(
    space: Space,
    possible: cython.const[uint8_t][:, ::1],
    must_sort: cython.bint,
    indptr: int32_t[::1],
    indices: int32_t[::1],
    data: cython.double[::1],
) -> int:
    """Fill the arrays, which have room for every move from every node, and return the number of edges.

    Portals are left out. Moves are in order of offset, so a node's edges come out sorted and distinct,
    unless two moves share an offset or the grid wraps. `must_sort` says that.
    """
    copy: View = space.view
    view: cython.pointer[View] = cython.address(copy)
    edges: int64_t = 0
    cell: int64_t
    state: int64_t
    indptr[0] = 0
    with cython.nogil:
        for cell in range(space.cells):
            steps: cython.pointer[Steps] = steps_from(space, cell)
            for state in range(view.states):
                if possible[state, kind_at(view, cell)]:
                    first_edge: int64_t = edges
                    arcs: cython.pointer[Arc] = arcs_from(view, cell, state)
                    step: cython.pointer[Step] = steps.first
                    while step < steps.end:
                        arc: cython.pointer[Arc] = arc_of(view, arcs, step, cell)
                        cost: cython.double = arc.cost.real + weight_of(view, step, cell)
                        # Write always and count if allowed: walls make a branch unpredictable.
                        indices[edges], data[edges] = (cell + step.to) * view.states + arc.state, cost
                        edges += (cost < INFINITY) & has_room(view, step, cell)
                        step += 1
                    if must_sort:
                        edges = first_edge + keep_cheapest(
                            cython.address(indices[first_edge]),
                            cython.address(data[first_edge]),
                            edges - first_edge,
                        )
                indptr[cell * view.states + state + 1] = edges
            poll_by_row(cell, view.states * space.move_count)
    return edges


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def keep_cheapest(targets: cython.pointer[int32_t], weights: cython.p_double, count: int64_t) -> int64_t:
    """Sort one node's edges by target, keep the cheapest to each, and return how many are left."""
    index: int64_t
    for index in range(1, count):
        place: int64_t = index
        while place > 0 and targets[place - 1] > targets[place]:
            targets[place - 1], targets[place] = targets[place], targets[place - 1]
            weights[place - 1], weights[place] = weights[place], weights[place - 1]
            place -= 1
    kept: int64_t = min(count, 1)
    for index in range(1, count):
        if targets[index] == targets[kept - 1]:
            weights[kept - 1] = min(weights[kept - 1], weights[index])
        else:
            targets[kept], weights[kept] = targets[index], weights[index]
            kept += 1
    return kept
