"""Everything that a viewer draws, worked out beforehand and moved to the origin."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from mannequin.load import Load
from mannequin.motion import Motion
from mannequin.view import camera, cutaway
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.world import Color, World

DISTANCE = 4.2  # m from the person to the camera
REACH = 6.0  # camera distances: how far from the walk the world is drawn
# The cuts to try: metres above the head, and what each adds to the camera's mean cost. The last
# is for low ceilings, and takes away much that is worth seeing.
CUTS = ((np.inf, 0.0), (0.6, 0.02), (0.1, 0.15))

SKIN: Color = (0.93, 0.73, 0.6)
TROUSERS: Color = (0.2, 0.27, 0.42)
SHOES: Color = (0.27, 0.18, 0.13)
SHIRTS: tuple[Color, ...] = (
    (0.9, 0.33, 0.27),
    (0.16, 0.62, 0.64),
    (0.95, 0.74, 0.24),
    (0.56, 0.42, 0.74),
    (0.42, 0.68, 0.34),
)
_CLOTHES = {
    **dict.fromkeys(("head", "neck", "forearm", "hand"), SKIN),
    **dict.fromkeys(("pelvis", "thigh", "shank"), TROUSERS),
    "foot": SHOES,
}


@dataclass(frozen=True, eq=False)
class Show:
    """F frames of C capsules, which are all the people's, and of a load of T triangles."""

    world: World
    time: Floats  # F
    capsules: Floats  # F×C×7
    capsule_colors: Floats  # C×3
    load_triangles: Floats  # T×3×3; T is 0 without a load
    T_world_load: Floats  # F×4×4
    targets: Floats  # F×3, where the camera looks
    views: Floats  # F×3: the camera's azimuth and elevation in degrees, and its distance


def prepare(
    world: World,
    motion: Motion,
    load: Load | None,
    azimuth: float | None = None,
    elevation: float | None = None,
    distance: float = DISTANCE,
    frames: Sequence[int] | None = None,
) -> Show:
    """Dress the people, place the camera, and cut the world open if that shows them better.

    `frames` are those by which a cut is judged; by default, all.
    """
    _check(motion)
    origin = motion.capsules[0, 0, 0, :3]
    capsules = motion.capsules - np.concatenate([origin, origin, [0]])
    person, time = capsules[:, 0], motion.time
    targets = camera.targets(time, person)
    near = cutaway.surroundings(world, targets + origin, REACH * distance, origin)

    top = float((person[..., [2, 5]] + person[..., 6:]).max())
    shown, best = near, np.inf
    for headroom, price in CUTS:
        if best <= price:
            break
        cut = cutaway.below(near, top + headroom)
        track, costs = camera.follow(
            cut, time, person, motion.q[:, 0], distance, azimuth, elevation
        )
        cost = price + (costs if frames is None else costs[list(frames)]).mean()
        if cost < best:
            shown, angles, best = cut, track, cost

    triangles, T_world_load = np.empty((0, 3, 3)), np.tile(np.eye(4), (len(time), 1, 1))
    if load is not None and motion.T_world_load is not None:
        triangles, T_world_load = load.vertices[load.faces], motion.T_world_load.copy()
        T_world_load[:, :3, 3] -= origin
    people = range(capsules.shape[1])
    return Show(
        world=shown,
        time=time,
        capsules=capsules.reshape(len(time), -1, 7),
        capsule_colors=np.array([_color(name, p) for p in people for name in motion.capsule_names]),
        load_triangles=triangles,
        T_world_load=T_world_load,
        targets=targets,
        views=np.column_stack([angles, np.full(len(time), distance)]),
    )


_WORLD_ARRAYS = ("vertices", "faces", "part_of_face", "part_colors")
_SHOW_ARRAYS = tuple(field.name for field in fields(Show) if field.name != "world")


def hand_over(show: Show, path: Path) -> None:
    """Leave a show in a scratch .npz file for the window's process."""
    arrays = {name: getattr(show.world, name) for name in _WORLD_ARRAYS}
    np.savez(path, **arrays, **{name: getattr(show, name) for name in _SHOW_ARRAYS})


def take_over(path: Path) -> Show:
    """The show that `hand_over` left."""
    with np.load(path, allow_pickle=False) as arrays:
        unnamed = ("",) * len(arrays["part_colors"])
        world = World(part_names=unnamed, **{name: arrays[name] for name in _WORLD_ARRAYS})
        return Show(world, **{name: arrays[name] for name in _SHOW_ARRAYS})


def _color(capsule_name: str, person: int) -> Color:
    worn = (color for word, color in _CLOTHES.items() if word in capsule_name)
    return next(worn, SHIRTS[person % len(SHIRTS)])


def _check(motion: Motion) -> None:
    if not motion.capsules.size:
        raise InputError("the motion has no frames or no people; plan it again")
    for name in ("time", "q", "capsules", "T_world_load"):
        values = getattr(motion, name)
        if values is not None and not np.isfinite(values).all():
            raise InputError(f"the motion's {name} has a value that is not finite; plan it again")
    if (np.diff(motion.time) <= 0).any():
        raise InputError("the motion's time does not increase with every frame; plan it again")
