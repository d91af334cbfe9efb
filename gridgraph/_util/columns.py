"""Lay out a table of strings as text."""

import textwrap
from collections.abc import Sequence

Rows = Sequence[Sequence[str]]

_GAP = "  "


def text_table(
    header: Sequence[str], rows: Rows, width: int | None = None, names: bool = True, *, left: int = 0
) -> str:
    """Columns aligned to the right. The first `left` columns, and a first column of `names`, go to the left.

    Where that is wider than `width`, each row becomes a short paragraph instead.

    >>> print(text_table(["engine", "answer"], [["native", "12"]]))
    engine  answer
    native      12
    >>> print(text_table(["engine", "answer"], [["native", "12"]], width=12))
    native:
      answer 12
    """
    sizes = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    if width is not None and sum(sizes) + len(_GAP) * (len(sizes) - 1) > width:
        return "\n".join(_paragraph(header, row, width, names) for row in rows)
    aligns = ("<" * max(left, 1 if names else 0)).ljust(len(sizes), ">")
    return "\n".join(
        _GAP.join(
            f"{cell:{align}{size}}" for cell, align, size in zip(row, aligns, sizes, strict=True)
        ).rstrip()
        for row in (header, *rows)
    )


def wrap_phrases(phrases: Sequence[str], separator: str, width: int, indent: str = "") -> str:
    """Join phrases, breaking lines only between them unless one is longer than a line."""
    glued = separator.join(phrase.replace(" ", "\N{NO-BREAK SPACE}") for phrase in phrases)
    text = textwrap.fill(glued, max(width, len(indent) + 1), subsequent_indent=indent, break_on_hyphens=False)
    return text.replace("\N{NO-BREAK SPACE}", " ")


def _paragraph(header: Sequence[str], row: Sequence[str], width: int, names: bool) -> str:
    phrases = [f"{title} {cell}" for title, cell in zip(header, row, strict=True) if cell]
    opening, *rest = [row[0], *phrases[1:]] if names else phrases
    return wrap_phrases([f"{opening}:", *(f"{phrase}," for phrase in rest)], " ", width, _GAP).rstrip(",")
