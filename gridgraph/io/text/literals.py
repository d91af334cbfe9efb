"""Maps in brackets: JSON, Python and C literals, and what NumPy prints. Nothing is evaluated."""

import re
from typing import Any

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray
from gridgraph.errors import InputError, LimitError, brief
from gridgraph.io.text.cells import SPACE, packed_cells, separated_cells, token_cells
from gridgraph.io.text.parsed import ParsedMap, Wall
from gridgraph.io.text.preamble import could_be_title

_HEAD = 4096  # A literal starts within this many characters.
_BYTES_PER_CHARACTER, _BYTES_PER_ROW = 12, 200
_OPENING = re.compile(
    r"""(?mx) \[\s*[\[("'] | \(\s*\( | \{\s*\{                   # Rows within a list,
    | ^[ \t]* [{(]\s*["']                                        # an object or a tuple of strings,
    | ^[ \t]* \[\s*(?=[-0-9\]]|True|False|np\.)(?!.*\]\ *\w)     # or a row to a line; "[1] Map" is a title.
    """
)
_BEFORE = re.compile(r"(?:.*[=:]|return)?\s*+(?:[\w.]+\()?\s*")
_AFTER = re.compile(r"(?:,\s*(?:dtype=[\w.'<>|]+|shape=\([0-9, ]+\)))*+[\s);,]*+(?:k\s*=\s*([0-9]{1,18}))?")
_COMMENT = re.compile(r"(?:#|//).*+(\n?)")
_TRUTHS = {"np.True_": "1", "np.False_": "0", "True": "1", "False": "0", "true": "1", "false": "0"}
_SQUARE = str.maketrans("(){}", "[][]")
_NUMPY_SCALAR = re.compile(r"np\.\w{1,16}\(([^()]*)\)")
_TOKEN = re.compile(r"""\#.*|"(?:[^"\\\n]|\\.?)*+"?|'[^'\n]*+'?|[^\s,\[\](){}"']+|[\[\](){},]""")
_TOO_DEEP = "brackets are nested past the limit of 2; a map is a list of rows, and a row is a list of cells"


def find_literal(text: str, wall: Wall) -> int | None:
    """Where the brackets open, if the text is a literal with at most titles and `name =` before it."""
    head = text[:_HEAD]
    if not any(bracket in head for bracket in "[({") or (wall and not wall.isdisjoint("[](){}")):
        return None
    opening = _OPENING.search(head)
    if opening is None:
        return None
    *titles, before = head[: opening.start()].split("\n")
    above = [line for line in map(str.strip, titles) if line and not line.startswith(">>> ")]
    is_literal = _BEFORE.fullmatch(before) and all(map(could_be_title, above))
    return opening.start() if is_literal else None


def parse_assignment(text: str, start: int) -> ParsedMap:
    """A literal with what surrounds it, as in `grid = np.array([[0, 1]], dtype=int), k = 1`."""
    closer = {"[": "]", "(": ")", "{": "}"}[text[start:].lstrip()[0]]
    end = text.rfind(closer) + 1
    after = _AFTER.fullmatch(text[end:].strip()) if end > start else None
    if after is None:
        end = len(text)  # The literal's own check then says what is wrong.
    cells = parse_literal(text[start:end], first_line=text.count("\n", 0, start) + 1)
    return ParsedMap(cells, budget=int(after[1]) if after and after[1] else None)


def parse_literal(text: str, first_line: int = 1) -> AnyArray:
    """The cells of a list of rows, each a list of cells or a string."""
    size = len(text) * _BYTES_PER_CHARACTER + text.count("[") * _BYTES_PER_ROW
    limits.require_memory(size, "the text", "use packed rows or a .npy file")
    if '"' in text or "'" in text:
        return _quoted_cells(text, first_line)
    return _bare_cells(text, first_line)


def _bare_cells(text: str, first_line: int) -> AnyArray:
    """With no strings, every bracket is structure, and the rows can be cut out whole."""
    if "n" in text:
        text = _NUMPY_SCALAR.sub(r"\1", text)
    if "e" in text:  # Cells of one character are read much faster.
        for word, digit in _TRUTHS.items():
            text = text.replace(word, digit)
    if "(" in text or "{" in text:
        text = text.translate(_SQUARE)
    pieces = re.split(r"\[([^\[\]]*)\]", text)
    rows, gaps = pieces[1::2], pieces[0::2]
    if "#" in text or "/" in text:  # A comment that runs into a row is left to be refused.
        gaps = [_COMMENT.sub(lambda comment: comment[1] or comment[0], gap) for gap in gaps]

    def line(piece: int) -> int:
        return (
            first_line + "".join(pieces[:piece]).count("\n") + re.split(r"\S", pieces[piece])[0].count("\n")
        )

    is_nested = gaps[0].strip() == "["
    if len(rows) == 1 and not "".join(gaps).strip():
        raise InputError(f"there is no map: line {first_line} has one list, and a map is a list of rows")
    allowed = {gap: gap.strip() in ("", ",") for gap in set(gaps[1:-1])}
    if not rows or not (is_nested or not gaps[0].strip()):
        raise _misplaced(gaps[0].strip().removeprefix("["), line(0))
    if not all(allowed.values()):
        index = next(index for index in range(1, len(rows)) if not allowed[gaps[index]])
        raise _misplaced(gaps[index], line(2 * index))
    if gaps[-1].lstrip().removeprefix(",").strip() != ("]" if is_nested else ""):
        raise _misplaced(gaps[-1], line(len(pieces) - 1))
    separator = "," if "," in rows[0] else SPACE
    rows = [row.strip().removesuffix(",") for row in rows]
    return separated_cells(rows, separator, lambda row: f"line {line(2 * row + 1)}, row {row}")


def _misplaced(gap: str, line: int) -> InputError | LimitError:
    gap = gap.strip().removeprefix(",").strip()
    if gap.startswith("..."):
        return InputError(
            f"line {line}: rows were left out in printing ('...'); save the map with numpy.save"
        )
    if re.match(r"\[\s*\[|\[$", gap):
        return LimitError(f"line {line}: {_TOO_DEEP}")
    if gap[:1] in ("", "["):
        return InputError(f"line {line}: a bracket is never closed; is the map cut short?")
    return InputError(f"line {line}: {brief(gap)} does not belong in a list of rows")


def _quoted_cells(text: str, first_line: int) -> AnyArray:
    rows = _load(text, first_line)
    if isinstance(rows, dict):
        if len(rows) != 1:  # Ignoring a key such as "start" would answer another question.
            raise InputError(f"the JSON object has the keys {brief(list(rows))}; keep only the list of rows")
        [rows] = rows.values()
    kinds = set(map(type, rows)) if isinstance(rows, list) else None
    if kinds == {str}:
        return packed_cells(rows, "row {}".format)
    if kinds != {list}:
        raise InputError(f"there is no map in {brief(rows)}: the rows must be all lists or all strings")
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
        lists = json.loads(f"[{_as_json(text)}]")  # Several, if the rows were printed one by one.
        return lists[0] if len(lists) == 1 else lists
    except json.JSONDecodeError as error:
        raise InputError(f"line {first_line + error.lineno - 1}: not a list of rows: {error.msg}") from None
    except RecursionError:
        raise LimitError(_TOO_DEEP) from None
    except ValueError:
        raise InputError("a number in the map has too many digits") from None


def _as_json(text: str) -> str:
    """Python's and NumPy's quotes, brackets and commas as JSON has them, with every line in its place."""
    previous = "["

    def rewritten(match: re.Match[str]) -> str:
        nonlocal previous
        if match[0].startswith("#"):
            return ""
        token = match[0].translate(_SQUARE) if len(match[0]) == 1 else match[0]
        if token == ",":
            written = "null" if previous in "[," else ""  # Commas are put back where JSON needs them.
        elif len(token) > 1 and token[0] == token[-1] == "'":
            written = '"' + token[1:-1].replace('"', '\\"') + '"'
        else:
            written = token
        comma = "," if written not in ("", "]") and previous != "[" else ""
        previous = token
        return comma + written

    return _TOKEN.sub(rewritten, _NUMPY_SCALAR.sub(r"\1", text))
