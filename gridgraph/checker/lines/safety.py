"""Edits are run, and one may exchange two paths, turn "r" into "w", or drop the test before a deletion."""

import re

from gridgraph.checker.run.languages.syntax import Syntax

# Each is matched at the start of a node, so comments and imports do not count.
_MAY_WRITE = re.compile(
    r"""
    (f?open|freopen|openSync|unlink\w*|rm(dir|tree|Sync)?|rename\w*|system|save\w*) \s*\( (?!0\b)
    | (o?fstream|File\w*|OpenOptions|PrintStream|Path|shutil|subprocess|(write|append)File\w*) \b
    | os\.re(move|place) | remove\s*\(\s*" | (std::)?fs::(write|remove) | write_(text|bytes)
    """,
    re.VERBOSE,
)
_LEADS_OUTSIDE = re.compile(
    r"""
    \w?["'`] (?![./]*dev/) (/\w | (~|\.\.|[A-Za-z]:)[\\/] | \\{2,4}\w{2} | HOME\b | USERPROFILE | user\.home)
    | (__file__|sys\.argv|Path\.home|homedir|home_dir) \b
    """,
    re.VERBOSE,
)


def may_harm_files(syntax: Syntax, has_own_folder: bool) -> bool:
    """Does the code show a way to change a file of the user's? This catches accidents, and is no sandbox."""
    texts = [syntax.text(node) for node in syntax.nodes]
    may_write = any(map(_MAY_WRITE.match, texts))
    return may_write and (not has_own_folder or any(map(_LEADS_OUTSIDE.match, texts)))
