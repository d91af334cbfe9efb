"""best_routes and policy, against a plain enumeration that uses nothing from the library."""

import graphlib
import itertools
import math
import pickle
import random
from collections import Counter

import brute_force
import numpy as np
import pytest
from effort import seeds
from sample_rules import Flat, noise

import gridgraph as gg


class Ties:
    """The best routes of a puzzle, from the least cost of each node and an edge for every pair."""

    def __init__(self, puzzle):
        reached = puzzle.reached()
        self.cost, _ = puzzle.best(reached) or (None, None)
        self.before = {node: set() for node in reached}
        for node, (cost, _) in reached.items():
            for _, after, more in brute_force.onward(puzzle.world, puzzle.model, puzzle.moves, node):
                if cost + more == reached[after][0]:
                    self.before[after].add(node)
        self.starts = {(start, puzzle.model.initial) for start in puzzle.starts}
        self.ends = {
            (at, state)
            for (at, state), (cost, _) in reached.items()
            if at in puzzle.goals and puzzle.model.accepts(state) and cost == self.cost
        }
        self.nodes, pending = set(self.ends), list(self.ends)
        while pending:
            new = self.before[pending.pop()] - self.nodes
            self.nodes |= new
            pending += new

    def by_length(self):
        """How many routes have 0 moves, 1 move, and so on."""
        walks = Counter(self.ends)
        while walks:
            yield sum(walks[start] for start in self.starts)
            longer = Counter()
            for node, count in walks.items():
                longer.update(dict.fromkeys(self.before[node], count))
            walks = longer

    def count(self):
        try:
            graphlib.TopologicalSorter({node: self.before[node] for node in self.nodes}).prepare()
        except graphlib.CycleError:
            return math.inf
        return sum(self.by_length())

    def has(self, nodes):
        is_joined = all(tail in self.before[head] for tail, head in itertools.pairwise(nodes))
        return is_joined and nodes[0] in self.starts and nodes[-1] in self.ends


def nodes_of(route):
    return tuple(zip(map(tuple, route.path.tolist()), route.states, strict=True))


def assert_same_ties(best, ties):
    assert (best and best.cost) == ties.cost
    if best is None:
        return
    assert best.count == ties.count()
    assert set(map(tuple, np.argwhere(best.cells).tolist())) == {at for at, _ in ties.nodes}
    routes = list(map(nodes_of, itertools.islice(best, 60)))
    assert len(set(routes)) == len(routes) == min(60, best.count)
    assert all(map(ties.has, routes))
    if best.count == math.inf:
        lengths = (length for length, count in enumerate(ties.by_length()) for _ in range(count))
        assert [len(route) - 1 for route in routes] == list(itertools.islice(lengths, 60))


@pytest.mark.parametrize("seed", seeds(250))
def test_best_routes_of_random_rules_on_random_shapes(seed):
    puzzle = brute_force.random_puzzle(seed)
    best = gg.best_routes(puzzle.world.grid(), puzzle.model.rule, puzzle.starts, puzzle.goals)
    assert_same_ties(best, Ties(puzzle))


@pytest.mark.parametrize("seed", seeds(150))
def test_following_the_policy_gives_a_cheapest_route(seed):
    puzzle = brute_force.random_puzzle(seed)
    world, model, grid = puzzle.world, puzzle.model, puzzle.world.grid()
    policy, to_go = gg.policy(grid, model.rule, puzzle.goals), gg.cost_to_go(grid, model.rule, puzzle.goals)
    assert list(policy) == list(to_go)
    for state, moves in policy.items():
        stops = to_go[state] == np.inf
        stops[tuple(zip(*puzzle.goals, strict=True))] |= model.accepts(state)
        assert np.array_equal(moves == -1, stops)
    for start in puzzle.starts:
        alone = puzzle._replace(starts=[start])
        expected = alone.best(alone.reached())
        node, total, steps = (start, model.initial), 0, 0
        while (index := policy[node[1]][node[0]]) >= 0:
            assert steps < sum(moves.size for moves in policy.values())
            outcomes = {
                to: cost for _, to, cost in brute_force.onward(world, model, [puzzle.moves[index]], node)
            }
            node = policy.after(*node)
            total, steps = total + outcomes[node], steps + 1
        assert policy.after(*node) is None
        assert total == (expected[0] if expected else 0)


def portal_puzzle(seed):
    """Portals that overlap each other and the side steps, which few of the random puzzles have."""
    draw, puzzle = random.Random(seed), brute_force.random_puzzle(seed)
    moves = (gg.Portal(".a", name="other"), *gg.SIX, gg.Portal(draw.choice(["ab", "a.", "b#"])))
    return puzzle._replace(moves=moves, model=brute_force.random_model(draw, puzzle.world, moves, depth=1))


@pytest.mark.parametrize("seed", seeds(120))
def test_a_pair_of_nodes_is_one_step_however_many_moves_join_it(seed):
    puzzle = portal_puzzle(seed)
    best = gg.best_routes(puzzle.world.grid(), puzzle.model.rule, puzzle.starts, puzzle.goals)
    assert_same_ties(best, Ties(puzzle))


def test_each_start_has_its_own_first_state_and_a_repeated_one_counts_once():
    grid, rule = gg.Grid(["a.A.", "#.#.", "b.A."], wall="#"), gg.KeysAndDoors()
    best = gg.best_routes(grid, rule, [(0, 0), (2, 0), (0, 0), (1, 1)], [(2, 3), (2, 3)])
    assert (best.cost, best.count, {route.states[0] for route in best}) == (5, 2, {"a"})


def test_a_portal_of_many_cells_needs_no_edge_for_each_pair():
    grid, rule = gg.Grid(np.zeros((300, 300), int)), gg.BreakWalls(0, moves=(*gg.FOUR, gg.Portal("0")))
    upper = np.indices(grid.shape)[0] < 100
    best = gg.best_routes(grid, rule, upper, ~upper)
    assert (best.cost, best.count, next(iter(best)).steps) == (1, 30_000 * 60_000, 1)


def test_a_move_right_round_the_grid_spends_what_a_wait_does_not():
    grid = gg.Grid(["."], wrap=True, data={"wet": [[True]]})

    class Twice(gg.Rule):
        initial, moves = 0, (gg.WAIT, gg.Move(0, 1))

        def step(self, state, move, here, there):
            return min(state + 1, 2), 1

        def accepts(self, state):
            return state == 2

    assert [gg.best_routes(grid, gg.AtMost(k, Twice(), "wet")).count for k in (0, 1, 2, 50)] == [1, 3, 4, 4]


@pytest.mark.parametrize("rule", [gg.BreakWalls(0), gg.BreakWalls(10**12), gg.TurnCosts(0.1, 0), Flat(1e-3)])
def test_open_ground_has_a_binomial_number_of_routes(rule):
    best = gg.best_routes(gg.Grid(np.zeros((150, 220), int)), rule)
    assert (best.count, best.cells.all()) == (math.comb(149 + 219, 149), True)


def test_real_costs_tie_through_the_rounding_of_a_long_route_and_no_further():
    assert gg.best_routes(gg.Grid(np.zeros((60, 3000), int)), gg.Octile()).count == math.comb(2999, 59)
    for extra, count in ((0, 2), (1e-11, 1)):
        grid = gg.Grid.from_costs([[0, 0.1, 0.2], [0.3 + extra, np.nan, 0], [0, 0, 0.7]])
        one_way = gg.Raster(moves=gg.FOUR[2:], charge="entered")
        assert gg.best_routes(grid, one_way).count == count


@pytest.mark.parametrize("seed", range(10))
def test_decimal_costs_tie_as_their_whole_multiples_do(seed):
    tenths = np.random.default_rng(seed).integers(seed % 2, 4, (30, 40))
    whole, real = (
        gg.best_routes(gg.Grid.from_costs(costs), gg.Raster()) for costs in (2 * tenths, tenths / 10)
    )
    assert whole.count == real.count
    assert np.array_equal(whole.cells, real.cells)


def test_a_budget_counts_alike_whether_or_not_it_can_run_out():
    cells = noise((6, 7), 0.5, 3)
    downhill = map(set, itertools.combinations(range(11), 5))
    walls = Counter(
        sum(cells[rows := sum(at <= step for at in down), step + 1 - rows] for step in range(11)).item()
        for down in downhill
    )
    for k in (*range(min(walls), 14), 33, 10**15):
        best = gg.best_routes(gg.Grid(cells), gg.BreakWalls(k))
        assert best.count == sum(routes for entered, routes in walls.items() if entered <= k)
        assert all(route.states[-1] == len(route.broken) <= k for route in itertools.islice(best, 30))


def test_a_free_cycle_that_spends_the_budget_ends_with_it():
    free = gg.AtMost(200, Flat(0))
    assert gg.best_routes(gg.Grid(["010"]), free).count == 2**200 - 1
    free.k = 10**12
    endless = gg.best_routes(gg.Grid(["0010"]), free)
    assert (endless.count, [route.steps for route in itertools.islice(endless, 2)]) == (math.inf, [3, 5])


def test_a_free_cycle_counts_only_on_a_best_route():
    rule = gg.Terrain({".": 1, "o": 0, "S": 1, "G": 1})
    assert gg.best_routes(gg.Grid(["oo.S.G"], wall="#"), rule).count == 1
    endless = gg.best_routes(gg.Grid(["S.oo.G"], wall="#"), rule)
    assert [route.steps for route in itertools.islice(endless, 3)] == [5, 7, 9]
    assert (endless.count, repr(endless)) == (math.inf, "<BestRoutes: cost 3, endless routes>")
    with pytest.raises(gg.GridGraphError, match="islice"):
        endless.__length_hint__()


def test_a_long_route_needs_no_recursion_and_a_long_count_no_digits():
    best = gg.best_routes(
        gg.Grid(np.tile([[0, 0, 0, 1], [0, 1, 0, 0], [0, 0, 0, 1]], 30_000)), Flat(1), (0, 0), (0, 119_998)
    )
    assert repr(best) == f"<BestRoutes: cost {best.cost}>"
    assert next(iter(best)).steps == best.cost > 100_000
    assert best.count == 2**29_998
    assert repr(best).endswith("e+9030 routes>")


def test_the_cost_and_the_cells_need_no_count_and_no_graph(monkeypatch):
    monkeypatch.delattr("gridgraph.best.network.count_walks")
    monkeypatch.delattr(gg.StateGraph, "_compile")
    best = gg.best_routes(gg.Grid(["000", "010", "000"]), gg.TurnCosts())
    assert (best.cost, best.cells.sum(), len(list(best))) == (5, 8, 2)


def test_limits():
    grid = gg.Grid(["0000"])
    assert [bool(gg.best_routes(grid, Flat(1), limit=limit)) for limit in (2.9, 3)] == [False, True]
    assert gg.policy(grid, Flat(1), limit=2)[None].tolist() == [[-1, 2, 2, -1]]
    huge = gg.best_routes(grid, Flat(2**55))
    assert huge.cost == 3 * 2**55
    for ask in (lambda: huge.count, lambda: gg.policy(grid, Flat(2**55))):
        with pytest.raises(gg.GridGraphError, match="ties can no longer be told exactly"):
            ask()


def test_answers_outlive_a_change_to_the_rule_and_a_pickle():
    grid, rule = gg.Grid(["000", "000"]), Flat(1, moves=list(gg.FOUR))
    best, policy = gg.best_routes(grid, rule), gg.policy(grid, rule)
    rule.cost, rule.moves[:] = 7, gg.EIGHT
    assert pickle.loads(pickle.dumps(best)).count == best.count == 3
    assert pickle.loads(pickle.dumps(policy)).after((1, 1), None) == ((1, 2), None)
    with pytest.raises(gg.GridGraphError, match="not one of the rule's states"):
        policy.after((0, 0), "asleep")


@pytest.mark.parametrize(
    "limited",
    [
        gg.BreakWalls,
        lambda k: gg.AtMost(k, gg.TurnCosts()),
        lambda k: gg.AtMost(1, gg.AtMost(k, Flat(1)), "wet"),
    ],
)
def test_a_policy_takes_a_budget_too_large_for_layers(limited):
    grid, rule = gg.Grid(noise((5, 6), 0.7, 1), data={"wet": np.eye(5, 6, dtype=bool)}), limited(10**12)
    huge, cells = pickle.loads(pickle.dumps(gg.policy(grid, rule))), grid.legend.cells()
    node, total = ((0, 0), rule.initial), 0
    while (after := huge.after(*node)) is not None:
        (here, state), there = node, after[0]
        move = rule.moves[huge[state][here]]
        next_state, cost = rule.step(state, move, cells[grid.kinds[here]], cells[grid.kinds[there]])
        assert after == ((here[0] + move.dr, here[1] + move.dc), next_state)
        node, total = after, total + cost
    assert (node[0], total) == (grid.goal, gg.distance(grid, rule))
    assert node[1] not in list(huge)
    with pytest.raises(KeyError):
        huge["asleep"]


def test_a_policy_for_a_huge_budget_does_not_pretend_that_it_cannot_run_out(monkeypatch):
    grid = gg.Grid(["0111110"])
    policy = gg.policy(grid, gg.BreakWalls(10**6))
    assert policy[10**6 - 5][0, 0] == 2
    with pytest.raises(gg.GridGraphError, match="policy of k = 4"):
        policy[10**6 - 4]
    monkeypatch.setattr("gridgraph._util.limits.MAX_GRAPH_SIZE", 20)
    with pytest.raises(gg.GridGraphError, match="past the limit of 20"):
        gg.policy(grid, gg.BreakWalls(9))


def test_a_policy_reaches_the_goal_where_rounding_swallows_a_cost():
    grid = gg.Grid.from_costs([[1e-9] * 6 + [1e12 + 0.5]] * 2)
    policy, node = gg.policy(grid, gg.Raster(charge="entered"), (0, 6)), ((0, 0), None)
    for _ in range(6):
        node = policy.after(*node)
    assert node == ((0, 6), None)


class Timed(gg.Rule):
    """`arrive` gives the total on entering a cell, from the cost so far and the cell's number."""

    initial = 0

    def __init__(self, arrive):
        self.arrive = arrive

    def successors(self, grid, here, state, cost):
        for there in grid.neighbours(here):
            if not grid.walls[there]:
                total = self.arrive(cost, grid.data["number"][there].item())
                yield there, (state + (there[0] == 0)) % 2, total + 1  # The next one is the same step.
                yield there, (state + (there[0] == 0)) % 2, total


ARRIVING = {
    "adding": lambda cost, number: cost + 1 + number % 2,
    "waiting": lambda cost, number: max(cost, number) + 1,
    "timetable": lambda cost, number: cost + 1 + (number - cost) % 3,
    "worst step": max,
    "free": lambda cost, number: cost + number // 4,
}


def every_walk(grid, rule, goal, most_cost, most_moves):
    """Each walk's nodes and cost, found with no pruning but for the cost and the length."""
    pending = [((((0, 0), rule.initial),), 0)]
    for nodes, cost in pending:
        if nodes[-1][0] == goal:
            yield nodes, cost
        onward = sorted(rule.successors(grid, *nodes[-1], cost), key=lambda outcome: -outcome[2])
        for node, total in {(there, state): total for there, state, total in onward}.items():
            if total <= most_cost and len(nodes) <= most_moves:
                pending.append(((*nodes, node), total))


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("arriving", ARRIVING)
def test_with_successors_a_late_arrival_can_tie(arriving, seed):
    numbers = np.random.default_rng(seed).integers(0, 7, (2, 4))
    grid, rule = gg.Grid(noise((2, 4), 0.3, seed), data={"number": numbers}), Timed(ARRIVING[arriving])
    rule = rule if seed % 2 and not grid.walls.any() else gg.AtMost(2, rule)
    best = gg.best_routes(grid, rule)
    longest = 8 if best.count == math.inf else 14
    walks = dict(every_walk(grid, rule, (1, 3), best.cost, longest))
    assert set(walks.values()) == {best.cost}
    listed = list(map(nodes_of, itertools.takewhile(lambda route: route.steps <= longest, best)))
    assert sorted(listed) == sorted(walks)
    if best.count < math.inf:
        assert best.count == len(walks)
        assert set(map(tuple, np.argwhere(best.cells).tolist())) == {at for walk in walks for at, _ in walk}


@pytest.mark.parametrize("seed", seeds(60))
def test_successors_give_the_routes_of_the_same_rule_as_a_table(seed):
    puzzle = brute_force.random_puzzle(seed)

    class Literal(gg.Rule):
        initial, accepts = puzzle.model.initial, staticmethod(puzzle.model.accepts)

        def successors(self, grid, here, state, cost):
            for _, node, more in brute_force.onward(puzzle.world, puzzle.model, puzzle.moves, (here, state)):
                yield *node, cost + more

    assert_same_ties(
        gg.best_routes(puzzle.world.grid(), Literal(), puzzle.starts, puzzle.goals), Ties(puzzle)
    )


def test_successors_that_add_up_are_asked_about_each_node_only_a_few_times():
    asked = Counter()

    class Walk(gg.Rule):
        def successors(self, grid, here, state, cost):
            asked[here] += 1
            return [
                (there, state, cost + (0.1 if there[0] == here[0] else 0.7))
                for there in grid.neighbours(here)
            ]

    best = gg.best_routes(gg.Grid(np.zeros((30, 30), int)), Walk())
    assert best.count == math.comb(58, 29)
    assert max(asked.values()) <= 5


def test_what_successors_cannot_do_is_refused():
    grid = gg.Grid(["0000"], data={"number": [[0, 0, 0, 500]]})
    with pytest.raises(gg.GridGraphError, match="has successors, and so no list of moves"):
        gg.policy(grid, Timed(max))
    with pytest.raises(gg.GridGraphError, match=r"arrivals.*max_states="):
        _ = gg.best_routes(grid, Timed(ARRIVING["waiting"]), max_states=100).count
    falling = Timed(lambda cost, number: max(cost, number) + 1 if cost != 50 else 0)
    with pytest.raises(gg.GridGraphError, match=r"with cost 50, failed: the total may not fall"):
        _ = gg.best_routes(grid, falling).count


@pytest.mark.parametrize("k", [3, 10**7])
def test_the_methods_of_a_policy_agree_on_which_states_it_has(k):
    policy = gg.policy(gg.Grid(["00110"]), gg.BreakWalls(k))
    for own in (policy, policy.copy(), pickle.loads(pickle.dumps(policy))):
        for state in (0, 1, 2, k - 2, k - 1, k, k + 1, -1, "asleep", (0, 1)):
            try:
                moves = own[state]
            except KeyError:
                moves = None
            assert own.get(state) is moves
            assert (state in own) == (state in own.keys()) == (moves is not None)  # noqa: SIM118
            assert moves is None or (state, moves) in own.items()
        assert 1 in own
        assert len(own) == len(list(own)) == len(list(own.items())) == len(own.values())
