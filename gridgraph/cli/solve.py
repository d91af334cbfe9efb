"""gridgraph solve"""

import json
from pathlib import Path
from typing import Any

import click

from gridgraph._util.arrays import Ints
from gridgraph._util.words import count, format_cost
from gridgraph.cli import EXIT_DISAGREEMENT
from gridgraph.cli.options import Job, json_option, map_and_rule_options, picture_option
from gridgraph.cli.output import echo, echo_route, route_json
from gridgraph.draw.plot import canvas, maps
from gridgraph.draw.plot.animation import animate_search
from gridgraph.draw.plot.layers import plot_layers
from gridgraph.draw.plot.stack import plot_state_graph
from gridgraph.draw.terminal import draw_map, wants_color
from gridgraph.engines import ENGINES
from gridgraph.engines.query import Query
from gridgraph.errors import InputError, brief
from gridgraph.grid.places import positions_of
from gridgraph.route import Route
from gridgraph.rule import Cost, behaves_as
from gridgraph.rules.walls import BreakWalls, FewestWalls
from gridgraph.solve import distance, shortest_path
from gridgraph.validate.cross import Validation, cross_validate


def _cost(context: click.Context, option: click.Parameter, text: str | None) -> Cost | None:
    try:
        return None if text is None else int(text) if text.isdecimal() else float(text)
    except ValueError:
        raise InputError(f"--limit takes a number, not {brief(text)}") from None


@click.command()
@map_and_rule_options
@click.option(
    "--engine", type=click.Choice(ENGINES), default="native", show_default=True, help="Who solves it."
)
@click.option("--limit", metavar="COST", callback=_cost, help="Give up on routes that cost more.")
@click.option("--validate", is_flag=True, help="Check the answer on every engine. Exit 1 if that fails.")
@click.option("--insist", is_flag=True, help="Validate, and run networkx even on a large graph.")
@picture_option((*canvas.STILL_SUFFIXES, ".gif"), "Save a .png, .svg or .pdf, or the search as a .gif.")
@click.option(
    "--view",
    type=click.Choice(("route", "layers", "graph")),
    help="What a still picture shows.  [default: route]",
)
@json_option
def command(
    job: Job,
    engine: str,
    limit: Cost | None,
    validate: bool,
    insist: bool,
    picture: Path | None,
    view: str | None,
    as_json: bool,
) -> None:
    """Find a cheapest route on the map in FILE, and draw it.

    With no FILE, or with -, the map is read from standard input.
    """
    animated = picture is not None and picture.suffix.lower() == ".gif"
    if view is not None and (picture is None or animated):
        raise InputError("--view needs --picture with a .png, .svg or .pdf file")
    route = shortest_path(*job.question, limit=limit, engine=engine)
    needed = None if route else _walls_needed(job)
    if picture is not None and animated:
        animate_search(job.grid, job.rule, picture, job.start, job.goal, limit=limit)
    elif picture is not None:
        canvas.save_picture(_still(job, route, view), picture)
    report = cross_validate(*job.question, limit=limit, insist=insist) if validate or insist else None
    if as_json:
        click.echo(json.dumps(_as_json(job, route, needed, report)))
    else:
        echo(job.heading)
        if route:
            echo_route(route)
        else:
            _echo_no_route(job, needed, limit)
        if report is not None:
            echo(f"\n{report}")
    if report is not None and not report.ok:
        click.get_current_context().exit(EXIT_DISAGREEMENT)


def _walls_needed(job: Job) -> int | None:
    """The smallest budget that has a route, if the rule's budget of walls is too small."""
    rule = job.rule
    if not (isinstance(rule, BreakWalls) and behaves_as(rule, BreakWalls)):
        return None
    needed = distance(
        job.grid, FewestWalls(moves=rule.moves, unbreakable=rule.unbreakable), job.start, job.goal
    )
    return int(needed) if needed is not None and needed > rule.k else None


def _echo_no_route(job: Job, needed: int | None, limit: Cost | None) -> None:
    if needed is not None:
        echo(f"No route: it would take {count(needed, 'wall')} (-k {needed}).")
    else:
        echo("No route." if limit is None else f"No route within the limit of {format_cost(limit)}.")
    click.echo(draw_map(job.grid, ends=_ends(job), color=wants_color(), legend=True))


def _ends(job: Job) -> tuple[Ints, Ints]:
    query = Query(*job.question)
    return positions_of(job.grid.shape, query.starts), positions_of(job.grid.shape, query.goals)


def _still(job: Job, route: Route | None, view: str | None) -> Any:
    if view == "layers":
        return plot_layers(job.grid, job.rule, job.start, route=route)
    if view == "graph":
        return plot_state_graph(job.grid, job.rule, route=route)
    if route:
        return maps.plot_route(route)
    ax = maps.plot_map(job.grid, *_ends(job))
    ax.set_title("no route", fontsize=11)
    return ax


def _as_json(job: Job, route: Route | None, needed: int | None, report: Validation | None) -> dict[str, Any]:
    answer = {"rule": job.rule_note, **route_json(route)}
    if needed is not None:
        answer["walls_needed"] = needed
    if report is not None:
        runs = [run._asdict() | {"name": run.name.strip()} for run in report.runs]
        answer["validation"] = {"ok": report.ok, "runs": runs, "faults": report.faults}
    return answer
