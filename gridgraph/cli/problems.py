"""gridgraph problems"""

import click

from gridgraph._util.columns import text_table
from gridgraph.problems import PROBLEMS, Problem


@click.command()
def command() -> None:
    """List the problems that `answer`, `check` and `generate` know."""
    header = "id", "input", "sides", "K", "answer"
    click.echo(text_table(header, [_row(problem) for problem in PROBLEMS.values()], left=len(header)))


def _row(problem: Problem) -> tuple[str, ...]:
    k = f"{problem.k[0]}..{problem.k[1] or 'H*W'}" if problem.k else ""
    return problem.name, problem.input, "{}..{}".format(*problem.sides), k, problem.summary
