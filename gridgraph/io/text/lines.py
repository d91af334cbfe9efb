"""The lines of a text that are not blank, and where each one came from."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import compress, count

from gridgraph._util import limits

_BYTES_PER_LINE = 160  # A few lists of short strings.
_INVISIBLE = "\ufeff\u200b\ufe0e\ufe0f"  # Byte-order mark, zero-width space, and the two styles of emoji.
_FENCE = re.compile(r'(?m)^ *(?:\w+ *= *)?(?:```\w*|"""\)?) *$')


@dataclass
class Lines:
    rows: list[str]  # Stripped.
    numbers: list[int]  # For each row, its line in the file, counting from 1.
    source: list[str]  # Every line of the file, as written.

    @classmethod
    def of(cls, text: str) -> Lines:
        limits.require_memory(
            text.count("\n") * _BYTES_PER_LINE + 4 * len(text), "the text", "use a .npy file"
        )
        source = text.split("\n")
        stripped = list(map(str.strip, source))
        return cls(list(filter(None, stripped)), list(compress(count(1), stripped)), source)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, part: slice) -> Lines:
        return Lines(self.rows[part], self.numbers[part], self.source)

    def where(self, index: int) -> str:
        return f"line {self.numbers[index]}"

    def rewritten(self, rows: list[str]) -> Lines:
        return Lines(rows, self.numbers, self.source)

    def as_written(self, numbers: Iterable[int] = ()) -> Lines:
        """These lines, or those with the given numbers, with the white space at their ends."""
        chosen = list(numbers) or self.numbers
        return Lines([self.source[number - 1] for number in chosen], chosen, self.source)

    def with_tabs(self) -> Lines:
        """With the tabs at their ends, and with the lines of tabs alone. Those are empty cells and rows."""
        kept = set(self.numbers)
        return self.as_written(at for at, line in enumerate(self.source, 1) if at in kept or "\t" in line)

    def as_drawn(self) -> Lines:
        """As written, with the blank lines among them, and the rows of spaces above and below them."""
        blank, first, last = " " * max(map(len, self.as_written().rows)), self.numbers[0], self.numbers[-1]
        while first > 1 and self.source[first - 2] == blank:
            first -= 1
        while last < len(self.source) and self.source[last] == blank:
            last += 1
        return self.as_written(range(first, last + 1))


def tidy_text(text: str, wall: Collection[str] | None = None) -> str:
    """The text with line feeds as its line ends, no invisible marks, and no code fence around it."""
    for mark in "" if text.isascii() else _INVISIBLE:
        text = text.replace(mark, "")
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    last_line = text[-200:].rstrip().rpartition("\n")[2]
    if not (_FENCE.fullmatch(last_line) and set(last_line).isdisjoint(wall or ())):
        return text
    above, *inside = _FENCE.split(text)
    is_fenced = len(inside) == 2 and (not above.strip() or re.search(r"\w", above))  # No rows are above it.
    return above + "".join(inside) if is_fenced else text
