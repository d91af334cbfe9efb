"""The rules that the page offers. It sends a choice among them, which is data and never code:

{"name": "TurnCosts", "settings": {"turn": 5}, "budget": {"k": 2, "entering": "wall"}}
"""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable
from typing import Any, NamedTuple

from gridgraph import rules
from gridgraph.errors import GridGraphError, InputError, brief
from gridgraph.explorer.wire import Message
from gridgraph.grid import Grid
from gridgraph.io.rule_files import load_rule
from gridgraph.move import EVERY_AXIS, FOUR, MOVE_SETS, Portal, are_default, as_moves, moves_on
from gridgraph.rule import Rule
from gridgraph.rules import AtMost

GIVEN = "given"  # The name of the rule that the user brought.
_SIDE_STEPS = "side steps"  # Along every axis of the map, as a rule steps that sets no moves.


class Setting(NamedTuple):
    """An argument of a rule. Its `control` is slider, number, text, select, numbers or costs."""

    name: str
    label: str
    control: str
    default: Any
    options: tuple[str, ...] = ()


class Entry(NamedTuple):
    label: str
    about: str
    settings: tuple[Setting, ...] = ()
    enters_walls: bool = False  # If so, a budget of walls on top of it would make no sense.


def _k(label: str) -> Setting:
    return Setting("k", label, "slider", 1)


_MOVES = (
    Setting("moves", "Moves", "select", _SIDE_STEPS, (_SIDE_STEPS, *MOVE_SETS)),
    Setting("portals", "Portal symbols", "text", ""),
)
_WALL_SETTINGS = (*_MOVES, Setting("unbreakable", "Unbreakable", "text", ""))

ENTRIES = {
    "BreakWalls": Entry(
        "Break walls",
        "The fewest steps, through at most k walls. The state counts the walls.",
        (_k("Walls to break"), *_WALL_SETTINGS),
        enters_walls=True,
    ),
    "FewestWalls": Entry(
        "Fewest walls", "A wall costs 1 and a step is free. It needs no state.", _WALL_SETTINGS, True
    ),
    "DayAndNight": Entry(
        "Day and night",
        "Walls break only by day, and each move flips day and night.",
        (_k("Walls to break"),),
        enters_walls=True,
    ),
    "LimitedJumps": Entry("Limited jumps", "Side steps, and at most k knight's jumps.", (_k("Jumps"),)),
    "KeysAndDoors": Entry(
        "Keys and doors",
        "Door A needs key a. The state is the keys held.",
        (Setting("keys", "Keys", "text", "abcdef"), Setting("collect", "Must collect", "text", "")),
    ),
    "TurnCosts": Entry(
        "Turn costs",
        "Each right angle costs extra. The state is the heading.",
        (Setting("move", "A move costs", "number", 1), Setting("turn", "A turn costs", "number", 3), *_MOVES),
    ),
    "Terrain": Entry(
        "Terrain", "Each symbol has a cost to enter.", (Setting("costs", "Cost of", "costs", {}), *_MOVES)
    ),
    "Octile": Entry("Octile", "Eight neighbours. A diagonal costs √2 and cuts no corner."),
    "Raster": Entry(
        "Raster",
        "Each cell has a number, which is its cost.",
        (
            Setting("name", "Numbers", "numbers", "cost"),
            Setting("charge", "Charge", "select", "mean", ("mean", "entered")),
            _MOVES[0],
        ),
    ),
}


class RuleFile:
    """FILE.py:NAME, which is run again whenever the file has changed."""

    def __init__(self, reference: str) -> None:
        self.reference = reference
        self.path, _, self.name = reference.rpartition(":")
        self._loaded: tuple[object, Rule] | None = None

    def version(self) -> object:
        try:
            status = os.stat(self.path)
        except OSError:  # An editor may take it away for a moment. Loading it reports any lasting trouble.
            return None
        return status.st_mtime_ns, status.st_size, status.st_ino

    def load(self) -> Rule:
        version = self.version()
        if self._loaded is None or self._loaded[0] != version:
            self._loaded = version, load_rule(self.reference)
        return self._loaded[1]


class Menu:
    """The built-in rules, and the user's if they cannot express it. `first` is the choice to begin with."""

    def __init__(self, rule: Rule | RuleFile, budget: Message | None = None) -> None:
        if isinstance(rule, AtMost) and is_built_in(rule) and [*rule._meter().arguments] == ["entering"]:
            budget, rule = {"k": rule.k, "entering": rule.entering}, rule.rule
        self.given, self.entries = rule, dict(ENTRIES)
        choice = None if isinstance(rule, RuleFile) else choice_of(rule)
        if choice is None:
            self.entries = {GIVEN: _entry_for(rule), **ENTRIES}
            settings = {setting.name: setting.default for setting in self.entries[GIVEN].settings}
            choice = {"name": GIVEN, "settings": settings}
        self.first = choice | {"budget": budget}

    def to_page(self) -> Message:
        return {
            name: {
                "label": entry.label,
                "about": entry.about,
                "settings": [setting._asdict() for setting in entry.settings],
                "entersWalls": entry.enters_walls,
            }
            for name, entry in self.entries.items()
        }

    def rule(self, choice: Message, grid: Grid) -> Rule:
        name, settings, budget = choice["name"], choice["settings"], choice["budget"]
        if name not in self.entries or settings.keys() - {each.name for each in self.entries[name].settings}:
            raise InputError(f"there is no rule {brief(name)} with the settings {brief(list(settings))}")
        if name != GIVEN:
            rule = built_in_rule(name, settings, grid.shape)
        elif isinstance(self.given, RuleFile):
            rule = self.given.load()
        else:
            quota = self.given._quota()
            rule = quota.with_k(settings["k"]) if quota and "k" in settings else self.given
        return AtMost(budget["k"], rule, budget["entering"]) if budget else rule


def usual_rule(grid: Grid, k: int | None = None) -> Rule:
    """The rule for a map that comes without one."""
    return rules.Raster() if "cost" in grid.legend.numbers else rules.BreakWalls(1 if k is None else k)


def rule_to_compare(grid: Grid, first: Message) -> Rule:
    """One that suits the map, and differs from the first choice."""
    usual = usual_rule(grid)
    if first["name"] != type(usual).__name__:
        return usual
    if isinstance(usual, rules.Raster):
        return rules.Raster(charge="entered")
    return rules.FewestWalls()


def choice_of(rule: Rule) -> Message | None:
    """The choice that gives this very rule, if there is one."""
    name = type(rule).__name__
    if not is_built_in(rule) or name not in ENTRIES:
        return None
    arguments, moves = arguments_of(rule), as_moves(rule.moves)
    steps = tuple(move for move in moves if not isinstance(move, Portal))
    named = next((name for name, known in MOVE_SETS.items() if known == steps), _SIDE_STEPS)
    shown = arguments | {
        "moves": _SIDE_STEPS if are_default(moves) else named,
        "portals": "".join(
            sorted(each for move in moves if isinstance(move, Portal) for each in move.symbols)
        ),
        "unbreakable": ",".join(arguments.get("unbreakable", ())),
    }
    settings = {setting.name: shown[setting.name] for setting in ENTRIES[name].settings}
    try:
        is_same = arguments_of(built_in_rule(name, settings, shape=(1, 1))) == arguments
    except GridGraphError:
        return None
    return {"name": name, "settings": settings, "budget": None} if is_same else None


def is_built_in(rule: Rule) -> bool:
    return type(rule) is getattr(rules, type(rule).__name__, None)


def arguments_of(rule: Rule) -> dict[str, Any]:
    """The arguments with which to make a built-in rule again."""
    read: dict[str, Callable[[Any], Any]] = {
        "heading": lambda rule: rule.initial,
        "jumps": lambda rule: as_moves(rule.moves)[len(FOUR) :],
        "moves": lambda rule: as_moves(rule.moves),
        "unbreakable": lambda rule: sorted(rule.unbreakable),
    }
    names = inspect.signature(type(rule)).parameters
    return {name: read[name](rule) if name in read else getattr(rule, name) for name in names}


def built_in_rule(name: str, settings: Message, shape: tuple[int, ...]) -> Rule:
    arguments = dict(settings)
    chosen = arguments.pop("moves", _SIDE_STEPS)
    moves = EVERY_AXIS if chosen == _SIDE_STEPS else MOVE_SETS[chosen]
    if portals := arguments.pop("portals", ""):
        moves = (*moves_on(moves, shape), Portal(portals))
    if not are_default(moves):
        arguments["moves"] = moves
    rule: Rule = getattr(rules, name)(**arguments)
    return rule


def _entry_for(rule: Rule | RuleFile) -> Entry:
    if isinstance(rule, RuleFile):
        return Entry(f"{rule.name} (yours)", f"From {rule.path}. Save that file, and the page follows.")
    is_own = not type(rule).__module__.startswith("gridgraph.")
    about = (type(rule).__doc__ or "").strip().split("\n\n")[0] if is_own else brief(rule)
    settings = (_k("Its budget")._replace(default=quota.k),) if (quota := rule._quota()) else ()
    return Entry(f"{type(rule).__name__} (yours)", about, settings, isinstance(rule, rules.BreakWalls))
