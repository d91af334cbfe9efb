"""An attribute that is worked out on first use."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from gridgraph._util.memory import guarded

_Value = TypeVar("_Value")


class lazy(Generic[_Value]):
    """As functools.cached_property, but with no lock.

    In Python 3.11 that lock is shared by all instances. It would be held while a user's rule runs, make
    threads wait for one another, and take a good part of a small search's time.
    """

    def __init__(self, compute: Callable[[Any], _Value]) -> None:
        self.name, self.__doc__ = compute.__name__, compute.__doc__
        self.compute = guarded(compute)  # An answer's attribute may be worked out long after its call.

    def __get__(self, instance: Any, owner: type | None = None) -> _Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self.name] = self.compute(instance)
        return value
