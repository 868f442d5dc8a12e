"""Plain values and arrays as the bytes that a page unpacks (web/unpack.js).

Deflated: the length of a JSON text, the text, and the arrays that it points to.
"""

import json
import struct
import zlib
from typing import Any

import numpy as np

Document = dict[str, Any]

ALIGNMENT = 4  # bytes, which a typed array of 32 bits needs
_NARROWED = {"float64": "<f4", "int64": "<u4", "bool": "u1"}


def packed(document: Document) -> bytes:
    """Arrays lose their shape, and 64 bits become 32: so take a far origin off them first."""
    body = bytearray()

    def point_to(value: np.ndarray | np.generic) -> Any:
        if not value.ndim:
            return value.item()
        array = np.asarray(value, dtype=_NARROWED.get(value.dtype.name))
        pointer = {"$array": array.dtype.name, "offset": len(body), "length": array.size}
        body.extend(array.tobytes() + bytes(-array.nbytes % ALIGNMENT))
        return pointer

    text = json.dumps(document, default=point_to, allow_nan=False).encode()
    text += b" " * (-len(text) % ALIGNMENT)
    return zlib.compress(struct.pack("<I", len(text)) + text + body, 1)
