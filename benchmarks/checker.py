"""How fast the checker catches each known mistake, and what share of wrong mutants it finds.

    python -m benchmarks.checker [--quick] [--mutants N] [--problem ID]

A mutant is a right C++ solver with one small edit. It is truly wrong if, on a valid input, it fails or
differs from the program that it came from. Plain subprocess calls settle that, on a corpus that shares
nothing with the checker's generators. A mutant that only the checker exposes counts once its
counterexample is confirmed in the same way.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import gridgraph as gg
from gridgraph.problems import PROBLEMS

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from solvers import EXHAUSTING, RIGHT, WRONG

EDITS = {
    "comparison": [(" < ", " <= "), (" >= ", " > "), (" > ", " >= "), (" <= ", " < "), (" == ", " != ")],
    "logic": [(r" \|\| ", " && "), (" && ", " || "), (r" \+ 1\b", ""), (r" \+ ", " - ")],
    "bound": [
        (r"\bH\b", "W"),
        (r"\bW\b", "H"),
        (r" - 1\b", " - 2"),
        (r"(?<=< )0", "1"),
        (r"(?<=i = )0", "1"),
    ],
    "direction": [(r"(?<=[{ ])-[12](?=[,}])", "0"), (r"(?<=[{ ])[12](?=[,}])", "0")],
    "integer width": [
        (r"\bint(?= (dist|best|r, c))|(?<=<)int(?=>)", narrow)
        for narrow in ("short", "unsigned short", "signed char")
    ],
    "array size": [
        (
            r"(?<=\[)\d+(?=\][\[;])(?<!\[0)|(?<=SIDE = )\d+|(?<=LAYERS = )\d+",
            lambda size: str(int(size[0]) - 1),
        ),
        (r"(?<=FAR = )\d+", lambda far: "10000"),
        (r"(?<=FAR = )\d+", lambda far: "100"),
    ],
}
SMALL_INPUTS = 500
PATIENCE = 10  # Seconds, after which a mutant counts as endless.


def mutants(code: str) -> Iterator[tuple[str, str, str]]:
    """(kind, the changed line, the program) for each single edit."""
    body = code.index("\n\n")
    for kind, edits in EDITS.items():
        for pattern, replacement in edits:
            for match in re.compile(pattern).finditer(code, body):
                new = replacement(match) if callable(replacement) else replacement
                changed = code[: match.start()] + new + code[match.end() :]
                yield kind, changed.split("\n")[code.count("\n", 0, match.start())].strip(), changed


def corpus(problem: gg.Problem) -> Iterator[str]:
    """Uniform random maps, and plain ones at each limit."""
    rng = np.random.default_rng(1)
    low, high = problem.sides
    side = min(high, int(problem.cells[1] ** 0.5)) if problem.cells else high
    patterns = [rng.random(rng.integers(low, 11, 2)) < rng.uniform(0, 0.6) for _ in range(SMALL_INPUTS)]
    for shape in ((side, side), (low, high), (high, low)):
        snake = np.zeros(shape, bool)
        snake[1:-1:4, :-1] = snake[3:-1:4, 1:] = True
        patterns += [snake, *(rng.random(shape) < density for density in (0, 0.2, 0.35, 1))]
    for walls in patterns:
        cells = np.where(
            walls[: min(walls.shape), : min(walls.shape)] if problem.square else walls,
            problem.wall,
            problem.floor,
        )
        cells[0, 0] = cells[-1, -1] = problem.floor
        keys = problem.extras[: rng.integers(1, 7)]
        marks = list(problem.start + problem.goal * (len(problem.goal) == 1) + keys + keys.upper())[
            : cells.size
        ]
        cells.flat[rng.permutation(cells.size)[: len(marks)]] = marks
        budgets = problem.k_range(cells.shape)
        k = int(rng.choice([*budgets[:3], budgets[-1]])) if budgets else None
        text = problem.write(problem.case(cells, k))
        if is_valid(problem, text):
            yield text


def is_valid(problem: gg.Problem, text: str) -> bool:
    try:
        return bool(problem.answer(text))
    except gg.GridGraphError:
        return False


def build(code: str, path: str) -> str | None:
    """The program's path, or None if it does not compile."""
    command = ["g++", "-O2", "-w", "-std=gnu++17", "-x", "c++", "-", "-o", path]
    return None if subprocess.run(command, input=code.encode(), capture_output=True).returncode else path


def output(program: str, text: str) -> bytes | None:
    # The cap keeps an endless queue from taking the machine's memory.
    command = ["prlimit", f"--as={2**32}", "--core=0", program]
    try:
        run = subprocess.run(command, input=text.encode(), capture_output=True, timeout=PATIENCE)
    except subprocess.TimeoutExpired:
        return None
    return None if run.returncode else run.stdout


def timed_check(solver: Path | list[str], problem: str) -> tuple[gg.CheckReport, float]:
    began = time.perf_counter()
    return gg.check(solver, problem, find_lines=False), time.perf_counter() - began


def time_mistakes(folder: str, quick: bool) -> None:
    print("| mistake | problem | verdict | shrunk to | minimal | diagnosed | seconds |\n" + "|---" * 7 + "|")
    for name, program in WRONG[::4] if quick else [*WRONG, *EXHAUSTING.items()]:
        report, seconds = timed_check(program.write(folder), program.problem)
        shape = "{} x {}".format(*report.trial.case.grid.shape) if report.trial else ""
        facts = name, program.problem, report.verdict, shape, report.minimal, report.mistake == name
        print("|", " | ".join(map(str, facts)), f"| {seconds:.1f} |", flush=True)


def study_mutants(folder: str, name: str, number: int, tally: Counter[str], times: list[float]) -> None:
    problem, code = PROBLEMS[name], RIGHT[name].code
    original = build(code, f"{folder}/original")
    answers = {text: output(original, text) for text in corpus(problem)}
    by_kind = {kind: [] for kind in EDITS}
    for mutant in mutants(code):
        by_kind[mutant[0]].append(mutant)
    # Each kind of edit gets an equal chance, however many places it fits.
    draw = random.Random(name)
    ranked = [
        (rank + draw.random(), m)
        for group in by_kind.values()
        for rank, m in enumerate(draw.sample(group, len(group)))
    ]
    for _, (kind, line, changed) in sorted(ranked)[:number]:
        if not (mutant := build(changed, f"{folder}/mutant")):
            continue
        differs = any(output(mutant, text) != answer for text, answer in answers.items())
        report, seconds = timed_check([mutant], name)
        confirmed = not report.ok and output(mutant, report.input) != output(original, report.input)
        if report.ok:
            outcome = "missed" if differs else "no difference known"
        else:
            outcome = (
                "found"
                if differs
                else "found by the checker alone"
                if confirmed
                else "failed on a limit alone"
            )
            times.append(seconds)
        tally[outcome] += 1
        if outcome != "found" or seconds > 30:
            print(f"  {outcome} ({seconds:.0f} s): {name}, {kind}: {line}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "--quick", action="store_true", help="a few mistakes, and the mutants of two problems"
    )
    parser.add_argument("--mutants", type=int, default=5, help="for each problem")
    parser.add_argument(
        "--problem", action="append", choices=list(RIGHT), help="study only this one's mutants"
    )
    options = parser.parse_args()
    tally, times = Counter(), []
    with tempfile.TemporaryDirectory() as folder:
        if not options.problem:
            time_mistakes(folder, options.quick)
        print("\nMutants:")
        for name in options.problem or (["boj-1261", "foobar-bunnies"] if options.quick else RIGHT):
            study_mutants(folder, name, options.mutants, tally, times)
    found = tally["found"] + tally["found by the checker alone"]
    print(f"{tally.total()} mutants:", ", ".join(f"{count} {outcome}" for outcome, count in tally.items()))
    print(f"Found {found} of {found + tally['missed']} truly wrong mutants.")
    print(
        f"Seconds to find and shrink: median {np.median(times or [0]):.1f}, most {max(times, default=0):.1f}."
    )
    return 1 if tally["missed"] else 0


if __name__ == "__main__":
    sys.exit(main())
