"""Compile the kernels in gridgraph/_core. Everything else about the package is in pyproject.toml.

GRIDGRAPH_CHECKED=1 builds them with bounds checks on: Cython's for memoryviews, and the
compiler's address and undefined-behaviour sanitizers for pointers.
"""

import hashlib
import os
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CORE = Path("gridgraph/_core")
HEADERS = sorted(CORE.rglob("*.pxd"))
SHARED = b"".join(path.read_bytes() for path in HEADERS)
CHECKED = os.environ.get("GRIDGRAPH_CHECKED") == "1"
BUILD = "build/checked" if CHECKED else "build/release"

SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if CHECKED else []
OPTIMIZE = [] if sys.platform == "win32" else ["-O1", "-g"] if CHECKED else ["-O3", "-g0"]
SHELVED_BYTES = "0" if CHECKED else str(8 * 2**20)  # Memory that is reused could hide an overrun.

# One build for the stable ABI serves every Python from 3.11. A free-threaded Python has no stable ABI, so
# it gets a build of its own. The kernels rely on the GIL, which that Python turns on when it imports them.
STABLE_ABI = not sysconfig.get_config_var("Py_GIL_DISABLED")


def extension(source: Path) -> Extension:
    # Each kernel carries a digest of its source, so that the tests can tell a stale build.
    digest = hashlib.sha256(source.read_bytes() + SHARED).hexdigest()
    return Extension(
        ".".join(source.with_suffix("").parts),
        [source.as_posix()],
        depends=[path.as_posix() for path in HEADERS],  # The digest covers them all.
        define_macros=[
            *([("Py_LIMITED_API", "0x030B0000")] if STABLE_ABI else []),
            ("SOURCE_DIGEST", f"0x{digest[:15]}"),
            ("SHELVED_BYTES", SHELVED_BYTES),
        ],
        extra_compile_args=OPTIMIZE + SANITIZERS,
        extra_link_args=SANITIZERS,
        py_limited_api=STABLE_ABI,
    )


setup(
    ext_modules=cythonize(
        [extension(source) for source in sorted(CORE.rglob("[!_]*.py"))],
        build_dir=BUILD,
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
        },
    ),
    options={
        "build": {"build_base": BUILD},
        "build_ext": {"parallel": os.cpu_count()},
        "bdist_wheel": {"py_limited_api": "cp311"} if STABLE_ABI else {},
    },
)
