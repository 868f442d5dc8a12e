"""Loading and calling other people's code, so that whatever goes wrong names it."""

import os
import reprlib
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from planners.extensions.overruns import Overrun, stoppable, stopping
from planners.extensions.registry import MAX_QUOTED, Plugin, find, name_of
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.world import World

IMPORT_LIMIT = 120.0  # s
_WORLD_ARRAYS = ("vertices", "faces", "part_of_face", "part_colors")
_OURS = tuple(
    f"{Path(__file__).parents[2] / package}{os.sep}"
    for package in ("worlds", "mannequin", "planners")
)


class PluginError(InputError):
    """Its message names the plug-in at fault."""


class OutOfTime(TimeoutError):
    """A plug-in was stopped, because its time was up."""


@dataclass(frozen=True, eq=False)
class Loaded:
    """A plug-in's object, and its `title` in messages."""

    title: str
    target: Any

    def error(self, what: str) -> PluginError:
        return PluginError(f"{self.title} {what}")

    @contextmanager
    def blamed(self, what: str = "raised") -> Iterator[None]:
        """Even our own exceptions are blamed on it, so it cannot claim a proof or a blocked end."""
        try:
            with stoppable():
                yield
        except (OutOfTime, PluginError):
            raise
        except (Exception, SystemExit, Overrun) as error:
            # From inside a kernel, the alarm's exception comes wrapped in another.
            if (overrun := _overrun_in(error)) is not None:
                stopped = f"{self.title} ran past its time, and was stopped{_place(overrun)}"
                raise OutOfTime(stopped) from None
            raise self.error(f"{what} {_described(error)}") from error

    def numbers(self, value: object, what: str, *shape: int | None) -> Floats:
        """A copy of what it gave, if that is finite and of this shape. None is any length."""
        wanted = "×".join("N" if size is None else str(size) for size in shape) or "one"
        try:
            array = np.array(value)
        except Exception:  # Any object may be here, with any conversion of its own.
            array = np.array(None)
        if array.dtype.kind not in "biuf":
            raise self.error(f"gave {reprlib.repr(value)} as {what}; give {wanted} numbers")
        if array.ndim != len(shape) or any(
            size not in (None, length) for size, length in zip(shape, array.shape, strict=True)
        ):
            found = "×".join(map(str, array.shape)) or "one"
            raise self.error(f"gave {found} numbers as {what}; give {wanted}")
        if not np.isfinite(array).all():
            raise self.error(f"gave NaN or infinity in {what}; give finite numbers")
        return np.asarray(array, dtype=np.float64, order="C")


def imported(plugin: Plugin) -> Loaded:
    """Import a plug-in, and check that it is of its kind."""
    from importlib.metadata import EntryPoint

    loaded = Loaded(str(plugin), None)
    if not EntryPoint.pattern.match(plugin.target):
        raise loaded.error(f'has the entry point {plugin.target!r}; write it as "module:object"')
    deadline = time.monotonic() + IMPORT_LIMIT
    try:
        with stopping(lambda: deadline), loaded.blamed("cannot be imported:"):
            target = EntryPoint(plugin.name, plugin.target, plugin.kind).load()
            if plugin.kind == "gait":
                sound, wanted = hasattr(target, "walk") and hasattr(target, "sway"), "a Gait"
            else:
                sound, wanted = callable(target), "a function"
    except OutOfTime as stop:
        raise PluginError(f"{stop}; importing may take up to {IMPORT_LIMIT:g} s") from None
    if isinstance(target, type) or not sound:
        found = "a class" if isinstance(target, type) else f"of type {type(target).__name__}"
        wanted += ", such as an instance of it" * isinstance(target, type)
        raise loaded.error(f"is {found}; point its entry point, {plugin.target}, at {wanted}")
    return Loaded(loaded.title, target)


def load(kind: str, choice: str | Callable[..., Any]) -> Loaded:
    """The plug-in of a name, or an object that was passed in its place."""
    if isinstance(choice, str):
        return imported(find(kind, choice))
    return Loaded(f"the {kind} {name_of(choice)!r}", choice)


def read_only(array: Floats) -> Floats:
    """A copy to hand out."""
    array = array.copy()
    array.flags.writeable = False
    return array


def lent(world: World) -> World:
    """A copy to hand out, so that nothing done to it reaches the verifier. It shares what has been
    derived from the world so far, and is made once."""

    def copy() -> World:
        arrays = {k: v.copy() for k, v in vars(world).items() if k in _WORLD_ARRAYS}
        other = replace(world, **arrays)
        other._derived.update(world._derived)
        return other

    return world._derive("lent to plug-ins", copy)


def _overrun_in(error: BaseException | None) -> Overrun | None:
    while error is not None and not isinstance(error, Overrun):
        error = error.__cause__ or error.__context__
    return error


def _described(error: BaseException) -> str:
    message = " ".join(str(error).split())[:MAX_QUOTED]
    return f"{type(error).__name__}{': ' * bool(message)}{message}{_place(error)}"


def _place(error: BaseException) -> str:
    """The last line of the plug-in's own that ran, since the command shows no traceback."""
    theirs = [
        (path, frame.lineno)
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith((*_OURS, "<"))
        and (path := Path(frame.filename)).name != "contextlib.py"
        and "importlib" not in path.parts
    ]
    # What it called in other libraries lies in other folders.
    own = [f" ({path.name}, line {n})" for path, n in theirs if path.parent == theirs[0][0].parent]
    return own[-1] if own else ""
