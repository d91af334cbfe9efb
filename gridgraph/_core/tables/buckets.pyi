from collections.abc import Callable

from gridgraph._core.tables.space import Space
from gridgraph._util.arrays import AnyArray, Bytes, Floats, Ints

DIGEST: int

class BucketSearch:
    cost: float
    end: int
    def __init__(
        self, space: Space, width: float, limit: float, tracing: bool, zeros: Callable[[int, type], AnyArray]
    ) -> None: ...
    def aim_at(self, goal: int, goal_mask: Bytes | None, accepting: Bytes) -> None: ...
    def run(self, starts: Ints, may_give_up: bool) -> bool: ...
    def trace(self) -> Ints: ...
    def costs(self) -> Floats: ...
