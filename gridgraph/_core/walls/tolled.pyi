from gridgraph._util.arrays import AnyArray, Bytes, Ints

DIGEST: int

class TolledSearch:
    steps: int
    walls: int
    def __init__(self, terrain: Bytes, starts: Ints, goals: Ints) -> None: ...
    def run(self, toll: int) -> AnyArray | int: ...
