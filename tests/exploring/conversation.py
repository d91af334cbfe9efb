"""Talk to a Session as the page does."""

import itertools
import json
import math
import queue

import numpy as np
from hypothesis import strategies as st

import gridgraph as gg
from gridgraph.explorer import wire
from gridgraph.explorer.session import Session
from gridgraph.explorer.workspace import Workspace

PATIENCE = 120
RULE_FILE = """import gridgraph as gg
class Mine(gg.Rule):
    def step(self, state, move, here, there):
        {}
"""


class Refused(Exception):
    pass


class Conversation:
    def __init__(self, *arguments, workspace=None, **options):
        self.replies, self.events, self._numbers = queue.Queue(), [], itertools.count(1)
        self.workspace = workspace or Workspace.of(*arguments, **options)
        self.session = Session(self.workspace, self._receive)
        self.begun = self.ask("begin")
        self.map, self.choices = self.begun["document"]["map"], self.begun["document"]["choices"]

    def _receive(self, data):
        message = wire.unpack(data)
        if "event" in message:
            self.events.append(message["event"])
        else:
            self.replies.put(message)

    def send(self, ask, **options):
        number = next(self._numbers)
        self.session.receive(wire.pack({"id": number, "ask": ask, **options}))
        return number

    def ask(self, ask, **options):
        number = self.send(ask, **options)
        reply = self.replies.get(timeout=PATIENCE)
        assert reply["id"] == number, "that is the reply to another request"
        if "error" in reply:
            raise Refused(reply["error"])
        return reply["answer"]

    def edit(self, steps=1, **changes):
        vars(self).update(changes)
        self.ask("edit", document={"map": self.map, "choices": self.choices}, steps=steps)

    def choose(self, choice):
        self.edit(choices=[choice, self.choices[1]])

    def take(self, errand, **options):
        """Run an errand, and make its document the present one."""
        answer = self.ask(errand, **options)
        self.edit(**answer["document"])
        return answer

    def open(self, content, wall="", reading="symbols", threshold=None):
        content = np.frombuffer(content, np.uint8)
        return self.take("open_file", content=content, reading=reading, wall=wall, threshold=threshold)

    @property
    def board(self):
        return self.workspace.latest.board

    def saved(self):
        """The file that the page writes."""

        def listed(array):
            values = [value if math.isfinite(value) else str(value) for value in array.tolist()]
            return {"$array": array.dtype.name, "values": values}

        file = {"gridgraph": "explorer document", "version": 1, "map": self.map, "choices": self.choices}
        return json.dumps(file, default=listed)


def budget(k, counts="entering", of="wall", refills=""):
    return {"k": k, "counts": counts, "of": of, "refills": refills}


class Tolls(gg.Rule):
    initial = False

    def step(self, in_wall, move, here, there):
        return None if in_wall and there.wall else (there.wall, 4 if there.wall else 1)


class Counting(gg.Rule):
    """Its states never end."""

    initial = 0

    def successors(self, grid, here, state, cost):
        for there in grid.neighbours(here):
            if not grid.walls[there]:
                yield there, state + 1, cost + 1


RULES = [
    gg.BreakWalls(0),
    gg.BreakWalls(2),
    gg.BreakWalls(1, moves=gg.EIGHT),
    gg.BreakWalls(1, moves=gg.OCTILE),
    gg.BreakWalls(1, unbreakable="a"),
    gg.BreakWalls(1, moves=(*gg.FOUR, gg.Portal("a"))),
    gg.FewestWalls(),
    gg.DayAndNight(1),
    gg.LimitedJumps(1),
    gg.LimitedJumps(1, jumps=[(0, 2)]),
    gg.KeysAndDoors("a", "B"),
    gg.Octile(),
    gg.TurnCosts(1, 2.5),
    gg.TurnCosts(heading=(0, 1)),
    gg.Terrain({".": 1, "a": 0, "B": 3, "#": 7}),
    gg.AtMost(1, gg.TurnCosts()),
    gg.combine(gg.BreakWalls(1), gg.AtMost(1, gg.KeysAndDoors("ab"))),
    gg.AtMost(1, gg.BreakWalls(0), crossing="wall"),
    Tolls(),
]


@st.composite
def grids(draw, symbols="..#aB#"):
    """A small map whose start is open."""
    rows, cols = draw(st.integers(1, 4)), draw(st.integers(2, 5))
    cells = draw(st.lists(st.sampled_from(symbols), min_size=rows * cols - 1, max_size=rows * cols - 1))
    return gg.Grid(np.array([".", *cells]).reshape(rows, cols), wall=["#"], wrap=draw(st.booleans()))
