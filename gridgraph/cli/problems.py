"""gridgraph problems"""

import click

from gridgraph.problems import PROBLEMS, Problem


@click.command()
def command() -> None:
    """List the problems that `answer`, `check` and `generate` know."""
    table = [("id", "input", "sides", "K", "answer"), *map(_row, PROBLEMS.values())]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())


def _row(problem: Problem) -> tuple[str, ...]:
    k = f"{problem.k[0]}..{problem.k[1] or 'H*W'}" if problem.k else ""
    return problem.name, problem.input, "{}..{}".format(*problem.sides), k, problem.summary
