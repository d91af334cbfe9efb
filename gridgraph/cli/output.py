"""What several commands print."""

import shutil
import textwrap
from typing import Any

import click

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


def echo_route(route: Route) -> None:
    """Print a route's counts, and draw it."""
    places = ", ".join(str(tuple(wall)) for wall in route.broken[:_MOST_WALLS_LISTED].tolist())
    echo(route.summary() + f" at {places}" * (0 < len(route.broken) <= _MOST_WALLS_LISTED))
    click.echo(draw_map(route.grid, route, color=wants_color(), legend=True))


def route_json(route: Route | None) -> dict[str, Any]:
    if route is None:
        return {"cost": None, "steps": None, "path": [], "broken": []}
    return {
        "cost": route.cost,
        "steps": route.steps,
        "path": route.path.tolist(),
        "broken": route.broken.tolist(),
    }
