"""What a search by `successors` runs. It calls Python, and so holds the GIL."""
