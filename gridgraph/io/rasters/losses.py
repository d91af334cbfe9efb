"""Notice that GDAL has lost part of a file.

If a TIFF is cut short in its no-data value or its mask, GDAL reads on without them and rasterio only logs it.
Those cells would become free ground.
"""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from gridgraph.errors import InputError

_LOSS = re.compile("IO error|Failed to read directory")  # In libtiff's words.
_messages: ContextVar[list[str] | None] = ContextVar("messages", default=None)


@contextmanager
def refusing_losses() -> Iterator[None]:
    _listen_to_gdal()
    messages: list[str] = []
    token = _messages.set(messages)
    try:
        yield
    finally:
        _messages.reset(token)
    if any(map(_LOSS.search, messages)):
        raise InputError("the raster is damaged or cut short: some of its tags cannot be read")


@cache
def _listen_to_gdal() -> None:
    """Hear every message, and pass on only those that the program's own logging asks for."""
    logger, parent = logging.getLogger("rasterio._env"), logging.getLogger("rasterio")
    own_level = logger.level

    def hear(record: logging.LogRecord) -> bool:
        if (messages := _messages.get()) is not None:
            messages.append(record.getMessage())
        return record.levelno >= (own_level or parent.getEffectiveLevel())

    logger.addFilter(hear)
    logger.setLevel(logging.DEBUG)
