"""gridgraph compare"""

import json
from dataclasses import replace

import click

from gridgraph.cli import EXIT_DISAGREEMENT
from gridgraph.cli.options import Job, json_option, map_and_rule_options
from gridgraph.cli.output import text_width
from gridgraph.comparison.trials import MAX_WORK, compare


@click.command()
@map_and_rule_options
@click.option(
    "--max-work",
    type=float,
    default=MAX_WORK,
    metavar="STATES",
    help=f"Skip what would take longer than this many states in Python.  [default: {MAX_WORK:,}]",
)
@json_option
def command(job: Job, max_work: float, as_json: bool) -> None:
    """Compare the textbook approaches and the engines on one map.

    The table gives each one's answer, work and time. The exit status is 1 if any two answers differ.
    """
    report = compare(*job.question, max_work=max_work, progress=True, max_states=job.max_states)
    if as_json:
        trials = [trial._asdict() for trial in report.trials]
        answer = {"rule": job.rule_note, "ok": report.ok, "answer": report.answer, "trials": trials}
        click.echo(json.dumps(answer | job.ends.as_json()))
    else:
        click.echo(replace(report, title=f"{report.title}, from {job.ends}").to_text(text_width()))
    if not report.ok:
        click.get_current_context().exit(EXIT_DISAGREEMENT)
