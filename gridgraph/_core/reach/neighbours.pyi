from gridgraph.grid import Position

DIGEST: int

class Box:
    def __init__(self, shape: tuple[int, ...], wrap: tuple[bool, ...]) -> None: ...
    def neighbours(self, position: Position, /) -> list[Position]: ...
