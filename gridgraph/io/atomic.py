"""Write a file whole or not at all."""

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from gridgraph.errors import FileError, InputError, InputTypeError, brief, file_error

Target = str | os.PathLike[str]


def checked_suffix(path: Target, suffixes: Collection[str], what: str) -> str:
    """The path's suffix in lower case. This refuses, before any long work, what could not be written."""
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"expected a path, not {type(path).__name__}")
    suffix = Path(path).suffix.lower()
    if suffix not in suffixes:
        *others, last = suffixes
        choices = f"{', '.join(others)} or {last}" if others else last
        raise InputError(f"the name of {what} must end in {choices}, and {brief(os.fspath(path))} does not")
    with _draft_for(path):
        return suffix


@contextmanager
def replacing(path: Target) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` only if the block ends well. A link is followed."""
    with _draft_for(path) as (draft, target):
        with open(draft, "wb") as file:
            yield file
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


@contextmanager
def _draft_for(path: Target) -> Iterator[tuple[Path, Path]]:
    """A name on the target's own file system, so that a rename is atomic, and the target."""
    name = os.fspath(path)
    if "\0" in name:
        raise FileError(f"cannot write {name!r}: a name cannot hold a NUL")
    try:
        target = Path(os.path.realpath(name))
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError("it is read-only" if target.is_file() else "it is not a regular file")
        # What `tempfile` makes is private, and on Windows so is any file that is moved out of it.
        draft = target.with_name(f".gridgraph-{os.urandom(8).hex()}")
        draft.touch(exist_ok=False)
        try:
            yield draft, target
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise file_error("write", name, error) from None
