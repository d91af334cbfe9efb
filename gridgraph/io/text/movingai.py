"""The .map format of the Moving AI benchmarks."""

import re

from gridgraph.errors import InputError, brief
from gridgraph.io.text.cells import ParsedMap, packed_cells
from gridgraph.io.text.lines import Lines

WATER = "W"
BLOCKED = "@OT"
_TERRAIN = f".GS{BLOCKED}{WATER}"
_SIDE = re.compile(r"(height|width)\s+([0-9]{1,10})")


def is_movingai(lines: Lines) -> bool:
    first, *others = (row.lower() for row in lines.rows[:3])
    return first.split() == ["type", "octile"] or (first.startswith("type") and any(map(_SIDE.match, others)))


def parse_movingai(lines: Lines) -> ParsedMap:
    """Water counts as a wall, since it cannot be entered from the ground."""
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
            (row, rest[0]) for row, text in enumerate(rows.rows) if (rest := text.lstrip(_TERRAIN))
        )
        raise InputError(
            f"{rows.where(row)}: unknown symbol {brief(stray)} in cell {rows.rows[row].index(stray) + 1}; "
            f"a Moving AI map has only {' '.join(_TERRAIN)}"
        )
    return ParsedMap(cells, rows.where, wall=frozenset(BLOCKED + WATER), markers=False)
