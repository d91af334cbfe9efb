"""Numbers that a budget adds up. A machine sees only kinds of cell, so each amount makes a kind."""

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import Ints
from gridgraph.errors import InputError, brief
from gridgraph.grid import Grid
from gridgraph.grid.kinds import split_by_numbers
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
    kinds, coarse, amounts = split_by_numbers(grid.kinds, len(grid.legend.symbols), amounts_of(grid, name))
    advice = f"round {brief(name)} to fewer values"
    limits.require_at_most(len(coarse), limits.MAX_SYMBOLS, "combinations of symbols and amounts", advice)
    return grid._with_kinds(kinds, grid.legend.of_kinds(coarse.tolist()).with_mask(name, amounts.tolist()))
