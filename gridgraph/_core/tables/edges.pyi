from gridgraph._util.arrays import AnyArray, Bytes, Floats, Ints

DIGEST: int

def write_edges(
    cells: AnyArray,
    padding: tuple[int, int],
    footprints: Ints,
    node_offsets: Ints,
    next_states: AnyArray,
    weights: Floats,
    possible: Bytes,
    has_twins: bool,
    indptr: AnyArray,
    indices: AnyArray,
    data: Floats,
) -> int: ...
