from gridgraph._core.sources.source import Source

DIGEST: int

class Failure(Exception): ...

class Compiled(Source):
    def __init__(self, watcher: object, program: object) -> None: ...
