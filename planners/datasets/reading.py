"""A dataset's folder as a sequence of samples. Reading its arrays loads no kernel."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from numpy.typing import NDArray

from planners.datasets.recipes import SPLITS
from planners.storage.names import MOTION_FILE, TASK_FILE
from planners.storage.stored import check_version, json_in, json_value, reading
from worlds.errors import InputError
from worlds.io.archive import unpack
from worlds.io.folders import held
from worlds.io.source import MEGABYTE, decode, read_bytes

if TYPE_CHECKING:
    from planners.results import Result

VERSION = 1
FORMAT = "mannequin-planner dataset"
INDEX_FILE, SAMPLES, FRAMES_FILE = "index.json", "samples", "frames.npz"
MAX_INDEX_BYTES = 1000 * MEGABYTE
ID = re.compile(r"[0-9]{6}")
AGAIN = "run `mannequin dataset`"  # and "again", in an error


@dataclass(frozen=True)
class Sample:
    """One verified motion. `facts` is its row of the index. Each method reads from `folder`."""

    id: str
    split: str
    folder: Path
    facts: Mapping[str, Any]

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Those of motion.npz and frames.npz together."""
        with held(self.folder):
            return self._read(MOTION_FILE) | self._read(FRAMES_FILE)

    def scene(self) -> dict[str, Any]:
        """The triangles of the world and of any load, as in task.npz, and the `part_names`."""
        with held(self.folder):
            stored = self._read(TASK_FILE)
        with reading(self.folder / TASK_FILE, AGAIN):
            names = json_in(stored, "description")["part_names"]
        meshes = {n: a for n, a in stored.items() if n.startswith(("world_", "load_", "part_"))}
        return meshes | {"part_names": names}

    def result(self) -> "Result":
        """With its task and its motion, for `verify`, `export` and `strain_of`."""
        from planners.folders.plans import load_result

        return load_result(self.folder)

    def _read(self, name: str) -> dict[str, NDArray[Any]]:
        arrays = unpack(self.folder / name)
        with reading(self.folder / name, AGAIN):
            check_version(arrays.pop("version").item())
        return arrays


@dataclass(frozen=True, repr=False)
class Dataset(Sequence[Sample]):
    """`about` is the whole of index.json, with the recipe, the versions and the failures."""

    samples: tuple[Sample, ...]
    about: Mapping[str, Any]

    def split(self, name: str) -> "Dataset":
        """The samples of "train", "validation" or "test"."""
        if name not in SPLITS:
            raise InputError(f"split is {name!r}; use {', '.join(SPLITS)}")
        return replace(self, samples=tuple(s for s in self.samples if s.split == name))

    @overload
    def __getitem__(self, place: int) -> Sample: ...
    @overload
    def __getitem__(self, place: slice) -> Sequence[Sample]: ...
    def __getitem__(self, place: int | slice) -> Sample | Sequence[Sample]:
        return self.samples[place]

    def __len__(self) -> int:
        return len(self.samples)

    def __repr__(self) -> str:
        return f"<Dataset of {len(self):,} samples>"


def read_dataset(folder: str | Path) -> Dataset:
    """Read the index of a folder that `mannequin dataset` wrote. The arrays are read on demand."""
    folder = Path(folder)
    with held(folder):
        index = index_in(folder)
    with reading(folder / INDEX_FILE, AGAIN):
        if not index["finished"]:
            raise InputError("is unfinished; run the same `mannequin dataset` again, to resume")
        samples = []
        for row in index["samples"]:
            if not ID.fullmatch(row["id"]) or row["split"] not in SPLITS:
                raise ValueError(f"a sample is {row['id']!r:.60}, in {row['split']!r:.60}")
            samples.append(Sample(row["id"], row["split"], folder / SAMPLES / row["id"], row))
    return Dataset(tuple(samples), index)


def index_in(folder: Path) -> dict[str, Any]:
    if not (folder / INDEX_FILE).is_file():
        raise InputError(f"{folder}: has no {INDEX_FILE}; give a folder of `mannequin dataset`")
    with reading(folder / INDEX_FILE, AGAIN):
        index = json_value(decode(read_bytes(folder / INDEX_FILE, MAX_INDEX_BYTES)))
        if not isinstance(index, dict) or index.get("format") != FORMAT:
            raise InputError("is not the index of a dataset; choose another folder")
        check_version(index["version"])
    return index
