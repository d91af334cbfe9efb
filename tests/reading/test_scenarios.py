"""Moving AI scenarios, from the library and the command line."""

import io

import pytest
from click.testing import CliRunner

from gridgraph import GridGraphError
from gridgraph.cli import main
from gridgraph.scenarios import run_scenarios

MAP = """type octile
height 3
width 5
map
.S.T.
G@WW.
..O..
"""
ROW = "0\tmaps/small map.map\t5\t3\t{}\t{}\t{}\t{}\t{}\n"


def scen(*rows):
    return "version 1\n" + "".join(ROW.format(*row) for row in rows)


def run(text):
    return run_scenarios(io.StringIO(MAP), io.StringIO(text))


def test_x_is_the_column_and_corners_are_not_cut():
    report = run(scen((0, 0, 2, 0, 2), (0, 1, 1, 2, 2), (4, 1, 3, 2, 2), (0, 0, 0, 0, 0)))
    assert report.ok
    assert report.lengths.tolist() == [2, 2, 2, 0]
    assert report.scenarios[0].goal == (0, 2)


def test_a_route_keeps_to_land_or_to_water():
    report = run(scen((2, 1, 3, 1, 1), (2, 1, 4, 1, 2), (2, 0, 2, 1, 1)))
    assert report.lengths.tolist() == [1, float("inf"), float("inf")]
    assert [row.line for row, _ in report.mismatches] == [3, 4]
    bay = io.StringIO("type octile\nheight 2\nwidth 4\nmap\nW..W\nWWWW\n")
    assert run_scenarios(bay, io.StringIO("0 bay.map 0 0 3 0 5")).ok


def test_a_length_of_zero_between_two_cells_means_no_route():
    assert [row.line for row, _ in run(scen((0, 0, 4, 0, 0), (0, 0, 2, 0, 0))).mismatches] == [3]


def test_a_row_that_starts_on_a_wall_is_reported_and_the_rest_are_solved():
    assert repr(run(scen((3, 0, 4, 0, 1), (0, 0, 2, 0, 2)))).splitlines() == [
        "line 2: (0, 3) to (0, 4) is published as 1; it starts on a wall",
        "1 of 2 scenarios match",
    ]


def test_the_oldest_files_have_no_version_or_size():
    assert run("0 small.map 0 0 2 0 2.00\r\n\r\n").ok


@pytest.mark.parametrize(
    ("diagonal", "straight", "ok"),
    [
        ("1.41421", "2", True),
        ("1.41", "2.00", True),
        ("1.41", "2", True),
        ("1.41421356", "2.00000000", True),
        ("1.41421", "2.00000000", True),
        ("1.41422", "2", False),
        ("1.42", "2.00", False),
        ("1.41421456", "2.00000000", False),
        ("1.4", "2.00000", False),
        ("1", "2", False),
    ],
)
def test_the_tolerance_comes_from_the_digits_printed(diagonal, straight, ok):
    field = io.StringIO("type octile\nheight 3\nwidth 5\nmap\n" + ".....\n" * 3)
    rows = io.StringIO(scen((3, 1, 4, 2, diagonal), (0, 0, 2, 0, straight)))
    assert run_scenarios(field, rows).ok == ok


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no scenarios"),
        ("version 1\n", "no scenarios"),
        ("version 2\n", "only version 1"),
        ("version 1\n\n0 small.map 0 0 2 0 2\n", "line 3: expected"),
        (scen((0, 0, 2, 0, "nan")), "line 2: expected"),
        (scen((-1, 0, 2, 0, 2)), "line 2: expected"),
        (scen((0, 0, 2, 0, 2), (0, 0, 0, 3, 2)), "line 3 .* leaves the map"),
        (scen((0, 0, 2, 0, 2)).replace("5\t3", "3\t5"), "height 5 and width 3"),
    ],
)
def test_bad_scenarios(text, message):
    with pytest.raises(GridGraphError, match=message):
        run(text)


@pytest.mark.parametrize(
    ("text", "status", "words"),
    [
        (scen((0, 0, 2, 0, 2)), 0, "1 of 1 scenarios match"),
        (scen((0, 0, 2, 0, 3)), 1, "line 2: (0, 0) to (0, 2) is published as 3; found 2.0"),
        (scen(*[(0, 0, 4, 0, 4)] * 12), 1, "there is no route\nand 2 more\n0 of 12"),
        ("junk", 2, "line 1: expected"),
    ],
)
def test_the_command(tmp_path, text, status, words):
    (tmp_path / "small.map").write_text(MAP)
    result = CliRunner().invoke(main, ["scenarios", str(tmp_path / "small.map"), "-"], input=text)
    assert result.exit_code == status
    assert words in result.output


def test_a_sample_of_the_published_benchmarks(shared):
    files = sorted((shared / "data/movingai").glob("*.scen"))
    assert files
    for file in files:
        version, *rows = file.read_text().strip().splitlines()
        sample = "\n".join([version, *rows[:: len(rows) // 25]])
        assert run_scenarios(file.with_suffix(""), io.StringIO(sample)).ok, file.name
