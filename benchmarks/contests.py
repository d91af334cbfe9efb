"""The contests: one of gridgraph's calls against a baseline, over all the maps."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import geometric_mean
from typing import NamedTuple

import gridgraph as gg
from benchmarks import peers
from benchmarks.cpp import cpp
from benchmarks.maps import Case, with_keys
from benchmarks.peers import Timed
from benchmarks.timing import best_time, figure, require_agreement

Solver = Callable[[Case], Timed]


class OneWall(gg.Rule):
    """What a user would write, with no dedicated kernel behind it."""

    initial = False

    def step(self, state: bool, move: gg.Move, here: gg.Cell, there: gg.Cell) -> tuple[bool, int] | None:
        return None if there.wall and state else (state or there.wall, 1)


# gridgraph's time runs from the array to the answer, so each of these builds its Grid.
def distance(rule: gg.Rule) -> Solver:
    return lambda case: lambda: gg.distance(gg.Grid(case.cells), rule, case.start, case.goal)


def route(rule: gg.Rule) -> Solver:
    return lambda case: (
        lambda: getattr(gg.shortest_path(gg.Grid(case.cells), rule, case.start, case.goal), "cost", None)
    )


def field(case: Case) -> Timed:
    return lambda: gg.distance_field(gg.Grid(case.cells), gg.BreakWalls(1), case.start)[case.goal]


def curve(case: Case) -> Timed:
    return lambda: gg.tradeoff(gg.Grid(case.cells), case.start, case.goal)[0].steps


def matrix(case: Case) -> Timed:
    return lambda: gg.state_graph(gg.Grid(case.cells), gg.BreakWalls(1)).to_scipy().nnz


def keys(collect: str) -> Solver:
    rule = gg.KeysAndDoors(collect=collect)
    return lambda case: lambda: gg.distance(gg.Grid(case.cells.view("S1"), "#"), rule, case.start, case.goal)


def unlimited(case: Case) -> Timed:
    return cpp("tuned_walls", sum(case.cells.shape), True)(case)


class Contest(NamedTuple):
    job: str
    ours: Solver
    baseline: str
    rivals: Sequence[Solver]  # The fastest on each map counts.
    target: str = ""  # Mean / worst map.
    scale: float = 1  # Of the maps' side, where a baseline would take too long.
    adapt: Callable[[Case], Case] | None = None
    same_question: bool = True


class Result(NamedTuple):
    contest: Contest
    times: dict[str, tuple[float, float]]  # Case: our seconds, and the baseline's.

    @property
    def ratios(self) -> dict[str, float]:
        return {name: theirs / ours for name, (ours, theirs) in self.times.items()}

    def summary(self) -> list[str]:
        """Our mean time, the mean ratio, and the worst ratio with its map."""
        ratios, milliseconds = self.ratios, geometric_mean(ours * 1000 for ours, _ in self.times.values())
        worst = min(ratios, key=ratios.__getitem__)
        return [
            figure(milliseconds),
            f"{figure(geometric_mean(ratios.values()))}x",
            f"{figure(ratios[worst])}x ({worst})",
        ]


def _contests() -> Iterator[Contest]:
    breaking = {k: distance(gg.BreakWalls(k)) for k in (0, 1, 10)}
    textbook = {k: [cpp("textbook_walls", k, True)] for k in (1, 10)}
    for k, target in ((1, "10x / 2x"), (10, "20x / 2x")):
        yield Contest(f"distance, k = {k}", breaking[k], "textbook C++", textbook[k], target)
        yield Contest(f"distance, k = {k}", breaking[k], "tuned C++", [cpp("tuned_walls", k)], "3x / 0.9x")
    yield Contest("distance, k = 1", breaking[1], "NumPy and scipy", [peers.scipy_one_wall])
    yield Contest(
        "distance, k = 1", breaking[1], "networkx, search only", [peers.networkx_one_wall], scale=0.2
    )
    rivals = [peers.pyastar2d_steps, peers.tcod_steps]
    yield Contest("distance, k = 0", breaking[0], "pyastar2d or tcod", rivals, "5x / 1x")

    fewest = partial(Contest, "distance, fewest walls", distance(gg.FewestWalls()))
    yield fewest("C++ deque, whole grid", [cpp("deque_fewest_walls", False)], "25x / 5x")
    yield fewest("C++ deque, to the goal", [cpp("deque_fewest_walls", True)])
    yield fewest("dijkstra3d", [peers.dijkstra3d_cost])
    yield fewest("scikit-image", [peers.skimage_walls])

    for k in (1, 10):
        yield Contest(
            f"shortest_path, k = {k}", route(gg.BreakWalls(k)), "textbook C++", textbook[k], "4x / 1x"
        )
    exhaustive = [cpp("textbook_walls", 1, False)]
    yield Contest("distance_field, k = 1", field, "textbook C++, whole grid", exhaustive, "3x / 1.5x")
    yield Contest("tradeoff", curve, "tuned C++, no budget", [unlimited], "1x")
    yield Contest("state_graph to scipy, k = 1", matrix, "NumPy through COO", [peers.numpy_coo], "6x")

    own = partial(Contest, "own one-wall rule", distance(OneWall()))
    yield own("tcod, whole grid", [peers.tcod_one_wall], "15x / 5x")
    yield own("tcod, with goal and heuristic", [partial(peers.tcod_one_wall, aimed=True)])
    catalogue = partial(Contest, baseline="textbook C++", target="2x / 0.8x")
    yield catalogue(
        "day and night, k = 10", distance(gg.DayAndNight(10)), rivals=[cpp("textbook_day_and_night", 10)]
    )
    yield catalogue(
        "jumps, k = 30", distance(gg.LimitedJumps(30)), rivals=[cpp("textbook_jumps", 30)], scale=0.5
    )
    locked = partial(catalogue, scale=0.3, adapt=with_keys)
    yield locked("keys and doors", keys(""), rivals=[cpp("textbook_keys", False)])
    yield locked("collecting every key", keys("abcdef"), rivals=[cpp("textbook_keys", True)])
    yield catalogue("mirrors", distance(gg.TurnCosts(0, 1)), rivals=[cpp("textbook_mirrors")])
    yield catalogue(
        "road with turns", distance(gg.TurnCosts(100, 500)), rivals=[cpp("textbook_road", 100, 500)]
    )
    yield catalogue(
        "eight neighbours", distance(gg.BreakWalls(0, moves=gg.EIGHT)), rivals=[cpp("textbook_eight")]
    )
    octile = partial(Contest, "Octile", distance(gg.Octile()))
    yield octile("tcod", [peers.tcod_octile])
    yield octile(
        "pyastar2d, diagonals at 1", [partial(peers.pyastar2d_steps, diagonal=True)], same_question=False
    )


CONTESTS = list(_contests())


def hold(contest: Contest, cases: Sequence[Case]) -> Result:
    """Time both sides on every case, and stop if they ever disagree."""
    times = {}
    for case in map(contest.adapt, cases) if contest.adapt else cases:
        ours, *rivals = (best_time(solver(case)) for solver in (contest.ours, *contest.rivals))
        for rival in rivals if contest.same_question else ():
            require_agreement(ours.answer, rival.answer, f"{contest.job} on {case.name}")
        times[case.name] = ours.seconds, min(rival.seconds for rival in rivals)
    return Result(contest, times)
