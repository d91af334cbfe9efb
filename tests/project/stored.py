"""The facts about what users store, and a script that writes both with whichever gridgraph is installed.

`python stored.py VERSION` writes stored-VERSION.zip from the cases in stored_VERSION.py. Run it only under
the commit that those cases name, since the point is to keep what the code of that time wrote.
"""

import contextlib
import copy
import hashlib
import importlib
import json
import pickle
import shlex
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import numpy as np
from click.testing import CliRunner

import gridgraph as gg
from gridgraph.cli import main

RULE_PATH = "RULE_PATH"  # In a saved script, it stands for the absolute path of the rule file.


def cases_of(version):
    return importlib.import_module(f"stored_{version}")


def archive_of(version):
    return Path(__file__).with_name(f"stored-{version}.zip")


def grid_facts(grid, version):
    field = gg.distance_field(grid, gg.BreakWalls(1, moves=gg.SIX if len(grid.shape) == 3 else gg.FOUR))
    symbols = [grid.symbol(*position) for position in np.ndindex(grid.shape)]
    facts = grid.shape, symbols, grid.walls.tolist(), grid.start, grid.goal, field.tolist()
    if version >= 2:
        facts += grid.wrap, {name: (array.dtype.name, array.tolist()) for name, array in grid.data.items()}
    if hasattr(grid, "resolution"):
        metres = np.round(grid.to_metres(1, 2), 9).tolist()
        facts += grid.resolution, grid.origin, grid.image.name, metres, grid.to_cell(*metres)
    return repr(facts)


def rule_facts(rule, grid):
    """A copy is used, to show that the rule can be stored again."""
    fields = gg.state_fields(grid, copy.deepcopy(rule))
    return repr({state: field.round(9).tolist() for state, field in fields.items()})


def route_facts(route, version):
    facts = route.cost, route.steps, route.path.tolist(), route.states, route.broken.tolist()
    if version >= 2:
        entered = {name: cells.tolist() for name, cells in route.entered.items()}
        facts += route.moves, route.offsets.tolist(), route.takes_portal.tolist(), entered
    return repr(facts)


def graph_facts(cases, name):
    """The order of the states, and the exported edges by node number."""
    make_rule, grid = cases.GRAPHS[name]
    graph = gg.state_graph(cases.GRIDS[grid](), make_rule())
    with tempfile.TemporaryDirectory() as folder:
        graph.write(path := Path(folder, "graph.mtx"))
        size, *edges = (line.split() for line in path.read_text().splitlines() if not line.startswith("%"))
    edges = sorted((int(tail), int(head), round(float(cost), 9)) for tail, head, cost in edges)
    return repr((list(graph.states), size, edges))


def files_of_test_set(problem):
    with tempfile.TemporaryDirectory() as folder:
        arguments = "generate", problem, "--out", folder, "--count", "22", "--seed", "7"
        subprocess.run([sys.executable, "-m", "gridgraph", *arguments], check=True, capture_output=True)
        return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def digests_of_test_set(problem):
    return {
        name: hashlib.sha256(content).hexdigest()[:8] for name, content in files_of_test_set(problem).items()
    }


def _small_tests(problem):
    """The input and the expected output of each."""
    files = files_of_test_set(problem)
    inputs = sorted(name for name in files if name.endswith(".in") and len(files[name]) < 3000)
    return [(files[name].decode(), files[name.removesuffix("in") + "out"].decode()) for name in inputs]


def saved_map_facts(content, note):
    """The ends and the edges that the map has, under the options that the explorer's note gives for it."""
    name, *options = shlex.split(note.splitlines()[0].partition("gridgraph explore")[2])
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path(name).write_bytes(content)
        answer = json.loads(run("solve", name, *options, "--json"))
        run("export", name, "graph.mtx", *options)
        lines = [line.split() for line in Path("graph.mtx").read_text().splitlines() if line[0] != "%"]
    edges = sorted([round(float(number), 9) for number in line] for line in lines)
    return repr((answer["start"], answer["goal"], answer["cost"] and round(answer["cost"], 9), edges))


def run(*arguments, given=None):
    result = CliRunner().invoke(main, arguments, given, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def saved_script_facts(cases, script, version):
    """Runs the script, and gives the facts of the problem that it sets up."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        (path := Path(folder, "hops.py")).write_text(cases.RULE_FILE)
        exec(script.replace(RULE_PATH, path.as_posix()), names := {})
        grid, rule, route = names["grid"], names["rule"], names["route"]
        cost = route and round(route.cost, 9)
        return repr((grid_facts(grid, version), rule_facts(rule, grid), names["start"], names["goal"], cost))


def _saved_map(grid):
    """This and the next function run only under version 2, and import the modules that it had."""
    from gridgraph.explorer.downloads import map_file

    from gridgraph.explorer.board import board_of

    saved = map_file(board_of(grid))
    return saved["content"].tobytes(), saved["note"]


def _saved_script(cases, name, view):
    from gridgraph.explorer.downloads import python_file
    from gridgraph.explorer.formulation import Formulation

    from gridgraph.explorer.board import board_of
    from gridgraph.explorer.menu import GIVEN, RuleFile

    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "hops.py")).write_text(cases.RULE_FILE)
        make, grid = cases.RULES.get(name, (None, "digits"))
        given = make() if make else RuleFile(f"{path}:Hops")
        budget = {"k": 2, "entering": "wall"} if name == "file with a budget" else None
        shown = Formulation(board_of(cases.GRIDS[grid]()), given, {"name": GIVEN, "budget": budget}, None)
        saved = python_file([shown] * (2 if view == "compare" else 1), view, given)
    return saved["content"].tobytes().decode().replace(str(path), RULE_PATH)


def write(version):
    cases = cases_of(version)
    objects = {
        "grids": {name: make() for name, make in cases.GRIDS.items()},
        "rules": {name: make() for name, (make, _) in cases.RULES.items()},
        "routes": {name: make() for name, make in cases.ROUTES.items()},
    }

    def pickles(prefix):
        """Each is pickled alone, so that one which cannot be loaded fails only its own test."""
        return {
            (prefix + kind, name): pickle.dumps(one)
            for kind in objects
            for name, one in objects[kind].items()
        }

    stored = pickles("fresh ") if version >= 2 else {}
    for name, rule in objects["rules"].items():  # Use fills the caches of rules and grids.
        gg.cross_validate(objects["grids"][cases.RULES[name][1]], rule)
    maps = {name: _saved_map(cases.GRIDS[name]()) for name in cases.SAVED_MAPS}
    scripts = {name: _saved_script(cases, *how) for name, how in cases.SAVED_SCRIPTS.items()}
    facts = {
        "grids": {name: grid_facts(grid, version) for name, grid in objects["grids"].items()},
        "rules": {
            name: rule_facts(rule, cases.GRIDS[cases.RULES[name][1]]())
            for name, rule in objects["rules"].items()
        },
        "routes": {name: route_facts(route, version) for name, route in objects["routes"].items()},
        "graphs": {name: graph_facts(cases, name) for name in cases.GRAPHS},
        "test sets": {problem: digests_of_test_set(problem) for problem in cases.SEEDED_TEST_SETS},
        "tests": {problem: _small_tests(problem) for problem in cases.TEST_SETS},
        "maps": {name: saved_map_facts(*saved) for name, saved in maps.items()},
        "scripts": {name: saved_script_facts(cases, script, version) for name, script in scripts.items()},
    }
    stored |= pickles("")
    stored |= {("maps", name): saved for name, saved in maps.items()}
    stored |= {("scripts", name): script for name, script in scripts.items()}
    with zipfile.ZipFile(archive_of(version), "w", zipfile.ZIP_LZMA) as archive:
        archive.writestr("objects.pickle", pickle.dumps(stored))
        archive.writestr("facts.json", json.dumps(facts))


if __name__ == "__main__":
    write(int(sys.argv[1]))
