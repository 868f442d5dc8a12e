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
from worlds.io.model import MAX_FILE_BYTES, SIMPLIFY, check_size, cut_short, damaged
from worlds.io.source import MEGABYTE, decode, naming, read_bytes
from worlds.io.spelling import as_on_disk
from worlds.wording import one_line

Entry = dict[str, Any]

MAX_UNPACKED_BYTES = 2 * MAX_FILE_BYTES  # of what is compressed, sparse, quantised or morphed

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_HEADER = struct.Struct("<4sII")
_CHUNK = struct.Struct("<I4s")


class Document:
    """A glTF file. Buffers are read when an accessor needs them, and images never are."""

    def __init__(self, content: bytes, path: Path) -> None:
        self._folder = path.parent
        self._buffers: dict[int, bytes] = {}
        self._arrays: dict[int, NDArray[Any]] = {}
        self._binary, self._spent = b"", 0
        if content.startswith(b"glTF"):
            chunks = _chunks(content)
            content, self._binary = chunks.get(b"JSON", b""), chunks.get(b"BIN\0", b"")
        text = decode(content).strip().rstrip("\0")
        if not text.startswith("{"):
            raise damaged("it starts with neither 'glTF' nor JSON, so it is not a glTF file")
        try:
            self.tree: Entry = json.loads(text, parse_float=_number)
        except json.JSONDecodeError as error:
            raise damaged(f"its JSON is truncated or malformed ({error})") from None
        except RecursionError:
            raise damaged("its JSON is nested hundreds of levels deep") from None
        version = str(self.tree.get("asset", {}).get("version", "2"))
        if version.partition(".")[0] != "2":
            raise InputError(f"is glTF version {version:.20}; export it as glTF 2")

    def item(self, kind: str, index: Any) -> Entry:
        """An entry of one of the file's lists, such as "nodes"."""
        items = self.tree.get(kind, [])
        if type(index) is not int or not 0 <= index < len(items):
            raise damaged(f"it refers to {kind}[{index!r:.20}], which does not exist")
        return items[index]

    def array(self, index: int, width: int) -> NDArray[Any]:
        """The values of an accessor, N×width."""
        accessor = self.item("accessors", index)
        if _WIDTHS[accessor["type"]] != width:
            raise damaged(f"accessors[{index}] has the wrong type, {accessor['type']}")
        if index not in self._arrays:
            self._arrays[index] = self._values(accessor, width)
        return self._arrays[index]

    def view(self, index: int) -> memoryview:
        """The bytes of a buffer view."""
        view = self.item("bufferViews", index)
        buffer = self._buffer(view["buffer"])
        start, length = view.get("byteOffset", 0), view["byteLength"]
        if min(start, length) < 0 or start + length > len(buffer):
            raise damaged(f"bufferViews[{index}] does not fit in its buffer")
        return memoryview(buffer)[start : start + length]

    def spend(self, size: int) -> None:
        """Count bytes that the file does not hold as they are: a few lines can ask for billions."""
        self._spent += size
        if self._spent > MAX_UNPACKED_BYTES:
            limit = f"{MAX_UNPACKED_BYTES / MEGABYTE:,g} MB"
            raise InputError(f"unpacks to more than the limit of {limit}; {SIMPLIFY}")

    def _values(self, accessor: Entry, width: int) -> NDArray[Any]:
        dtype, count = np.dtype(_COMPONENTS[accessor["componentType"]]), accessor["count"]
        check_size(vertices=count)
        if "bufferView" in accessor:
            values = self._rows(accessor, dtype, count, width)
        else:
            values = np.broadcast_to(dtype.type(0), (count, width))
        if accessor.get("normalized"):
            self.spend(values.size * np.dtype(float).itemsize)
        if sparse := accessor.get("sparse"):
            row_type = np.dtype(_COMPONENTS[sparse["indices"]["componentType"]])
            rows = self._rows(sparse["indices"], row_type, sparse["count"], 1)[:, 0]
            self.spend(values.nbytes)
            values = values.copy()
            values[rows] = self._rows(sparse["values"], dtype, sparse["count"], width)
        return unpacked(values, accessor)

    def _rows(self, user: Entry, dtype: np.dtype, count: int, width: int) -> NDArray[Any]:
        index, offset, row = user["bufferView"], user.get("byteOffset", 0), dtype.itemsize * width
        content, stride = self.view(index), self.item("bufferViews", index).get("byteStride") or row
        if min(offset, stride - row) < 0 or offset + stride * (count - 1) + row > len(content):
            raise damaged(f"an accessor reads past the end of bufferViews[{index}]")
        return np.ndarray((count, width), dtype, content, offset, (stride, dtype.itemsize))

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
        if uri[:5].lower() == "data:":
            return base64.b64decode(uri.partition(",")[2])
        relative = unquote(uri).replace("\\", "/")
        if urlsplit(relative).scheme or relative.startswith("/"):
            raise InputError(
                f"keeps a buffer at {uri[:200]!r}, which is not fetched; "
                "put the buffer beside the file and give its relative path, or export a GLB"
            )
        with naming(f"its buffer {one_line(relative, 200)}"):
            return read_bytes(as_on_disk(self._folder / relative), MAX_FILE_BYTES)


def unpacked(values: NDArray[Any], accessor: Entry) -> NDArray[Any]:
    """The fractions that an accessor's integers stand for, if it says that they do."""
    kind = np.dtype(_COMPONENTS[accessor["componentType"]])  # Draco may hold them as floats
    if accessor.get("normalized") and kind.kind != "f":
        return np.maximum(values / np.iinfo(kind).max, -1.0)
    return values


def _number(word: str) -> float:
    """glTF lets a count or an index be written as 8.0."""
    number = float(word)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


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
