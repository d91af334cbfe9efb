"""Separated rows, and what spreadsheets, pandas, R and Markdown write around them."""

import re
from collections.abc import Iterable

from gridgraph.errors import InputError, brief
from gridgraph.grid.symbols import MARKERS
from gridgraph.io.text.cells import (
    SPACE,
    ParsedMap,
    packed_cells,
    separated_cells,
    split_row,
    symbol_of,
    unquoted,
)
from gridgraph.io.text.form import Form, NamedWalls
from gridgraph.io.text.lines import Lines

SURE_RUN = 4  # Fewer numbers that count up, such as 0 1 2, could well be cells.
INDEX_NAMES = ("", "unnamed: 0", "index", "id", "row")
_MARKDOWN = re.compile(r"(?m)(?P<head>.*+)\s++(?P<rule>\|?( *+:?-++:? *+\|)++( *+:?-++:?)?) *$")


def parse_table(lines: Lines, form: Form, has_size: bool) -> ParsedMap:
    if not has_size and form.could_be_drawing(lines):
        raise InputError(
            f"{lines.where(-1)}: in {brief(lines.rows[-1])}, {form.separator!r} could be a separator or a "
            f"cell; put the size above the rows as HxW, where W is {form.width} if it is a separator"
        )
    lines = trimmed(lines, form.separator)
    is_one_column = form.separator in ",;\t" and not any(form.separator in row for row in lines.rows)
    if is_one_column and form.word_walls.isdisjoint(form.symbols):  # Packed rows, each written as "010",
        return ParsedMap(packed_cells([unquoted(row) for row in lines.rows], lines.where), lines.where)
    lines = lines if has_size else _without_labels(lines, form)
    return ParsedMap(separated_cells(lines.rows, form.separator, lines.where), lines.where)


def trimmed(lines: Lines, separator: str) -> Lines:
    """The lines without the empty rows and columns around them. Those among them stay, to be refused."""
    if separator == "\t":  # Stripping has taken the empty cells at the ends, and whole rows of them.
        span = range(lines.numbers[0], lines.numbers[-1] + 1)
        lines = lines.as_written(at for at in span if lines.source[at - 1].strip(" "))
    rows = [row.rstrip(separator + " ") for row in lines.rows]
    filled = [at for at, row in enumerate(rows) if row] or [len(rows)]
    margins = (row[: -len(row.lstrip(separator + " "))].count(separator) for row in rows if row)
    if margin := min(margins, default=0):
        rows = [row.split(separator, margin)[-1].lstrip(" ") for row in rows]
    return lines.rewritten(rows)[filled[0] : filled[-1] + 1]


def without_markdown_rule(text: str, wall: NamedWalls) -> str:
    """The text less the `|---|---|` under the head of a Markdown table."""
    first_line = text.rfind("\n", 0, max(text.find("|"), 0)) + 1
    if "|" not in text or "|" in (wall or ()) or not (table := _MARKDOWN.match(text, first_line)):
        return text
    head = list(map(symbol_of, table["head"].strip().removeprefix("|").removesuffix("|").split("|")))
    is_packed = len(table["head"].strip()) == len(table["rule"]) and re.search(r"\S\||\|\S", table["head"])
    could_be_row = wall is not None and (is_packed or "-" in wall or not re.search("--|:", table["rule"]))
    could_be_labels = counts_up(head) or (wall is not None and all(map(str.isalpha, head)))
    if could_be_row or (could_be_labels and len(set(head)) == len(head) > 1):
        raise InputError(
            f"{brief(table['rule'])} looks like the rule of a Markdown table, and it or the line above could "
            "be a row or not; delete the lines that are not rows, or separate the cells with commas"
        )
    return text[: table.start("rule")] + text[table.end("rule") :]


def has_corner(lines: Lines, form: Form) -> bool:
    """Has the trimmed table both column labels and row numbers, with an empty cell or `id` in the corner?"""
    if len(lines) < 2:
        return False
    top, second = (split_row(row, form.separator) for row in lines.rows[:2])
    indents = [len(line) - len(line.lstrip()) for line in lines[:2].as_written().rows]
    if form.separator == SPACE and (indents[0] > indents[1] or top[0][0] == '"') and len(top) < len(second):
        top.insert(0, "")  # An empty corner leaves no other trace among spaces.
    if not len(top) == len(second) > 1 or symbol_of(top[0]).lower() not in INDEX_NAMES:
        return False
    names = list(map(symbol_of, top[1:]))
    # Labels that are all 0 and 1 could be a map that has lost its first cell.
    are_numbers = counts_up(names) and max(len(names), len(lines) - 1) + int(names[0]) > 2
    are_words = all(name[:1].isalpha() for name in names) and not MARKERS.issuperset(names)
    return (are_numbers or are_words) and _is_numbered(lines[1:], form.separator)


def _without_labels(lines: Lines, form: Form) -> Lines:
    """The trimmed table less its row numbers, and its column labels too if it has a corner."""
    has_labels, is_tall = has_corner(lines, form), len(lines) >= SURE_RUN and form.width > 1
    if not (has_labels or (is_tall and _is_numbered(lines, form.separator))):
        return lines
    pairs = (row.split(None if form.separator == SPACE else form.separator, 1) for row in lines.rows)
    inner = lines.rewritten(["".join(pair[1:]) for pair in pairs])
    if has_labels:
        return inner[1:]
    if 2 * len(form.symbols_in(inner.rows[-12:]) - MARKERS) > len(lines):
        return lines  # Among so many symbols, the numbers are more likely cells.
    if form.wall is not None:
        raise InputError(
            f"from {lines.where(0)} down, the first column could be row numbers or cells; "
            "delete it, or put the size above the rows as HxW"
        )
    return inner


def counts_up(symbols: Iterable[str]) -> bool:
    """Are they 0, 1, 2... or 1, 2, 3...?"""
    first = next(rest := iter(symbols), "")
    return first in ("0", "1") and all(symbol == str(at) for at, symbol in enumerate(rest, int(first) + 1))


def _is_numbered(lines: Lines, separator: str) -> bool:
    return counts_up(symbol_of(split_row(row[:40] or "-", separator)[0]) for row in lines.rows)
