"""What several commands print."""

import shutil
import textwrap
from typing import Any

import click

import gridgraph as gg
from gridgraph.cli.options import Job
from gridgraph.draw.terminal import draw_map, wants_color
from gridgraph.errors import printable
from gridgraph.route import Route

_MOST_WALLS_LISTED = 3


def text_width() -> int:
    """The terminal's width. A pipe has room for any table."""
    return shutil.get_terminal_size(fallback=(1000, 0)).columns


def echo(text: str) -> None:
    """Print lines that may hold a user's text, breaking those that are too long between words."""
    for line in printable(text).split("\n"):
        click.echo(textwrap.fill(line, text_width(), subsequent_indent="  ", break_long_words=False))


def echo_route(job: Job, route: Route) -> None:
    """Print a route's counts, and draw it."""
    places = ", ".join(str(tuple(wall)) for wall in route.broken[:_MOST_WALLS_LISTED].tolist())
    line = route.summary() + f" at {places}" * (0 < len(route.broken) <= _MOST_WALLS_LISTED)
    start, goal = map(tuple, route.path[[0, -1]].tolist())
    echo(line if job.ends.are_single else f"{line}, from {start} to {goal}")
    click.echo(draw_map(route.grid, route, color=wants_color(), legend=True))


def plot_no_route(job: Job) -> Any:
    """A picture of the map and its ends."""
    return gg.plot_map(job.grid, *job.ends.positions(), title="no route")


def route_json(job: Job, route: Route | None) -> dict[str, Any]:
    answer: dict[str, Any] = {"cost": None, "steps": None, "path": [], "broken": []}
    if route is not None:
        answer.update(
            cost=route.cost, steps=route.steps, path=route.path.tolist(), broken=route.broken.tolist()
        )
    if masks := dict(job.grid.legend.masks):
        answer["entered"] = {name: route.entered[name].tolist() if route else [] for name in masks}
    return answer | job.ends.as_json(route)
