"""The lines of a text that are not blank, and where each one came from."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress, count

from gridgraph._util import limits

_BYTES_PER_LINE = 160  # A few lists of short strings.
_INVISIBLE = "\ufeff\u200b\ufe0e\ufe0f"  # Byte-order mark, zero-width space, and the two styles of emoji.


class Lines:
    """`rows` are stripped. Their numbers are worked out only when a message needs one."""

    def __init__(self, source: list[str], rows: list[str], kept: Sequence[int]) -> None:
        self._source = source  # Every line, as written.
        self._kept = kept  # For each row, its index among the lines that are not blank.
        self.rows = rows

    @classmethod
    def of(cls, text: str) -> Lines:
        text = tidy_text(text)
        limits.require_memory(
            text.count("\n") * _BYTES_PER_LINE + 4 * len(text), "the text", "use a .npy file"
        )
        source = text.split("\n")
        rows = list(filter(None, map(str.strip, source)))
        return cls(source, rows, range(len(rows)))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, part: slice) -> Lines:
        return Lines(self._source, self.rows[part], self._kept[part])

    def numbers(self) -> list[int]:
        """For each row, the line of the file that holds it, counting from 1."""
        not_blank = list(compress(count(1), map(str.strip, self._source)))
        return list(map(not_blank.__getitem__, self._kept))

    def number(self, index: int) -> int:
        return self.numbers()[index]

    def where(self, index: int) -> str:
        return f"line {self.number(index)}"

    def rewritten(self, rows: list[str]) -> Lines:
        """The same lines with new text, without those that are now empty."""
        if all(rows):
            return Lines(self._source, rows, self._kept)
        return Lines(self._source, list(filter(None, rows)), list(compress(self._kept, rows)))

    def unstripped(self) -> list[str]:
        """The rows with the white space at their ends."""
        written = list(filter(str.strip, self._source))
        return list(map(written.__getitem__, self._kept))

    def has_margins(self) -> bool:
        """Whether any line of the file starts or ends with white space."""
        return list(map(str.strip, self._source)) != self._source

    def verbatim(self, width: int) -> Lines:
        """The same stretch of the file where a space is a cell, so that a blank line can be a row."""
        first, end = self.number(0) - 1, self.number(-1)
        while first > 0 and self._source[first - 1] == " " * width:
            first -= 1
        while end < len(self._source) and self._source[end] == " " * width:
            end += 1
        none_blank = ["-"] * end
        return Lines(none_blank, self._source[first:end], range(first, end))


def tidy_text(text: str) -> str:
    """The text with no invisible marks, and with every line ending in a line feed alone."""
    if not text.isascii():
        for mark in _INVISIBLE:
            text = text.replace(mark, "")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
