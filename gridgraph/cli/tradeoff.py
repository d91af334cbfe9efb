"""gridgraph tradeoff"""

import json
from pathlib import Path
from typing import Any

import click

from gridgraph._util.columns import text_table
from gridgraph._util.words import count
from gridgraph.cli.options import Job, json_option, map_options, picture_option
from gridgraph.cli.output import echo, echo_route, route_json, text_width
from gridgraph.curve import TradeoffPoint, tradeoff
from gridgraph.draw.plot.canvas import STILL_SUFFIXES, save_picture
from gridgraph.draw.plot.curve import plot_tradeoff
from gridgraph.errors import InputError


@click.command()
@map_options
@click.option("--route", "budget", type=int, metavar="K", help="Also give the best route within K walls.")
@picture_option(STILL_SUFFIXES, "Save the curve as .png, .svg or .pdf.")
@json_option
def command(job: Job, budget: int | None, picture: Path | None, as_json: bool) -> None:
    """List each budget of walls at which the route gets shorter, and the steps that it saves."""
    if budget is not None and budget < 0:
        raise InputError(f"--route takes a number of walls that is not negative, not {budget}")
    points = tradeoff(job.grid, job.start, job.goal)
    affordable = [point for point in points if budget is not None and point.walls <= budget]
    route = affordable[-1].route() if affordable else None
    if picture is not None:
        save_picture(plot_tradeoff(points), picture)
    if as_json:
        answer: dict[str, Any] = {"points": [{"walls": walls, "steps": steps} for walls, steps in points]}
        click.echo(json.dumps(answer if budget is None else answer | {"route": route_json(route)}))
        return
    click.echo(text_table(("walls", "steps", "saved", "per wall"), _rows(points), text_width(), names=False))
    if points[0].walls:
        echo(f"There is no route with fewer than {count(points[0].walls, 'wall')}.")
    echo("More walls save nothing.")
    if route:
        click.echo()
        echo_route(route)
    elif budget is not None:
        echo(f"So there is no route to draw for --route {budget}.")


def _rows(points: list[TradeoffPoint]) -> list[list[str]]:
    rows = [[f"{walls:,}", f"{steps:,}", "", ""] for walls, steps in points]
    for row, before, point in zip(rows[1:], points, points[1:], strict=False):
        saved = before.steps - point.steps
        row[2:] = f"{saved:,}", f"{saved / (point.walls - before.walls):,.1f}"
    return rows
