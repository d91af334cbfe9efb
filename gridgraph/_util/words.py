"""Numbers, shapes and states, as messages and reports write them."""

from collections.abc import Hashable, Sequence

from gridgraph.errors import printable


def count(number: int, noun: str) -> str:
    """A number with its noun.

    >>> count(1, "wall"), count(2000, "wall")
    ('1 wall', '2,000 walls')
    """
    return f"{number} {noun}" if number == 1 else f"{number:,} {noun}s"


def format_cost(cost: float | None) -> str:
    """A whole cost in full, and a real one without its rounding noise."""
    if cost is None:
        return "no route"
    return f"{cost:.12g}" if isinstance(cost, float) else str(cost)


def rounded(cost: float, thousands: str = "", digits: int = 6) -> str:
    """A cost for people. A real one has so many significant digits, but is never rounded past the unit.

    >>> rounded(2**0.5), rounded(1234567.89, ","), rounded(7.0), rounded(10**20)
    ('1.41421', '1,234,568', '7', '100000000000000000000')
    """
    if isinstance(cost, int):
        return f"{cost:{thousands}}"
    return f"{cost:{thousands}.0f}" if 10 ** (digits - 1) <= cost < 1e18 else f"{cost:{thousands}.{digits}g}"


def format_bytes(size: float) -> str:
    """
    >>> format_bytes(999), format_bytes(56_000_004)
    ('999 B', '56 MB')
    """
    for unit in ("B", "kB", "MB", "GB"):
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{rounded(size, ',', digits=3)} TB"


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


def one_line(text: str) -> str:
    """A user's text, fit for a cell of a table or a title."""
    return printable(text).replace("\n", " ")


def state_names(states: Sequence[Hashable]) -> list[str]:
    """One printable line for each state. Plain strings stand for themselves, and others are their repr.

    >>> state_names(["", "ab"]), state_names([None, "a\\n", (1, True)])
    (['', 'ab'], ['None', "'a\\\\n'", '(1, True)'])
    """
    plain = all(isinstance(state, str) and state.isprintable() for state in states)
    return [str(state) if plain else one_line(repr(state)) for state in states]
