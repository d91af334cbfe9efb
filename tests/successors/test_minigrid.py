"""The agent of docs/recipes.md follows its policy in MiniGrid's own DoorKey environment."""

import copy
import re
from pathlib import Path

import pytest

import gridgraph as gg

envs = pytest.importorskip("minigrid.envs")

RECIPES = Path(__file__).parents[2] / "docs" / "recipes.md"
SYMBOLS = {"wall": "#", "key": "k", "door": "D", "goal": "G"}


@pytest.fixture(scope="module")
def rule():
    names = {}
    exec(re.search(r"^# door_key.py\n(.*?)^```", RECIPES.read_text(), re.MULTILINE | re.DOTALL)[1], names)
    return names["DoorKey"]()


def fresh(side, seed):
    env = envs.DoorKeyEnv(size=side)
    env.reset(seed=seed)
    return env


def grid_of(env):
    rows = [[env.grid.get(x, y) for x in range(env.width)] for y in range(env.height)]
    return gg.Grid([[SYMBOLS[cell.type] if cell else "." for cell in row] for row in rows], wall="#")


def observe(env):
    """The position and the state, read from the environment alone."""
    [door] = [cell for cell in env.grid.grid if cell and cell.type == "door"]
    x, y = map(int, env.agent_pos)
    return (y, x), (int(env.agent_dir), env.carrying is not None, door.is_open)


def follow(env, rule, plan):
    """The number of actions to the goal."""
    while True:
        position, state = observe(env)
        assert plan[state][position] >= 0
        _, reward, ended, timed_out, _ = env.step(env.actions[rule.moves[plan[state][position]].name])
        assert observe(env) == plan.after(position, state) and not timed_out
        if ended:
            assert reward > 0
            return env.step_count


@pytest.mark.parametrize("side", [5, 6, 7, 8, 11, 16])
def test_the_policy_reaches_the_goal_in_the_promised_number_of_actions(rule, side):
    for seed in range(25):
        env = fresh(side, seed)
        grid, (position, state) = grid_of(env), observe(env)
        assert follow(env, rule, gg.policy(grid, rule)) == gg.cost_to_go(grid, rule)[state][position]


@pytest.mark.parametrize("seed", range(4))
def test_no_sequence_of_real_actions_is_shorter(rule, seed):
    def snapshot(env):
        return observe(env), env.grid.encode().tobytes()

    start = fresh(5, seed)
    layer, seen, actions, ended = [start], {snapshot(start)}, 0, False
    while not ended:
        before, layer, actions = layer, [], actions + 1
        for parent in before:
            for action in start.actions:
                env = copy.copy(parent)
                env.grid, env.carrying = copy.deepcopy((parent.grid, parent.carrying))
                ended |= env.step(action)[2]
                if snapshot(env) not in seen:
                    seen.add(snapshot(env))
                    layer.append(env)
    assert follow(start, rule, gg.policy(grid_of(start), rule)) == actions
