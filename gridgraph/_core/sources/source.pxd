# What a search for reached states asks of a rule. The bodies that are not inline are in source.py.

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from gridgraph._core.support cimport Block, Number, prefetch

cdef enum:
    NO_NODE = -1
    MOST_ARRAYS = 4

# A cell in a state, and a way to get there. A layer is the number of a state.
cdef struct Node:
    uint64_t key  # Stands for the total cost.
    uint32_t cell
    uint32_t layer
    uint32_t moves
    int32_t parent

cdef struct CellArray:
    const char* data
    int64_t item_size, row_size

cdef class Source:
    cdef object watcher
    cdef readonly bint calls_python
    cdef readonly uint64_t most_key
    cdef int64_t most_offers, steps_per_watch, until_watch, expanded
    cdef Block block
    cdef Node* offers
    cdef int64_t count, room
    cdef CellArray arrays[MOST_ARRAYS]
    cdef int array_count
    cdef Node tail
    cdef int32_t tail_number
    cdef int expand(self) except -1 nogil
    cdef int accepts(self, uint32_t layer) except -1 nogil
    cdef int resume(self) except -1 nogil
    cdef int grow(self) except -1 nogil
    cdef int watch(self) except -1 nogil

cdef inline uint64_t rank_of(uint64_t key) noexcept nogil:
    # Keys sort as their totals do, but for the highest bit, which a source may use as it likes.
    return key << 1 >> 1

cdef inline uint64_t key_of_real(double total) noexcept nogil:
    cdef Number number
    number.real = total + 0.0  # Adding zero drops the sign of -0.0.
    return number.whole

cdef inline double real_of_key(uint64_t key) noexcept nogil:
    cdef Number number
    number.whole = rank_of(key)
    return number.real

cdef inline int offer_node(Source source, Node node) except -1 nogil:
    if source.count == source.room:
        source.grow()
    source.offers[source.count] = node
    source.count += 1
    return 0

cdef inline int offer(Source source, uint64_t key, uint32_t cell, uint32_t layer) except -1 nogil:
    # One move from the tail.
    return offer_node(source, Node(key, cell, layer, source.tail.moves + 1, source.tail_number))

cdef inline void fetch_cells(Source source, int64_t cell) noexcept nogil:
    # Ask for the memory that expanding a node is likely to read. An address off the grid does no harm.
    cdef int index
    cdef CellArray* array
    for index in range(source.array_count):
        array = &source.arrays[index]
        prefetch(array.data + cell * array.item_size - array.row_size)
        prefetch(array.data + cell * array.item_size)
        prefetch(array.data + cell * array.item_size + array.row_size)

cdef inline int count_step(Source source) except -1 nogil:
    source.until_watch -= 1
    return source.watch() if source.until_watch <= 0 else 0
