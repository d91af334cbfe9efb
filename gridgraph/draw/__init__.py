"""Drawings: in the terminal, as HTML for notebooks, and as pictures."""
