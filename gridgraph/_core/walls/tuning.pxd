# Numbers that were found by measuring. They change how fast the wall kernels are, and never an answer.
# They are enums so that the compiler sees constants.

# How much work goes between two checks for Ctrl-C: a few milliseconds of it.
cdef enum:
    FLOOD_VISITS_PER_POLL = 1 << 17
    DETOUR_VISITS_PER_POLL = 1 << 16
    ENTRIES_PER_POLL = 1 << 19
    TRACED_ENTRIES_PER_POLL = 1 << 22

# frontier.py
cdef enum:
    # In a corridor a level is a few entries, so a side takes several levels in one turn.
    ENTRIES_PER_TURN = 512
    MOST_LEVELS_PER_TURN = 32  # An entry's steps must not wrap round within a turn.
    SPARE_ENTRIES = 1024  # Extra room whenever the queue grows.
    BAND_ROWS = 16  # A field is kept in bands of so many rows.
    # From this budget on, searches under tolls save more than they take, which is about so many passes.
    WALLS_WORTH_TOLLS = 16
    PASSES_WITH_TOLLS = 8

# detour.py, which gives up on a map where the frontier kernel would be faster.
cdef enum:
    SPARE_GROUPS = 64  # Extra room whenever a list grows.
    VISITS_BEFORE_GIVING_UP = 1000
    FRONTIER_CELLS_PER_VISIT = 20  # That kernel handles so many cells while this one visits a tile.
    # Visits that reach fewer cells than this, on average, are a sign of corridors.
    LEAST_CELLS_PER_VISIT = 8
    LEAST_CELLS_PER_FIELD_VISIT = 12
    # Past this budget the other kernel's marks are wider, and it wins only in the sparsest corridors.
    MOST_BUDGET_IN_A_BYTE = 125
    LEAST_CELLS_PER_WIDE_VISIT = 5
    # It gives up only after spending at least 1 / this of the time that the other kernel would need.
    PATIENCE_DIVISOR = 16
