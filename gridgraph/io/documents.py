"""The explorer's document: a map with its ends and its rules. docs/explore.md describes the file.

The page holds it, writes it (explorer/page/document.js), and sends it to Python in the same form.
"""

from __future__ import annotations

import re
from typing import Any, NamedTuple

import numpy as np

from gridgraph._util.arrays import AnyArray
from gridgraph.errors import GridGraphError, InputError, brief
from gridgraph.grid import Grid
from gridgraph.grid.places import FlatCells, Places, Region

Fields = dict[str, Any]

VERSION = 1
ARRAY_TYPES = ("uint8", "uint16", "int32", "int64", "float32", "float64")


class Document(NamedTuple):
    """`choices` are the rule and the one to compare it with, as explorer/menu takes them."""

    grid: Grid
    start: Places
    goal: Places
    choices: list[Fields]


def is_document(text: str) -> bool:
    return text.lstrip().startswith("{") and '"gridgraph"' in text


def parse_document(text: str) -> Document:
    import json

    try:
        fields = json.loads(text, object_hook=_with_array)
        if fields["version"] > VERSION:
            raise InputError("a later release of gridgraph saved this document; upgrade to open it")
        return document_of(fields)
    except GridGraphError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError) as error:
        reason = f"it has no {brief(error.args[0])}" if isinstance(error, KeyError) else str(error)
        raise damaged(reason) from None


def damaged(reason: str) -> InputError:
    return InputError(f"the explorer's document is damaged: {reason}")


def document_of(fields: Fields) -> Document:
    drawn = fields["map"]
    grid = _grid_of(drawn)
    first, second = (
        {"name": str(choice["name"]), "settings": dict(choice["settings"]), "budget": choice["budget"]}
        for choice in fields["choices"]
    )
    return Document(grid, _places(grid, drawn["starts"]), _places(grid, drawn["goals"]), [first, second])


def _with_array(fields: Fields) -> Any:
    """JSON has no NaN, infinity or 64-bit whole numbers, so those are strings, which NumPy reads."""
    if fields.get("$array") not in ARRAY_TYPES:
        return fields
    return np.array(fields["values"], fields["$array"])


def _grid_of(drawn: Fields) -> Grid:
    """Each cell is an index into `kinds`, which have a symbol, may be walls, and may be in masks."""
    shape, kinds = tuple(drawn["shape"]), drawn["kinds"]
    cells = drawn["cells"].reshape(shape).astype(np.intp)
    if (cells < 0).any():  # NumPy would count from the end.
        raise ValueError("a cell has no kind")
    walls = {kind["symbol"] for kind in kinds if kind["wall"]}
    symbols_tell_walls = all(kind["wall"] for kind in kinds if kind["symbol"] in walls)
    masks = {name: np.array([name in kind["masks"] for kind in kinds])[cells] for name in drawn["masks"]}
    numbers = {name: values.reshape(shape) for name, values in drawn["numbers"].items()}
    return Grid(
        _as_array([kind["symbol"] for kind in kinds])[cells],
        sorted(walls) if symbols_tell_walls else np.array([kind["wall"] for kind in kinds])[cells],
        markers=drawn["markers"],
        data=numbers | masks,
        wrap=tuple(drawn["wrap"]),
    )


def _as_array(symbols: list[str]) -> AnyArray:
    """Grid reads numbers such as 255 much faster than the strings that stand for them."""
    are_numbers = all(re.fullmatch(r"0|-?[1-9][0-9]{0,8}", symbol) for symbol in symbols)
    return np.array(symbols).astype(np.int32) if are_numbers else np.array(symbols)


def _places(grid: Grid, ends: Fields) -> Places:
    """Symbols that are not on the map, or no longer, stand for no cell."""
    if "region" in ends:
        return Region[ends["region"]]
    if "symbols" in ends:
        present = [symbol for symbol in ends["symbols"] if symbol in grid.symbols]
        return present or FlatCells(np.empty(0, np.int64))
    cells = ends["cells"].astype(np.int64).reshape(-1)
    if ((cells < 0) | (cells >= grid.codes.size)).any():
        raise ValueError("an end is off the map")
    return FlatCells(cells)
