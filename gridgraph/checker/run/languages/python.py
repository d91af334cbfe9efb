"""Python."""

import ast
import re
import sys
import warnings

from gridgraph._util.lazy import lazy
from gridgraph.checker.run.allowance import INTERPRETED
from gridgraph.checker.run.languages.source import (
    Built,
    Call,
    CannotJudge,
    CompileError,
    Recipe,
    Source,
    with_standard_input,
)
from gridgraph.checker.run.workspace import DRIVERS

# What each version added to the modules and types that solvers use.
_ADDED_NAMES = {
    (3, 12): "batched sumprod binomialvariate is_integer override TypeAliasType Buffer",
    (3, 13): "fma kde TypeIs ReadOnly NoDefault deprecated PatternError process_cpu_count ShutDown",
    (3, 14): "heapify_max heappush_max heappop_max heapreplace_max heappushpop_max Placeholder is_none "
    "is_not_none from_number",
}
_NEWER_NAMES = [
    name for version, names in _ADDED_NAMES.items() if version > sys.version_info for name in names.split()
]
_NEWER_SYNTAX = {"interpolation", "type_alias_statement", "type_parameter", "except_clause"}


class Python(Source):
    language = "Python"
    suffixes = (".py",)
    allowance = INTERPRETED
    has_main = False
    missing_library = re.compile(
        r"^ModuleNotFoundError: No module named '(.+?)'"
        # The first four are from Python 2.
        r"|^(?:Name|Attribute|Import)Error: .*?(?:name|attribute) "
        rf"'({'|'.join(['xrange', 'raw_input', 'maxint', 'iteritems', *_NEWER_NAMES])})'"
        r"|^AttributeError: module 'copy' has no attribute '(replace)'"
        r"|^TypeError: (?:str\.)?((?:map|reduce|replace)\(\)) takes no keyword arguments",
        re.MULTILINE,
    )

    def portable(self, code: str) -> str:
        return with_standard_input(code)

    def program(self) -> Built:
        return self._launch("__main__")

    def functions(self, call: Call) -> dict[str, Built]:
        """The judge's name anywhere, or else what takes the arguments: in `Solution`, or else outside it."""
        classes = {node.name: node for node in self._tree.body if isinstance(node, ast.ClassDef)}
        scopes = {f"{name}.": classes[name].body for name in sorted(classes, key="Solution".__ne__)}
        for prefix, body in (scopes | {"": self._tree.body}).items():
            if call.name in _defined_names(body):
                return {call.name: self._launch(prefix + call.name)}
        count = len(call.arguments)
        if methods := _outermost(scopes.get("Solution.", []), count, is_class=True):
            return {name: self._launch(f"Solution.{name}") for name in methods}
        return {name: self._launch(name) for name in _outermost(self._tree.body, count, is_class=False)}

    @lazy
    def _tree(self) -> ast.Module:
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = self._parsed()
                compile(self.code, self.path.name, "exec", dont_inherit=True)  # It finds more than parsing.
                return tree
        except (SyntaxError, ValueError, RecursionError) as error:
            version = "{}.{}".format(*sys.version_info)
            raise CompileError(f"{type(error).__name__}: {error}\n(This is Python {version}.)") from None

    def _parsed(self) -> ast.Module:
        """tree-sitter knows the newest syntax, and so can tell that from a mistake."""
        try:
            return ast.parse(self.code, self.path.name)
        except IndentationError:
            raise
        except SyntaxError as error:
            from gridgraph.checker.run.languages.syntax import Syntax

            syntax = Syntax(self.code, self.language)
            rows = {syntax.row(node.start_byte) + 1 for node in syntax.nodes if node.type in _NEWER_SYNTAX}
            if error.lineno in rows and not syntax.root.has_error:
                raise CannotJudge(
                    f"Line {error.lineno} has syntax from another version of Python than this one, "
                    f"{sys.version.split()[0]}. Run gridgraph with that version, or do without it."
                ) from None
            raise

    def _launch(self, entry: str) -> Built:
        assert self._tree  # It compiles.
        copy = self.write("solver.py", self.portable(self.code))
        # Without -Xutf8, Python on Windows prints in a code page, and crashes on any letter outside it.
        command = [
            sys.executable,
            "-B",
            "-P",
            "-Xutf8",
            str(DRIVERS / "launch.py"),
            copy,
            str(self.path),
            entry,
        ]
        return Built(command, command, Recipe(copy))


def _defined_names(body: list[ast.stmt]) -> set[str]:
    """The functions of a class or a file. One may be assigned: `solution = lambda board: ...`."""
    names = {node.name for node in body if isinstance(node, ast.FunctionDef)}
    for node in body:
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda | ast.Name):
            names.update(target.id for target in node.targets if isinstance(target, ast.Name))
    return names


def _outermost(body: list[ast.stmt], count: int, is_class: bool) -> list[str]:
    """The public functions that take `count` arguments, without those that another of them uses."""
    fitting = {
        node.name: node
        for node in body
        if isinstance(node, ast.FunctionDef) and node.name[0] != "_" and _takes(node, count, is_class)
    }
    used = {name for node in fitting.values() for name in _used_names(node) if name != node.name}
    return [name for name in fitting if name not in used] or list(fitting)


def _takes(function: ast.FunctionDef, count: int, is_method: bool) -> bool:
    count += is_method and "staticmethod" not in map(ast.unparse, function.decorator_list)
    most = len(function.args.posonlyargs + function.args.args)
    return most - len(function.args.defaults) <= count and (count <= most or bool(function.args.vararg))


def _used_names(function: ast.FunctionDef) -> set[str]:
    nodes = list(ast.walk(function))
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    return attributes | {node.id for node in nodes if isinstance(node, ast.Name)}
