"""The explorer: a page on which to edit a map and a rule, and watch the library's answers change.

The page, in page/, edits a document and draws. A `Workspace` keeps that document for every page.
Each talks to a `Session`, through server.py in a browser
or widget.py in a notebook.
"""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from gridgraph.errors import missing_extra

if TYPE_CHECKING:
    from gridgraph.explorer.widget import ExplorerWidget
    from gridgraph.grid import Grid
    from gridgraph.grid.places import Places
    from gridgraph.rule import Rule

PAGE = Path(__file__).with_name("page")


def explore(
    grid: Grid | None = None,
    rule: Rule | None = None,
    start: Places | None = None,
    goal: Places | None = None,
    *,
    max_states: int | None = None,
) -> ExplorerWidget:
    """A notebook widget in which to paint the map, change the rule and see the layers of the state graph.

    Without a grid it shows an example, and without a rule it breaks one wall or crosses a raster. The
    widget's `grid`, `rule`, `start` and `goal` are what it shows now. The arguments are never changed.
    """
    require_library("anywidget")
    from gridgraph.explorer.widget import ExplorerWidget
    from gridgraph.explorer.workspace import Workspace

    return ExplorerWidget(Workspace.of(grid, rule, start, goal, max_states=max_states))


def require_library(name: str) -> None:
    if find_spec(name) is None:
        raise missing_extra(f"the explorer needs {name}", "explore")


def page_files() -> dict[str, str]:
    """The text of each file of the front end, by its path in page/."""
    paths = (path for path in PAGE.rglob("*") if path.suffix in (".html", ".css", ".js"))
    return {path.relative_to(PAGE).as_posix(): path.read_text(encoding="utf-8") for path in paths}
