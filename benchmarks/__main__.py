"""Make the maps, build the baselines, run the peers, check that all answers agree, and print the ratios."""

import platform
from collections.abc import Iterator
from importlib.metadata import version

import click

from benchmarks import calls, growth, models, puzzles
from benchmarks.contests import CONTESTS, Contest, Result, hold
from benchmarks.maps import other_cases, standard_cases
from benchmarks.timing import figure, print_table
from benchmarks.workloads import WORKLOADS

PARTS = ("contests", "models", "workloads", "growth", "calls", "puzzles")


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--match", default="", help="Only the rows with this in their name.")
@click.option("--side", default=1000, type=click.IntRange(100), help="The side of the maps.")
@click.option("--seed", default=0, help="The seed of the maps and their ends.")
@click.option("--others", is_flag=True, help="Hold the contests on other families and shapes.")
@click.option("--each-map", is_flag=True, help="Also print each contest map by map.")
@click.option("--chart", metavar="OUT", help="Draw the growth here.")
def main(
    parts: tuple[str, ...], match: str, side: int, seed: int, others: bool, each_map: bool, chart: str | None
) -> None:
    parts = parts or PARTS
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "networkx"))
    print(f"{platform.system()} {platform.machine()}, Python {platform.python_version()}, {libraries}")
    if "contests" in parts:
        chosen = [contest for contest in CONTESTS if match in f"{contest.job} {contest.baseline}"]
        results: list[Result] = []

        def row(contest: Contest) -> list[str]:
            cases = (other_cases if others else standard_cases)(int(side * contest.scale), seed)
            results.append(hold(contest, cases))
            return [contest.job, contest.baseline, *results[-1].summary(), contest.target]

        print_table("Contests", ("job", "baseline", "ms", "mean", "worst map", "target"), map(row, chosen))
        for result in results if each_map else ():
            title = f"{result.contest.job} against {result.contest.baseline}"
            print_table(title, ("map", "ms", "baseline's ms", "ratio"), _map_rows(result))
    if "models" in parts:
        measured = (row for model in models.MODELS if match in model.__name__ for row in model(side, seed))
        print_table("Rasters, weights, budgets, shapes and successors", models.HEADER, measured)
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
    if "puzzles" in parts:
        header = ("problem", "side", "ms", "plain Python's ms", "ratio")
        print_table("Puzzles", header, puzzles.rows(seed, match))


def _map_rows(result: Result) -> Iterator[list[str]]:
    for name, (ours, theirs) in result.times.items():
        yield [name, figure(ours * 1000), figure(theirs * 1000), f"{figure(theirs / ours)}x"]


def _growth_rows(measured: growth.Growth) -> Iterator[list[str]]:
    for name, seconds in measured.seconds.items():
        yield [name, *(f"{figure(ours)} ({figure(theirs)})" for ours, theirs in seconds * 1000)]


main()
