"""Declaration: the fields of a problem, and the refusal of any that make no sense."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from numbers import Integral, Real
from typing import Annotated, Any

from gridgraph._util import limits
from gridgraph._util.lazy import lazy
from gridgraph.errors import InputError, InputTypeError, brief
from gridgraph.problems.case import Case
from gridgraph.problems.template import InputTemplate
from gridgraph.rule import Cost, Rule, defines

Bounds = tuple[int, int]  # Both are included.
OpenBounds = tuple[int, int | None]
KBounds = tuple[int, int | str | None]  # The highest can be "H+W", or None for the number of cells.

_UNSET: Any = None  # The default depends on other fields.
_LARGEST_VALUE = 10**18 - 1


@dataclass(frozen=True, eq=False, repr=False)
class Declaration:
    """What a problem's statement says. docs/problems.md describes each field.

    A field that is annotated with a description is also an option of `check --against`, with that help.
    """

    name: Annotated[str, "What reports call the problem."]
    rule: Rule | type[Rule] | Callable[[Case], Rule] | None = None  # A class is called with K.
    _: KW_ONLY
    summary: Annotated[str, "A line that describes the problem."] = ""
    # The input.
    input: Annotated[str, "The lines of one case, such as 'H W K; rows'."] = "H W; rows"
    origin: Annotated[int | None, "What the coordinates of the ends count from: 0 or 1."] = None
    cases: Annotated[OpenBounds | None, "How many cases one input has, if it can have several."] = None
    until: Annotated[str | None, "The line after the last case."] = None
    # The cells.
    floor: Annotated[str, "The symbol of an open cell. It is 0, unless the cells are numbers."] = _UNSET
    wall: Annotated[str, "The symbol of a wall, or '' for none. It is 1, unless cells are numbers."] = _UNSET
    extras: Annotated[str, "The other symbols that may occur."] = ""
    counts: Annotated[Mapping[str, int | OpenBounds], "How often a symbol occurs: a number or a range."] = (
        field(default_factory=dict)
    )
    values: Annotated[OpenBounds | None, "The cells are these numbers; with no highest, one a cell."] = None
    distinct: Annotated[bool, "No number occurs twice."] = False
    start: Annotated[str, "The start's symbol, if it is not given by coordinates or the top left."] = ""
    goal: Annotated[str, "The goal's symbols, if it is not given by coordinates or the bottom right."] = ""
    several_goals: Annotated[bool, "There can be more than one goal."] = False
    open_corners: Annotated[bool | None, "Whether an end that has no symbol is always open."] = None
    open_cells: Annotated[Sequence[tuple[int, ...]], "Always floor. -1 is the last row or column."] = ()
    # The limits.
    sides: Annotated[Bounds, "The number of rows, and of columns."] = (1, 100)
    floors: Annotated[Bounds | None, "The floors of a 3-D map. By default they are as the sides."] = None
    cells: Annotated[Bounds | None, "The number of cells."] = None
    square: Annotated[bool, "The map is square."] = False
    k: Annotated[KBounds | None, "The limits of K. The highest can also be H+W, or the area H*W."] = None
    fault: Callable[[Case], str | None] | None = None  # Says what else makes a case invalid.
    repair: Callable[[Case], Any] | None = None  # Gives the generator a like map that has no fault.
    # The output.
    limit: Cost | Callable[[Case], Cost | None] | None = None  # A dearer route counts as none.
    answer: Callable[[Case], Any] | None = None  # Replaces the rule's cost. None stands for no route.
    accept: Callable[[Case, str], object] | None = None  # Judges an output, where several are right.
    explain: Callable[[Case], str] | None = None  # A few lines that show why the answer is what it is.
    prints: str | Callable[[Any], object] = "cost"
    no_route: Annotated[str | int | None, "What is printed without a route."] = "-1"  # None promises one.
    label: Annotated[str, "What comes before each case's output, with its number for {}."] = ""
    # The judge.
    function: Annotated[str, "With JSON input, the function or method that is called."] = "solution"
    seconds: Annotated[float, "The judge's time limit."] = 2
    megabytes: Annotated[int, "The judge's memory limit."] = 256

    def __post_init__(self) -> None:
        self._require_types()
        self._fill_defaults()
        self._require_limits()
        self._require_several_cases()
        if self.values:
            self._require_values(*self.values)
        else:
            self._require_symbols()
        self._require_ends()
        self._require_counts()
        self._require_output()

    @lazy
    def layout(self) -> InputTemplate:
        return InputTemplate(self.input, self.origin or 0, self.until)

    @lazy
    def alphabet(self) -> str:
        """The symbols that may occur. A map of numbers has none."""
        symbols = self.floor + self.wall + self.start + self.goal + self.extras
        return "" if self.values else "".join(dict.fromkeys(symbols))

    @property
    def gets_open_corners(self) -> bool:
        """Do generated inputs have open ends? Unless told that it may not, a solver could count on that."""
        return self.open_corners is not False

    @lazy
    def count_bounds(self) -> dict[str, OpenBounds]:
        """`counts`, each as its lowest and highest."""
        return {symbol: (n, n) if isinstance(n, int) else n for symbol, n in self.counts.items()}

    @lazy
    def numbers_are_symbols(self) -> bool:
        """Are the `values` so few that each can also be its cell's symbol, for `step` to see?"""
        low, high = self.values or (0, None)
        return high is not None and high - low < limits.MAX_SYMBOLS

    def _require_types(self) -> None:
        for names, kind, wanted in (
            ("name summary extras start goal label function", str, "a string"),
            ("floor wall until", str | None, "a string"),
            ("no_route", str | int | None, "a string, or None if there is always a route"),
            ("distinct several_goals square", bool, "True or False"),
            ("open_corners", bool | None, "True or False"),
            ("open_cells", list | tuple, "a list of positions"),
            ("counts", Mapping, "a dict such as {'2': 1}"),
        ):
            for name in names.split():
                if not isinstance(value := getattr(self, name), kind):
                    raise InputTypeError(f"{name} is {wanted}, not {brief(value)}")
        _require(self.name.strip(), "a problem needs a name")
        for name in ("fault", "repair", "answer", "accept", "explain"):
            _require_function(name, getattr(self, name), "case, output" if name == "accept" else "case")
        if callable(self.limit):
            _require_function("limit", self.limit, "case")
        if callable(self.prints):
            _require_function("prints", self.prints, "cost")
        if not (isinstance(self.rule, Rule | None) or callable(self.rule)) or (
            isinstance(self.rule, type) and not issubclass(self.rule, Rule)
        ):
            raise InputTypeError(f"rule is a Rule, its class or a function of a case, not {brief(self.rule)}")
        if not isinstance(self.rule, Rule | type):
            _require_function("rule", self.rule, "case")

    def _fill_defaults(self) -> None:
        defaults = {
            "floor": "" if self.values else "0",
            "wall": "" if self.values else "1",
            "open_corners": None if self.rule is None else True,
            "floors": self.sides if self.layout.dimensions == 3 else None,
        }
        vars(self).update({name: value for name, value in defaults.items() if getattr(self, name) is None})
        vars(self)["square"] |= "N" in self.layout.names

    def _require_limits(self) -> None:
        if "K" in self.layout.names:
            _require(self.k is not None, "the input has a K, which needs limits, such as k=(0, 5)")
        else:
            _require(self.k is None, "k= needs a K in the input, as in input='H W K; rows'")
        _require(self.layout.dimensions == 3 or not self.floors, "floors= needs an L in the input")
        _require_range("sides", self.sides, 1)
        for name, least, other_highs in (
            ("floors", 1, ()),
            ("cells", 1, ()),
            ("cases", 1, (None,)),
            ("k", 0, (None, "H+W")),
            ("values", -_LARGEST_VALUE, (None,)),
        ):
            if (bounds := getattr(self, name)) is not None:
                _require_range(name, bounds, least, other_highs)
        _require(self._largest_size(), f"no map with sides of {self.sides} has {self.cells} cells")
        if self.k and not isinstance(self.k[1], Integral):
            highest = self._largest_size() if self.k[1] is None else 2 * self.sides[1]
            _require(self.k[0] <= highest, f"K is at least {self.k[0]}, and no map allows so much")
        for name in ("seconds", "megabytes"):
            value = getattr(self, name)
            _require(_is_number(value) and 0 < value < 1e9, f"{name} is a number above 0, not {brief(value)}")

    def _largest_size(self) -> int:
        """At least the number of cells of the largest map, or 0 if the limits leave no map."""
        (shortest, longest), (lowest, highest) = self.sides, self.floors or (1, 1)
        fewest, most = self.cells or (1, highest * longest**2)
        if self.square and not self.floors:
            side = min(longest, int(most**0.5))
            return side**2 if side >= shortest and side**2 >= fewest else 0
        largest = min(most, highest * longest**2)
        return largest if max(fewest, lowest * shortest**2) <= largest else 0

    def _require_several_cases(self) -> None:
        layout = self.layout
        if self.cases is None:
            _require(
                not layout.is_counted and self.until is None,
                "an input of several cases needs limits on their number, such as cases=(1, 10)",
            )
        else:
            _require(not (layout.is_counted and self.until), "T counts the cases, so until= cannot end them")
            _require(self.until is None or self.until.strip(), "until is the last line, such as '0 0'")
            header = " ".join(layout.before).split()
            _require(
                layout.is_json or ({"H", "N"} & set(header) and ("L" in header or not self.floors)),
                "with several cases, the number of rows must come before each map",
            )

    def _require_symbols(self) -> None:
        _require(not self.distinct, "distinct= is for a map of numbers, which values= declares")
        _require(
            len(self.floor) == 1 and len(self.wall) <= 1 and len(self.start) <= 1 and self.floor != self.wall,
            "floor is one symbol, and wall and start are one other symbol each, or none; "
            "for cells of several digits, give values=(lowest, highest)",
        )
        _require(
            all("!" <= symbol <= "~" and symbol not in '"\\' for symbol in self.alphabet),
            'symbols are visible ASCII characters, other than " and \\',
        )
        _require(
            self.layout.form != "json numbers" or self.alphabet.isdigit(),
            "the symbols of a map of JSON numbers are digits",
        )
        for name in ("start", "goal"):
            for symbol in getattr(self, name):
                _require(
                    symbol not in self.floor + self.wall, f"{name} cannot be {symbol!r}, the floor or wall"
                )
        _require(
            not self.wall or self.wall not in self.extras, f"{self.wall!r} is the wall, and in extras too"
        )

    def _require_values(self, low: int, high: int | None) -> None:
        for name in ("floor", "extras", "start", "goal", "counts", "open_cells"):
            _require(
                not getattr(self, name), f"{name}= is for a map of symbols, and values= for one of numbers"
            )
        _require((high or 0) <= _LARGEST_VALUE, "values have at most 18 digits")
        if self.wall:
            _require(
                high is not None and low < high and self.wall in (str(low), str(high)) and not self.distinct,
                f"on a map of numbers, the wall is the lowest or highest of the values, not {self.wall!r}",
            )
        are_digits = high is not None and low >= 0 and low <= high <= 9
        _require(
            are_digits or self.layout.form in ("spaced rows", "json numbers"),
            "numbers of several digits need 'spaced rows' or 'json numbers' in the input",
        )
        if self.distinct and high is not None:
            _require(
                high - low + 1 >= self._largest_size(), "the largest map has more cells than distinct values"
            )
        if isinstance(self.rule, Rule) and not self.numbers_are_symbols:
            _require(
                defines(self.rule, "weight") or defines(self.rule, "successors"),
                f"step can tell only {limits.MAX_SYMBOLS:,} values apart; use gg.Raster, or a rule whose "
                "weight reads there.cost",
            )

    def _require_ends(self) -> None:
        given = [end for end in ("start", "goal") if self.layout.gives(end)]
        if given:
            _require(
                type(self.origin) is int and self.origin in (0, 1),
                "the input has coordinates; say what they count from, with origin=0 or origin=1",
            )
        else:
            _require(self.origin is None, "origin= is for an input with coordinates, such as 'R1 C1; R2 C2'")
        for end in given:
            _require(not getattr(self, end), f"the {end} has both a symbol and coordinates; keep one")
        _require(self.goal or not self.several_goals, "several_goals= needs a symbol for the goal")
        smallest = (*(self.floors or ())[:1], self.sides[0], self.sides[0])
        for cell in self.open_cells:
            _require(
                isinstance(cell, tuple)
                and len(cell) == len(smallest)
                and all(
                    type(at) is int and -side <= at < side for at, side in zip(cell, smallest, strict=True)
                ),
                f"open_cells lists positions that the smallest map has, and {brief(cell)} is none",
            )

    def _require_counts(self) -> None:
        for symbol, bounds in self.count_bounds.items():
            _require(
                isinstance(symbol, str) and len(symbol) == 1 and symbol in self.alphabet,
                f"counts has {brief(symbol)}, which is none of {' '.join(self.alphabet)}; add it to extras",
            )
            _require_range(f"counts[{symbol!r}]", bounds, 0, (None,))
            if symbol in self.start + self.goal:
                marks, (low, high) = (symbol == self.start) + (symbol in self.goal), bounds
                _require(
                    (high is None or high >= marks or len(self.goal) > 1)
                    and (low <= marks or (self.several_goals and symbol in self.goal)),
                    f"counts[{symbol!r}] contradicts its use as an end",
                )
        needed = sum(low for low, _ in self.count_bounds.values())
        _require(needed <= self._largest_size(), f"counts needs {needed:,} cells, and no map has so many")

    def _require_output(self) -> None:
        _require(self.rule is not None or self.answer, "a problem needs a rule, or answer=")
        _require(
            callable(self.prints) or self.prints in ("cost", "cells"),
            f"prints is 'cost', 'cells' or a function of the cost, not {brief(self.prints)}",
        )
        if self.limit is not None:
            _require(not self.answer, "limit= is on a rule's cost; with answer=, apply it in that function")
            _require(
                callable(self.limit) or (_is_number(self.limit) and self.limit >= 0),
                f"limit is a cost from 0 or a function of a case, not {brief(self.limit)}",
            )
        _require(self.fault or not self.repair, "repair= mends what fault= finds, so it needs fault=")
        _require(self.cases or not self.label, "label= numbers the cases, so it needs cases=")


def _require(condition: object, refusal: str) -> None:
    if not condition:
        raise InputError(refusal)


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _require_function(name: str, function: Any, parameters: str) -> None:
    if function is None:
        return
    wanted = f"{name} is a function of ({parameters})"
    if not callable(function):
        raise InputTypeError(f"{wanted}, not {brief(function)}")
    if hasattr(function, "__code__"):  # A built-in may have no signature.
        import inspect

        try:
            inspect.signature(function).bind(*parameters.split(","))
        except TypeError:
            raise InputTypeError(f"{wanted}, not of {inspect.signature(function)}") from None


def _require_range(name: str, bounds: Any, least: int, other_highs: tuple[object, ...] = ()) -> None:
    match bounds:
        case (Integral() as low, Integral() as high) if least <= int(low) <= int(high):
            return
        case (Integral() as low, None | str() as high) if high in other_highs and least <= int(low):
            return
    floor = f" from {least}" if least >= 0 else ""
    raise InputError(f"{name} is (lowest, highest), as whole numbers{floor}, not {brief(bounds)}")
