"""Where a manoeuvre happens: the stance's own frame, and the ground in it."""

import math
from dataclasses import dataclass

import numpy as np

from mannequin._kernels import footholds
from mannequin._kernels.footsteps import COLUMNS, COST, put_all_down
from mannequin._kernels.posing import LIMB, SWIVEL, YAW, Z, rest_balls
from mannequin.anthropometry import REFERENCE_STATURE, SOLE
from mannequin.body import Mannequin
from mannequin.gait.stages import stances
from mannequin.manoeuvres.clips import Clip, Stance
from mannequin.manoeuvres.rows import feet_in, lay_feet
from mannequin.skeleton import DOF_COUNT, FOOT, LOWER, ROOT_YAW, UPPER
from worlds.arrays import Bools, Floats
from worlds.index import index_of
from worlds.world import World

UNEVEN = 0.2  # m above or below the stance at the reference stature, of ground for hands and knees


@dataclass(frozen=True)
class Site:
    """A person at a stance, which is the origin of the site's frame, with x ahead."""

    world: World
    mannequin: Mannequin
    stance: Stance

    @property
    def size(self) -> float:
        return self.mannequin.stature / REFERENCE_STATURE

    def local(self, pose: Floats) -> Floats:
        """A pose of the world, in the site's frame."""
        local = np.array(pose, np.float64)
        local[:3] = (local[:3] - self.stance[:3]) @ self._R_world_site
        local[ROOT_YAW] = math.remainder(local[ROOT_YAW] - self.stance.heading, math.tau)
        return local

    def clip(self, pose: Floats, q: Floats, contact: Bools, end: Stance) -> Clip:
        """The clip from a pose of the world, of poses and an end in the site's frame."""
        q = np.clip(q, LOWER, UPPER)
        q[:, :3] = self._in_world(q[:, :3])
        q[:, ROOT_YAW] += self.stance.heading
        q[:, ROOT_YAW] += math.tau * round((pose[ROOT_YAW] - q[0, ROOT_YAW]) / math.tau)
        q[0] = pose
        x, y, z = self._in_world(np.array(end[:3])).tolist()
        return Clip(q, contact, Stance(x, y, z, self.stance.heading + end.heading))

    def standing(self, row: Floats, ahead: float, rise: float) -> tuple[Floats, Stance] | None:
        """The row of someone who stands, moved ahead onto the ground that is near a height, and the
        stance there. None if a foot has no firm ground."""
        steps = stances(self.mannequin, np.array([[ahead, 0.0, rise, 0.0]]))[0]
        if (feet := self._put_down(steps)) is None:
            return None
        moved, level = row.copy(), float(steps[:, footholds.Z].mean())
        feet_in(moved)[:, :SWIVEL] = feet[:, :SWIVEL]
        moved[:3] += (ahead, 0.0, level - self._level(row[:DOF_COUNT]))
        return moved, Stance(ahead, 0.0, level, 0.0)

    def plant(self, foot: Floats) -> bool:
        """Lay a flat foot (8) on the ground that is near it, if that is firm."""
        steps, capsule = np.zeros((1, COLUMNS)), self.mannequin.sizes.capsules[FOOT[0]]
        steps[0, :2] = foot[:2] - capsule[3] * np.array([math.cos(foot[YAW]), math.sin(foot[YAW])])
        steps[0, footholds.Z], steps[0, footholds.YAW] = foot[Z] - capsule[6], foot[YAW]
        if (feet := self._put_down(steps)) is not None:
            foot[:SWIVEL] = feet[0, :SWIVEL]
        return feet is not None

    def heights(self, points: Floats, radii: Floats) -> Floats:
        """The heights of the middles of N balls that lie on the ground at N×2 points, or -inf."""
        balls = np.column_stack([self._in_world(np.column_stack([points, radii])), radii + SOLE])
        rest_balls(index_of(self.world), balls, UNEVEN * self.size)
        return balls[:, 2] - self.stance.z

    @property
    def _R_world_site(self) -> Floats:
        cos, sin = math.cos(self.stance.heading), math.sin(self.stance.heading)
        return np.array([[cos, -sin, 0.0], [sin, cos, 0.0], [0.0, 0.0, 1.0]])

    def _in_world(self, points: Floats) -> Floats:
        return np.asarray(points @ self._R_world_site.T + self.stance[:3])

    @property
    def _ankle_height(self) -> float:
        capsule = self.mannequin.sizes.capsules[FOOT[0]]
        return float(SOLE + capsule[6] - capsule[2])

    def _level(self, pose: Floats) -> float:
        """The mean height of the footholds of someone who stands."""
        return float(self.mannequin.body_poses(pose)[FOOT, 2, 3].mean()) - self._ankle_height

    def _put_down(self, steps: Floats) -> Floats | None:
        """Fit N footsteps to the ground as the gait does, in place; gives their feet (N×8)."""
        placed = steps.copy()
        placed[:, :3] = self._in_world(steps[:, :3])
        placed[:, footholds.YAW] += self.stance.heading
        put_all_down(index_of(self.world), self.mannequin.sizes, placed, False)
        if placed[:, COST].max() >= footholds.UNSOUND:
            return None
        steps[:, footholds.Z] = placed[:, footholds.Z] - self.stance.z
        pelvises, feet = np.zeros((len(steps), DOF_COUNT)), np.zeros((len(steps), LIMB))
        pelvises[:, 3:5] = placed[:, [footholds.ROLL, footholds.PITCH]]
        pelvises[:, ROOT_YAW] = steps[:, footholds.YAW]
        R_site_foot = self.mannequin.body_poses(pelvises)[:, FOOT[0], :3, :3]
        lay_feet(self.mannequin, feet, steps[:, :3] + (0.0, 0.0, self._ankle_height), R_site_foot)
        return feet
