"""Text to a 2-D array of symbols or numbers. Start reading at layout.py. Nothing here knows about `Grid`.

Maps and costs are laid out by the same code, under one rule. What looks like a title, a size or labels is
skipped if it cannot be cells, and refused with the remedy if it can.
"""
