"""The kernels: typed Python that Cython compiles. Flat buffers in, flat buffers out.

They trust their arguments, which gridgraph.engines and gridgraph.graph prepare.
"""

from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import find_spec

from gridgraph.errors import NotInstalledError

MODULES = (
    "bands",
    "box",
    "flat.board",
    "flat.general",
    "octile.jumps",
    "octile.lines",
    "queue",
    "reach.dijkstra",
    "reach.frontier",
    "reach.marks",
    "reach.numbering",
    "sources.called",
    "sources.compiled",
    "sources.rows",
    "sources.source",
    "sources.stepped",
    "support",
    "tables.buckets",
    "tables.edges",
    "tables.labels",
    "tables.space",
    "ties.tight",
    "ties.walks",
    "walls.detour",
    "walls.flood",
    "walls.frontier",
    "walls.tiles",
    "walls.tolled",
)

for _module in MODULES:
    _spec = find_spec(f"{__name__}.{_module}")
    if _spec is None or not str(_spec.origin).endswith(tuple(EXTENSION_SUFFIXES)):
        raise NotInstalledError(
            f"gridgraph's core is not compiled in {__path__[0]}; "
            "build it by running `pip install -e .` in the project's folder"
        )
