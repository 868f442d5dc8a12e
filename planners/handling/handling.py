"""One way to pick a load up or put it down at a rest, as a value."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mannequin._kernels.lifting import LOAD
from mannequin._kernels.posing import HANDS
from mannequin.lifting.postures import Posture
from mannequin.lifting.script import moves_of, script_of, timing_of
from mannequin.lifting.station import Standing, Station
from mannequin.lifting.ways import Way
from mannequin.load import Load
from mannequin.motion import Motion
from mannequin.skeleton import ROOT_YAW
from mannequin.splicing import backwards
from mannequin.strain.statics import static_strain
from planners.handling.checking import sound_clip
from planners.handling.places import WalkEnd
from planners.handling.refusals import NO_FOOTING, Unhandled
from planners.handling.rests import Rest
from planners.tasks import Place
from worlds.arrays import Floats

SAME_POSE = 1e-7  # m or rad


@dataclass(frozen=True, eq=False)
class Handling:
    """The load is held as `grip` from `rest` on. The `ends` are those of the walk with empty hands
    and of the carry. The clips have `rate` frames a second, and take `tempo` times the usual."""

    rest: Rest
    grip: Load
    station: Station
    posture: Posture
    way: Way
    ends: tuple[WalkEnd, WalkEnd]
    rate: float
    tempo: float = 1.0

    @property
    def T_world_load(self) -> Floats:
        """Where the load rests."""
        return self.station.T_world_load

    @property
    def empty(self) -> Place:
        return self.ends[0].place

    @property
    def laden(self) -> Place:
        return self.ends[1].place

    @property
    def peak_compression(self) -> float:
        """The most static N on the low back."""
        return float(self.compression.max())

    @cached_property
    def compression(self) -> Floats:
        """Likewise in each frame of the lift."""
        clip = self.clip
        assert clip.T_world_load is not None
        centres = clip.T_world_load[:, :3] @ (*self.grip._centre, 1.0)
        borne = np.where(clip.resting, 0.0, self.grip.mass)
        return static_strain(self.station.mannequin, clip.q[:, 0], borne, centres).back

    @cached_property
    def clip(self) -> Motion:
        """The lift, between the gait's own standing poses. Raises Unhandled."""
        return self._between(self.ends[0].standing, self.ends[1].standing)

    def lift(self, before: Motion | None = None, after: Motion | None = None) -> Motion:
        """From the last frame of a walk with empty hands to the first of a carry. Raises Unhandled
        if they cannot be joined."""
        return self._joining(_standing(before, -1, False), _standing(after, 0, True))

    def lower(self, before: Motion | None = None, after: Motion | None = None) -> Motion:
        """Likewise from the last frame of a carry to the first of a walk with empty hands."""
        return backwards(self._joining(_standing(after, 0, False), _standing(before, -1, True)))

    def _joining(self, empty: Standing | None, laden: Standing | None) -> Motion:
        own = self.ends[0].standing, self.ends[1].standing
        given = empty or own[0], laden or own[1]
        return self.clip if all(map(_alike, given, own)) else self._between(*given)

    def _between(self, empty: Standing, laden: Standing) -> Motion:
        station, hands = self.station, self.posture.row[HANDS:LOAD]
        ends = np.array([station.row_of(empty, hands), station.row_of(laden, hands)])
        moves = moves_of(station, self.posture, self.way, ends)
        if moves is None:
            raise Unhandled(self.rest, NO_FOOTING)
        script = script_of(moves, timing_of(moves, self.tempo), self.rate)
        return sound_clip(self.rest, station, script)


def _standing(motion: Motion | None, frame: int, holding: bool) -> Standing | None:
    if motion is None:
        return None
    poses = motion.T_world_load if holding else None
    return Standing(motion.q[frame, 0], None if poses is None else poses[frame])


def _alike(a: Standing, b: Standing) -> bool:
    change = a.q - b.q
    change[ROOT_YAW] = np.sin(change[ROOT_YAW] / 2)
    return bool(np.abs(change).max() < SAME_POSE)
