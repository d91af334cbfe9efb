"""Rows in brackets: JSON, the array literals of most languages, and what NumPy prints. Nothing is evaluated.

Text in which a literal opens is read as one or refused. It is never tried as another form.
"""

import json
import re
from contextlib import suppress
from typing import NamedTuple

from gridgraph._util import limits
from gridgraph.errors import InputError, LimitError, brief
from gridgraph.grid.symbols import MARKERS
from gridgraph.io.text.cells import Table
from gridgraph.io.text.tokens import CODE, PACKED, SPACE, STRING, NamedWalls, is_cost, string_value, symbol_of

_HEAD = 4096  # A literal starts within this many characters.
_BYTES_PER_CHARACTER, _BYTES_PER_LIST = 12, 400
_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_MOST_DEPTH = 8
_TOO_DEEP = "brackets are nested past the limit of 2; a map in text is a list of rows, so save levels as .npy"

# The patterns are compiled when they are first used, since most maps have no brackets.
_COMMENT = rf"""((?:[^"'#/]++|{STRING})++)|#(?![,\]]).*|//.*|/\*(?s:.*?)(?:\*/|\Z)"""  # The group is code.
_TYPE = r"(?:[A-Za-z_][\w.:]{0,60}+(?<!:)(?:<[\w:<>,\[\]\ ]{0,80}>)?)"
_OPENER = rf"""(?:
    (?:&|vec!\ ?)? \[ (?![\w.]*\] (?:\[[\w.]*\])? \w+\{{ )  # [ or vec![, but not Go's [2]int
    | (?:new\ )? {_TYPE}? \((?!\))                          # ( or listOf( or new ArrayList<>(
    | (?:new\ ?)? (?:\[[\w.]*\]){{0,2}} {_TYPE}? (?:\ ?\[[\d,\ ]*\]){{0,2}} (?:\(\))? \s*+ \{{  # new int[]{{
)"""
_KEY = r"""(?:"[^"\n]*"|'\w+'|\b[A-Za-z_]\w*) \s*:(?!:)"""
_K = r"""(?:[a-z]+\ ){0,2} ["']?\b[kK]\b["']? \s*(?::?=|:)\s* ["']?(?P<k>[0-9]{1,18})(?:\.0)?(?![\w.])["']?"""
_START = rf"""(?mx)
    :\ *[&\[]*[A-Za-z][^=\n]*(?==) | (?<=\w\ )(?<!return\ )\(  # A type or an aside is passed over.
    | (?<![\w\]]) (?!\n) (?P<literal>
        {_OPENER} \s*+ (?: {_OPENER} | [bru]?["'] )  # Lists or strings in a list,
        | \{{ \s* {_KEY} \s* [\[\d]                  # an object,
        | (?:(?<==)|(?<==\ )) [\[{{] \s* [-\d]       # a list with a name, or a row to a line.
        | ^[\ \t]* [\[{{(] \s* (?=[-\d\]]|[Tt]rue|[Ff]alse|np\.) (?!.*[\])]\ *\w)
    )"""
_TOKEN = rf"""(?x)
    (?: \s | as\ const | ,\s*(?:dtype=[\w.'"<>|]+|shape=\([0-9,\ ]+\)) )*+
    (?: {_K} | (?P<key>{_KEY}) | (?P<opener>{_OPENER}) (?:  # An innermost list is a single token.
        (?P<row> [a-zA-Z0-9,.\ \n]*+ (?:"[^"\\\n]",\ ?)*+  # The usual cells are matched much faster.
        (?: [^\[\](){{}}"':]++ | {STRING} | :: )*+ ) (?P<end>[\])}}])
    )? | (?P<other> -?\w+ | \S | \Z ) )"""
_CONSTRUCTOR = r"""(?xi) new\ | (?<=>\ ) \w+\(\s*\{  # `new`, `vector<...> grid({`, or a known name.
    | (?:\w+(?:\.|::))* (?:as|mutable|array|int|long|double|float|byte|short|char|boolean)?
      (?:array|list|vector|seq|tuple|matrix|tensor|dataframe|grid|rbind|c) (?:\.?of)? [(<]"""
# Calls that leave a cell or a row as it is, such as np.int64(1), list("01") and "01".toCharArray().
_CONVERSION = rf"""(?x) ({STRING})
    | \b(?:np\.(?:u?int|float|bool|str)\w*|float|list|String::from) \( ({STRING}|[-\w.+]+) \)
    | \.(?:to_?(?:CharArray|string|owned|vec|list)|into|chars|collect|split) \( (?:""|'')? \)"""
# A number's type, as in 1u8 or 1.5f, and the home of a constant, as in Double.NaN or np.True_.
_NUMBER_TYPE = r"""(?xi) (?<=[\d.]) (?:_?[iuf](?:8|16|32|64|size)|[dflmnu])\b
    | \b[a-z]\w*(?:\.|::)(?:positive_)?(?=nan|inf|true|false) | (?<=e)_\b"""
# What a declaration cannot hold: a line of numbers, a row in brackets, or an operator as in `1 - array(`.
_NO_DECLARATION = r"(?m)^[ \t]*\d[\d \t,;.]*$|^.*(?:[\])}],\s*|(?<!<)[-+*/~!%^|@] *)\Z"


class _List(NamedTuple):
    opener: str  # With the constructor before it, if any.
    text: str | None  # What is inside, if that holds no other list.
    lists: list["_List"]

    def could_wrap(self) -> bool:
        """Is it a call or braces around one list? Those need not add a level, as square brackets do."""
        return len(self.lists) == 1 and self.opener != "(" and not self.opener.endswith("[")

    def without_copy(self) -> "_List":
        """The list in `np.array([...])`, `{"grid": [...]}` or `new ArrayList<>(...)`, which never add one."""
        is_new = self.opener.startswith("new ") and self.opener.endswith("(")
        if self.could_wrap() and (is_new or self.lists[0].opener == "["):
            return self.lists[0]._replace(opener="(")
        return self


def find_literal(text: str, wall: NamedWalls) -> Table | None:
    """The rows of the literal, if one opens in the text. Titles, a declaration and `k = 2` may go with it."""
    if not any(bracket in text[:_HEAD] for bracket in _CLOSERS):
        return None
    head = re.sub(_COMMENT, r"\1", text[:_HEAD])
    start = next((found.start() for found in re.finditer(_START, head) if found["literal"]), None)
    if start is None or _are_cells(text[text.find(head[start]) : _HEAD], wall):
        return None
    lists = sum(text.count(bracket) for bracket in _CLOSERS if bracket in text)
    size = len(text) * _BYTES_PER_CHARACTER + lists * _BYTES_PER_LIST
    limits.require_memory(size, "the text", "use packed rows or a .npy file")
    if re.match(r'\[\s*"', text):  # JSON's own parser is several times as fast on long strings.
        with suppress(ValueError, RecursionError):
            if set(map(type, rows := json.loads(text))) == {str}:
                return Table(rows, PACKED, "row {}".format)
    before = re.sub(r"=\s+", "= ", head[:start])
    if stray := re.search(_NO_DECLARATION, before):
        raise InputError(f"{brief(stray[0].strip())} is outside the map's brackets; nothing is evaluated")
    code = re.sub(_COMMENT, r"\1", text) if "#" in text or "/" in text else text
    if "(" in code:
        code = code[:start] + re.sub(_CONVERSION, r"\1\2", code[start:])
    outer, budgets = _parse(code, start)
    budgets += re.findall(f"(?x){_K}", before)
    if len(budgets) > 1:
        raise InputError("k is given more than once")
    rows, separator = _rows_of(outer, wall)
    return Table(rows, separator, "row {}".format, int(budgets[0]) if budgets else None, has_own_shape=True)


def _are_cells(text: str, wall: NamedWalls) -> bool:
    """Brackets are cells where they are walls, or where a wall stands among them as in `[(#)]`."""
    marks = {symbol for symbol in wall or () if not symbol.isalnum()}
    is_drawn = marks & set("[](){}") or (marks & set(text) and not re.search("[, ]", text))
    return bool(is_drawn) and '"' not in text and "'" not in text


def _parse(code: str, start: int) -> tuple[_List, list[str]]:
    """The list of rows, and each k that is given in it or after it."""
    stack = [_List("[", None, [])]  # Rows that were printed one by one have no list around them.
    keys, budgets, takes_comma = list[str](), list[str](), False
    for token in re.compile(_TOKEN).finditer(code, start):
        opener, other, is_outside = token["opener"] or "", token["other"] or "", len(stack) == 1
        if re.search(r"\w\($", opener) and not re.compile(_CONSTRUCTOR).match(code, token.start("opener")):
            raise InputError(f"{brief(opener[:-1])} could change the rows, and nothing is evaluated")
        if token["k"] or (is_outside and re.fullmatch("-?[0-9]{1,18}", other)):
            budgets.append(token["k"] or other)
        elif token["key"] and stack[-1].opener.endswith("{"):
            keys.append(token["key"].strip("\"': "))
            if len(keys) > 1:  # Ignoring a key such as "start" would answer another question.
                raise InputError(f"the object has the keys {brief(keys)}; keep only the rows and a whole k")
        elif opener and token["end"] == _CLOSERS[opener[-1]]:
            stack[-1].lists.append(_List(opener, token["row"], []))
        elif opener and not token["end"]:
            stack.append(_List(opener, None, []))
            if len(stack) > _MOST_DEPTH:
                raise LimitError(_TOO_DEEP)
        elif other == _CLOSERS[stack[-1].opener[-1]] and not is_outside:
            closed = stack.pop()
            stack[-1].lists.append(closed.without_copy())
        elif not ((other == "," and takes_comma) or (is_outside and token["other"] in (";", ""))):
            line, rest = code[: token.end()].rstrip().count("\n") + 1, code[token.start() :].strip()
            if rest.startswith("..."):
                raise InputError(f"line {line}: rows were left out in printing; save the map with numpy.save")
            if not (is_outside or re.search(r"[\])}]", rest)):
                raise InputError(f"line {line}: a bracket is never closed; is the map cut short?")
            raise InputError(f"line {line}: not a list of rows: {brief(rest[:20])} is out of place")
        takes_comma = other != "," and bool(token["end"] or not opener)
    return stack[0].lists[0] if len(stack[0].lists) == 1 else stack[0], budgets


def _rows_of(outer: _List, wall: NamedWalls) -> tuple[list[str], str]:
    """The text of each row, and its separator."""
    if outer.text is None:
        while outer.could_wrap() and outer.lists[0].lists:  # As in the double braces of C++.
            [outer] = outer.lists
        lists = [row.lists[0] if row.could_wrap() else row for row in outer.lists]
        if any(row.lists for row in lists):
            raise LimitError(_TOO_DEEP)
        rows = [row.text or "" for row in lists]
    elif re.fullmatch(rf"(?:\s*+[bru]?{STRING}\s*+,?)++\s*", outer.text):
        return list(map(string_value, re.findall(STRING, outer.text))), PACKED
    elif outer.opener == "[" and re.fullmatch(r"""[^"']*;[^"']*""", outer.text):  # MATLAB and Julia.
        rows = list(filter(str.strip, re.split("[;\n]", outer.text)))
    else:
        raise InputError(f"there is no map in {brief(outer.text)}: it is one list of rows, lists or strings")
    rows = [row.strip().removesuffix(",").replace("\n", " ") for row in rows]
    if any('"' in row or "'" in row for row in rows):
        return rows, CODE
    text = _plain_numbers("\n".join(rows), wall)
    return text.split("\n"), "," if "," in text else SPACE


def _plain_numbers(text: str, wall: NamedWalls) -> str:
    """Rows with no strings, with their numbers as a table has them. A name among numbers is a variable."""
    if "e" in text and "_" not in text:  # Cells of one character are read much faster.
        text = text.replace("True", "1").replace("False", "0").replace("true", "1").replace("false", "0")
    if not text.encode(errors="replace").translate(None, b"0123456789,.e+- \t\n"):
        return text
    text = re.sub(_NUMBER_TYPE, "", text)
    symbols = set(map(symbol_of, set(text.replace(",", " ").split()))) - {"..."}
    names = [symbol for symbol in symbols - MARKERS.union(wall or ()) if not is_cost(symbol)]
    if names and any(map(is_cost, symbols)):
        raise InputError(f"{brief(min(names))} is among numbers, and nothing is evaluated; write its value")
    return text
