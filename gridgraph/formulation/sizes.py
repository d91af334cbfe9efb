"""Size: how large a rule's state graph is on a map of some shape."""

from __future__ import annotations

import math
from collections.abc import Sequence
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from gridgraph.errors import InputError, brief
from gridgraph.graph.base import networkx_bytes, scipy_bytes
from gridgraph.machines.machine import Machine


class Size(NamedTuple):
    """The edges and the bytes are the most that any map of the shape can have, portals aside."""

    states: int
    nodes: int
    edges: int
    bytes: int  # As a scipy matrix.
    networkx_bytes: int

    @classmethod
    def of(cls, machine: Machine, classes: Sequence[int], shape: tuple[int, ...]) -> Size:
        """With one state for each class. `classes` numbers them from 0, for each of the machine's states."""
        cells, states = math.prod(shape), max(classes) + 1
        most_moves = np.zeros((states, len(machine.cells)), np.int64)
        np.maximum.at(most_moves, classes, machine.most_moves)  # A class can be wherever a member can.
        nodes, edges = cells * states, cells * int(most_moves.sum(axis=0).max())
        return cls(states, nodes, edges, scipy_bytes(nodes, edges), networkx_bytes(nodes, edges))


def checked_shape(shape: Any) -> tuple[int, ...]:
    sides = tuple(shape) if isinstance(shape, tuple | list) else ()
    if len(sides) not in (2, 3) or not all(
        isinstance(side, Integral) and 0 < int(side) < 2**63 for side in sides
    ):
        raise InputError(
            f"a shape is two or three whole numbers from 1, such as (100, 100), not {brief(shape)}"
        )
    return tuple(map(int, sides))
