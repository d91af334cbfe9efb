"""A user's rule, which follows the edits to its file and to the modules beside that."""

from __future__ import annotations

import importlib
import sys
import threading
from contextlib import suppress
from pathlib import Path

from gridgraph.explorer.own_code import is_users_file
from gridgraph.io.rule_files import load_rule
from gridgraph.rule import Rule


class RuleFile:
    """FILE.py:NAME, which is run again whenever its `version` has changed.

    `k` replaces the rule's own, as a document that was saved from a notebook may ask.
    """

    def __init__(self, reference: str, k: int | None = None) -> None:
        self.reference, self.k = reference, k
        self.path, _, self.name = reference.rpartition(":")
        self._folder = Path(self.path).resolve().parent
        self._loaded: tuple[object, Rule] | None = None
        self._locks: dict[object, threading.Lock] = {}
        self._earlier_modules = set(sys.modules)
        self._imported: set[Path] = set()  # It only grows, since an import that fails leaves no module.

    def version(self) -> dict[Path, object]:
        """A stamp for each file that the rule may depend on."""
        self._imported |= set(self._own_modules().values())
        stamps: dict[Path, object] = {}
        for path in {Path(self.path).resolve(), *self._folder.glob("*.py"), *self._imported}:
            with suppress(OSError):  # An editor may take it away for a moment. Loading reports any trouble.
                status = path.stat()
                stamps[path] = status.st_mtime_ns, status.st_size, status.st_ino
        return stamps

    def load(self) -> Rule:
        version = self.version()
        # Jobs take turns, or one would clear away a module that another is importing. Each version has its
        # own lock, since one that waits for input would otherwise hold up the mended file.
        with self._locks.setdefault(frozenset(version.items()), threading.Lock()):
            loaded = self._loaded
            if loaded is None or loaded[0] != version:
                self._loaded = loaded = version, self._run_afresh()
            return loaded[1]

    def _run_afresh(self) -> Rule:
        for name in self._own_modules():
            sys.modules.pop(name, None)
        importlib.invalidate_caches()
        # Python would take an edit of the same length, in the same second, for the code that it cached.
        sys.dont_write_bytecode = True
        return load_rule(self.reference)

    def _own_modules(self) -> dict[str, Path]:
        """Those that the rule has imported from its own folder, or from one inside that."""
        modules = sys.modules.copy()
        specs = {
            name: getattr(modules[name], "__spec__", None) for name in modules.keys() - self._earlier_modules
        }
        files = {name: spec.origin for name, spec in specs.items() if spec and spec.has_location}
        return {
            name: Path(file)
            for name, file in files.items()
            if Path(file).is_relative_to(self._folder) and is_users_file(file)
        }
