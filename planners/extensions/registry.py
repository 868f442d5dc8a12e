"""The entry points of the installed packages. They are scanned only for a name that is not built
in, and a name is all that a file can give: never a module, and never code."""

import functools
import re
import sys
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from worlds.errors import InputError

KINDS = ("planner", "sampler", "cost", "gait", "repair")
MAX_QUOTED = 300  # characters of a name, or of an exception's message
_KIND_OF = {f"mannequin.{kind}s": kind for kind in KINDS}


@dataclass(frozen=True)
class Plugin:
    """An entry point of the group "mannequin.<kind>s". `target` is its "module:object"."""

    kind: str
    name: str
    distribution: str
    version: str
    target: str

    @property
    def module(self) -> str:
        return self.target.partition(":")[0].strip()

    def __str__(self) -> str:
        return f"the {self.kind} {self.name!r} of {self.distribution} {self.version}"


class Recorded(str):
    """A name that a result gives. What it names need not be installed until it is called.
    `plugin` is what it named when the result was made."""

    plugin: Plugin | None = None


def recorded(name: str, plugin: Plugin | None) -> Recorded:
    name = Recorded(name)
    name.plugin = plugin
    return name


def name_of(choice: object) -> str:
    """A name as it is. Code is never stored, so an object gives one that nothing can have."""
    if isinstance(choice, str):
        return str(choice)
    return f"<{str(getattr(choice, '__name__', type(choice).__name__)).strip('<>')}>"


def installed() -> tuple[Plugin, ...]:
    """Every plug-in, by kind and by name. None of them is imported."""
    from importlib.metadata import distributions

    packages: dict[str, set[Plugin]] = {}
    for package in distributions():
        # `entry_points()` would fail as a whole for any one package with damaged metadata.
        with suppress(TypeError, ValueError, OSError):
            if points := [point for point in package.entry_points if point.group in _KIND_OF]:
                name, version = package.metadata["Name"], str(package.version)
                plugins = {
                    Plugin(_KIND_OF[p.group], p.name.lower(), name, version, p.value)
                    for p in points
                }
                # Of two copies of a package, the first on the path is the one that is imported.
                packages.setdefault(re.sub(r"[-_.]+", "-", name).lower(), plugins)
    found = (plugin for plugins in packages.values() for plugin in plugins)
    return tuple(sorted(found, key=lambda p: (KINDS.index(p.kind), p.name, str(p), p.target)))


def find(kind: str, name: str, built_in: Collection[str] = (), key: str = "") -> Plugin:
    """The one plug-in of a name. The message for an unknown one lists the `built_in` names too,
    and calls the field `key`."""
    if name.lower() not in map(str.lower, built_in):
        with suppress(LookupError):
            return _only(kind, name.lower(), tuple(sys.path))
    if isinstance(name, Recorded):
        fix = f"install {name.plugin.distribution}" if name.plugin else "pass it again"
        raise InputError(
            f"the result was made with the {kind} {str(name)!r}, which is not here; {fix}, or "
            f"choose another {kind}"
        )
    names = dict.fromkeys([*built_in, *(p.name for p in installed() if p.kind == kind)])
    valid = f"use {', '.join(names)}" if names else "leave it out"
    raise InputError(
        f"{key or kind} is {name[:MAX_QUOTED]!r}; {valid}; or install a package that adds it to "
        f"mannequin.{kind}s"
    )


@functools.lru_cache(maxsize=64)
def _only(kind: str, name: str, _path: tuple[str, ...]) -> Plugin:
    """A failure is not kept, so a notebook sees a package that is installed after it."""
    found = [plugin for plugin in installed() if (plugin.kind, plugin.name) == (kind, name)]
    if len(found) > 1:
        rivals = " and ".join(f"{plugin.distribution} {plugin.version}" for plugin in found)
        raise InputError(
            f"the {kind} {name!r} is added by {rivals}; uninstall one, or rename its entry point"
        )
    return found[0]


def check_choice(kind: str, choice: Any, built_in: Collection[str]) -> None:
    """Refuse what is neither a function, nor a name that is built in or installed."""
    if isinstance(choice, str):
        if choice not in built_in and not isinstance(choice, Recorded):
            find(kind, choice, built_in)
    elif isinstance(choice, type) or not callable(choice):
        raise InputError(f"{kind} is {choice!r}; give a name, a function or a callable instance")
