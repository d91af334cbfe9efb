from collections.abc import Callable, Hashable, Iterable
from typing import Any

from gridgraph._util.arrays import AnyArray, Bytes, Ints
from gridgraph.grid import Grid, Position
from gridgraph.rule import Cost

DIGEST: int

class Dijkstra:
    states: list[Hashable]
    totals: list[Cost]
    edge_totals: list[Cost]
    current: int
    yielded: object
    most_moves: int

    def __init__(
        self,
        driver: object,
        successors: Callable[..., Iterable[Any]],
        grid: Grid,
        goals: Bytes,
        most_nodes: int,
        keep_edges: bool,
    ) -> None: ...
    def stop_past(self, whole_limit: Cost, real_limit: float) -> None: ...
    def add_start(self, cell: int, state: Hashable, total: Cost) -> None: ...
    def next_goal(self) -> int: ...
    def place(self, node: int) -> tuple[Position, Any]: ...
    def path_to(self, node: int) -> Ints: ...
    def edges(self) -> AnyArray: ...
    def settled(self) -> Ints: ...
