"""The hold in which a task's load is carried wherever nothing is in the way."""

import functools
import itertools

import numpy as np

from mannequin._kernels.holding import Grip
from mannequin.anthropometry import REFERENCE_STATURE
from mannequin.body import Mannequin
from mannequin.grip import grip_of, holdable
from mannequin.load import Load
from planners.search.posing import in_holds, load_poses
from planners.tasks import Task
from worlds.arrays import Floats

# From the comfortable hold: metres ahead and up at the reference stature, and the tilt, far end up.
TRIED = (np.arange(-0.075, 0.01, 0.015), np.arange(-0.03, 0.25, 0.03), np.radians([0, -10, -20]))
SPARE = 0.012  # m nearer at which a hold must still work, since the trunk leans into a climb
MOST_RISE = 0.25  # m by which a tilt may raise the far end
# Against the compression's share of what it was: the same share of the joints' effort; and each
# metre by which the load is raised toward the eyes.
ARMS, RAISING = 0.3, 0.7


def grip_for(task: Task) -> Grip:
    """The person's grip on the load. For the least strain, they hug it."""
    grip = grip_of(task.mannequin, task.load)
    if not task.settings.move_load:
        return grip._replace(low=grip.neutral, high=grip.neutral)
    if task.cost != "strain" or task.load is None or not task.settings.hug_load:
        return grip
    return grip._replace(neutral=_gentlest(task.mannequin, task.load))


@functools.lru_cache(maxsize=16)
def _gentlest(person: Mannequin, load: Load) -> Floats:
    from mannequin.strain.statics import static_strain

    grip, size = grip_of(person, load), person.stature / REFERENCE_STATURE
    moves = np.array([(x, 0, z, 0, tilt, 0) for x, z, tilt in itertools.product(*TRIED)])
    holds = grip.neutral + moves * (size, size, size, 1, 1, 1)
    fit = (grip.low <= holds).all(axis=1) & (-moves[:, 4] * grip.radius <= MOST_RISE)
    for nearer in (0.0, SPARE):
        fit[fit] = holdable(grip, holds[fit] - (nearer, 0, 0, 0, 0, 0), spare=2.0)
    holds = np.vstack([grip.neutral, holds[fit]])
    frames = in_holds(grip, holds)
    T_world_load = load_poses(load, frames.load)
    assert T_world_load is not None
    centres = T_world_load[:, :3, :3] @ load._centre + T_world_load[:, :3, 3]
    held = static_strain(person, frames.q, load.mass, centres)
    raised = np.maximum(holds[:, 2] - grip.neutral[2], 0.0)
    price = held.back / held.back[0] + ARMS * held.effort / held.effort[0] + RAISING * raised
    return holds[price.argmin()].copy()
