"""The tags of a TIFF, which GDAL does not show."""

import io
import warnings
from collections.abc import Mapping
from typing import Any

from gridgraph.errors import InputError
from gridgraph.io.files import reader_library

Tags = Mapping[int, Any]

BITS, COMPRESSION, PHOTOMETRIC, ORIENTATION, SAMPLE_FORMAT = 258, 259, 262, 274, 339


def is_tiff(content: bytes | str) -> bool:
    return content[:4] in (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")  # The last two are BigTIFF.


def read_tags(content: bytes) -> Tags:
    """The first image's tags, unless those of any image are cut short.

    GDAL would read on without a no-data value or a mask that is lost, and those cells would be free ground.
    """
    directory = reader_library("PIL.TiffImagePlugin", "a TIFF").ImageFileDirectory_v2
    # Pillow knows a BigTIFF only by its little-endian signature, so the byte order is given apart.
    header = b"II+\0" + content[4:16] if b"+" in content[:4] else content[:8]
    file, images = io.BytesIO(content), {}
    try:
        with warnings.catch_warnings(action="error"):  # Pillow only warns of a tag that it cannot read.
            offset = directory(header, content[:2]).next
            while offset and offset not in images:
                images[offset] = image = directory(header, content[:2])
                file.seek(offset)
                image.load(file)
                offset = image.next
            first, *_ = images.values()
            wanted = BITS, COMPRESSION, PHOTOMETRIC, ORIENTATION, SAMPLE_FORMAT
            return {tag: first[tag] for tag in wanted if tag in first}
    except Exception:  # Pillow raises many kinds.
        raise InputError("the TIFF is damaged or cut short: some of its tags cannot be read") from None
