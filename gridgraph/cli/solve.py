"""gridgraph solve"""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import gridgraph as gg  # Its names load on first use, which keeps a run without pictures quick.
from gridgraph._util.words import count, format_cost
from gridgraph.best.curve import least_budget
from gridgraph.cli import EXIT_DISAGREEMENT
from gridgraph.cli.options import Job, json_option, limit_option, map_and_rule_options, picture_option
from gridgraph.cli.output import echo, echo_route, plot_no_route, route_json
from gridgraph.draw.plot import canvas
from gridgraph.draw.terminal import draw_map, wants_color
from gridgraph.engines import ENGINES
from gridgraph.errors import InputError, LimitError, RuleError
from gridgraph.meter import WALLS, Meter
from gridgraph.move import Portal, moves_on
from gridgraph.route import Route
from gridgraph.rule import Cost, defines
from gridgraph.solve import shortest_path

if TYPE_CHECKING:
    from gridgraph.validate.cross import Validation


@click.command()
@map_and_rule_options
@click.option(
    "--engine", type=click.Choice(ENGINES), default="native", show_default=True, help="Who solves it."
)
@limit_option("Give up on routes that cost more.")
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
    route = shortest_path(*job.question, limit=limit, engine=engine, max_states=job.max_states)
    needed = None if route else _budget_needed(job)
    if picture is not None and animated:
        gg.animate_search(job.grid, job.rule, picture, job.start, job.goal, limit=limit)
    elif picture is not None:
        canvas.save_picture(_still(job, route, view), picture)
    report = (
        gg.cross_validate(*job.question, limit=limit, insist=insist, max_states=job.max_states)
        if validate or insist
        else None
    )
    if as_json:
        click.echo(json.dumps(_as_json(job, route, needed, report)))
    else:
        echo(job.heading)
        if route:
            echo_route(job, route)
        else:
            _echo_no_route(job, needed, limit)
        if report is not None:
            echo(f"\n{report}")
    if report is not None and not report.ok:
        click.get_current_context().exit(EXIT_DISAGREEMENT)


def _budget_needed(job: Job) -> tuple[int, Meter] | None:
    """The smallest budget that has a route, and what it counts, if the rule's is smaller."""
    if (own := job.rule._own_budget()) is None:
        return None
    try:
        needed = least_budget(job.grid, own, job.start, job.goal)
    except (LimitError, RuleError):  # The answer stands without a hint, as it must with successors.
        return None
    meter = own.meter.with_numbers(job.grid.legend.numbers)
    return (int(needed), meter) if needed is not None and needed > own.budget.k else None


def _echo_no_route(job: Job, needed: tuple[int, Meter] | None, limit: Cost | None) -> None:
    if needed is not None:
        k, meter = needed
        echo(f"No route: it would take {count(k, meter.noun)} (-k {k}).")
    else:
        echo("No route." if limit is None else f"No route within the limit of {format_cost(limit)}.")
    if job.grid.shape[:-2] > (1,) and not _changes_level(job):
        echo("The rule has no move between levels.")
    click.echo(draw_map(job.grid, ends=job.ends.positions(), color=wants_color(), legend=True))


def _changes_level(job: Job) -> bool:
    moves = moves_on(job.rule.moves, job.grid.shape)
    return defines(job.rule, "successors") or any(move.dz or isinstance(move, Portal) for move in moves)


def _still(job: Job, route: Route | None, view: str | None) -> Any:
    if view == "layers":
        return gg.plot_layers(job.grid, job.rule, job.start, route=route)
    if view == "graph":
        return gg.plot_state_graph(job.grid, job.rule, job.start, route=route)
    return gg.plot_route(route) if route else plot_no_route(job)


def _as_json(
    job: Job, route: Route | None, needed: tuple[int, Meter] | None, report: Validation | None
) -> dict[str, Any]:
    answer = {"rule": job.rule_note, **route_json(job, route)}
    if needed is not None:
        k, meter = needed
        counted = "walls" if meter == WALLS else "cells" if meter.verb == "entered" else "budget"
        answer[f"{counted}_needed"] = k
    if report is not None:
        runs = [run._asdict() | {"name": run.name.strip()} for run in report.runs]
        answer["validation"] = {"ok": report.ok, "runs": runs, "faults": report.faults}
    return answer
