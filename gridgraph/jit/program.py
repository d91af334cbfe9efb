"""Machine code for a rule: compile it, keep it, and give it each search's data."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import llvmlite.binding as llvm

from gridgraph._util.arrays import Ints
from gridgraph.grid import Grid
from gridgraph.jit.inputs import Inputs
from gridgraph.jit.methods import refusal_error, translate
from gridgraph.jit.states import Pattern, pattern_of
from gridgraph.jit.values import Refusal
from gridgraph.rule import Cost, Rule

_MOST_KEPT = 128
_kept: list[_Compilation] = []  # The last to be used is first.
_lock = threading.RLock()  # A rule's property could itself start a search.


@dataclass(frozen=True)
class Program:
    """All that one search needs. `methods.py` says how to call the two addresses."""

    successors: int
    accepts: int
    context: Ints
    words: int  # In a state.
    whole: bool  # Are the totals int64? Otherwise they are the bits of a float64.
    encode: Callable[[Hashable], list[int]]
    decode: Callable[[Ints], list[Any]]
    owners: object  # Of the code, and of the memory that the context points to.


def program_for(rule: Rule, grid: Grid, first_states: Sequence[Hashable], first_cost: Cost) -> Program:
    try:
        patterns = tuple(dict.fromkeys(map(pattern_of, dict.fromkeys(first_states))))
        cost_type = float if isinstance(first_cost, float) else int
        key = getattr(rule.successors, "__code__", None), patterns, cost_type
        with _lock:
            for compilation in _kept:
                if compilation.key == key and (values := compilation.inputs.replay(rule, grid)):
                    _kept.remove(compilation)
                    break
            else:
                compilation = _Compilation(key, Inputs(rule, grid), patterns, cost_type)
                values, compilation.inputs.values = compilation.inputs.values, []
            _kept[:] = [compilation, *_kept[: _MOST_KEPT - 1]]
    except Refusal as refusal:
        raise refusal_error(rule, refusal) from None
    return compilation.program(values)


class _Compilation:
    def __init__(self, key: object, inputs: Inputs, patterns: Sequence[Pattern], cost_type: type) -> None:
        self.key, self.inputs = key, inputs
        module, self._layout, self._whole = translate(inputs, patterns, cost_type)
        self._engine = _machine_code(module)
        self._addresses = [self._engine.get_function_address(name) for name in ("successors", "accepts")]
        self._words = self._layout.words

    def program(self, values: list[Any]) -> Program:
        successors, accepts = self._addresses
        context, encode, decode = self.inputs.context(values), self._layout.encode, self._layout.decode
        return Program(successors, accepts, context, self._words, self._whole, encode, decode, (self, values))


def _machine_code(module: Any) -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    parsed = llvm.parse_assembly(str(module))
    parsed.verify()
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    passes.getModulePassManager().run(parsed, passes)
    engine = llvm.create_mcjit_compiler(parsed, machine)
    engine.finalize_object()
    return engine
