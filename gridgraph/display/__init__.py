"""Text and HTML made from plain values, for whatever shows itself. Nothing here knows about `Grid`."""
