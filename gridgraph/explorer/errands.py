"""The requests that are not questions about the graph: for the menus, another document, or a script."""

from __future__ import annotations

import io
from collections.abc import Callable

import gridgraph as gg
from gridgraph._util.arrays import AnyArray
from gridgraph.draw.themes import THEMES
from gridgraph.explorer import board, wire
from gridgraph.explorer.answers.design import SECONDS_TO_LOOK
from gridgraph.explorer.board import Board, board_of
from gridgraph.explorer.examples import EXAMPLES
from gridgraph.explorer.menu import YOURS, rule_to_compare, usual_rule
from gridgraph.explorer.menu.entries import ENTRIES
from gridgraph.explorer.script import script_for
from gridgraph.explorer.wire import Message
from gridgraph.explorer.workspace import Scene, Workspace
from gridgraph.families import FAMILIES
from gridgraph.grid import Grid
from gridgraph.io.documents import VERSION, Document, document_of
from gridgraph.io.files import as_text
from gridgraph.io.images import is_image
from gridgraph.io.layers import read_costs
from gridgraph.io.maps import MapFile, map_from_text, read_map
from gridgraph.io.mazes import read_maze
from gridgraph.io.npy import is_npy
from gridgraph.io.rasters import is_raster
from gridgraph.rule import Rule


def catalogue(workspace: Workspace) -> Message:
    """What a page needs once, when it opens."""
    return {
        "families": {name: family.summary for name, family in FAMILIES.items()},
        "examples": {name: type(example.rule).__name__ for name, example in EXAMPLES.items()},
        "drafts": workspace.drafts.earlier(),
        "themes": THEMES,
        "mostBytes": wire.MAX_REQUEST_BYTES,
        "version": VERSION,
        "past": workspace.past,
        "note": workspace.note,
    }


def open_file(
    workspace: Workspace, scene: Scene, content: AnyArray, reading: str, wall: str, threshold: float | None
) -> Message:
    """`reading` is "symbols", "costs" or "maze"."""
    grid, k, document = _read(content.tobytes(), reading, wall or None, threshold)
    if document:
        return _reopened(workspace, scene, document._replace(grid=grid))
    calls_for_rule = reading == "costs" or k is not None
    return _offer(workspace, scene, board_of(grid), usual_rule(grid, k) if calls_for_rule else None)


def _read(content: bytes, reading: str, wall: str | None, threshold: float | None) -> MapFile:
    file = io.BytesIO(content)
    if reading == "costs":
        return MapFile(read_costs(file))
    if reading == "maze":
        return MapFile(read_maze(file, threshold))
    if is_raster(content) or is_image(content) or is_npy(content):
        return read_map(file, wall, threshold=threshold)
    # Unlike read_map, this never follows a ROS map's YAML to the path that it names.
    return map_from_text(as_text(content), wall)


def draft(workspace: Workspace, scene: Scene, name: str) -> Message:
    return _reopened(workspace, scene, document_of(workspace.drafts.read(name)))


def example(workspace: Workspace, scene: Scene, name: str) -> Message:
    grid, rule, goal = EXAMPLES[name]
    return _offer(workspace, scene, board_of(grid, None, goal), rule)


def generate(workspace: Workspace, scene: Scene, family: str, rows: int, cols: int, seed: int) -> Message:
    return _offer(workspace, scene, board.generated(family, rows, cols, seed))


def resize(workspace: Workspace, scene: Scene, rows: int, cols: int) -> Message:
    return _offer(workspace, scene, board.resized(scene.board, rows, cols))


def distinguish(workspace: Workspace, scene: Scene) -> Message:
    """The smallest map on which the two rules differ. If none is found, there is only a note of why."""
    rules = scene.formulation(0).rule, scene.formulation(1).rule
    found = gg.distinguish(*rules, like=scene.board.grid, seconds=SECONDS_TO_LOOK)
    if found.example is None:
        return {"note": f"{found.verdict.capitalize()}. {found.account}"}
    made = board_of(found.example.grid, found.example.start, found.example.goal)
    return _reply(workspace, made, scene.document["choices"], f"They differ on this map. {found.account}")


def script(workspace: Workspace, scene: Scene, view: str) -> Message:
    return {"text": script_for(scene, workspace.menu, view)}


ERRANDS: dict[str, Callable[..., Message]] = {
    errand.__name__: errand for errand in (open_file, draft, example, generate, resize, distinguish, script)
}


def _offer(workspace: Workspace, scene: Scene, made: Board, rule: Rule | None = None) -> Message:
    """A document with another map. The rule that comes with the map never displaces the user's own."""
    menu, note = workspace.menu, made.note
    first, second = (_fitted(choice, made.grid) for choice in scene.document["choices"])
    if rule and first and first["name"] in menu.added:
        note += f"\nThe map comes with {_in_menu_words(rule)}. Your rule stays until you pick another."
    elif rule or not first:
        first = menu.choose(rule or usual_rule(made.grid))
        second = second if second and second["name"] in menu.added else None
    choices = [first, second or menu.choose(rule_to_compare(made.grid, first))]
    return _reply(workspace, made, choices, note)


def _in_menu_words(rule: Rule) -> str:
    label, quota = ENTRIES[type(rule).__name__].label, rule._quota()
    return f"the rule “{label}”" + (f" and k = {quota.k}" if quota else "")


def _fitted(choice: Message, grid: Grid) -> Message | None:
    """The choice, less a budget on what the map does not have. None if the rule cannot run on the map."""
    settings, budget = choice["settings"], choice["budget"]
    if choice["name"] == "Raster" and settings["name"] not in grid.data:
        return None
    if choice["name"] == "Visit" and not grid.mask(settings["places"]).any():
        return None
    if settings.get("moves") == "SIX" and len(grid.shape) == 2:
        return None
    counts_data = budget and budget["counts"] in ("entering", "crossing") and budget["of"] != "wall"
    return choice | {"budget": None} if counts_data and budget["of"] not in grid.data else choice


def _reopened(workspace: Workspace, scene: Scene, document: Document) -> Message:
    choices, note = list(document.choices), ""
    for side, saved in enumerate(document.choices):
        if not workspace.menu.adopt(saved):
            choices[side] = scene.document["choices"][side] | {"budget": saved["budget"]}
            note += (
                f"This was saved under your rule {saved['name'].removeprefix(YOURS)}. No file brings code "
                "along, so the rule that was chosen here stays. To see it as it was, start the explorer with "
                "that rule.\n"
            )
    made = board_of(document.grid, document.start, document.goal)
    return _reply(workspace, made, choices, note)


def _reply(workspace: Workspace, made: Board, choices: list[Message], note: str) -> Message:
    document = {"map": board.to_page(made), "choices": choices}
    return {"document": document, "menu": workspace.menu.to_page(), "note": note.strip()}
