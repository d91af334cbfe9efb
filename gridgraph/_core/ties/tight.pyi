from gridgraph._core.tables.space import Space
from gridgraph._util.arrays import AnyArray, Floats, Ints

DIGEST: int

def tight_edges(space: Space, to_go: Floats, factor: float, margin: float) -> tuple[Ints, AnyArray]: ...
