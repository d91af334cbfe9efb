"""Black-and-white pictures of mazes: one pixel is one cell, and black is a wall."""

from __future__ import annotations

import io
import re
import warnings
from typing import TYPE_CHECKING

import numpy as np

from gridgraph._util.arrays import Bools, Bytes, first_position
from gridgraph.errors import GridGraphError, InputError, LimitError, NotInstalledError, brief
from gridgraph.grid.encoding import require_shape

if TYPE_CHECKING:
    from PIL.Image import Image

_FORMATS = ("PNG", "GIF", "BMP", "JPEG", "TIFF", "WEBP", "PPM")
_SIGNATURE = (
    rb"(?s)\x89PNG|GIF8[79]a|BM.{4}\0{4}|\xff\xd8\xff|II\*\0|MM\0\*|RIFF.{4}WEBP|P[1-6]\s+(#.*\s)?\d+\s+\d"
)
_NOISE = 64  # How far from black or white a pixel may be, out of 255.


def is_image(content: bytes) -> bool:
    return re.match(_SIGNATURE, content[:256]) is not None


def image_walls(content: bytes) -> Bools:
    """Which pixels are black. Grey, coloured and transparent ones are refused, since they could be either."""
    pixels = _pixels(content)
    black, white = pixels <= _NOISE, pixels >= 255 - _NOISE
    if pixels.ndim == 3:
        opaque = white[..., 3]
        black = black[..., 0] & black[..., 1] & black[..., 2] & opaque
        white = white[..., 0] & white[..., 1] & white[..., 2] & opaque
    if not (clear := black | white).all():
        row, col = first_position(~clear)
        raise InputError(
            f"the pixel at row {row}, column {col} is {pixels[row, col].tolist()}, neither black nor "
            "white; convert the image to black and white, with one pixel for each cell"
        )
    if black.all() and pixels.ndim == 2 and pixels.any():
        raise InputError("the whole image is nearly black; if it holds 0 and 1, save open cells as 255")
    return black


def _pixels(content: bytes) -> Bytes:
    try:
        from PIL import Image, UnidentifiedImageError
    except ImportError:
        raise NotInstalledError('reading an image needs Pillow: pip install ".[plot]"') from None
    try:
        with warnings.catch_warnings(action="ignore"):
            Image.open(io.BytesIO(content), formats=_FORMATS).verify()  # Decoding alone skips the checksums.
            return _grey_or_rgba(Image.open(io.BytesIO(content), formats=_FORMATS))
    except GridGraphError:
        raise
    except Image.DecompressionBombError:
        raise LimitError(
            f"the image is past Pillow's limit of {2 * (Image.MAX_IMAGE_PIXELS or 0):,} pixels; use .npy"
        ) from None
    except Exception as error:  # Pillow's decoders raise many kinds.
        reason = (
            "its header cannot be read" if isinstance(error, UnidentifiedImageError) else brief(str(error))
        )
        raise InputError(f"the image is damaged: {reason}") from None


def _grey_or_rgba(image: Image) -> Bytes:
    from PIL import ImageOps

    require_shape((image.height, image.width), bytes_per_cell=24)
    if getattr(image, "is_animated", False):
        raise InputError("the image has several frames; save the one with the map on its own")
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):  # Pillow would clip 16 bits to 8, not scale them.
        return np.asarray(np.asarray(image).clip(0, 65535) >> 8, np.uint8)
    is_grey = image.mode in ("1", "L") and not image.has_transparency_data
    return np.asarray(image.convert("L" if is_grey else "RGBA"))
