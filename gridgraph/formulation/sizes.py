"""Size: how large a rule's state graph is on a map of some shape."""

from __future__ import annotations

import math
from numbers import Integral
from typing import Any, NamedTuple

from gridgraph._util.arrays import Ints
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
    def of(cls, machine: Machine, kept: Ints, shape: tuple[int, ...]) -> Size:
        """With only these of the machine's states."""
        cells = math.prod(shape)
        nodes, edges = cells * len(kept), cells * int(machine.most_moves[kept].sum(axis=0).max())
        return cls(len(kept), nodes, edges, scipy_bytes(nodes, edges), networkx_bytes(nodes, edges))


def checked_shape(shape: Any) -> tuple[int, ...]:
    sides = tuple(shape) if isinstance(shape, tuple | list) else ()
    if len(sides) not in (2, 3) or not all(
        isinstance(side, Integral) and 0 < int(side) < 2**63 for side in sides
    ):
        raise InputError(
            f"a shape is two or three whole numbers from 1, such as (100, 100), not {brief(shape)}"
        )
    return tuple(map(int, sides))
