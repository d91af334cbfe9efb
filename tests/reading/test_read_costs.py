"""Rasters of costs, as people and their programs save them."""

import csv
import io
from contextlib import suppress

import numpy as np
import pytest

import gridgraph as gg

NAN = float("nan")
COSTS = np.array([[1.5, 20.25, 3], [0.125, NAN, 1234.5], [7, 8, 9.75], [2.5, 2.5, 6]])


def costs_in(content):
    grid = gg.read_costs(io.BytesIO(content.encode() if isinstance(content, str) else content))
    assert np.array_equal(grid.walls, ~np.isfinite(grid.data["cost"]))
    return grid.data["cost"]


def table(costs, separator=",", decimal=".", missing="", names=None, index=False, **dialect):
    rows = [[missing if np.isnan(cost) else str(cost).replace(".", decimal) for cost in row] for row in costs]
    if names is not None:
        rows.insert(0, [names.format(col) for col in range(len(rows[0]))])
    if index:
        rows = [[str(number) if number >= 0 else "", *row] for number, row in enumerate(rows, -1)]
    csv.writer(file := io.StringIO(), delimiter=separator, **dialect).writerows(rows)
    return file.getvalue()


STYLES = [
    {},
    {"missing": "NaN"},
    {"missing": "#N/A", "separator": "\t"},
    {"separator": "\t"},
    {"separator": " ", "missing": "nan"},
    {"separator": " ", "missing": "NA", "decimal": ","},
    {"separator": ";", "decimal": ","},
    {"decimal": ","},
    {"quoting": csv.QUOTE_ALL},
    {"names": "col{}"},
    {"names": "{}", "index": True},
    {"names": "V{}", "index": True, "separator": ";", "decimal": ",", "missing": "NA"},
]


@pytest.mark.parametrize("title", ["", "Cost surface\n", "# exported 2024-05-01\n\n"])
@pytest.mark.parametrize("style", STYLES, ids=str)
def test_every_style_gives_the_same_costs(style, title):
    np.testing.assert_array_equal(costs_in(title + table(COSTS, **style)), COSTS)


@pytest.mark.parametrize("style", STYLES, ids=str)
def test_random_costs_come_back_the_same_or_are_refused(style):
    rng, same = np.random.default_rng(0), 0
    for _ in range(150):
        costs = rng.choice([0, 1, 2, 3, 1.5, 0.25, 1.125, 1000, 1e-7, NAN], rng.integers(2, 5, 2))
        costs[-1, -1] = 2.5  # Empty last rows and columns could be a spreadsheet's padding.
        try:
            found = costs_in(table(costs, **style))
        except gg.GridGraphError:
            continue
        np.testing.assert_array_equal(found, costs, table(costs, **style))
        same += 1
    assert same > 120


@pytest.mark.parametrize(
    ("text", "costs"),
    [
        ("1,2,3\n4,5,6", [[1, 2, 3], [4, 5, 6]]),
        ("1, 2.5\n3, inf", [[1, 2.5], [3, np.inf]]),
        ("Costs,,\n,,\n1,2,\n3,4,\n,,", [[1, 2], [3, 4]]),
        ("3x3\n,,\n,2,\n,,", [[NAN] * 3, [NAN, 2, NAN], [NAN] * 3]),
        ("1,234;2,5", [[1.234, 2.5]]),
        ("1\u202f234,5;2\xa0000", [[1234.5, 2000]]),
        ("| a | b |\n|---|---|\n| 1.5 | 2 |", [[1.5, 2]]),
        ("1\t\n\t2", [[1, NAN], [NAN, 2]]),
        ("1.234;2,5", [[1234, 2.5]]),
        ("1.234,567;2", [[1234.567, 2]]),
        ('"1,234.5",7', [[1234.5, 7]]),
        ("0,1,2,3\n1.0,2.0,3.0,4.5", [[1, 2, 3, 4.5]]),
        ("2x3\n0,1,2\n3,4,5", [[0, 1, 2], [3, 4, 5]]),
        ("1 3\n4 5 6", [[4, 5, 6]]),
        (",a,b\n10,1,2\n35,3,4", [[1, 2], [3, 4]]),
        ('"V1" "V2"\n"1" 5 6\n"2" 7 8', [[5, 6], [7, 8]]),
        ("place,a,b\nnorth,1,2\nsouth,3,4", [[1, 2], [3, 4]]),
        ("     0    1\n0  1.5  NaN\n1  2.0  3.0", [[1.5, NAN], [2, 3]]),
        ("4x3\n0 0 5\n1 0 6\n0 1 7\n1 1 8", [[0, 0, 5], [1, 0, 6], [0, 1, 7], [1, 1, 8]]),
        ("1 1 5\n2 2 6\n1 2 7\n2 1 8", [[1, 1, 5], [2, 2, 6], [1, 2, 7], [2, 1, 8]]),
    ],
)
def test_tables_that_could_be_misread(text, costs):
    np.testing.assert_array_equal(costs_in(text), costs)


@pytest.mark.parametrize("style", [{}, {"separator": "\t"}, {"separator": ";"}], ids=str)
def test_a_first_row_of_small_numbers_and_walls_is_no_size(style):
    rng, same = np.random.default_rng(1), 0
    for _ in range(300):
        costs = rng.choice([1, 2, 3, 4, NAN, NAN], rng.integers(2, 5, 2))
        costs[-1, -1] = 5
        text = table(costs, **style).replace(".0", "")
        with suppress(gg.GridGraphError):
            np.testing.assert_array_equal(costs_in(text), costs, text)
            same += 1
    assert same > 250


def test_whole_costs_stay_exact():
    assert costs_in(f"{2**53 + 1},2").tolist() == [[2**53 + 1, 2]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("1;2\n3;1,234", "'1,234' on line 2 could be for decimals or thousands"),
        ("950;1.200", "decimals or thousands"),
        ("1,5;2\n3;2.5", "'1,5' on line 1 has a decimal comma and '2.5' on line 2"),
        ("1,2\n3,4\n5", "line 3 has 1 cell"),
        (",,\n,2,\n,,", "a margin or walls.*HxW"),
        ("[[1, 2]], k = 1", "k = 1"),
        ("1 2\n3 4 5\n6 7 8\n9 9 9", "line 1 has 2 cells"),
        ("about 3,2\n3,4", "line 1: cell 1 is 'about 3'"),
        ("x,x\n3,4", "line 1: cell 1 is 'x'"),
        ("1,2\n3,#DIV/0!", "line 2: cell 2 is '#DIV/0!'"),
        ("1_0,2", "'1_0'"),
        ("1,-9999", "cannot be negative"),
        ("0,1,2\n5,5,5", "line 1 could be labels or cells"),
        ("0,5\n1,5\n2,5", "first column could be labels or cells"),
        (",10,20,30\n5,1,1,1\n6,1,1,1\n7,1,1,1", "coordinates"),
        (",0,1\n10,1,2\n35,3,4", "could be labels"),
        ("131\n242", "a row of digits"),
        ("3x2\n1,2\n3,4", "3 rows promised, 2 found"),
        ("x,y,z\n15,90,5\n45,90,6\n15,60,7\n45,60,8", "x, y and value of 2 x 2 cells"),
        ("1 5 2\n1 6 2\n1 7 2\n2 5 2\n2 6 2\n2 7 2", "x, y and value of 2 x 3 cells"),
        ("rows: 1\ncols: 3\nnull: 99\n1 99 2", "line 3: .* no-data value"),
        ("# NoData = 255\n1,255\n2,3", "line 1: .* no-data value"),
    ],
)
def test_a_refusal_says_what_and_where(text, message):
    with pytest.raises(gg.GridGraphError, match=message):
        costs_in(text)
