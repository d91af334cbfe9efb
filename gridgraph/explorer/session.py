"""The conversation with a page, whether it is in a browser or a notebook.

A request is {"id", "ask", ...}, and its reply is {"id", "answer"} or {"id", "error"}. The page first sends
a scene, which is its map and its choice of rules, and later questions are about that scene. Each runs as
a Job, so a slow one holds nothing up, and a new scene stops those about the last.
"""

from __future__ import annotations

import secrets
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from gridgraph._util import limits
from gridgraph._util.lazy import lazy
from gridgraph.draw.themes import THEMES
from gridgraph.errors import InputError, InputTypeError, RuleError, brief, describe_failure
from gridgraph.explorer import board, downloads, wire
from gridgraph.explorer.answers import QUESTIONS
from gridgraph.explorer.board import Board, Numbers
from gridgraph.explorer.examples import EXAMPLES, FIRST_EXAMPLE
from gridgraph.explorer.formulation import Formulation
from gridgraph.explorer.jobs import Job
from gridgraph.explorer.menu import Menu, RuleFile, choice_of, rule_to_compare, usual_rule
from gridgraph.explorer.wire import Message
from gridgraph.families import FAMILIES
from gridgraph.grid import Grid
from gridgraph.grid.places import Places
from gridgraph.rule import Rule, require_rule
from gridgraph.rules.budget import checked_budget

_MOST_JOBS = 32
_MOST_RASTERS = 16


class _Raster(NamedTuple):
    numbers: Numbers
    shade: Message


class Explorer:
    """What outlasts a page: the rules on offer, and the latest scene, at which the next page begins."""

    def __init__(
        self,
        grid: Grid | None = None,
        rule: Rule | RuleFile | None = None,
        start: Places | None = None,
        goal: Places | None = None,
        *,
        budget: Message | None = None,
        max_states: int | None = None,
    ) -> None:
        grid = FIRST_EXAMPLE.grid if grid is None else grid
        if not isinstance(grid, Grid):
            raise InputTypeError(f"expected a Grid, not {type(grid).__name__}; build one with gg.Grid(...)")
        rule = usual_rule(grid) if rule is None else rule
        if not isinstance(rule, RuleFile):
            require_rule(rule)
        self.menu = Menu(rule, budget)
        self.max_states = None if max_states is None else checked_budget(max_states, "max_states")
        self._rasters: dict[str, _Raster] = {}
        first = board.board_of(grid, start, goal)
        choices = [self.menu.first, choice_of(rule_to_compare(grid, self.menu.first))]
        self.latest = Scene(self, self.map_for_page(first), choices, first.note)

    def map_for_page(self, made: Board) -> Message:
        """Arrays of numbers stay here, under a key that the page sends back."""
        edited = board.to_page(made)
        if not made.numbers:
            return edited | {"raster": None}
        key = secrets.token_hex(8)
        newest = {key: _Raster(made.numbers, edited["shade"])}
        self._rasters = dict(list(self._rasters.items())[1 - _MOST_RASTERS :]) | newest
        return edited | {"raster": key}

    def board_from_page(self, edited: Message) -> Board:
        key = edited["raster"]
        if key and key not in self._rasters:
            raise InputError(f"only the last {_MOST_RASTERS} rasters are kept; open this one again")
        return board.from_page(edited, self._rasters[key].numbers if key else {})

    def latest_map(self) -> Message:
        """With what the page left out when it sent it."""
        edited = self.latest.edited
        raster = self._rasters.get(edited["raster"])
        return edited | {"cells": edited["cells"].astype("uint16"), "shade": raster and raster.shade}


class Scene:
    """A map as the page has it, and a choice of rule for each side of the comparison."""

    def __init__(self, explorer: Explorer, edited: Message, choices: list[Any], note: str = "") -> None:
        self.explorer, self.edited, self.choices, self.note = explorer, edited, choices, note
        self._formulations: dict[int, Formulation] = {}

    @lazy
    def board(self) -> Board:
        return self.explorer.board_from_page(self.edited)

    def formulation(self, side: int = 0) -> Formulation:
        if side not in self._formulations:
            choice, explorer = self.choices[side], self.explorer
            rule = explorer.menu.rule(choice, self.board.grid)
            self._formulations[side] = Formulation(self.board, rule, choice, explorer.max_states)
        return self._formulations[side]


class Session:
    """One page. `send` is called from other threads."""

    def __init__(self, explorer: Explorer, send: Callable[[bytes], None]) -> None:
        self._explorer, self._send, self._scene = explorer, send, explorer.latest
        self._jobs: dict[int, Job[bytes]] = {}
        self._about_scene: set[int] = set()

    def receive(self, data: bytes) -> None:
        """Act on a request, without waiting for any long work."""
        number = None
        try:
            limits.require_at_most(len(data), wire.MAX_REQUEST_BYTES, "bytes in a request", "send less")
            request = wire.unpack(data)
            if type(request.get("id")) is not int:
                raise InputError("a request needs an id")
            number = request.pop("id")
            self._act(number, request.pop("ask"), request)
        except Exception as error:
            self._send(wire.pack({"id": number, "error": _describe(error)}))

    def tell_rule_changed(self) -> None:
        self._send(wire.pack({"event": "rule changed"}))

    def close(self) -> None:
        self._stop(*self._jobs)

    def _act(self, number: int, ask: str, request: Message) -> None:
        if ask == "stop":
            self._stop(number)
        elif ask == "scene":
            self._stop(*self._about_scene)
            self._scene = self._explorer.latest = Scene(self._explorer, request["map"], request["choices"])
            self._send(wire.pack({"id": number, "answer": {}}))
        elif ask in QUESTIONS:
            self._start(number, partial(_answer, self._scene, ask, **request))
            self._about_scene.add(number)
        elif ask in _ERRANDS:
            self._start(number, partial(_ERRANDS[ask], self._explorer, **request))
        else:
            raise InputError(f"there is no question {brief(ask)}")

    def _start(self, number: int, work: Callable[[], Message]) -> None:
        def reply() -> bytes:
            try:
                return wire.pack({"id": number, "answer": work()})
            except (Exception, SystemExit) as error:  # A user's rule can raise anything.
                return wire.pack({"id": number, "error": _describe(error)})

        self._stop(number, *(each for each, job in self._jobs.items() if not job.thread.is_alive()))
        limits.require_at_most(len(self._jobs) + 1, _MOST_JOBS, "questions at once", "wait for an answer")
        self._jobs[number] = Job(reply, self._send)

    def _stop(self, *numbers: int) -> None:
        for number in numbers:
            self._about_scene.discard(number)
            if job := self._jobs.pop(number, None):
                job.stop()


def _answer(scene: Scene, ask: str, side: int = 0, **options: Any) -> Message:
    return QUESTIONS[ask](scene.formulation(side), **options)


def _describe(error: BaseException) -> str:
    """The message, and where a user's own code is to blame, the place in it."""
    text = describe_failure(error) if isinstance(error, Exception) else f"the rule raised {error!r}"
    if not (isinstance(error, RuleError) and error.__cause__):
        return text
    outside = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__cause__.__traceback__)
        if not frame.f_globals.get("__name__", "").startswith("gridgraph.")
    ]
    # The library calls the user's file first, and that may go on to call others.
    places = [f"{file}, line {line}" for file, line in outside if file == outside[0][0]]
    return f"{text} ({places[-1]})" if places else text


# Errands are the requests that are about no scene.


def _begin(explorer: Explorer) -> Message:
    return {
        "menu": explorer.menu.to_page(),
        "families": {name: family.summary for name, family in FAMILIES.items()},
        "examples": list(EXAMPLES),
        "themes": THEMES,
        "mostBytes": wire.MAX_REQUEST_BYTES,
        "map": explorer.latest_map(),
        "choices": explorer.latest.choices,
        "note": explorer.latest.note,
    }


def _new_map(explorer: Explorer, made: Board, rule: Rule | None = None) -> Message:
    """`choice` is a rule that comes with the map. `usual` is for a side whose rule cannot run on it."""
    return {
        "map": explorer.map_for_page(made),
        "choice": rule and choice_of(rule),
        "usual": choice_of(usual_rule(made.grid)),
        "note": made.note,
    }


def _open(explorer: Explorer, content: Any, wall: str, costs: bool) -> Message:
    made, k = board.opened(content.tobytes(), wall, costs)
    calls_for_rule = costs or k is not None
    return _new_map(explorer, made, usual_rule(made.grid, k) if calls_for_rule else None)


def _example(explorer: Explorer, name: str) -> Message:
    return _new_map(explorer, board.board_of(EXAMPLES[name].grid), EXAMPLES[name].rule)


def _generate(explorer: Explorer, family: str, rows: int, cols: int, seed: int) -> Message:
    return _new_map(explorer, board.generated(family, rows, cols, seed))


def _resize(explorer: Explorer, map: Message, rows: int, cols: int) -> Message:
    return _new_map(explorer, board.resized(explorer.board_from_page(map), rows, cols))


def _save_map(explorer: Explorer, map: Message) -> Message:
    return downloads.map_file(explorer.board_from_page(map))


def _save_python(explorer: Explorer, map: Message, choices: list[Any], view: str) -> Message:
    scene = Scene(explorer, map, choices)
    shown = [scene.formulation(side) for side in range(2 if view == "compare" else 1)]
    return downloads.python_file(shown, view, explorer.menu.given)


_ERRANDS: dict[str, Callable[..., Message]] = {
    "begin": _begin,
    "open": _open,
    "example": _example,
    "generate": _generate,
    "resize": _resize,
    "save map": _save_map,
    "save python": _save_python,
}
