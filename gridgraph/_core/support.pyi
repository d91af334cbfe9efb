DIGEST: int
CODE: int
RIM: int
GOAL: int
WALL: int
