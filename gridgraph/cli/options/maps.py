"""FILE, and the options that say how to read it."""

import os
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from gridgraph._util.arrays import AnyArray
from gridgraph._util.words import count
from gridgraph.cli import source_of
from gridgraph.errors import InputError, brief
from gridgraph.grid import Grid
from gridgraph.grid.kinds import COORDINATES
from gridgraph.grid.symbols import Symbols, default_wall, parse_symbols
from gridgraph.io.layers import data_layer, mask_layer, read_costs
from gridgraph.io.maps import MapFile, read_map
from gridgraph.io.mazes import read_maze
from gridgraph.io.placement import placed, placement_of
from gridgraph.io.ros import RosMap


def has_costs(grid: Grid) -> bool:
    """Is this a raster of costs, whose symbols say only which cells are walls?"""
    return "cost" in grid.legend.numbers


def _one_file(context: click.Context, argument: click.Parameter, names: tuple[str, ...]) -> str | None:
    if len(names) > 1:
        raise InputError(f"expected one map file, not {len(names)}: {brief(names)}")
    return names[0] if names else None


def _named_files(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    files: dict[str, str] = {}
    for text in texts:
        name, _, file = text.partition("=")
        if not file or name in files:
            raise InputError(
                f"{option.opts[0]} takes NAME=FILE, with another name each time, not {brief(text)}"
            )
        files[name] = file
    return files


OPTIONS = (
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
    click.option("--maze", is_flag=True, help="FILE is a drawn maze: make a cell of each wall and passage."),
    click.option("--costs", is_flag=True, help="FILE is a raster of costs: GeoTIFF, ESRI grid, .npy or CSV."),
    click.option(
        "--mask",
        "masks",
        metavar="NAME=FILE",
        multiple=True,
        callback=_named_files,
        help="Add a mask: the cells that are 1, # or black in another file.",
    ),
    click.option(
        "--data",
        metavar="NAME=FILE",
        multiple=True,
        callback=_named_files,
        help="Add numbers for a rule's weight, such as heights, from any file that --costs reads.",
    ),
    click.option("--wrap", is_flag=True, help="Join opposite edges."),
    click.option(
        "--wrap-axis",
        "wrap_axes",
        type=click.Choice(COORDINATES),
        multiple=True,
        help="Join only these: col joins the last column to the first.",
    ),
)


class MapOptions(NamedTuple):
    """The values of OPTIONS."""

    file: str | None
    wall: Symbols | None
    no_markers: bool
    threshold: float | None
    maze: bool
    costs: bool
    masks: dict[str, str]
    data: dict[str, str]
    wrap: bool
    wrap_axes: tuple[str, ...]

    @property
    def name(self) -> str:
        return "-" if self.file is None else self.file

    def read_if_named(self, outputs: list[Path]) -> Grid | None:
        """For a command that can do without a map, and so reads standard input only for "-"."""
        if self.file is not None:
            return self.read("wall", outputs).grid
        for option in click.get_current_context().command.params:
            value = self._asdict().get(str(option.name))
            if value or isinstance(value, float):
                raise InputError(f"{option.opts[0]} is about a map; name a FILE, or - for standard input")
        return None

    def read(self, entering: str, outputs: list[Path]) -> MapFile:
        """The map, unless it is among the files that are about to be written."""
        files = [self.name, *self.masks.values(), *self.data.values()]
        if files.count("-") > 1:
            raise InputError("standard input can give only one of the map and its layers; name the others")
        found = self._read_file()
        grid = found.grid
        layers = self._read_layers(grid)
        inputs = [file for file in files if file != "-"]
        _require_not_overwritten(inputs + ([str(grid.image)] if isinstance(grid, RosMap) else []), outputs)
        if isinstance(grid, RosMap) and entering == "unknown" and self.wall is None:
            # Unknown cells are walls by default, and a budget for entering them says that they are not.
            grid = Grid(grid, grid.walls & ~grid.data["unknown"])
        if layers:
            grid = Grid(grid, data=layers)
        if self.wrap or self.wrap_axes:
            grid = Grid(grid, wrap=self._wraps(len(grid.shape)))
        for name in self.data:  # As in a raster of costs, a cell with no number cannot be crossed.
            if (gaps := np.isnan(grid.data[name]) & ~grid.walls).any():
                cells = count(int(gaps.sum()), "open cell")
                click.echo(f"Note: --data {name} has no number for {cells}, now walled off.", err=True)
                grid = Grid(grid, grid.walls | gaps)
        return found._replace(grid=grid)

    def _read_layers(self, grid: Grid) -> dict[str, AnyArray]:
        layers: dict[str, AnyArray] = {}
        for option, files, read in (("--mask", self.masks, mask_layer), ("--data", self.data, data_layer)):
            for name, file in files.items():
                if name in grid.data or name in layers:
                    raise InputError(f"the map already has data named {name!r}; give {option} another name")
                try:
                    layer = read(source_of(file))
                    layers[name] = layer.fitted_to(grid)
                except InputError as error:
                    raise InputError(f"{option} {brief(f'{name}={file}')}: {error}") from None
                if not placement_of(grid):  # The layers of a map with no place must still agree.
                    grid = placed(grid, layer.placement)
        return layers

    def _read_file(self) -> MapFile:
        if self.maze:
            return self._read_maze()
        return self._read_costs() if self.costs else self._read_symbols()

    def _read_maze(self) -> MapFile:
        if self.wall is not None or self.costs or self.no_markers:
            raise InputError("--maze takes no --wall, --costs or --no-markers: it finds the walls and ends")
        return MapFile(read_maze(source_of(self.name), self.threshold))

    def _read_costs(self) -> MapFile:
        if self.wall is not None or self.threshold is not None:
            raise InputError("--costs takes no --wall or --threshold: its walls are the cells with no number")
        return MapFile(read_costs(source_of(self.name)))

    def _read_symbols(self) -> MapFile:
        wall = self.wall
        found = read_map(source_of(self.name), wall, markers=not self.no_markers, threshold=self.threshold)
        grid = found.grid
        if wall and not grid.wall_symbols and default_wall(grid.symbols) in grid.symbols:
            click.echo(f"Note: the map has none of {brief(sorted(wall))}, so it has no walls.", err=True)
        return found

    def _wraps(self, dimensions: int) -> tuple[bool, ...]:
        axes = COORDINATES[-dimensions:]
        if not set(self.wrap_axes) <= set(axes):
            raise InputError("--wrap-axis level is for a 3-D map, and this one is flat")
        return tuple(axis in self.wrap_axes if self.wrap_axes else self.wrap for axis in axes)


def _require_not_overwritten(inputs: list[str], outputs: list[Path]) -> None:
    for name in inputs:
        if any(out.exists() and os.path.samefile(name, out) for out in outputs):
            raise InputError(
                f"{brief(name)} is the map, and would be overwritten; choose another name to write"
            )
