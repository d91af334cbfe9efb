"""gridgraph tradeoff"""

import json
from itertools import pairwise
from pathlib import Path
from typing import Any

import click

from gridgraph._util.columns import text_table
from gridgraph._util.words import count, rounded
from gridgraph.best.curve import TradeoffPoint, tradeoff
from gridgraph.cli.options import Job, curve_options, json_option, picture_option
from gridgraph.cli.output import echo, echo_route, plot_no_route, route_json, text_width
from gridgraph.draw.plot.canvas import STILL_SUFFIXES, save_picture
from gridgraph.draw.plot.curve import plot_tradeoff
from gridgraph.errors import InputError
from gridgraph.move import are_default
from gridgraph.rule import Rule


@click.command()
@curve_options
@click.option("--most", type=int, metavar="K", help="End the curve at this budget.")
@click.option("--route", "budget", type=int, metavar="K", help="Also give the best route within this budget.")
@picture_option(STILL_SUFFIXES, "Save the curve as .png, .svg or .pdf.")
@json_option
def command(job: Job, most: int | None, budget: int | None, picture: Path | None, as_json: bool) -> None:
    """List each budget at which the route gets cheaper, and what it saves."""
    for option, value in ("--route", budget), ("--most", most):
        if value is not None and value < 0:
            raise InputError(f"{option} takes a budget that is not negative, not {value}")
    if budget is not None and most is not None and budget > most:
        raise InputError(f"--route {budget} is past the end of the curve, --most {most}")
    rule = None if _is_plain_walk(job.rule) and are_default(job.rule.moves) else job.rule
    points = tradeoff(
        job.grid, job.start, job.goal, rule=rule, most=most, max_states=job.max_states, **job.meter.arguments
    )
    affordable = [point for point in points if budget is not None and point.entered <= budget]
    route = affordable[-1].route() if affordable else None
    if picture is not None:
        save_picture(plot_tradeoff(points) if points else plot_no_route(job), picture)
    if as_json:
        answer = {"points": [_point_json(point) for point in points], **job.ends.as_json()}
        click.echo(json.dumps(answer if budget is None else answer | {"route": route_json(job, route)}))
        return
    _echo_curve(job, points, most)
    if route:
        click.echo()
        echo_route(job, route)
    elif budget is not None:
        echo(f"So there is no route to draw for --route {budget}.")


def _is_plain_walk(rule: Rule) -> bool:
    """Is it what `tradeoff` does without a rule, apart from its moves? Its cost is then in steps."""
    quota = rule._quota()
    return quota is not None and quota.k == 0 and rule._only_breaks_walls()


def _point_json(point: TradeoffPoint) -> dict[str, Any]:
    """Like the point itself, it has two more names where it may not be about walls and steps."""
    pair = {"walls": point.walls, "steps": point.steps}
    is_plain = point.in_steps and point.entering == "wall"
    return pair if is_plain else {"entered": point.entered, "cost": point.cost, **pair}


def _echo_curve(job: Job, points: list[TradeoffPoint], most: int | None) -> None:
    noun, in_steps = job.meter.noun, _is_plain_walk(job.rule)
    if points:
        header = f"{noun}s", "steps" if in_steps else "cost", "saved", f"per {noun.split()[-1]}"
        click.echo(text_table(header, _rows(points), text_width(), names=False))
    echo(f"From {job.ends}." if in_steps else f"From {job.ends}, under {job.rule_note}.")
    if not points:
        echo(f"There is no route with {f'any number of {noun}s' if most is None else f'--most {most}'}.")
        return
    if points[0].entered:
        echo(f"There is no route with fewer than {count(points[0].entered, noun)}.")
    echo(f"More {noun}s save nothing." if most is None else f"More than {count(most, noun)} were not tried.")


def _rows(points: list[TradeoffPoint]) -> list[list[str]]:
    rows = [[f"{entered:,}", rounded(cost, ","), "", ""] for entered, cost in points]
    for row, (before, point) in zip(rows[1:], pairwise(points), strict=True):
        saved = before.cost - point.cost
        each = saved / (point.entered - before.entered)
        row[2:] = rounded(saved, ","), f"{each:,.1f}" if isinstance(saved, int) else rounded(each, ",")
    return rows
