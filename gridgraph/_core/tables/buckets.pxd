cdef enum:
    EXPANDED = 1  # The lowest bit of a mark.
    BUCKETS = 64  # In a window. One word tells which of them hold anything.
    LATER = 64  # The index of the list of nodes past the window,
    TAKEN = 65  # of the one being gone through,
    IN_LAYER = 66  # and of those expanded in this layer.
    LISTS = 67
    BATCH = 64  # Nodes whose offers are gathered before any is accepted.
    LOOK_AHEAD = 6  # How many nodes before its turn a node's surroundings are asked for.
