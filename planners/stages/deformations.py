"""The changes that Stage III tries, as N×24 arrays of deformations."""

import numpy as np
from scipy.spatial.transform import Rotation

from mannequin._kernels.holding import LEFT_ARM, MAX_REACH, Grip
from mannequin._kernels.warp import CLAVICLES, DEFORMATION, FREE_ARMS, NAPE, SHIFT, SWIVELS, TRUNK
from mannequin.skeleton import FOREARM, HAND, UPPER_ARM
from planners._kernels.residual import Frames
from worlds.arrays import Floats

DRAWS = 400
SWIVEL_STEP = np.radians(3.0)
FOLLOWING = 0.35  # m that the shoulders move forward for each radian of trunk flexion
# How much a unit of each coordinate deforms the body: the neck is cheap, and a metre is dear.
# Bending sideways or twisting is dear too, since it looks wrong where a plain duck would do.
_WEIGHTS = np.concatenate(
    [(1.0, 4.0, 4.0), (0.5, 3.0, 3.0), np.repeat([3.0, 0.4, 3.0, 0.8, 0.5], [4, 2, 3, 3, 6])]
)
# Groups of coordinates that a cure may well do without.
OPTIONAL = (
    [TRUNK + 1, TRUNK + 2, NAPE + 1, NAPE + 2],
    list(range(CLAVICLES, SWIVELS)),
    [SHIFT + 3, SHIFT + 4, SHIFT + 5],
    [SWIVELS, SWIVELS + 1],
)


def smallest_first(changes: Floats) -> Floats:
    return changes[np.argsort(np.linalg.norm(changes * _WEIGHTS, axis=1), kind="stable")]


def spine_changes(grip: Grip, rng: np.random.Generator) -> Floats:
    """Random bends of the trunk, neck and clavicles. What the hands do follows the shoulders."""
    changes = np.zeros((DRAWS, DEFORMATION))
    sideways = rng.uniform(size=(DRAWS, 1)) < 0.5
    flexion = changes[:, TRUNK] = (
        1.35 * rng.uniform(-0.15, 1.0, DRAWS) * rng.uniform(size=DRAWS) ** 0.5
    )
    changes[:, NAPE] = np.clip(flexion * rng.uniform(0.2, 1.5, DRAWS), -0.3, 0.7)
    for at, spread in ((TRUNK + 1, 0.2), (NAPE + 1, 0.2), (CLAVICLES, 0.1), (CLAVICLES + 2, 0.1)):
        changes[:, at : at + 2] = sideways * rng.normal(0.0, spread, (DRAWS, 2))
    if not len(grip.boxes):
        changes[:, FREE_ARMS] = changes[:, FREE_ARMS + 3] = flexion
        return changes
    follow = flexion[:, None] * rng.uniform(size=(DRAWS, 4))
    changes[:, SHIFT] = FOLLOWING * follow[:, 0]
    changes[:, SHIFT + 2] = -0.7 * FOLLOWING * follow[:, 1] * flexion
    changes[:, SHIFT + 4] = 0.6 * follow[:, 2] * (grip.high[4] > grip.low[4])
    changes[:, SWIVELS] = changes[:, SWIVELS + 1] = 0.4 * follow[:, 3]
    return changes


def swivel_changes(arms: int, most: float) -> Floats:
    """Swivels of the arms at fault, inward before outward, up to `most` radians."""
    sizes = np.arange(SWIVEL_STEP, most + 1e-9, SWIVEL_STEP)
    angles = np.column_stack([-sizes, sizes]).ravel()
    both = bool(arms & LEFT_ARM and arms & LEFT_ARM << 1)
    pairs = np.stack(np.meshgrid(angles, angles), -1).reshape(-1, 2) if both else angles[:, None]
    changes = np.zeros((len(pairs), DEFORMATION))
    changes[:, [SWIVELS + side for side in range(2) if arms & LEFT_ARM << side]] = pairs
    return changes


def free_arm_changes(arms: int, rng: np.random.Generator) -> Floats:
    """Random moves of the shoulders and elbows of empty-handed arms."""
    changes = np.zeros((DRAWS, DEFORMATION))
    for side in range(2):
        if arms & LEFT_ARM << side:
            drawn = rng.uniform((-0.6, -0.3, 0.0), (0.9, 0.3, 1.6), (DRAWS, 3))
            changes[:, FREE_ARMS + 3 * side :][:, :3] = drawn * rng.uniform(size=(DRAWS, 1))
    return changes


def loop_changes(
    grip: Grip, frames: Frames, frame: int, most_swivel: float, rng: np.random.Generator
) -> Floats:
    """Holds drawn by the random loop generator (Cortés, Siméon, Laumond 2002) for one frame.

    The load is the active chain. Its angles are drawn first, and then each coordinate of its
    position in turn, from the interval in which both wrists can still be within the arms' reach.
    The arms are the passive chain, which IK closes when a change is tried.
    """
    carrier = frames.carrier[frame]
    hold = carrier[4:] + frames.deformation[frame, SHIFT : SHIFT + 6]
    span = (grip.high - grip.low) / 2 * rng.uniform(0.1, 1.0, (DRAWS, 1))
    span *= rng.uniform(0.0, 1.0, (DRAWS, 6)) ** 2
    drawn = hold + span * rng.uniform(-1.0, 1.0, (DRAWS, 6))
    R_carrier_load = Rotation.from_euler("xyz", drawn[:, 3:]).as_matrix()
    R_world_carrier = Rotation.from_euler("z", carrier[3]).as_matrix()
    shoulders = (frames.capsules[frame, list(UPPER_ARM), :3] - carrier[:3]) @ R_world_carrier
    # For each arm, the load's position must lie in a ball round the shoulder less the wrist.
    centres = shoulders - np.einsum("nij,sj->nsi", R_carrier_load, grip.hands[:, :3])
    reach = -MAX_REACH * (grip.sizes.offsets[FOREARM[0], 2] + grip.sizes.offsets[HAND[0], 2])
    left = np.full((DRAWS, 2), reach**2)
    closes = np.ones(DRAWS, dtype=bool)
    for axis in range(3):
        half = np.sqrt(np.maximum(left, 0.0))
        low = np.maximum((centres[..., axis] - half).max(axis=1), hold[axis] - span[:, axis])
        high = np.minimum((centres[..., axis] + half).min(axis=1), hold[axis] + span[:, axis])
        closes &= low <= high
        drawn[:, axis] = low + (high - low) * rng.uniform(size=DRAWS)
        left -= (drawn[:, axis, None] - centres[..., axis]) ** 2
    changes = np.zeros((DRAWS, DEFORMATION))
    changes[:, SHIFT : SHIFT + 6] = drawn - hold
    changes[:, SWIVELS : SWIVELS + 2] = rng.uniform(-most_swivel, most_swivel, (DRAWS, 2))
    return changes[closes]
