from gridgraph._core.flat.board import Board
from gridgraph._util.arrays import AnyArray, Bytes, Floats, Ints
from gridgraph.engines.native.plans.general import Plan

DIGEST: int
MOST_QUEUES: int

class GeneralSearch:
    key: float
    work: int
    left_window: bool
    cut_short: bool
    def __init__(self, plan: Plan, board: Board, tracing: bool = False) -> None: ...
    def reach_goal(self, kinds: Bytes, starts: Ints, goals: Ints, limit: float) -> None: ...
    def keys(self, stack: Bytes, starts: Ints, goals: Ints, limit: float, keys: Floats) -> None: ...
    def fill(
        self, kinds: Bytes, cells: Ints, states: Ints, limit: float, field: Floats, by_state: bool
    ) -> None: ...
    def trace(self) -> tuple[float, Ints, AnyArray]: ...
