"""Report a lack of memory as a GridGraphError, wherever in a public call it arises.

Large jobs check their needs before they start. This is for the allocation that fails all the same.
"""

from collections.abc import Callable
from functools import wraps
from types import FunctionType
from typing import ParamSpec, TypeVar

from gridgraph.errors import OutOfMemoryError, RuleError

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_Class = TypeVar("_Class", bound=type)


def guarded(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """The function, raising OutOfMemoryError in place of any other MemoryError."""

    @wraps(function)
    def call(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        try:
            return function(*arguments, **keywords)
        except OutOfMemoryError:
            raise
        except (MemoryError, RuleError) as error:
            # If it happened to strike in the rule's code, it is the cause of a RuleError.
            cause = error.__cause__ if isinstance(error, RuleError) else error
            if isinstance(cause, OutOfMemoryError):
                raise OutOfMemoryError(*cause.args) from error
            if not isinstance(cause, MemoryError):
                raise
            problem = f"there is not enough memory ({cause})" if str(cause) else "there is not enough memory"
            raise OutOfMemoryError(f"{problem}; use a smaller grid or fewer states") from error

    return call


def guarded_methods(*, but: tuple[str, ...] = ()) -> Callable[[_Class], _Class]:
    """Guard a class's constructor and public methods, `but` for those that a rule calls in a search."""

    def guard(cls: _Class) -> _Class:
        for name, member in list(vars(cls).items()):
            if name in but or (name.startswith("_") and name != "__init__"):
                continue
            if isinstance(member, FunctionType):
                setattr(cls, name, guarded(member))
            elif isinstance(member, classmethod):
                setattr(cls, name, classmethod(guarded(member.__func__)))
        return cls

    return guard
