"""The single edits that might undo a slip, each ranked by how likely and how plain it is."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from tree_sitter import Node

from gridgraph.checker.run.languages.syntax import BLOCKS, LISTS, Syntax, fills, lineage, parts


class Rank(IntEnum):
    LIKELY = 0
    POSSIBLE = 1
    REMOVAL = 2  # Removing wrong code may hide the slip, where another edit would undo it.
    UNLIKELY = 3
    SIZE = 4  # Mostly, only a large input shows the need for it.


class Edit(NamedTuple):
    """`text` in place of the bytes from `start` to `end`."""

    rank: Rank
    start: int
    end: int
    text: str
    move: tuple[int, str, int] | None = None  # A statement's row, "before" or "after", and another's row.

    def applied(self, code: bytes) -> str:
        return code[: self.start].decode() + self.text + code[self.end :].decode()


def _mixed_up(groups: str) -> dict[str, list[str]]:
    others: dict[str, list[str]] = {}
    for group in groups.split(","):
        for word, other in itertools.permutations(group.split(), 2):
            others.setdefault(word, []).append(other)
    return others


_MIXED_UP = {
    Rank.LIKELY: _mixed_up("""
        < <=, > >=, .. ..=, + -, ++ --, += -=, / //, true false, True False, break continue, if elif,
        min max, Min Max, any all, some every, first second, front back, greater less,
        pop popleft, append appendleft, pop shift, push unshift, push_back push_front, pop_back pop_front,
        addFirst addLast, addFirst add, offerFirst offerLast, offerFirst offer, push add,
        pollFirst pollLast, pollLast poll, removeFirst removeLast,
        lower upper, islower isupper, toLowerCase toUpperCase, isLowerCase isUpperCase
    """),
    Rank.POSSIBLE: _mixed_up("""
        && ||, and or, < >, == != <= >=, == < >, != < >, === !== <= >=, = +=, = |=, | & ^ +, |= &= ^=,
        << >>, + *, / %, // %, if while, return continue, return break
    """),
}
_WIDER = {"C": "long long", "C++": "long long", "Java": "long", "Rust": "i64"}
_NARROW = {
    **dict.fromkeys(("char", "short", "byte", "bool"), "int"),
    **dict.fromkeys(("Int8Array", "Int16Array", "Uint8Array", "Uint16Array"), "Int32Array"),
    "i8": "i32",
    "i16": "i32",
    "u8": "u32",
    "u16": "u32",
}
_NUMBERS = {"integer", "number", "number_literal", "decimal_integer_literal", "integer_literal", "float",
            "decimal_floating_point_literal", "preproc_arg"}  # fmt: skip
_OPERATIONS = {"binary_expression", "binary_operator", "boolean_operator"}
_SUBSCRIPTS = {"subscript", "subscript_expression", "array_access", "index_expression"}
_AT_LEAST_ZERO = {"Python": "max({0}, 0)", "Rust": "({0}).max(0)"} | dict.fromkeys(
    ("C", "C++", "Java", "JavaScript"), "({0} < 0 ? 0 : {0})"
)
_MOST_INT = 2**31 - 1
_LEAST_SIZE = 10  # A smaller number is seldom a size or an infinity.
_MOST_LENGTH = 10**8
_HAS_MEMBERS = 10  # More than any number of subscripts.
_REACH = 3  # A statement moves past at most this many others.


def edits_of(syntax: Syntax) -> list[Edit]:
    """The best rank first. Each gives different code."""
    kinds = _tables, _words, _expressions, _numbers, _letters, _names, _entries, _statements
    edits = sorted((edit for kind in kinds for edit in kind(syntax)), key=lambda edit: edit.rank)
    by_code = {syntax.code.decode(): edits[0]} if edits else {}
    for edit in edits:
        by_code.setdefault(edit.applied(syntax.code), edit)
    return list(by_code.values())[1:]


def _put(rank: Rank, node: Node, text: object) -> Edit:
    return Edit(rank, node.start_byte, node.end_byte, str(text))


def _put_all(syntax: Syntax, rank: Rank, changes: list[tuple[Node, str]]) -> Edit:
    """One edit of several nodes, which are in order."""
    text, start = "", changes[0][0].start_byte
    end = start
    for node, new in changes:
        text, end = text + syntax.between(end, node.start_byte) + new, node.end_byte
    return Edit(rank, start, end, text)


def _words(syntax: Syntax) -> Iterator[Edit]:
    """An operator, keyword or method for one that it is mixed up with, and a wider type."""
    for node in syntax.nodes:
        word, kind = syntax.text(node), node.parent.type if node.parent else ""
        is_punctuation = re.search("template|type_|declar|pointer|reference|keyword|param|string", kind)
        if node.child_count or (is_punctuation and not node.is_named):
            continue
        if word == "true" and re.search(r"while *\(?$", syntax.before(node)):
            continue  # Java needs it as it is, to see that a method returns.
        if word in ("if", "while", "elif") and syntax.language != "Python":
            continue
        for rank, others in _MIXED_UP.items():
            for other in others.get(word, []):
                if other != "//" or syntax.language == "Python":
                    yield _put(rank, node, other)
        if word in ("!", "not", "~") or (word == "else" and syntax.language != "Python"):
            yield _put(Rank.POSSIBLE, node, "")
        if word in _NARROW:
            yield _put(Rank.SIZE, node, _NARROW[word])
        elif (
            word in ("int", "i32")
            and syntax.language in _WIDER
            and re.match("(local_var.*|field_)?declaration|array_", kind)
        ):
            yield _put(Rank.SIZE, node, _WIDER[syntax.language])


def _numbers(syntax: Syntax) -> Iterator[Edit]:
    """A number that is off by one, and a size or an infinity that is too low wherever it is written."""
    sizes: dict[int, list[Node]] = {}
    for node in syntax.nodes:
        if node.type in _NUMBERS and (value := _value(syntax, node)) is not None:
            if value >= _LEAST_SIZE:
                sizes.setdefault(value, []).append(node)
            if _is_length(node):
                yield _put(Rank.SIZE, node, value + 1)
            elif value < 1000 and not _is_table(syntax, _outermost_list(node)):
                for other in value + 1, value - 1:
                    yield _put(Rank.LIKELY if other >= 0 else Rank.POSSIBLE, node, other)
                if value == -1:
                    yield _put(Rank.POSSIBLE, node, 1)
    for value, nodes in sizes.items():
        rows = itertools.groupby(nodes, lambda node: syntax.row(node.start_byte))
        groups = [nodes, *(list(row) for _, row in rows)]
        for other, group in itertools.product((value + 1, 2 * value, 10 * value, 100 * value, 10**9), groups):
            if value < other <= (_MOST_LENGTH if _is_length(group[0]) else _MOST_INT):
                yield _put_all(syntax, Rank.SIZE, [(node, str(other)) for node in group])


def _is_length(node: Node) -> bool:
    return any(up.type in ("array_declarator", "dimensions_expr") for up in lineage(node))


def _value(syntax: Syntax, node: Node) -> int | None:
    text = syntax.text(node).replace(" ", "")
    return (
        int(float(text)) if re.fullmatch(r"-?\d[\d_]{0,17}(?<!_)|1e\d", text) and "__" not in text else None
    )


def _outermost_list(node: Node) -> Node:
    lists = itertools.takewhile(lambda up: up.type in LISTS or "unary" in up.type, lineage(node.parent))
    return [node, *lists][-1]


def _is_table(syntax: Syntax, node: Node) -> bool:
    """Is it a table of moves? That has four or more small numbers, of which two are not 0."""
    pattern = r"(?=.*[12].*[12])(?:[\s,(){}\[\]+]*-?[0-2]\b){4,}[\s,(){}\[\]]*"
    return node.type in LISTS and bool(re.fullmatch(pattern, syntax.text(node), re.DOTALL))


def _tables(syntax: Syntax) -> Iterator[Edit]:
    """Moves come in opposite pairs, so a right table adds up to 0. Its numbers may also be out of order."""
    for table in syntax.nodes:
        if _is_table(syntax, table) and _outermost_list(table) == table:
            found = list(re.finditer(r"-?\d", syntax.text(table)))
            start, total = table.start_byte, sum(int(number[0]) for number in found)
            for number in found:
                if total and abs(other := int(number[0]) - total) <= 2:
                    yield Edit(Rank.LIKELY, start + number.start(), start + number.end(), str(other))
            for one, two in itertools.pairwise(found):
                text = two[0] + syntax.text(table)[one.end() : two.start()] + one[0]
                yield Edit(Rank.UNLIKELY, start + one.start(), start + two.end(), text)
            yield from _one_more_move(syntax, table)


def _one_more_move(syntax: Syntax, table: Node) -> Iterator[Edit]:
    """A table of pairs may lack the move that would make it add up to 0, which can be a wait."""
    pairs = [re.findall(r"-?\d", syntax.text(move)) for move in parts(table)]
    if all(len(pair) == 2 for pair in pairs):
        missing = (str(-sum(map(int, column))) for column in zip(*pairs, strict=True))
        last = parts(table)[-1]
        added = re.sub(r"-?\d", lambda _: next(missing), syntax.text(last))
        yield _put(Rank.POSSIBLE, last, f"{syntax.text(last)}, {added}")


def _letters(syntax: Syntax) -> Iterator[Edit]:
    """A symbol of the map for another, and a digit for its number or its letter."""
    letters = [node for node in syntax.nodes if re.fullmatch(r"""b?(['"])[!-~]\1""", syntax.text(node))]
    symbols = sorted({syntax.text(node)[-2] for node in letters})
    for node in letters:
        text = syntax.text(node)
        for symbol in [*symbols, text[-2].swapcase(), *("01" if text[-2].isdigit() else "")]:
            yield _put(Rank.POSSIBLE, node, text[:-2] + symbol + text[-1])
        if text[-2].isdigit():
            yield _put(Rank.POSSIBLE, node, text[-2])
    for node in syntax.nodes:
        if syntax.text(node) in ("0", "1") and syntax.before(node).rstrip().endswith(("==", "!=")):
            yield _put(Rank.POSSIBLE, node, f"'{syntax.text(node)}'")


def _expressions(syntax: Syntax) -> Iterator[Edit]:
    """An operand dropped, brackets added, operands or arguments exchanged, and rows that are one list."""
    for node in syntax.nodes:
        operands, text = parts(node), syntax.text(node)
        if node.type in _OPERATIONS and len(operands) == 2:
            left, right = operands
            sign = syntax.between(left.end_byte, right.start_byte)
            if sign.strip() in ("+", "-", "&&", "||", "and", "or", "|", "*"):
                yield _put(
                    Rank.LIKELY if syntax.text(right) == "1" else Rank.REMOVAL, node, syntax.text(left)
                )
                yield _put(Rank.REMOVAL, node, syntax.text(right))
            if sign.strip() == "*" and left.type == "list":
                rows = f"{syntax.text(left)[:-1]} for _ in range({syntax.text(right)})]"
                yield _put(Rank.LIKELY, node, rows)
            if left.type in _OPERATIONS:
                start = parts(left)[-1].start_byte
                yield Edit(Rank.POSSIBLE, start, node.end_byte, f"({syntax.between(start, node.end_byte)})")
            if right.type in _OPERATIONS:
                end = parts(right)[0].end_byte
                yield Edit(Rank.POSSIBLE, node.start_byte, end, f"({syntax.between(node.start_byte, end)})")
            if sign.strip() == "-" and syntax.text(right) == "1":  # A count that ends one below 0.
                yield _put(Rank.POSSIBLE, node, _AT_LEAST_ZERO[syntax.language].format(text))
            if sign.strip() == "-":
                yield _put(Rank.POSSIBLE, node, syntax.text(right) + sign + syntax.text(left))
        elif re.search("argument|tuple|list$|^array$|binding", node.type) and not (
            re.search("param|templ|type_|declaration", node.type) or _is_table(syntax, _outermost_list(node))
        ):
            for one, two in itertools.combinations(operands[:5], 2):
                yield _put_all(syntax, Rank.POSSIBLE, [(one, syntax.text(two)), (two, syntax.text(one))])
        if text in ("input()", "sys.stdin.readline()"):
            yield _put(Rank.POSSIBLE, node, f"{text}.strip()")


class _Use(NamedTuple):
    node: Node
    name: str
    row: int
    scope: Node


def _names(syntax: Syntax) -> Iterator[Edit]:
    """A name for another that is used in the same way, two exchanged on a line, and one more or less."""
    uses = [
        _Use(node, syntax.text(node), syntax.row(node.start_byte), _scope(node))
        for node in syntax.nodes
        if node.type in ("identifier", "field_identifier", "property_identifier")
        and not (_is_called(node) or re.match("[A-Z][a-z]{2}|std$", syntax.text(node)))
    ]
    squeezed = syntax.code.decode().replace(" ", "")
    shapes: dict[str, int] = {}
    first_rows: dict[str, int] = {}
    for use in uses:
        shapes[use.name] = max(shapes.get(use.name, 0), _shape(use.node))
        first_rows.setdefault(use.name, use.row)

    def are_kin(one: str, two: str) -> bool:
        """Names such as nx and x, or nx and ny, and those that are declared together."""
        differences = sum(a != b for a, b in zip(one, two, strict=False))
        is_alike = one.endswith(two) or two.endswith(one) or (len(one) == len(two) > 1 and differences == 1)
        return is_alike or first_rows[one] == first_rows[two]

    for index, use in enumerate(uses):
        if _is_declared(use.node):
            continue
        holders, is_member = set(lineage(use.node)), fills(use.node, "field", "property", "attribute")
        visible = (other for other in uses[:index] if is_member or other.scope in holders)
        visible = (
            other for other in visible if not (other.node.parent in holders and _is_declared(other.node))
        )
        for name in dict.fromkeys(other.name for other in visible if shapes[other.name] == shapes[use.name]):
            if are_kin(name, use.name):
                yield _put(Rank.LIKELY if not shapes[name] else Rank.POSSIBLE, use.node, name)
            elif not is_member:
                yield _put(Rank.UNLIKELY, use.node, name)
        if not (shapes[use.name] or is_member or _is_assigned(use.node)):
            for sign in "+-":
                is_familiar = f"{use.name}{sign}1" in squeezed
                yield _put(Rank.POSSIBLE if is_familiar else Rank.UNLIKELY, use.node, f"{use.name} {sign} 1")
    for _, group in itertools.groupby(uses, lambda use: use.row):
        row = list(group)
        for one, two in itertools.combinations(dict.fromkeys(use.name for use in row), 2):
            if shapes[one] == shapes[two] and are_kin(one, two):
                changes = [
                    (use.node, two if use.name == one else one) for use in row if use.name in (one, two)
                ]
                yield _put_all(syntax, Rank.POSSIBLE, changes)
    yield from _pairs(syntax, [use for use in uses if not shapes[use.name]])


def _pairs(syntax: Syntax, uses: list[_Use]) -> Iterator[Edit]:
    """A cell's two coordinates for those of another, as (r, c) for (nr, nc)."""
    pairs = [
        (one, two)
        for one, two in itertools.pairwise(uses)
        if re.fullmatch(r"\]\[|, ?| as usize\]\[", syntax.between(one.node.end_byte, two.node.start_byte))
    ]
    counts = Counter((one.name, two.name) for one, two in pairs)
    for (one, two), ((first, second), count) in itertools.product(pairs, counts.items()):
        if count > 1 and not ({first, second} & {one.name, two.name} or _is_declared(one.node)):
            yield _put_all(syntax, Rank.POSSIBLE, [(one.node, first), (two.node, second)])


def _entries(syntax: Syntax) -> Iterator[Edit]:
    """An entry of an array, with one more or less."""
    for node in syntax.nodes:
        if node.type in _SUBSCRIPTS and _shape(node) == 0 and not _is_assigned(node):
            for sign in "+-":
                yield _put(Rank.UNLIKELY, node, f"{syntax.text(node)} {sign} 1")


def _is_assigned(node: Node) -> bool:
    kind = node.parent.type if node.parent else ""
    return kind in ("update_expression", "pattern_list") or (fills(node, "left") and kind not in _OPERATIONS)


def _is_called(node: Node) -> bool:
    following = node.next_sibling or (node.parent and node.parent.next_sibling)
    return bool(following and re.search("argument|parameter|^!$|::", following.type))


def _is_declared(node: Node) -> bool:
    kind = node.parent.type if node.parent else ""
    return fills(node, "declarator", "name", "pattern") or bool(re.search("param|_pattern$|binding", kind))


def _scope(node: Node) -> Node:
    pattern = "^for_|function_(def|item|declaration)|method_decl|lambda|arrow|comprehension|class_body"
    *_, root = holders = list(lineage(node))
    return next((up for up in holders if up.type in BLOCKS or re.search(pattern, up.type)), root)


def _shape(node: Node) -> int:
    """What stands in for a type: how many subscripts follow a name, and whether a member does."""
    if node.parent and node.next_sibling and not node.prev_sibling:
        if node.parent.type in _SUBSCRIPTS:
            return 1 + _shape(node.parent)
        if node.next_sibling.type in (".", "->") or node.text in (b"cin", b"cout"):
            return _HAS_MEMBERS
    return 0


class _Gap(NamedTuple):
    """A place for a statement."""

    offset: int
    side: str
    anchor: Node


def _statements(syntax: Syntax) -> Iterator[Edit]:
    """A statement dropped, or moved a little way, which may take it into or out of a block."""
    statements, gaps = [], []
    for block in syntax.nodes:
        if block.type in BLOCKS and (block.parent or syntax.language != "Java") and (inside := parts(block)):
            statements += inside
            gaps += [_Gap(node.start_byte, "before", node) for node in inside]
            gaps.append(_Gap(inside[-1].end_byte, "after", inside[-1]))
    if syntax.language == "Python":
        gaps = [gap for gap in gaps if not syntax.before(gap.anchor).strip()]
    gaps.sort(key=lambda gap: (gap.offset, -gap.anchor.start_byte))
    for node in statements:
        text, is_declaration = syntax.text(node), "declaration" in node.type
        if text.count("\n") > 4 or re.search("definition|import|comment|class|function", node.type):
            continue
        if not is_declaration:
            yield _put(Rank.REMOVAL, node, "pass" if syntax.language == "Python" else ";")
        earlier = [gap for gap in gaps if gap.offset < node.start_byte][::-1]
        here = (node, "after"), (node.next_named_sibling, "before")
        later = [gap for gap in gaps if gap.offset >= node.end_byte and (gap.anchor, gap.side) not in here]
        outside = [gap for gap in earlier if gap.anchor in lineage(node)][:2]
        for near in earlier[:_REACH], later[:_REACH], outside:
            for distance, gap in enumerate(near):
                yield _moved(
                    syntax, Rank.UNLIKELY if distance or is_declaration else Rank.POSSIBLE, node, gap
                )


def _moved(syntax: Syntax, rank: Rank, node: Node, gap: _Gap) -> Edit:
    old, new = ("\n" + re.sub(r"\S.*", "", syntax.before(each)) for each in (node, gap.anchor))
    text = syntax.text(node).replace(old, new)
    text = text + new if gap.side == "before" else new + text
    move = syntax.row(node.start_byte), gap.side, syntax.row(gap.anchor.start_byte)
    if gap.offset < node.start_byte:
        return Edit(rank, gap.offset, node.end_byte, text + syntax.between(gap.offset, node.start_byte), move)
    return Edit(rank, node.start_byte, gap.offset, syntax.between(node.end_byte, gap.offset) + text, move)
