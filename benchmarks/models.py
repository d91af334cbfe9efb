"""Rasters, weights, budgets, shapes and successors, each against the way that it is done without them."""

import heapq
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from statistics import geometric_mean
from typing import Any

import numpy as np
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

import gridgraph as gg
from benchmarks.maps import unshut
from benchmarks.timing import best_time, figure, require_agreement
from gridgraph.families import make_map

# The map's name, gridgraph's call and the baseline's.
Race = tuple[str, Callable[[], Any], Callable[[], Any]]
Row = tuple[str, ...]

HEADER = ("job", "baseline", "ms", "mean", "worst map", "target")


def race_row(job: str, baseline: str, target: str, races: Iterable[Race], same_question: bool = True) -> Row:
    times = {}
    for name, ours, theirs in races:
        own, rival = best_time(ours), best_time(theirs)
        if same_question:
            require_agreement(own.answer, rival.answer, f"{job} on {name}")
        times[name] = own.seconds, rival.seconds
    ratios = {name: theirs / ours for name, (ours, theirs) in times.items()}
    worst = min(ratios, key=ratios.__getitem__)
    milliseconds = geometric_mean(ours * 1000 for ours, _ in times.values())
    mean = f"{figure(geometric_mean(ratios.values()))}x"
    return job, baseline, figure(milliseconds), mean, f"{figure(ratios[worst])}x ({worst})", target


def hills(side: int, random: np.random.Generator) -> np.ndarray:
    """Smooth noise from 0 to 1."""
    heights = ndimage.gaussian_filter(random.random((side, side)), 12)
    return (heights - heights.min()) / np.ptp(heights)


def _rasters(side: int, seed: int) -> Iterator[tuple[str, np.ndarray, tuple[int, ...], tuple[int, ...]]]:
    random, shape = np.random.default_rng(seed), (side, side)
    corners = (0, 0), (side - 1, side - 1)
    yield "uniform", random.uniform(1, 10, shape), *corners
    yield "uniform, moved ends", random.uniform(0, 1, shape), (side // 5, side // 2), (side - 9, side // 7)
    yield "hills", 1 + 30 * hills(side, random) ** 2, *corners
    yield "six powers of ten", 10 ** random.uniform(-3, 3, shape), *corners
    yield (
        "land cover",
        np.array([1.0, 2, 5, 50])[np.digitize(hills(side, random), (0.4, 0.5, 0.6))],
        *corners,
    )


def rasters(side: int, seed: int) -> Iterator[Row]:
    import dijkstra3d
    from skimage.graph import MCP_Geometric

    def races(size: int, baseline: Callable[..., Any]) -> Iterator[Race]:
        for name, *case in _rasters(size, seed):
            yield name, lambda case=case: ours(*case), lambda case=case: baseline(*case)

    def ours(costs: np.ndarray, start: Any, goal: Any) -> Any:
        return gg.shortest_path(gg.Grid.from_costs(costs), gg.Raster(moves=gg.EIGHT), start, goal).cost

    def by_dijkstra3d(costs: np.ndarray, start: Any, goal: Any) -> Any:
        # Transposed, because it would otherwise copy the array into Fortran order.
        return dijkstra3d.dijkstra(costs.T, start[::-1], goal[::-1], connectivity=8)

    def by_mcp(costs: np.ndarray, start: Any, goal: Any) -> Any:
        return MCP_Geometric(costs).find_costs([start], [goal])[0][goal]

    for size in (side, 3 * side):
        job = f"Raster, {size} x {size}"
        yield race_row(job, "dijkstra3d", "2.5x / 1.8x", races(size, by_dijkstra3d), same_question=False)
        yield race_row(job, "MCP_Geometric", "7x / 5x", races(size, by_mcp))


class Hike(gg.Rule):
    def __init__(self, moves: tuple[gg.Move, ...]) -> None:
        self.moves = moves

    def weight(self, move: gg.Move, here: Any, there: Any) -> Any:
        return move.length + 8 * np.maximum(there.height - here.height, 0)


def _hike_by_scipy(height: np.ndarray, walls: np.ndarray, moves: tuple[gg.Move, ...]) -> float:
    """The matrix is written as CSR at once, with a slot for each move from each cell."""
    rows, cols = height.shape
    weights = np.full((rows, cols, len(moves)), np.inf)
    for index, (dr, dc) in enumerate(moves):
        here = np.s_[max(-dr, 0) : rows - max(dr, 0), max(-dc, 0) : cols - max(dc, 0)]
        there = np.s_[max(dr, 0) : rows + min(dr, 0), max(dc, 0) : cols + min(dc, 0)]
        climb = np.hypot(dr, dc) + 8 * np.maximum(height[there] - height[here], 0)
        weights[(*here, index)] = np.where(walls[there], np.inf, climb)
    allowed = np.isfinite(weights).reshape(rows * cols, -1)
    heads = np.arange(rows * cols, dtype=np.int32)[:, None] + np.array(
        [dr * cols + dc for dr, dc in moves], np.int32
    )
    indptr = np.append(0, allowed.sum(axis=1).cumsum()).astype(np.int32)
    matrix = csr_array((weights.reshape(allowed.shape)[allowed], heads[allowed], indptr))
    return float(dijkstra(matrix, indices=0, min_only=True)[-1])


def weights(side: int, seed: int) -> Iterator[Row]:
    def races() -> Iterator[Race]:
        random = np.random.default_rng(seed)
        for name, height, density, moves in (
            ("hills", 100 * hills(side, random), 0, gg.EIGHT),
            ("rough, with walls", random.random((side, side)), 0.15, gg.EIGHT),
            ("terraces, four neighbours", (40 * hills(side, random)).astype(np.int64), 0.1, gg.FOUR),
        ):
            walls = unshut(make_map("noise", (side, side), seed, density)) == 1
            yield (
                name,
                lambda h=height, w=walls, m=moves: gg.distance(gg.Grid(w, data={"height": h}), Hike(m)),
                lambda h=height, w=walls, m=moves: _hike_by_scipy(h, w, m),
            )

    yield race_row("A rule with `weight`", "NumPy to CSR, then scipy", "4x", races())


class InOwnState(gg.Rule):
    """What a user would write without AtMost: the count of walls is part of the state."""

    def __init__(self, k: int, rule: gg.Rule) -> None:
        self.k, self.rule, self.moves, self.initial = k, rule, rule.moves, (0, rule.initial)

    def step(self, state: Any, move: gg.Move, here: gg.Cell, there: gg.Cell) -> Any:
        broken = state[0] + there.wall
        outcome = self.rule.step(state[1], move, here, gg.Cell(there.symbol, False))
        return None if broken > self.k or outcome is None else ((broken, outcome[0]), outcome[1])


def budgets(side: int, seed: int) -> Iterator[Row]:
    shape = (side // 2, side // 2)
    maps = {
        "20% noise": make_map("noise", shape, seed, 0.2),
        "38% noise": unshut(make_map("noise", shape, seed, 0.38)),
        "maze": make_map("maze", shape, seed),
        "caves": unshut(make_map("caves", shape, seed)),
        "rooms": make_map("rooms", shape, seed),
    }

    def races(k: int) -> Iterator[Race]:
        for rule in (gg.TurnCosts(1, 3), gg.Octile()):
            for name, cells in maps.items():
                yield (
                    f"{name}, {type(rule).__name__}",
                    lambda cells=cells, rule=rule: gg.distance(gg.Grid(cells), gg.AtMost(k, rule)),
                    lambda cells=cells, rule=rule: gg.distance(gg.Grid(cells), InOwnState(k, rule)),
                )

    for k, target in ((10, "2x"), (100, "10x")):
        yield race_row(f"AtMost, k = {k}", "k in the rule's own state", target, races(k))


def _python_search(rows: list[str], wraps: bool, goal: tuple[int, int]) -> int | None:
    """Side steps, and jumps between cells of one letter."""
    height, width = len(rows), len(rows[0])
    portals: dict[str, list[tuple[int, int]]] = {}
    for row, text in enumerate(rows):
        for col, symbol in enumerate(text) if text.strip(".#") else ():
            if symbol.isalpha():
                portals.setdefault(symbol, []).append((row, col))
    steps, queue = [[-1] * width for _ in rows], deque([(0, 0)])
    steps[0][0] = 0
    while queue:
        row, col = queue.popleft()
        if (row, col) == goal:
            return steps[row][col]
        sides = (row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)
        for r, c in (*sides, *portals.pop(rows[row][col])) if rows[row][col] in portals else sides:
            if wraps:
                r, c = r % height, c % width
            if 0 <= r < height and 0 <= c < width and steps[r][c] < 0 and rows[r][c] != "#":
                steps[r][c] = steps[row][col] + 1
                queue.append((r, c))
    return None


def _python_floors(floors: list[list[list[int]]]) -> int | None:
    depth, height, width = len(floors), len(floors[0]), len(floors[0][0])
    steps, queue = [[[-1] * width for _ in range(height)] for _ in floors], deque([(0, 0, 0)])
    steps[0][0][0] = 0
    while queue:
        z, row, col = queue.popleft()
        if (z, row, col) == (depth - 1, height - 1, width - 1):
            return steps[z][row][col]
        for dz, dr, dc in (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1):
            y, r, c = z + dz, row + dr, col + dc
            if (
                0 <= y < depth
                and 0 <= r < height
                and 0 <= c < width
                and steps[y][r][c] < 0
                and not floors[y][r][c]
            ):
                steps[y][r][c] = steps[z][row][col] + 1
                queue.append((y, r, c))
    return None


def shapes(side: int, seed: int) -> Iterator[Row]:
    random = np.random.default_rng(seed)

    def flat(
        name: str, cells: np.ndarray, letters: str, count: int, wraps: bool, goal: tuple[int, int]
    ) -> Race:
        text = np.where(cells, b"#", b".")
        if letters:
            places = random.choice(np.flatnonzero(cells == 0), count, replace=False)
            text.flat[places] = random.choice(list(letters), count)
        text[0, 0] = text[goal] = b"."
        rows = [row.tobytes().decode() for row in text]
        rule = gg.BreakWalls(0, moves=(*gg.FOUR, gg.Portal(letters)) if letters else gg.FOUR)
        return (
            name,
            lambda: gg.distance(gg.Grid(text, "#", wrap=wraps), rule, goal=goal),
            lambda: _python_search(rows, wraps, goal),
        )

    def floors(shape: tuple[int, int, int]) -> Race:
        cells = (random.random(shape) < 0.25).astype(np.uint8)
        cells[:2, :2, :2] = cells[-2:, -2:, -2:] = 0
        lists, rule = cells.tolist(), gg.BreakWalls(0, moves=gg.SIX)
        return (
            " x ".join(map(str, shape)),
            lambda: gg.distance(gg.Grid(cells), rule),
            lambda: _python_floors(lists),
        )

    noise, maze = unshut(make_map("noise", (side, side), seed, 0.25)), make_map("maze", (side, side), seed)
    corner, middle = (side - 1, side - 1), (side // 2, side // 2)
    portals = [
        flat("noise, 3 letters on 6 cells", noise, "abc", 6, False, corner),
        flat("maze, 26 letters on 100 cells", maze, "abcdefghijklmnopqrstuvwxyz", 100, False, corner),
        flat("one letter on every cell", np.zeros((side, side), np.uint8), "a", side * side, False, corner),
    ]
    yield race_row("Portals", "Python BFS", "30x", portals)
    wrapped = [flat("noise", noise, "", 0, True, middle), flat("maze", maze, "", 0, True, middle)]
    yield race_row("Wrapping", "Python BFS", "30x", wrapped)
    yield race_row("3-D", "Python BFS", "30x", map(floors, [(side // 10,) * 3, (4, side // 2, side // 2)]))


class Tide(gg.Rule):
    """A cell can be entered once its time has come."""

    def __init__(self, opens: np.ndarray) -> None:
        self.opens = opens.tolist()

    def successors(self, grid: gg.Grid, here: Any, state: Any, cost: Any) -> Iterator[Any]:
        for row, col in grid.neighbours(here):
            yield (row, col), state, max(cost, self.opens[row][col]) + 1


class Alternating(Tide):
    """The same, but moves take one and two in turn."""

    initial = 1

    def successors(self, grid: gg.Grid, here: Any, state: Any, cost: Any) -> Iterator[Any]:
        for row, col in grid.neighbours(here):
            yield (row, col), 3 - state, max(cost, self.opens[row][col]) + state


def _python_dijkstra(grid: gg.Grid, rule: Tide, goal: tuple[int, int]) -> int | None:
    best, queue = {((0, 0), rule.initial): 0}, [(0, (0, 0), rule.initial)]
    while queue:
        cost, here, state = heapq.heappop(queue)
        if here == goal:
            return cost
        if cost > best[here, state]:
            continue
        for there, after, total in rule.successors(grid, here, state, cost):
            if total < best.get((there, after), total + 1):
                best[there, after] = total
                heapq.heappush(queue, (total, there, after))
    return None


def successors(side: int, seed: int) -> Iterator[Row]:
    def race(size: int, kind: type[Tide]) -> Race:
        rule = kind(np.random.default_rng(seed).integers(0, 4 * size, (size, size)))
        grid = gg.Grid(np.zeros((size, size), np.uint8))
        return (
            f"{kind.__name__}, {size} x {size}",
            lambda: gg.distance(grid, rule),
            lambda: _python_dijkstra(grid, rule, (size - 1, size - 1)),
        )

    races = (race(size, kind) for size in (side // 20, side // 3) for kind in (Tide, Alternating))
    yield race_row("A rule with `successors`", "`heapq`, calling the same function", "1x", races)


_PEAK_MEMORY = """
import numpy as np, gridgraph as gg, psutil, sys
from gridgraph.families import make_map
{prepare}
gg.shortest_path(gg.Grid(["0"]), gg.Octile())
before = psutil.Process().memory_info().rss
open("/proc/self/clear_refs", "w").write("5")
assert {call}
print(int(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1]) * 1024 - before)
"""


def memory(side: int, seed: int) -> Iterator[Row]:
    def peak(prepare: str, call: str) -> int:
        return int(
            subprocess.check_output([sys.executable, "-c", _PEAK_MEMORY.format(prepare=prepare, call=call)])
        )

    size = 3 * side
    raster = peak(
        f"costs = np.random.default_rng({seed}).uniform(1, 10, ({size}, {size}))",
        "gg.shortest_path(gg.Grid.from_costs(costs), gg.Raster(moves=gg.EIGHT))",
    )
    yield f"Raster's route, {size} x {size}", "", "", f"{figure(raster / size**2)} bytes a cell", "", "24"
    shape = (int(1.674 * side), int(1.006 * side))
    for family in ("caves", "noise"):
        robot = peak(
            f"cells = make_map({family!r}, {shape}, {seed}, 0.4); cells[:60, :60] = cells[-60:, -60:] = 0",
            "gg.shortest_path(gg.Grid(cells), gg.AtMost(100, gg.TurnCosts(1, 2, moves=gg.EIGHT)))",
        )
        job = f"AtMost's route, k = 100, eight headings, {shape[0]} x {shape[1]} {family}"
        yield job, "", "", f"{figure(robot / 1e6)} MB", "", "500 MB"


MODELS = (rasters, weights, budgets, shapes, successors, memory)
