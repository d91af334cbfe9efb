"""Where the boxes, arrows and labels of a small diagram go. Lengths are in inches, and y runs down.

A few regular arrangements are tried, and the least tangled is kept. Then each arrow in turn takes the bend,
and the place for its label, that get least in the way of the others.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from gridgraph._util.arrays import Bools, Floats, Ints

Link = tuple[int, int]

_MOST_COLUMNS = 5  # More are folded into another band, or a page would shrink the text.
_CROSSING, _THROUGH_BOXES = 1, 2  # How bad each is, as a length of link.
_WORTH_OF_STAGES = 1.3
_DENSE = 0.7  # The share of the pairs of boxes that are linked.
_BENDS = np.array([0, 0.16, -0.16, 0.3, -0.3, 0.5, -0.5, 0.8, -0.8, 1.2, -1.2, 1.6, -1.6, 2, -2])
_LABEL_PLACES = np.array([0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8])  # As shares of the arrow.
# What an arrow avoids, by how bad it is. Hiding is to cover a box, or to put one label over another.
_HIDING, _PER_INCH_OF_BEND, _UNDER_A_LABEL, _OFF_CENTRE = 20, 4, 3, 2
_POINTS = 120
_MARGIN = 0.05


class Curve(NamedTuple):
    points: Floats  # From the rim of one box to the rim of the other.
    label_at: Floats


def reachable(count: int, links: Sequence[Link]) -> Bools:
    """[from, to]: do one or more links lead there? This is Warshall's algorithm."""
    reaches = np.zeros((count, count), np.bool_)
    for link in links:
        reaches[link] = True
    for via in range(count):
        reaches |= np.outer(reaches[:, via], reaches[via])
    return reaches


def places(count: int, arrows: Sequence[Link], others: Sequence[Link]) -> Floats:
    """The (column, row) of each box. The arrows decide the columns, and the other links only want room."""
    links = np.array(sorted({tuple(sorted(link)) for link in (*arrows, *others)}), np.int64).reshape(-1, 2)
    if count > 3 and all(0 in link for link in links):  # A star, with the first box as its hub.
        return np.vstack(((0, 0), _in_a_ring(count - 1)))
    ring = _untangled(_in_a_ring(count), np.minimum(np.arange(count), 1), links)
    if count > 3 and len(links) > _DENSE * math.comb(count, 2):  # Only a ring has room for them all.
        return ring
    depths = _depths_of_components(count, arrows), _distances_from_first(count, arrows)
    by_stage, by_distance = (_untangled(_in_columns(depth), depth, links) for depth in depths)
    other = min(by_distance, ring, key=lambda points: _tangle(points, links))
    # Stages mean something to the reader, so they are worth some more tangle.
    return by_stage if _tangle(by_stage, links) <= _WORTH_OF_STAGES * _tangle(other, links) else other


def _depths_of_components(count: int, arrows: Sequence[Link]) -> Ints:
    """The most arrows with no way back that lead to each box, as when a budget is spent."""
    reaches, depths = reachable(count, arrows), np.zeros(count, np.int64)
    for _ in range(count):
        for tail, head in arrows:
            depths[head] = max(depths[head], depths[tail] + (not reaches[head, tail]))
    return depths


def _distances_from_first(count: int, arrows: Sequence[Link]) -> Ints:
    distances = np.minimum(np.arange(count), 1) * count
    for _ in range(count):
        for tail, head in arrows:
            distances[head] = min(distances[head], distances[tail] + 1)
    return np.unique(distances, return_inverse=True)[1]


def _in_columns(depths: Ints) -> Floats:
    """A column for each depth. Every other band runs backwards, so that neighbours stay together."""
    heights = np.bincount(depths)
    ranks = np.array([np.sum(depths[:box] == depth) for box, depth in enumerate(depths)])
    bands, columns = np.divmod(depths, math.ceil(len(heights) / math.ceil(len(heights) / _MOST_COLUMNS)))
    rows = ranks - (heights[depths] - 1) / 2 + bands * heights.max()
    return np.column_stack((np.where(bands % 2, columns.max() - columns, columns), rows))


def _in_a_ring(count: int) -> Floats:
    angles = np.arange(count) * 2 * np.pi / count
    radius = max(0.75 / math.sin(math.pi / max(count, 2)), 1.2)  # There is room between them, and for a hub.
    points: Floats = -radius * np.column_stack((np.cos(angles), np.sin(angles)))
    return points


def _untangled(points: Floats, groups: Ints, links: Ints) -> Floats:
    """Swap boxes of one group for as long as that helps."""
    pairs = [pair for pair in combinations(range(len(points)), 2) if groups[pair[0]] == groups[pair[1]]]
    least, has_improved = _tangle(points, links), True
    while has_improved:
        has_improved = False
        for one, other in pairs:
            swapped = points.copy()
            swapped[[one, other]] = points[[other, one]]
            if (tangle := _tangle(swapped, links)) < least:
                points, least, has_improved = swapped, tangle, True
    return points


def _tangle(points: Floats, links: Ints) -> float:
    """The length of the links if they were straight, and more for each that crosses a link or a box."""
    tails, spans = points[links[:, 0]], points[links[:, 1]] - points[links[:, 0]]
    lengths = np.hypot(*spans.T)[:, None]
    offsets = points - tails[:, None]  # [link, box]
    along = (offsets * spans[:, None]).sum(axis=2) / lengths
    aside = ((offsets[..., ::-1] * (1, -1) * spans[:, None]).sum(axis=2) / lengths).round(6)
    is_through = (abs(aside) < 0.25) & (along > 0.1) & (along < lengths - 0.1)
    straddles = aside[:, links[:, 0]] * aside[:, links[:, 1]] < 0
    crossings = (straddles & straddles.T).sum() / 2
    return round(
        float(lengths.sum() + _CROSSING * crossings + _THROUGH_BOXES * is_through.any(axis=1).sum()), 6
    )


def curves(centres: Floats, sizes: Floats, arrows: Sequence[Link], label_sizes: Floats) -> list[Curve]:
    """A curve for each arrow, among boxes of these centres and sizes."""
    chosen: dict[int, Curve] = {}
    for index in [*range(len(arrows))] * 2:  # The second time, each can see all the others.
        chosen.pop(index, None)
        drawn = np.concatenate([np.empty((0, 2)), *(curve.points for curve in chosen.values())])
        labels = np.array([curve.label_at for curve in chosen.values()]).reshape(-1, 2)
        taken = np.concatenate((centres, labels)), np.concatenate((sizes, label_sizes[list(chosen)]))
        (tail, head), size, options = arrows[index], label_sizes[index], []
        # Two arrows between the same boxes keep to their own sides.
        for bend in _BENDS[_BENDS > 0] if (head, tail) in arrows else _BENDS:
            points = _arc(centres[[tail, head]], sizes[[tail, head]], bend)
            spots = points[(_LABEL_PLACES * len(points)).astype(int)]
            through = np.asarray(_within(points, *taken).any(axis=0))
            costs = (
                _PER_INCH_OF_BEND * abs(bend)
                + _OFF_CENTRE * abs(_LABEL_PLACES - 0.5)
                + _HIDING * through[: len(centres)].sum()
                + _HIDING * _within(spots, taken[0], taken[1] + size + 2 * _MARGIN).sum(axis=1)
                + _UNDER_A_LABEL * through[len(centres) :].sum()
                + _UNDER_A_LABEL * _within(drawn, spots, size).any(axis=0)
            )
            options.append((costs.min(), Curve(points, spots[costs.argmin()])))
        chosen[index] = min(options, key=lambda option: option[0])[1]
    return [chosen[index] for index in range(len(arrows))]


def clear_arc(centres: Floats, sizes: Floats, link: Link) -> Floats:
    """The straightest line between two boxes that misses the others."""
    arcs = (_arc(centres[list(link)], sizes[list(link)], bend) for bend in _BENDS)
    return min(arcs, key=lambda points: _within(points, centres, sizes).any(axis=0).sum())


def _arc(ends: Floats, sizes: Floats, bend: float) -> Floats:
    """The part outside two boxes of a parabola between their centres, which swings `bend` to its left."""
    span, shares = ends[1] - ends[0], np.linspace(0, 1, _POINTS)[:, None]
    left = span[::-1] * (1, -1) / np.hypot(*span)
    points: Floats = ends[0] + shares * span + 4 * shares * (1 - shares) * bend * left
    outside: Floats = points[~_within(points, ends, sizes + _MARGIN).any(axis=1)]
    return outside


def _within(points: Floats, centres: Floats, sizes: Floats) -> Bools:
    """[point, rectangle]"""
    return np.asarray((abs(points[:, None] - centres) < sizes / 2).all(axis=2))
