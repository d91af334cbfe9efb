"""A state machine as boxes and labelled arrows, and where each goes. Lengths are in inches."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from gridgraph._util.arrays import Floats
from gridgraph.draw.plot import placing
from gridgraph.draw.plot.placing import Link

LOOP = "\N{CLOCKWISE OPEN CIRCLE ARROW}"
TITLE_POINTS, LABEL_POINTS = 10, 8.5
_TITLE_LETTERS, _LABEL_LETTERS, _NOTE_LETTERS = 48, 18, 36  # In a line.
_PADDING = np.array([0.3, 0.22])
_ROOM_BESIDE_LABEL = np.array([0.7, 0.65])
_WEDGE_WIDTH = 0.42


class Box(NamedTuple):
    """A state, or several that behave alike."""

    titles: list[str]
    starts_on: str | None  # The cells on which a traveller starts in it. It is empty for the usual start.
    loops: list[str]  # What leaves the state as it is.
    is_accepting: bool
    leads_off: bool  # To a state that is not drawn.


class Diagram(NamedTuple):
    boxes: list[Box]
    arrows: dict[Link, list[str]]  # Each with the ways to take it.
    order: list[Link]  # The first of each is at least as good as the second.


class Font(NamedTuple):
    """What a layout must know of the text that it makes room for."""

    inches: Callable[[str, float], tuple[float, float]]  # The width and height of a text of so many points.
    fitted: Callable[[str, int], str]  # A line as it can be shown, in at most so many letters.


class Layout:
    def __init__(self, diagram: Diagram, font: Font) -> None:
        self.diagram, self._font = diagram, font
        boxes, arrows = diagram.boxes, diagram.arrows
        # Two arrows that are alike but for their direction are drawn as one, with two heads.
        is_two_way = {link: arrows.get(link[::-1]) == ways for link, ways in arrows.items()}
        links = [link for link in arrows if link[0] < link[1] or not is_two_way[link]]
        self.are_two_way = [is_two_way[link] for link in links]
        self.titles = ["\n".join(font.fitted(title, _TITLE_LETTERS) for title in box.titles) for box in boxes]
        self.notes = [self._wrapped(_notes(box), _NOTE_LETTERS) for box in boxes]
        self.labels = [self._label(arrows[link]) for link in links]
        titles, notes = self._sizes(self.titles, TITLE_POINTS), self._sizes(self.notes, LABEL_POINTS)
        self.sizes = _PADDING + np.column_stack((np.maximum(titles, notes)[:, 0], (titles + notes)[:, 1]))
        self.dividers = _PADDING[1] / 2 + titles[:, 1] - self.sizes[:, 1] / 2
        label_sizes = self._sizes(self.labels, LABEL_POINTS)
        pitch = self.sizes.max(axis=0) + label_sizes.max(axis=0, initial=0) + _ROOM_BESIDE_LABEL
        self.centres = placing.places(len(boxes), list(arrows), diagram.order) * pitch
        self.curves = placing.curves(self.centres, self.sizes, links, label_sizes)
        rims = [self.centres - self.sizes / 2, self.centres + self.sizes / 2]
        for curve, size in zip(self.curves, label_sizes, strict=True):
            rims += [curve.points, curve.label_at + np.outer((-0.5, 0.5), size)]
        points = np.concatenate(rims)
        self.corners = np.array([points.min(axis=0) - 0.15, points.max(axis=0) + 0.15])
        self.inches = self.corners[1] - self.corners[0]

    def wedge(self, better: int, worse: int) -> Floats:
        """The outline of a shape that, like the sign >, is wide at the better state."""
        points = placing.clear_arc(self.centres, self.sizes, (better, worse))
        along = np.gradient(points, axis=0)
        across = along[:, ::-1] * (1, -1) / np.hypot(*along.T)[:, None]
        halves = across * np.linspace(_WEDGE_WIDTH / 2, 0.01, len(points))[:, None]
        return np.concatenate((points + halves, (points - halves)[::-1]))

    def _label(self, ways: list[str]) -> str:
        """Several ways get longer lines, so that it is plain where each ends."""
        *others, last = ways
        letters = _NOTE_LETTERS if others else _LABEL_LETTERS
        return self._wrapped([*(f"{way};" for way in others), last], letters)

    def _wrapped(self, phrases: Sequence[str], letters: int) -> str:
        return "\n".join(
            self._font.fitted(line.replace("\N{NO-BREAK SPACE}", " "), 4 * letters)
            for phrase in phrases
            for line in textwrap.wrap(phrase, letters, max_lines=4, placeholder=" …", break_on_hyphens=False)
        )

    def _sizes(self, texts: Sequence[str], points: float) -> Floats:
        return np.array([self._font.inches(text, points) for text in texts]).reshape(-1, 2)


def _notes(box: Box) -> list[str]:
    start = [f"start on {box.starts_on}"] if box.starts_on else []
    return start + [f"{LOOP} {way}" for way in box.loops]
