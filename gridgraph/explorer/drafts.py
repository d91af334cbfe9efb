"""Drafts: each explorer keeps its document on disk as it changes, and a later one offers it back."""

from __future__ import annotations

import os
import threading
import time
from contextlib import suppress
from pathlib import Path

import click

from gridgraph._util.words import format_shape
from gridgraph.errors import GridGraphError, InputError
from gridgraph.explorer import wire
from gridgraph.explorer.wire import Message
from gridgraph.io.atomic import replacing

_MOST_KEPT = 20
_SECONDS_FOR_REDRAW = 0.1  # The page's answers come first.
_REST = 4  # After a write it rests for so many times as long, so that a large map does not slow the page.


class Drafts:
    """A draft is the document as the page sends it, which is much quicker to write than JSON."""

    def __init__(self, own_name: str) -> None:
        default = os.path.join(click.get_app_dir("gridgraph"), "drafts")
        self._folder = os.environ.get("GRIDGRAPH_DRAFTS", default)  # If it is empty, none is kept.
        self._own_name = own_name
        self._lock = threading.Lock()
        self._unwritten: Message | None = None
        self._writer: threading.Thread | None = None
        self.problem: str | None = None  # Why the last write failed.

    def keep(self, document: Message) -> None:
        """Write it soon. The writer is no daemon, so Python waits for it before it exits."""
        with self._lock:
            self._unwritten = document
            if self._folder and self._writer is None:
                self._writer = threading.Thread(target=self._write_all, daemon=False)
                self._writer.start()

    def earlier(self) -> list[Message]:
        """Those of other explorers, the newest first."""
        listed = []
        for path in self._paths():
            with suppress(OSError, GridGraphError, LookupError, TypeError):  # One is gone, or damaged.
                document = wire.unpack(path.read_bytes())
                size, rule = format_shape(document["map"]["shape"]), document["choices"][0]["name"]
                about = f"{size}, {rule.partition('(')[0]}"
                listed.append({"name": path.stem, "seconds": path.stat().st_mtime, "about": about})
        return [draft for draft in listed if draft["name"] != self._own_name]

    def read(self, name: str) -> Message:
        for path in self._paths():
            if path.stem == name:
                return wire.unpack(path.read_bytes())
        raise InputError(f"only the last {_MOST_KEPT} drafts are kept, and that one is gone")

    def _paths(self) -> list[Path]:
        times = {}
        for path in Path(self._folder).glob("*.draft") if self._folder else ():
            with suppress(OSError):
                times[path] = path.stat().st_mtime_ns
        return sorted(times, key=times.__getitem__, reverse=True)

    def _write_all(self) -> None:
        time.sleep(_SECONDS_FOR_REDRAW)
        while document := self._take():
            began = time.monotonic()
            self._write(document)
            time.sleep(_REST * (time.monotonic() - began))

    def _take(self) -> Message | None:
        with self._lock:
            document, self._unwritten = self._unwritten, None
            if document is None:
                self._writer = None
            return document

    def _write(self, document: Message) -> None:
        try:
            os.makedirs(self._folder, mode=0o700, exist_ok=True)
            with replacing(Path(self._folder, f"{self._own_name}.draft")) as file:
                file.write(wire.pack(document))
            for path in self._paths()[_MOST_KEPT:]:
                path.unlink(missing_ok=True)
            self.problem = None
        except (OSError, ValueError) as error:
            self.problem = f"No draft can be kept, so press “Save problem” before you stop: {error}"
