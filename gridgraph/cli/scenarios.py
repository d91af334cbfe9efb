"""gridgraph scenarios: check a Moving AI benchmark."""

import sys

import click

from gridgraph.cli import EXIT_DISAGREEMENT, source_of
from gridgraph.errors import InputError
from gridgraph.scenarios import run_scenarios


@click.command("scenarios")
@click.argument("map_file", metavar="MAP")
@click.argument("scenario_file", metavar="SCEN")
def command(map_file: str, scenario_file: str) -> None:
    """Check the lengths of a Moving AI benchmark.

    Solves every row of SCEN on MAP. The exit status is 1 if a length differs from the published one.
    """
    if map_file == scenario_file == "-":
        raise InputError("only one of MAP and SCEN can be standard input")
    report = run_scenarios(source_of(map_file), source_of(scenario_file), progress=True)
    click.echo(report)
    if not report.ok:
        sys.exit(EXIT_DISAGREEMENT)
