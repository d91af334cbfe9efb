"""ESRI ASCII grids. GDAL would read a word as 0 and ignore surplus cells, so the text is checked first."""

import io
import re
from pathlib import Path

import numpy as np

from gridgraph._util import limits
from gridgraph.errors import InputError, brief
from gridgraph.io.rasters.gdal import Band, read_band

_KEY = r"ncols|nrows|[xy]llcorner|[xy]llcenter|cellsize|d[xy]|nodata_value"
_SETTING = re.compile(rf"(?i)\s*({_KEY})[ \t]+(\S+)")
_START = re.compile(rf"(?i)\s*({_KEY})[ \t]+[-+.\d]\S*\s+({_KEY})\s")
_NUMBER = re.compile(rb"[-+]?((\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|inf|infinity)|nan")
_SMALL_INTEGER = re.compile(rb"[-+]?\d{1,9}")
_NO_NUMBER = re.compile(rb"(?<!\S)([-+]nan|null|none|na|#?n/a)(?!\S)")
_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"0" * 9)


def is_esri(content: bytes | str) -> bool:
    head = content[:400]
    if isinstance(head, bytes):  # The header is ASCII, whatever the encoding.
        head = head.replace(b"\0", b"").decode("ascii", "ignore")
    return _START.match(head) is not None


def read_esri(text: str, path: Path | None) -> Band:
    limits.require_memory(5 * len(text), "the text", "use a .npy file or a TIFF")
    settings, end = dict[str, bytes](), 0
    while setting := _SETTING.match(text, end):
        settings[setting[1].lower()], end = _plain(setting[2]), setting.end()
    for key, value in settings.items():
        if not (value.isdigit() if key in ("ncols", "nrows") else _NUMBER.fullmatch(value)):
            raise InputError(f"in the ESRI grid's header, {key} is {brief(value.decode())}, not a number")
    cells = _plain(text[end:])
    forms = _checked_forms(cells, settings, first_line=text.count("\n", 0, end) + 1)
    settings.setdefault("nodata_value", b"-9999")  # As the format defines it.
    # GDAL puts a grid at (0, 0) unless its corner is given by one of these pairs.
    has_place = any({f"xll{point}", f"yll{point}"} <= settings.keys() for point in ("corner", "center"))
    if "cellsize" not in settings and "dx" not in settings:
        settings["cellsize"], has_place = b"1", False
    header = b"".join(b"%-14s%s\n" % (key.encode(), value) for key, value in sorted(settings.items()))
    # Left to itself, GDAL would round decimals to float32, and wrap large integers round.
    is_whole = all(map(_SMALL_INTEGER.fullmatch, {*forms, settings["nodata_value"]}))
    # The space shows GDAL where the header ends, even before a word such as inf.
    content = b"%s %s\n" % (header, cells.lstrip())
    band = read_band(content, path, "AAIGrid", DATATYPE="Int32" if is_whole else "Float64")
    return Band(band.values, band.missing | np.isnan(band.values), band.placement if has_place else None)


def _plain(text: str) -> bytes:
    """In lower case, with every word for a missing number spelt as GDAL knows it."""
    plain = text.encode(errors="replace").lower().rstrip(b"\x1a")  # DOS ends a file with Ctrl-Z.
    return _NO_NUMBER.sub(b"nan", plain) if b"n" in plain else plain


def _checked_forms(cells: bytes, settings: dict[str, bytes], first_line: int) -> set[bytes]:
    """The distinct cells once every digit is 0, as in -0.00. They are few, so each can be matched."""
    forms, found = set[bytes](), 0
    for at, line in enumerate(io.BytesIO(cells.translate(_DIGITS_TO_ZERO))):
        row = line.split()
        for form in set(row) - forms:
            if not _NUMBER.fullmatch(form):
                cell = cells.split(b"\n")[at].split()[row.index(form)].decode()
                raise InputError(
                    f"line {first_line + at}: {brief(cell)} is not a number; "
                    "write a missing cell as the grid's NODATA_value"
                )
            forms.add(form)
        found += len(row)
    if absent := [key for key in ("nrows", "ncols") if key not in settings]:
        raise InputError(f"the ESRI grid's header has no {absent[0]}")
    rows, cols = (int(settings[key][:20]) for key in ("nrows", "ncols"))
    if found != rows * cols:
        raise InputError(f"the ESRI grid's header promised {rows} x {cols} cells, and {found:,} follow it")
    return forms
