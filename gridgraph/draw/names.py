"""What a drawing calls each state."""

from collections import Counter
from collections.abc import Hashable, Sequence

from gridgraph.rule import Rule
from gridgraph.rules.titles import titles_under


def state_titles(rule: Rule, states: Sequence[Hashable]) -> list[str]:
    """What to call each state. The only state of a rule that remembers nothing has an empty title.

    A state of your own is called by its fields if it is a named tuple or a dataclass, and by its
    `__str__` if it has one. Different states never share a title.

    >>> import gridgraph as gg
    >>> state_titles(gg.AtMost(1, gg.TurnCosts(), "river"), [(0, None), (1, gg.Move(-1, 1))])
    ['0 river cells entered, no heading', '1 river cell entered, heading up-right']
    >>> state_titles(gg.Rule(), [frozenset(), frozenset("ba"), (2, gg.Move(0, 1))])
    ['empty state', 'state {a, b}', 'state (2, right)']
    """
    distinct = list(dict.fromkeys(states))
    titles, uses = {}, Counter[str]()
    for state, title in zip(distinct, titles_under(rule, distinct), strict=True):
        uses[title] += 1
        titles[state] = title if uses[title] == 1 else f"{title} #{uses[title]}".lstrip()
    return [titles[state] for state in states]
