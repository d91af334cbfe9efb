"""A one-band TIFF, with the no-data value, mask, scale and offset that GDAL may have given it."""

import io
import logging
import math
import re
from typing import Any

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray
from gridgraph.errors import GridGraphError, InputError, brief
from gridgraph.grid.encoding import require_shape
from gridgraph.io.files import reader_library
from gridgraph.io.text.decimals import is_no_data

_GDAL_METADATA, _GDAL_NODATA = 42112, 42113  # The numbers of the tags.
_UNCOMPRESSED, _DEFLATE = 1, (8, 32946)
_QUIET = logging.NullHandler()  # Without a handler, tifffile's remarks on a file go to standard error.


def tiff_costs(content: bytes) -> AnyArray:
    """The numbers, masked where there is no data."""
    tifffile = reader_library("tifffile", "a TIFF of costs")
    logging.getLogger("tifffile").addHandler(_QUIET)
    try:
        with tifffile.TiffFile(io.BytesIO(content)) as tiff:
            return _band_of([page for page in tiff.pages[:100] if not page.is_reduced], len(content))
    except (GridGraphError, MemoryError):
        raise
    except Exception as error:  # The decoders raise many kinds.
        raise InputError(f"the TIFF is damaged: {brief(str(error))}") from None


def _band_of(pages: list[Any], file_size: int) -> AnyArray:
    bands = [page for page in pages if not page.is_mask]
    if (found := sum(page.samplesperpixel * page.imagedepth for page in bands)) != 1:
        raise InputError(f"the TIFF has {found} bands or pages; save the one with the costs on its own")
    [band] = bands
    values = _decoded(band, file_size)
    missing = is_no_data(values, band.tags.valueof(_GDAL_NODATA))
    for mask in (page for page in pages if page.is_mask):
        missing |= _decoded(mask, file_size) == 0
    metadata = str(band.tags.valueof(_GDAL_METADATA, ""))
    packing = {role: float(text) for role, text in re.findall(r'role="(scale|offset)">([^<]+)<', metadata)}
    scale, offset = packing.get("scale", 1.0), packing.get("offset", 0.0)
    if (scale, offset) != (1, 0):
        values = values.astype(np.float64) * scale + offset
    return np.ma.MaskedArray(values, missing)


def _decoded(page: Any, file_size: int) -> AnyArray:
    require_shape(page.shape, bytes_per_cell=32)
    limits.require_memory(8 * math.prod(page.chunks), "one tile of the TIFF", "save it with smaller tiles")
    ends = [start + size for start, size in zip(page.dataoffsets, page.databytecounts, strict=True)]
    if len(ends) < math.prod(page.chunked) or max(ends) > file_size:  # tifffile would fill the gap with 0.
        raise InputError("the TIFF is damaged: some of its cells are missing; is it cut short?")
    if page.compression not in (_UNCOMPRESSED, *_DEFLATE) or page.predictor > 2:
        reader_library("imagecodecs", "a TIFF with this compression")
    values: AnyArray = page.asarray()
    return values
