"""A whole-body motion as a value."""

from dataclasses import dataclass

import numpy as np

from mannequin.skeleton import BODY_NAMES, DOF_NAMES
from worlds.arrays import Bools, Floats
from worlds.errors import InputError

MIN_FRAME_RATE, MAX_FRAME_RATE = 30.0, 240.0  # frames a second
MAX_FRAMES = 400_000  # times the people: 3.7 hours at 30 a second, and 700 MB
MAX_SPEED = 5.0  # m/s: a fast run
# Faster than this, a foot is flat for under two frames at 30 a second, so no contact would show.
SPRINT, SPRINT_FRAME_RATE = 3.5, 60.0


def frame_rate_for(speed: float, asked: float) -> float:
    """The frames a second of a motion with this top speed."""
    return float(max(asked, SPRINT_FRAME_RATE) if speed > SPRINT else asked)


def check_frames(frames: float, fix: str = "make it shorter or faster") -> None:
    """Refuse a motion before it fills the memory. Each person's frames count."""
    if frames > MAX_FRAMES:
        raise InputError(
            f"the motion would take at least {frames:,.0f} frames, over the limit of "
            f"{MAX_FRAMES:,}; {fix}, or lower frame_rate"
        )


@dataclass(frozen=True, eq=False)
class Motion:
    """F frames of P people, each made of K capsules.

    Between two frames the ends of a capsule move in straight lines, and the middle of the load's
    bounds moves in a straight line while the load turns about one axis.

    A motion in which the load is picked up, put down or shared has `hand_contact` and
    `load_resting`. Without them, the first person holds the load throughout, by its own grasps.
    """

    time: Floats  # F, seconds
    q: Floats  # F×P×53: the root's position in metres, then angles in radians
    capsules: Floats  # F×P×K×7: two ends and a radius, in the world
    foot_contact: Bools  # F×P×2, left and right: true while that foot is planted flat
    T_world_load: Floats | None = None  # F×4×4
    dof_names: tuple[str, ...] = DOF_NAMES
    capsule_names: tuple[str, ...] = BODY_NAMES
    hand_contact: Bools | None = None  # F×P×2, left and right: true while that hand holds the load
    load_resting: Bools | None = None  # F: true while the world bears the load

    @property
    def holding(self) -> Bools:
        """`hand_contact`, or what its absence means."""
        if self.hand_contact is not None:
            return self.hand_contact
        holding = np.zeros_like(self.foot_contact)
        holding[:, 0] = self.T_world_load is not None
        return holding

    @property
    def resting(self) -> Bools:
        """`load_resting`, or what its absence means."""
        return np.zeros(len(self.time), bool) if self.load_resting is None else self.load_resting
