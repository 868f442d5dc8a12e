"""The optional libraries, and what to type when one is missing."""

import importlib
import shlex
from contextlib import suppress
from importlib.util import find_spec
from types import ModuleType

from worlds.errors import InputError

EXTRAS = {
    "cascadio": "cad",
    "ifcopenshell": "cad",
    "distributed": "cluster",
    "pyproj": "geo",
    "rasterio": "geo",
}


def require(library: str, subject: str = "") -> None:
    """Refuse to go on without a library, which is not imported. `subject` is what needs it."""
    if find_spec(library) is None:
        raise InputError(f"{subject} needs {library}; {how_to_install(EXTRAS[library])}".lstrip())


def from_extra(module: str, subject: str = "") -> ModuleType:
    library = module.partition(".")[0]
    require(library, subject)
    try:
        return importlib.import_module(module)
    except ImportError as error:
        problem = f"{subject} needs {library}, which does not load ({error})".lstrip()
        raise InputError(f"{problem}; {how_to_install(EXTRAS[library])}") from error


def how_to_install(extra: str) -> str:
    """By its libraries' names, which serves a clone, a wheel and a git URL alike."""
    from importlib import metadata

    wanted = [library for library, its in EXTRAS.items() if its == extra]
    with suppress(metadata.PackageNotFoundError):
        lines = metadata.requires("mannequin-planner") or ()
        wanted = [line.partition(";")[0] for line in lines if f'extra == "{extra}"' in line]
    return f"install the extra `{extra}` with: pip install {shlex.join(wanted)}"
