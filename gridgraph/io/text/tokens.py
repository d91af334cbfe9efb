"""The tokenizer that maps and costs share: a row to its tokens, and what a token stands for."""

import csv
import json
import re
from contextlib import suppress

from gridgraph.errors import InputError, brief

NamedWalls = frozenset[str] | None  # The symbols that the user named as walls, if any.

# As separators: none, any run of white space, and the commas and quotes of source code.
PACKED, SPACE, CODE = "", " ", "code"
STRING = r"""(?:"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"|'[^'\\\n]*+(?:\\.[^'\\\n]*+)*+')"""
FOR_COSTS = "; for costs, use read_costs or --costs"

_MISSING = frozenset(("", "\0", "nan", "na", "n/a", "#n/a", "<na>", "null", "none"))
_NUMBER = re.compile(r"(?i)[-+]?((\d[\d.,]*|[.,]\d+)(e[-+]?\d+)?|inf|infinity)")
_SHORT_NUMBER = re.compile(r"[-+]?(0|[1-9][0-9]{0,17})([.,][0-9]{0,30})?([eE][-+]?[0-9]{1,2})?")
_TRUTHS = {"false": "0", "true": "1"}


def split_row(row: str, separator: str) -> list[str]:
    if separator == SPACE:
        return row.split()
    if separator == CODE:
        return re.findall(rf"(?:[bru](?=[\"']))?({STRING}|[^\s,]+|(?<=,)(?=\s*,))", row)
    if '"' in row:
        with suppress(csv.Error):
            return next(csv.reader([row], delimiter=separator, skipinitialspace=True))
    return row.split(separator)


def unquoted(token: str) -> str:
    token = token.strip()
    return token[1:-1] if len(token) > 1 and token[0] == token[-1] and token[0] in "\"'" else token


def string_value(token: str) -> str:
    """What a string in source code holds."""
    if "\\" not in token:
        return token[1:-1]
    as_json = {"\\'": "'", '"': '\\"'}
    try:
        inside = re.sub(r'\\.|"', lambda mark: as_json.get(mark[0], mark[0]), token[1:-1])
        return str(json.loads(f'"{inside}"'))
    except ValueError:
        raise InputError(f"the string {brief(token)} has an unknown escape; write \\ as \\\\") from None


def symbol_of(token: str) -> str:
    """One spelling for each cell: 1, "1", 1.0, 1e+00 and True are all 1. Others stay as written."""
    text = unquoted(token)
    if not text.isdigit() and _SHORT_NUMBER.fullmatch(text):
        number = float(text.replace(",", "."))
        return str(int(number)) if number.is_integer() and abs(number) < 2**53 else text
    return _TRUTHS.get(text.lower(), text)


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_cost(cell: str) -> bool:
    """Is it a number, or the lack of one?"""
    return is_number(cell) or is_missing(cell)


def problem_with(symbol: str) -> str | None:
    """Why this cannot be a cell of a map, if it cannot."""
    if is_missing(symbol):
        return "is empty; every cell needs a symbol"
    if symbol in ("...", "..", "…"):
        return "is '...', so cells were left out in printing; save the map with numpy.save"
    if len(symbol) > 1 and not re.fullmatch(r"-?\w{1,32}", symbol):
        advice = FOR_COSTS if is_number(symbol) else ""
        return f"is {brief(symbol)}, not a character, a whole number or a word{advice}"
    return None
