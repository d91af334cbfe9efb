"""Fuzz the readers: the only outcomes are a result or a GridGraphError.

    pip install atheris
    python tests/reading/fuzz_readers.py -max_total_time=300

test_read_files.py runs the same check on seeded inputs.
"""

import io
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image

WALLS = [None, "#", "1", "", "10,11", "+-|", "wall"]
TEXTS = [
    "Maze 1\n====\n2 3 1\n010\n000\n",
    "2x3\n0 1 0\n0 0 0\n",
    ",0,1,2,3\n0,0,1,0,1\n1,0,0,1,0\n2,1,1,0,0\n3,0,0,0,0\n",
    'a;b\n"0";1,0\nTrue;1e+00\n',
    "10\t11\n12\twall\n",
    "#####\n#S  #\n# #G#\n#####\n",
    "grid = np.array([[0, 1], # top\n [0, np.int64(0)]], dtype=uint8), k = 2",
    '{"grid": [["0", "1"], ["0", 0]]}',
    "```\n['S#.',\n '..G',]\n```",
    "let g: [[u8; 2]; 2] = [[0u8, 1], /* a */ [0, 0]];\nlet k = 1;",
    "char[][] m = new char[][]{{'.', '#'}, \".#\".toCharArray()};",
    "type octile\nheight 2\nwidth 3\nmap\n.@T\nSGW\n",
    "| a | b |\n|---|---|\n| 0 | 1 |\n",
    'Costs\n"";"a";"b"\n"r1";1,5;\n"r2";NA;1.234,5\n',
    "ncols 2\nnrows 1\ncellsize 1\nNODATA_value -1\n-1 2.5\n",
    "image: a.pgm\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.6\nfree_thresh: 0.2\n",
    "version 1\n0\tsmall.map\t3\t2\t0\t0\t1\t1\t1.41421\n",
]


def samples():
    """A valid file of each kind."""
    yield from map(str.encode, TEXTS)
    cells = np.eye(3, dtype=bool)
    for array in (cells, cells.astype(">f4").T, np.where(cells, "#", "."), np.where(cells, "wall", "open")):
        np.save(file := io.BytesIO(), array)
        yield file.getvalue()
    for kind in ("PNG", "BMP", "GIF", "PPM", "TIFF"):
        Image.fromarray(cells).save(file := io.BytesIO(), kind)
        yield file.getvalue()


def check(content, wall):
    from gridgraph import GridGraphError
    from gridgraph.io.layers import read_costs
    from gridgraph.io.maps import read_grid
    from gridgraph.io.movingai import read_scenarios

    with suppress(GridGraphError):
        grid = read_grid(io.BytesIO(content), wall)
        assert grid.walls.shape == grid.shape == grid.to_array().shape
        assert min(grid.shape) > 0
        assert len(set(grid.symbols)) == len(grid.symbols) == len(np.unique(grid.codes))
    with suppress(GridGraphError):
        read_scenarios(io.BytesIO(content))
    with suppress(GridGraphError):
        read_costs(io.BytesIO(content))


def main():
    import atheris

    with atheris.instrument_imports(include=["gridgraph"]):
        import gridgraph.io.movingai
        import gridgraph.io.text  # noqa: F401

    with tempfile.TemporaryDirectory() as corpus:
        for index, content in enumerate(samples()):
            Path(corpus, str(index)).write_bytes(b"\0" + content)
        atheris.Setup([*sys.argv, corpus], lambda data: check(data[1:], WALLS[sum(data[:1]) % len(WALLS)]))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
