"""Messages as bytes. page/wire.js is the other end.

A message is the length of its JSON in four bytes, the JSON, and then the bytes of its arrays. In the
JSON, an array is {"$array": [type, where its bytes begin, how many there are]}.

>>> unpack(pack({"id": 1, "cells": np.array([3, 4], np.uint16)}))
{'id': 1, 'cells': array([3, 4], dtype=uint16)}
"""

import json
from typing import Any

import numpy as np

from gridgraph._util.arrays import AnyArray
from gridgraph.errors import InputError
from gridgraph.io.documents import ARRAY_TYPES

Message = dict[str, Any]

MAX_REQUEST_BYTES = 256 * 2**20
MAX_PIECE_BYTES = 5 * 2**20  # The page sends a larger request in pieces, since Jupyter passes on only 10 MB.
_TYPES = {name: np.dtype(name).newbyteorder("<") for name in ARRAY_TYPES}


def pack(message: Message) -> bytes:
    parts: list[bytes] = []

    def set_aside(array: AnyArray) -> Message:
        offset = sum(map(len, parts))
        parts.append(array.astype(_TYPES[array.dtype.name], copy=False).tobytes())
        return {"$array": [array.dtype.name, offset, array.nbytes]}

    text = json.dumps(message, default=set_aside, allow_nan=False).encode()
    return b"".join([len(text).to_bytes(4, "little"), text, *parts])


def unpack(data: bytes) -> Message:
    text_end = 4 + int.from_bytes(data[:4], "little")
    arrays = memoryview(data)[text_end:]

    def put_back(value: Message) -> Any:
        if "$array" not in value:
            return value
        name, offset, size = value["$array"]
        return np.frombuffer(arrays[offset : offset + size], _TYPES[name])

    try:
        message = json.loads(data[4:text_end], object_hook=put_back)
    except (ValueError, TypeError, KeyError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise InputError("that is not a message of the explorer")
    return message
