from collections.abc import Callable

from gridgraph._core.sources.source import Source
from gridgraph._util.arrays import AnyArray, Floats, Ints
from gridgraph.graph.on_demand import OnDemand

DIGEST: int

class Stepped(Source):
    def __init__(
        self, watcher: object, rule: OnDemand, pay: Callable[[int, int], None] | None = None
    ) -> None: ...
    def drop_wasteful(self, keeps_ties: bool) -> None: ...

class Tight(Stepped):
    def __init__(
        self, watcher: object, rule: OnDemand, nodes: AnyArray, tolls: Floats, slack: int
    ) -> None: ...

class Tracer(Stepped):
    def moves_along(self, cells: list[int], layers: list[int], lengths: Floats) -> Ints: ...
