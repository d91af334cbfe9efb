from collections.abc import Hashable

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
