"""Workspace: the one document that every page of an explorer shows, and the rules on offer."""

from __future__ import annotations

import secrets
from collections.abc import Callable

from gridgraph._util.lazy import lazy
from gridgraph.explorer.answers.formulation import Formulation
from gridgraph.explorer.board import Board, board_of, require_size, to_page
from gridgraph.explorer.drafts import Drafts
from gridgraph.explorer.examples import FIRST_EXAMPLE
from gridgraph.explorer.menu import Menu, rule_to_compare, usual_rule
from gridgraph.explorer.menu.rule_file import RuleFile
from gridgraph.explorer.wire import Message
from gridgraph.grid import Grid
from gridgraph.grid.places import Places
from gridgraph.io.documents import document_of
from gridgraph.prepared import require_grid
from gridgraph.rule import Rule, require_rule
from gridgraph.rules.budget import checked_budget

_MOST_STEPS, _MOST_CELLS_OF_STEPS = 100, 8_000_000  # That a new page can undo. It can undo one of any size.


class Scene:
    """One version of the document, with what has been worked out about it."""

    def __init__(self, workspace: Workspace, document: Message) -> None:
        self._workspace, self.document = workspace, document
        self._formulations: dict[int, Formulation] = {}

    @lazy
    def board(self) -> Board:
        require_size(tuple(self.document["map"]["shape"]))
        grid, start, goal, _ = document_of(self.document)
        return Board(grid, start, goal, self.document["map"]["ground"])

    def formulation(self, side: int = 0) -> Formulation:
        """Side 0 is the rule, and side 1 is the one to compare it with."""
        if side not in self._formulations:
            choice, workspace = self.document["choices"][side], self._workspace
            rule = workspace.menu.rule(choice, self.board.grid)
            self._formulations[side] = Formulation(self.board, rule, choice, workspace.max_states)
        return self._formulations[side]


class Workspace:
    def __init__(
        self, board: Board, menu: Menu, choices: list[Message], max_states: int | None = None
    ) -> None:
        """If there is only one choice, the second is the usual one to compare it with."""
        self.menu, self.note = menu, board.note
        self.max_states = None if max_states is None else checked_budget(max_states, "max_states")
        choices = [*choices, menu.choose(rule_to_compare(board.grid, choices[0]))][:2]
        self.latest = Scene(self, {"map": to_page(board), "choices": choices})
        self.past: list[Message] = []  # So that undo survives a reload.
        self.watchers: set[Callable[[], None]] = set()  # Each is called when the document has changed.
        self.drafts = Drafts(secrets.token_hex(8))

    @classmethod
    def of(
        cls,
        grid: Grid | None = None,
        rule: Rule | RuleFile | None = None,
        start: Places | None = None,
        goal: Places | None = None,
        *,
        max_states: int | None = None,
    ) -> Workspace:
        """From the arguments of `explore`."""
        grid = FIRST_EXAMPLE.grid if grid is None else grid
        require_grid(grid)
        rule = usual_rule(grid) if rule is None else rule
        if not isinstance(rule, RuleFile):
            require_rule(rule)
        menu = Menu()
        return cls(board_of(grid, start, goal), menu, [menu.choose(rule)], max_states)

    def change(self, document: Message, steps: int) -> Scene:
        """`steps` is 1 for an edit that is undone by itself, 0 for more of the last, and -1 for an undo."""
        if steps > 0:
            kept = max(1, min(_MOST_STEPS, _MOST_CELLS_OF_STEPS // _size_of(document)))
            self.past = [*self.past, self.latest.document][-kept:]
        elif steps < 0:
            self.past = self.past[:-1]
        self.latest, self.note = Scene(self, document), ""
        self.drafts.keep(document)
        for watcher in list(self.watchers):
            watcher()
        return self.latest


def _size_of(document: Message) -> int:
    drawn = document["map"]
    return int(drawn["cells"].size * (1 + 4 * len(drawn["numbers"])))
