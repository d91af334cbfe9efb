"""A plain run tries a quarter of a costly test's random inputs, and `pytest -m slow` tries the rest."""

import pytest
from hypothesis import settings

in_full = False  # conftest.py sets it, before any test is collected.


def examples(count):
    """A decorator to use in place of Hypothesis's `settings(max_examples=count)`."""
    if in_full:
        return lambda test: pytest.mark.slow(settings(max_examples=count)(test))
    return settings(max_examples=count // 4)


def seeds(count):
    """Parameters to use in place of `range(count)`."""
    return [seed if seed < count / 4 else slow(seed) for seed in range(count)]


def a_quarter(values):
    """Parameters of which a plain run tries every fourth."""
    return [slow(value) if index % 4 else value for index, value in enumerate(values)]


def slow(*values):
    """One set of parameters that a plain run leaves out."""
    return pytest.param(*values, marks=pytest.mark.slow)
