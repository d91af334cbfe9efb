"""Text to cells: a 2-D array that `Grid` takes as it is. Nothing here knows about `Grid`.

`parse_map` reads a whole file and works out its form. A reader that knows its format uses the parts:

>>> lines = Lines.of("2 3\\n\\n0 1 0\\n0 0 0\\n")        # the lines that are not blank
>>> lines.rows[0], lines.number(1)
('2 3', 3)
>>> parse_rows(lines[1:]).shape                       # packed or separated rows, and nothing else
(2, 3)
>>> parse_literal('["S#.", "..G"]').shape             # JSON, or Python or NumPy output
(2, 3)
"""

from gridgraph.io.text.layout import parse_map
from gridgraph.io.text.lines import Lines
from gridgraph.io.text.literals import parse_literal
from gridgraph.io.text.parsed import ParsedMap
from gridgraph.io.text.rows import parse_rows

__all__ = ["Lines", "ParsedMap", "parse_literal", "parse_map", "parse_rows"]
