"""The stored fixtures that are read back, and copies of them to work on."""

import shutil
from pathlib import Path

from tests.stored.uses import STORED

# Those that are read back.
VERSIONED = sorted(
    path.relative_to(STORED).as_posix()
    for path in STORED.rglob("*")
    if path.suffix in (".json", ".jsonl", ".npz", ".toml") and path.name != "route-cost.npz"
)


def copied(name, tmp_path):
    copy = shutil.copytree if (STORED / name).is_dir() else shutil.copy
    return Path(copy(STORED / name, tmp_path / name))
