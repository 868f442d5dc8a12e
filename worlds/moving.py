"""What moves in a world: timetables, and the solids that keep to them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from worlds.arrays import Floats
from worlds.bounded import bounded_array
from worlds.errors import InputError, check_kind
from worlds.world import World

MAX_KEYS = 10_000


@dataclass(frozen=True, eq=False, init=False)
class Timetable:
    """`keys` is N×5: the time, x, y, z and the heading in degrees, which is not wrapped, so 0 to
    360 is one turn. Between two keys all four change evenly, and beyond the ends they stay. One
    that should `repeat` begins again after its last key, which must be where the first is."""

    keys: Floats
    repeat: bool

    def __init__(self, keys: ArrayLike, repeat: bool = False) -> None:
        rows = bounded_array(keys)
        if rows.shape[1:] != (5,) or not len(rows):
            raise InputError("keys must be rows of five finite numbers: time, x, y, z and heading")
        if len(rows) > MAX_KEYS:
            raise InputError(f"there are {len(rows)} keys, over the limit of {MAX_KEYS}")
        if (early := np.diff(rows[:, 0]) <= 0).any():
            raise InputError(f"key {early.argmax() + 2} is not later than the one before it")
        change = rows[-1] - rows[0]
        if repeat and (np.abs([*change[1:4], (change[4] + 180.0) % 360.0 - 180.0]) > 1e-9).any():
            raise InputError("to repeat, the last key must have the place and heading of the first")
        object.__setattr__(self, "keys", rows)
        object.__setattr__(self, "repeat", bool(repeat) and len(rows) > 1)

    def at(self, times: ArrayLike) -> Floats:
        """…×4: x, y, z and the unwrapped heading in radians."""
        keys, laps, when = self.keys, np.zeros(()), np.asarray(times, dtype=np.float64)
        if self.repeat:
            laps, into = np.divmod(np.maximum(when - keys[0, 0], 0.0), keys[-1, 0] - keys[0, 0])
            when = keys[0, 0] + into
        x, y, z, heading = (np.interp(when, keys[:, 0], column) for column in keys.T[1:])
        return np.stack([x, y, z, np.radians(heading + laps * (keys[-1, 4] - keys[0, 4]))], axis=-1)


@dataclass(frozen=True, eq=False)
class Mover:
    """A cart, a crane's hook or a door. `world` is its shape in its own frame, whose origin keeps
    to the timetable and which turns about z. It stops for nobody, and nobody stands on it."""

    name: str
    world: World
    timetable: Timetable

    def __post_init__(self) -> None:
        check_kind("world", self.world, World)
        check_kind("timetable", self.timetable, Timetable)
        self.world._check_bounds()

    def local(self, times: ArrayLike, points: Floats) -> Floats:
        """N×K×3 points of the world in its own frame, as it is at each of N times."""
        poses = self.timetable.at(times)[:, None]
        moved = points - poses[..., :3]
        turned = (moved[..., 0] + 1j * moved[..., 1]) * np.exp(-1j * poses[..., 3])
        return np.stack([turned.real, turned.imag, moved[..., 2]], axis=-1)
