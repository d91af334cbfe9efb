from gridgraph._util.arrays import AnyArray, Bytes, Ints
from gridgraph.graph.layout import Layout

DIGEST: int

class Space:
    def __init__(self, layout: Layout) -> None: ...
    def moves_between(self, tails: Ints, heads: Ints) -> Ints: ...

def sort_by_kind(kinds: Bytes, wide: bool, wanted: Bytes) -> tuple[AnyArray, Ints]: ...
