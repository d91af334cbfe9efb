"""Write the tight edges of grid x machine: those that give up nothing on the way to the goal."""

import cython
import numpy as np
from cython.cimports.gridgraph._core.support import SOURCE_DIGEST, Block, poll_by_row
from cython.cimports.gridgraph._core.tables.space import (
    Arc,
    Space,
    Step,
    Steps,
    View,
    arc_of,
    arcs_from,
    has_room,
    steps_from,
    weight_of,
)
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdint import int32_t, int64_t
from cython.cimports.libc.string import memcpy

DIGEST = SOURCE_DIGEST


def tight_edges(
    space: Space, to_go: cython.const[cython.double][:, :], factor: cython.double, margin: cython.double
):
    """Their CSR arrays, indptr and indices. Portals are left out, and no edge is repeated.

    `to_go` is indexed [state, cell]. An edge is tight if going by it costs no more than its tail's cost
    to go, times `factor`, plus `margin`.
    """
    copy: View = space.view
    view: cython.pointer[View] = cython.address(copy)
    indptr_array = np.zeros(space.cells * view.states + 1, np.int64)
    indptr: int64_t[::1] = indptr_array
    block: Block = Block()
    edges: int64_t = 0
    cell: int64_t
    state: int64_t
    with cython.nogil:
        for cell in range(space.cells):
            steps: cython.pointer[Steps] = steps_from(space, cell)
            room: int64_t = (edges + view.states * space.move_count) * cython.sizeof(int32_t)
            indices: cython.pointer[int32_t] = cython.cast(cython.pointer[int32_t], block.reserve(room))
            for state in range(view.states):
                first: int64_t = edges
                most: cython.double = to_go[state, cell] * factor + margin
                arcs: cython.pointer[Arc] = arcs_from(view, cell, state)
                step: cython.pointer[Step] = steps.first if most < INFINITY else steps.end
                while step < steps.end:
                    arc: cython.pointer[Arc] = arc_of(view, arcs, step, cell)
                    there: int64_t = cell + step.to
                    cost: cython.double = arc.cost.real + weight_of(view, step, cell)
                    if to_go[arc.state, there] + cost <= most and has_room(view, step, cell):
                        indices[edges] = there * view.states + arc.state
                        same: int64_t = first
                        while indices[same] != indices[edges]:
                            same += 1
                        edges += same == edges  # It is kept only if no earlier edge has its head.
                    step += 1
                indptr[cell * view.states + state + 1] = edges
            poll_by_row(cell, view.states * space.move_count)
    result = np.empty(edges, np.int32)
    written: int32_t[::1] = result
    if edges:
        memcpy(cython.address(written[0]), block.data, edges * cython.sizeof(int32_t))
    return indptr_array, result
