"""The options that the commands share, and the Job that they ask for."""

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from gridgraph._util.lazy import lazy
from gridgraph._util.words import format_shape
from gridgraph.cli.options import ends, maps, rules
from gridgraph.draw.plot.canvas import require_matplotlib
from gridgraph.errors import InputError, brief
from gridgraph.grid import Grid
from gridgraph.grid.places import Places, apart, end_cells
from gridgraph.io.atomic import checked_suffix
from gridgraph.meter import Meter
from gridgraph.rule import Cost, Rule

Command = Callable[..., Any]

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _cost(context: click.Context, option: click.Parameter, text: str | None) -> Cost | None:
    try:
        return None if text is None else int(text) if text.isdecimal() else float(text)
    except ValueError:
        raise InputError(f"--limit takes a number, not {brief(text)}") from None


def limit_option(help: str) -> Callable[[Command], Command]:
    return click.option("--limit", metavar="COST", callback=_cost, help=help)


@dataclass(frozen=True)
class Job:
    """What the shared options ask for. An end that was not given is None, for the library's default."""

    grid: Grid
    start: Places | None
    goal: Places | None
    rule: Rule
    rule_note: str  # The rule in words, with where its budget came from.
    meter: Meter  # What a budget counts.
    max_states: int | None

    @property
    def question(self) -> tuple[Grid, Rule, Places | None, Places | None]:
        """The first four arguments of the library's calls."""
        return self.grid, self.rule, self.start, self.goal

    @lazy
    def ends(self) -> ends.Ends:
        return ends.Ends(self.grid.shape, *end_cells(self.grid, self.start, self.goal))

    @property
    def heading(self) -> str:
        """The first line of a command's output."""
        wrapped = " that wraps" * any(self.grid.wrap)
        return f"{format_shape(self.grid.shape)} map{wrapped}, {self.rule_note}, from {self.ends}"


def map_and_rule_options(command: Command, *, budget: bool = True) -> Command:
    """Give a command FILE and the options for the map, the ends and the rule, as one argument `job`.

    Without `budget` there is no -k or --fewest-walls, and the job's rule is one to put a budget on.
    """

    @functools.wraps(command)
    def with_job(start: tuple[str, ...], goal: tuple[str, ...], **others: Any) -> Any:
        reading = maps.MapOptions(*map(others.pop, maps.MapOptions._fields))
        choice = rules.RuleOptions(*(others.pop(name, None) for name in rules.RuleOptions._fields))
        choice.require_consistent(budget)
        outputs = [value for value in others.values() if isinstance(value, Path)]
        found = reading.read(choice.counted, outputs)
        rule, note, meter = choice.for_file(found, budget)
        starts, goals = apart(found.grid, *ends.chosen(found, start, goal))
        return command(Job(found.grid, starts, goals, rule, note, meter, choice.max_states), **others)

    decorated: Command = with_job
    for option in reversed(maps.OPTIONS + ends.OPTIONS + rules.BUDGET_OPTIONS * budget + rules.OPTIONS):
        decorated = option(decorated)
    return decorated


def curve_options(command: Command) -> Command:
    """`map_and_rule_options` for a command that tries every budget."""
    return map_and_rule_options(command, budget=False)


def picture_option(suffixes: tuple[str, ...], help: str) -> Callable[[Command], Command]:
    """--picture OUT, as a Path. One that could not be made is refused before the map is read."""

    def checked(context: click.Context, option: click.Parameter, name: str | None) -> Path | None:
        if name is None:
            return None
        checked_suffix(name, suffixes, "the picture")
        os.environ["MPLBACKEND"] = "agg"  # No window is wanted, whatever the user's settings are.
        require_matplotlib()
        return Path(name)

    return click.option("--picture", metavar="OUT", callback=checked, help=help)
