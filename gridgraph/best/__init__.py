"""Questions about all the best routes at once: how many there are, where they go, and what to do next."""
