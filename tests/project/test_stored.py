"""What users stored with version 0.1.0 opens whole, and what they exported keeps its numbers."""

import json
import pickle
import zipfile
from pathlib import Path

import pytest
import stored
from effort import a_quarter

import gridgraph as gg

with zipfile.ZipFile(Path(__file__).with_name("stored-0.1.0.zip")) as archive:
    PICKLES = pickle.loads(archive.read("objects.pickle"))
    FACTS = json.loads(archive.read("facts.json"))


@pytest.mark.parametrize("name", stored.GRIDS)
def test_a_pickled_grid(name):
    old, new = pickle.loads(PICKLES["grids", name]), stored.GRIDS[name]()
    assert old == new == pickle.loads(pickle.dumps(old))
    assert (hash(old), repr(old)) == (hash(new), repr(new))
    assert stored.grid_facts(old) == stored.grid_facts(new) == FACTS["grids"][name]
    assert gg.cross_validate(old, gg.BreakWalls(1)).ok


@pytest.mark.parametrize("name", stored.RULES)
def test_a_pickled_rule(name):
    make, grid_name = stored.RULES[name]
    old, new, grid = pickle.loads(PICKLES["rules", name]), make(), stored.GRIDS[grid_name]()
    assert (type(old), old.initial, old.moves) == (type(new), new.initial, new.moves)
    assert stored.rule_facts(old, grid) == stored.rule_facts(new, grid) == FACTS["rules"][name]
    assert gg.shortest_path(grid, old) == gg.shortest_path(grid, new)
    assert gg.cross_validate(grid, old).ok


@pytest.mark.parametrize("name", stored.ROUTES)
def test_a_pickled_route(name):
    old, new = pickle.loads(PICKLES["routes", name]), stored.ROUTES[name]()
    assert old == new == pickle.loads(pickle.dumps(old))
    assert (hash(old), repr(old), old._repr_html_()) == (hash(new), repr(new), new._repr_html_())
    assert stored.route_facts(old) == stored.route_facts(new) == FACTS["routes"][name]


@pytest.mark.parametrize("name", stored.GRAPHS)
def test_an_export_keeps_its_node_numbers_and_order_of_states(name):
    assert stored.graph_facts(name) == FACTS["graphs"][name]


@pytest.mark.parametrize("problem", a_quarter(stored.TEST_SETS))
def test_a_seed_gives_the_same_test_set(problem):
    """Except for the separating inputs, which are hunted with whatever models of mistakes there are."""
    now, then = (
        {name: "separating" in name or digest for name, digest in digests.items()}
        for digests in (stored.digests_of_test_set(problem), FACTS["test sets"][problem])
    )
    assert now == then
