"""Make the maps, build the baselines, run the peers, check that all answers agree, and print the ratios."""

import platform
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

import click

from benchmarks import budgets, calls, cliffs, growth, models, octile, puzzles, small, states
from benchmarks.contests import CONTESTS, Contest, Result, hold
from benchmarks.maps import other_cases, standard_cases
from benchmarks.timing import figure, print_table
from benchmarks.workloads import WORKLOADS

PARTS = (
    "contests",
    "own",
    "small",
    "octile",
    "cliffs",
    "models",
    "budgets",
    "states",
    "workloads",
    "growth",
    "calls",
    "puzzles",
)


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--match", default="", help="Only the rows with this in their name. For calls, A|B is either.")
@click.option("--side", default=1000, type=click.IntRange(100), help="The side of the maps.")
@click.option("--seed", default=0, help="The seed of the maps and their ends.")
@click.option("--others", is_flag=True, help="Hold the contests on other families and shapes.")
@click.option("--each-map", is_flag=True, help="Also print each contest map by map.")
@click.option(
    "--moving-ai", type=click.Path(exists=True, path_type=Path), help="A folder of .map and .scen files."
)
@click.option("--chart", metavar="OUT", help="Draw the growth here.")
def main(
    parts: tuple[str, ...],
    match: str,
    side: int,
    seed: int,
    others: bool,
    each_map: bool,
    moving_ai: Path | None,
    chart: str | None,
) -> None:
    parts = parts or PARTS
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "networkx"))
    print(f"{platform.system()} {platform.machine()}, Python {platform.python_version()}, {libraries}")
    results: list[Result] = []

    def row(contest: Contest) -> list[str]:
        cases = (other_cases if others else standard_cases)(int(side * contest.scale), seed)
        results.append(hold(contest, cases))
        return [contest.job, contest.baseline, *results[-1].summary(), contest.target]

    for part, title in (("contests", "Contests"), ("own", "Rules of one's own")):
        if part in parts:
            chosen = [contest for contest in CONTESTS[part] if match in f"{contest.job} {contest.baseline}"]
            header = ("job", "baseline", "ms", "mean", "worst map", "left out", "target")
            print_table(title, header, map(row, chosen))
    for result in results if each_map else ():
        title = f"{result.contest.job} against {result.contest.baseline}"
        print_table(title, ("map", "ms", "baseline's ms", "ratio"), _map_rows(result))
    if "small" in parts:
        print_table("Small work", small.HEADER, small.rows(seed))
    if "octile" in parts:
        print_table("Octile against jump point search", octile.HEADER, octile.rows(moving_ai, seed))
    if "cliffs" in parts:
        print_table("Cliffs", cliffs.HEADER, cliffs.rows(side // 2, seed))
    if "models" in parts:
        measured = (row for model in models.MODELS if match in model.__name__ for row in model(side, seed))
        print_table("Rasters, weights, budgets, shapes and successors", models.HEADER, measured)
    if "budgets" in parts:
        measured = (row for job in budgets.JOBS if match in job.__name__ for row in job(side, seed))
        print_table("Budgets and questions", models.HEADER, measured)
    if "states" in parts:
        print_table("Large states", states.HEADER, states.rows(side**2, seed, match))
    if "workloads" in parts:
        rows = (row for workload in WORKLOADS if match in workload.__name__ for row in workload(side))
        print_table("Workloads", ("what", "measured", "target"), rows)
    if "growth" in parts:
        growths = [growth.with_cells(side), growth.with_budget(side)]
        for grown in growths:
            header = (grown.variable, *(f"{value:,}" for value in grown.values))
            print_table("Milliseconds, with the tuned C++'s in brackets", header, _growth_rows(grown))
        if chart:
            growth.draw_chart(growths, chart)
    if "calls" in parts:
        sides = (30, side // 3, side)
        header = ("ms", *(f"{size} x {size}" for size in sides))
        print_table("Every call and command", header, calls.rows(sides, seed, match))
        print_table("Calls that are timed at one size", ("call", "ms"), calls.rows_without_map(match))
    if "puzzles" in parts:
        print_table("Puzzles", puzzles.HEADER, puzzles.rows(puzzles.WELL_KNOWN, seed, match))
        title = "Harder puzzles. The target is 1x or under 1 ms, but for those of Advent of Code"
        print_table(title, puzzles.HEADER, puzzles.rows(puzzles.HARDER, seed, match))


def _map_rows(result: Result) -> Iterator[list[str]]:
    for name, (ours, theirs) in (result.times | result.at_once).items():
        yield [name, figure(ours * 1000), figure(theirs * 1000), f"{figure(theirs / ours)}x"]


def _growth_rows(measured: growth.Growth) -> Iterator[list[str]]:
    for name, seconds in measured.seconds.items():
        yield [name, *(f"{figure(ours)} ({figure(theirs)})" for ours, theirs in seconds * 1000)]


main()
