"""Pictures of mazes, in which one pixel is one cell."""

from __future__ import annotations

import io
import math
import re
import warnings
from numbers import Real
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gridgraph._util.arrays import AnyArray, Bools, first_position
from gridgraph.errors import GridGraphError, InputError, LimitError, brief
from gridgraph.grid import Grid, Walls
from gridgraph.grid.data import is_mask
from gridgraph.grid.encoding import require_shape
from gridgraph.grid.symbols import Symbols, parse_symbols
from gridgraph.io.files import reader_library

if TYPE_CHECKING:
    from PIL.Image import Image

_FORMATS = ("PNG", "GIF", "BMP", "JPEG", "WEBP", "PPM")
_SIGNATURE = rb"(?s)\x89PNG|GIF8[79]a|BM.{4}\0{4}|\xff\xd8\xff|RIFF.{4}WEBP|P[1-6]((\s|#[^\r\n]*+)++\d+){2}"
_NOISE = 64  # How far, out of 255, lossy compression may have moved a black or a white pixel.
_LUMINANCE = (0.299, 0.587, 0.114)  # Of red, green and blue, as Pillow weighs them.
BIT_SYMBOLS = frozenset("01")


class Picture(NamedTuple):
    pixels: AnyArray  # Grey values by [row, col], or bytes by [row, col, RGBA].
    is_lossy: bool
    is_rounded: bool = False  # Colours of 16 bits are read as 8.


def is_image(content: bytes) -> bool:
    """Is it for Pillow to read? A TIFF is not."""
    return re.match(_SIGNATURE, content) is not None


def wall_names(wall: Walls | None) -> Symbols | None:
    """The symbols that `wall` names. A mask names none."""
    return None if wall is None else parse_symbols(() if is_mask(wall) else wall)


def image_map(picture: Picture, wall: Walls | None, threshold: float | None, markers: bool) -> Grid:
    """The map that a picture shows."""
    names = wall_names(wall)
    return Grid(_cells(picture, names, threshold), wall if is_mask(wall) else names, markers=markers)


def image_mask(picture: Picture) -> Bools:
    """The black pixels."""
    black, white = _black_and_white(picture.pixels, _NOISE * picture.is_lossy)
    remedy = "save the mask as black on white, or as 1 among 0 in a GeoTIFF or a .npy file"
    if not (clear := black | white).all():
        raise _unclear(picture.pixels, first_position(~clear), remedy)
    if black.all():
        raise InputError(f"the picture is all black, or all 0, so the mask could be full or empty; {remedy}")
    return black


def _cells(picture: Picture, wall: Symbols | None, threshold: float | None) -> AnyArray:
    """1 for black and 0 for white, or else the grey values if the walls are named among them."""
    pixels, is_lossy, is_rounded = picture
    names_greys = wall is not None and not wall <= BIT_SYMBOLS
    if threshold is not None:
        if names_greys:
            raise InputError("with a threshold the cells are 1 (darker) and 0; name grey walls without one")
        return darker_than(threshold, pixels)
    black, white = _black_and_white(pixels, _NOISE * is_lossy)
    if not (clear := black | white).all():
        if wall is None or is_lossy or pixels.ndim == 3:
            remedy = _remedy_for_greys(pixels, can_name=not is_lossy and pixels.ndim == 2)
            raise _unclear(pixels, first_position(~clear), remedy)
        _require_greys_meant(pixels, wall)
        return _with_named_greys(pixels, wall)
    if (is_lossy or is_rounded) and black.all():  # A white that was saved as 1 or 255 is lost in these.
        raise InputError("the whole image is black, or nearly; save its open cells as white")
    if wall is not None and names_greys:
        return _with_named_greys(np.where(black, 0, 255) if is_lossy or pixels.ndim == 3 else pixels, wall)
    if wall and "0" in wall and not wall.spellings:
        raise InputError(
            "in a black-and-white image, the number 0 could be the grey value of black or the symbol of "
            'white; leave wall= out for black walls, and write wall=255 or wall="0" for white ones'
        )
    return black


def read_picture(content: bytes) -> Picture:
    reader_library("PIL", "an image")
    from PIL import Image, UnidentifiedImageError

    try:
        with warnings.catch_warnings(action="ignore"):
            Image.open(io.BytesIO(content), formats=_FORMATS).verify()  # Decoding alone skips the checksums.
            image = Image.open(io.BytesIO(content), formats=_FORMATS)
            is_lossy = _is_lossy(image, content)
            is_rounded = any(re.search(";16|65535", str(tile[3])) for tile in image.tile)  # By its decoder.
            return Picture(_pixels(image), is_lossy, is_rounded)
    except GridGraphError:
        raise
    except Image.DecompressionBombError:
        raise LimitError(
            f"the image is past Pillow's limit of {2 * (Image.MAX_IMAGE_PIXELS or 0):,} pixels; use .npy"
        ) from None
    except UnidentifiedImageError:
        raise InputError("the image is damaged: its header cannot be read") from None
    except Exception as error:  # Pillow's decoders raise many kinds.
        raise InputError(f"the image is damaged: {brief(str(error))}") from None


def _is_lossy(image: Image, content: bytes) -> bool:
    if image.format == "WEBP":
        return b"VP8L" not in content[:4096]  # The name of a lossless picture's chunk.
    return image.format in ("JPEG", "MPO")


def _pixels(image: Image) -> AnyArray:
    from PIL import ImageOps

    require_shape((image.height, image.width), bytes_per_cell=24)
    if getattr(image, "is_animated", False) and image.format != "MPO":  # That is a photo and its preview.
        raise InputError("the image has several frames; save the one with the map on its own")
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith(("I", "F")):  # Converting would clip these to 8 bits.
        return np.asarray(image, np.uint16 if image.mode == "I" else None)
    if image.mode in ("1", "L") and not image.has_transparency_data:
        return np.asarray(image.convert("L"))
    return grey_or_rgba(np.asarray(image.convert("RGBA")))


def grey_or_rgba(rgba: AnyArray) -> AnyArray:
    """One grey value for each pixel, if that says everything."""
    red, green, blue, alpha = np.moveaxis(rgba, 2, 0)
    return red if alpha.min() == 255 and np.array_equal(red, green) and np.array_equal(red, blue) else rgba


def _black_and_white(pixels: AnyArray, noise: int) -> tuple[Bools, Bools]:
    if pixels.dtype != np.uint8:  # An array of 0 and 255 is often saved in a wider type.
        return pixels == 0, pixels == (65535 if pixels.max() > 255 else 255)
    black, white = pixels <= noise, pixels >= 255 - noise
    if pixels.ndim == 2:
        return black, white
    opaque = white[..., 3]
    return (
        black[..., 0] & black[..., 1] & black[..., 2] & opaque,
        white[..., 0] & white[..., 1] & white[..., 2] & opaque,
    )


def _remedy_for_greys(pixels: AnyArray, can_name: bool) -> str:
    remedy = "give threshold= or --threshold, such as 128, to make the darker pixels walls"
    if can_name:
        values = brief(np.unique(pixels).tolist())
        remedy = f"name the walls among its values, {values}, with wall= or --wall, or {remedy}"
    if pixels.dtype != np.uint8:
        remedy += "; for costs, use read_costs or --costs"
    return remedy


def _unclear(pixels: AnyArray, where: tuple[int, ...], remedy: str) -> InputError:
    return InputError(
        f"the pixel at row {where[0]}, column {where[1]} is {pixels[where].tolist()}, "
        f"neither black nor white; {remedy}"
    )


def _require_greys_meant(greys: AnyArray, wall: Symbols) -> None:
    """On an image that only looks black and white, 1 or 255 would name no pixel, and "0" the wrong ones."""
    if not wall or not wall <= BIT_SYMBOLS | {"255"}:
        return
    values = np.unique(greys)
    has_no_walls = not np.isin(list(map(int, wall)), values).any()
    could_mean_white = wall.spellings == ("0",) and len(values) == 2 and values[1] >= 255 - _NOISE
    if has_no_walls or could_mean_white:
        raise InputError(
            f"the image is not pure black and white, so {brief(wall)} would be taken among its grey values, "
            f"{brief(values.tolist())}; give threshold= or --threshold, such as 128, to make the darker "
            "pixels 1 and the others 0, or name the walls as a list of those values"
        )


def _with_named_greys(greys: AnyArray, wall: Symbols) -> AnyArray:
    if strays := [name for name in sorted(wall) if not re.fullmatch(r"-?[0-9]+", name)]:
        raise InputError(
            f"the walls of an image are named by grey value, as in 0,205, not {brief(strays[0])}"
        )
    return greys


def brightness(pixels: AnyArray, paper: int = 255) -> AnyArray:
    """The grey of each pixel, with `paper` showing through those that are transparent."""
    if pixels.ndim == 2:
        return pixels
    contrast = paper - pixels[..., :3] @ np.array(_LUMINANCE, np.float32)
    greys: AnyArray = np.rint(paper - contrast * pixels[..., 3] / 255)
    return greys


def darker_than(threshold: float, pixels: AnyArray) -> Bools:
    pixels = brightness(pixels)
    if pixels.dtype.kind == "u" and isinstance(threshold, Real) and float(threshold) <= 255 < pixels.max():
        narrowed = np.rint(pixels / np.float32(257)).astype(np.uint8)  # 128 is mid-grey in 16 bits too.
        return below(threshold, narrowed, " out of 255; a threshold above 255 is taken in 16 bits")
    return below(threshold, pixels)


def below(threshold: float, values: AnyArray, scale: str = "") -> Bools:
    """Which values are less than a threshold, which must lie among them."""
    if not isinstance(threshold, Real) or isinstance(threshold, bool) or not math.isfinite(threshold):
        raise InputError(f"the threshold is a grey value, such as 128, not {brief(threshold)}")
    if np.isnan(values).any():
        raise InputError(f"the pixel at {first_position(np.isnan(values))} is NaN; use read_costs or --costs")
    low, high = values.min().item(), values.max().item()
    is_a_share = 0 < threshold < 1 < high and values.dtype.kind != "f"
    if is_a_share or (low < high and not low < threshold <= high):
        raise InputError(
            f"the threshold is {threshold:g}, and the values run from {low:g} to {high:g}{scale}"
        )
    return np.asarray(values < threshold)
