"""The map and rule options that the commands share."""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import click

from gridgraph._util.words import count, format_shape
from gridgraph.cli import source_of
from gridgraph.draw.plot.canvas import require_matplotlib
from gridgraph.errors import InputError, brief
from gridgraph.grid import Grid, Position
from gridgraph.grid.symbols import Symbols, default_wall, parse_symbols
from gridgraph.io.atomic import checked_suffix
from gridgraph.io.maps import MapFile, read_map
from gridgraph.io.ros import RosMap
from gridgraph.io.rule_files import load_rule
from gridgraph.rule import Rule
from gridgraph.rules import BreakWalls, FewestWalls

Command = Callable[..., Any]


class Job(NamedTuple):
    """What the shared options ask for. An end that was not given is None, for the library's default."""

    grid: Grid
    start: list[Position] | None
    goal: list[Position] | None
    rule: Rule
    rule_note: str  # The rule in words, with where its budget came from.
    costs: bool = False  # Whether FILE was read as a raster, so that the grid has data["cost"].

    @property
    def question(self) -> tuple[Grid, Rule, list[Position] | None, list[Position] | None]:
        """The first four arguments of the library's calls."""
        return self.grid, self.rule, self.start, self.goal

    @property
    def heading(self) -> str:
        """The first line of a command's output."""
        return f"{format_shape(self.grid.shape)} map, {self.rule_note}"


def _one_file(context: click.Context, argument: click.Parameter, names: tuple[str, ...]) -> str:
    if len(names) > 1:
        raise InputError(f"expected one map file, not {len(names)}: {brief(names)}")
    return names[0] if names else "-"


def _positions(
    context: click.Context, option: click.Parameter, texts: tuple[str, ...]
) -> list[Position] | None:
    positions: list[Position] = []
    for text in texts:
        try:
            position = tuple(map(int, text.strip("()[] ").split(",")))
        except ValueError:
            position = ()
        if len(position) not in (2, 3):
            raise InputError(
                f"--{option.name} takes ROW,COL as whole numbers, or LEVEL,ROW,COL in 3-D, not {brief(text)}"
            )
        positions.append(position)
    return positions or None


_MAP_OPTIONS = (
    # Only a variadic argument can be left out in front of a required one, as in `export OUT`.
    click.argument("file", nargs=-1, metavar="[FILE]", callback=_one_file),
    click.option(
        "--wall",
        metavar="SYMBOLS",
        multiple=True,
        callback=lambda context, option, names: parse_symbols(*names) if names else None,
        help="The symbols that are walls. Repeat it for more.  [default: 1 or #]",
    ),
    click.option("--no-markers", is_flag=True, help="S and G are terrain, and do not mark the ends."),
    click.option(
        "--threshold", type=float, metavar="GREY", help="In an image, darker pixels count as black."
    ),
    click.option("--costs", is_flag=True, help="FILE is a raster of costs: .npy, CSV or a one-band TIFF."),
    *(
        click.option(
            f"--{end}",
            metavar="R,C",
            multiple=True,
            callback=_positions,
            help=f"{text}. Repeat it for several.",
        )
        for end, text in (
            ("start", "From 0; else S, else top left"),
            ("goal", "From 0; else G, else bottom right"),
        )
    ),
)
_RULE_OPTIONS = (
    click.option("-k", type=int, help="Break at most K walls.  [default: the header's K, else 1]"),
    click.option("--fewest-walls", is_flag=True, help="Break as few walls as possible."),
    click.option("--rule", metavar="FILE.py:NAME", help="Your own rule. The file is run as Python."),
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def map_options(command: Command, rules: bool = False) -> Command:
    """Give a command FILE, the options for reading it, --start and --goal, as one argument `job`."""

    @functools.wraps(command)
    def with_job(file: str, start: Any, goal: Any, **others: Any) -> Any:
        reading = {name: others.pop(name) for name in ("wall", "no_markers", "threshold", "costs")}
        choice = [others.pop(name, None) for name in ("k", "fewest_walls", "rule")]
        if (choice[0] is not None) + bool(choice[1]) + (choice[2] is not None) > 1:
            raise InputError("choose only one of -k, --fewest-walls and --rule")
        grid, budget = _read(file, **reading)
        _require_not_overwritten(file, grid, [value for value in others.values() if isinstance(value, Path)])
        return command(Job(grid, start, goal, *_rule(budget, *choice), reading["costs"]), **others)

    decorated: Command = with_job
    for option in reversed(_MAP_OPTIONS + _RULE_OPTIONS * rules):
        decorated = option(decorated)
    return decorated


def map_and_rule_options(command: Command) -> Command:
    """`map_options`, and -k, --fewest-walls and --rule as well."""
    return map_options(command, rules=True)


def picture_option(suffixes: tuple[str, ...], help: str) -> Callable[[Command], Command]:
    """--picture OUT, as a Path. One that could not be made is refused before the map is read."""

    def checked(context: click.Context, option: click.Parameter, name: str | None) -> Path | None:
        if name is None:
            return None
        checked_suffix(name, suffixes, "the picture")
        os.environ["MPLBACKEND"] = "agg"  # No window is wanted, whatever the user's settings are.
        require_matplotlib()
        return Path(name)

    return click.option("--picture", metavar="OUT", callback=checked, help=help)


def _read(file: str, wall: Symbols | None, no_markers: bool, threshold: float | None, costs: bool) -> MapFile:
    if costs:
        from gridgraph.io.costs import read_costs

        if wall is not None or threshold is not None:
            raise InputError("--costs takes no --wall or --threshold: its walls are the cells with no number")
        return MapFile(read_costs(source_of(file)))
    grid, budget = read_map(source_of(file), wall, markers=not no_markers, threshold=threshold)
    if wall and not grid.wall_symbols and default_wall(grid.symbols) in grid.symbols:
        click.echo(f"Note: the map has none of {brief(sorted(wall))}, so it has no walls.", err=True)
    return MapFile(grid, budget)


def _require_not_overwritten(file: str, grid: Grid, outputs: list[Path]) -> None:
    inputs = [file] * (file != "-") + ([str(grid.image)] if isinstance(grid, RosMap) else [])
    for name in inputs:
        if any(out.exists() and os.path.samefile(name, out) for out in outputs):
            raise InputError(
                f"{brief(name)} is the map, and would be overwritten; choose another name to write"
            )


def _rule(
    header_budget: int | None, k: int | None, fewest_walls: bool, rule_name: str | None
) -> tuple[Rule, str]:
    if rule_name is not None:
        rule = load_rule(rule_name)
        return rule, type(rule).__name__
    if fewest_walls:
        return FewestWalls(), "fewest walls"
    if k is not None:
        budget, source = k, "from -k"
    elif header_budget is not None:
        budget, source = header_budget, "from the header"
    else:
        budget, source = 1, "the default"
    return BreakWalls(budget), f"break at most {count(budget, 'wall')} ({source})"
