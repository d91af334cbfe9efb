"""Numbers that a budget adds up. A machine sees only kinds of cell, so each amount makes a kind."""

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import Ints
from gridgraph.errors import InputError, brief
from gridgraph.grid import Grid
from gridgraph.grid.places import position_of
from gridgraph.rule import Rule, numbers_counted_in


def with_amounts(grid: Grid, rule: Rule) -> Grid:
    """An equal grid whose cells have, as they would a mask, each array of numbers that the rule counts."""
    if grid.legend.numbers:
        for name in numbers_counted_in(rule, grid.legend):
            if name not in dict(grid.legend.masks):
                grid = grid.derived(_split_by_amount, name)
    return grid


def amounts_of(grid: Grid, name: str) -> Ints:
    """The numbers, if all are whole and none is negative. A wall with no such number has 0, as in a mask."""
    values = grid.data[name]
    with np.errstate(invalid="ignore"):
        is_amount = (values >= 0) & (values <= limits.MAX_AMOUNT) & (values % 1 == 0)
    if len(wrong := np.flatnonzero(~is_amount & ~grid.walls)):
        raise InputError(
            f"a budget adds up whole numbers from 0 to {limits.MAX_AMOUNT:,}, and {brief(name)} has "
            f"{values.item(wrong[0])} at {position_of(grid.shape, wrong.item(0))}; scale it, and round it"
        )
    return np.where(is_amount, values, 0).astype(np.int64)


def _split_by_amount(grid: Grid, name: str) -> Grid:
    amounts = amounts_of(grid, name)
    span = int(amounts.max()) + 1
    pairs = grid.kinds * np.int64(span) + amounts
    if span * len(grid.legend.symbols) <= pairs.size:  # Counting is faster than sorting.
        is_present = np.bincount(pairs.reshape(-1)) > 0
        present, kinds = np.flatnonzero(is_present), (is_present.cumsum() - 1)[pairs]
    else:
        present, kinds = np.unique(pairs, return_inverse=True)
    advice = f"round {brief(name)} to fewer values"
    limits.require_at_most(len(present), limits.MAX_SYMBOLS, "combinations of symbols and amounts", advice)
    coarse, values = np.divmod(present, span)
    legend = grid.legend.of_kinds(coarse.tolist())
    legend = legend._replace(masks=tuple(sorted((*legend.masks, (name, tuple(values.tolist()))))))
    return grid._with_kinds(kinds.reshape(grid.shape).astype(np.min_scalar_type(len(present) - 1)), legend)
