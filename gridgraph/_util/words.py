"""Numbers, as messages and reports write them."""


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
