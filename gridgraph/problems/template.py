"""A judge's input format, such as "H W K; rows": how to read it and how to write it."""

import re

from gridgraph._util.arrays import AnyArray
from gridgraph._util.words import count
from gridgraph.errors import InputError, brief
from gridgraph.io.text import Lines, parse_map, tidy_text
from gridgraph.io.text.cells import SPACE, packed_cells, separated_cells

_NUMBERS = ("H", "W", "N", "K")  # N is the side of a square.
_MAP_FORMS = ("rows", "spaced rows", "json numbers", "json strings")
_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,18}")


class InputTemplate:
    """Lines of named numbers around one map. The template separates its lines with semicolons.

    >>> InputTemplate("K; W H; spaced rows").write(["010", "000"], k=5)
    '5\\n3 2\\n0 1 0\\n0 0 0\\n'
    """

    def __init__(self, template: str) -> None:
        parts = [" ".join(part.split()) for part in str(template).split(";")]
        maps = [index for index, part in enumerate(parts) if part in _MAP_FORMS]
        self.names = [name for part in parts if part not in _MAP_FORMS for name in part.split(" ")]
        if len(maps) != 1 or sorted(self.names) != sorted(set(self.names).intersection(_NUMBERS)):
            raise InputError(
                f"{brief(template)} is not an input format: between semicolons it needs one of "
                f"{', '.join(map(repr, _MAP_FORMS))}, and may have lines of {', '.join(_NUMBERS)}"
            )
        self.before, self.form, self.after = parts[: maps[0]], parts[maps[0]], parts[maps[0] + 1 :]

    @property
    def is_json(self) -> bool:
        return self.form.startswith("json")

    def write(self, rows: list[str], k: int | None) -> str:
        """The input exactly as a judge gives it."""
        numbers = {"H": len(rows), "W": len(rows[0]), "N": len(rows), "K": k}
        before, after = (
            [" ".join(str(numbers[name]) for name in line.split()) for line in lines]
            for lines in (self.before, self.after)
        )
        if self.form == "spaced rows":
            rows = list(map(" ".join, rows))
        elif self.form == "json numbers":
            rows = ["[[" + "],[".join(map(",".join, rows)) + "]]"]
        elif self.form == "json strings":
            rows = ['["' + '","'.join(rows) + '"]']
        return "\n".join([*before, *rows, *after, ""])

    def read(self, text: str) -> tuple[AnyArray, int | None]:
        """The cells and K. Line ends, blank lines and spaces at the ends of lines do not matter."""
        lines = Lines.of(text := tidy_text(text))
        if not lines:
            raise InputError("the input is empty")
        if self.is_json and not self.before and self.after == ["K"] and "[" in text:
            return _read_arguments(text)
        end = len(lines) - len(self.after)
        numbers = _read_numbers(lines, self.before, 0) | _read_numbers(lines, self.after, max(end, 0))
        body = lines[len(self.before) : end]
        if not body:
            raise InputError("the map is missing")
        cells = _read_json("\n".join(body.rows)) if self.is_json else _read_rows(body)
        rows, cols = cells.shape
        for name, actual in (("H", rows), ("W", cols), ("N", rows), ("N", cols)):
            if numbers.get(name, actual) != actual:
                raise InputError(
                    f"{name} is {numbers[name]}; the map has {count(rows, 'row')} of {count(cols, 'cell')}"
                )
        return cells, numbers.get("K")


def _read_arguments(text: str) -> tuple[AnyArray, int]:
    """A map and K, a line each or as a statement's examples show them: `grid = [[0]], k = 1`."""
    parsed = parse_map(text)
    if parsed.budget is None:
        raise InputError("K is missing; the line after the map should hold K")
    return parsed.cells, parsed.budget


def _read_rows(lines: Lines) -> AnyArray:
    """A problem's symbols are never spaces, so packed and spaced rows cannot be confused."""
    if len(lines.rows[0].split(maxsplit=1)) > 1:
        return separated_cells(lines.rows, SPACE, lines.where)
    return packed_cells(lines.rows, lines.where)


def _read_json(text: str) -> AnyArray:
    if "[" not in text:
        raise InputError(f"the map should be a JSON list of rows, not {brief(text)}")
    return parse_map(text).cells


def _read_numbers(lines: Lines, templates: list[str], first: int) -> dict[str, int]:
    numbers: dict[str, int] = {}
    for index, template in enumerate(templates, first):
        if index >= len(lines):
            raise InputError(f"the input ends before the line with {template}")
        names = template.split()
        words = lines.rows[index].split(maxsplit=len(names))
        if len(words) != len(names) or not all(map(_WHOLE_NUMBER.fullmatch, words)):
            raise InputError(f"{lines.where(index)} should hold {template}, not {brief(lines.rows[index])}")
        numbers.update(zip(names, map(int, words), strict=True))
    return numbers
