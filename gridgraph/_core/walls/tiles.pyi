from gridgraph._util.arrays import Bytes

DIGEST: int

class Tiles:
    def __init__(self, terrain: Bytes) -> None: ...
