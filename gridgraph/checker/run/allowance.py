"""Default limits. They grow with the language and the input, so that a textbook solver never meets them."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gridgraph.checker.trial import SMALL_CELLS
from gridgraph.checker.verdicts import MEGABYTE, Limits
from gridgraph.engines.query import query_for
from gridgraph.move import FOUR
from gridgraph.problems import Case, Problem
from gridgraph.rule import defines

_UNKNOWN_STATES = 4  # For each cell, where a function gives the answer: a few searches, or a few poses.
# How a compiled program begins: on Linux, on macOS in two forms, and on Windows.
_COMPILED = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ")


class Allowance(NamedTuple):
    """What a kind of language gets on top of a problem's own limits: several times what it should need."""

    start_seconds: float
    start_megabytes: int
    slowness: int  # Multiplies the problem's time limit, on all but small inputs.
    seconds_per_edge: float
    bytes_per_node: int
    effort: int  # Multiplies the number of small inputs: the quicker a start, the more of them.

    def limits(self, problem: Problem, *cases: Case) -> Limits:
        """The limits for an input that holds these cases. Their times add up, and their memory is reused."""
        sizes = [_graph_size(problem, case) for case in cases]
        nodes, edges = max(nodes for nodes, _ in sizes), sum(edges for _, edges in sizes)
        base = problem.seconds * (self.slowness if sum(case.size for case in cases) > SMALL_CELLS else 1)
        return Limits(
            base + self.start_seconds + edges * self.seconds_per_edge,
            problem.megabytes + self.start_megabytes + nodes * self.bytes_per_node / MEGABYTE,
        )


def _graph_size(problem: Problem, case: Case) -> tuple[int, int]:
    """The nodes and edges that a solver may have to go through."""
    if problem.rule is None:
        nodes = case.size * _UNKNOWN_STATES
        return nodes, nodes * len(FOUR)
    rule = problem.rule_for(case)
    if not defines(rule, "successors"):
        table = problem.table_for(case)
        nodes = case.size * len(table.states)
        return nodes, nodes * len(table.moves)
    # The states may never end. So count a plain walk over the map, and what costs no more than the answer.
    nodes, edges = case.size, case.size * len(FOUR)
    if question := problem.question(case):
        reached = query_for(case.grid, rule, *question).graph
        return nodes + reached.node_count, edges + reached.edge_count
    return nodes, edges


NATIVE = Allowance(
    start_seconds=0, start_megabytes=0, slowness=1, seconds_per_edge=1.5e-7, bytes_per_node=64, effort=8
)
VIRTUAL_MACHINE = Allowance(
    start_seconds=1, start_megabytes=256, slowness=3, seconds_per_edge=6e-7, bytes_per_node=160, effort=1
)
INTERPRETED = Allowance(
    start_seconds=1, start_megabytes=128, slowness=5, seconds_per_edge=2.5e-6, bytes_per_node=300, effort=2
)


def allowance_of(command: Sequence[str]) -> Allowance:
    """The allowance for a command that the user gave. An unknown language gets the most generous."""
    if Path(command[0]).stem.lower() in ("java", "node"):
        return VIRTUAL_MACHINE
    if len(command) == 1 and (program := shutil.which(command[0])):
        with suppress(OSError), open(program, "rb") as file:
            if file.read(4).startswith(_COMPILED):
                return NATIVE
    return INTERPRETED
