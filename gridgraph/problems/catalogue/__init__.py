"""The built-in problems, in a module for each judge. Only the module that is asked for is loaded."""

from collections.abc import Iterator, Mapping
from importlib import import_module

from gridgraph.errors import InputError, InputTypeError, brief
from gridgraph.problems.problem import Problem

# By the start of an id.
_MODULES = {
    "boj": "baekjoon",
    "leetcode": "leetcode",
    "atcoder": "atcoder",
    "cses": "cses",
    "programmers": "others",
    "foobar": "others",
}


class _Catalogue(Mapping[str, Problem]):
    def __getitem__(self, name: str) -> Problem:
        module = _MODULES.get(str(name).partition("-")[0])
        return (_problems_in(module) if module else {})[name]

    def __iter__(self) -> Iterator[str]:
        for module in dict.fromkeys(_MODULES.values()):
            yield from _problems_in(module)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return repr(dict(self))


def _problems_in(module: str) -> dict[str, Problem]:
    return {problem.name: problem for problem in import_module(f"{__name__}.{module}").PROBLEMS}


PROBLEMS = _Catalogue()


def find_problem(name: str | Problem) -> Problem:
    """The problem with this id, or the one that FILE.py:NAME declares.

    >>> find_problem("boj-2206").answer("1 3\\n010\\n")
    '3'
    """
    if isinstance(name, Problem):
        return name
    if not isinstance(name, str):
        raise InputTypeError(f"expected a problem's id or a gg.Problem, not {brief(name)}")
    if name.lower() in PROBLEMS:
        return PROBLEMS[name.lower()]
    if ":" in name:
        from gridgraph.io.rule_files import load_object

        if not isinstance(problem := load_object(name), Problem):
            raise InputError(f"{name} is {brief(problem)}, not a gg.Problem")
        return problem
    if name.lower().endswith(".py"):
        raise InputError(
            f"there is no problem {brief(name)}; to use a gg.Problem that a file declares, add its "
            "variable's name, as in FILE.py:NAME. `gridgraph problems` lists the built-in ones"
        )
    from difflib import get_close_matches

    near = [known for known in PROBLEMS if known.endswith(f"-{name}")] or get_close_matches(name, PROBLEMS, 1)
    hint = f"did you mean {near[0]}? " if near else ""
    raise InputError(f"there is no problem {brief(name)}; {hint}`gridgraph problems` lists them")
