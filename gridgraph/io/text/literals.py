"""Rows in brackets: JSON, the array literals of most languages, and what NumPy prints. Nothing is evaluated.

Text in which a literal opens is read as one or refused. It is never tried as another form.
"""

import re
from contextlib import suppress
from typing import NamedTuple

from gridgraph._util import limits
from gridgraph.errors import InputError, LimitError, brief
from gridgraph.grid.symbols import MARKERS
from gridgraph.io.text import tokens
from gridgraph.io.text.form import NamedWalls
from gridgraph.io.text.lines import Lines
from gridgraph.io.text.table import Table, two_readings
from gridgraph.io.text.tokens import CODE, PACKED, SPACE, STRING

_HEAD = 4096  # A literal starts within this many characters.
_BYTES_PER_CHARACTER, _BYTES_PER_LIST = 12, 400
_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_MOST_DEPTH = 8
_TOO_DEEP = "brackets are nested past the limit of 2; a map in text is a list of rows, so save levels as .npy"

# The patterns are compiled when they are first used, since most maps have no brackets.
_COMMENT = r"(?:\#(?![,\]]).*|//.*|/\*(?s:.*?)(?:\*/|\Z))"
_TYPE = r"(?:[A-Za-z_][\w.:]{0,60}+(?:<[\w:<>,\[\]\ ]{0,80}>)?)"
_OPENER = rf"""(?:
    (?:&|vec!\ ?)? \[ (?![\w.]*\] (?:\[[\w.]*\])? \w+\{{ )  # [ or vec![, but not Go's [2]int
    | (?:new\ )? {_TYPE}? \((?!\))                          # ( or listOf( or new ArrayList<>(
    | (?:new\ ?)? (?:\[[\w.]*\]){{0,2}} {_TYPE}? (?:\ ?\[[\d,\ ]*\]){{0,2}} (?:\(\))? \s*+ \{{  # new int[]{{
)"""
_KEY = r"""(?:"[^"\n]*"|'\w+'|\b[A-Za-z_]\w*) \s*:(?!:)"""
_K = r"""(?:[a-z]+\ ){0,2} ["']?\b[kK]\b["']? \s*(?::?=|:)\s* ["']?(?P<k>[0-9]{1,18})(?:\.0)?(?![\w.])["']?"""
_START = rf"""(?mx)
    {_COMMENT} | :\ *[&\[]*[A-Za-z][^=\n]*(?==)  # Brackets in a comment or a type are passed over,
    | (?<=\w\ )(?<!return\ )\(                   # and so is an aside in a title.
    | (?<![\w\]]) (?P<literal>
        {_OPENER} (?:\s|{_COMMENT})*+ (?: {_OPENER} | [bru]?["'] )  # Lists or strings in a list,
        | \{{ \s* {_KEY} \s* [\[\d]                                 # an object,
        | (?:(?<==)|(?<==\ )) [\[{{] \s* [-\d]                      # a list with a name, or a row to a line.
        | ^[\ \t]* [\[{{(] \s* (?=[-\d\]]|[Tt]rue|[Ff]alse|np\.) (?!.*[\])]\ *\w)
    )"""
_TOKEN = rf"""(?x)
    (?: \s | {_COMMENT} | as\ const | ,\s*(?:dtype=[\w.'"<>|]+|shape=\([0-9,\ ]+\)) )*+
    (?: {_K} | (?P<key>{_KEY}) | (?P<opener>{_OPENER}) (?:  # An innermost list is a single token.
        (?P<row> [a-zA-Z0-9,.\ \n]*+  # The usual characters are matched three times as fast.
        (?: [^\[\](){{}}"'\#/:]++ | {STRING} | {_COMMENT} | [\#/] | :: )*+ ) (?P<end>[\])}}])
    )? | (?P<other> -?\w+ | \S | \Z ) )"""
_CONSTRUCTOR = r"(?i)[^(]*(array|list|vec|seq|tuple|matrix|tensor|frame|grid)[.\w]*\(|(c|rbind)\(|\w+\(\s*\{"
# Calls that leave a cell or a row as it is, such as np.int64(1), list("01") and "01".toCharArray().
_CONVERSION = rf"""(?x) ({STRING})
    | \b(?:np\.(?!array)\w{{1,16}}|float|list|String::from) \( ({STRING}|[-\w.+]+) \)
    | \.(?:to_?[A-Za-z]+|into|chars|collect|split) \( (?:""|'')? \)"""
# A number's type, as in 1u8 or 1.5f, and the home of a constant, as in Double.NaN or np.True_.
_NUMBER_TYPE = r"""(?xi) (?<=[\d.]) (?:_?[iuf](?:8|16|32|64|size)|[dflmnu])\b
    | \b[a-z]\w*(?:\.|::)(?:positive_)?(?=nan|inf|true|false) | (?<=e)_\b"""


class _List(NamedTuple):
    opener: str  # With the constructor before it, if any.
    text: str | None  # What is inside, if that holds no other list.
    lists: list["_List"]

    def unwrapped(self, *, is_row: bool) -> "_List":
        """The list in a call such as `np.array([...])`, in an object, or in the double braces of C++."""
        if len(self.lists) != 1 or self.opener.endswith("[") or self.opener == "(":
            return self
        [inner] = self.lists
        is_only_row = not inner.lists or (inner.is_copy() and not inner.lists[0].lists)
        return inner.unwrapped(is_row=is_row) if is_row or self.is_copy() or not is_only_row else self

    def is_copy(self) -> bool:
        """Is it like `np.array([...])` or `new ArrayList<>(...)`, which add no level of nesting?"""
        return len(self.lists) == 1 and (
            self.lists[0].opener.endswith("[") or bool(re.match(r"new .*\($", self.opener))
        )


def find_literal(text: str, wall: NamedWalls) -> Table | None:
    """The rows of the literal, if one opens in the text. Titles, a declaration and `k = 2` may go with it."""
    head = text[:_HEAD]
    if not any(bracket in head for bracket in _CLOSERS):
        return None
    start = next((found.start() for found in re.finditer(_START, head) if found["literal"]), None)
    if start is None or _are_cells(head[start:], wall):
        return None
    lists = sum(text.count(bracket) for bracket in _CLOSERS if bracket in text)
    size = len(text) * _BYTES_PER_CHARACTER + lists * _BYTES_PER_LIST
    limits.require_memory(size, "the text", "use packed rows or a .npy file")
    if start == 0 and (plain := _json_strings(text)):
        return Table(*plain, "row {}".format, is_literal=True)
    before = re.sub(r"=\s+", "=", re.sub(_COMMENT, "", head[:start]))
    if row := re.search(r"(?m)^[ \t]*\d[\d \t,;.]*$|^.*[\])}],\s*\Z", before):
        raise InputError(f"{brief(row[0].strip())} is outside the map's brackets; delete it, or move it in")
    first_line = head.count("\n", 0, start) + 1
    outer, budgets = _parse(text[start:], first_line)
    budgets += re.findall(f"(?x){_K}", before)
    if len(budgets) > 1:
        raise InputError("k is given more than once")
    return Table(
        *_rows_of(outer, wall), "row {}".format, budget=int(budgets[0]) if budgets else None, is_literal=True
    )


def require_no_code(lines: Lines, *, is_drawing: bool) -> None:
    """Refuse rows that are what is left of a damaged literal. Brackets are cells only in a drawing."""
    code = (
        r"""["'] *[\])}]|[\])}], *[\[({]|\w *= *\S{0,6}["'\[({]"""
        if is_drawing
        else r"""[\[\](){}]|= *["']"""
    )
    for at in (0, -1):
        if re.search(code, lines.rows[at][:200] + lines.rows[at][-200:]):
            doubt = f"{lines.where(at)}: {brief(lines.rows[at])} looks like code, but is not a list of rows"
            raise two_readings(doubt, "write one such as [[0, 1], [0, 0]]")


def _json_strings(text: str) -> tuple[list[str], str] | None:
    """The rows of plain JSON whose cells need no quotes. Its own parser is ten times as fast on strings."""
    if not re.match(r'[\[\s]+"', text):
        return None
    import json

    with suppress(AttributeError, ValueError, TypeError, RecursionError):
        rows = json.loads(text)
        if (kinds := set(map(type, rows))) == {str}:
            return rows, PACKED
        cells = set().union(*rows)
        are_bare = all(tokens.symbol_of(cell) == cell and not tokens.problem_with(cell) for cell in cells)
        if kinds == {list} and are_bare and cells.isdisjoint(',"'):
            return list(map(",".join, rows)), ","
    return None


def _are_cells(text: str, wall: NamedWalls) -> bool:
    """Brackets are cells where they are walls, or where a wall stands among them as in `[(#)]`."""
    marks = {symbol for symbol in wall or () if not symbol.isalnum()}
    is_drawn = marks & set("[](){}") or (marks & set(text) and not re.search("[, ]", text))
    return bool(is_drawn) and '"' not in text and "'" not in text


def _parse(code: str, first_line: int) -> tuple[_List, list[str]]:
    """The outermost list, and each k that is given in it or after it."""
    code = re.sub(_CONVERSION, r"\1\2", code) if "(" in code else code
    stack = [_List("[", None, [])]  # Rows that were printed one by one have no list around them.
    keys, budgets, takes_comma = list[str](), list[str](), False
    for token in re.finditer(_TOKEN, code):
        opener, other, is_outside = token["opener"], token["other"] or "", len(stack) == 1
        if token["k"] or (is_outside and re.fullmatch("-?[0-9]{1,18}", other)):
            budgets.append(token["k"] or other)
        elif token["key"] and stack[-1].opener.endswith("{"):
            keys.append(token["key"].strip("\"': "))
            if len(keys) > 1:  # Ignoring a key such as "start" would answer another question.
                raise InputError(f"the object has the keys {brief(keys)}; keep only the rows and a whole k")
        elif (
            opener
            and re.search(r"\w\($", opener)
            and not re.compile(_CONSTRUCTOR).match(code, token.start("opener"))
        ):
            raise InputError(
                f"{brief(opener[:-1])} could change the rows, and nothing is evaluated; delete it"
            )
        elif opener and token["end"] in (None, _CLOSERS[opener[-1]]):
            stack[-1].lists.append(_List(opener, token["row"], []))
            if not token["end"]:
                stack.append(stack[-1].lists[-1])
            if len(stack) > _MOST_DEPTH:
                raise LimitError(_TOO_DEEP)
        elif other == _CLOSERS[stack[-1].opener[-1]] and not is_outside:
            stack.pop()
        elif not ((other == "," and takes_comma) or (is_outside and token["other"] in (";", ""))):
            line = first_line + code[: token.end()].rstrip().count("\n")
            raise InputError(f"line {line}: {_problem(code[token.start() :], is_outside)}")
        takes_comma = other != "," and bool(token["end"] or not opener)
    lists = stack[0].lists
    return lists[0].unwrapped(is_row=False) if len(lists) == 1 else stack[0], budgets


def _problem(rest: str, is_outside: bool) -> str:
    if rest.lstrip(", \n").startswith("..."):
        return "cells were left out in printing ('...'); save the map with numpy.save"
    if not (is_outside or re.search(r"[\])}]", rest)):
        return "a bracket is never closed; is the map cut short?"
    return f"not a list of rows: {brief(rest.strip()[:20])} is out of place"


def _rows_of(outer: _List, wall: NamedWalls) -> tuple[list[str], str]:
    """The text of each row, and its separator."""
    if outer.text is not None:
        text = _uncommented(outer.text)
        if re.fullmatch(rf"(?:\s*+[bru]?{STRING}\s*+,?)++\s*", text):
            return list(map(tokens.string_value, re.findall(STRING, text))), PACKED
        if outer.opener != "[" or not re.fullmatch(r"""[^"']*;[^"']*""", text):
            raise InputError(f"there is no map in {brief(text)}: it is one list of rows, lists or strings")
        rows = text.strip().removesuffix(";").split(";")  # As MATLAB and Julia write them.
    else:
        lists = [row.unwrapped(is_row=True) for row in outer.lists]
        if any(row.lists for row in lists):
            raise LimitError(_TOO_DEEP)
        rows = [_uncommented(row.text or "") for row in lists]
    rows = [row.strip().removesuffix(",") for row in rows]
    if any('"' in row or "'" in row for row in rows):
        return rows, CODE
    rows = _plain_numbers("\n".join(row.replace("\n", " ") for row in rows), wall).split("\n")
    return rows, "," if any("," in row for row in rows) else SPACE


def _uncommented(text: str) -> str:
    return re.sub(f"({STRING})|{_COMMENT}", r"\1", text) if "#" in text or "/" in text else text


def _plain_numbers(text: str, wall: NamedWalls) -> str:
    """Rows with no strings, with their numbers as a table has them. A name among numbers is a variable."""
    if "e" in text and "_" not in text:  # Cells of one character are read much faster.
        text = text.replace("True", "1").replace("False", "0").replace("true", "1").replace("false", "0")
    bare = text.replace("e-", "").replace("e+", "") if "e" in text else text
    if bare.encode(errors="replace").translate(None, b"0123456789,.- \t\n"):
        text = re.sub(_NUMBER_TYPE, "", text)
        symbols = set(map(tokens.symbol_of, set(text.replace(",", " ").split()))) - {"..."}
        names = [symbol for symbol in symbols - MARKERS.union(wall or ()) if not tokens.is_cost(symbol)]
        if names and any(map(tokens.is_cost, symbols)):
            raise InputError(
                f"{brief(min(names))} is among numbers, and nothing is evaluated; write its value"
            )
    return text
