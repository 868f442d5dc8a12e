"""Another library's collision checker in place of our kernels, to compare the two fairly."""

import ctypes
from dataclasses import dataclass, field, fields
from typing import Any, Protocol

import numpy as np

from worlds._kernels.foreign import BOX, CAPSULE
from worlds.arrays import Floats
from worlds.world import World

_CHECK = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.POINTER(ctypes.c_double))


class Checker(Protocol):
    """Each query gives the number of a face of the world that the shape touches, or -1."""

    def box(self, centre: Floats, rotation: Floats, half: Floats) -> int:
        """A box with half sides `half`; `rotation` is R_world_box."""

    def capsule(self, p: Floats, q: Floats, radius: float) -> int:
        """A capsule from p to q."""

    def cylinder(self, x: float, y: float, bottom: float, top: float, radius: float) -> int:
        """An upright cylinder."""

    def nearest(
        self, x: float, y: float, bottom: float, top: float, limit: float, enough: float
    ) -> tuple[float, int]:
        """The horizontal distance to the geometry between two heights, up to `limit`, and that
        face. Any face within `enough` will do."""


class _Bridge:
    """A checker as a C function. No exception can cross a kernel, so the first one is kept, and
    from then on everything is in collision."""

    def __init__(self, checker: Checker) -> None:
        self.checker = checker
        self.error: BaseException | None = None
        self._function = _CHECK(self._check)
        self.address = ctypes.cast(self._function, ctypes.c_void_p).value or 0

    def _check(self, kind: int, values: Any) -> int:
        if self.error is None:
            try:
                return int(self._answer(kind, values))
            except BaseException as error:
                self.error = error
        values[0] = 0.0
        return 0

    def _answer(self, kind: int, values: Any) -> int:
        if kind == BOX:
            rows = np.array(values[:15]).reshape(5, 3)
            return self.checker.box(rows[0], rows[1:4].T, rows[4])
        if kind == CAPSULE:
            return self.checker.capsule(np.array(values[:3]), np.array(values[3:6]), values[6])
        x, y, bottom, top, limit, enough = values[:6]
        if enough >= limit:
            values[0] = limit
            return self.checker.cylinder(x, y, bottom, top, limit)
        values[0], face = self.checker.nearest(x, y, bottom, top, limit, enough)
        return face


@dataclass(frozen=True, eq=False)
class _CheckedWorld(World):
    bridge: _Bridge = field(kw_only=True)


def with_checker(world: World, checker: Checker) -> World:
    """The same world, with nothing cached, whose box, capsule, cylinder and clearance queries go
    to `checker`. The height of the ground is still found by our kernels."""
    given = {f.name: getattr(world, f.name) for f in fields(World) if f.init}
    return _CheckedWorld(**given, bridge=_Bridge(checker))


def raise_checker_error(world: World) -> None:
    """Raise whatever the world's checker has raised inside a kernel, if anything."""
    if isinstance(world, _CheckedWorld) and world.bridge.error is not None:
        raise world.bridge.error


def checker_address(world: World) -> int:
    """The address of the world's checker as a C function, or 0 if it has none."""
    return world.bridge.address if isinstance(world, _CheckedWorld) else 0
