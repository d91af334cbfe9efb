"""Numbers, shapes and states, as messages and reports write them."""

from collections.abc import Hashable, Sequence

from gridgraph.errors import printable


def count(number: int, noun: str) -> str:
    """A number with its noun.

    >>> count(1, "wall"), count(2000, "wall")
    ('1 wall', '2,000 walls')
    """
    return f"{number:,} {noun}" + "s" * (number != 1)


def format_cost(cost: float | None) -> str:
    """A whole cost in full, and a real one without its rounding noise."""
    if cost is None:
        return "no route"
    return f"{cost:.12g}" if isinstance(cost, float) else str(cost)


def format_shape(shape: tuple[int, ...]) -> str:
    """The sides of a grid, as in "3 x 4"."""
    return " x ".join(map(str, shape))


def describe_position(position: tuple[int, ...]) -> str:
    """A position in words.

    >>> describe_position((2, 5))
    'row 2, column 5'
    """
    axes = ("level", "row", "column")[-len(position) :]
    return ", ".join(f"{axis} {at}" for axis, at in zip(axes, position, strict=True))


def state_names(states: Sequence[Hashable]) -> list[str]:
    """One printable line for each state. Plain strings stand for themselves, and others are their repr.

    >>> state_names(["", "ab"]), state_names([None, "a\\n", (1, True)])
    (['', 'ab'], ['None', "'a\\\\n'", '(1, True)'])
    """
    plain = all(isinstance(state, str) and state.isprintable() for state in states)
    return [str(state) if plain else printable(repr(state)).replace("\n", " ") for state in states]
