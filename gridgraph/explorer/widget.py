"""The page as a notebook widget."""

from __future__ import annotations

import queue
from contextlib import suppress
from typing import Any

import anywidget
import traitlets

from gridgraph.explorer import page_files
from gridgraph.explorer.board import as_argument
from gridgraph.explorer.session import Session
from gridgraph.explorer.workspace import Workspace
from gridgraph.grid import Grid, Position
from gridgraph.rule import Rule

_FILES = page_files()
_SECONDS_TO_WAIT = 0.02  # For a reply, in one poll. The notebook's kernel can do nothing else meanwhile.


class ExplorerWidget(anywidget.AnyWidget):
    """What `explore` returns. Its `grid`, `rule`, `start` and `goal` follow the edits."""

    _esm = _FILES["notebook.js"]
    _files = traitlets.Dict(_FILES).tag(sync=True)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._sessions: dict[str, Session] = {}  # The notebook can be open in several tabs.
        self._outbox: queue.SimpleQueue[tuple[str, bytes]] = queue.SimpleQueue()
        self.on_msg(self._receive)

    @property
    def grid(self) -> Grid:
        return self._workspace.latest.board.grid

    @property
    def rule(self) -> Rule:
        return self._workspace.latest.formulation().rule

    @property
    def start(self) -> Position | list[Position]:
        return as_argument(self._workspace.latest.board.ends[0])

    @property
    def goal(self) -> Position | list[Position]:
        return as_argument(self._workspace.latest.board.ends[1])

    def __repr__(self) -> str:
        return "<The explorer. It shows in a running notebook; elsewhere, use `gridgraph explore`.>"

    def _receive(self, _: object, content: dict[str, Any], buffers: list[memoryview]) -> None:
        """Colab drops what other threads send, so the page polls, and all is sent from here."""
        page, kind = content["page"], content["kind"]
        if page not in self._sessions:
            self._sessions[page] = Session(self._workspace, lambda data: self._outbox.put((page, data)))
        if kind == "request":
            self._sessions[page].receive(bytes(buffers[0]))
        elif kind == "close":
            self._sessions.pop(page).close()
        self._send_outbox(wait=_SECONDS_TO_WAIT if kind == "poll" else 0)
        if kind == "poll":
            self.send({"page": page, "kind": "polled"})

    def _send_outbox(self, wait: float) -> None:
        with suppress(queue.Empty):
            while True:
                page, data = self._outbox.get(timeout=wait)
                self.send({"page": page, "kind": "reply"}, [data])
                wait = 0
