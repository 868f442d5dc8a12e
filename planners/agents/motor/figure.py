"""One person with one load: how they duck, and the room that they take."""

import math
from dataclasses import dataclass

import numpy as np

from mannequin._kernels.footsteps import COLUMNS
from mannequin.anthropometry import REFERENCE_STATURE
from mannequin.gait.pace import BURDENED, CROUCHED
from mannequin.gait.stages import stances
from mannequin.skeleton import CLAVICLE, FOREARM, HEAD, PELVIS
from planners.agents._kernels.stepping import AT, BOW, HEADING, KNEES, STEP
from planners.agents.motor.cadence import Cadence
from planners.agents.motor.frames import Performer
from worlds.arrays import Floats

# The deepest duck: metres of knees at the reference stature, and radians of spine.
DEEPEST, DEEPEST_LOADED = (0.25, 0.72), (0.25, 0.3)
ON_STAIRS = (0.25, 1.45)  # shares of those
DEPTHS = 13  # rows of the table of ducks
DUCKED_SPEED = 0.9  # m/s in the deepest duck
LEGROOM = 0.36  # m at the reference stature, below which the envelope leaves it to the feet
BOBBING = 0.012  # m at the reference stature, by which a ducked head rises in each step
SPARE = 0.008  # m round the envelope


@dataclass(frozen=True, eq=False)
class Figure:
    """A table of ever deeper ducks. `postures` (2×D×2) are the knees and the bow on the level and
    on stairs, `lowered` (2×D) what they take off the stature, and `boxes` (D×B×6) the envelope."""

    performer: Performer
    postures: Floats
    lowered: Floats
    boxes: Floats
    top_speed: float

    @property
    def deepest(self) -> float:
        return float(self.lowered[0, -1])

    def posture(self, duck: float, steep: bool) -> tuple[float, float]:
        """The knees and the bow that lower the head by `duck`, or as far as they can."""
        lowered, (knees, bow) = self.lowered[int(steep)], self.postures[int(steep)].T
        return float(np.interp(duck, lowered, knees)), float(np.interp(duck, lowered, bow))

    def envelope(self, duck: float) -> Floats:
        return np.asarray(self.boxes[min(self.lowered[0].searchsorted(duck), len(self.boxes) - 1)])

    def cadence(self, speed: float, going: float, duck: float) -> Cadence:
        person, burden = self.performer.mannequin, self.performer.burden
        size, knees = person.stature / REFERENCE_STATURE, self.posture(duck, False)[0]
        shortened = 1.0 - BURDENED * min(burden.mass / person.mass, 1.0) if burden else 1.0
        shortened *= 1.0 - CROUCHED * knees / size
        most = DUCKED_SPEED * math.sqrt(size * DEEPEST[0] * size / max(knees, 1e-3))
        return Cadence(
            person.stature, shortened, max(min(speed, most, self.top_speed), 0.05), going
        )


def feet_at(performer: Performer, place: Floats) -> Floats:
    """The left and the right step of someone at rest at x, y, z and a heading."""
    feet = np.zeros((2, STEP))
    feet[:, :COLUMNS] = stances(performer.mannequin, place[None])[0]
    feet[:, AT : HEADING + 1] = place
    return feet


def figure_of(performer: Performer, top_speed: float, depth: float = 1.0) -> Figure:
    """Measure someone who stands at the origin of an empty floor, in ducks of up to `depth` times
    the deepest."""
    stature = performer.mannequin.stature
    size, share = stature / REFERENCE_STATURE, np.linspace(0.0, depth, DEPTHS)
    knees, bow = DEEPEST_LOADED if performer.burden else DEEPEST
    level = np.column_stack([knees * size * share * (1.4 - 0.4 * share), bow * share**1.5])
    postures = np.array([level, level * ON_STAIRS])
    postures[0, :, 0] = np.maximum(postures[0, :, 0], -performer.gait.hip_height)
    # A style's own stoop counts toward the bow, since the spine bends only so far.
    stoop = math.radians(max(performer.gait.torso_flexion_displacement, 0.0))
    postures[..., 1] = np.maximum(postures[..., 1] - stoop, 0.0)
    carriage = np.zeros((2 * DEPTHS, STEP))
    carriage[:, [KNEES, BOW]] = postures.reshape(-1, 2)
    film = performer.stand(feet_at(performer, np.zeros(4)), carriage)
    ends, radii = film.capsules[..., :6].reshape(2 * DEPTHS, -1, 2, 3), film.capsules[..., 6:]
    low, high = ends.min(axis=2) - radii, ends.max(axis=2) + radii
    tops = high[..., 2].max(axis=1).reshape(2, DEPTHS)
    tops += BOBBING * size * np.minimum(4.0 * share, 1.0)
    lowered = np.maximum.accumulate(stature - tops, axis=1) + 1e-9 * np.arange(DEPTHS)
    parts = []
    arms = [list(FOREARM)] if performer.burden else []
    for bodies in ([PELVIS], list(CLAVICLE), [HEAD], *arms):
        least, most = low[:DEPTHS, bodies].min(axis=1), high[:DEPTHS, bodies].max(axis=1)
        least[:, 2] = LEGROOM * size if bodies == [PELVIS] else least[:, 2]
        parts.append(np.hstack([(least + most) / 2, (most - least) / 2 + SPARE]))
    for box in performer.grip.boxes[1:]:
        parts.append(np.hstack([film.load[:DEPTHS, :3] + box[:3], [box[3:] + SPARE] * DEPTHS]))
    return Figure(performer, postures, lowered, np.stack(parts, axis=1), top_speed)
