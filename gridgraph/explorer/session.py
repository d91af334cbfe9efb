"""The conversation with a page, whether it is in a browser or a notebook.

A request is {"id", "ask", ...}, and its reply is {"id", "answer"} or {"id", "error"}. One with no id gets no
reply. The page sends each edit as it is made, and its questions are about the document as it then has it.
Each runs as a Job, so a slow one holds nothing up, and the page stops those that it no longer needs.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

import gridgraph as gg
from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray
from gridgraph.errors import InputError, brief
from gridgraph.explorer import wire
from gridgraph.explorer.answers import QUESTIONS
from gridgraph.explorer.errands import ERRANDS, catalogue
from gridgraph.explorer.jobs import Job
from gridgraph.explorer.messages import describe
from gridgraph.explorer.wire import Message
from gridgraph.explorer.workspace import Scene, Workspace

_MOST_JOBS = 32
# The library imports these on first use. Two jobs that did so at once could each find the other's half made.
_NEEDED_BY_JOBS = (
    "scipy.ndimage",
    "gridgraph.engines.scipy_engine",
    "gridgraph.engines.networkx_engine",
)


class Session:
    """One page. `send` is called from other threads."""

    def __init__(self, workspace: Workspace, send: Callable[[bytes], None]) -> None:
        _import_for_jobs()
        self._workspace, self._send, self._scene = workspace, send, workspace.latest
        self._jobs: dict[int, Job[bytes]] = {}
        self._questions: set[int] = set()  # The jobs that an edit makes useless.
        self._last_edit: Any = None  # The document that the page last sent, which its next edit patches.
        self._pieces = bytearray()
        self._is_editing = False
        workspace.watchers.add(self._tell_changed)

    def receive(self, data: bytes) -> None:
        """Act on a request, without waiting for any long work."""
        number = None
        try:
            request = wire.unpack(data)
            number = request.pop("id", None)
            self._act(number, request.pop("ask"), request)
        except Exception as error:
            self._send(wire.pack({"id": number, "error": describe(error)}))

    def reload_rule(self) -> None:
        """The rule's file has changed, so what was worked out no longer holds."""
        self._scene = Scene(self._workspace, self._scene.document)
        self._send(wire.pack({"event": "rule changed"}))

    def close(self) -> None:
        self._workspace.watchers.discard(self._tell_changed)
        self._stop(*self._jobs)

    def _act(self, number: Any, ask: str, request: Message) -> None:
        at_once: dict[str, Callable[..., Message | None]] = {
            "begin": lambda: catalogue(self._workspace) | self._catch_up(),
            "catch up": self._catch_up,
            "edit": self._edit,
            "confirm": lambda: {"problem": self._workspace.drafts.problem},
            "piece": self._piece,
            "stop": lambda job: self._stop(job),
            "running": self._running,
        }
        if ask in at_once:
            answer = at_once[ask](**request)
            if number is not None:
                self._send(wire.pack({"id": number, "answer": answer}))
        elif ask in QUESTIONS:
            self._start(number, partial(_answer, self._scene, ask, **request))
            self._questions.add(number)
        elif ask in ERRANDS:
            self._start(number, partial(ERRANDS[ask], self._workspace, self._scene, **request))
        else:
            raise InputError(f"there is no question {brief(ask)}")

    def _catch_up(self) -> Message:
        # A scene of its own, since the rule's file may have changed since the latest was worked out.
        self._scene = Scene(self._workspace, self._workspace.latest.document)
        return {"document": self._scene.document, "menu": self._workspace.menu.to_page()}

    def _edit(self, document: Message, steps: int) -> None:
        self._stop(*self._questions)  # The page will say so too, but they would slow everything until then.
        self._last_edit = _patched(document, self._last_edit)
        self._is_editing = True
        try:
            self._scene = self._workspace.change(self._last_edit, steps)
        finally:
            self._is_editing = False

    def _tell_changed(self) -> None:
        if not self._is_editing:
            self._send(wire.pack({"event": "document changed"}))

    def _piece(self, content: AnyArray, is_last: bool) -> None:
        self._pieces += content.tobytes()
        if is_last or len(self._pieces) > wire.MAX_REQUEST_BYTES:
            whole, self._pieces = bytes(self._pieces), bytearray()
            limits.require_at_most(len(whole), wire.MAX_REQUEST_BYTES, "bytes in a request", "send less")
            self.receive(whole)

    def _running(self) -> Message:
        lines = (job.running_line() for job in self._jobs.values())
        return {"line": next(filter(None, lines), None)}

    def _start(self, number: Any, work: Callable[[], Message]) -> None:
        def reply() -> bytes:
            try:
                return wire.pack({"id": number, "answer": work()})
            except (Exception, SystemExit) as error:  # A user's rule can raise anything.
                return wire.pack({"id": number, "error": describe(error)})

        if type(number) is not int:
            raise InputError("a question needs an id")
        self._stop(number, *(each for each, job in self._jobs.items() if not job.thread.is_alive()))
        limits.require_at_most(len(self._jobs) + 1, _MOST_JOBS, "questions at once", "wait for an answer")
        self._jobs[number] = Job(reply, self._send)

    def _stop(self, *numbers: int) -> None:
        for number in numbers:
            self._questions.discard(number)
            if job := self._jobs.pop(number, None):
                job.stop()


def _import_for_jobs() -> None:
    for module in _NEEDED_BY_JOBS:
        import_module(module)
    for call in (
        "shortest_path",
        "tradeoff",
        "best_routes",
        "cross_validate",
        "compare",
        "examine",
        "distinguish",
    ):
        getattr(gg, call)


def _answer(scene: Scene, ask: str, side: int = 0, **options: Any) -> Message:
    return QUESTIONS[ask](scene.formulation(side), **options)


def _patched(new: Any, old: Any) -> Any:
    """In place of an array, an edit can have {"$patch": [the first index that differs, the new values]}."""
    if not isinstance(new, dict):
        return new
    if "$patch" not in new:
        return {
            name: _patched(part, old.get(name) if isinstance(old, dict) else None)
            for name, part in new.items()
        }
    first, values = new["$patch"]
    return np.concatenate([old[:first], values, old[first + len(values) :]]) if len(values) else old
