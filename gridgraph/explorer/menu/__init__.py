"""The rules that the page offers. It sends a choice among them, which is data and never code:

{"name": "TurnCosts", "settings": {"turn": 5}, "budget": None}

A rule that no entry's settings can give has an entry of its own. If it is made of built-in rules, its name is
the text that --rule takes, so a document can bring it along. The name of any other begins with "your ".
"""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from gridgraph import rules
from gridgraph.errors import GridGraphError, InputError, brief
from gridgraph.explorer.menu.budgets import budget_of, is_budget, limited
from gridgraph.explorer.menu.entries import (
    ENTRIES,
    Entry,
    Setting,
    are_settings_of,
    built_in_rule,
    k_slider,
    settings_of,
)
from gridgraph.explorer.menu.rule_file import RuleFile
from gridgraph.explorer.menu.writing import is_built_in, written
from gridgraph.explorer.wire import Message
from gridgraph.grid import Grid
from gridgraph.io.documents import damaged
from gridgraph.io.rule_names import parse_built_in
from gridgraph.rule import Rule, rules_in

YOURS = "your "


class Menu:
    def __init__(self) -> None:
        self.added: dict[str, Rule | RuleFile] = {}

    @property
    def entries(self) -> dict[str, Entry]:
        return {name: _entry_for(rule) for name, rule in self.added.items()} | ENTRIES

    def to_page(self) -> Message:
        return {
            name: entry._asdict() | {"settings": [setting._asdict() for setting in entry.settings]}
            for name, entry in self.entries.items()
        }

    def choose(self, rule: Rule | RuleFile) -> Message:
        """The choice that gives this rule, which joins the menu if it must."""
        budget = None
        if type(rule) is rules.AtMost and (budget := budget_of(rule.k, rule._meter())):
            rule = rule.rule
        settings = settings_of(rule) if isinstance(rule, Rule) else None
        if settings is not None:
            return {"name": type(rule).__name__, "settings": settings, "budget": budget}
        name = _name_of(rule)
        self.added[name] = rule
        settings = {setting.name: setting.default for setting in _entry_for(rule).settings}
        return {"name": name, "settings": settings, "budget": budget}

    def adopt(self, choice: Message) -> bool:
        """Take in a document's choice. That fails for a user's rule that is not here: no file brings code."""
        name, settings, budget = choice["name"], choice["settings"], choice["budget"]
        if budget is not None and not is_budget(budget):
            raise damaged(f"{brief(budget)} is not a budget")
        if name in ENTRIES and not are_settings_of(ENTRIES[name], settings):
            raise damaged(f"{name} does not take the settings {brief(settings)}")
        if name not in self.entries and not name.startswith(YOURS):
            rule = parse_built_in(name)
            if not isinstance(rule, Rule):
                raise InputError(f"there is no rule {brief(name)}")
            self.added[name] = rule
        return name in self.entries

    def rule(self, choice: Message, grid: Grid) -> Rule:
        return limited(self.rule_alone(choice, grid), choice["budget"], grid)

    def rule_alone(self, choice: Message, grid: Grid) -> Rule:
        """Without the budget on top."""
        name, settings, entries = choice["name"], choice["settings"], self.entries
        if name not in entries or settings.keys() - {each.name for each in entries[name].settings}:
            raise InputError(f"there is no rule {brief(name)} with the settings {brief(list(settings))}")
        if name == "Raster" and not grid.legend.numbers:
            raise InputError(
                "Raster needs a map of numbers. Press “Show an example”, or press “Open or paste…” and under "
                "“Read it as” choose “costs”."
            )
        if name not in self.added:
            return built_in_rule(name, settings, grid.shape)
        added = self.added[name]
        return with_own_k(added.load() if isinstance(added, RuleFile) else added, settings.get("k"))


def with_own_k(rule: Rule, k: int | None) -> Rule:
    quota = rule._quota()
    return quota.with_k(k) if quota and k is not None else rule


def usual_rule(grid: Grid, k: int | None = None) -> Rule:
    """The rule for a map that comes without one."""
    return rules.Raster() if "cost" in grid.legend.numbers else rules.BreakWalls(1 if k is None else k)


def rule_to_compare(grid: Grid, first: Message) -> Rule:
    """One that suits the map, and differs from the first choice."""
    usual = usual_rule(grid)
    if first["name"] != type(usual).__name__:
        return usual
    return rules.Raster(charge="entered") if isinstance(usual, rules.Raster) else rules.FewestWalls()


def _name_of(rule: Rule | RuleFile) -> str:
    if isinstance(rule, RuleFile):
        return f"{YOURS}{Path(rule.path).name}:{rule.name}"
    text = written(rule)
    with suppress(GridGraphError):
        if all(map(is_built_in, rules_in(rule))) and written(parse_built_in(text)) == text:
            return text
    return YOURS + text


def _entry_for(rule: Rule | RuleFile) -> Entry:
    if isinstance(rule, RuleFile):
        about = f"From {rule.path}. Save that file, and the page follows."
        return Entry(f"{rule.name} (yours)", about, _own_settings(rule.k))
    about = brief(rule) if is_built_in(rule) else (type(rule).__doc__ or "").strip().split("\n\n")[0]
    settings = _own_settings(quota.k if (quota := rule._quota()) else None)
    return Entry(f"{type(rule).__name__} (yours)", about, settings, isinstance(rule, rules.BreakWalls))


def _own_settings(k: int | None) -> tuple[Setting, ...]:
    return () if k is None else (k_slider("Its budget")._replace(default=k),)
