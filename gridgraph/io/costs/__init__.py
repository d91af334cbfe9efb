"""Read a raster of costs from a file. The content decides the format, never the name."""

from gridgraph.errors import InputError
from gridgraph.grid import Grid
from gridgraph.io.costs.tiff import tiff_costs
from gridgraph.io.files import Source, as_text, read_content
from gridgraph.io.images import TIFF_SIGNATURES, is_image
from gridgraph.io.npy import is_npy, npy_cells
from gridgraph.io.text.numbers import table_numbers


def read_costs(source: Source) -> Grid:
    """`Grid.from_costs` of the numbers in a .npy file, a CSV or other table, or a one-band TIFF.

    NaN, infinite and empty cells are walls, and so are those with a TIFF's no-data value.

    >>> import io
    >>> read_costs(io.StringIO("1,5;;3\\n2;4,25;1\\n")).data["cost"].tolist()
    [[1.5, nan, 3.0], [2.0, 4.25, 1.0]]
    """
    content = read_content(source)
    if isinstance(content, bytes):
        if is_npy(content):
            return Grid.from_costs(npy_cells(content))
        if content.startswith(TIFF_SIGNATURES):
            return Grid.from_costs(tiff_costs(content))
        if is_image(content):
            raise InputError("the file is a picture; costs are read from .npy, CSV or a one-band TIFF")
    return Grid.from_costs(table_numbers(as_text(content)))
