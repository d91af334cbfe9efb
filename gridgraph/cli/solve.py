"""gridgraph solve"""

import json
from typing import Any

import click

from gridgraph.cli import EXIT_DISAGREEMENT
from gridgraph.cli.options import Job, map_and_rule_options
from gridgraph.draw.terminal import draw_map, wants_color
from gridgraph.engines import ENGINES
from gridgraph.errors import InputError, brief, printable
from gridgraph.query import Query
from gridgraph.route import Route, count
from gridgraph.rule import Cost
from gridgraph.rules.walls import BreakWalls, FewestWalls, behaves_as
from gridgraph.solve import distance, shortest_path
from gridgraph.validate import Validation, cross_validate, format_cost


def _cost(context: click.Context, option: click.Parameter, text: str | None) -> Cost | None:
    try:
        return None if text is None else int(text) if text.isdecimal() else float(text)
    except ValueError:
        raise InputError(f"--limit takes a number, not {brief(text)}") from None


@click.command()
@map_and_rule_options
@click.option("--engine", type=click.Choice(ENGINES), default="native", show_default=True)
@click.option("--limit", metavar="COST", callback=_cost, help="Give up on routes that cost more.")
@click.option("--validate", is_flag=True, help="Check the answer on every engine. Exit 1 if that fails.")
@click.option("--insist", is_flag=True, help="Validate, and run networkx even on a large graph.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a drawing.")
def command(job: Job, engine: str, limit: Cost | None, validate: bool, insist: bool, as_json: bool) -> None:
    """Find a cheapest route on the map in FILE, and draw it.

    With no FILE, or with -, the map is read from standard input.
    """
    question = job.grid, job.rule, job.start, job.goal
    route = shortest_path(*question, limit=limit, engine=engine)
    needed = None if route else _walls_needed(job)
    report = cross_validate(*question, limit=limit, insist=insist) if validate or insist else None
    if as_json:
        click.echo(json.dumps(_as_json(job, route, needed, report)))
    else:
        query = Query(*question)
        click.echo(printable(f"{job.grid.shape[0]} x {job.grid.shape[1]} map, {job.rule_note}"))
        click.echo(summary(route) if route else _no_route(job, needed, limit))
        ends = query.starts, query.goals
        click.echo(draw_map(job.grid, route, ends=ends, color=wants_color(), legend=True))
        if report is not None:
            click.echo(printable(f"\n{report}"))
    if report is not None and not report.ok:
        click.get_current_context().exit(EXIT_DISAGREEMENT)


def summary(route: Route) -> str:
    """A route in one line. Its cost is left out where it only repeats the steps."""
    cost = "" if route.cost == route.steps else f"cost {format_cost(route.cost)}: "
    counts = count(route.steps, "step"), count(len(route.path), "cell"), count(len(route.broken), "wall")
    places = ", ".join(str(tuple(wall)) for wall in route.broken[:4].tolist())
    return f"{cost}{', '.join(counts)} broken" + (f" at {places}" if 0 < len(route.broken) <= 3 else "")


def _walls_needed(job: Job) -> Cost | None:
    """The smallest budget that has a route, if the rule is a budget of walls."""
    rule = job.rule
    if not (isinstance(rule, BreakWalls) and behaves_as(rule, BreakWalls)):
        return None
    fewest = FewestWalls(moves=rule.moves, unbreakable=rule.unbreakable)
    return distance(job.grid, fewest, job.start, job.goal)


def _no_route(job: Job, needed: Cost | None, limit: Cost | None) -> str:
    if needed is not None and isinstance(job.rule, BreakWalls) and needed > job.rule.k:
        return f"No route: it would take {count(int(needed), 'wall')} (-k {needed})."
    return "No route." if limit is None else f"No route within the limit of {format_cost(limit)}."


def _as_json(job: Job, route: Route | None, needed: Cost | None, report: Validation | None) -> dict[str, Any]:
    answer: dict[str, Any] = {
        "rule": job.rule_note,
        "cost": route.cost if route else None,
        "steps": route.steps if route else None,
        "path": route.path.tolist() if route else [],
        "broken": route.broken.tolist() if route else [],
    }
    if needed is not None:
        answer["walls_needed"] = needed
    if report is not None:
        runs = [run._asdict() | {"name": run.name.strip()} for run in report.runs]
        answer["validation"] = {"ok": report.ok, "runs": runs, "faults": report.faults}
    return answer
