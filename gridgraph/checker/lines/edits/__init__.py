"""The single edits that might undo a slip, each ranked by how likely and how plain it is."""

from gridgraph.checker.lines.edits.edit import Edit, Rank
from gridgraph.checker.lines.edits.expressions import expression_edits
from gridgraph.checker.lines.edits.names import entry_edits, name_edits
from gridgraph.checker.lines.edits.numbers import number_edits, table_edits
from gridgraph.checker.lines.edits.statements import statement_edits
from gridgraph.checker.lines.edits.words import letter_edits, word_edits
from gridgraph.checker.run.languages.syntax import Syntax

__all__ = ["Edit", "Rank", "edits_of"]


def edits_of(syntax: Syntax) -> list[Edit]:
    """The best rank first. Each gives different code."""
    kinds = (
        table_edits,
        word_edits,
        expression_edits,
        number_edits,
        letter_edits,
        name_edits,
        entry_edits,
        statement_edits,
    )
    edits = sorted((edit for kind in kinds for edit in kind(syntax)), key=lambda edit: edit.rank)
    by_code = {syntax.code.decode(): edits[0]} if edits else {}
    for edit in edits:
        by_code.setdefault(edit.applied(syntax.code), edit)
    return list(by_code.values())[1:]
