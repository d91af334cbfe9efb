"""Small helpers that know nothing of grids or rules."""
