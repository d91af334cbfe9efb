"""What only a map can show: small searches in Python, and the maps on which they fail."""
