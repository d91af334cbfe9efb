"""Memory that Python owns, so that an interrupt leaks nothing, and the check for that interrupt."""

# ruff: noqa: F821 (support.pxd declares those names)
import cython
from cython.cimports.libc.stdlib import free, realloc
from cython.cimports.libc.string import memset

from gridgraph._util import interrupts, limits
from gridgraph.errors import OutOfMemoryError

DIGEST = SOURCE_DIGEST

UNCHECKED_BYTES = cython.declare(cython.Py_ssize_t, limits.UNCHECKED_BYTES)
shelved = cython.declare(cython.p_void[3])
shelved_size = cython.declare(cython.Py_ssize_t[3])


class Block:
    """A growing run of uninitialised bytes.

    Fresh memory costs a page fault for each page, which can be more than a whole search. So a block
    can take its memory from a shelf, and leave it there for the next. The GIL guards the shelves.
    """

    def __cinit__(self, shelf: cython.int = NO_SHELF):
        self.shelf, self.data, self.size = shelf, shelved[shelf], shelved_size[shelf]
        shelved[shelf], shelved_size[shelf] = cython.NULL, 0

    def reserve(self, size):
        """Make room for `size` bytes, keeping the contents, and return where they now are."""
        if size > self.size:
            size = max(size, self.size + self.size // 2)
            if size > UNCHECKED_BYTES:
                with cython.gil:
                    limits.require_memory(size - self.size, "the search")
            moved: cython.p_void = realloc(self.data, size)
            if moved == cython.NULL:
                with cython.gil:
                    raise OutOfMemoryError("the search ran out of memory; use a smaller grid or fewer states")
            self.data = moved
            self.size = size
        return self.data

    def zeroed(self, size):
        """`size` bytes of zeros."""
        data: cython.p_char = cython.cast(cython.p_char, self.reserve(size))
        while size > 1 << 24:
            size -= 1 << 24
            memset(data + size, 0, 1 << 24)
            poll()
        memset(data, 0, size)
        return data

    def __dealloc__(self):
        if self.shelf != NO_SHELF and shelved_size[self.shelf] < self.size <= SHELVED_BYTES:
            shelved[self.shelf], self.data = self.data, shelved[self.shelf]
            shelved_size[self.shelf] = self.size
        free(self.data)


def poll():
    """Raise if Ctrl-C was pressed. A kernel calls this every few milliseconds of work."""
    with cython.gil:
        interrupts.check()
    return 0
