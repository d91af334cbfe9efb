"""The .scen format of the Moving AI benchmarks: pairs of cells, and the length of the route between them."""

import re
from typing import NamedTuple

from gridgraph.errors import InputError, brief
from gridgraph.grid import Position
from gridgraph.io.files import Source, read_text
from gridgraph.io.text import Lines

_LENGTH = re.compile(r"[0-9]{1,15}(\.[0-9]{0,30})?(e[-+][0-9]{1,2})?")
_WHOLE = re.compile(r"[0-9]{1,10}")


class Scenario(NamedTuple):
    line: int
    start: Position
    goal: Position
    length: str  # As printed, because the digits tell its precision.
    shape: tuple[int, int] | None  # Of the map; the oldest files do not give it.


def read_scenarios(source: Source) -> list[Scenario]:
    """The rows of a .scen file, with x and y turned into (row, col)."""
    lines = Lines.of(read_text(source))
    has_version = bool(lines) and lines.rows[0].lower().startswith("version")
    if has_version:
        if lines.rows[0].split()[1:] not in (["1"], ["1.0"]):
            raise InputError(f"{lines.where(0)}: {brief(lines.rows[0])} is not supported; only version 1 is")
        lines = lines[1:]
    if not lines:
        raise InputError("there are no scenarios in the file")
    return [_scenario(row, line, has_version) for row, line in zip(lines.rows, lines.numbers, strict=True)]


def _scenario(row: str, line: int, has_shape: bool) -> Scenario:
    # Counting from the right lets the name of the map hold spaces.
    fields = ("width, height, " if has_shape else "") + "start x, start y, goal x, goal y"
    count = fields.count(",") + 1
    named, *numbers = row.rsplit(maxsplit=count + 1)
    length = numbers.pop() if numbers else ""
    is_valid = len(named.split()) > 1 and all(map(_WHOLE.fullmatch, numbers)) and _LENGTH.fullmatch(length)
    if not is_valid:
        raise InputError(f"line {line}: expected bucket, map, {fields} and length, not {brief(row)}")
    *size, start_x, start_y, goal_x, goal_y = map(int, numbers)
    return Scenario(line, (start_y, start_x), (goal_y, goal_x), length, (size[1], size[0]) if size else None)
