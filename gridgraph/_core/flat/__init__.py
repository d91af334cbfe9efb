"""The general kernel, for any machine on a flat grid, and the board that it searches."""
