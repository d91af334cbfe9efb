"""Mutant schemata: many edits in one program, which picks one of them as it starts. It is compiled once.

Each edit goes in the smallest statement or expression that holds it, as `IS(7) ? edited : original`.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tree_sitter import Node

from gridgraph.checker.lines.edits import Edit
from gridgraph.checker.run.languages.syntax import BLOCKS, Syntax, fills, lineage

CHOICE = "gridgraph.edit"  # A file with the number of the edit, and the milliseconds that a run may take.


class _Picker(NamedTuple):
    """Code that reads the choice."""

    test: str
    head: str = ""
    tail: str = ""


_C = _Picker(
    "gridgraph_edit == {}",
    head=f"""#include <stdio.h>
    static int gridgraph_edit;
    __attribute__((constructor(101))) static void gridgraph_pick(void) {{
        fscanf(fopen("{CHOICE}", "r"), "%d", &gridgraph_edit);
    }}\n""",
)
_PICKERS = {
    "C": _C,
    "C++": _C,
    "Rust": _Picker(
        "crate::gridgraph_edit() == {}",
        tail=f"""
        fn gridgraph_edit() -> i32 {{
            static EDIT: std::sync::OnceLock<i32> = std::sync::OnceLock::new();
            let read = || std::fs::read_to_string("{CHOICE}").unwrap();
            *EDIT.get_or_init(|| read().split(' ').next().unwrap().parse().unwrap())
        }}""",
    ),
    # It ends an endless loop itself, because a host that has to be killed is slow to replace.
    "Java": _Picker(
        "GridgraphEdit.is({})",
        tail=f"""
        class GridgraphEdit {{
            static int edit, calls;
            static long nanoseconds;
            static {{
                try {{
                    java.nio.file.Path path = java.nio.file.Paths.get("{CHOICE}");
                    String[] words = new String(java.nio.file.Files.readAllBytes(path)).split(" ");
                    edit = Integer.parseInt(words[0]);
                    nanoseconds = Long.parseLong(words[1]) * 1000000;
                }} catch (java.io.IOException error) {{ throw new Error(error); }}
            }}
            static boolean is(int number) {{
                if (++calls % 65536 == 0 && java.lang.management.ManagementFactory.getThreadMXBean()
                    .getCurrentThreadCpuTime() > nanoseconds) throw new Error();
                return number == edit;
            }}
        }}""",
    ),
}
_NO_VALUES = {"initializer_list", "array_initializer", "argument_list", "let_condition", "let_chain"}
_LOOP_HEAD = re.compile(r"\bwhile\s*\((?!\s*true)|\bfor\s*\([^;:]*;(?!\s*;)")  # Up to its condition.


class Site(NamedTuple):
    """A statement or expression that can be exchanged for another while the program runs."""

    start: int
    end: int
    is_statement: bool


def site_of(syntax: Syntax, edit: Edit) -> Site | None:
    """None for an edit that needs a build of its own, such as that of a global array's size."""
    holders = list(lineage(syntax.root.descendant_for_byte_range(edit.start, edit.end)))
    if not any(node.type in BLOCKS and node.parent for node in holders):
        return None
    statement = next(node for node in holders if _is_statement(syntax, node))
    inner = holders[: holders.index(statement)]
    if not any(re.match(r"(constexpr|static|case|const\b.*:)\W", syntax.text(node)) for node in inner):
        for node in filter(_is_value, inner):
            return Site(node.start_byte, node.end_byte, is_statement=False)
    return Site(statement.start_byte, statement.end_byte, is_statement=True)


def _is_statement(syntax: Syntax, node: Node) -> bool:
    """A declaration does not count, since braces round it would end its scope."""
    if node.type == "case_statement" or fills(node, "initializer", "init"):
        return False
    return node.type in BLOCKS or (node.type.endswith("_statement") and syntax.text(node)[-1] in ";}")


def _is_value(node: Node) -> bool:
    """Is it a condition, or the first value of a variable?"""
    if not (node.parent and node.is_named) or node.has_error or node.type in _NO_VALUES:
        return False
    is_first_value = fills(node, "value") and bool(re.search("declara|let_", node.parent.type))
    return is_first_value or fills(node, "condition")


def woven(syntax: Syntax, edits: Mapping[int, Edit]) -> tuple[str, list[set[int]]]:
    """The program with these numbered edits, and for each line the edits to blame for an error there."""
    picker, at_site = _PICKERS[syntax.language], dict[Site, list[int]]()
    for number, edit in edits.items():
        site = site_of(syntax, edit)
        assert site
        at_site.setdefault(site, []).append(number)
    waiting = sorted(at_site, key=lambda site: (-site.start, site.end))  # The next is last.

    def pieces(start: int, end: int, owners: set[int]) -> Iterator[tuple[str, set[int]]]:
        while waiting and waiting[-1].start < end:
            site = waiting.pop()
            yield syntax.between(start, site.start), owners
            has_if = site.is_statement or syntax.language == "Rust"
            yield "{" if site.is_statement else "(", owners
            for number in at_site[site]:
                edit, test = edits[number], picker.test.format(number)
                text = syntax.between(site.start, edit.start) + edit.text + syntax.between(edit.end, site.end)
                if syntax.language == "Java":  # Every loop must ask for the choice, to be timed.
                    text = _LOOP_HEAD.sub(rf"\g<0>{picker.test.format(-1)} || ", text)
                yield f"if ({test}) {{ {text}\n}} else" if has_if else f"{test} ? ({text}\n) :", {number}
            yield "{" if has_if else "(", set(at_site[site])
            yield from pieces(site.start, site.end, set(at_site[site]))
            yield ("}" if has_if else ")") + ("}" if site.is_statement else ")"), set(at_site[site])
            start = site.end
        yield syntax.between(start, end), owners

    whole = [(picker.head, set()), *pieces(0, len(syntax.code), set()), (picker.tail, set())]
    return "\n".join(text for text, _ in whole), [owners for text, owners in whole for _ in text.split("\n")]
