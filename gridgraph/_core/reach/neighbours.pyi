from gridgraph.grid import Position

DIGEST: int

def side_by_side(here: Position, shape: tuple[int, ...], wrap: tuple[bool, ...]) -> list[Position] | None: ...
