from collections.abc import Callable, Hashable

from gridgraph._core.sources.source import Source
from gridgraph._util.arrays import AnyArray, Floats, Ints
from gridgraph.graph.on_demand import OnDemand

DIGEST: int

class WrongNumberType(Exception): ...

class Rows:
    states: list[Hashable]
    is_exact: bool
    is_real: bool
    has_zero: bool

    def __init__(self, rule: OnDemand, is_exact: bool, is_real: bool) -> None: ...
    def first_layer(self, state: Hashable, visited: int) -> int: ...
    def parts_of(self, layer: int) -> tuple[Hashable, int, int]: ...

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
