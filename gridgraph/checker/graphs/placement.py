"""Nothing can be replayed unless a graph's nodes are on the cells that they seem to be."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from gridgraph.checker.graphs.built import named
from gridgraph.checker.graphs.fault import Fault, any_of
from gridgraph.checker.graphs.replay import Replay
from gridgraph.checker.inputs.maker import Maker
from gridgraph.problems import Case

_PROBES = 60
_SIDE = 5  # Of the maps that show whether rows and columns are swapped.
_MARGIN = 3  # So many times as many routes must be allowed only if they are.


def misplaced_end(failure: Replay, probes: Iterable[Replay]) -> Fault | None:
    for replay in (failure, *probes):
        graph = replay.graph
        ends = [("source", graph.source, "start", [replay.start])]
        ends += [("target", graph.best.node, "goal", replay.goals)] if graph.best else []
        for role, node, place, cells in ends:
            if (cell := replay.cells[node]) and cell not in cells:
                the = "The" if replay is failure else "On another map, the"
                advice = (
                    f"{the} {role} {named(node)} is on the cell {cell}, and the {place} is "
                    f"{any_of(list(map(str, cells)))}. If that is not the node's cell, pass a "
                    "position= that gives its cell, or None if it has none."
                )
                return Fault("wrong-ends", advice)
    return None


def swapped_axes(maker: Maker, replays_of: Callable[[Iterable[Case]], Iterator[Replay]]) -> Fault | None:
    """Nodes named (x, y) have the right ends if those are the corners of a square."""
    if not maker.problem.square:
        return None
    votes, shape = Counter[int](), maker.fit(_SIDE, _SIDE)
    cases = (maker.around_last_route(maker.furnish(maker.random_walls(shape)))[0] for _ in range(_PROBES))
    for replay in replays_of(cases):
        if walk := replay.own_walk:
            swapped = [(*cell[:-2], cell[-1], cell[-2]) for cell in walk.cells]
            if swapped[0] == replay.start and swapped[-1] in replay.goals:
                as_is, if_swapped = (bool(replay.by_rule(cells)[-1]) for cells in (walk.cells, swapped))
                votes[if_swapped - as_is] += 1
    if votes[1] >= _MARGIN * (votes[-1] + 2):
        advice = "The nodes seem to be (col, row). Pass a position= that gives (row, col), to see the edge."
        return Fault(None, advice)
    return None
