"""Source: tells the search where the moves from a node lead. Each way of running a rule is a subclass."""

# ruff: noqa: F821 (source.pxd declares those names)
import cython
import numpy as np
from cython.cimports.gridgraph._core.support import SOURCE_DIGEST, Block
from cython.cimports.libc.stdint import uintptr_t

DIGEST = SOURCE_DIGEST

STEPS_IN_PYTHON = 64  # Between two watches. They are few, because one state can be large.
STEPS_IN_C = 2**17
CACHED_BYTES = 2**18  # An array of this size stays in the cache.
FEWEST_OFFERS = 2**20  # So many moves from one node are allowed, however few states are.


class Source:
    """Here a key is the bits of a float64. A subclass with other keys replaces the methods on keys.

    `watcher` keeps the search to its limits; see gridgraph/graph/watcher.py.
    """

    def __init__(self, watcher, calls_python):
        self.watcher, self.calls_python, self.block = watcher, calls_python, Block()
        self.most_key, self.most_offers = 2**63 - 1, max(watcher.most_states, FEWEST_OFFERS)
        self.until_watch = self.steps_per_watch = STEPS_IN_PYTHON if calls_python else STEPS_IN_C

    def will_read(self, arrays):
        """Name the arrays of the grid's shape that `expand` reads, so that they are fetched early."""
        for array in arrays[:MOST_ARRAYS]:
            if array.nbytes > CACHED_BYTES:
                data = cython.cast(cython.p_char, cython.cast(uintptr_t, array.ctypes.data))
                self.arrays[self.array_count] = CellArray(data, array.itemsize, array.strides[array.ndim - 2])
                self.array_count += 1

    def expand(self):
        """Call `offer` for each move from `self.tail`."""
        with cython.gil:
            raise NotImplementedError

    def accepts(self, layer):
        """May a route end in this state? It is asked once."""
        with cython.gil:
            raise NotImplementedError

    def resume(self):
        """The search has run out of nodes. Make any offers that were held back."""
        return 0

    def layer_of(self, state):
        """The number of a state. States are numbered from 0 as they are met."""
        raise NotImplementedError

    def states_of(self, layers):
        """The list of the states with these numbers."""
        raise NotImplementedError

    def key_of(self, total):
        return key_of_real(total)

    def totals_of(self, keys):
        """An array of int64 or float64, or of Python's numbers where those would not be exact."""
        return keys.view(np.float64)

    def total_of(self, key):
        return self.totals_of(np.array([key], np.uint64)).item()

    def stop_past(self, whole_limit, real_limit):
        """From now on, a total that is past the limit for its type counts as unreached."""
        self.most_key = key_of_real(real_limit)

    def grow(self):
        if self.room >= self.most_offers:
            with cython.gil:
                self.watcher.refuse_size()
        self.room = 2 * self.room + 64
        self.offers = cython.cast(cython.pointer[Node], self.block.reserve(self.room * cython.sizeof(Node)))
        return 0

    def watch(self):
        self.until_watch = self.steps_per_watch
        with cython.gil:
            self.watcher.watch(self.expanded)
        return 0
