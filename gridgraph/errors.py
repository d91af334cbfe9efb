"""The errors that a user can cause. Each is a GridGraphError and also the built-in that fits."""

import reprlib


class GridGraphError(Exception):
    """The base of every error that bad input or usage can cause."""


class InputError(GridGraphError, ValueError):
    """A map, position or option has a value that cannot be used."""


class UnknownSymbolError(InputError):
    """A symbol could be a wall or not, and the user has not said which."""

    row = 0  # Where it is, so that a reader can name the line.


class InputTypeError(GridGraphError, TypeError):
    """An argument is the wrong kind of thing."""


class RuleError(GridGraphError, ValueError):
    """A rule failed, or returned something that is not a next state and a cost."""


class NotCompilableError(RuleError):
    """A compiled rule has a line that cannot be compiled, whatever the map."""


class LimitError(GridGraphError, ValueError):
    """A request is past a stated limit."""


class OutOfMemoryError(LimitError, MemoryError):
    """A request needs more memory than is available."""


class FileError(GridGraphError, OSError):
    """A file cannot be read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file does not exist."""


class NotInstalledError(GridGraphError, ImportError):
    """The compiled core, an optional library or a compiler is missing."""


def file_error(action: str, path: object, cause: OSError) -> FileError:
    """The error to raise when `action` ("read" or "write") failed on a file."""
    kind = MissingFileError if isinstance(cause, FileNotFoundError) else FileError
    return kind(f"cannot {action} {str(path)!r}: {cause.strerror or cause}")


def missing_extra(problem: str, extra: str) -> NotInstalledError:
    """The error to raise when installing one of the package's extras would solve the problem."""
    return NotInstalledError(f'{problem}; in the gridgraph folder, run: pip install ".[{extra}]"')


_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 60


def brief(value: object) -> str:
    """A user's value for a message: short, and with control characters escaped."""
    return _BRIEF.repr(value)


def describe_failure(error: Exception, *self_explaining: type[Exception]) -> str:
    """An error in a user's code, for a message. Its class is named unless its words are enough."""
    is_clear = isinstance(error, (GridGraphError, *self_explaining))
    return str(error) if is_clear else f"{type(error).__name__}: {error}"


def printable(text: str) -> str:
    """Text that is safe to show in a terminal: control characters other than line ends are escaped."""
    return "".join(char if char.isprintable() or char == "\n" else repr(char)[1:-1] for char in text)
