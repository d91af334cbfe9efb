"""Rules with large states, as a user would write them. The first four are those of docs/recipes.md."""

import gridgraph as gg

MET = (-1, -1)


class Tide(gg.Rule):
    def successors(self, grid, here, state, cost):
        for there in grid.neighbours(here):
            if not grid.walls[there]:
                yield there, state, max(cost, grid.data["opens"][there]) + 1


class Gentlest(gg.Rule):
    def successors(self, grid, here, state, cost):
        height = grid.data["height"]
        for there in grid.neighbours(here):
            yield there, state, max(cost, abs(height[there] - height[here]))


class Push(gg.Rule):
    def __init__(self, box, target):
        self.initial, self.target = box, target

    def successors(self, grid, here, box, cost):
        for there in grid.neighbours(here):
            if there == box:
                beyond = (2 * box[0] - here[0], 2 * box[1] - here[1])
                if beyond in grid.neighbours(box) and not grid.walls[beyond]:
                    yield there, beyond, cost + 1
            elif not grid.walls[there]:
                yield there, box, cost

    def accepts(self, box):
        return box == self.target


class Flee(gg.Rule):
    def successors(self, grid, here, state, cost):
        for there in grid.neighbours(here):
            if not grid.walls[there] and cost + 1 < grid.data["burns"][there]:
                yield there, state, cost + 1


class Together(gg.Rule):
    """Two pieces try the same step until they meet, inside a wall. The state is where the other is."""

    def __init__(self, other):
        self.initial = other

    def successors(self, grid, here, other, cost):
        for dr, dc in gg.FOUR:
            mine, theirs = (here[0] + dr, here[1] + dc), (other[0] + dr, other[1] + dc)
            mine, theirs = here if grid.walls[mine] else mine, other if grid.walls[theirs] else theirs
            yield mine, MET if mine == theirs else theirs, cost + 1

    def accepts(self, other):
        return other == MET


class Gather(gg.Rule):
    """Pick up every item. Each has a bit of the state."""

    initial = 0

    def __init__(self, items):
        self.everything = (1 << items) - 1

    def successors(self, grid, here, held, cost):
        for there in grid.neighbours(here):
            if not grid.walls[there]:
                yield there, held | grid.data["bit"][there], cost + 1

    def accepts(self, held):
        return held == self.everything


class Drive(gg.Rule):
    """A step burns one unit of fuel, and a station fills the tank."""

    def __init__(self, tank):
        self.initial = self.tank = tank

    def successors(self, grid, here, fuel, cost):
        for there in grid.neighbours(here):
            if fuel > 0 and not grid.walls[there]:
                yield there, self.tank if grid.data["station"][there] else fuel - 1, cost + 1


class Steer(gg.Rule):
    """A cell has a real price, which is half as much again unless the step goes straight on."""

    initial = (0, 0)

    def successors(self, grid, here, heading, cost):
        for there in grid.neighbours(here):
            if not grid.walls[there]:
                onward = (there[0] - here[0], there[1] - here[1])
                yield there, onward, cost + grid.data["price"][there] * (1.0 if onward == heading else 1.5)


class Keys(gg.Rule):
    """A small letter opens its capital. With `needed`, a route ends only when it holds so many."""

    initial = frozenset()

    def __init__(self, needed=0):
        self.needed = needed

    def step(self, held, move, here, there):
        if there.wall or (there.symbol.isupper() and there.symbol.lower() not in held):
            return None
        return held | {there.symbol} if there.symbol.islower() else held, 1

    def accepts(self, held):
        return len(held) >= self.needed


class Blunting(gg.Rule):
    """The nth wall takes n longer than a step, and the pick lasts for `most` of them."""

    initial = 0

    def __init__(self, most):
        self.most = most

    def step(self, broken, move, here, there):
        if not there.wall:
            return broken, 1
        return (broken + 1, broken + 2) if broken < self.most else None
