"""The compiled core is the one in the source, and the package's imports are in order."""

import ast
import hashlib
import shutil
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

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
    assert not {"scipy", "networkx", "rich", "matplotlib", "click", "Cython"} & set(loaded)


def test_every_public_name_exists_and_is_documented():
    for name in gg.__all__:
        assert getattr(gg, name).__doc__, name


def imported_modules(path):
    """What a file imports from the package, at any depth, other than for type checking."""
    tree = ast.parse(path.read_text())
    tree.body = [
        node for node in tree.body if getattr(getattr(node, "test", None), "id", "") != "TYPE_CHECKING"
    ]
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("gridgraph"):
            for alias in node.names:
                yield f"{node.module}.{alias.name}", node.module


def test_imports_point_one_way():
    files = {
        ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts).removesuffix(".__init__"): path
        for path in SOURCE.rglob("*.py")
    }
    imports = {
        module: {inner if inner in files else outer for inner, outer in imported_modules(path)}
        for module, path in files.items()
    }
    assert len(list(TopologicalSorter(imports).static_order())) == len(files)
