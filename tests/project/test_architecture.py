"""docs/architecture.md matches the tree."""

import re
from pathlib import Path

import pytest

from gridgraph._core import MODULES

ROOT = Path(__file__).parents[2]
SOURCE = ROOT / "gridgraph"
PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")


def paths_in(text):
    """The files and folders that a text names in backticks. NAME stands for one that is yet to be written."""
    words = [word for code in re.findall(r"`([^`\n]+)`", text) for word in code.split()]
    return {word for word in words if re.search(r"/|\.(py|pyi|pxd|md|toml)$", word) and "NAME" not in word}


def exists(path):
    """A path counts from the top of the repository, or of the package."""
    return (ROOT / path).exists() or (SOURCE / path).exists()


def test_every_path_on_the_page_exists():
    assert sorted(path for path in paths_in(PAGE) if not exists(path)) == []


def test_a_stale_path_would_be_noticed():
    named = paths_in("`Grid` is in `grid/`, not in `grid.py`; run `python tests/gone.py`")
    assert {path for path in named if not exists(path)} == {"grid.py", "tests/gone.py"}


def parts_of_the_package():
    modules = [path.name for path in SOURCE.glob("*.py") if not path.name.startswith("__")]
    folders = [f"{path.parent.name}/" for path in SOURCE.glob("*/__init__.py")]
    kernels = [f"_core/{name.replace('.', '/')}.py" for name in MODULES]
    return sorted(modules + folders + kernels)


@pytest.mark.parametrize("part", parts_of_the_package())
def test_every_part_of_the_package_is_on_the_page(part):
    assert part in paths_in(PAGE)
