"""Plain values and arrays as the bytes that a page unpacks (web/unpack.js).

Deflated: the length of a JSON text, the text, and the arrays that it points to.
"""

import json
import struct
import zlib
from collections.abc import Hashable, Iterable, Sequence, Sized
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


def starts_of(rows: Sequence[Sized]) -> np.ndarray:
    """Where each of some rows begins once they are joined, and where the last ends."""
    return np.cumsum([0, *map(len, rows)])


def coded(values: Iterable[Hashable]) -> Document:
    """Each distinct value once, and for each row which it is."""
    distinct: dict[Hashable, int] = {}
    codes = np.array([distinct.setdefault(value, len(distinct)) for value in values], np.int64)
    return {"values": list(distinct), "codes": codes}
