"""The compiler's kernel: write the edges of grid x table straight into CSR arrays."""

import cython
from cython.cimports.gridgraph._core.support import CODE, SOURCE_DIGEST, is_clear, poll
from cython.cimports.libc.stdint import int32_t, int64_t, uint8_t, uint16_t

DIGEST = SOURCE_DIGEST


def write_edges(
    cells: cython.const[uint16_t][:, ::1],
    padding: tuple,
    footprints: cython.const[int64_t][:, ::1],
    node_offsets: cython.const[int64_t][::1],
    next_states: cython.const[int32_t][:, :, :, ::1],
    weights: cython.const[cython.double][:, :, :, ::1],
    possible: cython.const[uint8_t][:, ::1],
    has_twins: cython.bint,
    indptr: int32_t[::1],
    indices: int32_t[::1],
    data: cython.double[::1],
) -> int:
    """Fill the arrays, which have room for every move from every node, and return the number of edges.

    Moves are in order of offset, so a node's edges come out sorted. `has_twins` says that two moves
    share an offset, and so may give the same edge.
    """
    top: int64_t = padding[0]
    left: int64_t = padding[1]
    states: int64_t = next_states.shape[0]
    here_mask: int64_t = CODE if next_states.shape[1] > 1 else 0
    moves: int64_t = next_states.shape[2]
    theres: int64_t = next_states.shape[3]
    first_node: int64_t = 0  # The node of this cell's first state.
    edges: int64_t = 0
    work: int64_t = 0
    row: int64_t
    col: int64_t
    state: int64_t
    move: int64_t
    indptr[0] = 0
    with cython.nogil:
        for row in range(top, cells.shape[0] - top):
            for col in range(left, cells.shape[1] - left):
                cell: cython.pointer[cython.const[uint16_t]] = cython.address(cells[row, col])
                for state in range(states):
                    if possible[state, cell[0] & CODE]:
                        first_edge: int64_t = edges
                        state_of: cython.pointer[cython.const[int32_t]] = cython.address(
                            next_states[state, cell[0] & here_mask, 0, 0]
                        )
                        weight_of: cython.pointer[cython.const[cython.double]] = cython.address(
                            weights[state, cell[0] & here_mask, 0, 0]
                        )
                        for move in range(moves):
                            arc: int64_t = move * theres + (cell[footprints[move, 0]] & CODE)
                            # Write always and count if allowed: walls make a branch unpredictable.
                            indices[edges] = first_node + node_offsets[move] + state_of[arc]
                            data[edges] = weight_of[arc]
                            edges += (state_of[arc] >= 0) & is_clear(
                                cell, cython.address(footprints[move, 0])
                            )
                        if has_twins:
                            edges = first_edge + keep_cheapest(
                                cython.address(indices[first_edge]),
                                cython.address(data[first_edge]),
                                edges - first_edge,
                            )
                    indptr[first_node + state + 1] = edges
                first_node += states
                work += states * moves
                if work > 1 << 21:
                    work = 0
                    poll()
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
