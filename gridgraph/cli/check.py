"""gridgraph check"""

import json
import signal
from functools import partial
from pathlib import Path

import click

from gridgraph.checker.check import check
from gridgraph.checker.inputs.sets import require_writable
from gridgraph.checker.investigation import BUDGET
from gridgraph.cli import EXIT_DISAGREEMENT
from gridgraph.cli.options import picture_option
from gridgraph.draw.plot.canvas import STILL_SUFFIXES, save_picture
from gridgraph.draw.terminal import wants_color
from gridgraph.io.atomic import replacing

_HAS_COMMAND = "gridgraph.has_command"


class _CheckCommand(click.Command):
    """Click drops the `--`, which here tells a command from a source file."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[_HAS_COMMAND] = "--" in args
        return super().parse_args(ctx, args)


@click.command(cls=_CheckCommand)
@click.argument("problem")
@click.argument("solver", nargs=-1, required=True, metavar="SOURCE | -- COMMAND...")
@click.option("--seed", default=0, show_default=True, help="Another seed gives other inputs.")
@click.option("--budget", default=BUDGET, show_default=True, help="Seconds to search, and again to shrink.")
@click.option("--time-limit", type=float, metavar="SECONDS", help="CPU time for a run.  [default: generous]")
@click.option("--memory-limit", type=float, metavar="MB", help="Memory for a run.  [default: generous]")
@click.option("--save", type=click.Path(path_type=Path), help="Write the failing input to this new file.")
@picture_option(STILL_SUFFIXES, "Draw the failing map in a .png, .svg or .pdf.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@click.pass_context
def command(
    context: click.Context,
    problem: str,
    solver: tuple[str, ...],
    seed: int,
    budget: float,
    time_limit: float | None,
    memory_limit: float | None,
    save: Path | None,
    picture: Path | None,
    as_json: bool,
) -> None:
    """Find the smallest input on which a solver fails, and the likely cause.

    PROBLEM is an id from `gridgraph problems`, or your own as FILE.py:NAME. SOURCE is C, C++, Java,
    Python, JavaScript or Rust. The solver runs with your rights: this is not a sandbox.
    """
    is_command = context.meta[_HAS_COMMAND]
    if len(solver) > 1 and not is_command:
        raise click.UsageError("give one source file, or put -- before a command")
    if save:
        require_writable([save], "choose another name")
    _interrupt_on_termination(context)
    report = check(
        solver if is_command else solver[0],
        problem,
        seed=seed,
        budget=budget,
        progress=True,
        time_limit=time_limit,
        memory_limit=memory_limit,
    )
    click.echo(json.dumps(report.to_json()) if as_json else report.render(wants_color()))
    if save and report.input:
        with replacing(save) as file:
            file.write(report.input.encode())
    if picture and report.trial:
        save_picture(report.plot(), picture)
    context.exit(0 if report.ok else EXIT_DISAGREEMENT)


def _interrupt_on_termination(context: click.Context) -> None:
    """Treat a request to end like Ctrl-C. The solver does not get our signals, and would outlive us."""
    for name in ("SIGTERM", "SIGHUP", "SIGQUIT"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
            context.call_on_close(partial(signal.signal, number, signal.SIG_DFL))
