"""Read a judge's input by its template. Line ends, blank lines and spaces around lines do not matter."""

import re
from collections.abc import Iterator

import numpy as np

from gridgraph._util.arrays import AnyArray
from gridgraph._util.words import count
from gridgraph.errors import InputError, brief
from gridgraph.grid import Position
from gridgraph.io.text.cells import ParsedMap, Where, packed_cells, separated_cells, shape_of
from gridgraph.io.text.lines import Lines, tidy_text
from gridgraph.io.text.tokens import SPACE
from gridgraph.problems.template import ENDS, SIDES, InputTemplate, names_in

Parts = tuple[AnyArray, int | None, Position | None, Position | None]  # Cells, K, the start and the goal.

_WHOLE_NUMBER = r"-?[0-9]{1,18}"
_ARGUMENT_NAME = r"[,\s]*\b[A-Za-z_]\w*\s*=\s*"  # As in `, health = 5`.


class Reader:
    """Goes through the lines of one input. With `has_values`, the cells are numbers and not symbols."""

    def __init__(self, layout: InputTemplate, text: str, has_values: bool) -> None:
        self.layout, self.has_values, self.text = layout, has_values, tidy_text(text)
        self.lines = Lines.of(_one_argument_a_line(self.text) if layout.is_json else self.text)
        self.at = 0  # The next line.
        if not self.lines:
            raise InputError("the input is empty")

    def only_case(self) -> Parts:
        """The map is whatever the lines of numbers leave, so that a wrong H is reported as that."""
        layout = self.layout
        if layout.is_json and layout.names == layout.after == ["K"] and not self.has_values:
            return _map_and_k(self.text)
        numbers = self._numbers(layout.before)
        return self._rest_of_case(numbers, len(self.lines) - self.at - len(layout.after))

    def several_cases(self) -> Iterator[Parts]:
        layout, done = self.layout, 0
        total = self._numbers(["T"])["T"] if layout.is_counted else None
        while done != total and not self._ends_here(total, done):
            numbers = self._numbers(layout.before)
            height = 1 if layout.is_json else numbers.get("H", numbers.get("N", 0)) * numbers.get("L", 1)
            yield self._rest_of_case(numbers, height)
            done += 1
        if self.at < len(self.lines):
            raise InputError(f"{self.lines.where(self.at)} comes after the last case")

    def _ends_here(self, total: int | None, done: int) -> bool:
        until = self.layout.until
        if self.at < len(self.lines):
            is_last = until is not None and self.lines.rows[self.at].split() == until.split()
            self.at += is_last
            return is_last
        if total is not None:
            raise InputError(f"T is {total}, and the input has {count(done, 'case')}")
        if until is not None:
            raise InputError(f"the input ends without its last line, {until!r}")
        return True

    def _rest_of_case(self, numbers: dict[str, int], height: int) -> Parts:
        body = self.lines[self.at : self.at + max(height, 0)]
        self.at += len(body)
        numbers |= self._numbers(self.layout.after)
        if not body:
            raise InputError("the map is missing")
        cells = _in_stated_shape(self._cells(body), numbers)
        return cells, numbers.get("K"), self._end("start", numbers), self._end("goal", numbers)

    def _end(self, end: str, numbers: dict[str, int]) -> Position | None:
        return tuple(numbers[name] - self.layout.origin for name in ENDS[end] if name in numbers) or None

    def _numbers(self, templates: list[str]) -> dict[str, int]:
        numbers: dict[str, int] = {}
        for template in templates:
            if self.at >= len(self.lines):
                raise InputError(f"the input ends before the line with {template}")
            line, names = self.lines.rows[self.at], names_in(template)
            words = names_in(line) if template.startswith("[") else line.split(maxsplit=len(names))
            if len(words) != len(names) or not all(re.fullmatch(_WHOLE_NUMBER, word) for word in words):
                raise InputError(f"{self.lines.where(self.at)} should hold {template}, not {brief(line)}")
            numbers.update(zip(names, map(int, words), strict=True))
            self.at += 1
        return numbers

    def _cells(self, body: Lines) -> AnyArray:
        if self.layout.is_json:
            return self._json_cells("\n".join(body.rows))
        if self.has_values:
            is_packed = self.layout.form == "rows"
            rows = [list(row.replace(" ", "")) if is_packed else row.split() for row in body.rows]
            return _whole_numbers(rows, body.where)
        # A problem's symbols are never spaces, so packed and spaced rows cannot be confused.
        if len(body.rows[0].split(maxsplit=1)) > 1:
            return separated_cells(body.rows, SPACE, body.where)
        return packed_cells(body.rows, body.where)

    def _json_cells(self, text: str) -> AnyArray:
        if not self.has_values:
            return _parse_json(text).cells
        import json

        try:
            rows = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"the map is not JSON: {error}") from None
        if not (isinstance(rows, list) and all(isinstance(row, list | str) for row in rows)):
            raise InputError(f"the map should be a JSON list of rows, not {brief(text)}")
        return _whole_numbers([list(map(str, row)) for row in rows], "row {}".format)


def _one_argument_a_line(text: str) -> str:
    """A statement's examples show `grid = [[0]], k = 1`, where the judge's input has two lines."""
    return re.sub(_ARGUMENT_NAME, "\n", text) if "=" in text else text


def _map_and_k(text: str) -> Parts:
    """The usual arguments can be in any form that `read_grid` takes, such as a JSON object."""
    head, bracket, tail = text.rpartition("]")
    parsed = _parse_json(head + bracket + re.sub(f"^{_ARGUMENT_NAME}", ", k = ", tail))
    if parsed.budget is None:
        raise InputError("K is missing; the line after the map should hold K")
    return parsed.cells, parsed.budget, None, None


def _parse_json(text: str) -> ParsedMap:
    from gridgraph.io.text.layout import parse_map  # It is slow to import, and plain rows do without it.

    if "[" not in text:
        raise InputError(f"the map should be a JSON list of rows, not {brief(text)}")
    return parse_map(text)


def _whole_numbers(rows: list[list[str]], where: Where) -> AnyArray:
    shape_of(list(map(len, rows)), where)
    for index, row in enumerate(rows):
        if not re.fullmatch(f"(?:{_WHOLE_NUMBER},)*+", ",".join(row) + ",") or "," in "".join(row):
            word = next(word for word in row if not re.fullmatch(_WHOLE_NUMBER, word))
            raise InputError(f"{where(index)}: {brief(word)} is not a whole number of up to 18 digits")
    return np.array([list(map(int, row)) for row in rows], np.int64)


def _in_stated_shape(cells: AnyArray, numbers: dict[str, int]) -> AnyArray:
    """The rows, split into floors if there are any. They must have the sides that the input states."""
    found = f"the map has {count(cells.shape[0], 'row')} of {count(cells.shape[1], 'cell')}"
    if "L" in numbers:
        if numbers["L"] < 1 or len(cells) % numbers["L"]:
            raise InputError(f"L is {numbers['L']}; {found}")
        cells = cells.reshape(numbers["L"], -1, cells.shape[1])
        found += f" on {count(len(cells), 'floor')}"
    for name, axes in SIDES.items():
        if name in numbers and any(cells.shape[axis] != numbers[name] for axis in axes):
            raise InputError(f"{name} is {numbers[name]}; {found}")
    return cells
