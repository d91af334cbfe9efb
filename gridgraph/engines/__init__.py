"""The three engines, behind one small interface. They are independent on purpose."""

from gridgraph.engines.base import Engine
from gridgraph.engines.native.engine import NativeEngine
from gridgraph.engines.query import OnDemandQuery, Query, SuccessorsQuery, TourQuery
from gridgraph.errors import InputError, brief

__all__ = ["ENGINES", "Engine", "engine_for"]

ENGINES = ("native", "scipy", "networkx")


def engine_for(name: str, query: Query) -> Engine[Query]:
    """The engine of this name, set to work on one query. Only the usual one is imported beforehand."""
    if isinstance(query, TourQuery):
        from gridgraph.engines.tours import TourEngine

        return TourEngine(query, name)
    if isinstance(query, OnDemandQuery) and name in ENGINES:
        if name == "native":
            from gridgraph.engines.on_demand import OnDemandEngine

            return OnDemandEngine(query)
        query = query.with_table()  # Failing that, they search the graph of what is reached.
    if name == "native":
        if not isinstance(query, SuccessorsQuery):
            return NativeEngine(query)
        from gridgraph.engines.successors import SuccessorsEngine

        return SuccessorsEngine(query)
    if name == "scipy":
        from gridgraph.engines.scipy_engine import ScipyEngine

        return ScipyEngine(query)
    if name == "networkx":
        from gridgraph.engines.networkx_engine import NetworkxEngine

        return NetworkxEngine(query)
    raise InputError(f"engine must be one of {', '.join(ENGINES)}, not {brief(name)}")
