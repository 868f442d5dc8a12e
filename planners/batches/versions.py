"""What code made a record, and on what machine."""

import functools
import hashlib
import os
import platform
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

DISTRIBUTION = "mannequin-planner"
PACKAGES = ("worlds", "mannequin", "planners")
LIBRARIES = ("numpy", "scipy", "numba", "llvmlite", "python-fcl", "ompl", "trimesh")  # that compute
SOURCE = " source"  # ends the name of a digest of code
CODE_SUFFIXES = (".py", ".so")
ABSENT = "absent"
DIGITS = 16  # of a digest


class Versions:
    """The versions as they were when each was first asked for."""

    def __init__(self) -> None:
        self._common = {
            DISTRIBUTION: _version(DISTRIBUTION),
            DISTRIBUTION + SOURCE: _digest(PACKAGES),
            "python": platform.python_version(),
        } | {name: _version(name) for name in LIBRARIES}
        self._digest = functools.cache(_digest)

    def of(self, function: str, plugins: Iterable[str]) -> dict[str, str]:
        """Those that a run of this function and these plug-ins depends on."""
        plugged = {_package(name) for name in plugins} - {*PACKAGES}
        versions = dict(self._common)
        for package in sorted((plugged | {_package(function)}) - {*PACKAGES}):
            if package in plugged:
                versions |= {name: _version(name) for name in _distributions().get(package, ())}
            versions[package + SOURCE] = self._digest((package,))
        return versions


def machine() -> dict[str, str]:
    processor = platform.machine()
    with suppress(OSError):
        if named := re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()):
            processor = named[1]
    system = f"{platform.system()} {platform.release()}"
    return {"host": platform.node(), "processor": processor, "system": system}


def _package(name: str) -> str:
    return re.split(r"[.:]", name)[0]


@functools.cache
def _distributions() -> dict[str, list[str]]:
    """An editable install lists no modules, so a plug-in's entry point has the last word."""
    from planners.extensions.registry import installed

    plugged = {_package(plugin.module): [plugin.distribution] for plugin in installed()}
    return {**metadata.packages_distributions(), **plugged}


@functools.cache
def _version(distribution: str) -> str:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return ABSENT


def _digest(packages: Iterable[str]) -> str:
    """Of the code alone, so that it is the same wherever a package is installed."""
    files = sorted(file for package in packages for file in _code_of(package))
    digest = hashlib.sha256()
    for name, path in files:
        with suppress(OSError):  # such as an editor's dangling link
            digest.update(os.fsencode(name) + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:DIGITS] if files else ABSENT


def _code_of(package: str) -> Iterator[tuple[str, Path]]:
    try:
        spec = find_spec(package)
    except (ImportError, ValueError):
        return
    if spec is None:
        return
    if spec.submodule_search_locations is None and spec.has_location and spec.origin:
        yield package, Path(spec.origin)
    for root in spec.submodule_search_locations or ():
        for folder, inner, names in os.walk(root):
            inner[:] = [name for name in inner if name.isidentifier() and name != "__pycache__"]
            for name in names:
                if name.endswith(CODE_SUFFIXES) and not name.startswith("."):
                    yield f"{package}{folder[len(root) :]}/{name}", Path(folder, name)
