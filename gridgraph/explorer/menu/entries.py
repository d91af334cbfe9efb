"""The built-in rules in the menu, and how each is made from the settings of its controls."""

from __future__ import annotations

from typing import Any, NamedTuple

from gridgraph import rules
from gridgraph.errors import GridGraphError
from gridgraph.explorer.menu.writing import arguments_of, is_built_in, written
from gridgraph.explorer.wire import Message
from gridgraph.move import EVERY_AXIS, MOVE_SETS, Portal, are_default, as_moves, moves_on
from gridgraph.rule import Rule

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
    measure: str = "Least cost"  # What to call its answer.


def k_slider(label: str) -> Setting:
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
        (k_slider("Walls to break"), *_WALL_SETTINGS),
        enters_walls=True,
    ),
    "FewestWalls": Entry(
        "Fewest walls",
        "A wall costs 1 and a step is free. It needs no state.",
        _WALL_SETTINGS,
        enters_walls=True,
        measure="Fewest walls broken",
    ),
    "DayAndNight": Entry(
        "Day and night",
        "Walls break only by day, and each move flips day and night.",
        (k_slider("Walls to break"),),
        enters_walls=True,
    ),
    "LimitedJumps": Entry("Limited jumps", "Side steps, and at most k knight's jumps.", (k_slider("Jumps"),)),
    "KeysAndDoors": Entry(
        "Keys and doors",
        "Door A needs key a. The state is the keys held.",
        (Setting("keys", "Keys", "text", "abcdef"), Setting("collect", "Must collect", "text", "")),
    ),
    "Visit": Entry(
        "Visit places",
        "Go to every cell with one of these symbols, in any order. The state is those visited.",
        (Setting("places", "Places", "text", "*"), _MOVES[0]),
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


def are_settings_of(entry: Entry, settings: Message) -> bool:
    """Whether the entry's controls can show these. The rule itself checks the numbers."""

    def suits(setting: Setting, value: Any) -> bool:
        if setting.options:
            return value in setting.options
        return setting.control in ("slider", "number") or isinstance(value, type(setting.default))

    has_each = settings.keys() == {setting.name for setting in entry.settings}
    return has_each and all(suits(setting, settings[setting.name]) for setting in entry.settings)


def breaking_walls(choice: Message) -> Message | None:
    """FewestWalls has no curve, but its answer is where that of BreakWalls begins. None for other choices."""
    if choice["name"] != "FewestWalls" or choice["budget"]:
        return None
    return choice | {"name": "BreakWalls", "settings": choice["settings"] | {"k": 0}}


def built_in_rule(name: str, settings: Message, shape: tuple[int, ...]) -> Rule:
    arguments = dict(settings)
    chosen = arguments.pop("moves", _SIDE_STEPS)
    moves = EVERY_AXIS if chosen == _SIDE_STEPS else MOVE_SETS[chosen]
    if portals := arguments.pop("portals", ""):
        moves = (*moves_on(moves, shape), Portal(portals))
    moving: dict[str, Any] = {} if are_default(moves) else {"moves": moves}
    if name == "Visit":
        return rules.Visit(arguments["places"], rules.BreakWalls(0, **moving))
    rule: Rule = getattr(rules, name)(**arguments, **moving)
    return rule


def settings_of(rule: Rule) -> Message | None:
    """The settings that give this very rule, if there are any."""
    name = type(rule).__name__
    if not is_built_in(rule) or name not in ENTRIES:
        return None
    arguments, moves = arguments_of(rule), as_moves(rule.moves)
    steps = tuple(move for move in moves if not isinstance(move, Portal))
    named = next((name for name, known in MOVE_SETS.items() if known == steps), _SIDE_STEPS)
    portals = (symbol for move in moves if isinstance(move, Portal) for symbol in move.symbols)
    shown = arguments | {
        "moves": _SIDE_STEPS if are_default(moves) else named,
        "portals": "".join(sorted(portals)),
        "unbreakable": ",".join(arguments.get("unbreakable", ())),
    }
    settings = {setting.name: shown[setting.name] for setting in ENTRIES[name].settings}
    if not isinstance(settings.get("places", ""), str):  # The control takes only symbols.
        return None
    try:
        return settings if written(built_in_rule(name, settings, shape=(1, 1))) == written(rule) else None
    except GridGraphError:
        return None
