"""The native engine: choose a kernel."""

from gridgraph.engines.base import Engine
from gridgraph.engines.general import GeneralEngine
from gridgraph.query import Query


def native_engine(query: Query) -> Engine:
    return GeneralEngine(query)


def dedicated_kernels(query: Query) -> dict[str, Engine]:
    return {}
