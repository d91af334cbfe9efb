"""Memory that Python owns, so that an interrupt leaks nothing, and the check for that interrupt."""

import cython
from cython.cimports.libc.stdlib import free, realloc
from cython.cimports.libc.string import memset

from gridgraph import interrupts, limits
from gridgraph.errors import OutOfMemoryError

DIGEST = SOURCE_DIGEST  # noqa: F821 (declared in support.pxd)

UNCHECKED_BYTES = cython.declare(cython.Py_ssize_t, limits.UNCHECKED_BYTES)


class Block:
    """A growing run of uninitialised bytes."""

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
        free(self.data)


def poll():
    """Raise if Ctrl-C was pressed. A kernel calls this every few milliseconds of work."""
    with cython.gil:
        interrupts.check()
    return 0
