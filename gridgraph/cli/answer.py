"""gridgraph answer"""

import click

from gridgraph.cli import source_of
from gridgraph.io.files import read_text
from gridgraph.problems import find_problem


@click.command()
@click.argument("problem")
@click.argument("file", default="-")
@click.option("--ignore-limits", is_flag=True, help="Allow any size of map and any K.")
def command(problem: str, file: str, ignore_limits: bool) -> None:
    """Print what the judge expects for one input.

    PROBLEM is an id from `gridgraph problems`, or your own as FILE.py:NAME.
    """
    found = find_problem(problem)
    text = read_text(source_of(file))
    click.echo(found.answer(text, limits=not ignore_limits))
