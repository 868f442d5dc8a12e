"""The container of a glTF 2 or GLB file: its JSON, and the arrays behind its accessors."""

import base64
import json
import struct
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import numpy as np
from numpy.typing import NDArray

from worlds.errors import InputError
from worlds.io.model import MAX_FILE_BYTES, check_size, cut_short, damaged
from worlds.io.source import decode, naming, read_bytes

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_HEADER = struct.Struct("<4sII")
_CHUNK = struct.Struct("<I4s")


class Document:
    """A glTF file. Buffers are read when an accessor needs them, and images never are."""

    def __init__(self, content: bytes, path: Path) -> None:
        self._folder = path.parent
        self._buffers: dict[int, bytes] = {}
        self._binary = b""
        if content.startswith(b"glTF"):
            chunks = _chunks(content)
            content, self._binary = chunks.get(b"JSON", b""), chunks.get(b"BIN\0", b"")
        text = decode(content).strip().rstrip("\0")
        if not text.startswith("{"):
            raise damaged("it starts with neither 'glTF' nor JSON, so it is not a glTF file")
        try:
            self.tree: dict[str, Any] = json.loads(text)
        except json.JSONDecodeError as error:
            raise damaged(f"its JSON is truncated or malformed ({error})") from None
        version = str(self.tree.get("asset", {}).get("version", "2"))
        if version.partition(".")[0] != "2":
            raise InputError(f"is glTF version {version}; export it as glTF 2")

    def item(self, kind: str, index: Any) -> dict[str, Any]:
        """An entry of one of the file's lists, such as "nodes"."""
        items = self.tree.get(kind, [])
        if type(index) is not int or not 0 <= index < len(items):
            raise damaged(f"it refers to {kind}[{index}], which does not exist")
        return items[index]

    def array(self, index: int, width: int) -> NDArray[Any]:
        """The values of an accessor, N×width."""
        accessor = self.item("accessors", index)
        if _WIDTHS[accessor["type"]] != width:
            raise damaged(f"accessors[{index}] has the wrong type, {accessor['type']}")
        dtype, count = np.dtype(_COMPONENTS[accessor["componentType"]]), accessor["count"]
        check_size(vertices=count)
        if "bufferView" in accessor:
            values = self._view(accessor, dtype, count, width)
        else:
            values = np.zeros((count, width), dtype)
        if sparse := accessor.get("sparse"):
            row_type = np.dtype(_COMPONENTS[sparse["indices"]["componentType"]])
            rows = self._view(sparse["indices"], row_type, sparse["count"], 1)[:, 0]
            values = values.copy()
            values[rows] = self._view(sparse["values"], dtype, sparse["count"], width)
        if accessor.get("normalized") and dtype.kind != "f":
            return np.maximum(values / np.iinfo(dtype).max, -1.0)
        return values

    def _view(self, user: dict[str, Any], dtype: np.dtype, count: int, width: int) -> NDArray[Any]:
        view = self.item("bufferViews", user["bufferView"])
        buffer = self._buffer(view["buffer"])
        row = dtype.itemsize * width
        start, offset = view.get("byteOffset", 0), user.get("byteOffset", 0)
        stride = view.get("byteStride") or row
        if min(start, offset, stride - row) < 0 or start + view["byteLength"] > len(buffer):
            raise damaged(f"bufferViews[{user['bufferView']}] does not fit in its buffer")
        if offset + stride * (count - 1) + row > view["byteLength"]:
            raise damaged(f"an accessor reads past the end of bufferViews[{user['bufferView']}]")
        return np.ndarray((count, width), dtype, buffer, start + offset, (stride, dtype.itemsize))

    def _buffer(self, index: int) -> bytes:
        if index not in self._buffers:
            entry = self.item("buffers", index)
            content = self._fetch(entry["uri"]) if "uri" in entry else self._binary
            if len(content) < entry["byteLength"]:
                raise cut_short(
                    f"buffers[{index}] has {len(content):,} of its {entry['byteLength']:,} bytes"
                )
            self._buffers[index] = content
            if sum(map(len, self._buffers.values())) > MAX_FILE_BYTES:
                raise InputError(f"has buffers past the limit of {MAX_FILE_BYTES:,} bytes in all")
        return self._buffers[index]

    def _fetch(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        relative = unquote(uri).replace("\\", "/")
        if urlsplit(relative).scheme or relative.startswith("/"):
            raise InputError(
                f"keeps a buffer at {uri!r}, which is not fetched; "
                "put the buffer beside the file and give its relative path, or export a GLB"
            )
        with naming(f"its buffer {relative}"):
            return read_bytes(self._folder / relative, MAX_FILE_BYTES)


def _chunks(content: bytes) -> dict[bytes, bytes]:
    if len(content) < _HEADER.size:
        raise cut_short("it ends inside its header")
    _, version, length = _HEADER.unpack_from(content)
    if version != 2:
        raise InputError(f"is GLB version {version}; export it as glTF 2")
    if length > len(content):
        raise cut_short(f"it has {len(content):,} of its {length:,} bytes")
    chunks: dict[bytes, bytes] = {}
    at = _HEADER.size
    while at + _CHUNK.size <= length and len(chunks) < 2:
        size, kind = _CHUNK.unpack_from(content, at)
        at += _CHUNK.size + size
        if at > length or not size:
            break
        chunks.setdefault(kind, content[at - size : at])
    return chunks
