"""Which of the cheapest routes is given, against a search that adds up every cost exactly."""

import heapq
import itertools
import random
from fractions import Fraction

import brute_force
import numpy as np
import pytest
from effort import a_quarter, seeds, slow
from sample_rules import ENGINES, Flat, noise

import gridgraph as gg
from gridgraph.best import choice
from gridgraph.best.lengths import lengths_can_tie
from gridgraph.engines.query import query_for


def best_of(puzzle, starts, counts_moves):
    """The least (cost, moves if they count, length) from these starts to a goal, or None."""
    order, done = itertools.count(), set()
    heap = [(0, 0, 0, next(order), (start, puzzle.model.initial)) for start in starts]
    while heap:
        cost, moves, length, _, node = heapq.heappop(heap)
        if node[0] in puzzle.goals and puzzle.model.accepts(node[1]):
            return cost, moves, pytest.approx(length)
        if node not in done:
            done.add(node)
            for move, after, more in brute_force.onward(puzzle.world, puzzle.model, puzzle.moves, node):
                key = cost + Fraction(str(more)), moves + counts_moves, length + move.length
                heapq.heappush(heap, (*key, next(order), after))
    return None


def measure(puzzle, nodes, counts_moves):
    """The same for a walk. Each step is by the cheapest move that makes it, and then the shortest."""
    steps = [
        min(
            (Fraction(str(cost)), move.length)
            for move, after, cost in brute_force.onward(puzzle.world, puzzle.model, puzzle.moves, tail)
            if after == head
        )
        for tail, head in itertools.pairwise(nodes)
    ]
    return sum(cost for cost, _ in steps), len(steps) * counts_moves, sum(length for _, length in steps)


def nodes_of(route):
    return list(zip(map(tuple, route.path.tolist()), route.states, strict=True))


def following(policy, node):
    nodes = [node]
    while (node := policy.after(*node)) is not None:
        nodes.append(node)
    return nodes


def assert_best_is_chosen(puzzle):
    grid, rule = puzzle.world.grid(), puzzle.model.rule
    query = query_for(grid, rule)
    counts_moves, parts = query.has_free_moves, 3 if lengths_can_tie(query.prepared) else 2
    expected = best_of(puzzle, puzzle.starts, counts_moves)
    for engine in ENGINES:
        route = gg.shortest_path(grid, rule, puzzle.starts, puzzle.goals, engine=engine)
        assert (route is None) == (expected is None)
        if route:
            assert measure(puzzle, nodes_of(route), counts_moves)[:parts] == expected[:parts], engine
            assert route.cost == pytest.approx(float(expected[0]), rel=1e-14)
            # On demand, a search may end before it meets a real cost.
            may_be_int = engine == "native" and route.cost == expected[0]
            assert isinstance(route.cost, int) if query.whole else isinstance(route.cost, float) or may_be_int
    policy = gg.policy(grid, rule, puzzle.goals)
    for start in puzzle.starts:
        if expected := best_of(puzzle, [start], counts_moves):
            nodes = following(policy, (start, puzzle.model.initial))
            assert measure(puzzle, nodes, counts_moves)[:parts] == expected[:parts]


@pytest.mark.parametrize("seed", seeds(100))
def test_random_rules_on_random_shapes(seed):
    assert_best_is_chosen(brute_force.random_puzzle(seed, sides=(3, 7)))


def priced_puzzle(seed, prices):
    """Terrain or a raster, which a band of the last price divides."""
    draw = random.Random(seed)
    cells = np.random.default_rng(seed).integers(0, len(prices) - 1, (8, 9))
    cells[draw.randint(3, 4) : 5] = len(prices) - 1
    heights, symbols = np.array(prices)[cells], np.array(list("abcd"))[cells]
    moves = draw.choice([gg.FOUR, gg.EIGHT, (*gg.EIGHT, gg.WAIT), (*gg.FOUR, gg.Portal("d"), gg.Move(0, 2))])
    data = {"height": heights, "wet": cells == 0}
    world = brute_force.World(symbols, np.zeros(cells.shape, bool), data, (False, False))
    rule = draw.choice(
        [
            gg.Terrain(dict(zip("abcd", prices, strict=True)), moves=moves),
            gg.Raster("height", moves, "entered"),
        ]
    )
    model = brute_force.Model(
        rule, None, lambda state, move, here, there: (None, there.height), lambda state: True
    )
    if draw.random() < 0.3:
        model = brute_force.at_most(draw.choice([2, 40]), model, "wet")
    starts = [(draw.randrange(3), draw.randrange(9)) for _ in range(draw.choice([1, 3]))]
    return brute_force.Puzzle(world, moves, model, starts, [(7, draw.randrange(9))])


PRICES = [
    (1, 1, 2, 5),
    (0.1, 0.2, 0.3, 0.7),
    (0.0, 0.1, 0.3, 1e6),
    (1, 2, 2, 10**14),
    (1.0, 1.25, 3.0, 3e14),
    (0.0, 0.5, 1.0, 1e15),
    (0.1, 0.2, 0.3, 1e13),
    (0.1, 0.2, 0.3, 1e18),
    (0.0, 1.0, 2.0, 1e200),
]


@pytest.mark.parametrize("seed", [0, *map(slow, range(1, 8))])
@pytest.mark.parametrize("prices", a_quarter(PRICES))
def test_costs_of_any_sizes_together(prices, seed):
    assert_best_is_chosen(priced_puzzle(seed, prices))


@pytest.mark.parametrize("seed", seeds(16))
@pytest.mark.parametrize("dear", [1e11, 3e14, 1e18, 1e200])
def test_one_huge_cost_changes_no_tie_among_the_small_ones(dear, seed):
    def ties(prices):
        puzzle = priced_puzzle(seed, prices)
        best = gg.best_routes(puzzle.world.grid(), puzzle.model.rule, puzzle.starts, puzzle.goals)
        return best and (best.count, best.cells.tolist())

    assert ties((0.1, 0.2, 0.3, dear)) == ties((1, 2, 3, 1000))


class Walking(gg.Rule):
    def __init__(self, moves):
        self.offsets = moves

    def successors(self, grid, here, state, cost):
        for dr, dc in self.offsets:
            there = here[0] + dr, here[1] + dc
            if 0 <= there[0] < grid.shape[0] and 0 <= there[1] < grid.shape[1] and not grid.walls[there]:
                yield there, state, cost + grid.data["cost"][there]


@pytest.mark.parametrize("dear", [7.5, 2e14, 1e15])
def test_with_successors_a_huge_cost_hides_no_move(dear):
    best = gg.best_routes(gg.Grid.from_costs([[0.5] * 6, [dear] * 6, [0.5] * 6]), Walking(gg.FOUR))
    assert (best.count, {route.steps for route in best}) == (6, {7})


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("seed", seeds(12))
def test_with_successors_the_fewest_moves_are_then_the_shortest(engine, seed):
    grid = gg.Grid.from_costs(np.where(noise((9, 16), 0.2, seed), np.nan, 2))
    route = gg.shortest_path(grid, Walking(gg.EIGHT), engine=engine)
    tabled = gg.shortest_path(grid, Flat(2, gg.EIGHT))
    assert route.cost == tabled.cost
    assert sorted(move.length for move in route.moves) == sorted(move.length for move in tabled.moves)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "rule",
    [
        gg.BreakWalls(10**9, moves=gg.EIGHT),
        gg.FewestWalls(moves=gg.OCTILE),
        gg.Raster(moves=gg.EIGHT, charge="entered"),
        Flat(0.3, gg.EIGHT),
        Flat(10**14, gg.EIGHT),
        Walking(gg.EIGHT),
    ],
    ids=lambda rule: type(rule).__name__,
)
def test_open_ground_is_crossed_in_a_straight_line(engine, rule):
    route = gg.shortest_path(gg.Grid.from_costs(np.ones((7, 12))), rule, (3, 0), (3, 11), engine=engine)
    assert route.path.tolist() == [[3, col] for col in range(12)]


@pytest.mark.parametrize(
    "rule",
    [gg.BreakWalls(2), gg.FewestWalls(), gg.Octile(), gg.Raster(moves=gg.EIGHT), gg.AtMost(1, gg.Octile())],
    ids=repr,
)
def test_a_rule_that_pays_by_length_needs_one_search(rule, monkeypatch):
    monkeypatch.delattr(choice, "with_length_tolls")
    monkeypatch.delattr(choice, "_from_network")
    assert gg.shortest_path(gg.Grid.from_costs(np.full((5, 8), 1.5)), rule).steps >= 7


@pytest.mark.parametrize("seed", seeds(8))
@pytest.mark.parametrize(
    "rule",
    [
        gg.BreakWalls(1, moves=gg.EIGHT),
        gg.BreakWalls(14, moves=gg.OCTILE),
        gg.FewestWalls(moves=gg.EIGHT),
        gg.LimitedJumps(3),
        gg.Terrain({0: 0.1, 1: 0.3}, moves=gg.EIGHT),
    ],
    ids=lambda rule: type(rule).__name__,
)
def test_a_route_and_a_policy_choose_alike_on_a_larger_map(rule, seed):
    grid = gg.Grid(noise((60, 110), 0.2 + seed / 40, seed))
    route, policy = gg.shortest_path(grid, rule), gg.policy(grid, rule)
    path = np.array([position for position, _ in following(policy, ((0, 0), rule.initial))])
    length = np.hypot(*np.diff(path, axis=0).T).sum()
    assert sum(move.length for move in (route.moves if route else ())) == pytest.approx(length)
    assert (route and route.cost) == pytest.approx(gg.distance(grid, rule))


def test_a_toll_never_buys_a_dearer_route():
    costs = np.ones((2, 41))
    costs[0, 20] += 5e-11
    route = gg.shortest_path(
        gg.Grid.from_costs(costs), gg.Raster(moves=gg.EIGHT, charge="entered"), goal=(0, 40)
    )
    assert np.flatnonzero(route.path[:, 0]).tolist() == [20]
