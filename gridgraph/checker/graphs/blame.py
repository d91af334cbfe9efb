"""Find the edge that makes a graph's distance wrong.

If the distance is too low, the rule replays the graph's route, and an edge is extra or too light. If it is
too high, the graph replays a right route, and an edge is missing or too heavy.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from gridgraph.checker.graphs.built import named
from gridgraph.checker.graphs.costs import Mismatch, first_mismatch, reached_on_time, span_of
from gridgraph.checker.graphs.fault import Fault, any_of, cost_in_words, doubt_about_state, the_edge
from gridgraph.checker.graphs.placement import misplaced_end, swapped_axes
from gridgraph.checker.graphs.replay import Reached, Replay, Stops, Walk, first_gap, is_less, is_same
from gridgraph.checker.inputs.maker import Maker
from gridgraph.checker.trial import Trial, make_trial, valid_trials
from gridgraph.draw.names import state_titles
from gridgraph.grid import Position
from gridgraph.problems import Case
from gridgraph.rule import Cost

_PROBES, _MOST_VARIANTS, _MOST_VALUES = 60, 200, 12


_UNKNOWN = Fault(None, "")


class Inquiry:
    """`replay_of` builds the graph of any trial. It gives None if `build` fails there."""

    def __init__(self, failure: Replay, replay_of: Callable[[Trial], Replay | None], seed: int) -> None:
        self.failure, self.replay_of, self.problem = failure, replay_of, failure.trial.problem
        self.maker = Maker(self.problem, seed)
        self.probes = list(self._replays(self.maker.random_case(2, 5) for _ in range(_PROBES)))

    def fault(self) -> Fault:
        failure, walk = self.failure, self.failure.own_walk
        if doubt := misplaced_end(failure, self.probes) or swapped_axes(self.maker, self._replays):
            return doubt
        right = self.problem.route(failure.trial.case)
        if right is None or (walk and walk.costs[-1] < right.cost):
            assert walk is not None
            return self._too_low(walk)._replace(path=walk.cells)
        return self._too_high([cell for cell, _ in itertools.groupby(map(tuple, right.path.tolist()))])

    def _replays(self, cases: Iterable[Case]) -> Iterator[Replay]:
        return filter(None, map(self.replay_of, valid_trials(self.problem, cases)))

    # The distance is too low.

    def _too_low(self, walk: Walk) -> Fault:
        stops = self.failure.by_rule(walk.cells, walk)
        gap, mismatch = first_gap(stops), first_mismatch(walk, stops)
        if fault := self._unchanged_state(walk, stops, mismatch.stop if mismatch else gap):
            return fault
        if mismatch and (gap is None or (mismatch.stop < gap and self._weighs_move_by_move())):
            on_time = reached_on_time(walk, stops, mismatch.stop)
            if mismatch.stop == 0 or self._can_go_on(on_time, walk, mismatch.stop):
                return self._wrong_weight(walk, stops, mismatch)
            return self._extra(walk, on_time, mismatch.stop)  # It takes a wait or a dearer state.
        if gap is None:  # The rule's cost is past the problem's limit only by rounding.
            return _UNKNOWN
        if twin := self._earlier_stop(walk.cells, gap, stops):
            stop, other_states = twin
            edge, ends = self._edge(walk, *span_of(walk, stop))
            advice = (
                f"{the_edge(edge)} should not be there. After it the traveller is on {walk.cells[stop]}"
                f"{self._states(stops[stop])}. But on a like map that node is reached too{other_states}, "
                "and the graph goes on from it as it should there."
            )
            return Fault("extra-edge", advice, edge, ends)
        return self._extra(walk, stops[gap - 1], gap)

    def _can_go_on(self, reached: list[Reached], walk: Walk, stop: int) -> bool:
        walker = self.failure.walker
        if stop == len(walk.cells):
            return any(walker.accepts(each.node[1]) for each in reached)
        return any(walker.steps(each.node, each.cost, walk.cells[stop]) for each in reached)

    def _extra(self, walk: Walk, before: list[Reached], stop: int) -> Fault:
        here, states = walk.cells[stop - 1], self._states(before)
        doubt = doubt_about_state(walk.nodes[walk.departures[stop - 1]], states, stop)
        if stop < len(walk.cells):
            reason = self.failure.walker.obstacle(before[0].node, walk.cells[stop])
            refusal = f"The rule refuses the move from {here} to {walk.cells[stop]}{states}: {reason}.{doubt}"
            edge, ends = self._edge(walk, *span_of(walk, stop))
        else:
            refusal = f"The rule does not let a route end on {here}{states}.{doubt}"
            edge, ends = tuple(walk.nodes[-2:]), (here, here)
            if self.failure.cells[walk.nodes[-1]] or len(edge) == 1:
                return Fault(
                    "extra-target", f"{named(edge[-1])} should not be a target. {refusal}", None, ends
                )
        return Fault("extra-edge", f"{the_edge(edge)} should not be there. {refusal}", edge, ends)

    # The distance is too high.

    def _too_high(self, cells: list[Position]) -> Fault:
        stops, right = self.failure.by_graph(cells), self.failure.by_rule(cells)
        if not right[-1]:  # It has more states than a replay keeps.
            return _UNKNOWN
        if (gap := first_gap(stops)) is None:
            walk = self.failure.walk([(node, cost) for node, _, cost in stops[-1][0].way()[:-1]])
            replayed = self.failure.by_rule(walk.cells, walk)
            if (mismatch := first_mismatch(walk, replayed)) and mismatch.first < mismatch.last:
                fault = self._unchanged_state(walk, replayed, mismatch.stop)
                return (
                    fault._replace(path=walk.cells) if fault else self._wrong_weight(walk, replayed, mismatch)
                )
            # Each edge is one of the rule's, so the graph lacks a cheaper one beside them.
            gap = 1 + max(
                stop
                for stop, reached in enumerate(stops[:-1])
                if reached and not is_less(right[stop][0].cost, reached[0].cost)
            )
            if gap == len(cells):
                return self._wrong_weight(walk, right, Mismatch(0, len(walk.nodes) - 1, gap))
            return self._missing(
                cells, stops, right, gap, f" at a total cost of {cost_in_words(right[gap][0].cost)}"
            )
        if twin := self._earlier_stop(cells, gap, right):
            stop, other_states = twin
            fault = self._missing(cells, stops, right, stop, self._states(right[stop]))
            advice = (
                f" The graph does get to {any_of([named(each.node) for each in stops[stop]])}. But on a like "
                f"map that is reached too{other_states}, and the graph goes on from it as it should there."
            )
            return fault._replace(advice=fault.advice + advice)
        return self._missing(cells, stops, right, gap)

    def _missing(self, cells: list[Position], stops: Stops, right: Stops, stop: int, how: str = "") -> Fault:
        graph, places, here = self.failure.graph, self.failure.cells, cells[stop - 1]
        stay = [(node, cost) for node, at, cost in right[-1][0].way() if at == stop - 1]
        can_wait = not all(each.is_arrival for each in right[stop - 1])
        tail, waited = self._last_node(stops[stop - 1], [cost for _, cost in stay], can_wait)
        states = self._titles([stay[waited][0][1]])
        doubt = doubt_about_state(tail, states, stop) if not how else ""
        if waited < len(stay) - 1:
            advice = f"No edge from {named(tail)} stands for a wait on {here}, which the rule allows{states}."
            return Fault("missing-edge", advice + doubt, (tail, None), (here, here))
        if stop == len(cells):
            allowed = f"The rule lets a route end on {here}{states}.{doubt}"
            sinks = [target for target in graph.targets if target in places and places[target] is None]
            if not sinks:
                return Fault(
                    "missing-target", f"{named(tail)} should be a target. {allowed}", None, (here, here)
                )
            advice = f"No edge leads from {named(tail)} to {named(sinks[0])}. {allowed}"
            return Fault("missing-edge", advice, (tail, sinks[0]), (here, here))
        others = [each.node for each in stops[stop - 1] if each.node != tail and places[each.node]]
        nor = f", nor from {any_of(list(map(named, others)))}" if others else ""
        advice = (
            f"No edge leads to a node on {cells[stop]}{how} from {named(tail)}{nor}. The rule allows that "
            f"move from {here}{states}."
        )
        if graph.is_matrix and right[stop][0].cost == stay[-1][1]:
            advice += " It is free, and scipy loses a zero in LIL and DOK, in a sum and from a dense array."
        elif graph.is_matrix and graph.is_one_way():
            advice += " No edge has one back, and a matrix is read as directed."
        return Fault("missing-edge", advice + doubt, (tail, None), (here, cells[stop]))

    def _last_node(self, reached: list[Reached], costs: list[Cost], can_wait: bool) -> tuple[Any, int]:
        """The node that gets furthest at a stop, where the rule's route arrives and waits at these costs.

        It comes with the number of those waits that the graph makes.
        """
        graph, places = self.failure.graph, self.failure.cells
        reached = [each for each in reached if places[each.node]] or reached
        for waits in range(len(costs) - 1, 0, -1):
            if matches := [each.node for each in reached if is_same(each.cost, costs[waits])]:
                return matches[-1], waits
        node = reached[0].node
        heads = list(graph.exits[node])
        is_entrance = (
            len(heads) == 1 and places[heads[0]] == places[node] and node not in graph.exits[heads[0]]
        )
        return heads[0] if is_entrance and (not can_wait or reached[0].cost < costs[0]) else node, 0

    # Either way.

    def _wrong_weight(self, walk: Walk, stops: Stops, mismatch: Mismatch) -> Fault:
        first, last, stop = mismatch
        if not self._weighs_move_by_move() and stops[-1]:
            first, last, stop = 0, len(walk.nodes) - 1, len(walk.cells)
        totals = [each.cost for each in stops[stop] if each.is_arrival]
        weight = walk.costs[last] - walk.costs[first]
        wanted = any_of(
            [cost_in_words(total - walk.costs[first]) for total in totals if total >= walk.costs[first]]
            or ["less"]
        )
        edge, ends = self._edge(walk, first, last, is_heavy=walk.costs[last] > totals[0])
        verb = "weighs" if len(edge) == 2 else "weigh in all"
        states = self._states(stops[stop - 1]) if first and stop else ""
        advice = (
            f"{the_edge(edge)} {verb} {cost_in_words(weight)}, and by the rule that costs {wanted}{states}."
        )
        advice += doubt_about_state(walk.nodes[first], states, stop)
        if self.failure.graph.is_matrix:
            for tail, head in itertools.pairwise(edge):
                if (entries := self.failure.graph.entries(tail, head)) > 1:
                    advice += (
                        f" The matrix has {entries} entries for {named(tail, head)}, and scipy adds them up."
                    )
        return Fault("wrong-weight", advice, edge, ends)

    def _weighs_move_by_move(self) -> bool:
        """A graph can be right in total and not in each edge, as when it charges for a cell on leaving it."""
        for replay in self.probes:
            if walk := replay.own_walk:
                stops = replay.by_rule(walk.cells, walk)
                if stops[-1] and is_same(stops[-1][0].cost, walk.costs[-1]) and first_mismatch(walk, stops):
                    return False
        return True

    def _unchanged_state(self, walk: Walk, stops: Stops, shows_at: int | None) -> Fault | None:
        """An edge that keeps its node's state where the rule changes it, if that explains what follows."""
        graph = self.failure.graph
        if shows_at is None or graph.position or len(set(map(graph.state_of, graph.exits))) < 2:
            return None
        for stop in range(min(shows_at, len(walk.cells)) - 1, 0, -1):
            first, last = span_of(walk, stop)
            if graph.state_of(walk.nodes[first]) != graph.state_of(walk.nodes[last]):
                continue
            if (old := stops[stop - 1][0].node[1]) in _states_of(stops[stop]):
                continue
            as_if = self.failure.by_rule(walk.cells[stop:], begun=(old, walk.costs[last]))[shows_at - stop]
            cost = walk.costs[-1 if shows_at == len(walk.cells) else span_of(walk, shows_at)[1]]
            if any(each.is_arrival and is_same(each.cost, cost) for each in as_if):
                edge, ends = self._edge(walk, first, last)
                advice = (
                    f"{the_edge(edge)} should lead to another node. That move changes the state, and ends "
                    f"on {walk.cells[stop]}{self._states(stops[stop])}. The graph goes on as if it had not."
                )
                return Fault("extra-edge", advice, edge, ends)
        return None

    def _earlier_stop(self, cells: list[Position], gap: int, by_rule: Stops) -> tuple[int, str] | None:
        """An edge into the wrong layer shows only later, at an edge that is right for that layer.

        So change one cell on the way. If the graph then comes to the same nodes, and the rule now agrees with
        what it does next, those nodes stand for another state. The fault is where the two ways join.
        """
        failure = self.failure
        nodes = [{each.node for each in reached} for reached in failure.by_graph(cells)]
        for changed, variant in itertools.islice(self._variants(cells, gap), _MOST_VARIANTS):
            if variant is None or (self._has_numbered_nodes() and variant.cells != failure.cells):
                continue  # A number may name another node there.
            theirs = [{each.node for each in reached} for reached in variant.by_graph(cells)]
            if theirs[gap - 1] != nodes[gap - 1] or bool(theirs[gap]) != bool(nodes[gap]):
                continue
            stops = variant.by_rule(cells)
            if not stops[gap - 1] or bool(stops[gap]) != bool(nodes[gap]):
                continue
            if _states_of(stops[gap - 1]) == _states_of(by_rule[gap - 1]):
                continue  # The change concerns the move itself, as when it takes a portal away.
            stop = next(stop for stop in range(changed, gap) if theirs[stop:gap] == nodes[stop:gap])
            before, after = map(_states_of, by_rule[stop - 1 : stop + 1])
            if nodes[stop - 1] and nodes[stop] and (stop > changed or before != after or not nodes[gap]):
                return stop, self._states(stops[stop])
        return None

    def _has_numbered_nodes(self) -> bool:
        return not any(isinstance(node, tuple) for node in self.failure.cells)

    def _variants(self, cells: list[Position], gap: int) -> Iterator[tuple[int, Replay | None]]:
        """The map with another symbol at one of the stops before `gap`, and which that is."""
        problem, case = self.problem, self.failure.trial.case
        numbers = problem.value_range(case.grid.shape)[:_MOST_VALUES] if problem.values else ()
        for code, stop in itertools.product(numbers or problem.alphabet.encode(), range(gap - 1, 0, -1)):
            changed = case.cells
            if changed[cells[stop]] != code and cells[stop] not in cells[gap : gap + 1]:
                changed[cells[stop]] = code
                trial = make_trial(problem, problem.redrawn(case, changed))
                if trial and problem.ends(trial.case)[0] == self.failure.start:
                    yield stop, self.replay_of(trial)

    def _edge(
        self, walk: Walk, first: int, last: int, is_heavy: bool = False
    ) -> tuple[tuple[Any, ...], tuple[Position, Position]]:
        """The nodes between two indices, less edges that cannot be at fault, and the cells at their ends."""

        def cell_at(index: int) -> Position:
            return walk.cells[sum(arrival <= index for arrival in walk.arrivals) - 1]

        def is_blameless(tail: int) -> bool:
            has_cells = all(self.failure.cells[node] for node in walk.nodes[tail : tail + 2])
            only_joins = (
                not has_cells and cell_at(tail) == cell_at(tail + 1) and tail in (0, len(walk.nodes) - 2)
            )
            return walk.costs[tail] == walk.costs[tail + 1] and (is_heavy or only_joins)

        while last - first > 1 and is_blameless(first):
            first += 1
        while last - first > 1 and is_blameless(last - 1):
            last -= 1
        return tuple(walk.nodes[first : last + 1]), (cell_at(first), cell_at(last))

    def _states(self, reached: list[Reached]) -> str:
        states = list(dict.fromkeys(each.node[1] for each in reached if each.is_arrival))
        return self._titles(states or [reached[0].node[1]])

    def _titles(self, states: list[Any]) -> str:
        titles = list(filter(None, state_titles(self.failure.walker.rule, states)))
        return f" (state: {any_of([title.removeprefix('state ') for title in titles])})" if titles else ""


def _states_of(reached: list[Reached]) -> set[Any]:
    return {each.node[1] for each in reached if each.is_arrival}
