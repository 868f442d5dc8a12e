"""Where a URDF file's mesh is, however its package is laid out. No ROS needs to be installed."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from worlds.errors import InputError
from worlds.io.spelling import as_on_disk

# The variables that list folders of packages, for ROS 1, ROS 2 and Gazebo.
SEARCH_PATHS = (
    "ROS_PACKAGE_PATH",
    "AMENT_PREFIX_PATH",
    "GAZEBO_MODEL_PATH",
    "GZ_SIM_RESOURCE_PATH",
)
LEVELS = 6  # folders above the file in which its package, or a neighbouring one, is sought

_SCHEME = re.compile(r"([A-Za-z][\w+.-]+)://(.*)", re.DOTALL)


def located(name: str, folder: Path) -> Path:
    """The file that a <mesh filename> means, for a URDF file in `folder`."""
    scheme, path = "", name.replace("\\", "/")
    if found := _SCHEME.fullmatch(path):
        scheme, path = found[1].lower(), found[2]
    if scheme not in ("", "file", "package", "model"):
        raise InputError("is a URL, which is not fetched; save it beside the file, and name that")
    if path.lower().endswith(".urdf"):
        raise InputError("is itself URDF; name a mesh file")
    above = [folder, *Path(os.path.realpath(folder)).parents][:LEVELS]
    for spelling in dict.fromkeys((path, unquote(path))):
        if scheme in ("package", "model"):
            places = list(_in_packages(spelling.lstrip("/"), above))
        else:  # Exporters also write paths from the package's root, one folder up.
            places = [base / re.sub(r"^/(?=[A-Za-z]:)", "", spelling) for base in above[:2]]
        if place := next(filter(None, map(_existing, places)), None):
            return place
    if scheme in ("package", "model"):
        raise InputError(
            f"is not found; put the package {path.partition('/')[0]!r} beside this file's, "
            f"or its parent folder in {SEARCH_PATHS[0]}"
        )
    raise InputError("is not found; check the path, which is relative to the URDF file")


def _in_packages(path: str, above: list[Path]) -> Iterator[Path]:
    package, _, inside = path.partition("/")
    manifests = {base: _package_name(base) for base in above}
    yield from (base / inside for base, name in manifests.items() if name == package)
    yield from (base / path for base in above)
    # A workspace holds repositories, and each of those holds packages.
    for base in (base for base in above if base.name == "src"):
        yield from (repository / path for repository in sorted(base.glob("*/")))
    for variable in SEARCH_PATHS:
        for root in map(Path, filter(None, os.environ.get(variable, "").split(os.pathsep))):
            yield from (root / path, root / "share" / path)
            if root.name == package:
                yield root / inside
    # A download is often renamed, as "arm-main", or has lost its manifest. Another package's
    # mesh of the same name must not stand in for the missing one.
    if not any(manifests.values()):
        yield from (base / inside for base in above[:3])


def _package_name(folder: Path) -> str | None:
    try:
        manifest = folder / "package.xml"
        text = manifest.read_text("utf-8", "replace") if manifest.is_file() else ""
    except (OSError, ValueError):
        return None
    found = re.search(r"<name>\s*([^<\s]+)", text)
    return found[1] if found else None


def _existing(path: Path) -> Path | None:
    return found if os.path.isfile(found := as_on_disk(path)) else None  # noqa: PTH113
