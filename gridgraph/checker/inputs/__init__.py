"""Make the inputs of a check. kinds.py lists the kinds, and the other files build their maps."""
