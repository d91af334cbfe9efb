"""The command line's options for reading a map, and its standard streams."""

import json
import shlex
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from effort import a_quarter
from PIL import Image

from gridgraph.cli import COMMANDS, main


def run(line, content=""):
    return CliRunner().invoke(main, shlex.split(line), input=content)


def cost(options, content=""):
    result = run(f"solve --json -k 0 {options}", content)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)["cost"]


@pytest.mark.parametrize(
    ("first", "second", "options"),
    [
        ("#", "X", "--wall '#' --wall X"),
        ("#", "X", "--wall '#,X'"),
        ("10", "11", "--wall '10, 11'"),
        ("-1", "tree", "--wall -1 --wall tree"),
    ],
)
def test_every_named_wall_is_a_wall(first, second, options):
    assert cost(f"{options} --goal 0,2", f"0,{first},0\n0,{second},0\n0,0,0\n") == 6


def test_markers_can_be_terrain():
    assert (cost("", ".SG.\n"), cost("--no-markers", ".SG.\n")) == (1, 3)


def test_grey_pixels_need_a_threshold_or_a_name(tmp_path):
    Image.fromarray(np.array([[250, 90, 240], [230, 245, 250]], np.uint8)).save(path := tmp_path / "scan.png")
    assert "--threshold" in run(f"solve {path}").stderr
    assert cost(f"{path} --goal 0,2 --threshold 128") == cost(f"{path} --goal 0,2 --wall 90") == 4
    assert "is for an image" in run("solve --threshold 128", "00\n").stderr


def test_costs_are_read_as_a_raster():
    assert cost("--costs", "1,5;;2,5\n") is None
    assert "--costs" in run("solve", "1.5,2.5\n").stderr
    assert "takes no --wall" in run("solve --costs --wall 9", "1,9\n").stderr


LINES = {
    "solve": "map.txt",
    "tradeoff": "map.txt",
    "compare": "map.txt",
    "export": "map.txt out.graphml",
    "examine": "--rule Octile",
    "distinguish": "map.txt --rule Octile --rule Octile",
    "problems": "",
    "answer": "boj-2206 map.txt",
    "check": "boj-2206 --budget 1 -- echo 7",
    "generate": "--help",
    "scenarios": "map.txt map.scen",
}


def shell(line, folder):
    (folder / "map.txt").write_text("1 3\n000\n")
    (folder / "map.scen").write_text("0 map 0 0 2 0 2\n")
    command = f"{shlex.quote(sys.executable)} -m gridgraph {line}"
    return subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("command", a_quarter(command for command in COMMANDS if command in LINES))
def test_a_command_works_with_its_streams_closed(command, tmp_path):
    result = shell(f"{command} {LINES[command]} <&- >&-", tmp_path)
    assert (result.returncode, result.stderr) == (int(command == "check"), "")


def test_errors_and_progress_need_no_standard_error(tmp_path):
    assert shell("scenarios map.txt map.scen 2>&-", tmp_path).stdout == "1 of 1 scenarios match\n"
    result = shell("solve absent.txt 2>&-", tmp_path)
    assert (result.returncode, result.stdout) == (2, "")


@pytest.mark.parametrize("line", ["solve", "answer boj-2206", "scenarios map.txt -"])
def test_reading_a_closed_standard_input_is_refused(line, tmp_path):
    result = shell(f"{line} <&-", tmp_path)
    assert (result.returncode, result.stderr) == (2, "Error: standard input is closed; name a file to read\n")
