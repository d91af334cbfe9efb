"""Maps as people save them, and the damage that must never pass for another map."""

import io
import json
import re

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from gridgraph import Grid, GridGraphError
from gridgraph.io.maps import MapFile, read_map
from gridgraph.problems import PROBLEMS

MAP = np.array([[0, 1, 0, 0, 1], [0, 0, 1, 1, 0], [1, 0, 0, 1, 0], [0, 1, 1, 0, 0]])


def joined(separator, cell="{}", end=""):
    return lambda cells: "".join(separator.join(map(cell.format, row)) + end + "\n" for row in cells.tolist())


def labelled(separator, corner="", name="{}", first=0):
    def write(cells):
        names = [name.format(col) for col in range(cells.shape[1])]
        rows = [[corner, *names], *([number, *row] for number, row in enumerate(cells.tolist(), first))]
        return "".join(separator.join(map(str, row)) + "\n" for row in rows)

    return write


def packed_rows(cells):
    return joined("")(cells).split()


ROW_FORMS = {
    "packed": joined(""),
    "spaced": joined(" "),
    "aligned": joined("", "{:3}"),
    "no-break spaces": joined("\u00a0"),
    "tabs": joined("\t"),
    "commas": joined(","),
    "commas and spaces": joined(", "),
    "trailing commas": joined(",", end=","),
    "semicolons": joined(";"),
    "bars": joined("|"),
    "quoted cells": joined(",", '"{}"'),
    "savetxt": joined(" ", "{:.6e}"),
    "truth values": lambda cells: joined(",")(cells > 0),
}
BRACKET_FORMS = {
    "json": lambda cells: json.dumps(cells.tolist()),
    "compact json": lambda cells: json.dumps(cells.tolist(), separators=(",", ":")),
    "indented json": lambda cells: json.dumps(cells.tolist(), indent=1),
    "json booleans": lambda cells: json.dumps((cells > 0).tolist()),
    "json characters": lambda cells: json.dumps(cells.astype(str).tolist()),
    "json rows": lambda cells: json.dumps(packed_rows(cells)),
    "json object": lambda cells: json.dumps({"maze": cells.tolist()}),
    "python rows": lambda cells: (
        "maze = [\n" + "".join(f"  {row!r},  # a row\n" for row in packed_rows(cells)) + "]"
    ),
    "python lists": lambda cells: (
        "maze = [\n" + "".join(f"  {row},  # a row\n" for row in cells.tolist()) + "]"
    ),
    "python tuples": lambda cells: repr(tuple(map(tuple, cells.tolist()))),
    "numpy scalars": lambda cells: repr([list(row) for row in cells]),
    "numpy bool scalars": lambda cells: repr([list(row) for row in cells > 0]),
    "numpy string scalars": lambda cells: repr([list(row) for row in cells.astype(str)]),
    "numpy str": str,
    "numpy repr": lambda cells: repr(cells.astype(np.uint8)),
    "numpy floats": lambda cells: str(cells.astype(float)),
    "numpy bools": lambda cells: repr(cells > 0),
    "numpy strings": lambda cells: str(cells.astype(str)),
    "wrapped numpy": lambda cells: np.array2string(cells, max_line_width=8),
    "c": lambda cells: "int maze[9][9] = " + str(cells.tolist()).replace("[", "{").replace("]", "}") + ";",
}
TABLE_FORMS = {
    "pandas csv": labelled(","),
    "pandas tsv": labelled("\t"),
    "pandas print": labelled("  "),
    "spaced with a named index": labelled("  ", "id", "column{}"),
    "r csv": labelled(",", '""', '"V{}"', first=1),
    "named index": labelled(";", "id", "col{}"),
}
FORMS = ROW_FORMS | BRACKET_FORMS | TABLE_FORMS
WRAPPINGS = {
    "as it is": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "no last line end": lambda text: text.rstrip("\n"),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "  \n\n"),
    "indented": lambda text: re.sub("(?m)^", "    ", text),
    "code fence": lambda text: f"```text\n{text}\n```\n",
}
TITLES = [
    "Example input 1",
    "Maze",
    "Mazes",
    "Input:",
    "Solve me!",
    "Level 10 (hard)",
    "# my maze",
    "예제 입력 1",
    "Maze one\n========",
]


def bit_maps(smallest=1):
    sides = st.integers(smallest, 12)
    return arrays(np.int64, st.tuples(sides, sides), elements=st.integers(0, 1), fill=st.nothing())


def outcome(text, wall=None):
    try:
        return Grid.from_text(text, wall)
    except GridGraphError:
        return None


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=25)
@given(cells=bit_maps(), wrapping=st.sampled_from(list(WRAPPINGS)), wall=st.sampled_from([None, "0"]))
def test_every_form_gives_the_same_grid(form, cells, wrapping, wall):
    assume(form not in TABLE_FORMS or max(cells.shape) > 2)  # Labels 0 and 1 look like cells.
    assert Grid.from_text(WRAPPINGS[wrapping](FORMS[form](cells)), wall) == Grid(cells, wall)


@pytest.mark.parametrize("form", ROW_FORMS)
@settings(max_examples=40)
@given(
    cells=bit_maps(),
    header=st.sampled_from(["{0} {1}", "{1} {0}", "{0} {1} 1", "{0},{1},7", "{0}x{1}"]),
    title=st.sampled_from(["", *TITLES]),
    wall=st.sampled_from([None, "0"]),
)
def test_a_title_and_a_header_go_with_any_rows(form, cells, header, title, wall):
    text = f"{title}\n{header.format(*cells.shape)}\n{ROW_FORMS[form](cells)}"
    grid, budget, _ = read_map(io.StringIO(text), wall)
    assert grid == Grid(cells, wall)
    assert budget == {"1": 1, "7": 7}.get(header[-1])


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("form", ["packed", "spaced", "commas", "tabs", "json", "json object", "numpy str"])
def test_titles_are_skipped(form, title):
    assert Grid.from_text(f"{title}\n{FORMS[form](MAP)}") == Grid(MAP)


@pytest.mark.parametrize(
    "title",
    [
        "Maze",
        "Sample Input",
        "test case 3",
        "# my maze",
        "Case #1:",
        "=== Maze ===",
        "maze1.txt",
        "예제 입력 1",
    ],
)
@pytest.mark.parametrize(
    ("rows", "wall"),
    [
        (["0100", "0001"], None),
        (["0100", "0001"], "0"),
        ([".#..", "...#"], None),
        ([".#..", "...#"], "#"),
        (["OXOO", "OOOX"], "X"),
        (["S#a.", "A.#G"], "#"),
        (["#S #", "# G#"], "#"),
    ],
)
def test_a_title_is_skipped_at_any_width_but_that_of_a_row(title, rows, wall):
    for width in range(4, 16):
        wide = [row.ljust(width, row[-1]) for row in rows]
        expected = Grid(wide, wall)
        allowed = [expected, None] if width == len(title) else [expected]
        assert outcome("\n".join([title, *wide]), wall) in allowed
        if " " not in rows[0]:
            assert outcome("\n".join([title, *map(",".join, wide)]), wall) == expected


@pytest.mark.parametrize("side", [2, 3, 10, 11, 100])
@pytest.mark.parametrize("form", ["packed", "spaced"])
def test_one_number_is_the_side_of_a_square(form, side):
    cells = np.eye(side, dtype=int)
    assert Grid.from_text(f"{side}\n{FORMS[form](cells)}") == Grid(cells)


@pytest.mark.parametrize(
    ("text", "wall", "rows"),
    [
        ("1 1\n0", None, ["0"]),
        ("1 1\n0 0", None, ["11", "00"]),
        ("1 0 1\n0 0 0", None, ["101", "000"]),
        ("1\n0", None, ["1", "0"]),
        ("10\n01", None, ["10", "01"]),
        ("2 2\n1 1\n0 1", "0", ["11", "01"]),
        ("2 1 0\n0 1 3", "1", ["210", "013"]),
        ("5 5 5\n1 1 1", "", ["555", "111"]),
        ("2x2\n1 3\n4 5", "", ["13", "45"]),
        ("1 2 3 4\n5 6 7 8", "", ["1234", "5678"]),
        ("2x4\n1 2 3 4\n1 1 1 1", "", ["1234", "1111"]),
        ("abc\n.#.\n...", "#", ["abc", ".#.", "..."]),
        ("A B C\n. # .\n. . .", "#", ["ABC", ".#.", "..."]),
        ("Level one\naabb\naaXX", "X", ["aabb", "aaXX"]),
        ("10,11\n12,10", "10,11", [[10, 11], [12, 10]]),
        ("-1 255\n255 0", "255", [[-1, 255], [255, 0]]),
        ("wall open\nopen open", "wall", [["wall", "open"], ["open", "open"]]),
        ("■□\n□□", "■", ["■□", "□□"]),
        ("⬛\ufe0f⬜\ufe0f\n⬜⬜", "⬛", ["⬛⬜", "⬜⬜"]),
        ("0,0;1,0\n0,0;0,0", None, ["01", "00"]),
        ("0 1\t0\n0\t0 0", None, ["010", "000"]),
        ("Maze,,,\n,,,\n,0,1,\n,0,0,\n,,,", None, ["01", "00"]),
        ("a,b,c\n0,1,0\n0,0,0", None, ["010", "000"]),
        ("0,1,2,3\n0,1,0,0", None, ["0100"]),
        ("0,0,1\n1,0,0\n2,1,0\n3,0,0", None, ["01", "00", "10", "00"]),
        ('"010",\n"000",', None, ["010", "000"]),
        ('maze = """\n010\n000\n"""', None, ["010", "000"]),
        ("[0, 1]\n[0, 0]", None, ["01", "00"]),
        ("['.', '#']\n['.', '.']", None, [".#", ".."]),
        ('[["[", ","], [" ", "]"]]', ",", ["[,", " ]"]),
        ("3 3\nMM#\nMA.\n#MM", "#", ["MM#", "MA.", "#MM"]),
        ("1x6\nSabc G", "#", [list("Sabc G")]),
        ("1x3\nS # G", "#", ["S#G"]),
        ("1x5\nS # G", "#", [list("S # G")]),
        ("2\n3\n010\n000", None, ["010", "000"]),
        ("2\n2\n01\n00", None, ["01", "00"]),
        ("0,-1\n-1,0", "-1", [[0, -1], [-1, 0]]),
        (".,#\nX,.", "#,X", [".#", "X."]),
        ('",",#\n.,.', "#", [[",", "#"], [".", "."]]),
        ("[(#)]", "#", ["[(#)]"]),
        ("#, #\nS, G", "#", ["##", "SG"]),
        ("  . # \n  . . ", "#", [".#", ".."]),
        (".,#,.,\n" * 4, "#", [".#."] * 4),
        ('"#..",\n"..#",', "#", ["#..", "..#"]),
        ("Sbcdef\nabcxyz\nqrsEtu", "#", ["Sbcdef", "abcxyz", "qrsEtu"]),
        ("  A  \n# #  \n#..# ", "#", ["  A  ", "# #  ", "#..# "]),
        ("map\n010\n000", None, ["010", "000"]),
        ("Map 1\n01000\n00010", "0", ["01000", "00010"]),
        ("Map 1\n.#...\n...#.", None, [".#...", "...#."]),
        ("| 1 | 0 |\n| - | - |\n| 0 | 0 |", None, ["10", "00"]),
        ("| | |\n|:-:|:-:|\n| . | # |", "#", [".#"]),
        ("| A | B |\n|---|---|\n| 1 | 0 |", None, ["10"]),
        ("|    |   0 |   1 |   2 |\n|---:|----:|----:|----:|\n|  0 |   1 |   0 |   0 |", None, ["100"]),
        ("   left  right\n0     0      1\n1     0      0", None, ["01", "00"]),
        (",0,1,2\n0,1,0,0\n,,,\n,,,", None, ["100"]),
        ("z,y,x\n1,0,0", None, ["100"]),
        ("map.txt\n2 2\n.#\n..", "#", [".#", ".."]),
        ("maze\n.#.....\n.......", "#", [".#.....", "......."]),
        ("my little maze\n,c0,c1\n0,0,9\n1,9,0", "9", ["09", "90"]),
        ("sep=;\n.;#\n.;.", "#", [".#", ".."]),
        ("[[0, 1],\n# [0, 0],\n[1, 1]]", None, ["01", "11"]),
        ("1111\n1..1\n1111", "1", ["1111", "1..1", "1111"]),
        ("1.0\n0.0", "1", ["1", "0"]),
        (",,\n2x2,\n0,1,\n0,0,", None, ["01", "00"]),
        (",Level one\n,,left,right\n,0,0,1\n,1,0,0", None, ["01", "00"]),
        ("[[#, .], [., .]]", "#", ["#.", ".."]),
        ('Maze ("easy")\n010\n000', None, ["010", "000"]),
        ("[1] Map\n010\n000", None, ["010", "000"]),
    ],
)
def test_lines_that_could_be_read_two_ways(text, wall, rows):
    assert Grid.from_text(text, wall) == Grid(rows, wall)


@pytest.mark.parametrize(
    "text",
    [
        "Input: grid = [[0,1],[0,0]], k = 3",
        "Input\ngrid =\n[[0,1],[0,0]]\nk =\n3\n",
        "[[0,1],[0,0]]\r\n3\r\n",
        "k = 3, grid = [[0,1],[0,0]]",
        '{"k": 3, "grid": [[0,1],[0,0]]}',
    ],
)
def test_a_pasted_call_gives_its_budget(text):
    assert read_map(io.StringIO(text)) == MapFile(Grid(["01", "00"]), 3)
    assert PROBLEMS["leetcode-1293"].read(text).k == 3


@pytest.mark.parametrize(
    ("rows", "wall"),
    [
        (["#####", "#S  #", "# #G#", "#####"], "#"),
        (["# ###", "#    ", "#####"], "#"),
        (["+--+--+", "|     |", "+--+  +"], "+-|"),
        (["#,,.#", "#.,,#"], "#"),
        (["[]  []", "[][][]"], "[]"),
        (["##  #", "     ", "#  ##"], "#"),
    ],
)
@pytest.mark.parametrize("top", ["", "My first maze\n", "{} {}\n"])
def test_a_drawing_keeps_its_spaces_and_commas(rows, wall, top):
    assert Grid.from_text(top.format(len(rows), len(rows[0])) + "\n".join(rows), wall) == Grid(rows, wall)


@settings(max_examples=300)
@given(cells=bit_maps(3), floor=st.sampled_from(" ."), gap=st.sampled_from(["", " ", ","]))
def test_naming_the_wall_never_changes_the_cells(cells, floor, gap):
    cells[0, :2] = cells[0, -1] = 1
    cells[1, 1] = 0
    symbols = np.where(cells, "#", floor)
    assert Grid.from_text(joined(gap if floor == "." else "")(symbols), "#") == Grid(symbols, "#")


@pytest.mark.parametrize(
    ("text", "wall", "message"),
    [
        (" \n\n", None, "there is no map"),
        (",,\n,,", None, "there is no map"),
        ("[[]]", None, "there is no map"),
        ("[0, 1, 0]", None, "one list"),
        ("\n3 2\n01\n00", None, "line 2: .* 3 rows promised, 2 found"),
        ("3 2\n1 1\n0 1", "0", "3 rows promised, 2 found"),
        ("2 6\n", None, "2 rows promised, 0 found"),
        ("2 4\n010\n000", None, "2 x 4 cells promised, 2 x 3 found"),
        ("Title\n\n010\n\n00\n000", None, "line 5 has 2 cells, not 3"),
        ("10\n010\n000", None, "line 1 has 2 cells, not 3"),
        ("1 1\n0 0 0\n0 0 0", None, "line 1 has 2 cells, not 3"),
        ("OIO\n000\n010", None, "line 1: unknown symbol 'O'"),
        ("xx0\n0000\n0000", None, "line 1 has 3 cells"),
        ("0100 first row\n0001\n0000", None, "line 1 has 14 cells"),
        ("row one: 0100\n0001\n0000", None, "line 1 has 13 cells"),
        ("0 1 0 note\n0 0 0\n0 0 0", None, "line 1 has 4 cells"),
        ("2 3\r\n\r\n010\r\n0x0", None, "line 4: unknown symbol 'x' at row 1, column 1"),
        ("010\n000\nAnswer: 3", None, "line 3 has 9 cells"),
        ("0,1,0\n\n0,,0", "1", "line 3: cell 2 is empty"),
        ("\t1\t0\n0\t1\t", "1", "line 1: cell 1 is empty"),
        ("0 1\n0 nan", "1", "line 2: cell 2 is empty"),
        ("0 1\n0 0.5", "1", "line 2: cell 2 is '0.5'"),
        (",0,1\n0,0,1\n1,0,0", None, "line 1 and the first column could be labels"),
        ("0 1\n0 0 1\n1 0 0", None, "line 1 has 2 cells"),
        ("0,1,2\n0,1,0", None, "line 1 could be labels or cells"),
        ("0,1,2\n0,1,0", "1", "line 1 could be labels or cells"),
        ("0,1,2,3\n0,1,0,0", "1", "labels or cells"),
        ("a,b,c\n0,1,0", "1", "labels or cells"),
        ("2 2\n1 3\n4 5", "", "could be the size or the first row"),
        ("####\n#  #\n####", None, "line 2: unknown symbol ' '.*--wall"),
        ("  ####\n  #  #\n  ####", "#", "indentation"),
        ("####\n# #\n####", "#", "line 2 has 3 cells"),
        (". # .\n.## .\n. . .\n. . .", "#", "line 2: cell 1 is '.##'"),
        (",#,.", "#", "a separator or a cell"),
        (".,#\n,,,\n#,.", "#", "a separator or a cell"),
        ("|##|#\n----|", "#", "Markdown"),
        ("Map 1\n.#...\n...#.", "#", "a title, column labels or a row"),
        ("Sabc\n.#..\n...G", None, "a title, column labels or a row"),
        ("abc\n010\n000", None, "line 1: unknown symbol 'a'"),
        ("#S # \n# G# ", "#", "padding or open cells"),
        (str(np.zeros((50, 50), int)), "1", "left out"),
        (repr(np.zeros((3, 500), int)), "1", "left out"),
        (repr(np.zeros((500, 3), int)), "1", "left out"),
        ("[[0, 1],\n [0, 0],\n [0]]", None, "row 2 has 1 cell"),
        ("[[0, 1],\n [0, 0]", None, "line 2: a bracket is never closed"),
        ("[[0, 1],\n[1, 1]] and more", None, "line 2: not a list of rows"),
        ("k = 1, grid = [[0]], k = 2", None, "more than once"),
        ("Sabc G\n.##...\n......", "#", "line 1: .* a title, column labels or a row"),
        ("key.KEY\n.......\n.......", None, "line 1: unknown symbol 'k'"),
        ("key.KE\n.......\n.......", None, "line 1 has 6 cells"),
        ("keyKEY\n......\n......", None, "a title, column labels or a row"),
        ("keys\n0100\n0000", "1", "a title, column labels or a row"),
        ("ke.y\n.#...\n.....", "#", "line 1 has 4 cells"),
        ("S,a,b\n0,1,0", None, "line 1: unknown symbol 'a'"),
        ("rock sand\ntree tree tree\nsand tree rock", "tree", "line 1 has 2 cells"),
        ("1;0\n;\n0;0", None, "line 2: cell 1 is empty"),
        ("1\t0\n\t\n0\t0", None, "line 2: cell 1 is empty"),
        ("S##G\n\n####", "#", "line 2 has 0 cells.*pad"),
        ("S##G\n\n####", None, "line 2 has 0 cells"),
        (".#.\n   \n.#.", "#", "padding or open cells"),
        ("#####\n#S G\n#####", "#", "line 2 has 4 cells.*pad the short lines"),
        ("S # G", "#", "a separator or a cell"),
        ("tree\nrock", "tree", "one cell or a row"),
        ("2 2 3\n0 2 1\n1 0 0\n\n0 0 0\n1 1 2", "1", "could be the size or the first row"),
        ("2 2 3\n001\n100\n\n000\n110", None, "the size header disagrees"),
        ("2\n3\n010", None, "2 rows promised, 1 found"),
        ("| . | # |\n| - | - |\n| . | . |", "#", "Markdown"),
        ("| 0 | 1 |\n|---|---|\n| 0 | 0 |", None, "Markdown"),
        ('[["0", null]]', "1", "cell 2 is empty"),
        ('\n["01",\n"00', None, "line 2: a bracket is never closed"),
        ('{"grid": [[0]], "start": [0, 0]}', None, "keys"),
        ("[[[0]]]", None, "nested"),
        ('[[["0"]]]', None, "nested"),
        pytest.param("[" * 100_000, None, "nested", id="deep"),
        pytest.param("[" * 100_000 + '"0"', None, "nested", id="deep string"),
        pytest.param(" ".join(map(str, range(5000))), "", "distinct symbols", id="many symbols"),
    ],
)
def test_a_refusal_says_what_and_where(text, wall, message):
    with pytest.raises(GridGraphError, match=message):
        Grid.from_text(text, wall)


def slips(text):
    """Each way to drop a character, or to type a wrong one over it or before it."""
    for at in range(len(text)):
        yield text[:at] + text[at + 1 :]
        for wrong in "Ox2 ,\n":
            yield text[:at] + wrong + text[at:]
            yield text[:at] + wrong + text[at + 1 :]
        yield text[:at] + "0" + text[at:]


@pytest.mark.parametrize("form", ["packed", "spaced", "commas", "tabs", "json", "json rows", "numpy str"])
@pytest.mark.parametrize("cells", [MAP, 1 - MAP, MAP[:3, :3], 1 - MAP[:3, :3]], ids=["a", "b", "c", "d"])
def test_one_slip_never_gives_another_grid(form, cells):
    expected = (None, Grid(cells))
    assert [text for text in slips(FORMS[form](cells)) if outcome(text) not in expected] == []


@pytest.mark.parametrize("form", [*BRACKET_FORMS, "packed", "spaced", "commas"])
@pytest.mark.parametrize("wall", [None, "1"])
def test_a_map_that_knows_its_size_cannot_be_cut_short(form, wall):
    text = FORMS[form](MAP) if form in BRACKET_FORMS else "4 5\n" + FORMS[form](MAP)
    cuts = [text[:end] for end in range(re.search("[01]|alse", text).end() + 1, len(text))]
    assert [cut for cut in cuts if outcome(cut, wall) not in (None, Grid(MAP))] == []
