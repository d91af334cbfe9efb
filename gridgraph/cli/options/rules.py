"""The options that choose a rule, and a budget for it."""

from typing import NamedTuple

import click
import numpy as np

from gridgraph._util.words import count
from gridgraph.cli.options.maps import has_costs
from gridgraph.errors import InputError, brief
from gridgraph.grid import Grid
from gridgraph.io.maps import MapFile
from gridgraph.io.rule_files import load_object, load_rule
from gridgraph.io.rule_names import is_built_in
from gridgraph.jit import compiled
from gridgraph.meter import ARGUMENTS, Meter
from gridgraph.rule import Quota, Rule, defines
from gridgraph.rules import AtMost, BreakWalls, FewestWalls, Raster

BUDGET_OPTIONS = (
    click.option(
        "-k", type=int, help="Break at most K walls.  [default: with no other rule, the header's K, else 1]"
    ),
    click.option("--fewest-walls", is_flag=True, help="Break as few walls as possible."),
)
RULE_HELP = (
    "A built-in rule, such as Octile or 'TurnCosts(turn=5)', or your own as FILE.py:NAME. "
    "The file is run as Python."
)
compile_option = click.option(
    "--compile", "compiles", is_flag=True, help="Compile the rule's successors to machine code."
)
OPTIONS = (
    click.option("--rule", metavar="RULE", help=RULE_HELP),
    compile_option,
    click.option(
        "--entering",
        metavar="NAME",
        help="In place of walls, count the cells of this mask, or add up these numbers from --data.",
    ),
    click.option("--crossing", metavar="MASK", help="Count each time that a route goes into this mask."),
    click.option("--spending", metavar="FILE.py:NAME", help="Count what this function of a move gives."),
    click.option(
        "--refilling", metavar="FILE.py:NAME", help="Refill the budget where this function is true."
    ),
    click.option(
        "--max-states", type=int, metavar="N", help="How many states a search with no table may reach."
    ),
)


def rule_for(reference: str, grid: Grid | None, compiles: bool = False) -> Rule:
    """The rule that --rule names."""
    rule = load_rule(reference)
    if isinstance(rule, Raster) and (grid is None or not grid.legend.numbers):
        raise InputError("Raster needs a raster of costs; read the file with --costs")
    return compiled(rule) if compiles else rule


class RuleOptions(NamedTuple):
    """The values of those options. Its methods give a rule, and that rule in words."""

    k: int | None
    fewest_walls: bool | None
    rule: str | None
    compiles: bool
    entering: str | None
    crossing: str | None
    spending: str | None
    refilling: str | None
    max_states: int | None

    @property
    def counted(self) -> str:
        """The name of the mask or the numbers that a budget counts. It is empty with --spending."""
        return self.entering or self.crossing or ("" if self.spending else "wall")

    @property
    def counts_walls(self) -> bool:
        return self.counted == "wall" and not (self.crossing or self.spending or self.refilling)

    def meter(self, grid: Grid) -> Meter:
        functions = (given and load_object(given) for given in (self.spending, self.refilling))
        return Meter.checked(self.entering, self.crossing, *functions).with_numbers(grid.legend.numbers)

    def require_consistent(self, takes_budget: bool) -> None:
        for option in ARGUMENTS:
            if getattr(self, option) == "":
                raise InputError(f"--{option} needs a name, and was given an empty one")
            if self.fewest_walls and not self.counts_walls and getattr(self, option):
                raise InputError(f"choose only one of --fewest-walls and --{option}")
        if self.fewest_walls and (self.k is not None or self.rule is not None):
            other = "--rule" if self.k is None else "-k"
            raise InputError(f"choose only one of --fewest-walls and {other}")
        if takes_budget and not self.counts_walls and self.k is None:
            option = next(name for name in ARGUMENTS if getattr(self, name))
            raise InputError(f"--{option} {brief(getattr(self, option))} needs -k, to give the budget")

    def for_file(self, found: MapFile, takes_budget: bool) -> tuple[Rule, str, Meter]:
        """With what its budget counts. Unless it `takes_budget`, the rule is one to put a budget on."""
        grid = found.grid
        if found.document and not self.fewest_walls:
            from gridgraph.cli.options.saved import saved_rule  # Other files need none of the explorer.

            return saved_rule(self, found.document.choices[0], grid, takes_budget)
        rule, note = self._with_budget(grid, found.budget) if takes_budget else self._to_limit(grid)
        return rule, note, self.meter(grid)

    def _with_budget(self, grid: Grid, header_k: int | None) -> tuple[Rule, str]:
        if self.fewest_walls:
            return FewestWalls(), "fewest walls"
        if self.rule is None and not has_costs(grid) and self.counts_walls:
            sources = (self.k, "from -k"), (header_k, "from the header"), (1, "the default")
            k, source = next((k, source) for k, source in sources if k is not None)
            return BreakWalls(k), f"break at most {count(k, 'wall')} ({source})"
        rule, note = self._alone(grid)
        if self.k is None:
            return rule, note
        if (quota := self._unset_quota(rule)) and quota.noun == "wall" and self.counts_walls:
            return quota.with_k(self.k), f"{self.rule}({self.k})"  # Its own k is the one that was meant.
        self._require_countable(grid, rule)
        meter = self.meter(grid)
        verb = {"broken": "break", "entered": "enter", "made": "make", "spent": "spend"}[meter.verb]
        refills = " between refills" if self.refilling else ""
        budget = f"{verb} at most {count(self.k, meter.noun)}{refills} (from -k)"
        return AtMost(self.k, rule, **meter.arguments), f"{note}, {budget}"

    def _to_limit(self, grid: Grid) -> tuple[Rule, str]:
        """The rule on which a budget is to be put."""
        rule, note = self._alone(grid)
        self._require_countable(grid, rule)
        return rule, note

    def _unset_quota(self, rule: Rule) -> Quota | None:
        """The k of a built-in rule that was given by its name alone."""
        return rule._quota() if self.rule == type(rule).__name__ else None

    def _require_countable(self, grid: Grid, rule: Rule) -> None:
        if self.compiles and defines(rule, "successors"):
            raise InputError(
                "--compile cannot compile a budget that is put on a rule with successors; "
                "leave it out, or keep the count in the rule's own state"
            )
        names = ["wall", *dict(grid.legend.masks), *grid.legend.numbers]
        if self.counted == "wall":
            self._require_use_for_walls(grid, rule)
        elif self.counted and self.counted not in names:
            name = brief(self.counted)
            advice = f"it has {', '.join(names)}, and --mask NAME=FILE gives it others"
            if self.counted in grid.symbols:
                advice += (
                    f". To count the symbol {name}, give --spending FILE.py:NAME a function such as "
                    f"`lambda state, move, here, there: there.symbol == {name}`, or in Python give the grid "
                    f"data={{{name}: grid.mask({name})}}"
                )
            raise InputError(f"the map has no mask {name}; {advice}")

    def _alone(self, grid: Grid) -> tuple[Rule, str]:
        if self.rule is None:
            return (Raster(), "Raster") if has_costs(grid) else (BreakWalls(0), "side steps")
        rule = rule_for(self.rule, grid, self.compiles)
        name = type(rule).__name__
        if quota := self._unset_quota(rule):
            return rule, f"{name}({quota.k})"
        return rule, self.rule.strip() if is_built_in(self.rule) else name

    def _require_use_for_walls(self, grid: Grid, rule: Rule) -> None:
        """Refuse a budget of walls that would not do what it seems to."""
        name, quota = type(rule).__name__, self._unset_quota(rule)
        if quota and quota.noun == "wall":
            harm = "where the curve would end" if self.k is None else "which -k does not set here"
            raise InputError(f"{name} has a budget of its own, {harm}; give its k, as in '{name}(9)'")
        if quota and self.k is not None:
            raise InputError(
                f"-k could count {quota.noun}s or walls; write --rule '{name}({self.k})' for {quota.noun}s, "
                f"or --rule '{name}(1)' -k {self.k} for one {quota.noun} and walls"
            )
        costs = grid.data.get(rule.name) if type(rule) is Raster else None
        if costs is not None and self.k != 0 and not np.isfinite(costs[grid.walls]).any():
            raise InputError(
                "no wall of this raster has a cost, so Raster never enters one and a budget of walls "
                "would do nothing; to count other cells, use --mask and --entering"
            )
