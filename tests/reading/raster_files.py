"""Rasters as GDAL writes them."""

import warnings

import numpy as np
import rasterio

UTM = {"crs": "EPSG:32633", "transform": rasterio.Affine(30, 0, 500_000, 0, -30, 4_100_000)}


def write(path, values, mask=None, internal=True, scale=1, offset=0, overviews=(), tags=None, **profile):
    """`values` is by [row, col] or [band, row, col], `mask` is true where there is data."""
    bands = np.asarray(values).reshape(-1, *np.shape(values)[-2:])
    count, height, width = bands.shape
    profile = {"driver": "GTiff", "count": count, "height": height, "width": width, **profile}
    with (
        warnings.catch_warnings(action="ignore"),
        rasterio.Env(GDAL_TIFF_INTERNAL_MASK=internal),
        rasterio.open(path, "w", dtype=bands.dtype, **profile) as dataset,
    ):
        if (scale, offset) != (1, 0):
            dataset.scales, dataset.offsets = [scale], [offset]
        for domain, items in (tags or {}).items():
            dataset.update_tags(ns=domain, **items)
        dataset.write(bands)
        if mask is not None:
            dataset.write_mask(np.asarray(mask))
        if overviews:
            dataset.build_overviews(overviews)
    return path


def tiff(values, **options):
    with rasterio.MemoryFile() as file:
        write(file.name, values, **options)
        return file.read()
