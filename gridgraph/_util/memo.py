"""Keep what is worked out from an immutable object on that object."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from gridgraph._util.lazy import lazy

_Value = TypeVar("_Value")

_MOST_KEPT = 64
_MISSING = object()


def keep(memo: dict[Any, _Value], key: Hashable, value: _Value) -> _Value:
    """Put a value in a memo, which starts afresh when it is full."""
    if len(memo) >= _MOST_KEPT:
        memo.clear()
    memo[key] = value
    return value


class Derives:
    """The base of an immutable object from which other forms are derived."""

    def derived(self, make: Callable[..., _Value], *arguments: Hashable) -> _Value:
        """`make(self, *arguments)`. It is made once, and lasts no longer than this object."""
        key = (make, *arguments)
        value: _Value = self._derived.get(key, _MISSING)
        return keep(self._derived, key, make(self, *arguments)) if value is _MISSING else value

    @lazy
    def _derived(self) -> dict[Hashable, Any]:
        return {}

    def __getstate__(self) -> Any:
        return vars(self) | {"_derived": {}}
