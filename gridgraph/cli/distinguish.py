"""gridgraph distinguish"""

import click

from gridgraph.cli import EXIT_DISAGREEMENT, EXIT_INTERRUPTED
from gridgraph.cli.options.questions import question_options
from gridgraph.cli.options.rules import RULE_HELP, compile_option, rule_for
from gridgraph.errors import InputError
from gridgraph.formulation.distinguishing import DIFFERENT, Difference, distinguish
from gridgraph.grid import Grid


@click.command()
@click.option("--rule", "rules", metavar="RULE", multiple=True, help=f"Give it twice. {RULE_HELP}")
@compile_option
@question_options
def command(
    like: Grid | None, rules: tuple[str, ...], compiles: bool, seconds: float, seed: int
) -> tuple[Difference, int]:
    """Find the smallest map on which two rules differ, or prove that there is none.

    The maps have the symbols, walls and data of FILE, where - is standard input. With no FILE they have
    open cells, walls and the symbols that the rules declare. The exit status is 1 if the rules differ.
    """
    if len(rules) != 2:
        raise InputError("give --rule twice, as in --rule 'BreakWalls(17)' --rule 'BreakWalls(18)'")
    first, second = (rule_for(rule, like, compiles) for rule in rules)
    found = distinguish(first, second, like, seconds, seed)
    if found.interrupted:
        return found, EXIT_INTERRUPTED
    return found, EXIT_DISAGREEMENT if found.verdict == DIFFERENT else 0
