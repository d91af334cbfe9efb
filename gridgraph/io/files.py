"""A whole file as bytes or text, from a path or an open file, within the size limit."""

import os
from importlib import import_module
from pathlib import Path
from typing import IO, Any

from gridgraph._util import limits
from gridgraph.errors import (
    FileError,
    InputError,
    InputTypeError,
    brief,
    file_error,
    missing_extra,
)

Source = str | os.PathLike[str] | IO[Any]

_CHUNK = 2**24
_ADVICE = "crop the map, or pass Grid a memory-mapped array"
_SPREADSHEET = "save the sheet as CSV"
# (how the file starts, a name inside it, what it is and what to do)
_OTHER_FORMATS = (
    (b"PK\3\4", b"xl/workbook", f"an Excel workbook (.xlsx); {_SPREADSHEET}"),
    (b"PK\3\4", b"opendocument.spreadsheet", f"an OpenDocument spreadsheet (.ods); {_SPREADSHEET}"),
    (b"PK\3\4", b".npy", "a NumPy archive (.npz); save the one array with numpy.save"),
    (b"PK\3\4", b"", "a ZIP archive; unpack it"),
    (b"\xd0\xcf\x11\xe0", b"", f"an old Office document (.xls); {_SPREADSHEET}"),
    (b"\x1f\x8b", b"", "compressed with gzip; unpack it"),
    (b"%PDF-", b"", "a PDF; export the map as a PNG"),
    (b"\x89HDF", b"", "HDF5; save the one array with numpy.save"),
)


def read_bytes(source: Source) -> bytes:
    """A whole file, up to the size limit."""
    content = read_content(source)
    return content if isinstance(content, bytes) else content.encode(errors="replace")


def read_text(source: Source) -> str:
    """A whole text file, up to the size limit."""
    return as_text(read_content(source))


def read_content(source: Source) -> bytes | str:
    """Bytes, or text from a file that was opened as text."""
    if isinstance(source, str) and "\n" in source:
        raise InputError(f"{brief(source)} is not a file name; Grid.from_text reads text")
    try:
        if isinstance(source, str | os.PathLike):
            with open(source, "rb") as file:
                _require_size(os.fstat(file.fileno()).st_size)
                return _read_to_end(file)
        if not hasattr(source, "read"):
            raise InputTypeError(f"expected a path or an open file, not {type(source).__name__}")
        return _read_to_end(source)
    except OSError as error:
        raise file_error(
            "read", getattr(source, "name", source) if hasattr(source, "read") else source, error
        ) from None
    except UnicodeDecodeError as error:
        raise _not_text(error) from None
    except ValueError as error:
        if type(error) is not ValueError:
            raise
        raise FileError(f"cannot read {brief(source)}: {error}") from None  # Closed, or a NUL in the name.


def path_of(source: Source) -> Path | None:
    """Where the file is, so that those which go with it can be found. Standard input is nowhere."""
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return Path(name) if isinstance(name, str | os.PathLike) and os.path.isfile(name) else None


def as_text(content: bytes | str) -> str:
    """UTF-8, or the UTF-16 that PowerShell and Excel write."""
    from json import detect_encoding

    if isinstance(content, str):
        return content.removeprefix("\ufeff")
    for signature, name, description in _OTHER_FORMATS:
        if content.startswith(signature) and name in content:
            raise InputError(f"the file is {description}")
    try:
        return content.decode(detect_encoding(content))
    except UnicodeDecodeError as error:
        raise _not_text(error) from None


def reader_library(module: str, what: str) -> Any:
    """An optional library that reading `what` needs."""
    try:
        return import_module(module)
    except ImportError:
        raise missing_extra(f"reading {what} needs {module}", "files") from None


def _read_to_end(file: IO[Any]) -> bytes | str:
    """A pipe has no size to check beforehand, and may never end."""
    chunks = [file.read(_CHUNK)]
    size = 0
    while chunks[-1]:
        size += len(chunks[-1])
        _require_size(size)
        chunks.append(file.read(_CHUNK))
    empty = chunks.pop()
    content: bytes | str = empty.join(chunks)
    return content


def _require_size(size: int) -> None:
    limits.require_at_most(size, limits.MAX_FILE_BYTES, "bytes of input", _ADVICE)
    limits.require_memory(3 * size, "reading the file", _ADVICE)


def _not_text(error: UnicodeDecodeError) -> InputError:
    line = error.object.count(b"\n", 0, error.start) + 1
    return InputError(
        f"line {line} is not {error.encoding.upper()} text; save the map as plain text in UTF-8"
    )
