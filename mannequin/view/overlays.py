"""What a viewer can draw over a motion to show how it was planned."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from mannequin.skeleton import DOF_COUNT
from worlds.arrays import Floats, Ints
from worlds.errors import InputError

ROADMAP, CYLINDER, FOOTSTEPS, REPAIR = OVERLAYS = ("roadmap", "cylinder", "footsteps", "repair")
_ROWS = {
    "roadmap": (2, 3),
    "nodes": (3,),
    "cylinders": (5,),
    "repaired": (),
    "q_before": (DOF_COUNT,),
    "T_world_load_before": (4, 4),
}


@dataclass(frozen=True, eq=False)
class Overlays:
    """The overlays that are on from the start, and their arrays, in the world's coordinates.

    An array with no rows draws nothing. The footsteps come from the motion itself.
    """

    shown: Collection[str] = ()
    roadmap: Floats = field(default_factory=partial(np.empty, (0, 2, 3)))  # segments on the ground
    nodes: Floats = field(default_factory=partial(np.empty, (0, 3)))
    # For each frame: x, y, bottom, top and radius.
    cylinders: Floats = field(default_factory=partial(np.empty, (0, 5)))
    # The frames that were repaired, and the first person's and the load's pose in each beforehand.
    repaired: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    q_before: Floats = field(default_factory=partial(np.empty, (0, DOF_COUNT)))
    T_world_load_before: Floats = field(default_factory=partial(np.empty, (0, 4, 4)))

    def __post_init__(self) -> None:
        for name in self.shown:
            if name not in OVERLAYS:
                raise InputError(f"there is no overlay {name!r}; give any of {', '.join(OVERLAYS)}")
        for name, row in _ROWS.items():
            array = getattr(self, name)
            if not np.ndim(array) or np.shape(array)[1:] != row or not np.isfinite(array).all():
                shape = "×".join(map(str, ("N", *row)))
                raise InputError(f"the overlays' {name} must be {shape} finite numbers")
        count = len(self.repaired)
        if len(self.q_before) != count or len(self.T_world_load_before) not in (0, count):
            raise InputError(f"the overlays have {count} repaired frames; give a pose for each")
        if (np.linalg.det(self.T_world_load_before[:, :3, :3]) <= 0).any():
            raise InputError("the overlays' T_world_load_before must be poses; plan it again")

    @property
    def available(self) -> tuple[str, ...]:
        """The overlays that have something to draw."""
        rows = {
            ROADMAP: len(self.roadmap) + len(self.nodes),
            CYLINDER: len(self.cylinders),
            REPAIR: len(self.repaired),
        }
        return tuple(name for name in OVERLAYS if rows.get(name, True))

    def check_fits(self, frames: int) -> None:
        """Refuse overlays that are of a motion with another number of frames."""
        outside = (self.repaired < 0) | (self.repaired >= frames)
        if len(self.cylinders) not in (0, frames) or outside.any():
            raise InputError(
                f"the overlays do not fit the motion's {frames} frames; take both from one result"
            )
