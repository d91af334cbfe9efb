"""The chooser: which kernels to try for a question, and in what order. thresholds.py has its numbers."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from gridgraph._util import limits
from gridgraph.engines.native import thresholds
from gridgraph.engines.native.buckets import BucketKernel
from gridgraph.engines.native.general import GeneralKernel
from gridgraph.engines.native.kernel import Kernel, Question
from gridgraph.engines.native.labels import LabelKernel
from gridgraph.engines.native.octile import JumpKernel
from gridgraph.engines.native.walls import DetourKernel, FloodKernel, FrontierKernel, wall_budget
from gridgraph.engines.query import MachineQuery
from gridgraph.machines.machine import Machine


def kernels_for(query: MachineQuery, question: Question) -> Iterator[type[Kernel]]:
    """The kernels that can answer and are likely to be fast, from the most specialised on."""
    for kernel, is_worth_trying in KERNELS.items():
        if kernel.takes(query, question) and is_worth_trying(query, question):
            yield kernel


def _always(query: MachineQuery, question: Question) -> bool:
    return True


def _detour_pays(query: MachineQuery, question: Question) -> bool:
    if question == "field":
        # Its work grows with the starts and ignores a limit. The frontier kernel's grows with the budget.
        most_starts = thresholds.FEW_DETOUR_FIELDS + wall_budget(query.prepared)
        is_quick = query.limit is None and len(query.starts) <= most_starts
    else:
        is_quick = query.is_one_pair or query.grid.codes.size > thresholds.SMALL_GRID
    return is_quick or not FrontierKernel.takes(query, question)


def _jumps_pay(query: MachineQuery, question: Question) -> bool:
    """The packed map is kept for later calls, so only a huge one needs a long way to pay for it."""
    cells, cols = query.grid.codes.size, query.grid.shape[1]
    if cells <= thresholds.QUICK_TO_PACK:
        return True
    count = len(query.starts) if question == "pairs" else 1
    pairs = zip(query.starts[:count].tolist(), query.goals[:count].tolist(), strict=True)
    area = sum(math.dist(divmod(start, cols), divmod(goal, cols)) ** 2 for start, goal in pairs)
    return area * thresholds.CELLS_PACKED_PER_SEARCHED >= cells


def _general_pays(query: MachineQuery, question: Question) -> bool:
    prepared, machine = query.prepared, query.prepared.machine
    if question == "pairs" and query.grid.codes.size > thresholds.FEW_CELLS_TO_AIM:
        return False
    if question in ("pairs", "stack"):
        return machine.budget is None or _is_small_in_layers(machine, machine.budget.k)
    if _labels_save_nothing(query, question):
        return len(machine.costs) <= thresholds.MOST_COSTS
    most_layers = thresholds.MOST_LAYERS_IN_FIELD if question == "field" else thresholds.MOST_LAYERS
    if question != "field" and machine.derived(_buys_distance):
        most_layers = thresholds.MOST_STATES
    return prepared.budget <= most_layers and _is_small_in_layers(machine, prepared.budget)


def _labels_save_nothing(query: MachineQuery, question: Question) -> bool:
    """Labels spare a search the layers of a budget, unless the question is about every layer."""
    return not query.prepared.needs_layers or question in ("state_fields", "cost_to_go", "curve")


def _buys_distance(machine: Machine) -> bool:
    """Do the longest moves always spend, as jumps do? Only in layers does the heuristic see what is left."""
    lengths = np.array([move.length for move in machine.moves])
    can_be_free = (machine.allowed & (machine.spends == 0)).any(axis=(0, 1, 3))
    return bool(can_be_free.any() and lengths[can_be_free].max() < lengths.max())


def _is_small_in_layers(machine: Machine, budget: int) -> bool:
    layers = budget + 1
    has_few_states = layers * len(machine.states) <= thresholds.MOST_STATES
    return has_few_states and layers * machine.next_state.size <= limits.MAX_TABLE_ENTRIES


# Each kernel, and the test of whether it is worth trying. The last never gives up, but has no curve.
KERNELS: dict[type[Kernel], Callable[[MachineQuery, Question], bool]] = {
    DetourKernel: _detour_pays,
    FrontierKernel: _always,
    FloodKernel: _always,
    JumpKernel: _jumps_pay,
    GeneralKernel: _general_pays,
    BucketKernel: _labels_save_nothing,
    LabelKernel: _always,
}


def one_field_pays(query: MachineQuery) -> bool:
    """Would a search for each of these pairs, which share an end, take longer than one of the whole grid?"""
    grid = query.grid
    starts, goals = (np.array(np.unravel_index(ends, grid.shape)) for ends in (query.starts, query.goals))
    # A search that does not aim covers about the box around its start that reaches to the goal.
    sides = np.minimum(2 * abs(starts - goals).max(axis=0), np.array(grid.shape)[:, None])
    share = thresholds.AIMED_SHARE if query.prepared.is_flat else 1
    work = (thresholds.PAIR_SETUP + share * sides.prod(axis=0)).sum()
    return bool(work >= grid.codes.size + thresholds.FIELD_SETUP)
