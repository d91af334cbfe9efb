"""Problems with large states have models that give the published answers and agree with plain Python."""

import json
import shutil

import numpy as np
import pytest

import gridgraph as gg
from benchmarks import states
from benchmarks.puzzles import HARDER

SEVERAL_CASES = {"boj_4991", "boj_9328"}  # Their models give a list, and their samples have one case.


@pytest.fixture(params=["in Python", pytest.param("compiled", marks=pytest.mark.slow)])
def form(request, monkeypatch):
    if request.param == "compiled":
        pytest.importorskip("numba")
    else:
        monkeypatch.setattr(gg, "compiled", lambda rule: rule)
    return request.param


@pytest.mark.parametrize("name", HARDER)
def test_a_model_agrees_with_plain_python(name, form):
    draw, puzzle = np.random.default_rng(1), HARDER[name]
    for side in (7, 8, 9, 10) if form == "in Python" else (*range(7, 22), *range(7, 22)):
        text = puzzle.make_input(draw, side)
        assert puzzle.model(text) == puzzle.plain(text), text


def test_every_published_answer(shared, form):
    samples = list(map(json.loads, (shared / "data" / "harder_puzzles.jsonl").read_text().splitlines()))
    assert {sample["id"].replace("-", "_") for sample in samples} == set(HARDER)
    for sample in samples:
        name, text = sample["id"].replace("-", "_"), sample["input"]
        answer = [sample["answer"]] if name in SEVERAL_CASES else sample["answer"]
        assert HARDER[name].model(text) == HARDER[name].plain(text) == answer, name


@pytest.mark.parametrize("kind", states.SUCCESSORS, ids=lambda kind: kind.baseline)
def test_each_kind_of_state_agrees_with_plain_python(kind, form):
    random = np.random.default_rng(1)
    tasks = [kind.make(family, 1000, random) for family in kind.families]
    expected = [states.plain.solve(kind.baseline, task.case, *task.arguments) for task in tasks]
    assert any(expected)
    assert [task.solve(gg.compiled(task.rule)) for task in tasks] == expected


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
@pytest.mark.parametrize("kind", states.SUCCESSORS + states.STEPS, ids=lambda kind: kind.make.__name__)
def test_each_kind_of_state_agrees_with_cpp(kind):
    for family in kind.families:
        task, _ = states.draw(kind, family, 10_000, seed=1)
        assert task.solve(task.rule) == pytest.approx(states.in_cpp(kind, task)(), rel=1e-12)
