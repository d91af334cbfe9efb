"""Tell a TIFF that is a picture from one of numbers, and find what it looks like."""

import numpy as np

from gridgraph._util.arrays import AnyArray
from gridgraph.errors import InputError
from gridgraph.io.images import Picture, grey_or_rgba
from gridgraph.io.rasters.gdal import Band
from gridgraph.io.rasters.tags import BITS, COMPRESSION, ORIENTATION, PHOTOMETRIC, SAMPLE_FORMAT

_WHITE_IS_ZERO, _PALETTE = 0, 3  # Photometric interpretations.
_LOSSY = (6, 7, 50001)  # The compressions of JPEG and WebP.
_FLIPS = {2: (1,), 3: (0, 1), 4: (0,), 6: (1,), 7: (0, 1), 8: (0,)}  # The axes that an orientation reverses.


def is_picture(band: Band) -> bool:
    """Is black the wall or the mask, and not 1? Maps and masks both go by this.

    A TIFF is a picture if it is in colour, or has no sign of numbers. The signs are a place, a cell with
    no data, and plain cells of 0 and 1. One bit is such a cell only if the file gives its number format, as
    a GIS does.
    """
    if band.is_colour:
        return True
    if band.placement or not band.tags:
        return False
    if band.channels is not None and band.values.dtype in (
        np.uint8,
        np.uint16,
    ):  # Its transparent cells are paper.
        return True
    if band.missing.any():
        return False
    if _bits(band) == 1:
        return SAMPLE_FORMAT not in band.tags or has_shades(band)
    return band.tags.get(PHOTOMETRIC) == _PALETTE or not _holds_only_0_and(1, band.values)


def is_black_and_white(band: Band) -> bool:
    """Could these numbers as well be a drawing?"""
    whites = (1,) if _bits(band) == 1 and not band.placement else (255, 65535)
    return bool(band.tags) and any(_holds_only_0_and(white, band.values) for white in whites)


def has_shades(band: Band) -> bool:
    """Does the file say that a larger number is not simply lighter?"""
    return band.tags.get(PHOTOMETRIC) in (_WHITE_IS_ZERO, _PALETTE)


def picture_of(band: Band) -> Picture:
    is_rounded = False
    if band.channels is not None:
        is_rounded = band.channels.dtype == np.uint16
        pixels = grey_or_rgba(_rgba((band.channels // 257 if is_rounded else band.channels).astype(np.uint8)))
    elif band.palette is not None and band.tags.get(PHOTOMETRIC) == _PALETTE:
        pixels = grey_or_rgba(band.palette[band.values])
    else:
        pixels = _greys(band)
    orientation = 1 if band.placement else band.tags.get(ORIENTATION, 1)
    is_lossy = band.tags.get(COMPRESSION) in _LOSSY
    if orientation != 1 and band.tags.get(PHOTOMETRIC, 0) > _PALETTE and not is_lossy:
        # In converting CMYK or Lab, GDAL turns each strip on its own.
        raise InputError("the TIFF is stored turned or mirrored, and is not in RGB; save it as a PNG")
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    pixels = np.flip(pixels, _FLIPS.get(orientation, ()))
    return Picture(pixels, is_lossy, is_rounded)


def _rgba(channels: AnyArray) -> AnyArray:
    if channels.shape[2] == 2:
        return channels[..., [0, 0, 0, 1]]
    return np.dstack([channels, np.full(channels.shape[:2], 255, np.uint8)])[..., :4]


def _greys(band: Band) -> AnyArray:
    """With black as 0, in 8 bits or more."""
    greys, white = band.values, 2 ** _bits(band) - 1
    if band.tags.get(PHOTOMETRIC) == _WHITE_IS_ZERO:
        if greys.dtype.kind != "u":
            raise InputError("the TIFF has 0 as white, and no value that is black; save it in 8 or 16 bits")
        greys = white - greys
    return greys * (255 // white) if white < 255 else greys


def _bits(band: Band) -> int:
    return int(np.ravel(band.tags.get(BITS, 1))[0])


def _holds_only_0_and(value: int, values: AnyArray) -> bool:
    return bool(values.max() == value and ((values == 0) | (values == value)).all())
