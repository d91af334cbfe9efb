"""What a state puts on the map, such as a box or a second piece."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from numbers import Integral
from typing import Any

from gridgraph.errors import GridGraphError, RuleError, brief
from gridgraph.grid import Grid
from gridgraph.grid.places import as_cells, cell_at
from gridgraph.rule import Rule, defines, told_of_state
from gridgraph.rules.titles import field_names

Marks = dict[str, list[int]]  # Flat cells, for each label.


def marks_along(rule: Rule, states: Sequence[Hashable], grid: Grid) -> dict[Hashable, Marks]:
    """For each of some states, the marks that the rule and its parts give it."""
    told = [told_of_state(rule, "state_marks", state) for state in states]
    if any(each is not None for each in told):
        marks = [_checked(rule, each or {}, grid) for each in told]
    elif defines(rule, "successors") and not rule._parts():  # Only such a rule is told where it is.
        marks = _positions_in(states, "the state", grid)
    else:
        marks = [{} for _ in states]
    for part, its_states in zip(
        rule._parts(), zip(*map(rule._states_of_parts, states), strict=True), strict=False
    ):
        of_part = marks_along(part, its_states, grid)
        marks = [whole | of_part[state] for whole, state in zip(marks, its_states, strict=True)]
    return dict(zip(states, marks, strict=True))


def _checked(rule: Rule, told: object, grid: Grid) -> Marks:
    method = f"{type(rule).__name__}.state_marks"
    if not isinstance(told, Mapping):
        raise RuleError(f'{method} must return a dict such as {{"box": (2, 3)}}, not {brief(told)}')
    try:
        return {
            str(label): [] if places is None else as_cells(grid, places, f"the mark {label!r}").tolist()
            for label, places in told.items()
        }
    except GridGraphError as error:
        raise RuleError(f"{method}: {error}") from None


def _positions_in(values: Sequence[Any], name: str, grid: Grid) -> list[Marks]:
    """Marks for each part that is an open cell, or some, in all of these. The label says how it was read."""
    cells = [_open_cells(value, grid) for value in values]
    if any(cells) and None not in cells:
        return [{f"{name}, read as a place": each or []} for each in cells]
    marks: list[Marks] = [{} for _ in values]
    parts = [_parts_of(value) for value in values]
    for label in parts[0] if all(each.keys() == parts[0].keys() for each in parts) else ():
        found = _positions_in([each[label] for each in parts], label, grid)
        for whole, more in zip(marks, found, strict=True):
            whole.update({f"{key} of {name}" if key in whole else key: each for key, each in more.items()})
    return marks


def _parts_of(value: Any) -> dict[str, Any]:
    if names := field_names(value):
        return {name: getattr(value, name) for name in names}
    return {f"part {index}": item for index, item in enumerate(value)} if isinstance(value, tuple) else {}


def _open_cells(value: Any, grid: Grid) -> list[int] | None:
    """None unless it is one position, or a tuple or a set of them."""
    if value is None:
        return []
    listed = list(value) if type(value) in (tuple, frozenset) and not _is_open_cell(value, grid) else [value]
    if not all(_is_open_cell(each, grid) for each in listed):
        return None
    return [int(cell_at(grid.shape, position)) for position in listed]


def _is_open_cell(value: Any, grid: Grid) -> bool:
    if type(value) is not tuple or len(value) != len(grid.shape):
        return False
    are_whole = all(isinstance(each, Integral) and not isinstance(each, bool) for each in value)
    is_on_grid = are_whole and all(0 <= at < side for at, side in zip(value, grid.shape, strict=True))
    return is_on_grid and not grid.walls[value]
