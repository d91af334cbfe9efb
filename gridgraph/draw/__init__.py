"""Drawings for the terminal, and pictures. matplotlib is imported only when a picture is made."""
