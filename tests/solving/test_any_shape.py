"""Random rules on random shapes: every engine and kernel must agree with a brute force."""

import math
from unittest import mock

import brute_force
import numpy as np
import pytest
from effort import examples
from hypothesis import assume, given
from hypothesis import strategies as st

import gridgraph as gg
from gridgraph.engines import engine_for
from gridgraph.engines.native import labels, thresholds
from gridgraph.engines.native.engine import NativeEngine, forced_kernels
from gridgraph.engines.query import query_for

puzzles = st.builds(brute_force.random_puzzle, st.integers(0, 2**32), st.booleans())


def everyone(query, question):
    return [
        *(forced for _, forced in forced_kernels(query, question)),
        *(engine_for(name, query) for name in ("native", "scipy", "networkx")),
    ]


@examples(250)
@given(puzzles)
def test_costs_routes_and_fields(puzzle):
    grid, reached = puzzle.world.grid(), puzzle.reached()
    query, best = query_for(grid, puzzle.model.rule, puzzle.starts, puzzle.goals), puzzle.best(reached)
    for engine in everyone(query, "distance"):
        assert engine.distance() == (best and best[0]), engine
    for engine in everyone(query, "route"):
        route = engine.route()
        assert (route and route.cost) == (best and best[0]), engine
        if route and query.has_free_moves:
            assert route.steps == best[1], engine
        if route:
            assert replayed_cost(puzzle, route) == route.cost, engine
    field = np.full(grid.shape, np.inf)
    for (position, state), (cost, _) in reached.items():
        if puzzle.model.accepts(state):
            field[position] = min(field[position], cost)
    for engine in everyone(query, "field"):
        np.testing.assert_array_equal(engine.field(), field, repr(engine))


def replayed_cost(puzzle, route):
    nodes = list(zip(map(tuple, route.path.tolist()), route.states, strict=True))
    total = 0
    for tail, taken, head in zip(nodes[:-1], route.moves, nodes[1:], strict=True):
        choices = brute_force.onward(puzzle.world, puzzle.model, [taken], tail)
        total += {after: cost for _, after, cost in choices}[head]
    return total


@examples(120)
@given(puzzles)
def test_the_fields_of_each_state_in_both_directions(puzzle):
    grid, reached = puzzle.world.grid(), puzzle.reached()
    query = query_for(grid, puzzle.model.rule, puzzle.starts, puzzle.goals).with_every_state()
    states = query.states
    fields = np.full((len(states), *grid.shape), np.inf)
    for (position, state), (cost, _) in reached.items():
        fields[states.index(state)][position] = cost
    for engine in everyone(query, "state_fields"):
        np.testing.assert_array_equal(engine.state_fields(), fields, repr(engine))
    first, *others = (engine.cost_to_go() for engine in everyone(query, "cost_to_go"))
    for other in others:
        np.testing.assert_array_equal(other, first)
    best = puzzle.best(reached)
    assert min(first[0][start] for start in puzzle.starts) == (best[0] if best else math.inf)


@examples(150)
@given(puzzles, st.none() | st.integers(0, 9))
def test_cross_validation_holds(puzzle, limit):
    report = gg.cross_validate(
        puzzle.world.grid(), puzzle.model.rule, puzzle.starts, puzzle.goals, limit=limit
    )
    assert report.ok, report
    best = puzzle.best(puzzle.reached())
    assert report.answer == (best[0] if best and (limit is None or best[0] <= limit) else None)


@examples(120)
@given(puzzles, st.sampled_from(["wall", "wet"]), st.integers(0, 4))
def test_the_curve_has_each_budget_that_helps(puzzle, entering, most):
    grid, asked = puzzle.world.grid(), {"rule": puzzle.model.rule, "entering": entering, "most": most}
    if any(move.name == "slide" and move.looks_away for move in puzzle.moves):
        with pytest.raises(gg.GridGraphError, match="looks at another cell"):
            gg.tradeoff(grid, puzzle.starts, puzzle.goals, **asked)
        return
    expected = []
    for k in range(most + 1):
        limited = puzzle._replace(model=brute_force.at_most(k, puzzle.model, entering))
        best = limited.best(limited.reached())
        if best and (not expected or best[0] < expected[-1][1]):
            expected.append((k, best[0]))
    try:
        curve = gg.tradeoff(grid, puzzle.starts, puzzle.goals, **asked)
    except gg.GridGraphError as error:
        # A drawn rule may happen to stop only at walls, and a budget on a mask is then refused.
        assume(not (entering == "wet" and "only if it sees a wall" in str(error)))
        raise
    assert curve == expected
    assert [(point.route().states[-1][0], point.route().cost) for point in curve] == expected


@pytest.mark.slow
@examples(300)
@given(
    st.integers(0, 2**32), st.integers(1, 6), st.sampled_from(["wall", "wet"]), st.none() | st.integers(0, 30)
)
def test_tolls_never_change_the_answer(seed, k, entering, limit):
    """A budget's search turns to tolls only when it is long, so here it is made to at once."""
    puzzle = brute_force.random_puzzle(seed, plain=seed % 2, sides=(8, 12), depth=0)
    assume(not any(move.name in ("slide", "peek") for move in puzzle.moves))
    puzzle = puzzle._replace(model=brute_force.at_most(k, puzzle.model, entering))
    best = puzzle.best(puzzle.reached())
    best = best if best and (limit is None or best[0] <= limit) else None
    query = query_for(puzzle.world.grid(), puzzle.model.rule, puzzle.starts, puzzle.goals, limit)
    with mock.patch.multiple(thresholds, FIRST_LABELS=0, NODES_PER_FIRST_LABEL=10**9):
        engine = NativeEngine(query, forced=labels.LabelKernel)
        cost, route = engine.distance(), engine.route()
    assert cost == (route and route.cost) == (best and pytest.approx(best[0], rel=1e-12))
    if route:
        assert replayed_cost(puzzle, route) == best[0]
        assert not query.has_free_moves or route.steps == best[1]
