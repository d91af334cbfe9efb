"""Other Python libraries, and plain Python, on the same questions.

A solver takes a Case, does whatever stands for reading the input, and returns the call to time.
"""

import math
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import coo_array, csgraph

from benchmarks.maps import Case
from gridgraph._util.arrays import Bytes

Timed = Callable[[], Any]
SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))
_STRAIGHT, _DIAGONAL = 985, 1393  # tcod's costs are whole. This ratio is within 3e-7 of the root of 2.


def textbook_python(case: Case) -> Timed:
    """Breadth-first search over two layers, on nested lists."""
    cells, (rows, cols) = case.cells.tolist(), case.cells.shape

    def solve() -> int | None:
        dist = [[[-1] * cols for _ in range(rows)] for _ in range(2)]
        dist[0][case.start[0]][case.start[1]] = 0
        queue, (goal_row, goal_col) = deque([(*case.start, 0)]), case.goal
        while queue:
            row, col, broken = queue.popleft()
            steps = dist[broken][row][col]
            if row == goal_row and col == goal_col:
                return steps
            for dr, dc in SIDES:
                next_row, next_col = row + dr, col + dc
                if 0 <= next_row < rows and 0 <= next_col < cols:
                    layer = broken + cells[next_row][next_col]
                    if layer < 2 and dist[layer][next_row][next_col] < 0:
                        dist[layer][next_row][next_col] = steps + 1
                        queue.append((next_row, next_col, layer))
        return None

    return solve


def one_wall_matrix(cells: Bytes) -> Any:
    """The one-wall state graph, by vectorised NumPy through COO."""
    size, wall = cells.size, cells.ravel().view(bool)
    index = np.arange(size, dtype=np.int32).reshape(cells.shape)
    tails, heads = [], []
    for first, second in ((index[:-1], index[1:]), (index[:, :-1], index[:, 1:])):
        for tail, head in ((first.ravel(), second.ravel()), (second.ravel(), first.ravel())):
            into_wall, from_open = wall[head], ~wall[tail]
            tails.append(tail[from_open])
            heads.append((head + into_wall * np.int32(size))[from_open])
            if wall.any():
                tails.append(tail[~into_wall] + size)
                heads.append(head[~into_wall] + size)
    tail, head = np.concatenate(tails), np.concatenate(heads)
    return coo_array((np.ones(len(tail)), (tail, head)), shape=(2 * size, 2 * size)).tocsr()


def numpy_coo(case: Case) -> Timed:
    return lambda: one_wall_matrix(case.cells).nnz


def scipy_one_wall(case: Case) -> Timed:
    def solve() -> float:
        start = np.ravel_multi_index(case.start, case.cells.shape)
        distances = csgraph.dijkstra(one_wall_matrix(case.cells), indices=start, min_only=True)
        return distances.reshape(2, *case.cells.shape)[:, *case.goal].min()

    return solve


def networkx_one_wall(case: Case) -> Timed:
    """Breadth-first search alone: building the DiGraph is left out."""
    import networkx as nx

    graph = nx.from_scipy_sparse_array(one_wall_matrix(case.cells), create_using=nx.DiGraph)
    start, goal = (int(np.ravel_multi_index(end, case.cells.shape)) for end in (case.start, case.goal))
    graph.add_edges_from([(goal, "end"), (goal + case.cells.size, "end")])

    def solve() -> int | None:
        try:
            return nx.shortest_path_length(graph, start, "end") - 1
        except nx.NetworkXNoPath:
            return None

    return solve


def pyastar2d_steps(case: Case, diagonal: bool = False) -> Timed:
    import pyastar2d

    weights = np.where(case.cells, np.inf, 1).astype(np.float32)

    def solve() -> int | None:
        path = pyastar2d.astar_path(weights, case.start, case.goal, allow_diagonal=diagonal)
        return None if path is None else len(path) - 1

    return solve


def _tcod_cost(graph: Any, start: tuple[int, ...], goal: tuple[int, ...], aimed: bool = True) -> float:
    import tcod.path

    finder = tcod.path.Pathfinder(graph)
    finder.add_root(start)
    finder.resolve(goal if aimed else None)
    cost = finder.distance[goal if aimed else (slice(None), *goal)].min()
    return math.inf if cost == np.iinfo(finder.distance.dtype).max else int(cost)


def tcod_steps(case: Case) -> Timed:
    import tcod.path

    cost = (1 - case.cells).astype(np.int8)
    return lambda: _tcod_cost(tcod.path.SimpleGraph(cost=cost, cardinal=1, diagonal=0), case.start, case.goal)


def tcod_one_wall(case: Case, aimed: bool = False) -> Timed:
    """Two layers. To be `aimed` it needs one goal, so both lead down to a third layer at the goal."""
    import tcod.path

    walls, opens, end = np.zeros((3, 2 + aimed, *case.cells.shape), np.int8)
    walls[:2], opens[:2], end[-1, *case.goal] = case.cells, 1 - case.cells, 1

    def solve() -> float:
        graph = tcod.path.CustomGraph(walls.shape)
        for side in SIDES:
            graph.add_edge((0, *side), 1, cost=opens)
            graph.add_edge((1, *side), 1, cost=walls)
        if not aimed:
            return _tcod_cost(graph, (0, *case.start), case.goal, aimed=False)
        for drop in (1, 2):
            graph.add_edge((drop, 0, 0), 1, cost=end)
        graph.set_heuristic(cardinal=1)
        return _tcod_cost(graph, (0, *case.start), (2, *case.goal)) - 1

    return solve


def tcod_octile(case: Case) -> Timed:
    import tcod.path

    opens = (1 - case.cells).astype(np.int8)
    diagonals = [(dr, dc) for dr in (-1, 1) for dc in (-1, 1)]
    clear = [np.roll(opens, -dr, 0) & np.roll(opens, -dc, 1) for dr, dc in diagonals]

    def solve() -> float:
        graph = tcod.path.CustomGraph(opens.shape)
        for side in SIDES:
            graph.add_edge(side, _STRAIGHT, cost=opens)
        for diagonal, condition in zip(diagonals, clear, strict=True):
            graph.add_edge(diagonal, _DIAGONAL, cost=opens, condition=condition)
        graph.set_heuristic(cardinal=_STRAIGHT, diagonal=_DIAGONAL)
        return _tcod_cost(graph, case.start, case.goal) / _STRAIGHT

    return solve


def dijkstra3d_cost(case: Case) -> Timed:
    """The least sum of the cells entered, which for a map of 0 and 1 is the fewest walls."""
    import dijkstra3d

    field = np.asfortranarray(case.cells)

    def solve() -> int:
        path = dijkstra3d.dijkstra(field, case.start, case.goal, connectivity=4)
        return int(field[tuple(path[1:].T)].sum())

    return solve


def skimage_walls(case: Case) -> Timed:
    from skimage.graph import MCP

    costs = case.cells.astype(float)
    return lambda: MCP(costs, fully_connected=False).find_costs([case.start], [case.goal])[0][case.goal]
