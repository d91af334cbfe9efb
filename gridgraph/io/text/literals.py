"""Maps in brackets: JSON, Python and C literals, and what NumPy prints. Nothing is evaluated."""

import re
from typing import Any

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray
from gridgraph.errors import InputError, LimitError, brief
from gridgraph.io.text.cells import SPACE, ParsedMap, packed_cells, separated_cells, symbol_of, token_cells
from gridgraph.io.text.form import NamedWalls
from gridgraph.io.text.headings import could_be_title

_HEAD = 4096  # A literal starts within this many characters.
_BYTES_PER_CHARACTER, _BYTES_PER_ROW = 12, 200
_OPENING = re.compile(
    r"""(?mx) \[\s*[\[("'] | \(\s*\( | \{\s*\{ | \{\s*"\w+"\s*:  # Rows within a list, an object,
    | ^[ \t]* [{(]\s*["']                                        # a tuple of strings,
    | ^[ \t]* \[\s*(?=[-0-9\]]|True|False|np\.)(?!.*\]\ *\w)     # or a row to a line; "[1] Map" is a title.
    """
)
_NAMING = re.compile(r"(?:.*[=:]|return)?\s*+(?:[\w.]+\()?\s*")  # `grid = np.array(`
_K_BEFORE = re.compile(r"\b[kK]\s*=\s*([0-9]{1,18})\b,?")
_AFTER = re.compile(
    r"(?:,\s*(?:dtype=[\w.'<>|]+|shape=\([0-9, ]+\)))*+[\s);,]*+(?:(?:[kK]\s*=\s*)?(-?[0-9]{1,18}))?"
)
_TRUTHS = (("True", "1"), ("False", "0"), ("true", "1"), ("false", "0"))
_SQUARE = str.maketrans("(){}", "[][]")
_NUMPY_SCALAR = re.compile(r"np\.(?:\w{1,16}\(([^()]*)\)|(True|False)_)")
_TOKEN = re.compile(r"""(?:\#|//).*|"(?:[^"\\\n]|\\.?)*+"?|'(?:[^'\\\n]|\\.?)*+'?|[^\s,\[\](){}"']+|\S""")
_UNCLOSED = "a bracket is never closed; is the map cut short?"
_TOO_DEEP = "brackets are nested past the limit of 2; a map in text is a list of rows, so save levels as .npy"


def find_literal(text: str, wall: NamedWalls) -> int | None:
    """Where the brackets open, if the text is a literal with at most titles and `name =` before it."""
    head = text[:_HEAD]
    if not any(bracket in head for bracket in "[({") or not (opening := _OPENING.search(head)):
        return None
    # Brackets can be cells: where they are walls, or where a wall stands among them as in `[(#)]`.
    body, marks = head[opening.start() :], {symbol for symbol in wall or () if not symbol.isalnum()}
    are_cells = marks & set("[](){}") or (marks & set(body) and not re.search("[, ]", body))
    if are_cells and '"' not in head and "'" not in head:
        return None
    *titles, before = _K_BEFORE.sub("", head[: opening.start()]).split("\n")
    are_titles = all(could_be_title(line.strip()) or _NAMING.fullmatch(line) for line in titles)
    return opening.start() if are_titles and _NAMING.fullmatch(before) else None


def parse_literal(text: str, start: int) -> ParsedMap:
    """A literal with what surrounds it, as in `grid = np.array([[0, 1]], dtype=int), k = 1`."""
    size = len(text) * _BYTES_PER_CHARACTER + text.count("[") * _BYTES_PER_ROW
    limits.require_memory(size, "the text", "use packed rows or a .npy file")
    end = text.rfind({"[": "]", "(": ")", "{": "}"}[text[start:].lstrip()[0]]) + 1
    after = _AFTER.fullmatch(text[end:].rstrip()) if end > start else None
    budgets = _K_BEFORE.findall(text, 0, start) + ([after[1]] if after and after[1] else [])
    literal = text[start : end if after else None]  # The parser then says what is wrong with the rest.
    if (cells := _bare_cells(literal)) is None:
        rows = _load(literal, first_line=text.count("\n", 0, start) + 1)
        if isinstance(rows, dict):
            budgets += [rows.pop(key) for key in ("k", "K") if type(rows.get(key)) is int and rows[key] >= 0]
            if len(rows) != 1:  # Ignoring a key such as "start" would answer another question.
                raise InputError(
                    f"the JSON object has the keys {brief(list(rows))}; keep only the rows and k"
                )
            [rows] = rows.values()
        cells = _listed_cells(rows)
    if len(budgets) > 1:
        raise InputError("k is given more than once")
    return ParsedMap(cells, budget=int(budgets[0]) if budgets else None)


def _bare_cells(text: str) -> AnyArray | None:
    """A fast way for the usual list of lists with no strings: its rows can be cut out whole."""
    if '"' in text or "'" in text:
        return None
    text = _NUMPY_SCALAR.sub(r"\1\2", text) if "n" in text else text
    for word, digit in _TRUTHS if "e" in text else ():  # Cells of one character are read much faster.
        text = text.replace(word, digit)
    pieces = re.split(r"\[([^\[\]]*)\]", text.translate(_SQUARE) if "(" in text or "{" in text else text)
    rows, gaps = pieces[1::2], [gap.strip() for gap in pieces[0::2]]
    if not rows or gaps[0] != "[" or gaps[-1].lstrip(", \n") != "]" or set(gaps[1:-1]) - {"", ","}:
        return None
    rows = [row.strip().removesuffix(",") for row in rows]
    return separated_cells(rows, "," if "," in rows[0] else SPACE, "row {}".format)


def _listed_cells(rows: Any) -> AnyArray:
    kinds = set(map(type, rows)) if isinstance(rows, list) else None
    if kinds == {str}:
        return packed_cells(rows, "row {}".format)
    if kinds != {list}:
        raise InputError(
            f"there is no map in {brief(rows)}: it is one list of rows, all lists or all strings"
        )
    try:
        return token_cells(rows, "row {}".format, as_written=True)
    except TypeError:  # A list or an object cannot be a key.
        raise LimitError(_TOO_DEEP) from None


def _load(text: str, first_line: int) -> Any:
    import json

    try:
        try:
            return json.loads(text)
        except json.JSONDecodeError:
            if re.match(r'\s*\{\s*"[^"]*"\s*:', text):
                raise
        lists = json.loads(f"[{_as_json(text)}\n]")  # Several, if the rows were printed one by one.
        return lists[0] if len(lists) == 1 else lists
    except json.JSONDecodeError as error:
        line = first_line + min(error.lineno - 1, text.rstrip().count("\n"))
        problem = f"not a list of rows: {error.msg}" if error.pos < len(error.doc) else _UNCLOSED
        raise InputError(f"line {line}: {problem}") from None
    except RecursionError:
        raise LimitError(_TOO_DEEP) from None
    except InputError:
        raise
    except ValueError:
        raise InputError("a number in the map has too many digits") from None


def _as_json(text: str) -> str:
    """Python's, C's and NumPy's quotes, brackets and commas as JSON has them, with each line in its place."""
    previous = "["

    def rewritten(match: re.Match[str]) -> str:
        nonlocal previous
        token = match[0].translate(_SQUARE) if len(match[0]) == 1 else match[0]
        if token.startswith(("#", "//")):
            return ""
        if token == "...":
            raise InputError("cells were left out in printing ('...'); save the map with numpy.save")
        if token == ",":
            written = "null" if previous in "[," else ""  # Commas are put back where JSON needs them.
        elif len(token) > 1 and token[0] == token[-1] == "'":
            written = '"' + token[1:-1].replace("\\'", "'").replace('"', '\\"') + '"'
        else:
            written = token if token[0] in "\"'" else symbol_of(token)
        comma = "," if written not in ("", "]") and previous != "[" else ""
        previous = token
        return comma + written

    return _TOKEN.sub(rewritten, _NUMPY_SCALAR.sub(r"\1\2", text))
