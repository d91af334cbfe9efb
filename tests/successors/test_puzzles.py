"""Well-known problems have short models, which give the published answers and agree with plain Python."""

import json

import numpy as np
import pytest

from benchmarks.puzzles import SIDES, comparable, inputs, models, plain

SMALL_SETTINGS = {
    "aoc_2023_21": {"steps": 6},
    "aoc_2024_18": {"fallen": 12},
    "aoc_2024_20": {"savings": (2, 50)},
}


def require_right_route(name, text, answer):
    """A route in letters must keep off the walls, and end at B or on the border before any monster."""
    rows = text.split()[2:]
    [(r, c)], monsters = plain.find(rows, "A"), plain.flood(rows, plain.find(rows, "M"))
    _, length, letters = answer.split("\n")
    for steps, letter in enumerate(letters, 1):
        r, c = np.add((r, c), plain.SIDES["ULRD".index(letter)])
        assert min(r, c) >= 0 and rows[r][c] != "#" and steps < monsters[r][c]
    on_border = r in (0, len(rows) - 1) or c in (0, len(rows[0]) - 1)
    assert len(letters) == int(length) and (on_border if name == "cses_monsters" else rows[r][c] == "B")


@pytest.mark.parametrize("name", SIDES)
def test_a_model_agrees_with_plain_python(name):
    draw, settings = np.random.default_rng(1), SMALL_SETTINGS.get(name, {})
    for side in (7, 9, 11, 13, 15, 21):
        text = getattr(inputs, name)(draw, side)
        answer = getattr(models, name)(text, **settings)
        assert comparable(answer) == comparable(getattr(plain, name)(text, **settings)), text
        if comparable(answer) != answer:
            require_right_route(name, text, answer)


def test_every_published_answer(shared):
    puzzles = list(map(json.loads, (shared / "data" / "puzzles.jsonl").read_text().splitlines()))
    assert len(puzzles) >= len(SIDES)
    for puzzle in puzzles:
        name, text = puzzle["id"].replace("-", "_"), puzzle["input"]
        for module in (models, plain):
            answer = getattr(module, name)(text, **SMALL_SETTINGS.get(name, {}))
            assert comparable(answer) == comparable(puzzle["answer"]), name
            if comparable(answer) != answer:
                require_right_route(name, text, answer)
