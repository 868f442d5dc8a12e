"""Packages of plug-ins in a temporary folder: those of docs/plugins.md, and any other."""

import importlib
import sys
import tomllib
from contextlib import contextmanager

import pytest

from tests.manual.pages import blocks

PAGE = "docs/plugins.md"  # Its first blocks are the tutorial's, and the rest make `extras`.


def write_package(folder, name, source, entry_points, version="1.0"):
    """As an installer leaves it. `entry_points` has the names and targets of each group."""
    (folder / f"{name}.py").write_text(source, encoding="utf-8")
    (info := folder / f"{name}-{version}.dist-info").mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
    groups = (
        f"[{group}]\n" + "".join(f"{key} = {target}\n" for key, target in points.items())
        for group, points in entry_points.items()
    )
    (info / "entry_points.txt").write_text("".join(groups))
    importlib.invalidate_caches()


def write_examples(folder, version="1.0"):
    sources = blocks(PAGE, "python")
    packages = {"two_trees": sources[0], "extras": "\n\n".join(sources[1:])}
    for (name, source), project in zip(packages.items(), blocks(PAGE, "toml"), strict=True):
        entry_points = tomllib.loads(project)["project"]["entry-points"]
        write_package(folder, name, source, entry_points, version)
    return folder


@contextmanager
def on_the_path(folder):
    """Its packages are installed for this process and its children, and leave no trace."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        patch.setenv("PYTHONPATH", str(folder), prepend=":")
        try:
            yield folder
        finally:
            for module in folder.glob("*.py"):
                sys.modules.pop(module.stem, None)
