"""A robot's map as ROS saves it: a YAML file that names an image and says how to read and place it."""

from __future__ import annotations

import math
import re
import stat
from pathlib import Path
from typing import Any

import numpy as np

from gridgraph._util.arrays import AnyArray
from gridgraph.errors import FileError, InputError, LimitError, brief, file_error
from gridgraph.grid import Grid, Walls
from gridgraph.io.files import read_bytes, reader_library
from gridgraph.io.images import is_image, read_picture
from gridgraph.io.placement import PlacedGrid, Placement
from gridgraph.io.rasters import read_raster
from gridgraph.io.rasters.pictures import picture_of
from gridgraph.io.rasters.tags import is_tiff

FREE, OCCUPIED, UNKNOWN = ".", "#", "?"
_MOST_CHARACTERS = 2**16  # The file is seven short lines.
_KEYS = ("image", "resolution", "origin", "negate", "occupied_thresh", "free_thresh")
_KEY = re.compile(rf"""(?m)(?:^|[{{,\r]) ?["']?({"|".join(_KEYS)})["']? *:""")
_MODES = ("trinary", "scale", "raw")
_TRUTHS = {"0": False, "false": False, "no": False, "1": True, "true": True, "yes": True}


class RosMap(PlacedGrid):
    """A robot's map. Row 0 is the top of the image, and y points up."""

    resolution: float  # The side of a cell, in metres.
    origin: tuple[float, float, float]  # x and y of the bottom-left corner, and the yaw in radians.
    image: Path

    _PLACE = ("placement", "resolution", "origin", "image")

    def _place(self, resolution: float, origin: tuple[float, ...], image: Path) -> None:
        x, y, yaw = origin
        cos, sin = resolution * math.cos(yaw), resolution * math.sin(yaw)
        placement = Placement((x, y), (cos, sin), (-sin, cos), from_bottom=True)
        vars(self).update(resolution=resolution, origin=origin, image=image, placement=placement)

    def __getstate__(self) -> tuple[Any, ...]:
        return Grid.__getstate__(self), self.resolution, self.origin, self.image

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        Grid.__setstate__(self, state[0])
        self._place(*state[1:])


def is_ros_yaml(text: str) -> bool:
    head = text[:_MOST_CHARACTERS]
    keys = set(_KEY.findall(head)) if ":" in head else set()
    return len(keys) > 1 and keys != {"resolution", "origin"}  # Those two could be notes above any map.


def read_ros_map(text: str, folder: Path | None, wall: Walls | None) -> RosMap:
    """The map that a YAML text describes. Its image is looked for from `folder`."""
    settings = _settings(text)
    resolution, free, occupied = (
        _number(settings[key], key) for key in ("resolution", "free_thresh", "occupied_thresh")
    )
    origin, mode = settings["origin"], str(settings.get("mode", "trinary")).lower()
    negate = _TRUTHS.get(str(settings["negate"]).lower())
    for is_valid, problem in (
        (resolution > 0, "resolution must be more than 0"),
        (0 <= free < occupied <= 1, "free_thresh must be less than occupied_thresh, and both from 0 to 1"),
        (isinstance(origin, list) and len(origin) == 3, "origin must be [x, y, yaw]"),
        (negate is not None, "negate must be 0 or 1"),
        (mode in _MODES, f"mode must be one of {', '.join(_MODES)}"),
    ):
        if not is_valid:
            raise InputError(f"in the ROS map's YAML, {problem}")
    pose = tuple(_number(value, "origin") for value in origin)
    image = _image_path(settings["image"], folder)
    if not (is_image(content := read_bytes(image)) or is_tiff(content)):
        raise InputError(f"the ROS map's image, {str(image)!r}, is not a PGM, a PNG or another picture")
    picture = picture_of(read_raster(content, None)) if is_tiff(content) else read_picture(content)
    occupancy = _occupancy(picture.pixels, mode, bool(negate))
    cells = np.full(occupancy.shape, UNKNOWN, "S1")
    cells[occupancy <= free], cells[occupancy >= occupied] = FREE, OCCUPIED
    walls = [OCCUPIED, UNKNOWN] if wall is None else wall
    grid = RosMap(cells, walls, data={"unknown": cells == UNKNOWN.encode()})
    grid._place(resolution, pose, image)
    return grid


def _settings(text: str) -> dict[str, Any]:
    """Each key's text, or list of texts. Only the syntax tree is made, so no tag or alias is expanded."""
    if len(text) > _MOST_CHARACTERS:
        raise LimitError(f"the ROS map's YAML is past the limit of {_MOST_CHARACTERS:,} characters")
    yaml = reader_library("yaml", "a ROS map")
    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        place = f" at line {mark.line + 1}: {problem}" if mark else ""
        raise InputError(f"the ROS map's YAML cannot be read{place}") from None

    def text_of(node: Any) -> str:
        return str(node.value) if isinstance(node, yaml.ScalarNode) else ""

    settings: dict[str, Any] = {}
    for key, node in root.value if isinstance(root, yaml.MappingNode) else ():
        if (name := text_of(key)) in settings:
            raise InputError(f"line {key.start_mark.line + 1} of the ROS map's YAML gives {name} again")
        if name in (*_KEYS, "mode"):
            is_list = isinstance(node, yaml.SequenceNode) and len(node.value) <= 3
            settings[name] = list(map(text_of, node.value)) if is_list else text_of(node)
    if missing := [key for key in _KEYS if key not in settings]:
        raise InputError(f"the ROS map's YAML has no {' and no '.join(missing)}")
    return settings


def _number(text: Any, key: str) -> float:
    try:
        if math.isfinite(number := float(text)):
            return number
    except (TypeError, ValueError):
        pass
    raise InputError(f"in the ROS map's YAML, {key} has {brief(text)} where a number belongs")


def _image_path(name: Any, folder: Path | None) -> Path:
    """The YAML may be a stranger's, so it cannot make us wait on a pipe or read a device."""
    if not isinstance(name, str) or not name or not name.isprintable():
        raise InputError("in the ROS map's YAML, image must be the name of a file")
    if folder is None and not Path(name).is_absolute():
        raise InputError(
            f"the ROS map's image, {brief(name)}, is beside its YAML file, so give that file's path"
        )
    path = ((folder or Path()) / name).absolute()
    try:
        status = path.stat()
    except OSError as error:
        raise file_error("read the ROS map's image", path, error) from None
    if not stat.S_ISREG(status.st_mode) or status.st_size == 0:
        raise FileError(f"the ROS map's image, {str(path)!r}, is empty or is not an ordinary file")
    return path


def _occupancy(pixels: AnyArray, mode: str, negate: bool) -> AnyArray:
    """From 0 for free to 1 for occupied, and NaN where the image does not say."""
    if pixels.dtype.kind == "f" or not 0 <= pixels.min() <= pixels.max() <= 65535:
        raise InputError("the ROS map's image must have pixels of 8 or 16 bits")
    grey = pixels[..., :3].mean(axis=2) if pixels.ndim == 3 else pixels / (1 if pixels.itemsize == 1 else 257)
    if mode == "raw":  # The grey value is a percentage.
        return np.where(grey <= 100, grey / 100, np.nan)
    occupancy: AnyArray = (grey if negate else 255 - grey) / 255
    if pixels.ndim == 3:
        occupancy[pixels[..., 3] < 255] = np.nan
    return occupancy
