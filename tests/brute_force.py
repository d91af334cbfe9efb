"""Random rules on random shapes, and a plain search of them that uses nothing from the library.

A Model is a rule written twice: as the library's object, and as a function of positions for the search.
Every real cost is a multiple of 1/8, so that both add up exactly.
"""

import heapq
import itertools
import math
import random
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

import gridgraph as gg


class World(NamedTuple):
    symbols: np.ndarray
    walls: np.ndarray
    data: dict
    wrap: tuple

    def grid(self):
        return gg.Grid(self.symbols, wall=self.walls, data=self.data, wrap=self.wrap)

    def shifted(self, position, offset):
        """The position at an offset, or None past the edge."""
        offset, shape = (0, *offset)[-3:], self.symbols.shape
        if len(shape) == 2 and offset[0]:
            return None
        moved = [at + by for at, by in zip(position, offset[-len(shape) :], strict=True)]
        moved = [at % side if wraps else at for at, side, wraps in zip(moved, shape, self.wrap, strict=True)]
        return tuple(moved) if all(0 <= at < side for at, side in zip(moved, shape, strict=True)) else None

    def cell(self, position):
        if position is None:
            return SimpleNamespace(symbol="", wall=True, wet=False, height=math.nan, col=None)
        values = {name: array[position].item() for name, array in self.data.items()}
        symbol, wall = str(self.symbols[position]), bool(self.walls[position])
        return SimpleNamespace(symbol=symbol, wall=wall, col=position[-1], **values)

    def passes_over(self, position, move, mask):
        beside = [self.shifted(position, offset) for offset in move.clear]
        return any(at is not None and self.data[mask][at] for at in beside)

    def landings(self, position, move):
        """Each (position landed on, position looked at) of a move."""
        if isinstance(move, gg.Portal):
            if self.symbols[position] in move.symbols:
                twins = map(tuple, np.argwhere(self.symbols == self.symbols[position]).tolist())
                yield from ((twin, twin) for twin in twins if twin != position)
            return
        landing = self.shifted(position, (move.dz, move.dr, move.dc))
        beside = [self.shifted(position, offset) for offset in move.clear]
        if landing is not None and not any(at is not None and self.walls[at] for at in beside):
            yield landing, landing if move.look is None else self.shifted(position, move.look)


class Model(NamedTuple):
    rule: Any
    initial: Any
    follow: Any  # (state, move, here, there) -> (next state, cost with any weight), or None
    accepts: Any
    opened: Any = None  # For a model with parts: what it is within a budget of walls.


def random_world(draw, plain=False, sides=(1, 7)):
    shape = (draw.randint(1, 3),) * (not plain and draw.random() < 0.3) + (
        draw.randint(sides[0], sides[1] - 1),
        draw.randint(*sides),
    )
    numbers = np.random.default_rng(draw.getrandbits(32))
    symbols = numbers.choice(list(".#ab"), shape, p=(0.5, 0.2, 0.2, 0.1))
    walls = symbols == "#" if draw.random() < 0.7 else numbers.random(shape) < 0.2
    walls.flat[0] = False
    height = (
        numbers.integers(0, 5, shape) / draw.choice([1, 4])
        if draw.random() < 0.5
        else numbers.integers(0, 9, shape)
    )
    wrap = tuple(not plain and draw.random() < 0.25 for _ in shape)
    return World(symbols, walls, {"wet": numbers.random(shape) < 0.3, "height": height}, wrap)


def random_moves(draw, world):
    def offset():
        return tuple(draw.randint(-2, 2) for _ in world.symbols.shape)

    moves = list(gg.SIX if world.symbols.ndim == 3 else draw.choice([gg.FOUR, gg.FOUR, gg.EIGHT, gg.OCTILE]))
    extras = [
        lambda: gg.WAIT,
        lambda: gg.Portal(draw.choice(["a", "ab", ".#"])),
        lambda: gg.Move(0, 1, name="hop"),
        lambda: gg.Move(0, 0, name="peek", look=offset()),
        lambda: gg.Move(1, 0, name="slide", look=offset()),
        lambda: gg.Move(*offset()[-2:], (offset(),), dz=draw.choice([0, 0, 1])),
    ]
    moves += [extra() for extra in draw.sample(extras, draw.choice([0, 0, 1, 2, 3]))]
    draw.shuffle(moves)
    return tuple(moves)


def random_table(draw, moves):
    seed, states, reads_here = draw.getrandbits(32), draw.randint(1, 3), draw.random() < 0.4
    costs = draw.choice([[1], [0, 1], [1, 2, 7], [0, 3, 1000], [0.5, 1.25], [0.0, 0.125, 9.0]])

    def step(state, move, here, there):
        left = (here.symbol, here.wall) if reads_here else None
        luck = random.Random(
            repr((seed, state, moves.index(move), left, there.symbol, there.wall, there.wet))
        )
        if luck.random() < (0.8 if there.wall else 0.1):
            return None
        return luck.randrange(states), luck.choice(costs)

    def accepts(state):
        return state != 1

    members = {"step": staticmethod(step), "accepts": staticmethod(accepts), "moves": moves, "initial": 0}
    return Model(type("Drawn", (gg.Rule,), members)(), 0, step, accepts)


def random_weights(draw, moves):
    ledge = draw.choice([3, 99])

    def weight(move, here, there):
        if isinstance(move, gg.Portal):
            return there.height
        if move.look is not None:
            return 1 + there.wet + here.height
        climb = there.height - here.height
        return np.where(climb > ledge, np.inf, np.maximum(climb, 0) + there.col % 2 + 2 * here.wall)

    def follow(state, move, here, there):
        return None if there.wall else (None, np.asarray(weight(move, here, there)).item())

    rule = type("Climb", (gg.Rule,), {"weight": staticmethod(weight), "moves": moves})()
    return Model(rule, None, follow, lambda state: True)


def random_raster(draw, moves):
    is_straight = all(not isinstance(move, gg.Portal) and move.length in (0, 1) for move in moves)
    charge = draw.choice(["mean", "entered"]) if is_straight else "entered"

    def follow(state, move, here, there):
        cost = there.height if charge == "entered" else move.length * (here.height + there.height) / 2
        return None if there.wall else (None, cost)

    return Model(gg.Raster("height", moves, charge), None, follow, lambda state: True)


def stays(move):
    return not isinstance(move, gg.Portal) and (move.dz, move.dr, move.dc) == (0, 0, 0)


def plain_walk(draw, moves):
    def follow(state, move, here, there):
        return None if there.wall and not stays(move) else (0, 1)

    return Model(gg.BreakWalls(0, moves=moves), 0, follow, lambda state: True)


def enters_walls(model, world, moves):
    """Could the model enter a wall, if any kind of cell could lie beside any other?"""
    cells = [world.cell(position) for position in np.ndindex(world.symbols.shape)]
    kinds = list({(cell.symbol, cell.wall, cell.wet): cell for cell in cells}.values())
    for kind in (*kinds, outside := world.cell(None)):
        kind.passed_wet = False
    pending = [(model.initial, index) for index, kind in enumerate(kinds) if not kind.wall]
    for state, here in pending:
        for move, (index, there) in itertools.product(moves, enumerate([*kinds, outside])):
            looks_away = move.look is not None and (0, *move.look)[-3:] != (move.dz, move.dr, move.dc)
            if isinstance(move, gg.Portal):
                can_occur = there.symbol == kinds[here].symbol and there.symbol in move.symbols
            else:
                can_occur = looks_away or (index == here if stays(move) else there is not outside)
            if can_occur and (outcome := model.follow(state, move, kinds[here], there)):
                if there.wall and not (looks_away or stays(move)):
                    return True
                landings = [here] if stays(move) else range(len(kinds)) if looks_away else [index]
                pending += {(outcome[0], landing) for landing in landings}.difference(pending)
    return False


def without_walls(model):
    def follow(state, move, here, there):
        here = SimpleNamespace(**{**vars(here), "wall": False})
        if move.look is None or (0, *move.look)[-3:] == (move.dz, move.dr, move.dc):
            there = SimpleNamespace(**{**vars(there), "wall": False})
        return model.follow(state, move, here, there)

    return model._replace(follow=follow)


def at_most(k, inner, entering):
    counted = inner.opened() if entering == "wall" else inner

    def follow(state, move, here, there):
        enters = not stays(move) and getattr(there, entering)
        spent = state[0] + (enters or (entering == "wet" and there.passed_wet))
        outcome = counted.follow(state[1], move, here, there)
        return None if outcome is None or spent > k else ((spent, outcome[0]), outcome[1])

    def opened():
        if entering == "wet":
            again = at_most(k, inner.opened(), entering)
        else:
            again = model if k else without_walls(model)
        return again._replace(opened=lambda: again)

    rule = gg.AtMost(k, inner.rule, entering)
    model = Model(rule, (0, inner.initial), follow, lambda state: inner.accepts(state[1]), opened)
    return model


def combined(first, second):
    def follow(state, *question):
        one, other = first.follow(state[0], *question), second.follow(state[1], *question)
        return one and other and ((one[0], other[0]), one[1] + other[1])

    def accepts(state):
        return first.accepts(state[0]) and second.accepts(state[1])

    rule, initial = gg.combine(first.rule, second.rule), (first.initial, second.initial)
    return Model(rule, initial, follow, accepts, lambda: combined(first.opened(), second.opened()))


def random_model(draw, world, moves, depth=2):
    can_count = not any(move.name == "slide" for move in moves)
    luck = draw.random() if depth else 1
    if luck < 0.4 and can_count:
        k = draw.choice([0, 1, 1, 2, 3, 5, 40 if depth == 2 else 4])
        masks = ["wall"] if any(move.name == "peek" for move in moves) else ["wall", "wet"]
        return at_most(k, random_model(draw, world, moves, depth - 1), draw.choice(masks))
    if luck < 0.55:
        parts = [random_model(draw, world, moves, depth - 1) for _ in range(2)]
        agree = enters_walls(parts[0], world, moves) == enters_walls(parts[1], world, moves)
        return combined(*parts) if agree else at_most(2, combined(*parts), "wall") if can_count else parts[0]
    model = draw.choice([random_table, random_table, random_weights, random_raster, plain_walk])(draw, moves)
    opened = model if enters_walls(model, world, moves) else without_walls(model)
    opened = opened._replace(opened=lambda: opened)
    return model._replace(opened=lambda: opened)


def onward(world, model, moves, node):
    """Each (move, next node, cost) from a (position, state)."""
    position, state = node
    for move in moves:
        for landing, looked_at in world.landings(position, move):
            there = world.cell(looked_at)
            there.passed_wet = world.passes_over(position, move, "wet")
            outcome = model.follow(state, move, world.cell(position), there)
            if outcome is not None and outcome[1] < math.inf:
                yield move, (landing, outcome[0]), outcome[1]


def search(world, model, moves, starts):
    """The least (cost, moves made) of each (position, state) that can be reached."""
    best, order = {}, itertools.count()
    heap = [(0, 0, next(order), (start, model.initial)) for start in starts]
    while heap:
        cost, steps, _, node = heapq.heappop(heap)
        if node not in best:
            best[node] = cost, steps
            for _, after, more in onward(world, model, moves, node):
                heapq.heappush(heap, (cost + more, steps + 1, next(order), after))
    return best


class Puzzle(NamedTuple):
    world: World
    moves: tuple
    model: Model
    starts: list
    goals: list

    def reached(self):
        return search(self.world, self.model, self.moves, self.starts)

    def best(self, reached):
        ends = [
            value for (at, state), value in reached.items() if at in self.goals and self.model.accepts(state)
        ]
        return min(ends, default=None)


def random_puzzle(seed, plain=False, sides=(1, 7), depth=2):
    draw = random.Random(seed)
    world = random_world(draw, plain, sides)
    moves = random_moves(draw, world)
    open_cells = list(map(tuple, np.argwhere(~world.walls).tolist()))
    starts = draw.choices(open_cells, k=draw.choice([1, 1, 1, 3]))
    goals = draw.choices(list(np.ndindex(world.symbols.shape)), k=draw.choice([1, 1, 1, 3]))
    return Puzzle(world, moves, random_model(draw, world, moves, depth), starts, goals)
