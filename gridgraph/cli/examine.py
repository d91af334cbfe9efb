"""gridgraph examine"""

import re

import click

from gridgraph.cli import EXIT_INTERRUPTED
from gridgraph.cli.options.questions import question_options
from gridgraph.cli.options.rules import RULE_HELP, compile_option, rule_for
from gridgraph.errors import InputError, brief
from gridgraph.formulation.examination import Examination
from gridgraph.formulation.examining import examine
from gridgraph.grid import Grid


def _shape(context: click.Context, option: click.Parameter, text: str | None) -> tuple[int, ...] | None:
    if text is None:
        return None
    sides = re.split("[xX]" if "x" in text.lower() else ",", text)
    if not all(re.fullmatch(r"\s*[1-9]\d{0,17}\s*", side) for side in sides) or len(sides) not in (2, 3):
        raise InputError(f"--shape takes two or three sides, as in 100x200 or 5x100x200, not {brief(text)}")
    return tuple(map(int, sides))


@click.command()
@click.option("--rule", "rules", metavar="RULE", multiple=True, required=True, help=RULE_HELP)
@compile_option
@click.option(
    "--shape",
    metavar="ROWSxCOLS",
    callback=_shape,
    help="Give the graph's size on a map of this shape.  [default: FILE's, else 1000x1000]",
)
@question_options
def command(
    like: Grid | None,
    rules: tuple[str, ...],
    compiles: bool,
    shape: tuple[int, ...] | None,
    seconds: float,
    seed: int,
) -> tuple[Examination, int]:
    """Say what each part of a rule's state is for, and which search is right for it.

    The maps have the symbols, walls and data of FILE, where - is standard input. With no FILE they have
    open cells, walls and the symbols that the rule declares.
    """
    if len(rules) > 1:
        raise InputError("examine takes one --rule; to compare two, use distinguish")
    report = examine(rule_for(rules[0], like, compiles), like, seconds, seed, shape)
    return report, EXIT_INTERRUPTED if report.stopped == "interrupted" else 0
