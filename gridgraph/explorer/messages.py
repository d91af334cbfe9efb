"""An error as the page shows it: with the user's own line, and with advice that names the page's controls."""

import re
import traceback

from gridgraph.errors import GridGraphError, describe_failure
from gridgraph.explorer.own_code import users_line

# The library's advice names arguments and options. A clause that matches gives way to the page's words.
_ADVICE = {
    r"\bthreshold\b.*(=|--)|--threshold": "set “Grey threshold”, such as to 128, and darker pixels are walls",
    r"--maze|read_maze": "under “Read it as”, choose “a drawn maze”",
    r"--costs|read_costs|from_costs": "under “Read it as”, choose “costs”",
    r"--wall\b|\bwall=": "name the walls in “Wall symbols”",
    r"--start|--goal|\b(start|goal)=": "choose where to start and end under “Ends”",
    r"--max-states|max_states": "start the explorer with a higher --max-states, or max_states= in a notebook",
    r"pass grid\.mask": "paint it on the map, or name another symbol",
    r"Grid\(\.\.\., data=": "pick another budget",
}


def describe(error: BaseException) -> str:
    text = describe_failure(error) if isinstance(error, Exception) else f"the rule raised {error!r}"
    line = _line_at_fault(error)
    if line:  # The rest of the text may be the user's own, so it stays as it is.
        return f"{text}\n{line}"
    return _with_page_advice(text) if isinstance(error, GridGraphError) else text


def _line_at_fault(error: BaseException) -> str | None:
    """The library wraps what a rule raises, and the first cause is nearest to the fault."""
    deeper = error.__cause__ and _line_at_fault(error.__cause__)
    return deeper or users_line(reversed(list(traceback.walk_tb(error.__traceback__))))


def _with_page_advice(text: str) -> str:
    problem, *clauses = text.split("; ")
    advice: list[str] = []
    for clause in clauses:
        advice += [words for pattern, words in _ADVICE.items() if re.search(pattern, clause)] or [clause]
    return "; ".join([problem, *dict.fromkeys(advice)])
