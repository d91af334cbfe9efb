"""gridgraph check"""

import json
import shutil
import signal
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from gridgraph.checker import CheckReport, CheckReports, check_many
from gridgraph.checker.check import Settings, check
from gridgraph.checker.inputs.sets import require_writable
from gridgraph.checker.investigation import BUDGET
from gridgraph.checker.reference import PATIENCE
from gridgraph.checker.run.languages import SUFFIXES
from gridgraph.cli import EXIT_DISAGREEMENT
from gridgraph.cli.options import fields, picture_option
from gridgraph.draw.plot.canvas import STILL_SUFFIXES, save_picture
from gridgraph.draw.terminal import wants_color
from gridgraph.errors import brief
from gridgraph.io.atomic import replacing
from gridgraph.problems import PROBLEMS

_HAS_COMMAND = "gridgraph.has_command"


class _CheckCommand(click.Command):
    """Click drops the `--`, which here tells a command from a source file."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[_HAS_COMMAND] = "--" in args
        return super().parse_args(ctx, args)


@click.command(cls=_CheckCommand)
@click.argument("words", nargs=-1, required=True, metavar="[PROBLEM] SOURCE... | -- COMMAND...")
@click.option("--seed", default=0, show_default=True, help="Another seed gives other inputs.")
@click.option("--budget", default=BUDGET, show_default=True, help="Seconds for each step of a check.")
@click.option("--time-limit", type=float, metavar="SECONDS", help="CPU time for a run.  [default: generous]")
@click.option("--memory-limit", type=float, metavar="MB", help="Memory for a run.  [default: generous]")
@click.option(
    "--lines/--no-lines", "find_lines", default=True, help="Look for the line at fault.  [default: on]"
)
@click.option("--save", type=click.Path(path_type=Path), help="Write the failing input to this new file.")
@picture_option(STILL_SUFFIXES, "Draw the failing map in a .png, .svg or .pdf.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@click.option(
    "--against",
    metavar="SOURCE",
    help="In place of a PROBLEM, a slow but right program. The options below describe its inputs.",
)
@fields.field_options
@click.pass_context
def command(
    context: click.Context,
    /,
    words: tuple[str, ...],
    save: Path | None,
    picture: Path | None,
    as_json: bool,
    against: str | None,
    **settings: Any,
) -> None:
    """Find the smallest input on which a solver fails, and the likely cause.

    PROBLEM is an id from `gridgraph problems`, or your own as FILE.py:NAME. SOURCE is C, C++, Java,
    Python, JavaScript or Rust. A folder, or several files, gives a table. The solver runs with your rights:
    this is not a sandbox.
    """
    described = {name: settings.pop(name) for name in fields.NAMES}
    patience = PATIENCE * max(1, Settings(**settings).budget / BUDGET)
    declared = fields.declared_problem(against, described, patience)
    problem, solver = (declared, words) if declared else (words[0], words[1:])
    is_command = context.meta[_HAS_COMMAND]
    _require_solver(solver, against, is_command)
    is_many = not is_command and (len(solver) > 1 or Path(solver[0]).is_dir())
    if is_many and (save or picture):
        raise click.UsageError("--save and --picture are for one solver; check that file alone")
    if save:
        require_writable([save], "choose another name")
    _interrupt_on_termination(context)
    if is_many:
        reports = check_many(solver, problem, progress=True, **settings)
        _print(reports, as_json)
        context.exit(0 if reports else EXIT_DISAGREEMENT)
    report = check(solver if is_command else solver[0], problem, progress=True, **settings)
    _print(report, as_json)
    if save and report.input:
        with replacing(save) as file:
            file.write(report.input.encode())
    if picture and report.trial:
        save_picture(report.plot(), picture)
    context.exit(0 if report else EXIT_DISAGREEMENT)


def _require_solver(solver: Sequence[str], against: str | None, is_command: bool) -> None:
    if not solver:
        raise click.UsageError("give a PROBLEM and then a solver, or a solver and --against")
    first = Path(solver[0])
    if against and not first.exists() and (solver[0].lower() in PROBLEMS or ".py:" in solver[0]):
        raise click.UsageError(
            f"{brief(solver[0])} has its own answers; give a PROBLEM or --against, not both"
        )
    if is_command:
        return
    if len(solver) > 1 and shutil.which(solver[0]) and first.suffix.lower() not in SUFFIXES:
        raise click.UsageError("give source files, or put -- before a command")
    if against and len(solver) == 1 and first.exists() and first.samefile(against):
        raise click.UsageError("the solver and the reference are the same file")


def _print(outcome: CheckReport | CheckReports, as_json: bool) -> None:
    click.echo(json.dumps(outcome.to_json()) if as_json else outcome.render(wants_color()))


def _interrupt_on_termination(context: click.Context) -> None:
    """Treat a request to end like Ctrl-C. The solver does not get our signals, and would outlive us."""
    for name in ("SIGTERM", "SIGHUP", "SIGQUIT"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
            context.call_on_close(partial(signal.signal, number, signal.SIG_DFL))
