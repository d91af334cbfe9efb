import pytest
from click.testing import CliRunner
from naive_judges import solve

import gridgraph as gg
from gridgraph.cli import main
from gridgraph.families import make_map


def generate(*arguments):
    return CliRunner().invoke(main, ["generate", *map(str, arguments)])


def test_a_map_reads_back():
    result = generate("noise", "--size", "4x7", "--density", 0.5, "--seed", 3)
    assert gg.Grid.from_text(result.output) == gg.Grid(make_map("noise", (4, 7), 3, 0.5))


def test_a_map_is_not_overwritten_unasked(tmp_path):
    (path := tmp_path / "map.txt").write_text("mine")
    assert (generate("empty", "-o", path).exit_code, path.read_text()) == (2, "mine")
    assert (generate("empty", "--size", 2, "-o", path, "--force").exit_code, path.read_text()) == (
        0,
        "00\n00\n",
    )


def test_a_set_has_pairs_of_every_kind_with_right_answers(tmp_path):
    assert generate("foobar-bunnies", "-o", tmp_path / "set", "--count", 30).exit_code == 0
    inputs = sorted((tmp_path / "set").glob("*.in"))
    assert len(inputs) == 30 and len({path.stem.split("-")[1] for path in inputs}) == 6
    for path in inputs:
        assert path.with_suffix(".out").read_text() == solve("foobar-bunnies", path.read_text()) + "\n"


def test_one_file_in_the_way_stops_the_whole_set(tmp_path):
    arguments = "boj-1261", "-o", tmp_path, "--count", 6
    generate(*arguments)
    *others, last = sorted(tmp_path.iterdir())
    for path in others:
        path.unlink()
    last.write_text("mine")
    assert generate(*arguments).exit_code == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    assert generate(*arguments, "--force").exit_code == 0 and len(list(tmp_path.iterdir())) == 12


@pytest.mark.parametrize(
    "arguments",
    [
        "swamp",
        "maze --size 0x4",
        "maze --size big",
        "maze --count 2",
        "empty --size 999999",
        "boj-2206 --size 3",
    ],
)
def test_bad_usage_gets_a_message(arguments):
    result = generate(*arguments.split())
    assert result.exit_code == 2 and "Error" in result.stderr
