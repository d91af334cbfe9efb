"""Edits of one word: an operator, a method, a type or a symbol of the map."""

import itertools
import re
from collections.abc import Iterator

from gridgraph.checker.lines.edits.edit import Edit, Rank, put
from gridgraph.checker.run.languages.syntax import Syntax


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


def word_edits(syntax: Syntax) -> Iterator[Edit]:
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
                    yield put(rank, node, other)
        if word in ("!", "not", "~") or (word == "else" and syntax.language != "Python"):
            yield put(Rank.POSSIBLE, node, "")
        if word in _NARROW:
            yield put(Rank.SIZE, node, _NARROW[word])
        elif (
            word in ("int", "i32")
            and syntax.language in _WIDER
            and re.match("(local_var.*|field_)?declaration|array_", kind)
        ):
            yield put(Rank.SIZE, node, _WIDER[syntax.language])


def letter_edits(syntax: Syntax) -> Iterator[Edit]:
    """A symbol of the map for another, and a digit for its number or its letter."""
    letters = [node for node in syntax.nodes if re.fullmatch(r"""b?(['"])[!-~]\1""", syntax.text(node))]
    symbols = sorted({syntax.text(node)[-2] for node in letters})
    for node in letters:
        text = syntax.text(node)
        for symbol in [*symbols, text[-2].swapcase(), *("01" if text[-2].isdigit() else "")]:
            yield put(Rank.POSSIBLE, node, text[:-2] + symbol + text[-1])
        if text[-2].isdigit():
            yield put(Rank.POSSIBLE, node, text[-2])
    for node in syntax.nodes:
        if syntax.text(node) in ("0", "1") and syntax.before(node).rstrip().endswith(("==", "!=")):
            yield put(Rank.POSSIBLE, node, f"'{syntax.text(node)}'")
