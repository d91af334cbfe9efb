"""The kernel that calls a rule's `successors`, and so holds the GIL."""
