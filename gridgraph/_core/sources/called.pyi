from collections.abc import Callable, Iterable
from typing import Any

from gridgraph._core.sources.source import Source
from gridgraph.grid import Grid

DIGEST: int

class Called(Source):
    yielded: object

    def __init__(
        self, watcher: object, checks: object, successors: Callable[..., Iterable[Any]], grid: Grid
    ) -> None: ...
