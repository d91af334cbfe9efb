"""Every public call and command on maps of three sizes, to show any that is out of line with its work."""

import contextlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
from PIL import Image

import gridgraph as gg
from benchmarks.maps import largest_region, unshut
from benchmarks.models import hills
from benchmarks.own_rules import OneWall
from benchmarks.states.rules import Gentlest
from benchmarks.timing import best_time, figure
from gridgraph._util.arrays import Bytes
from gridgraph.explorer.menu.entries import settings_of
from gridgraph.families import make_map

Calls = dict[str, Callable[[], object]]

_ONE_WALL = gg.BreakWalls(1)
_JUDGE = Path(__file__).with_name("textbook_judge.py")
_COMMANDS = (
    "solve map.txt",
    "solve map.txt -k 5 --json",
    "solve map.txt --fewest-walls",
    "solve map.txt --validate",
    "solve map.txt --picture out.png",
    "solve map.txt --picture out.png --view layers -k 11",
    "solve map.txt --picture out.gif",
    "solve explored.json",
    "solve costs.npy --costs",
    "solve maze.png --maze",
    "tradeoff map.txt",
    "tradeoff costs.npy --costs --mask river=river.npy --entering river",
    "compare map.txt",
    "export map.txt out.npz",
    "answer boj-2206 map.txt --ignore-limits",
    "generate maze --size SIDExSIDE",
    "scenarios map.map map.scen",
)
_COMMANDS_WITHOUT_MAP = (
    "problems",
    "examine --rule TurnCosts()",
    "distinguish --rule BreakWalls(2) --rule BreakWalls(3)",
    "generate boj-2206 --out tests --force",
    "check boj-2206 never_breaks.py --no-lines",
)


def rows(sides: Sequence[int], seed: int, match: str) -> Iterator[list[str]]:
    """A row of milliseconds for each call that takes a map. The map is 33% noise."""
    with contextlib.ExitStack() as stack:
        folders = [Path(stack.enter_context(tempfile.TemporaryDirectory())) for _ in sides]
        maps = [unshut(make_map("noise", (side, side), seed, 0.33)) for side in sides]
        yield from _rows([_calls(*pair, seed) for pair in zip(maps, folders, strict=True)], match)


def rows_without_map(match: str) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _rows([_calls_without_map(Path(folder))], match)


def _rows(columns: Sequence[Calls], match: str) -> Iterator[list[str]]:
    for name in columns[0]:
        if any(text in name for text in match.split("|")):
            yield [name, *(_milliseconds(calls[name]) for calls in columns)]


def _milliseconds(call: Callable[[], object]) -> str:
    try:
        return figure(best_time(call).seconds * 1000)
    except gg.GridGraphError:
        return "refused"


def _calls(cells: Bytes, folder: Path, seed: int) -> Calls:
    grid, random, side = gg.Grid(cells), np.random.default_rng(seed), len(cells)
    costs, river = 1 + 30 * hills(side, random) ** 2, abs(hills(side, random) - 0.5) < 0.012
    raster = gg.Grid.from_costs(costs, data={"river": river})
    places = random.permutation(largest_region(cells))[:200]
    _write_maps(folder, cells, seed)
    _write_scenarios(folder, cells, places)
    np.save(folder / "costs.npy", costs)
    np.savetxt(folder / "costs.csv", costs, "%.3f", ",")
    np.save(folder / "river.npy", river)
    return {
        **_reading(cells, costs, folder),
        **_searches(grid, places),
        **_models(grid, raster, places, random),
        **_exports(grid, folder),
        **_pictures(grid, folder),
        **_commands(_COMMANDS, folder, side),
    }


def _write_maps(folder: Path, cells: Bytes, seed: int) -> None:
    side = len(cells)
    (folder / "map.txt").write_text(f"{side} {side}\n{gg.Grid(cells).to_text()}\n")
    (folder / "map.json").write_text(json.dumps(cells.tolist()))
    (folder / "explored.json").write_text(json.dumps(_document(cells)))
    np.savetxt(folder / "map.csv", cells, "%d", ",")
    np.save(folder / "map.npy", cells)
    Image.fromarray(cells == 0).save(folder / "map.png")
    maze = np.pad(make_map("maze", (side - 3 | 1,) * 2, seed), 1, constant_values=1)
    maze[0, 1] = maze[-1, -2] = 0
    Image.fromarray((maze == 0).repeat(3, 0).repeat(3, 1)).save(folder / "maze.png")


def _document(cells: Bytes) -> dict[str, Any]:
    """The map as the explorer saves it."""

    def array(values: list[int]) -> dict[str, Any]:
        return {"$array": "int32", "values": values}

    drawn = {
        "shape": cells.shape,
        "kinds": [{"symbol": symbol, "wall": symbol == "1", "masks": []} for symbol in "01"],
        "cells": array(cells.ravel().tolist()),
        "masks": [],
        "numbers": {},
        "markers": True,
        "wrap": [False, False],
        "starts": {"cells": array([0])},
        "goals": {"cells": array([cells.size - 1])},
    }
    choice = {"name": "BreakWalls", "settings": settings_of(_ONE_WALL), "budget": None}
    return {"format": "gridgraph", "version": 1, "map": drawn, "choices": [choice, choice]}


def _write_scenarios(folder: Path, cells: Bytes, places: np.ndarray) -> None:
    """Twenty pairs, in Moving AI's formats."""
    side, grid = len(cells), gg.Grid(cells)
    text = grid.to_text().translate(str.maketrans("01", ".@"))
    (folder / "map.map").write_text(f"type octile\nheight {side}\nwidth {side}\nmap\n{text}\n")
    starts, goals = places[:20], places[20:40]
    lengths = gg.distance_pairs(grid, gg.Octile(), starts, goals)
    lines = (
        "\t".join(map(str, (0, "map.map", side, side, *start[::-1], *goal[::-1], f"{length:.6f}")))
        for start, goal, length in zip(starts, goals, lengths, strict=True)
    )
    (folder / "map.scen").write_text("\n".join(("version 1", *lines, "")))


def _reading(cells: Bytes, costs: np.ndarray, folder: Path) -> Calls:
    lists, strings = cells.tolist(), gg.Grid(cells).to_text().split()
    return {
        "Grid(array)": lambda: gg.Grid(cells),
        "Grid(lists)": lambda: gg.Grid(lists),
        "Grid(strings)": lambda: gg.Grid(strings),
        "Grid.from_costs": lambda: gg.Grid.from_costs(costs),
        **{
            f"read_grid, {suffix}": lambda suffix=suffix: gg.read_grid(folder / f"map{suffix}")
            for suffix in (".txt", ".csv", ".json", ".npy", ".png", ".map")
        },
        "read_grid, explored.json": lambda: gg.read_grid(folder / "explored.json"),
        "read_costs, .csv": lambda: gg.read_costs(folder / "costs.csv"),
        "read_data, .npy": lambda: gg.read_data(folder / "costs.npy"),
        "read_mask, .png": lambda: gg.read_mask(folder / "map.png"),
        "read_maze, 3 pixels a cell": lambda: gg.read_maze(folder / "maze.png"),
    }


def _searches(grid: gg.Grid, places: np.ndarray) -> Calls:
    one, cells = _ONE_WALL, grid.to_array()
    path = _route(grid).path
    edge = np.zeros(grid.shape, bool)
    edge[-1] = True
    return {
        "distance, k = 1": lambda: gg.distance(grid, one),
        "distance, k = 300": lambda: gg.distance(grid, gg.BreakWalls(300)),
        "distance, a mask of goals": lambda: gg.distance(grid, one, goal=edge),
        "distance, own rule": lambda: gg.distance(grid, OneWall()),
        "distance, scipy": lambda: gg.distance(grid, one, engine="scipy"),
        "distance, networkx": lambda: gg.distance(grid, one, engine="networkx"),
        "shortest_path, k = 1": lambda: gg.shortest_path(grid, one),
        "shortest_path, fewest walls": lambda: gg.shortest_path(grid, gg.FewestWalls()),
        "shortest_path, Octile": lambda: gg.shortest_path(grid, gg.Octile()),
        "distance_field, k = 1": lambda: gg.distance_field(grid, one),
        "distance_field, fewest walls": lambda: gg.distance_field(grid, gg.FewestWalls()),
        "state_fields": lambda: gg.state_fields(grid, one),
        "cost_to_go": lambda: gg.cost_to_go(grid, one),
        "best_routes, counted": lambda: (routes := gg.best_routes(grid, one)) and routes.count,
        "policy": lambda: dict(gg.policy(grid, one)),
        "follow": lambda: gg.follow(grid, one, path),
        "tradeoff": lambda: gg.tradeoff(grid),
        "distance_many, 100 grids": lambda: gg.distance_many([cells] * 100, one),
        "distance_pairs, 100 pairs": lambda: gg.distance_pairs(grid, one, places[:100], places[100:]),
        "cross_validate": lambda: gg.cross_validate(grid, one),
        "compare": lambda: gg.compare(grid, one),
    }


def _models(grid: gg.Grid, raster: gg.Grid, places: np.ndarray, random: np.random.Generator) -> Calls:
    heights = random.integers(1, 200, grid.shape)
    terrain, hilly = gg.Grid(heights, wall=""), gg.Grid(grid, data={"height": heights})
    turning, gentlest = gg.AtMost(3, gg.TurnCosts()), gg.compiled(Gentlest())
    visit = gg.Visit(places[:8].tolist(), gg.BreakWalls(0))
    both = gg.combine(gg.BreakWalls(0), gg.TurnCosts())
    return {
        "transition_table": lambda: gg.transition_table(grid, turning),
        "distance, 199 terrain costs": lambda: gg.distance(terrain, gg.Terrain()),
        "shortest_path, Raster": lambda: gg.shortest_path(raster, gg.Raster()),
        "shortest_path, AtMost(3, TurnCosts())": lambda: gg.shortest_path(grid, turning),
        "shortest_path, combine": lambda: gg.shortest_path(grid, both),
        "shortest_path, Visit 8 places": lambda: gg.shortest_path(grid, visit),
        "shortest_path, successors": lambda: gg.shortest_path(hilly, Gentlest()),
        "shortest_path, compiled successors": lambda: gg.shortest_path(hilly, gentlest),
        "tradeoff, Raster with rivers": lambda: gg.tradeoff(raster, rule=gg.Raster(), entering="river"),
    }


def _exports(grid: gg.Grid, folder: Path) -> Calls:
    graph = gg.state_graph(grid, _ONE_WALL)
    return {
        "state_graph": lambda: gg.state_graph(grid, _ONE_WALL).edge_count,
        "to_scipy": graph.to_scipy,
        "to_networkx": graph.to_networkx,
        **{
            f"write, {suffix}": lambda suffix=suffix: graph.write(folder / f"out{suffix}")
            for suffix in (".npz", ".mtx", ".gr", ".dot", ".graphml", ".gexf")
        },
    }


def _pictures(grid: gg.Grid, folder: Path) -> Calls:
    route, curve = _route(grid), gg.tradeoff(grid)
    return {
        "a Route in a notebook": route._repr_html_,
        "plot_map": _saved(lambda: gg.plot_map(grid), folder),
        "plot_route": _saved(lambda: gg.plot_route(route), folder),
        "plot_layers": _saved(lambda: gg.plot_layers(grid, _ONE_WALL), folder),
        "plot_tradeoff": _saved(lambda: gg.plot_tradeoff(curve), folder),
        "animate_search": lambda: gg.animate_search(grid, _ONE_WALL, folder / "out.gif"),
        "explore, making the widget": lambda: gg.explore(grid, _ONE_WALL).close(),
    }


def _calls_without_map(folder: Path) -> Calls:
    tiny = gg.Grid(make_map("noise", (6, 6)))
    right = _JUDGE.read_text().replace("open(sys.argv[1])", "sys.stdin")
    wrong = [folder / "never_breaks.py", folder / "counts_from_0.py"]
    wrong[0].write_text(right.replace("layer < 2", "layer < 1"))
    wrong[1].write_text(right.replace("return length", "return length - 1"))
    return {
        "examine(TurnCosts())": lambda: gg.examine(gg.TurnCosts()),
        "distinguish, 2 walls from 3": lambda: gg.distinguish(gg.BreakWalls(2), gg.BreakWalls(3)),
        "plot_rule": _saved(lambda: gg.plot_rule(gg.TurnCosts()), folder),
        "plot_state_graph, 6 x 6": _saved(lambda: gg.plot_state_graph(tiny, _ONE_WALL), folder),
        "check_graph, a right graph": lambda: gg.check_graph(_walkable, gg.BreakWalls(0)),
        "check_graph, a wrong graph": lambda: gg.check_graph(_walkable, _ONE_WALL),
        "check, a wrong program": lambda: gg.check(wrong[0], "boj-2206", find_lines=False),
        "check, finding the line at fault": lambda: gg.check(wrong[0], "boj-2206"),
        "check_many, two wrong programs": lambda: gg.check_many(wrong, "boj-2206", find_lines=False),
        **_commands(_COMMANDS_WITHOUT_MAP, folder),
    }


def _walkable(grid: gg.Grid, start: tuple[int, int], goal: tuple[int, int]) -> tuple[Any, ...]:
    graph = nx.grid_2d_graph(*grid.shape).to_directed()
    graph.remove_edges_from([edge for edge in graph.edges if grid.walls[edge[1]]])
    return graph, start, [goal]


def _route(grid: gg.Grid) -> gg.Route:
    route = gg.shortest_path(grid, _ONE_WALL)
    if route is None:
        raise SystemExit("this seed's map has no route; choose another --seed")
    return route


def _saved(plot: Callable[[], Any], folder: Path) -> Callable[[], None]:
    """Matplotlib draws nothing until a picture is saved."""
    return lambda: gg.save_picture(plot(), folder / "out.png")


def _commands(lines: Sequence[str], folder: Path, side: int = 0) -> Calls:
    def command(line: str) -> Callable[[], object]:
        words = [sys.executable, "-m", "gridgraph", *line.replace("SIDE", str(side)).split()]
        status = 1 if line.startswith(("distinguish", "check")) else 0  # These find a difference.

        def run() -> None:
            ended = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)
            if ended.returncode != status:
                raise SystemExit(f"gridgraph {line} ended with status {ended.returncode}\n{ended.stderr}")

        return run

    return {f"`gridgraph {line}`": command(line) for line in lines}
