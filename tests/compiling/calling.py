"""Call a rule's machine code at one node, and its Python methods at the same node."""

import ctypes
import math
import warnings

import numpy as np

import gridgraph as gg
from gridgraph.jit import program_for

FAILED, NO_ROOM, INTERRUPTED = -1, -2, -3
POLL = ctypes.CFUNCTYPE(ctypes.c_int)
WORD, POINTER = ctypes.c_int64, ctypes.c_void_p
SUCCESSORS = ctypes.CFUNCTYPE(WORD, POINTER, WORD, WORD, POINTER, POINTER, WORD, POLL)
ACCEPTS = ctypes.CFUNCTYPE(WORD, POINTER, POINTER, POLL)
NEVER = POLL(lambda: 0)


def rule_from(body, initial=None, names=None, **attributes):
    """A rule with this body for `successors`. It has no source file, as if it were typed at a prompt."""
    lines = "".join(f"\n    {line}" for line in body.strip("\n").splitlines())
    space = {"gg": gg, "np": np, "math": math, **(names or {})}
    exec(f"def successors(self, grid, here, state, cost):{lines}", space)
    return type("Typed", (gg.Rule,), {"successors": space["successors"], "initial": initial, **attributes})()


def native_moves(program, grid, here, state, cost, room=256, poll=NEVER):
    """The moves, or a negative status."""
    words, out = np.array(program.encode(state), np.int64), np.zeros((room, 2 + program.words), np.int64)
    cost = cost if program.whole else int(np.float64(cost).view(np.int64))
    cell = int(np.ravel_multi_index(here, grid.shape))
    pointers = words.ctypes.data, out.ctypes.data
    count = SUCCESSORS(program.successors)(program.context.ctypes.data, cell, cost, *pointers, room, poll)
    if count < 0:
        return count
    out = out[:count]
    positions = map(tuple, np.transpose(np.unravel_index(out[:, 0], grid.shape)).tolist())
    totals = out[:, 1] if program.whole else out[:, 1].view(np.float64)
    return list(zip(positions, program.decode(out[:, 2:]), totals.tolist(), strict=True))


def native_accepts(program, state):
    words = np.array(program.encode(state), np.int64)
    return ACCEPTS(program.accepts)(program.context.ctypes.data, words.ctypes.data, NEVER)


def python_moves(rule, grid, here, state, cost):
    """The moves, or FAILED if a search would refuse them."""
    try:
        with warnings.catch_warnings(action="ignore"):
            given = rule.successors(grid.derived(gg.Grid._for_successors), here, state, cost)
            moves = [(tuple(there), after, plain(total)) for there, after, total in given]
        for there, _, total in moves:
            np.ravel_multi_index(there, grid.shape)
            assert total >= cost
    except Exception:
        return FAILED
    return [(there, plain(after), total) for there, after, total in moves if total != math.inf]


def plain(value):
    """NumPy's numbers as Python's, which compare exactly."""
    if type(value) is tuple:
        return tuple(map(plain, value))
    return value.item() if isinstance(value, np.generic) else value


def assert_same_everywhere(rule, grid, most=150):
    """Both forms give the same moves in the same order, at the first nodes reached from every cell."""
    program = program_for(rule, grid, [rule.initial], 0)
    nodes = [(here, rule.initial, 0) for here in np.ndindex(grid.shape)]
    seen, moves = {node[:2] for node in nodes}, 0
    for node in nodes:
        expected = python_moves(rule, grid, *node)
        assert native_moves(program, grid, *node) == expected, node
        assert native_accepts(program, node[1]) == bool(rule.accepts(node[1]))
        for move in [] if expected == FAILED else expected:
            moves += 1
            if move[:2] not in seen and len(nodes) < most:
                seen.add(move[:2])
                nodes.append(move)
    assert moves
    return program
