"""The fields of a Problem as options, for `check --against`. They are read off its declaration."""

import dataclasses
import re
import typing
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import click

from gridgraph.checker.reference import REFUSED_FIELDS, against
from gridgraph.cli.options import Command
from gridgraph.errors import InputError, brief
from gridgraph.problems import Problem
from gridgraph.problems.declaration import Bounds, Declaration, KBounds, OpenBounds

_WHOLE = r"-?[0-9]{1,20}"


def _bounds(text: str, open_highs: Mapping[str, str | None]) -> tuple[int, int | str | None]:
    """`open_highs` gives the meaning of whatever may follow the dots in place of a number."""
    low, dots, high = (part.strip() for part in text.partition(".."))
    if not dots and re.fullmatch(_WHOLE, low):
        raise ValueError(f"{low} could be the highest or the only one; write LOW..{low} or {low}..{low}")
    if re.fullmatch(_WHOLE, low) and dots and high in open_highs:
        return int(low), open_highs[high]
    if not (re.fullmatch(_WHOLE, low) and re.fullmatch(_WHOLE, high)):
        forms = " or ".join(["1..30", *(f"1..{high}" for high in open_highs)])
        raise ValueError(f"{brief(text)} is not a range of whole numbers, such as {forms}")
    if int(low) > int(high):
        raise ValueError(f"the lowest comes first, as in {high}..{low}")
    return int(low), int(high)


def _count(text: str) -> tuple[str, object]:
    if not (parts := re.fullmatch(r"(.)=(.+)", text)):
        raise ValueError(f"{brief(text)} is not one symbol and how often it occurs, such as S=1 or F=0..3")
    symbol, times = parts.groups()
    return symbol, int(times) if re.fullmatch(_WHOLE, times) else _bounds(times, {"": None})


def _counts(texts: Sequence[str]) -> dict[str, object]:
    if len(counts := dict(map(_count, texts))) < len(texts):
        raise ValueError("one symbol is given twice")
    return counts


def _positions(texts: Sequence[str]) -> list[tuple[int, ...]]:
    for text in texts:
        if not re.fullmatch(rf" *{_WHOLE}( *, *{_WHOLE})+ *", text):
            raise ValueError(f"{brief(text)} is not a position, such as 0,1 or -1,0")
    return [tuple(map(int, text.split(","))) for text in texts]


class _Spelling(NamedTuple):
    """How a value of some type is written on the command line. Click reads a `word`, and `parse` that."""

    metavar: str
    parse: Callable[[Any], object] = lambda value: value
    word: type = str
    repeats: bool = False


_TEXT, _NUMBER = _Spelling("TEXT"), _Spelling("N", word=int)
_RANGE = _Spelling("LOW..HIGH", partial(_bounds, open_highs={}))
_SPELLINGS: dict[object, _Spelling] = {
    str: _TEXT,
    str | None: _TEXT,
    str | int | None: _TEXT,
    int: _NUMBER,
    int | None: _NUMBER,
    float: _Spelling("NUMBER", word=float),
    Bounds: _RANGE,
    Bounds | None: _RANGE,
    OpenBounds | None: _Spelling("LOW..[HIGH]", partial(_bounds, open_highs={"": None})),
    KBounds | None: _Spelling("LOW..HIGH", partial(_bounds, open_highs={"H+W": "H+W", "H*W": None})),
    Mapping[str, int | OpenBounds]: _Spelling("SYMBOL=N", _counts, repeats=True),
    Sequence[tuple[int, ...]]: _Spelling("ROW,COL", _positions, repeats=True),
}
_HINTS = typing.get_type_hints(Declaration, include_extras=True)
_FIELDS = {field.name: field for field in dataclasses.fields(Declaration)}
# The type and the description of each field that is data. The others are functions.
_DATA = {name: typing.get_args(_HINTS[name]) for name in _FIELDS if hasattr(_HINTS[name], "__metadata__")}
_PROMISE = "route_promised"  # It stands for no_route=None, since any word could be what is printed.
NAMES = (*_FIELDS, _PROMISE)


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _option(name: str) -> Callable[[Command], Command]:
    if name not in _DATA:
        return click.option(_flag(name), hidden=True)  # It is there to be refused with a reason.
    (kind, help), default = _DATA[name], _FIELDS[name].default
    if kind in (bool, bool | None):
        negation = "" if kind is bool else f"/{_flag(f'no_{name}')}"
        return click.option(_flag(name) + negation, is_flag=True, default=None, help=help)
    if default and default is not dataclasses.MISSING:
        help += f"  [default: {'..'.join(map(str, default)) if isinstance(default, tuple) else default}]"
    metavar, _, word, repeats = _SPELLINGS[kind]
    return click.option(_flag(name), type=word, metavar=metavar, multiple=repeats, help=help)


def _parsed(name: str, value: object) -> object:
    spelling = _SPELLINGS.get(_DATA[name][0])  # A flag has none.
    try:
        return spelling.parse(value) if spelling else value
    except ValueError as error:
        raise InputError(f"{_flag(name)}: {error}") from None


def field_options(command: Command) -> Command:
    """Give a command an option for each of NAMES."""
    promise = "Leave out the maps for which the reference prints -1."
    command = click.option(_flag(_PROMISE), is_flag=True, default=None, help=promise)(command)
    for name in reversed(_FIELDS):
        command = _option(name)(command)
    return command


def declared_problem(reference: str | None, options: Mapping[str, Any], patience: float) -> Problem | None:
    """The problem that --against and these options declare. It is None without --against."""
    fields = {name: value for name, value in options.items() if value not in (None, ())}
    for name in fields:
        if reference is None:
            raise InputError(
                f"{_flag(name)} describes a problem for --against; a PROBLEM has its own format and limits"
            )
        if name in REFUSED_FIELDS:
            raise InputError(f"{_flag(name)} does not go with --against, whose program prints the answer")
        if name in _FIELDS and name not in _DATA:
            raise InputError(f"{name} is Python code, so it is no option; see gridgraph.checker.against")
    if reference is None:
        return None
    if fields.pop(_PROMISE, False):
        if "no_route" in fields:
            raise InputError("with --route-promised, have the reference print -1, and leave out --no-route")
        fields["no_route"] = None
    fields = {name: _parsed(name, value) for name, value in fields.items()}
    try:
        return against(reference, patience=patience, **fields)
    except InputError as error:
        raise InputError(_in_options(str(error))) from None


def _in_options(refusal: str) -> str:
    """A refusal in the spelling of the command line.

    >>> _in_options("it needs limits, such as cases=(1, 10), or several_goals= or origin=0")
    'it needs limits, such as --cases 1..10, or --several-goals or --origin 0'
    """
    if not refusal.startswith("open_cells"):  # Its pairs are positions.
        refusal = re.sub(r"\((-?\w+), (-?\w+)\)", r"\1..\2", refusal).replace("..None", "..")
    named = rf"\b({'|'.join(_DATA)})=(?=(\S?))"
    return re.sub(named, lambda found: _flag(found[1]) + (" " if found[2] else ""), refusal)
