"""Syntax: a source file's parse tree. tree-sitter's grammars for the six languages name most things alike."""

import importlib
import re
from collections.abc import Iterator

from tree_sitter import Language, Node, Parser

BLOCKS = {"block", "compound_statement", "statement_block", "module", "program"}
OPERATIONS = {"binary_expression", "binary_operator", "boolean_operator"}
LISTS = {
    "initializer_list",
    "array_initializer",
    "list",
    "tuple",
    "array",
    "array_expression",
    "tuple_expression",
}


class Syntax:
    """Offsets count the bytes of `code`. A macro that the grammar cannot follow spoils only its own nodes."""

    def __init__(self, code: str, language: str) -> None:
        self.code, self.language = code.encode(), language
        grammar = importlib.import_module(f"tree_sitter_{language.lower().replace('+', 'p')}")
        self._grammar = Language(grammar.language())
        self.root = Parser(self._grammar).parse(self.code).root_node
        self.nodes: list[Node] = []  # In the order of the text, with no comments or imports.
        waiting = [self.root]
        while waiting:
            node = waiting.pop()
            if not (node.is_missing or re.search("comment|import|include|^us(e|ing)_|^package", node.type)):
                self.nodes.append(node)
                waiting += reversed(node.children)

    def may_parse(self, edited: str) -> bool:
        return self.root.has_error or not Parser(self._grammar).parse(edited.encode()).root_node.has_error

    def text(self, node: Node) -> str:
        return self.between(node.start_byte, node.end_byte)

    def between(self, start: int, end: int) -> str:
        return self.code[start:end].decode()

    def row(self, offset: int) -> int:
        """From 0."""
        return self.code.count(b"\n", 0, offset)

    def before(self, node: Node) -> str:
        """What is before a node on its line."""
        return self.between(self.code.rfind(b"\n", 0, node.start_byte) + 1, node.start_byte)


def parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if "comment" not in child.type]


def lineage(node: Node | None) -> Iterator[Node]:
    """A node, and then each that holds it."""
    while node:
        yield node
        node = node.parent


def fills(node: Node, *fields: str) -> bool:
    """Is a node in one of these fields of its parent?"""
    return any(node.parent and node in node.parent.children_by_field_name(field) for field in fields)
