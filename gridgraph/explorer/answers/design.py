"""Questions about the rule itself: its state machine, what its state is for, and a route of the user's."""

from __future__ import annotations

import numpy as np

import gridgraph as gg
from gridgraph._util.arrays import AnyArray
from gridgraph.draw.machine_layout import LABEL_POINTS, TITLE_POINTS, Font, Layout
from gridgraph.draw.names import state_titles
from gridgraph.errors import printable
from gridgraph.explorer.answers.formulation import Formulation
from gridgraph.explorer.answers.route import drawing_of
from gridgraph.explorer.board import board_of, to_page
from gridgraph.explorer.wire import Message
from gridgraph.formulation.alphabets import alphabet_for
from gridgraph.formulation.diagrams import Outline
from gridgraph.formulation.following import follow_while_allowed
from gridgraph.formulation.proofs.parts import title_of
from gridgraph.formulation.reports import Example
from gridgraph.formulation.subject import Subject, costs_differ
from gridgraph.grid.places import positions_of
from gridgraph.rule import defines

SECONDS_TO_LOOK = 4.0
_POINTS_IN_AN_INCH = 72
_LETTER_WIDTH, _LINE_HEIGHT = 0.62, 1.2  # In ems. The page's font is not known, so this is for a wide one.


def machine(asked: Formulation) -> Message:
    """The diagram of `plot_rule`, in points."""
    if defines(asked.rule, "successors"):
        return {"notes": "A rule with successors has no state machine to draw. Layers shows its states here."}
    subject = Subject(asked.rule, alphabet_for([asked.rule], asked.board.grid))
    if subject.steps is None:
        return {"notes": "This rule has another state machine on each map. Layers shows its states here."}
    outline = Outline(subject)
    layout = Layout(outline.diagram(), Font(_text_inches, lambda line, letters: printable(line)[:letters]))
    boxes = [
        {
            "centre": _in_points(layout.centres[index]),
            "size": _in_points(layout.sizes[index]),
            "divider": _in_points(layout.dividers[index]),
            "title": layout.titles[index],
            "notes": layout.notes[index],
            "isStart": box.starts_on is not None,
            "isAccepting": box.is_accepting,
            "isClass": len(box.titles) > 1,
            "leadsOff": box.leads_off,
        }
        for index, box in enumerate(layout.diagram.boxes)
    ]
    arrows = [
        {
            "points": _in_points(curve.points),
            "labelAt": _in_points(curve.label_at),
            "label": label,
            "isTwoWay": is_two_way,
        }
        for curve, label, is_two_way in zip(layout.curves, layout.labels, layout.are_two_way, strict=True)
    ]
    return {
        "notes": " ".join(outline.notes()),
        "corners": _in_points(layout.corners),
        "boxes": boxes,
        "arrows": arrows,
        "wedges": [_in_points(layout.wedge(*pair)) for pair in layout.diagram.order],
        "titleSize": TITLE_POINTS,
        "labelSize": LABEL_POINTS,
    }


def _text_inches(text: str, points: float) -> tuple[float, float]:
    lines, em = text.splitlines(), points / _POINTS_IN_AN_INCH
    return max(map(len, lines), default=0) * _LETTER_WIDTH * em, len(lines) * _LINE_HEIGHT * em


def _in_points(inches: AnyArray) -> object:
    return np.round(inches * _POINTS_IN_AN_INCH, 1).tolist()


def examination(asked: Formulation) -> Message:
    """What `examine` says of maps like this one, as findings that each may have a map to show."""
    report = gg.examine(asked.rule, like=asked.board.grid, seconds=SECONDS_TO_LOOK)
    findings = [
        {
            "title": f"{title_of(name, capital=True)}: {part.verdict}",
            "values": report.values_of(part),
            "text": part.meaning(),
            "example": _witness(asked, part.example or part.example_with_ties),
            "action": "Load the map on which forgetting it fails",
        }
        for name, part in report.parts.items()
        if len(report.states) > 1
    ]
    search = {
        "title": "The simplest search that is right",
        "text": report.why_that_search(),
        "example": _witness(asked, report.search_example),
        "action": "Load the map on which the simpler search fails",
    }
    return {"summary": report.summary(), "findings": [*findings, search], "remarks": list(report.remarks())}


def _witness(asked: Formulation, example: Example | None) -> Message | None:
    if example is None:
        return None
    return {
        "map": to_page(board_of(example.grid, example.start, example.goal)),
        "titles": example.captions(),
        "routes": [drawing_of(route, asked.rule) if route else {"found": False} for route in example.routes],
    }


def follow(asked: Formulation, cells: list[int]) -> Message:
    """The user's route as far as the rule allows it. `refused` is the index of the first cell past that."""
    path = positions_of(asked.board.grid.shape, np.array(cells))
    route, refusal = follow_while_allowed(asked.board.grid, asked.rule, path)
    drawn, (starts, goals) = drawing_of(route, asked.rule), asked.board.ends
    [state] = state_titles(asked.rule, route.states[-1:])
    so_far = f"cost {drawn['cost']}" + (f", {state}" if state else "")
    is_stopped = len(route.path) < len(path)
    is_at_goal = (goals == path[-1]).all(axis=1).any()
    if refusal and (is_stopped or is_at_goal):
        verdict = f"{refusal}."
    elif not (starts == path[0]).all(axis=1).any():
        verdict = f"Allowed, though it does not begin at a start: {so_far}."
    elif not is_at_goal:
        verdict = f"Allowed so far: {so_far}."
    elif asked.route and costs_differ(float(route.cost), float(asked.route.cost)):
        verdict = f"It reaches the goal with {so_far}. There is a cheaper route."
    else:
        verdict = f"It reaches the goal with {so_far}. No route is cheaper."
    return {"route": drawn, "verdict": verdict, "refused": len(route.path) if is_stopped else None}
