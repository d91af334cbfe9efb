"""The commands take every kind of budget, and say what it counts."""

from pathlib import Path

import numpy as np
import pytest
from commands import answer, run

MAP = "00000\n00000\n"
FUEL = """
def burn(state, move, here, there):
    return 2

def pump(state, move, here, there):
    return there.river
"""
# The options, the least budget with a route, that budget in words, and what the route says of it.
BUDGETS = [
    ("--mask river=river.npy --crossing river", 1, "1 river crossing", "1 river crossing made"),
    ("--data risk=risk.npy --entering risk", 7, "7 risk units", "7 risk units spent"),
    ("--spending fuel.py:burn", 10, "10 units", "10 units spent"),
    ("--mask river=river.npy --spending fuel.py:burn --refilling fuel.py:pump", 4, "4 units", "0 units left"),
]


@pytest.fixture(autouse=True)
def files(command_folder):
    np.save("river", np.array([[0, 1, 1, 0, 0]] * 2, bool))
    np.save("risk", np.array([[0, 2, 3, 1, 9], [9, 9, 9, 1, 0]]))
    Path("fuel.py").write_text(FUEL)


@pytest.mark.parametrize(("options", "least", "words", "note"), BUDGETS)
def test_each_command_takes_each_budget(options, least, words, note):
    assert note in run(f"solve {options} -k {least} --validate", MAP).stdout
    assert f"it would take {words} (-k {least})" in run(f"solve {options} -k {least - 1}", MAP).stdout
    assert answer(f"solve {options} -k 0", MAP)["budget_needed"] == least
    assert [(p["entered"], p["cost"]) for p in answer(f"tradeoff {options}", MAP)["points"]] == [(least, 5)]
    assert note in run(f"tradeoff {options} --route 99", MAP).stdout
    assert "agree" in run(f"compare {options} -k {least}", MAP).stdout
    assert words in run(f"export - out.mtx {options} -k {least}", MAP).stdout


def test_a_picture_says_what_was_spent():
    options, least, _, note = BUDGETS[0]
    run(f"solve {options} -k {least} --picture route.svg", MAP)
    assert note in Path("route.svg").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--crossing wall", "needs -k"),
        ("--crossing '' -k 1", "empty"),
        ("--entering '' -k 1", "empty"),
        ("--crossing wall --fewest-walls", "only one of --fewest-walls and --crossing"),
        ("--crossing wall --spending fuel.py:burn -k 1", "counts one thing"),
        ("--rule BreakWalls --crossing wall -k 1", "-k does not set"),
    ],
)
def test_a_muddled_budget_is_refused(options, message):
    assert message in run(f"solve {options}", MAP, status=2).stderr
