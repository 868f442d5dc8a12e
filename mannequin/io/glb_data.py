"""The container of a GLB file that is being written: its JSON, and the arrays behind it."""

import json
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

VERTICES, INDICES = 34962, 34963  # what a graphics card uses an array for

_HEADER = struct.Struct("<4sII")
_COMPONENTS = {"|u1": 5121, "<u4": 5125, "<f4": 5126}
_TYPES = {(): "SCALAR", (3,): "VEC3", (4,): "VEC4", (4, 4): "MAT4"}


class Container:
    """Entries refer to each other by the indices that adding them returns."""

    def __init__(self, **tree: Any) -> None:
        self.tree = tree
        self._binary = bytearray()

    def add(self, kind: str, **entry: Any) -> int:
        """Append to one of the file's lists, such as "nodes"."""
        self.tree.setdefault(kind, []).append(entry)
        return len(self.tree[kind]) - 1

    def array(
        self,
        values: NDArray[Any],
        dtype: str = "<f4",
        target: int | None = None,
        bounded: bool = False,
    ) -> int:
        """Add an accessor, whose rows take a multiple of four bytes. Positions and times must be
        `bounded`."""
        stored = np.ascontiguousarray(values, dtype=dtype)
        use = {} if target is None else {"target": target}
        view = self.add(
            "bufferViews", buffer=0, byteOffset=len(self._binary), byteLength=stored.nbytes, **use
        )
        self._binary += stored.tobytes()
        rows = stored.reshape(len(stored), -1)
        bounds = {"min": rows.min(axis=0), "max": rows.max(axis=0)} if bounded else {}
        return self.add(
            "accessors",
            bufferView=view,
            componentType=_COMPONENTS[dtype],
            count=len(stored),
            type=_TYPES[stored.shape[1:]],
            **bounds,
        )

    def packed(self) -> bytes:
        tree = self.tree | {"buffers": [{"byteLength": len(self._binary)}]}
        text = json.dumps(
            tree, separators=(",", ":"), allow_nan=False, default=lambda array: array.tolist()
        ).encode()
        text += b" " * (-len(text) % 4)
        first = struct.pack("<I4s", len(text), b"JSON") + text
        second = struct.pack("<I4s", len(self._binary), b"BIN\0")
        size = _HEADER.size + len(first) + len(second) + len(self._binary)
        return b"".join([_HEADER.pack(b"glTF", 2, size), first, second, self._binary])
