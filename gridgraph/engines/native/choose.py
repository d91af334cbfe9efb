"""The native engine: one list of kernels, and the gate that puts a question to the first that will do."""

from collections.abc import Iterator
from typing import Any

from gridgraph._util.arrays import Floats
from gridgraph.engines.base import Curve, Engine, GaveUp, Kernel, Question
from gridgraph.engines.native.buckets import BucketKernel
from gridgraph.engines.native.general import GeneralKernel
from gridgraph.engines.native.labels import LabelKernel
from gridgraph.engines.native.walls import DetourKernel, FloodKernel, FrontierKernel
from gridgraph.engines.query import Query
from gridgraph.route import Route
from gridgraph.rule import Cost

# From the most specialised to the most general. The last takes everything, and never gives up.
KERNELS: tuple[type[Kernel], ...] = (
    DetourKernel,
    FrontierKernel,
    FloodKernel,
    GeneralKernel,
    BucketKernel,
    LabelKernel,
)


def forced_kernels(query: Query, question: Question) -> Iterator[Kernel]:
    """Each kernel that can answer, forced on. Cross-validation, `compare` and the tests run these."""
    return (kernel(query, alone=True) for kernel in KERNELS if kernel.takes(query, question))


class NativeEngine(Engine):
    def distance(self) -> Cost | None:
        return self._ask("distance")  # type: ignore[no-any-return]

    def route(self) -> Route | None:
        return self._ask("route")  # type: ignore[no-any-return]

    def field(self) -> Floats:
        return self._ask("field")  # type: ignore[no-any-return]

    def state_fields(self) -> Floats:
        return self._ask("state_fields")  # type: ignore[no-any-return]

    def cost_to_go(self) -> Floats:
        return self._ask("cost_to_go")  # type: ignore[no-any-return]

    def curve(self) -> Curve:
        return self._ask("curve")  # type: ignore[no-any-return]

    def _ask(self, question: Question) -> Any:
        query = self.query
        for kernel in KERNELS:
            if kernel.takes(query, question) and kernel.suits(query, question):
                try:
                    return getattr(kernel(query), question)()
                except GaveUp:
                    continue
        raise AssertionError(f"no kernel took the question {question!r}")
