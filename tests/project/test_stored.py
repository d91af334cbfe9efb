"""What users stored with each earlier release opens whole, and what they exported keeps its numbers."""

import json
import pickle
import sys
import zipfile

import pytest
import stored
from effort import a_quarter, slow

import gridgraph as gg

CASES = {version: stored.cases_of(version) for version in (1, 2)}
STORED, FACTS = {}, {}
for version in CASES:
    with zipfile.ZipFile(stored.archive_of(version)) as archive:
        STORED[version] = pickle.loads(archive.read("objects.pickle"))
        FACTS[version] = json.loads(archive.read("facts.json"))


def each(kind):
    return [(version, name) for version in CASES for name in FACTS[version].get(kind, ())]


def unpickled(version, kind, name):
    """The object as it was pickled after use and, from version 2, also before."""
    if name == "ROS map" and sys.platform == "win32":
        pytest.skip("the pickle holds a PosixPath, which Python cannot load on Windows")
    kinds = [kind, f"fresh {kind}"] if version >= 2 else [kind]
    return [pickle.loads(STORED[version][each_kind, name]) for each_kind in kinds]


@pytest.mark.parametrize(("version", "name"), each("grids"))
def test_a_pickled_grid(version, name):
    new, facts = CASES[version].GRIDS[name](), FACTS[version]["grids"][name]
    for old in unpickled(version, "grids", name):
        assert old == new == pickle.loads(pickle.dumps(old))
        assert (type(old), hash(old), repr(old)) == (type(new), hash(new), repr(new))
        assert stored.grid_facts(old, version) == stored.grid_facts(new, version) == facts
        assert gg.cross_validate(old, gg.BreakWalls(1)).ok


@pytest.mark.parametrize(("version", "name"), each("rules"))
def test_a_pickled_rule(version, name):
    make, grid_name = CASES[version].RULES[name]
    new, grid = make(), CASES[version].GRIDS[grid_name]()
    for old in unpickled(version, "rules", name):
        assert (type(old), old.initial, old.moves) == (type(new), new.initial, new.moves)
        assert stored.rule_facts(old, grid) == stored.rule_facts(new, grid) == FACTS[version]["rules"][name]
        assert gg.shortest_path(grid, old) == gg.shortest_path(grid, new)
        assert gg.cross_validate(grid, old).ok


@pytest.mark.parametrize(("version", "name"), each("routes"))
def test_a_pickled_route(version, name):
    new, facts = CASES[version].ROUTES[name](), FACTS[version]["routes"][name]
    for old in unpickled(version, "routes", name):
        assert old == new == pickle.loads(pickle.dumps(old))
        assert (hash(old), repr(old), old._repr_html_()) == (hash(new), repr(new), new._repr_html_())
        assert stored.route_facts(old, version) == stored.route_facts(new, version) == facts


@pytest.mark.parametrize(("version", "name"), each("graphs"))
def test_an_export_keeps_its_node_numbers_and_order_of_states(version, name):
    assert stored.graph_facts(CASES[version], name) == FACTS[version]["graphs"][name]


@pytest.mark.parametrize("problem", a_quarter(CASES[1].SEEDED_TEST_SETS))
def test_a_seed_gives_the_same_test_set(problem):
    """Except for the separating inputs, which are hunted with whatever models of mistakes there are."""
    now, then = (
        {name: "separating" in name or digest for name, digest in digests.items()}
        for digests in (stored.digests_of_test_set(problem), FACTS[1]["test sets"][problem])
    )
    assert now == then


@pytest.mark.parametrize(("version", "problem"), each("tests"))
def test_a_stored_test_set_has_the_same_answers(version, problem):
    inputs, outputs = zip(*FACTS[version]["tests"][problem], strict=True)
    assert tuple(stored.run("answer", problem, given=given) for given in inputs) == outputs


@pytest.mark.parametrize(("version", "name"), each("maps"))
def test_a_map_that_the_explorer_saved(version, name):
    assert stored.saved_map_facts(*STORED[version]["maps", name]) == FACTS[version]["maps"][name]


@pytest.mark.parametrize(
    ("version", "name", "draws"),
    [case for script in each("scripts") for case in ((*script, False), slow(*script, True))],
)
def test_a_script_that_the_explorer_saved(version, name, draws):
    """A plain run stops before the script makes its view."""
    script = STORED[version]["scripts", name]
    script = script if draws else script.partition("print(route)")[0]
    assert stored.saved_script_facts(CASES[version], script, version) == FACTS[version]["scripts"][name]
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")  # The script leaves its figure open.


COUNTING = "0 1 2 3\n10 11 10 10\n"


@pytest.mark.parametrize("name", ["explored.txt", "explored (2).txt", "explored(2).txt", "explored-2.txt"])
def test_the_name_of_a_saved_map_settles_that_its_rows_are_cells(tmp_path, name):
    (tmp_path / name).write_text(COUNTING)
    assert gg.read_grid(tmp_path / name, ["11"]) == gg.Grid([[0, 1, 2, 3], [10, 11, 10, 10]], [11])


@pytest.mark.parametrize(
    ("name", "text", "wall"),
    [
        ("table.txt", COUNTING, ["11"]),
        ("explored.txt", COUNTING + "10 10\n", ["11"]),
        ("explored.txt", COUNTING.replace(" ", "  "), ["11"]),
        ("explored.txt", "0 1 2 3\n0 1 0 0\n", "1"),
        ("explored.txt", "0,1,2,3\n0,1,0,0\n", "1"),
        ("explored.txt", "010\n01\n", "1"),
        ("explored.txt", "010\n0x0\n", None),
        ("explored.txt", "", "1"),
    ],
)
def test_what_the_explorer_did_not_save_is_still_refused(tmp_path, name, text, wall):
    (tmp_path / name).write_text(text)
    with pytest.raises(gg.GridGraphError):
        gg.read_grid(tmp_path / name, wall)
