"""The compiled core is the one in the source, and the package's imports are in order."""

import ast
import hashlib
import inspect
import re
import shutil
import subprocess
import sys
import textwrap
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import pytest

import gridgraph as gg
from gridgraph._core import MODULES

SOURCE = Path(__file__).parents[2] / "gridgraph"


def test_every_kernel_was_compiled_from_the_present_source():
    core = SOURCE / "_core"
    shared = b"".join(path.read_bytes() for path in sorted(core.rglob("*.pxd")))
    sources = {
        ".".join(path.relative_to(core).with_suffix("").parts): path for path in core.rglob("[!_]*.py")
    }
    assert sources.keys() == set(MODULES)
    for name, source in sources.items():
        digest = hashlib.sha256(source.read_bytes() + shared).hexdigest()
        built = import_module(f"gridgraph._core.{name}").DIGEST
        assert built == int(digest[:15], 16), f"the compiled {name} kernel is stale; run `pip install -e .`"


def test_a_missing_core_gives_the_build_command(tmp_path):
    shutil.copytree(SOURCE, tmp_path / "gridgraph", ignore=shutil.ignore_patterns("*.so", "*.pyd"))
    result = subprocess.run(
        [sys.executable, "-c", "import gridgraph"], cwd=tmp_path, capture_output=True, text=True
    )
    assert "core is not compiled" in result.stderr
    assert "pip install -e ." in result.stderr


def test_solving_imports_no_heavy_library():
    script = "import sys, gridgraph as gg; gg.distance(gg.Grid(['01']), gg.Octile()); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"scipy", "networkx", "rich", "matplotlib", "click", "Cython", "numba"} & set(loaded)


def written_docstring(value):
    """The docstring in a definition's source. `__doc__` may be inherited, or made up by a dataclass."""
    (definition,) = ast.parse(textwrap.dedent(inspect.getsource(value))).body
    return ast.get_docstring(definition)


@pytest.mark.parametrize("name", gg.__all__)
def test_every_public_name_is_documented(name):
    value = getattr(gg, name)
    if inspect.isclass(value) or inspect.isfunction(value):
        assert written_docstring(value)
    else:
        # A constant can have no docstring, and the reference only lists it, so another page must explain it.
        pages = [page for page in (SOURCE.parent / "docs").glob("*.md") if page.name != "reference.md"]
        assert any(re.search(rf"`(gg\.)?{name}`", page.read_text()) for page in pages)


def test_a_docstring_that_nobody_wrote_does_not_count():
    class Pair(NamedTuple):
        first: int

    assert Pair.__doc__ and not written_docstring(Pair)


# Each layer may import only from those after it, and from itself.
LAYERS = [
    "__init__ __main__",
    "cli",
    "explorer",
    "checker",
    "formulation",
    "mapmaking",
    "problems scenarios families strategies",
    "comparison",
    "draw",
    "validate",
    "solve best batch",
    "engines",
    "graph",
    "io",
    "prepared",
    "route",
    "rule rules machines jit",
    "meter move",
    "grid",
    "_core",
    "errors _util",
]
# Methods that are there for convenience, such as Grid.from_text, import what they need when called.
UPWARD_ON_CALL = {
    ("grid", "io"),
    ("grid", "draw"),
    ("route", "draw"),
    ("machines", "draw"),
    ("graph", "draw"),
    ("validate", "draw"),
}
FILES = {
    ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in SOURCE.rglob("*.py")
}


def imports_of(path):
    """(module, whether that waits until a function is called) for what a file imports from the package."""
    tree = ast.parse(path.read_text())
    for statement in tree.body:
        if getattr(getattr(statement, "test", None), "id", "") == "TYPE_CHECKING":
            continue
        for node in ast.walk(statement):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("gridgraph"):
                for alias in node.names:
                    inner = f"{node.module}.{alias.name}"
                    yield inner if inner in FILES else node.module, node is not statement


def part_of(module):
    return [*module.split("."), "__init__"][1]


def test_imports_point_down_the_layers():
    depth = {part: index for index, layer in enumerate(LAYERS) for part in layer.split()}
    upward = {
        (part_of(module), part_of(imported)) if on_call else (module, imported)
        for module, path in FILES.items()
        for imported, on_call in imports_of(path)
        if depth[part_of(imported)] < depth[part_of(module)]
    }
    assert upward == UPWARD_ON_CALL


def test_no_import_is_circular():
    imports = {
        module: {imported for imported, on_call in imports_of(path) if not on_call}
        for module, path in FILES.items()
    }
    assert len(list(TopologicalSorter(imports).static_order())) == len(FILES)


def test_no_folder_is_crowded():
    assert len(list(SOURCE.glob("*.py"))) <= 12
    for folder in {path.parent for path in FILES.values()}:
        files = [path for path in folder.iterdir() if path.suffix in (".py", ".pyi", ".pxd")]
        assert len(files) <= 14, folder
