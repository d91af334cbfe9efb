"""Run a command line in this process."""

import json
import shlex

from click.testing import CliRunner

from gridgraph.cli import main

DETOUR = "01010\n01010\n00000\n"  # To (0, 4): 8 steps, or 4 through both walls.
SEALED = "0110\n"


def run(line, text=DETOUR, status=0, **env):
    """`status` is the one that the command must exit with, or None for any."""
    result = CliRunner().invoke(main, shlex.split(line), input=text, env=env, catch_exceptions=False)
    assert status in (result.exit_code, None), result.output
    return result


def answer(line, text=DETOUR, status=0):
    return json.loads(run(f"{line} --json", text, status).stdout)
