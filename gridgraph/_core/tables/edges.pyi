from gridgraph._core.tables.space import Space
from gridgraph._util.arrays import AnyArray, Bytes, Floats

DIGEST: int

def write_edges(
    space: Space, possible: Bytes, must_sort: bool, indptr: AnyArray, indices: AnyArray, data: Floats
) -> int: ...
