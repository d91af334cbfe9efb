"""What spreadsheets, pandas, R and Markdown write around a table: labels, empty margins and rules."""

import re
from string import ascii_uppercase

import numpy as np

from gridgraph.errors import InputError, brief
from gridgraph.grid.symbols import MARKERS
from gridgraph.io.text.cells import Size, two_readings
from gridgraph.io.text.form import BITS, Form
from gridgraph.io.text.lines import Lines
from gridgraph.io.text.tokens import SPACE, NamedWalls, is_cost, is_number, split_row, symbol_of, unquoted

TYPOS = frozenset("OoIil") | MARKERS  # Letters that turn up in a row of 0 and 1.
_SURE_RUN = 4  # Fewer numbers that count up could be a row with one slip in it.
_SAMPLE = 20  # The labels are judged by so many rows and columns.
_CORNERS = ("", "unnamed: 0", "index", "id", "row")
_MARKDOWN = re.compile(r"(?m)(?P<head>.*+)\s++(?P<rule>\|?( *+:?-++:? *+\|)++( *+:?-++:?)?) *$")
_REMEDY = "save the table without labels (header=False, index=False)"


def without_labels(lines: Lines, form: Form) -> Lines:
    """The lines less the labels along the top and down the side."""
    if has_corner(lines, form):
        return _without_first_column(lines[1:], form.separator)
    top, *below = _top_left(lines, form)
    # Names can stand above a column of names, so that column says nothing about the cells.
    inner = {cell for row in below for cell in (row if _counts_up(top) else row[1:])}
    if below and len(top) == len(below[0]) and _are_labels(top, inner, form, lines.where(0)):
        lines = lines[1:]
    side, inner = _side_and_rest(lines, form)
    if _are_labels(side, inner, form, f"from {lines.where(0)} down, the first column"):
        return _without_first_column(lines, form.separator)
    return lines


def _are_labels(edge: list[str], inner: set[str], form: Form, where: str) -> bool:
    """Labels count up, or are names beside cells of another kind. Those that could be cells are refused."""
    if len(edge) < 2 or not (_counts_up(edge) or _are_names(edge, form)):
        return False
    others, is_long = set(map(symbol_of, inner)) - MARKERS, len(edge) >= _SURE_RUN
    is_sure = not all(map(form.allows, edge))
    if edge[0] == "0":  # As pandas counts.
        are_reals = any(map(is_number, inner)) and not any(map(str.isdigit, inner))
        stands_out = len(edge) > 2 or (are_reals and not others <= BITS)
        is_sure = is_long and (is_sure or are_reals)
    elif edge[0] == "1":  # As R counts, and as cells often do.
        stands_out = is_long and len(edge) >= 2 * len(others)
    elif max(map(len, edge)) > 1:
        stands_out = all(map(is_cost, others)) or others <= {".", "#"}
    else:
        is_alphabet = "".join(edge).upper() in ascii_uppercase or TYPOS.isdisjoint(edge)
        stands_out = is_alphabet and bool(others) and all(map(is_cost, others))
    if stands_out and not is_sure:
        raise two_readings(f"{where} could be labels or cells", _REMEDY)
    return stands_out


def has_corner(lines: Lines, form: Form) -> bool:
    """Are there labels on both edges, with an empty cell or `id` where they meet?"""
    if len(lines) < 2 or not form.separator:
        return False
    top, second = (split_row(row, form.separator) for row in lines.rows[:2])
    is_hanging = len(top) == len(second) - 1  # R and a printed DataFrame leave the corner out.
    if not (is_hanging or (len(top) == len(second) > 1 and unquoted(top.pop(0)).lower() in _CORNERS)):
        return False
    top = list(map(unquoted, top))
    side, inner = _side_and_rest(lines[1:], form)
    top_indent, side_indent = (len(line) - len(line.lstrip()) for line in lines[:2].as_written().rows)
    are_costs = all(map(is_cost, inner))
    if is_hanging and top_indent <= side_indent and not lines.rows[0].startswith('"'):
        if len(top) < 2 or not _counts_up(side) or BITS.issuperset(side) or not form.allows(side[-1]):
            return False  # It is a title.
    elif _are_names(top, form) and not MARKERS.issuperset(top):
        return _counts_up(side) or (are_costs and not (is_hanging and len(top) == 1))
    elif _counts_up(top) and (_counts_up(side) or (are_costs and _are_names(side, form))):
        # A few 0s and 1s could be a map that has lost its first cell.
        if not BITS.issuperset(top + side) or (len(top + side) > 2 and not inner <= BITS):
            return True
    elif not (len(top) > 1 and top[0] == "0" and _counts_up(top)) and not _are_coordinates(top, side):
        return False
    raise two_readings(f"{lines.where(0)} and the first column could be labels or coordinates", _REMEDY)


def _counts_up(cells: list[str]) -> bool:
    """Are they 0, 1, 2... or 1, 2, 3...?"""
    return cells[0] in BITS and all(cell == str(at) for at, cell in enumerate(cells, int(cells[0])))


def _are_names(cells: list[str], form: Form) -> bool:
    """Are they all different, and like `north`, `r1` or `B`?"""
    is_worded = all(cell.lstrip("([")[:1].isalpha() and not is_cost(symbol_of(cell)) for cell in cells)
    return is_worded and len(set(cells)) == len(cells) and set(cells).isdisjoint(form.wall or ())


def _are_coordinates(*edges: list[str]) -> bool:
    """Is each edge three or more numbers that are evenly spaced?"""
    if not all(re.fullmatch(r"-?[0-9]{1,18}([.,][0-9]+)?", cell) for edge in edges for cell in edge):
        return False
    steps = [np.diff([float(cell.replace(",", ".")) for cell in edge]) for edge in edges]
    return all(len(each) > 1 and each[0] and np.allclose(each, each[0], rtol=0.01, atol=0) for each in steps)


def _top_left(lines: Lines, form: Form) -> list[list[str]]:
    rows = (split_row(row[:1000], form.separator)[:_SAMPLE] for row in lines.rows[:_SAMPLE])
    return [list(map(unquoted, row)) or [""] for row in rows]


def _side_and_rest(lines: Lines, form: Form) -> tuple[list[str], set[str]]:
    rows = _top_left(lines, form)
    return [row[0] for row in rows], {cell for row in rows for cell in row[1:]}


def _without_first_column(lines: Lines, separator: str) -> Lines:
    label = re.compile(r'\s*(".*?"|\S*)\s*' if separator == SPACE else rf'( *".*?" *|[^{separator}]*).?')
    return lines.rewritten([label.sub("", row, count=1) for row in lines.rows])


def without_margins(lines: Lines, form: Form, size: Size | None) -> Lines:
    """The lines less the empty rows and columns around them. If any other cell is empty, they all stay."""
    mark = form.separator
    if mark == "|" and all(row[0] == row[-1] == mark for row in lines.rows):
        lines = lines.rewritten([row[1:-1] for row in lines.rows])
    rows = [row.rstrip(mark + " ") for row in lines.rows]
    if not (filled := [at for at, row in enumerate(rows) if row]):
        raise InputError("there is no map: every cell is empty")
    left = min(row[: -len(row.lstrip(mark + " "))].count(mark) for row in rows if row)
    if mark == SPACE or (not left and all(rows) and rows == lines.rows):
        return lines
    inside = lines.rewritten([row.split(mark, left)[-1] for row in rows])[filled[0] : filled[-1] + 1]
    if form.allows(""):
        widths = {row.count(mark) + 1 for row in inside.rows}
        has_gaps = re.search(rf"[\n{mark}] *[\n{mark}]", "\n".join(inside.rows))
        if has_gaps or len(widths) > 1 or (size and not size.fits(len(inside), *widths)):
            return lines
        if (left or filled[0]) and not size:  # Skipping them would move every cell.
            doubt = "the empty cells above the table or left of it could be a margin or walls"
            raise two_readings(f"{lines.where(0)}: {doubt}", "delete them")
    return inside


def without_markdown_rule(text: str, wall: NamedWalls) -> str:
    """The text less the `|---|---|` under the head of a Markdown table, and less an empty head."""
    first_line = text.rfind("\n", 0, max(text.find("|"), 0)) + 1
    if "|" not in text or "|" in (wall or ()) or not (table := _MARKDOWN.match(text, first_line)):
        return text
    head, rule = re.findall(r"[^|\s]+", table["head"]), table["rule"]
    is_packed = len(table["head"].strip()) == len(rule) and re.search(r"\S\||\|\S", table["head"])
    could_be_row = wall is not None and (is_packed or "-" in wall or not re.search("--|:", rule))
    are_names = wall is not None and all(map(str.isalpha, head)) and len(set(head)) == len(head) > 1
    if could_be_row or are_names or (head == ["0", "1"] and table["head"].count("|") <= 3):
        raise InputError(
            f"{brief(rule)} looks like the rule of a Markdown table, and it or the line above could "
            "be a row or not; delete the lines that are not rows, or separate the cells with commas"
        )
    above = text[: table.start("rule")] if head else text[:first_line] + "\n"
    return above + text[table.end("rule") :]
