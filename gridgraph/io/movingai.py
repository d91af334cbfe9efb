"""The Moving AI benchmarks: a .map file, and a .scen file of pairs of cells with their distances."""

import re
from typing import NamedTuple

from gridgraph.errors import InputError, brief
from gridgraph.grid import Position
from gridgraph.io.files import Source, read_text
from gridgraph.io.text.cells import ParsedMap, packed_cells
from gridgraph.io.text.lines import Lines, tidy_text

WATER = "W"
BLOCKED = "@OT"
_TERRAIN = f".GS{BLOCKED}{WATER}"
_SIDE = re.compile(r"(height|width)\s+([0-9]{1,10})")
_LENGTH = re.compile(r"[0-9]{1,15}(\.[0-9]{0,30})?(e[-+][0-9]{1,2})?")
_WHOLE = re.compile(r"[0-9]{1,10}")


class Scenario(NamedTuple):
    line: int
    start: Position
    goal: Position
    length: str  # As printed, because the digits tell its precision.
    shape: tuple[int, int] | None  # Of the map; the oldest files do not give it.


def is_movingai(text: str) -> bool:
    return re.match(r"(?i)\W*type\s+(octile\s|\w*\s+(height|width)\s+[0-9])", text[:200]) is not None


def parse_movingai(text: str) -> ParsedMap:
    """Water counts as a wall, since it cannot be entered from the ground."""
    lines = Lines.of(text)
    sides = {side[1]: int(side[2]) for row in lines.rows[1:3] if (side := _SIDE.fullmatch(row.lower()))}
    if len(sides) != 2 or len(lines) < 4 or lines.rows[3].lower() != "map":
        raise InputError(
            f"{lines.where(0)} starts a Moving AI map, so 'height H', 'width W' and 'map' must follow"
        )
    rows = lines[4:]
    if len(rows) != sides["height"]:
        raise InputError(f"{lines.where(1)}: {sides['height']} rows promised, {len(rows)} found")
    cells = packed_cells(rows.rows, rows.where)
    if cells.shape[1] != sides["width"]:
        raise InputError(f"{lines.where(2)}: {sides['width']} columns promised, {cells.shape[1]} found")
    if cells.tobytes().translate(None, _TERRAIN.encode()):
        row, stray = next(
            (row, rest[0]) for row, line in enumerate(rows.rows) if (rest := line.lstrip(_TERRAIN))
        )
        raise InputError(
            f"{rows.where(row)}: unknown symbol {brief(stray)} in cell {rows.rows[row].index(stray) + 1}; "
            f"a Moving AI map has only {' '.join(_TERRAIN)}"
        )
    return ParsedMap(cells, rows.where, wall=frozenset(BLOCKED + WATER), markers=False)


def read_scenarios(source: Source) -> list[Scenario]:
    """The rows of a .scen file, with x and y turned into (row, col)."""
    lines = Lines.of(tidy_text(read_text(source)))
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
