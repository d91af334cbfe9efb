"""Random maps of awkward symbols, in every text form, come back the same or are refused."""

import csv
import io
import json
import random

import numpy as np
import pytest

from gridgraph import Grid, GridGraphError

ALPHABETS = [
    list("01"),
    list("01SG"),
    list("0123"),
    list("0123456789"),
    list(".#"),
    list(".#SGabcABC"),
    list("XO"),
    list("MazeLvl"),
    list("#., "),
    list("# SGab"),
    list("#.;|,"),
    list("#.[](){}"),
    list("#.-=*_~`"),
    list("#.'\"/:"),
    list("#.12x"),
    list("벽길물■□"),
    ["0", "-1", "10", "255", "1"],
    ["tree", "grass", "Rock", "g", "r"],
    ["wall", ".", "#", "id", "V1", "V2"],
]
SPELT = [
    "Maze",
    "Level",
    "map",
    "Sabc G",
    "abc.ABC",
    "My maze",
    "# note",
    "type",
    "grid",
    "0123",
    "abc",
    "2 2",
]


def random_map(rng):
    """Rows of symbols, and the walls to name. Some rows spell words, count up, or repeat one symbol."""
    alphabet = rng.choice(ALPHABETS)
    spelt = list(rng.choice(SPELT))
    height, width = rng.randint(1, 6), rng.choice([rng.randint(1, 7), len(spelt)])
    rows = [rng.choices(alphabet, k=width) for _ in range(height)]
    if width == len(spelt) and rng.random() < 0.5:
        rows[rng.choice([0, 0, -1])] = spelt
    if rng.random() < 0.2:
        rows[rng.randrange(height)] = [rng.choice(alphabet)] * width
    wall = rng.choice([alphabet[0], alphabet[1]] if "#" not in alphabet else ["#"])
    rows[rng.randrange(height)][rng.randrange(width)] = wall
    return rows, [wall]


def packed(rows):
    """Symbols of one character. Punctuation is a cell only among walls that are not digits."""
    return "\n".join(map("".join, rows)) if all(len(cell) == 1 for row in rows for cell in row) else None


def cells_of(rows):
    return {cell for row in rows for cell in row}


def joined(separator, before="", after=""):
    """Only quotes let a cell be a separator."""

    def write(rows):
        if cells_of(rows).isdisjoint(' ",;|'):
            return "\n".join(before + separator.join(row) + after for row in rows)
        return None

    return write


def spreadsheet(**dialect):
    def write(rows):
        csv.writer(file := io.StringIO(), **dialect).writerows(rows)
        is_blank = " " in cells_of(rows) or ("\t" in file.getvalue() and not cells_of(rows).isdisjoint(",;|"))
        return None if is_blank else file.getvalue()

    return write


def markdown(rows):
    if (text := joined(" | ", "| ", " |")(rows)) is None:
        return None
    head, *others = text.split("\n")
    return "\n".join([head, "|---" * len(rows[0]) + "|", *others])


def labelled(rows):
    numbered = [[str(number), *row] for number, row in enumerate(rows)]
    return spreadsheet()([["", *map(str, range(len(rows[0])))], *numbered])


ROW_FORMS = {
    "packed": packed,
    "spaces": joined(" "),
    "wide spaces": joined("   "),
    "commas": joined(", "),
    "bars": joined("|"),
    "csv": spreadsheet(),
    "quoted csv": spreadsheet(quoting=csv.QUOTE_ALL),
    "semicolons": spreadsheet(delimiter=";"),
    "tabs": spreadsheet(delimiter="\t"),
}
FORMS = ROW_FORMS | {
    "markdown": markdown,
    "labelled": labelled,
    "json": json.dumps,
    "json with k": lambda rows: json.dumps({"grid": rows, "k": 1}, indent=1),
    "json rows": lambda rows: packed(rows) and json.dumps(packed(rows).split("\n")),
    "python": lambda rows: f"grid = {rows!r}",
    "numpy": lambda rows: str(np.array(rows)),
}


def outcome(text, wall):
    try:
        return Grid.from_text(text, wall).to_array().tolist()
    except GridGraphError:
        return None


def is_by_convention(rows, text, found):
    """Is the text also just how `found` is written? Then docs/maps.md says which of the two it is."""
    quoted = [f"{mark}{''.join(row)}{mark}" for row in found for mark in "'\""]
    sides = [str(len(found)), str(len(found[0]))]
    for write in (*ROW_FORMS.values(), joined(" | "), joined(" ; "), joined(" , ")):
        for top in ([], [sides], [sides[::-1]], [[*sides, rows[0][-1]]], [[*sides[::-1], rows[0][-1]]]):
            if write(top + found) == text:
                return True
    is_one_line = len(rows) == 1 and text == packed(rows) and not cells_of(rows).isdisjoint(" ,;|")
    return is_one_line or set(text.splitlines()) <= set(quoted)  # One line shows no pattern to go by.


@pytest.mark.parametrize("top", ["", "size", "title"])
@pytest.mark.parametrize("form", FORMS)
def test_a_map_comes_back_the_same_or_is_refused(form, top):
    rng = random.Random(f"{form} {top}")
    wrong, same = [], 0
    for _ in range(400):
        rows, wall = random_map(rng)
        if (text := FORMS[form](rows)) is None:
            continue
        size = f"{len(rows)}x{len(rows[0])}\n" * (form in ROW_FORMS)
        above = {"": "", "size": size, "title": "Floor plan (second draft)\n"}[top]
        found = outcome(above + text, wall)
        same += found == rows
        if found not in (None, rows) and not is_by_convention(rows, text, found):
            wrong.append((above + text, wall, found))
    assert wrong == []
    assert same > 100
