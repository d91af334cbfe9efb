"""A GIF of the search spreading through the layers."""

from __future__ import annotations

import io
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray
from gridgraph.draw.plot.layers import layers_to_show
from gridgraph.draw.plot.panels import Panels, short_number
from gridgraph.errors import InputError, brief
from gridgraph.grid import Grid
from gridgraph.grid.places import Places
from gridgraph.io.atomic import Target, checked_suffix, replacing
from gridgraph.rule import Cost, Rule
from gridgraph.solve import shortest_path

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_FRAMES = 500
_FRAME_MS, _LAST_FRAME_MS = 100, 2500


def animate_search(
    grid: Grid,
    rule: Rule,
    path: Target,
    start: Places | None = None,
    goal: Places | None = None,
    *,
    limit: Cost | None = None,
    states: Sequence[Hashable] | None = None,
    levels: Sequence[int] | None = None,
    frames: int = 40,
    figure: Figure | None = None,
) -> Figure:
    """Write a GIF of the search spreading through the layers in order of cost, until it meets the goal.

    The figure that is returned shows the last frame, with the route.
    """
    checked_suffix(path, (".gif",), "an animation")
    if not isinstance(frames, int) or frames < 2:
        raise InputError(f"frames must be a whole number from 2, not {brief(frames)}")
    limits.require_at_most(frames, MOST_FRAMES, "frames", "use fewer")
    route = shortest_path(grid, rule, start, goal, limit=limit)
    highest = route.cost if route else limit
    layers = layers_to_show(grid, rule, start, goal, states=states, levels=levels, route=route, limit=highest)
    panels = Panels(layers, figure)
    panels.mark_goals()
    images = []
    for cost in panels.moments(frames):
        panels.reveal(cost)
        panels.headline(f"cost up to {short_number(cost)}")
        images.append(_snapshot(panels.figure))
    if route:
        panels.draw_route(route)
    else:
        panels.headline("no route")
    _write_gif([*images, _snapshot(panels.figure)], path)
    return panels.figure


def _snapshot(figure: Figure) -> AnyArray:
    pixels = io.BytesIO()
    figure.savefig(pixels, format="rgba", dpi=figure.dpi, bbox_inches=figure.bbox_inches)
    figure.set_layout_engine("none")  # Later frames keep this layout, and are drawn faster.
    return np.frombuffer(pixels.getbuffer(), np.uint8).reshape(-1, int(figure.bbox.width), 4)[..., :3]


def _write_gif(frames: list[AnyArray], path: Target) -> None:
    from PIL import Image

    # With one palette nothing flickers, and each frame stores only what has changed.
    palette = Image.fromarray(np.concatenate((frames[0], frames[-1]))).quantize(
        255, Image.Quantize.MAXCOVERAGE
    )
    first, *rest = (
        Image.fromarray(frame).quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames
    )
    pace = max(_FRAME_MS, min(3000 // len(frames), 400))
    with replacing(path) as file:
        first.save(
            file,
            "GIF",
            save_all=True,
            append_images=rest,
            duration=[*[pace] * len(rest), _LAST_FRAME_MS],
            loop=0,
        )
