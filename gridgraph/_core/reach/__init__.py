"""The search that makes its nodes as it reaches them."""
