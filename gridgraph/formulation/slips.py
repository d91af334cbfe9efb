"""What looks like a slip in a rule. Each may be meant, so it is pointed out and never refused."""

from collections.abc import Iterable, Iterator

import numpy as np

from gridgraph._util.arrays import Bools
from gridgraph._util.words import count
from gridgraph.draw.names import state_titles
from gridgraph.formulation.examples.survey import Survey
from gridgraph.formulation.proofs.automata import can_be_accepted
from gridgraph.formulation.subject import Subject
from gridgraph.grid.symbols import GOAL
from gridgraph.machines.machine import Machine
from gridgraph.move import Portal
from gridgraph.rules.titles import move_title

_MOST_NAMED = 6
_FEWEST_MAPS_WITH_GOAL = 10  # On fewer, walls may well have hidden each G.
_ENDS_KEEP_SYMBOLS = "The ends keep their symbols S and G, so a test for the floor's symbol fails on them."


def slips_in(subject: Subject, survey: Survey | None) -> Iterator[str]:
    """A sentence for each. There is a survey if the table does not say all that the rule does."""
    machine = subject.steps
    if survey and survey.enters_walls and not survey.minds_walls:
        yield "It walks through walls as if they were open, on every map that was tried."
    if GOAL in subject.alphabet.markers:
        if machine and _never_enters_goal(machine):
            yield f"It never enters G, which marks the goal. {_ENDS_KEEP_SYMBOLS}"
        elif survey and not survey.enters_goal and survey.maps_with_goal >= _FEWEST_MAPS_WITH_GOAL:
            yield f"It entered G, which marks the goal, on no map that was tried. {_ENDS_KEEP_SYMBOLS}"
    if machine is None:
        if survey and survey.states and not any(survey.states.values()):
            yield f"It accepts none of the {count(len(survey.states), 'state')} that it reached."
        return
    titles = np.array([move_title(move) for move in machine.moves])
    if not survey and (is_blind := _ignores_walls(machine, subject.floor)).any():
        yield f"It walks through walls as if they were open, with {_listed('move', titles[is_blind])}."
    # A move that passes over a counted mask is listed again for each such mask.
    allowed = {
        move for move, ever in zip(machine.moves, machine.allowed.any(axis=(0, 1, 3)), strict=True) if ever
    }
    if never := [move_title(move) for move in machine.moves if move not in allowed]:
        yield f"It never allows {_listed('move', never)}."
    if not (is_live := can_be_accepted(machine)).any():
        yield "It accepts none of its states, so it finds no route on any map."
    elif not is_live.all():
        dead = [machine.states[state] for state in np.flatnonzero(~is_live)]
        yield f"No route can end after it reaches {_listed('state', state_titles(subject.rule, dead))}."


def _never_enters_goal(machine: Machine) -> bool:
    """A move that looks away does not see the cell that it lands on, which may be G."""
    goals = [kind for kind, cell in enumerate(machine.cells) if cell.symbol == GOAL and not cell.wall]
    return not any(
        machine.allowed[:, :, index, slice(None) if move.looks_away else goals].any()
        for index, move in enumerate(machine.moves)
        if not move.stays
    )


def _ignores_walls(machine: Machine, floor: int) -> Bools:
    """For each move: can it be made at the start, and does it then take some wall just as it takes floor?

    A rule that passes walls only in a later state, as after a potion, most likely means to.
    """
    walls = [kind for kind, cell in enumerate(machine.cells) if cell.wall]
    first = machine.first_states[floor], floor if machine.reads_here else 0
    next_state, cost = machine.next_state[first], machine.cost_index[first]  # [move, there]
    is_alike = (next_state[:, walls] == next_state[:, [floor]]) & (cost[:, walls] == cost[:, [floor]])
    lands_there = [not (move.stays or move.looks_away or isinstance(move, Portal)) for move in machine.moves]
    ignores: Bools = is_alike.any(axis=1) & machine.allowed[first][:, floor] & lands_there
    return ignores


def _listed(noun: str, titles: Iterable[str]) -> str:
    names = [repr(str(title).removeprefix("state ")) for title in dict.fromkeys(titles)]
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return f"the {noun}{'s' if len(names) > 1 else ''} {', '.join(names[:_MOST_NAMED])}{more}"
