"""The rule that an explorer's document has saved. Each option that is given replaces its own part of it."""

from gridgraph.cli.options.rules import RuleOptions, rule_for
from gridgraph.errors import InputError, brief
from gridgraph.explorer.menu import YOURS, Menu
from gridgraph.explorer.menu.budgets import budget_to_try, limited, meter_of, with_k
from gridgraph.explorer.menu.entries import breaking_walls
from gridgraph.explorer.menu.rule_file import RuleFile
from gridgraph.grid import Grid
from gridgraph.io.documents import Fields
from gridgraph.io.rule_names import is_built_in
from gridgraph.jit import compiled
from gridgraph.meter import WALLS, Meter
from gridgraph.rule import Rule
from gridgraph.rules import AtMost


def revised_choice(options: RuleOptions, saved: Fields, menu: Menu, grid: Grid) -> Fields:
    """If the options count something other than walls, it has no budget, and the caller adds theirs."""
    is_known = menu.adopt(saved)
    if options.rule is not None:
        own_k = None if is_known else saved["settings"].get("k")
        rule = rule_for(options.rule, grid) if is_built_in(options.rule) else RuleFile(options.rule, own_k)
        choice = menu.choose(rule)
        choice["budget"] = choice["budget"] or saved["budget"]
    elif is_known:
        choice = saved
    else:
        raise InputError(
            f"this was saved under your rule {brief(saved['name'].removeprefix(YOURS))}, and a map "
            "never runs code; name the rule with --rule FILE.py:NAME"
        )
    if not options.counts_walls:
        return choice | {"budget": None}
    return choice if options.k is None else with_k(choice, options.k)


def saved_rule(
    options: RuleOptions, saved: Fields, grid: Grid, takes_budget: bool
) -> tuple[Rule, str, Meter]:
    """As `RuleOptions.for_file`."""
    menu = Menu()
    choice = revised_choice(options, saved, menu, grid)
    if not takes_budget and options.counts_walls:
        choice = breaking_walls(choice) or choice
    rule, budget = menu.rule_alone(choice, grid), choice["budget"]
    rule = limited(compiled(rule) if options.compiles else rule, budget, grid)

    if not options.counts_walls:
        meter = options.meter(grid)
        rule = rule if options.k is None else AtMost(options.k, rule, **meter.arguments)
    elif not takes_budget and (own := rule._own_budget()):
        return own.rest, f"{rule!r} with any k", own.meter.with_numbers(grid.legend.numbers)
    else:
        if not (takes_budget or budget or options.entering):  # The curve is the one that the page shows.
            budget = budget_to_try(rule, grid)
        meter = meter_of(budget).with_numbers(grid.legend.numbers) if budget else WALLS
    return rule, f"{rule!r} (from the file)", meter
