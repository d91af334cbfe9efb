"""Random rules give the moves of their Python form, or fail. They never give others."""

import random

import numpy as np
import pytest
from calling import FAILED, native_moves, python_moves, rule_from

import gridgraph as gg
from gridgraph.jit import program_for

pytest.importorskip("numba")

SMALL = [0, 1, 2, 3, 7, -1, -2, -5]
LARGE = [63, 64, 2**31, 3037000500, 2**53, 2**53 + 1, 2**62, 2**63 - 1, -(2**63), 1 - 2**63, -(2**53) - 1]
REALS = [0.0, 0.1, -0.5, 2.5, 3.0, -7.25, 2.0**53, 1e300, 1e-300]


def whole(rng, depth):
    """The source of an expression that is usually a whole number."""
    if depth == 0:
        last = "here[-1]", "here[0]", "grid.data['count'][here]", "grid.walls[here]", "(a > b)"
        return rng.choice(["a", "b", "a", "b", f"({rng.choice(SMALL)})", rng.choice(last)])
    one, other = whole(rng, depth - 1), whole(rng, rng.randrange(depth))
    return rng.choice(
        [
            *(f"({one} {sign} {other})" for sign in ("+", "-", "*", "//", "%", "&", "|", "^")),
            f"({one} {rng.choice(['<<', '>>', '**'])} int({other}) % 70)",
            f"{rng.choice(['-', '~', 'abs', 'int'])}({one})",
            f"{rng.choice(['min', 'max'])}({one}, {other})",
            f"({one} if {condition(rng, depth - 1)} else {other})",
            f"{rng.choice(['int', 'round', 'math.floor', 'math.ceil'])}({real(rng, depth - 1)})",
            f"self.table[int({one}) % 9 - 4]",
            f"grid.data['count'][(*here[:-1], int({one}) % 7 - 3)]",
            f"(a, b, 4)[int({one}) % 7 - 3]",
        ]
    )


def real(rng, depth):
    """The source of an expression that may be an int or a float."""
    if depth == 0:
        return rng.choice(["x", "x", "grid.data['size'][here]", f"({rng.choice(REALS)})", whole(rng, 0)])
    one, other = real(rng, depth - 1), rng.choice([real, whole])(rng, rng.randrange(depth))
    return rng.choice(
        [
            *(f"({one} {sign} {other})" for sign in ("+", "-", "*", "/", "//", "%")),
            f"(float({one}) ** {rng.choice([2, 0.5, -1])})",
            f"{rng.choice(['-', 'abs', 'float', 'math.sqrt', 'math.exp'])}({one})",
            f"{rng.choice(['min', 'max'])}({one}, {other})",
            f"({one} {rng.choice(['and', 'or'])} {other})",
        ]
    )


def condition(rng, depth):
    one, other = (rng.choice([real, whole])(rng, depth) for _ in range(2))
    sign = rng.choice(["<", "<=", "==", "!=", ">"])
    return rng.choice([f"{one} {sign} {other}", f"not {one}", f"(a, {one}) {sign} (b, {other})"])


def statements(rng, depth, count):
    lines = []
    for _ in range(count):
        name = rng.choice("ab")
        plain = [
            [f"{name} = {whole(rng, 2)}"],
            [f"{name} {rng.choice('+-*')}= {whole(rng, 1)}"],
            [f"x = {real(rng, 2)}"],
            [f"a, b = b, {whole(rng, 1)}"],
            [f"b = min(a, (a := {whole(rng, 1)})) + a"],
            ["yield here, (a, b, x), cost + 1"],
        ]
        if not depth or rng.random() < 0.6:
            lines += rng.choice(plain)
            continue
        body, other = ([f"    {line}" for line in statements(rng, depth - 1, size)] for size in (2, 1))
        leave = f"    if {condition(rng, 0)}: {rng.choice(['break', 'continue', 'return'])}"
        lines += rng.choice(
            [
                [f"if {condition(rng, 1)}:", *body, "else:", *other],
                [f"for {name} in range(int({whole(rng, 0)}) % 4):", leave, *body, "else:", *other],
                ["for to in grid.neighbours(here):", leave, *other, "    yield to, (a, b, x), cost"],
            ]
        )
    return lines


def random_grid(rng):
    shape = rng.choice([(3, 4), (1, 3), (2, 3, 3)])
    size = int(np.prod(shape))
    cells, count, sizes = (np.reshape(rng.choices(kind, k=size), shape) for kind in ([0, 1], SMALL, REALS))
    return gg.Grid(cells, data={"count": count, "size": sizes}, wrap=rng.random() < 0.3)


def compare(rng):
    """How many calls agreed, and how many small ones failed only when compiled."""
    lines = ["a, b, x = state", *statements(rng, 2, 3), "yield here, (a, b, x), cost"]
    source, grid = "\n".join(lines), random_grid(rng)
    rule = rule_from(source, (0, 0, rng.choice([0, 0.0])), table=rng.choices(SMALL + LARGE, k=4))
    try:
        program = program_for(rule, grid, [rule.initial], 0)
    except gg.GridGraphError:
        return 0
    agreed = 0
    for _ in range(60):
        numbers = rng.choice([SMALL, SMALL + LARGE])
        third = rng.choice(REALS if isinstance(rule.initial[2], float) else SMALL)
        node = tuple(map(rng.randrange, grid.shape)), (rng.choice(numbers), rng.choice(numbers), third), 0
        found = native_moves(program, grid, *node, room=2000)
        if found != FAILED:
            assert found == python_moves(rule, grid, *node), f"{node}\n{source}"
            agreed += 1
    return agreed


@pytest.mark.parametrize("rules", [6, pytest.param(60, marks=pytest.mark.slow)])
def test_random_rules_never_give_other_moves(rules):
    agreed = sum(compare(random.Random(seed)) for seed in range(rules))
    assert agreed > 15 * rules  # Of 60 calls each. Many of the others divide by zero or overflow.
