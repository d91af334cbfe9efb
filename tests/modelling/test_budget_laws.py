"""What a budget means: none of it is a wall, plenty of it is the rule alone, and a rule keeps its terms."""

import numpy as np
import pytest
from effort import seeds
from sample_rules import ENGINES, Flat, Tolls

import gridgraph as gg


class Diagonals(gg.Rule):
    """Octile, written as successors."""

    moves = gg.OCTILE

    def successors(self, grid, here, state, cost):
        for move in self.moves:
            cells = [(here[0] + dr, here[1] + dc) for dr, dc in (move, *move.clear)]
            if min(cells[0]) >= 0 and all(np.less(cells[0], grid.shape)):
                total = np.inf if any(grid.walls[cell] for cell in cells) else cost + move.length
                yield cells[0], state, total


class Push(gg.Rule):
    initial = (1, 1)  # The box.

    def successors(self, grid, here, box, cost):
        for there in grid.neighbours(here):
            beyond = (2 * there[0] - here[0], 2 * there[1] - here[1])
            if there != box and not grid.walls[there]:
                yield there, box, cost + 1
            elif there == box and beyond in grid.neighbours(box) and not grid.walls[beyond]:
                yield there, beyond, cost + 1


class Slide(gg.Rule):
    def successors(self, grid, here, state, cost):
        row, col = here
        while col + 1 < grid.shape[1] and not grid.walls[row, col + 1]:
            col += 1
        yield (row, col), state, cost + 1


class Dig(gg.Rule):
    def successors(self, grid, here, state, cost):
        for there in grid.neighbours(here):
            yield there, state, cost + (5 if grid.walls[there] else 1)


class CountsCells(gg.Rule):
    """It never asks about walls."""

    def step(self, state, move, here, there):
        return state, 1


class WeightKeepsOut(CountsCells):
    def weight(self, move, here, there):
        return np.where(there.wall, np.inf, 1)


KEEPING_OUT = [
    gg.Octile(),
    gg.TurnCosts(),
    gg.TurnCosts(moves=gg.OCTILE),
    gg.BreakWalls(0, moves=gg.SIXTEEN),
    gg.Raster(moves=gg.SIXTEEN),
    gg.combine(gg.Raster(moves=gg.OCTILE), gg.Octile()),
    gg.AtMost(2, gg.Octile(), "mud"),
    WeightKeepsOut(),
    Diagonals(),
    Push(),
]


def country(seed, wrap=False):
    draw = np.random.default_rng(seed)
    walls, river, mud = draw.random((3, 5, 6)) < [[[0.12]], [[0.3]], [[0.2]]]
    for mask in (walls, river):
        mask[0, 0] = mask[1, 1] = False
    data = {"river": river, "mud": mud, "cost": draw.integers(1, 9, walls.shape)}
    return gg.Grid(walls, data=data, wrap=wrap)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("rule", KEEPING_OUT, ids=repr)
def test_no_budget_on_a_mask_is_walls_there_and_a_huge_one_is_the_rule_alone(rule, seed):
    grid = country(seed, wrap=seed % 3 == 2)
    walled = gg.Grid(grid, wall=grid.walls | grid.data["river"])
    for k, expected in ((0, gg.distance_field(walled, rule)), (10**9, gg.distance_field(grid, rule))):
        np.testing.assert_allclose(gg.distance_field(grid, gg.AtMost(k, rule, "river")), expected)
        route = gg.shortest_path(grid, gg.AtMost(k, rule, "river"))
        assert (route.cost if route else np.inf) == pytest.approx(expected[grid.goal])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("rule", [*KEEPING_OUT, Tolls(), gg.BreakWalls(2), Dig()], ids=repr)
def test_no_budget_of_walls_is_the_rule_kept_out_of_them(rule, seed):
    grid = country(seed)
    field = gg.distance_field(grid, gg.AtMost(0, rule))
    expected = gg.distance_field(grid, rule if rule in KEEPING_OUT else gg.BreakWalls(0))
    np.testing.assert_allclose(field, expected)


@pytest.mark.parametrize("seed", seeds(4))
@pytest.mark.parametrize("entering", ["wall", "river"])
def test_step_and_successors_spend_alike(entering, seed):
    grid = country(seed)
    for k in (1, 2):
        by_step, by_successors = (gg.AtMost(k, rule, entering) for rule in (gg.Octile(), Diagonals()))
        np.testing.assert_allclose(gg.distance_field(grid, by_step), gg.distance_field(grid, by_successors))
        assert gg.cross_validate(grid, by_step).ok
        assert gg.cross_validate(grid, by_successors).ok


@pytest.mark.parametrize("engine", ENGINES)
def test_a_diagonal_between_two_cells_of_the_mask_spends_one(engine):
    grid = gg.Grid(["..", ".."], data={"river": [[False, True], [True, False]]})
    assert gg.distance(grid, gg.AtMost(0, gg.Octile(), "river"), engine=engine) is None
    route = gg.shortest_path(grid, gg.AtMost(1, gg.Octile(), "river"), engine=engine)
    assert (route.steps, route.states, route.grid) == (1, ((0, None), (1, None)), grid)


@pytest.mark.parametrize("seed", range(4))
def test_every_call_charges_for_passing_over_the_mask(seed):
    grid, rule = country(seed), gg.Raster(moves=gg.SIXTEEN)
    curve = gg.tradeoff(grid, rule=rule, entering="river")
    for spent, cost in curve:
        limited = gg.AtMost(spent, rule, "river")
        assert gg.distance(grid, limited, engine="scipy") == pytest.approx(cost)
        assert gg.distance_many([grid], gg.transition_table(grid, limited)) == pytest.approx([cost])
        assert gg.distance_pairs(grid, limited, [(0, 0)], [grid.goal]) == pytest.approx([cost])
        assert gg.cost_to_go(grid, limited)[0, None][0, 0] == pytest.approx(cost)
        assert {route.states[-1][0] for route in gg.best_routes(grid, limited)} == {spent}
    assert [point.route().states[-1][0] for point in curve] == [spent for spent, _ in curve]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "rule", [gg.FewestWalls(), gg.DayAndNight(3), gg.BreakWalls(1), Tolls(), Dig()], ids=repr
)
def test_a_rule_that_enters_walls_keeps_its_own_terms(rule, seed):
    grid = gg.Grid(country(seed).data["river"])
    assert np.array_equal(gg.distance_field(grid, gg.AtMost(99, rule)), gg.distance_field(grid, rule))
    assert gg.distance(gg.Grid(["0101010"]), gg.AtMost(2, rule)) is None


def test_a_rule_that_calls_a_budget_itself_gets_the_same_answers():
    inner = gg.AtMost(2, gg.FewestWalls()), gg.AtMost(2, Flat(1))
    for rule, expected in zip(inner, (2, 3), strict=True):
        by_hand = type("ByHand", (gg.Rule,), {"initial": rule.initial, "step": rule.step})()
        assert gg.distance(gg.Grid(["0110"]), by_hand) == expected


def test_walls_are_opened_only_for_the_parts_that_keep_out():
    rule = gg.AtMost(2, gg.combine(gg.FewestWalls(), Flat(10)))
    assert gg.distance(gg.Grid(["0110"]), rule) == 32
    assert gg.distance(gg.Grid(["0110"]), gg.AtMost(2, WeightKeepsOut())) == 6


@pytest.mark.parametrize("entering", ["wall", "river"])
def test_a_move_that_stops_at_the_counted_cells_is_refused(entering):
    cells = np.array([[0, 0, 1, 1, 0, 0]])
    grid = gg.Grid(cells * (entering == "wall"), data={"river": cells == 1})
    with pytest.raises(gg.GridGraphError, match=r"Slide moves to \(0, 1\) only while .* own state"):
        gg.distance(grid, gg.AtMost(1, Slide(), entering))


@pytest.mark.parametrize("entering", [gg.BreakWalls(1), gg.FewestWalls(), Tolls(), gg.AtMost(1, Flat(1))])
def test_combine_refuses_a_part_that_could_never_enter_its_walls(entering):
    with pytest.raises(gg.GridGraphError, match=r"write AtMost\(k, TurnCosts\("):
        gg.distance(gg.Grid(["010"]), gg.combine(entering, gg.TurnCosts()))
    assert gg.distance(gg.Grid(["010"]), gg.combine(entering, gg.AtMost(1, gg.TurnCosts()))) > 2


def test_combine_takes_a_part_that_leaves_walls_to_the_others():
    assert gg.distance(gg.Grid(["010", "000"]), gg.combine(CountsCells(), Flat(1)), goal=(0, 2)) == 8


def test_combine_sees_a_price_for_walls_in_a_weight():
    priced = type("Priced", (CountsCells,), {"weight": lambda self, move, here, there: 9 * there.wall})()
    with pytest.raises(gg.GridGraphError, match="could never enter a wall"):
        gg.distance(gg.Grid(["010"]), gg.combine(priced, gg.TurnCosts()))


def test_a_budget_that_could_not_mean_what_it_says_is_refused():
    class BySymbol(gg.Rule):
        def step(self, state, move, here, there):
            return None if there.symbol == "#" else (state, 1)

    class Leans(gg.Rule):
        moves = (*gg.FOUR, gg.Move(0, 0, name="lean", look=(0, 1)))

        def step(self, state, move, here, there):
            return (state, 1) if there.wall == (move.name == "lean") else None

    grid = gg.Grid([".#."], data={"river": [[False, False, True]]})
    with pytest.raises(gg.GridGraphError, match=r"test there\.wall"):
        gg.tradeoff(grid, rule=BySymbol())
    with pytest.raises(gg.GridGraphError, match="whether it may stop at river"):
        gg.distance(grid, gg.AtMost(0, Leans(), "river"))
    assert gg.distance(grid, gg.AtMost(1, gg.BreakWalls(0, unbreakable="#"))) is None
