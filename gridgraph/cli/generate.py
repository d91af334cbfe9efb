"""gridgraph generate"""

import re
from pathlib import Path

import click
import numpy as np

from gridgraph.checker.inputs.sets import require_writable, write_test_set
from gridgraph.errors import InputError, brief, printable
from gridgraph.families import FAMILIES, Shape, make_map
from gridgraph.io.atomic import replacing
from gridgraph.problems import PROBLEMS, find_problem

_FAMILY_LIST = "\b\nFamilies:\n" + "\n".join(
    f"  {name:<21}{family.summary}" for name, family in FAMILIES.items()
)
_SIZE, _COUNT = "21x21", 80


@click.command(epilog=_FAMILY_LIST)
@click.argument("name", metavar="FAMILY|PROBLEM")
@click.option(
    "-o", "--out", type=click.Path(path_type=Path), help="The map's file, or the test set's folder."
)
@click.option("--size", metavar="ROWSxCOLS", help=f"Of a map.  [default: {_SIZE}]")
@click.option("--density", type=float, help="The share of walls, for noise, sealed and caves.")
@click.option("--count", type=click.IntRange(1, 10_000), help=f"Tests in a set.  [default: {_COUNT}]")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--force", is_flag=True, help="Overwrite existing files.")
def command(
    name: str,
    out: Path | None,
    size: str | None,
    density: float | None,
    count: int | None,
    seed: int,
    force: bool,
) -> None:
    """Make one map of a family, or a test set for a problem.

    A map is rows of 0 and 1, on standard output unless --out is given. A test set is NAME.in and
    NAME.out files in the folder --out, which is named for the problem by default.
    """
    if name in FAMILIES:
        if count is not None:
            raise InputError("--count is for a problem's test set; a family gives one map for each --seed")
        _write_map(name, _shape(size or _SIZE), seed, density, out, force)
        return
    if name.lower() not in PROBLEMS and ":" not in name:
        raise InputError(
            f"{brief(name)} is neither a family ({', '.join(FAMILIES)}) nor in `gridgraph problems`"
        )
    if size is not None or density is not None:
        raise InputError(
            "--size and --density are for a family's map; a test set follows its problem's limits"
        )
    problem = find_problem(name)
    folder = out or Path(re.sub(r"[^\w-]", "_", problem.name))
    written = write_test_set(problem, folder, count or _COUNT, seed, force)
    click.echo(printable(f"Wrote {written} tests to {folder}"))


def _shape(size: str) -> Shape:
    if not (sides := re.fullmatch(r"([0-9]{1,12})(?:[xX,]([0-9]{1,12}))?", size)):
        raise InputError(f"--size takes ROWSxCOLS, as in 20x30, not {brief(size)}")
    return int(sides[1]), int(sides[2] or sides[1])


def _write_map(
    family: str, shape: Shape, seed: int, density: float | None, out: Path | None, force: bool
) -> None:
    if out and not force:
        require_writable([out], "--force overwrites it")
    digits = make_map(family, shape, seed, density) + ord("0")
    text = np.pad(digits, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes()
    if out is None:
        click.echo(text, nl=False)
    else:
        with replacing(out) as file:
            file.write(text)
