"""Check a graph that a user builds: its distance is judged as a solver's answer is, and an edge is blamed."""
