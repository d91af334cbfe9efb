"""Have GDAL decode one band, with no way to reach the network.

GDAL takes a URL for a file name, and opens what it finds beside a raster with any driver, some of which
follow links. So it never sees the user's path or folder. It gets copies in memory, under names of ours, of
the raster and of the sidecars that it only parses. A .msk is opened as a TIFF of its own, and .ovr never.
"""

import math
import os
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from gridgraph._util import limits
from gridgraph._util.arrays import AnyArray, Bools
from gridgraph.errors import GridGraphError, InputError, brief, printable
from gridgraph.grid.encoding import require_shape
from gridgraph.io.files import read_bytes, reader_library
from gridgraph.io.placement import Placement
from gridgraph.io.rasters.tags import Tags

SEVERAL_BANDS = "the TIFF has several bands; save the one to read on its own"
_STEM = "raster"
_MOST_DEGREES = 5  # The side of a cell in the coarsest grids of the globe that are common.
_SUFFIXES = {"GTiff": ".tif", "AAIGrid": ".asc"}
# The user's environment could otherwise hide the sidecars, or turn unreadable cells into zeros.
_SETTINGS = {
    "GDAL_PAM_ENABLED": True,
    "GDAL_DISABLE_READDIR_ON_OPEN": False,
    "GTIFF_IGNORE_READ_ERRORS": False,
}


class Band(NamedTuple):
    """A file's numbers, which of them stand for no data, and where they lie if the file says."""

    values: AnyArray
    missing: Bools
    placement: Placement | None = None
    channels: AnyArray | None = None  # By [row, col, band], if there are more bands than that of `values`.
    is_colour: bool = False  # Is one of those more than transparency?
    palette: AnyArray | None = None  # By [value, RGBA].
    tags: Tags = MappingProxyType({})  # Only a TIFF has any.


def read_band(content: bytes, path: Path | None, driver: str, **options: str) -> Band:
    """The scaled numbers in a file of this driver's format, with the sidecars of `path` applied."""
    with _opened(content, _sidecars(path), driver, options) as dataset:
        placement = _placement(dataset)
        if pages := len(dataset.subdatasets):
            raise InputError(f"the TIFF has {pages} pages or frames; save the one to read on its own")
        has_alpha = dataset.count == 2 and dataset.colorinterp[1].name == "alpha"
        is_colour = dataset.count > 1 and not has_alpha
        if is_colour and (dataset.count not in (3, 4) or dataset.dtypes[0] not in ("uint8", "uint16")):
            raise InputError(SEVERAL_BANDS)
        values, *others = (_cells(dataset, band) for band in dataset.indexes)
        missing = _missing(dataset, values)
        if has_alpha:
            missing |= others[0] == 0
        channels = np.dstack([values, *others]) if others else None
        has_palette = dataset.colorinterp[0].name == "palette"
        palette = np.array(list(dataset.colormap(1).values()), np.uint8) if has_palette else None
        scale, offset = dataset.scales[0], dataset.offsets[0]
    if path and (mask_file := _beside(path, f"{path.name}.msk")):
        missing |= _masked_by(mask_file, values.shape)
    if (scale, offset) != (1, 0):
        with np.errstate(all="ignore"):  # A no-data value can overflow.
            values, palette = values.astype(np.float64) * scale + offset, None
    return Band(values, missing, placement, channels, is_colour, palette)


def is_same_system(first: str, second: str) -> bool:
    """Do two WKT texts give the same meaning to x and y? ESRI and EPSG spell one system differently."""
    rasterio = reader_library("rasterio", "a raster")

    def plain(wkt: str) -> Any:
        """Less its heights, and less the order of its axes, which ESRI's dialect does not have."""
        description = rasterio.CRS.from_wkt(wkt).to_dict(projjson=True)
        horizontal = rasterio.CRS.from_user_input(description.get("components", [description])[0])
        return rasterio.CRS.from_wkt(horizontal.to_wkt(version="WKT1_ESRI"))

    with rasterio.Env(), suppress(rasterio.errors.CRSError):
        return bool(plain(first) == plain(second))
    return False


@contextmanager
def _opened(
    content: bytes, sidecars: dict[str, bytes], driver: str, options: dict[str, str]
) -> Iterator[Any]:
    """A rasterio dataset. Whatever goes wrong while it is open becomes our own error."""
    rasterio = reader_library("rasterio", "a TIFF or an ESRI grid")
    folder, name = os.urandom(16).hex(), _STEM + _SUFFIXES[driver]
    try:
        with ExitStack() as stack:
            stack.enter_context(warnings.catch_warnings(action="ignore"))  # Such as that it has no place.
            stack.enter_context(rasterio.Env(**_SETTINGS))
            for pattern, sidecar in sidecars.items():
                copy = pattern.format(name=name, stem=_STEM)
                stack.enter_context(rasterio.MemoryFile(sidecar, dirname=folder, filename=copy))
            file = stack.enter_context(rasterio.MemoryFile(content, dirname=folder, filename=name))
            dataset = file.open(driver=driver, **options)
            # GDAL opens this, wherever it is, as soon as anything makes it look for overviews.
            if (link := dataset.get_tag_item("OVERVIEW_FILE", "OVERVIEWS")) is not None:
                raise InputError(
                    f"the raster's metadata names another file to open, {brief(link)}; "
                    "remove its OVERVIEW_FILE item, or save a copy without overviews"
                )
            yield dataset
    except (GridGraphError, MemoryError):
        raise
    except Exception as error:  # rasterio raises many kinds, and gives GDAL's own words as the cause.
        reason = str(error.__cause__ or error).replace(f"/vsimem/{folder}/", "").replace(name, "the file")
        raise InputError(f"the raster is damaged or cut short: {printable(reason[:200])}") from None


def _sidecars(path: Path | None) -> dict[str, bytes]:
    """The metadata, coordinate system and world file beside a raster, under the patterns of their names."""
    if path is None:
        return {}
    sidecars = {}
    for pattern in ("{name}.aux.xml", "{stem}.prj", "{stem}.tfw", "{stem}.tifw", "{stem}.wld"):
        file = _beside(path, pattern.format(name=path.name, stem=path.stem))
        if file and (content := read_bytes(file)):
            sidecars[pattern] = content
            if pattern.endswith(".xml"):
                _require_xml(content, file)
    return sidecars


def _beside(path: Path, name: str) -> Path | None:
    """The ordinary file of this name in the same folder. Its suffix may be in capitals."""
    spellings = [name] + [start + name.removeprefix(start).upper() for start in (path.name, path.stem)]
    return next(filter(os.path.isfile, map(path.with_name, spellings)), None)


def _require_xml(content: bytes, file: Path) -> None:
    """GDAL passes over metadata that it cannot parse, and the no-data value would be lost with it."""
    from xml.etree import ElementTree

    try:
        ElementTree.fromstring(content.decode("utf-8-sig", "replace").strip())
    except ElementTree.ParseError as error:
        raise InputError(f"{brief(file.name)}, beside the raster, is damaged: {error}") from None


def _cells(dataset: Any, band: int) -> AnyArray:
    require_shape(dataset.shape, bytes_per_cell=32)
    tile = math.prod(dataset.block_shapes[band - 1])
    limits.require_memory(8 * tile, "one tile of the TIFF", "save it with smaller tiles")
    if "complex" in dataset.dtypes[band - 1]:
        raise InputError("the raster holds complex numbers; save their real part or their magnitude")
    values: AnyArray = dataset.read(band)
    return values


def _missing(dataset: Any, values: AnyArray) -> Bools:
    """The cells that are masked or hold the no-data value. GDAL heeds only the mask if there are both."""
    flags, no_data = {flag.name for flag in dataset.mask_flag_enums[0]}, dataset.nodata
    missing: Bools = np.zeros(values.shape, np.bool_) if "all_valid" in flags else dataset.read_masks(1) == 0
    if no_data is not None and "nodata" not in flags:
        missing |= values == no_data
    if no_data is not None and values.dtype.kind == "f" and 3.4e38 <= abs(no_data) <= 3.41e38:
        # The largest float32, which writers round to as few as two digits.
        missing |= values >= 3.4e38 if no_data > 0 else values <= -3.4e38
    return missing


def _masked_by(file: Path, shape: tuple[int, ...]) -> Bools:
    try:
        with _opened(read_bytes(file), {}, "GTiff", {}) as dataset:
            if dataset.shape != shape:
                raise InputError("it is of another size")
            missing: Bools = _cells(dataset, 1) == 0
            return missing
    except InputError as error:
        raise InputError(f"the mask beside the raster, {brief(file.name)}, cannot be used: {error}") from None


def _placement(dataset: Any) -> Placement | None:
    transform, crs = dataset.transform, dataset.crs
    col_x, row_x, x, col_y, row_y, y = transform[:6]
    if transform.is_identity or transform.is_degenerate or not np.isfinite(transform[:6]).all():
        return None  # The identity is what GDAL gives a plain TIFF.
    placement = Placement((x, y), (col_x, col_y), (row_x, row_y))
    if crs:
        return placement._replace(unit=None if crs.is_geographic else crs.units_factor[1], crs=crs.to_wkt())
    fits_the_globe = (np.abs(placement.corners(dataset.shape)) <= (361, 91)).all()
    return (
        placement._replace(unit=None)
        if fits_the_globe and max(placement.sides) <= _MOST_DEGREES
        else placement
    )
