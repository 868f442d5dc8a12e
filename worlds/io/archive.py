"""Named arrays as an npz file: never pickled, and the same bytes for the same arrays."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from worlds.errors import InputError
from worlds.io.source import MEGABYTE, naming, read_bytes

MAX_ARCHIVE_BYTES = 1000 * MEGABYTE  # packed or unpacked


def pack(arrays: Mapping[str, ArrayLike], compress: bool = False) -> bytes:
    """The content of an npz file that holds `arrays`."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in sorted(arrays):
            # A bare ZipInfo has a fixed date, where a plain name would get the time of writing.
            entry = zipfile.ZipInfo(f"{name}.npy")
            entry.compress_type = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
            with archive.open(entry, "w") as member:
                array = np.asarray(arrays[name], order="C")
                np.lib.format.write_array(member, array, allow_pickle=False)
    return content.getvalue()


def unpack(path: str | Path) -> dict[str, NDArray[Any]]:
    """The arrays of an npz file."""
    with naming(path):
        content = read_bytes(Path(path), MAX_ARCHIVE_BYTES)
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                return _arrays(archive)
        except InputError:
            raise
        # zipfile, its decompressors and numpy's header parser share no kind of exception.
        except Exception as error:
            raise InputError(
                f"is damaged, or is not an npz file of plain arrays ({error}); write it again"
            ) from error


def _arrays(archive: zipfile.ZipFile) -> dict[str, NDArray[Any]]:
    if sum(entry.file_size for entry in archive.infolist()) > MAX_ARCHIVE_BYTES:
        raise InputError(f"unpacks to more than the limit of {MAX_ARCHIVE_BYTES // MEGABYTE} MB")
    arrays = {}
    for entry in archive.infolist():
        # numpy writes no other kind, and zipfile would unpack one with no bound on its size.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(f"{entry.filename} is compressed by another method than deflate")
        with archive.open(entry) as member:
            array = np.lib.format.read_array(member, allow_pickle=False)
            # The checksum is compared only at a member's end.
            if member.read(1) or array.size > entry.file_size:
                raise ValueError(f"{entry.filename} does not have the size in its header")
        arrays[entry.filename.removesuffix(".npy")] = array
    return arrays
