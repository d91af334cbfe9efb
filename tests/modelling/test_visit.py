"""Visit agrees with a naive search that has a layer for each set of places, however it is solved."""

import heapq
import itertools
import json
import math
import pickle
import random

import numpy as np
import pytest
from brute_force import at_most, onward, random_puzzle
from effort import seeds

import gridgraph as gg
from gridgraph.engines import held_karp, tours
from gridgraph.engines.query import TourQuery
from gridgraph.errors import InputError, LimitError
from gridgraph.machines.draft import Draft

WALK = gg.BreakWalls(0)
ENGINES = ("native", "scipy", "networkx")


def refuse_tables_of_sets(monkeypatch):
    real = Draft._go_on

    def go_on(draft):
        if draft.errands:
            raise LimitError("no table")
        return real(draft)

    monkeypatch.setattr(Draft, "_go_on", go_on)


def layered(puzzle, places, model=None):
    """The least (cost, moves) of each (position, places visited, state)."""
    model, best, order, exits = model or puzzle.model, {}, itertools.count(), {}
    heap = [(0, 0, next(order), (at, places & {at}, model.initial)) for at in puzzle.starts]
    while heap:
        cost, steps, _, node = heapq.heappop(heap)
        if node not in best:
            best[node], (at, visited, state) = (cost, steps), node
            if (at, state) not in exits:
                exits[at, state] = list(onward(puzzle.world, model, puzzle.moves, (at, state)))
            for _, (there, after), more in exits[at, state]:
                head = there, visited | (places & {there}), after
                heapq.heappush(heap, (cost + more, steps + 1, next(order), head))
    return best


def random_errands(seed, depth):
    puzzle, draw = random_puzzle(seed, sides=(2, 5), depth=depth), random.Random(seed)
    cells = list(np.ndindex(puzzle.world.symbols.shape))
    likely = [at for at, _ in puzzle.reached()] * 20 + cells
    places = frozenset(draw.choices(likely, k=draw.randint(0, 4)))
    return puzzle, places, draw.choice([None, None, draw.randint(0, len(places) + 1)])


def expected_field(puzzle, reached, needed, model):
    field = np.full(puzzle.world.symbols.shape, np.inf)
    for (at, visited, state), (cost, _) in reached.items():
        if len(visited) >= needed and model.accepts(state):
            field[at] = min(field[at], cost)
    return field


def assert_walks(puzzle, places, route):
    nodes = list(zip(map(tuple, route.path.tolist()), route.states, strict=True))
    assert nodes[0][0] in puzzle.starts and nodes[-1][0] in puzzle.goals
    assert nodes[0][1] == (places & {nodes[0][0]}, puzzle.model.initial)
    total = 0
    for ((at, (visited, state)), (there, after)), made in zip(
        itertools.pairwise(nodes), route.moves, strict=True
    ):
        assert after[0] == visited | (places & {there})
        exits = onward(puzzle.world, puzzle.model, [made], (at, state))
        total += min(cost for _, head, cost in exits if head == (there, after[1]))
    assert total == pytest.approx(route.cost)


@pytest.mark.parametrize("seed", seeds(160))
def test_any_rule_on_any_shape(seed, monkeypatch):
    puzzle, places, at_least = random_errands(seed, depth=seed % 3 // 2)
    if seed % 2:
        refuse_tables_of_sets(monkeypatch)
    needed = len(places) if at_least is None else at_least
    reached = layered(puzzle, places)
    field = expected_field(puzzle, reached, needed, puzzle.model)
    best = min(field[goal] for goal in puzzle.goals)
    grid, rule = puzzle.world.grid(), gg.Visit(sorted(places), puzzle.model.rule, at_least=at_least)
    question, engine = (grid, rule, puzzle.starts, puzzle.goals), ENGINES[seed // 6 % 3]

    assert gg.distance_field(*question[:3], engine=engine) == pytest.approx(field)
    within = np.where(field <= 6.01, field, np.inf)
    assert gg.distance_field(*question[:3], limit=6.01, engine=engine) == pytest.approx(within)
    assert gg.cross_validate(*question).faults == ()
    cost, route = gg.distance(*question, engine=engine), gg.shortest_path(*question, engine=engine)
    if best == math.inf:
        assert cost is route is None
        return
    assert cost == pytest.approx(best) and route.cost == pytest.approx(best)
    assert gg.distance(*question, limit=cost, engine=engine) == pytest.approx(best)
    assert best < 0.1 or gg.shortest_path(*question, limit=best - 0.1, engine=engine) is None
    assert_walks(puzzle, places, route)
    assert len(route.states[-1][0]) >= needed


@pytest.mark.parametrize("seed", seeds(60))
def test_inside_a_budget(seed):
    drawn = (random_errands(each, depth=0) for each in itertools.count(100 * seed))
    puzzle, places, _ = next(each for each in drawn if not any(move.look for move in each[0].moves))
    k, entering = seed % 3, ("wall", "wet")[seed % 2]
    model = at_most(k, puzzle.model, entering)
    field = expected_field(puzzle, layered(puzzle, places, model), len(places), model)
    grid, rule = puzzle.world.grid(), gg.AtMost(k, gg.Visit(sorted(places), puzzle.model.rule), entering)
    assert gg.distance_field(grid, rule, puzzle.starts) == pytest.approx(field)
    assert gg.cross_validate(grid, rule, puzzle.starts, puzzle.goals).faults == ()


class Steps(gg.Rule):
    def successors(self, grid, here, state, cost):
        return ((there, state, cost + 1) for there in grid.neighbours(here) if not grid.walls[there])


class Tabulated(gg.Visit):
    """It has an `accepts` of its own, and so is never solved by legs."""

    def accepts(self, state):
        return super().accepts(state)


def scattered(seed, side, places, density=0.2):
    draw = np.random.default_rng(seed)
    cells = np.where(draw.random((side, side)) < density, "#", ".")
    cells.flat[draw.choice(side * side, places + 2, replace=False)] = ["S", "G", *"*" * places]
    return gg.Grid(cells, wall="#")


@pytest.mark.parametrize("seed", seeds(16))
@pytest.mark.parametrize(
    "inner", [WALK, gg.FewestWalls(), gg.Octile(), gg.BreakWalls(0, moves=gg.EIGHT)], ids=repr
)
def test_legs_choose_as_the_table_does_even_with_places_in_walls(inner, seed):
    grid = scattered(seed, 9, 3)
    places = [*np.argwhere(grid.mask("*")).tolist(), *np.argwhere(grid.walls)[: seed % 3].tolist()]
    by_legs, by_table = gg.Visit(places, inner), Tabulated(places, inner)
    assert isinstance(tours.quickest_query(grid, by_legs), TourQuery)
    assert gg.distance_field(grid, by_legs) == pytest.approx(gg.distance_field(grid, by_table))
    routes = gg.shortest_path(grid, by_legs), gg.shortest_path(grid, by_table)
    sizes = [
        route and (route.cost, route.steps, sum(move.length for move in route.moves)) for route in routes
    ]
    assert sizes[0] == pytest.approx(sizes[1])


@pytest.mark.parametrize("seed", seeds(8))
def test_successors_nest_as_step_does(seed):
    grid = scattered(seed, 4, 2, density=0.35)
    expected = gg.distance(grid, gg.Visit("*", gg.BreakWalls(1)))
    for rule in (gg.Visit("*", gg.AtMost(1, Steps())), gg.AtMost(1, gg.Visit("*", Steps()))):
        report = gg.cross_validate(grid, rule)
        assert (report.faults, report.answer) == ((), expected)
    curves = [gg.tradeoff(grid, rule=gg.Visit("*", inner)) for inner in (WALK, Steps())]
    assert curves[0] == curves[1]


@pytest.mark.parametrize("inner", [WALK, gg.BreakWalls(1), Steps()], ids=repr)
def test_each_way_to_name_places(inner):
    plain = gg.Grid(["a.S.b.a"], wall="#")
    grid = gg.Grid(plain, data={"shops": plain.mask("a")})
    for places in ("a", "a,b", ["a", "b"], "shops", plain.mask("a"), [(0, 0), (0, 6), (0, 0)], gg.ANYWHERE):
        assert gg.distance(grid, gg.Visit(places, inner), goal=gg.ANYWHERE) == 8
        assert gg.distance(grid, gg.Visit(places, inner), goal="S") == 12
    for nothing_new in ("S", (0, 2), [], grid.mask("z")):
        assert gg.distance(grid, gg.Visit(nothing_new, inner), goal="b") == 2
    assert gg.distance(grid, gg.Visit("b", gg.Visit((0, 0), inner)), goal="S") == 8


def test_a_key_is_fetched_for_a_place_behind_its_door():
    grid = gg.Grid(["a.S.A*"], wall="#")
    route = gg.shortest_path(grid, gg.Visit("*", gg.KeysAndDoors()), goal="S")
    assert (route.cost, route.states[-1]) == (10, ({(0, 5)}, "a"))


def test_a_state_with_too_many_places_for_a_table():
    grid = gg.Grid(["S" + "*" * 20 + "#G"], wall="#")
    route = gg.shortest_path(grid, gg.Visit("*", gg.BreakWalls(1)))
    assert (route.cost, len(route.states[-1][0]), route.states[-1][1]) == (22, 20, 1)
    assert gg.distance(grid, gg.AtMost(1, gg.Visit("*", WALK))) == 22
    with pytest.raises(LimitError, match="each place doubles"):
        gg.state_graph(grid, gg.Visit("*", WALK))


@pytest.mark.parametrize("price", [2**23 + 1, 2**51 + 1, 2**55 + 1])
def test_whole_costs_are_exact(price):
    grid, rule = gg.Grid(["*.S..*"], wall="#"), gg.Visit("*", gg.Terrain(dict.fromkeys("*.S", price)))
    cost = gg.distance(grid, rule, goal=gg.ANYWHERE)
    assert type(cost) is int and cost == gg.shortest_path(grid, rule, goal=gg.ANYWHERE).cost == 7 * price
    assert gg.distance(grid, rule, goal=gg.ANYWHERE, limit=7 * price - 1) is None


@pytest.mark.parametrize(
    ("places", "error", "message"),
    [
        ("x", InputError, "the map has only"),
        ("*,x", InputError, "'x'.*the map has only"),
        ("height", InputError, "name numbers"),
        ("a", InputError, "both a symbol and a name"),
        ([(9, 9)], InputError, "off the"),
        (".", LimitError, "30 places to visit is past the limit of 22"),
    ],
)
def test_bad_places_are_refused(places, error, message):
    grid = gg.Grid(
        ["*a" + "." * 30], wall="#", data={"height": np.ones((1, 32)), "a": np.ones((1, 32), bool)}
    )
    for inner in (WALK, Steps()):
        with pytest.raises(error, match=message):
            gg.distance(grid, gg.Visit(places, inner))


def test_questions_about_every_map_take_a_symbol_and_refuse_positions():
    assert gg.examine(gg.Visit("*", WALK), gg.Grid(["S*G"], wall="#")).parts[0].verdict == "needed"
    with pytest.raises(gg.GridGraphError, match="belong to one"):
        gg.examine(gg.Visit([(0, 1)], WALK))


def test_the_calls_that_list_states():
    grid, rule = gg.Grid(["*SG"], wall="#"), gg.Visit("*", WALK)
    done = frozenset({(0, 0)}), 0
    assert gg.state_fields(grid, rule)[done].tolist() == [[1, 2, 3]]
    assert gg.cost_to_go(grid, rule)[frozenset(), 0][0, 1] == 3
    assert gg.best_routes(grid, rule).count == 1
    table = gg.transition_table(grid, rule)
    assert gg.distance(grid, table) == 3 and "visited (0, 0)" in repr(table)
    for other in ("SG*", "*SG*"):
        with pytest.raises(InputError, match="table was made for"):
            gg.distance(gg.Grid([other], wall="#"), table)


@pytest.mark.parametrize("inner", [WALK, gg.BreakWalls(1), Steps()], ids=repr)
def test_batches_and_pickles(inner):
    grids, rule = [scattered(seed, 5, 1 + seed % 2) for seed in range(6)], gg.Visit("*", inner)
    alone = [gg.distance(grid, rule) or math.inf for grid in grids]
    assert gg.distance_many(grids, pickle.loads(pickle.dumps(rule))).tolist() == alone
    assert gg.distance_many(np.array([grid.to_array() for grid in grids]), rule, wall="#").tolist() == alone

    grid, cells = grids[1], np.argwhere(~grids[1].walls)
    pairs = gg.distance_pairs(grid, rule, [grid.start] * len(cells), cells)
    assert pairs.tolist() == gg.distance_field(grid, rule)[~grid.walls].tolist()
    route = gg.shortest_path(grid, rule)
    copy = pickle.loads(pickle.dumps(route))
    assert (copy, copy.moves) == (route, route.moves)
    assert gg.distance(route.grid, gg.transition_table(grid, WALK)) == gg.distance(grid, WALK)


def test_cross_validation_catches_a_wrong_order(monkeypatch):
    grid, rule = gg.Grid(["*.S...*"], wall="#"), gg.Visit("*", WALK)
    ending_at = held_karp.HeldKarp.ending_at
    monkeypatch.setattr(held_karp.HeldKarp, "ending_at", lambda self: ending_at(self) + np.array([0, np.inf]))
    assert "the certified legs give 8" in gg.cross_validate(grid, rule, goal=gg.ANYWHERE).faults[0]


def test_eighteen_places_on_a_large_map():
    cells = np.full((300, 300), ".")
    cells[0, 10:280:30] = cells[-1, 10:280:30] = "*"
    route = gg.shortest_path(gg.Grid(cells, wall="#"), gg.Visit("*", WALK), (0, 0), (0, 0))
    assert route.cost == route.steps == 2 * (250 + 299) and len(route.states[-1][0]) == 18


def boj_4991(text):
    grid = gg.Grid(text.splitlines()[1:-1], wall="x")
    return gg.distance(grid, gg.Visit(grid.mask("*"), WALK), "o", gg.ANYWHERE)


def atcoder_abc301_e(text):
    header, *rows = text.splitlines()
    grid, most = gg.Grid(rows, wall="#"), int(header.split()[2])
    rules = (gg.Visit(grid.mask("o"), WALK, at_least=count) for count in itertools.count())
    return next(n for n, rule in enumerate(rules) if gg.distance(grid, rule, limit=most) is None) - 1


def leetcode_3568(text):
    rows, energy = map(json.loads, text.splitlines())
    grid = gg.Grid(rows, wall="X")
    tiring = gg.AtMost(energy, WALK, spending=lambda *_: 1, refilling=lambda *move: move[-1].symbol == "R")
    return gg.distance(grid, gg.Visit(grid.mask("L"), tiring), "S", gg.ANYWHERE)


@pytest.mark.parametrize("seed", seeds(40))
def test_around_a_budget_that_refills(seed, monkeypatch):
    if seed % 2:
        refuse_tables_of_sets(monkeypatch)
    draw = random.Random(seed)
    cells, energy = ["S", *draw.choices(".LRX", (4, 2, 2, 1), k=11)], draw.randint(2, 5)
    rows = ["".join(cells[first : first + 4]) for first in (0, 4, 8)]
    litter = frozenset(divmod(at, 4) for at, cell in enumerate(cells) if cell == "L")
    steps, pending = {((0, 0), litter, energy): 0}, [((0, 0), litter, energy)]
    for node in pending:
        (row, col), left, fuel = node
        for at in ((row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)):
            if fuel and 0 <= at[0] < 3 and 0 <= at[1] < 4 and (cell := rows[at[0]][at[1]]) != "X":
                after = at, left - {at}, energy if cell == "R" else fuel - 1
                if after not in steps:
                    steps[after] = steps[node] + 1
                    pending.append(after)
    expected = min((cost for (_, left, _), cost in steps.items() if not left), default=None)
    assert leetcode_3568(f"{json.dumps(rows)}\n{energy}") == expected


@pytest.mark.parametrize("seed", seeds(8))
@pytest.mark.parametrize("counted", [{"entering": "risk"}, {"crossing": "river"}], ids=str)
def test_a_budget_gives_the_same_inside_and_around(counted, seed, monkeypatch):
    draw = np.random.default_rng(seed)
    data = {"risk": draw.integers(0, 3, (5, 5)), "river": draw.random((5, 5)) < 0.5}
    grid, k = gg.Grid(scattered(seed, 5, 3, density=0.1), data=data), 8 if "entering" in counted else 2
    king = gg.BreakWalls(0, moves=gg.EIGHT)
    inside, around = (
        gg.Visit("*", gg.AtMost(k, king, **counted)),
        gg.AtMost(k, gg.Visit("*", king), **counted),
    )
    reports = [gg.cross_validate(grid, rule) for rule in (inside, around)]
    assert [report.faults for report in reports] == [(), ()]
    refuse_tables_of_sets(monkeypatch)
    assert reports[0].answer == reports[1].answer == gg.distance(grid, inside)


def test_a_budget_around_it_can_read_the_places_visited():
    grid = gg.Grid(["*.S...*"], wall="#")
    laden = [gg.AtMost(k, gg.Visit("*", WALK), spending=lambda state, *_: len(state[0])) for k in (5, 6)]
    assert [gg.distance(grid, rule, goal=gg.ANYWHERE) for rule in laden] == [None, 8]


@pytest.mark.parametrize(
    ("name", "solve"),
    [("boj-4991", boj_4991), ("atcoder-abc301-e", atcoder_abc301_e), ("leetcode-3568", leetcode_3568)],
)
def test_judge_problems(shared, name, solve):
    lines = (shared / "data" / "harder_puzzles.jsonl").read_text().splitlines()
    puzzle = next(puzzle for puzzle in map(json.loads, lines) if puzzle["id"] == name)
    assert solve(puzzle["input"]) == puzzle["answer"]


def test_as_many_places_as_time_allows():
    answers = [atcoder_abc301_e(f"1 7 {most}\no.SoG.o") for most in (1, 2, 5, 6, 9, 10, 99)]
    assert answers == [-1, 1, 1, 2, 2, 3, 3]
