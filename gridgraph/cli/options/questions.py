"""What the commands that ask about a formulation share: their options, and how they give a report."""

import functools
import json
from pathlib import Path
from typing import Any

import click

from gridgraph.cli.options import Command, json_option, maps, picture_option
from gridgraph.cli.output import text_width
from gridgraph.draw.plot.canvas import STILL_SUFFIXES, save_picture
from gridgraph.formulation.reports import WIDTH, Report

_OPTIONS = (
    click.option("--seconds", default=10.0, show_default=True, help="How long to look for maps."),
    click.option("--seed", default=0, show_default=True, help="Another seed gives other maps."),
    picture_option(STILL_SUFFIXES, "Draw the report in a .png, .svg or .pdf."),
    json_option,
)


def question_options(command: Command) -> Command:
    """Give a command FILE as `like`, with `seconds` and `seed`. It returns a report and an exit status."""

    @functools.wraps(command)
    def reporting(picture: Path | None, as_json: bool, **others: Any) -> None:
        reading = maps.MapOptions(*map(others.pop, maps.MapOptions._fields))
        report: Report
        report, status = command(reading.read_if_named([picture] if picture else []), **others)
        click.echo(json.dumps(report.to_json()) if as_json else report.to_text(min(text_width(), WIDTH)))
        if picture:
            save_picture(report.plot(), picture)
        click.get_current_context().exit(status)

    decorated: Command = reporting
    for option in reversed(_OPTIONS + maps.OPTIONS):
        decorated = option(decorated)
    return decorated
