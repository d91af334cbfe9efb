"""The adapters of the three wall kernels: detour and frontier for steps, and flood for the fewest walls."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress

import numpy as np

from gridgraph._core.support import GAVE_UP, NO_ROUTE, OPEN, PAST_LIMIT, SOLID
from gridgraph._core.walls.detour import CELLS_PER_VISIT, DetourSearch
from gridgraph._core.walls.flood import FloodSearch
from gridgraph._core.walls.frontier import LEAST_TOLLED_BUDGET, MOST_BUDGET, MOST_CELLS, FrontierSearch
from gridgraph._core.walls.tiles import Tiles
from gridgraph._util.arrays import AnyArray, Bytes, Floats, Ints, unreached_field
from gridgraph.engines.base import Curve
from gridgraph.engines.native import thresholds
from gridgraph.engines.native.kernel import Ask, Kernel, Question, TooSlow
from gridgraph.engines.native.nearest import Attempt, nearest_first
from gridgraph.engines.native.plans.terrain import ground_of, read_ground, whole_limit
from gridgraph.engines.native.wall_tolls import WallTolls
from gridgraph.engines.query import MachineQuery
from gridgraph.grid import Position
from gridgraph.grid.places import positions_of
from gridgraph.grid.windows import Window, around, windows_around, windows_holding
from gridgraph.machines.transforms import with_costs_as_budget
from gridgraph.prepared import Prepared
from gridgraph.route import Route
from gridgraph.rule import Cost

StepsAndPath = tuple[int, Ints | None]  # Steps, negative if there is no route, and the path if it was traced.


class _WallKernel(Kernel):
    def __init__(self, query: MachineQuery, ask: Ask, forced: bool = False) -> None:
        self.query, self.prepared, self.ask, self.forced = query, query.prepared, ask, forced
        ground = query.prepared.machine.derived(read_ground)
        assert ground is not None  # Each kernel's `takes` has seen to that.
        self.ground, self.budget, self.limit = ground, wall_budget(query.prepared), whole_limit(query)

    def distance(self) -> Cost | None:
        steps, _ = self._search(tracing=False)
        return steps if steps >= 0 else None

    def route(self) -> Route | None:
        steps, path = self._search(tracing=True)
        return None if path is None else self.prepared.route(steps, path)

    def _search(self, tracing: bool) -> StepsAndPath:
        raise NotImplementedError

    def _each_grid(self, search: DetourSearch | FloodSearch, terrains: Bytes) -> Floats:
        costs, cols = np.empty(len(terrains), np.int64), terrains.shape[2]
        start, goal = divmod(self.query.starts.item(), cols), divmod(self.query.goals.item(), cols)
        search.distances(terrains, start, goal, costs)
        return np.where((costs >= 0) & (costs <= self.limit), costs, np.inf)

    def _fewest_walls_inside(
        self, window: Window, starts: list[Position], goals: list[Position], limit: int
    ) -> int | None:
        """A lower bound on the fewest walls: the answer if everything outside a window were open."""
        terrain = self.ground.terrain(self.query.grid, window)
        for edge in window.cut_edges(self.query.grid.shape):
            terrain[edge] = OPEN
        starts, goals = list(map(window.nearest, starts)), list(map(window.nearest, goals))
        return _fewest_walls(terrain, starts, goals, limit)


class DetourKernel(_WallKernel):
    """Steps within any budget. It wins while the map is open, and gives up in corridors."""

    name = "detour"
    visits = 0  # How many tiles its last search visited.

    @classmethod
    def takes(cls, query: MachineQuery, question: Question) -> bool:
        ground = ground_of(query, question)
        if ground is None or not ground.counts_steps:
            return False
        if question in ("distance", "route", "curve"):
            return len(query.starts) > 0 and len(query.goals) > 0
        if question == "field":
            return 1 <= len(query.starts) <= thresholds.MOST_DETOUR_FIELDS
        return question == "stack" and query.is_one_pair

    def field(self) -> Floats:
        grid, starts, best = self.query.grid, self.query.starts, None
        search = DetourSearch(Tiles(self.ground.terrain(grid)), self.budget)
        for start in positions_of(grid.shape, starts):
            field = unreached_field(grid.shape)
            if search.fill(start, field, self.limit, best is None and self._may_give_up()) == GAVE_UP:
                break
            # Compare the work with the frontier kernel's, which is about the same for any number of starts.
            own, rival = search.visits * CELLS_PER_VISIT + field.size, search.cells_reached + 2 * field.size
            if best is None and own * (len(starts) - 2) > rival and self._may_give_up():
                break
            best = field if best is None else np.minimum(best, field, out=best)
        else:
            assert best is not None
            return best if self.query.limit is None else np.where(best <= self.limit, best, np.inf)
        del search, field, best  # Their memory can serve the next kernel.
        raise TooSlow

    def curve(self) -> Curve:
        query, cols = self.query, self.query.grid.shape[1]
        tiles, points = Tiles(self.ground.terrain(query.grid)), Curve()

        def attempt(start: int, goal: int, most: Cost) -> Attempt[None]:
            """Its cost is that with no walls, since only such a route can rule another pair out."""
            ends = divmod(start, cols), divmod(goal, cols)
            fewest = FloodSearch(tiles).distance([ends[0]], [ends[1]], self.budget)
            search = DetourSearch(tiles, self.budget)
            own = [] if fewest < 0 else search.curve(*ends, fewest, self._may_give_up())
            if own is None:
                raise TooSlow
            points.extend(own)
            self.visits = search.visits
            without_walls = min((steps for walls, steps in points if not walls), default=None)
            return Attempt(without_walls, self._share(), None)

        nearest_first(query, np.add, attempt, self.limit, self._may_give_up())
        curve = Curve()
        for walls, steps in sorted(points):
            if not curve or steps < curve[-1][1]:
                curve.append((walls, steps))
        return curve

    def stack(self, kinds: AnyArray) -> Floats:
        machine, terrains = self.prepared.machine, self.ground.classes_of(kinds)
        budget = min(machine.budget.k, kinds[0].size) if machine.budget else self.budget
        return self._each_grid(DetourSearch(Tiles(terrains[0]), budget), terrains)

    def _may_give_up(self) -> bool:
        is_large = self.query.grid.codes.size > thresholds.SMALL_GRID
        return is_large and not self.forced and _fits_frontier(self.query)

    def _share(self) -> float:
        """The work of the last search, as a share of what the frontier kernel would take for all the ends."""
        cells = self.query.grid.codes.size
        setup = thresholds.DETOUR_SETUP + cells / thresholds.CELLS_PER_DETOUR_SETUP
        share: float = (self.visits * CELLS_PER_VISIT + setup) / cells / (self.budget + 1) ** 0.5
        return share

    def _search(self, tracing: bool) -> StepsAndPath:
        query, cols = self.query, self.query.grid.shape[1]
        if query.is_one_pair:
            start, goal = divmod(query.starts.item(), cols), divmod(query.goals.item(), cols)
            return self._between(start, goal, self.limit, tracing)

        def attempt(start: int, goal: int, most: Cost) -> Attempt[StepsAndPath]:
            self.visits = 0
            steps, path = self._between(divmod(start, cols), divmod(goal, cols), int(most), tracing)
            return Attempt(steps if steps >= 0 else None, self._share(), (steps, path))

        return nearest_first(query, np.add, attempt, self.limit, self._may_give_up()) or (NO_ROUTE, None)

    def _between(self, start: Position, goal: Position, limit: int, tracing: bool) -> StepsAndPath:
        grid, budget = self.query.grid, self.budget
        straight = abs(start[0] - goal[0]) + abs(start[1] - goal[1])
        if straight > limit:
            return PAST_LIMIT, None
        # With a budget for every cell on the way, the straight way is open.
        if budget >= straight and not self.forced and SOLID not in self.ground.classes:
            if not tracing:
                return straight, None
            budget = straight
        is_long = straight >= thresholds.FAR_APART and grid.codes.size > thresholds.LARGE_GRID
        if is_long and not self.forced and self._is_shut_in(start, goal):
            return NO_ROUTE, None
        for window in windows_around(grid.shape, start, goal):
            search = DetourSearch(Tiles(self.ground.terrain(grid, window)), budget)
            if window.margin is None:
                steps = search.distance(start, goal, limit, self._may_give_up(), tracing)
                break
            within = min(limit, straight + 2 * window.margin)  # A longer route could leave the window.
            steps = search.distance(window.local(start), window.local(goal), within, False, tracing)
            if steps != PAST_LIMIT or within == limit:
                break
        self.visits = search.visits
        if steps == GAVE_UP:
            del search  # Its memory can serve the next kernel.
            raise TooSlow
        return steps, search.path(steps, window.top, window.left) if tracing and steps >= 0 else None

    def _is_shut_in(self, start: Position, goal: Position) -> bool:
        """Is an end walled in? A look around each can save searching all that the other reaches."""
        for end in (start, goal):
            window = around(self.query.grid.shape, end, end, thresholds.SHUT_IN_MARGIN)
            if self._fewest_walls_inside(window, [start], [goal], self.budget) is None:
                return True
        return False


class FrontierKernel(_WallKernel):
    """Steps within a budget, between any numbers of ends. It wins in corridors."""

    name = "frontier"

    @classmethod
    def takes(cls, query: MachineQuery, question: Question) -> bool:
        ground = ground_of(query, question) if question in ("distance", "route", "field", "curve") else None
        return ground is not None and ground.counts_steps and _fits_frontier(query)

    def field(self) -> Floats:
        grid = self.query.grid
        field = unreached_field(grid.shape)
        search = FrontierSearch(self.ground.terrain(grid), self.budget)
        search.fill(positions_of(grid.shape, self.query.starts), field, self.limit)
        return field

    def curve(self) -> Curve:
        terrain, (starts, goals) = self.ground.terrain(self.query.grid), self._ends()
        fewest: int | None = 0
        if self.query.is_one_pair:  # Knowing the last point saves searching on after it.
            fewest = _fewest_walls(terrain, starts.tolist(), goals.tolist(), self.budget)
        if fewest is None:
            return []
        return [*reversed(FrontierSearch(terrain, self.budget).curve(starts, goals, fewest))]

    def _search(self, tracing: bool) -> StepsAndPath:
        terrain = self.ground.terrain(self.query.grid)
        if (
            self.budget >= LEAST_TOLLED_BUDGET
            and terrain.size > thresholds.LARGE_GRID
            and len(self.query.starts) * len(self.query.goals)
        ):
            with suppress(TooSlow):
                return self._by_tolls(terrain, tracing)
        return self._within(FrontierSearch(terrain, self.budget, tracing), self.limit, tracing)

    def _by_tolls(self, terrain: Bytes, tracing: bool) -> StepsAndPath:
        """Search only where a route could be shorter than a ceiling, and raise that until one is found."""
        tolls = WallTolls(self.query, self.ask, self.budget, terrain)
        if not tolls.has_route or tolls.bound > self.limit:
            return NO_ROUTE, None
        if tolls.is_solved and not tracing:
            return int(tolls.most), None
        if not (tolls.is_solved or tolls.is_close):
            raise TooSlow
        for ceiling in tolls.ceilings():
            search = FrontierSearch(terrain, self.budget, tracing)
            search.prune(tolls.ahead, int(tolls.toll))
            if (found := self._within(search, int(min(ceiling, self.limit)), tracing))[0] >= 0:
                break
        return found

    def _within(self, search: FrontierSearch, limit: int, tracing: bool) -> StepsAndPath:
        steps = search.distance(*self._ends(), limit)
        return steps, search.path() if tracing and steps >= 0 else None

    def _ends(self) -> tuple[Ints, Ints]:
        shape = self.query.grid.shape
        return positions_of(shape, self.query.starts), positions_of(shape, self.query.goals)


class FloodKernel(_WallKernel):
    """The fewest walls, to a goal or to every cell."""

    name = "flood"

    @classmethod
    def takes(cls, query: MachineQuery, question: Question) -> bool:
        ground = ground_of(query, question) if question in ("distance", "route", "field", "stack") else None
        if ground is None or ground.counts_steps:
            return False
        if question == "stack":
            return query.is_one_pair
        most = thresholds.FEW_ENDS + query.grid.codes.size // thresholds.CELLS_PER_FLOODED_END
        return 1 <= len(query.starts) <= most and (question == "field" or 1 <= len(query.goals) <= most)

    def distance(self) -> Cost | None:
        query, classes = self.query, self.ground.classes
        starts, goals = self._listed(query.starts), self._listed(query.goals)
        if len(goals) == 1:
            return self._between(starts, goals)
        by_class = defaultdict(list)  # One search cannot have both walls and open cells for its goals.
        for goal in goals:
            by_class[classes[query.grid.kinds.item(goal)]].append(goal)
        found = [self._between(starts, alike) for alike in by_class.values()]
        return min((walls for walls in found if walls is not None), default=None)

    def _between(self, starts: list[Position], goals: list[Position]) -> int | None:
        grid = self.query.grid
        for window in windows_holding(grid.shape, starts + goals):
            if window.margin is None:
                return _fewest_walls(self.ground.terrain(grid), starts, goals, self.limit)
            local = [list(map(window.local, ends)) for ends in (starts, goals)]
            walls = _fewest_walls(self.ground.terrain(grid, window), local[0], local[1], self.limit)
            if walls == 0 or walls == self._fewest_walls_inside(window, starts, goals, self.limit):
                break
        return walls

    def _listed(self, cells: Ints) -> list[Position]:
        cols = self.query.grid.shape[1]
        return [divmod(cell, cols) for cell in cells.tolist()]

    def route(self) -> Route | None:
        """The shortest route within that many walls."""
        walls = self.distance()
        if walls is None:
            return None
        if walls > thresholds.MOST_WALLS_IN_ROUTE and not self.forced:
            raise TooSlow
        within = self.prepared.under(self.prepared.machine.derived(with_costs_as_budget, walls))
        return self.prepared.route(walls, self.ask(self.query.on(within, None), "route").path)

    def field(self) -> Floats:
        grid = self.query.grid
        field = unreached_field(grid.shape)
        FloodSearch(Tiles(self.ground.terrain(grid))).fill(self._listed(self.query.starts), field, self.limit)
        return field

    def stack(self, kinds: AnyArray) -> Floats:
        terrains = self.ground.classes_of(kinds)
        return self._each_grid(FloodSearch(Tiles(terrains[0])), terrains)


def wall_budget(prepared: Prepared) -> int:
    """How many walls may be broken. A user's rule counts them in its states, and BreakWalls beside them."""
    return prepared.budget if prepared.machine.budget else len(prepared.machine.states) - 1


def _fits_frontier(query: MachineQuery) -> bool:
    rows, cols = query.grid.shape
    return wall_budget(query.prepared) <= MOST_BUDGET and (rows + 2) * (cols + 1) <= MOST_CELLS


def _fewest_walls(terrain: Bytes, starts: list[Position], goals: list[Position], limit: int) -> int | None:
    walls = FloodSearch(Tiles(terrain)).distance(starts, goals, limit)
    return walls if walls >= 0 else None
