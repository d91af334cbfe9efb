"""Random maps of awkward symbols, in every text form, come back the same or are refused."""

import csv
import io
import itertools
import json
import random
import re
import textwrap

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
    """Only quotes let a cell be a space, a quote or the separator itself."""

    def write(rows):
        if cells_of(rows).isdisjoint(' "' + separator):
            return "\n".join(before + separator.join(row) + after for row in rows)
        return None

    return write


def spreadsheet(**dialect):
    def write(rows):
        csv.writer(file := io.StringIO(), **dialect).writerows(rows)
        return None if " " in cells_of(rows) else file.getvalue()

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
# What is before, between and after the cells of a row, where a text is read that way however small it is.
PLAIN_STYLES = [
    *(("", gap, "") for gap in ("", " ", "\t", ",", ", ", ";", "; ", "|", "| ")),
    *(('"', gap, '"') for gap in ("", '","', '";"', '" "')),
    ("'", "", "'"),
    ('"', "", '",'),
    ("'", "", "',"),
    ("|", "|", "|"),
    ("| ", " | ", " |"),
]


def outcome(text, wall):
    try:
        return Grid.from_text(text, wall).to_array().tolist()
    except GridGraphError:
        return None


def is_promised(text, found, wall):
    """Is the text, to the letter, also `found` in a form that docs/maps.md says wins?"""
    height, width = len(found), len(found[0])
    first, *others = lines = [line.rstrip(" ") for line in textwrap.dedent(text).splitlines()]
    sizes = [[height, width], [width, height], *[[height]] * (height == width)]
    numbers = [int(number) for number in re.findall(r"\d+", first)]
    is_size = re.fullmatch(r"\d+([ \t,;x]+\d+){0,2}", first.replace('"', "").strip()) and numbers[:2] in sizes
    is_phrase = " " in first and wall[0].isdigit() and all(map(str.isdigit, cells_of(found) - set("SG")))
    is_title = re.match(r"[A-Z][a-z]+\b", first) and len(first) != width
    is_fenced = first == lines[-1] in ('"""', "```")
    bodies = [lines, *[others] * bool(is_phrase or is_title), *[others[:-1]] * is_fenced]
    if is_size:  # It settles which spaces are cells, and which lines are a spreadsheet's empty rows.
        bodies += [others, [" ".join(line.split()) for line in others if line.strip(",; ")]]
    return any(
        [before + gap.join(row) + after for row in found] in bodies for before, gap, after in PLAIN_STYLES
    )


def misread(rows, wall, text, above=""):
    """What the text is read as, if that is another map and has no right to be."""
    found = outcome(above + text, wall)
    return None if found in (None, rows) or is_promised(text, found, wall) else (above + text, wall, found)


@pytest.fixture
def rng(request):
    return random.Random(f"{request.node.name} {request.config.option.seed}")


@pytest.mark.parametrize("top", ["", "size", "title"])
@pytest.mark.parametrize("form", FORMS)
def test_a_map_comes_back_the_same_or_is_refused(form, top, rng):
    same = 0
    for _ in range(400):
        rows, wall = random_map(rng)
        if (text := FORMS[form](rows)) is None:
            continue
        size = f"{len(rows)}x{len(rows[0])}\n" * (form in ROW_FORMS)
        above = {"": "", "size": size, "title": "Floor plan (second draft)\n"}[top]
        if outcome(above + text, wall) == rows:
            same += 1
        else:
            assert misread(rows, wall, text, above) is None
    assert same > 100


@pytest.mark.parametrize("marks", [",.", " .", ", ", ";|", "|-", '",', ",2", "[]"])
@pytest.mark.parametrize("shape", [(1, 5), (2, 3), (3, 2)])
def test_every_tiny_drawing_with_punctuation_for_cells(marks, shape):
    drawings = [
        np.reshape(cells, shape).tolist()
        for cells in itertools.product("#" + marks, repeat=shape[0] * shape[1])
        if "#" in cells
    ]
    assert list(filter(None, (misread(rows, ["#"], packed(rows)) for rows in drawings))) == []
