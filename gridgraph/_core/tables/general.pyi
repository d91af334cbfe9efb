from gridgraph._util.arrays import AnyArray, Floats, Ints
from gridgraph.engines.native.board import Board
from gridgraph.engines.native.plan import Plan

DIGEST: int

class GeneralSearch:
    cost: int
    end: int
    end_state: int
    left_window: bool
    cut_short: bool
    def __init__(self, board: Board, plan: Plan, tracing: bool) -> None: ...
    def fill(self, field: Floats, layers: Ints) -> None: ...
    def run(self, cells: Ints, states: Ints, keys: Ints, goal: int, limit: int) -> None: ...
    def trace(self) -> AnyArray: ...
