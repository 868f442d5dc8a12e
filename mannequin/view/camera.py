"""A camera that follows one person, or a load's carriers, and keeps them in sight.

A few times a second, rays from the body score a grid of directions. Dynamic programming picks the
sequence with the least hiding and turning, and a Gaussian filter smooths it.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from mannequin.skeleton import ROOT_YAW
from mannequin.view.bullet import add_obstacles, connected
from worlds.arrays import Bools, Floats, Ints
from worlds.world import World

AZIMUTHS = np.arange(0.0, 360.0, 10.0)  # degrees from +x, of the camera seen from the person
ELEVATIONS = np.array([4.0, 12.0, 20.0, 28.0, 38.0, 48.0, 58.0, 68.0, 78.0])  # degrees
BEST_ELEVATION = 28.0  # degrees
BEST_BEARING = 60.0  # degrees to either side of the way that the person faces
KEY_INTERVAL = 0.25  # s between the moments that are scored
MAX_KEYS = 240
TARGET_SMOOTHING = 0.3  # s, enough to hide the sway of each step
TRACK_SMOOTHING = 0.6  # key intervals
RAY_BATCH = 4000  # pybullet refuses 16,384 at once, and 4,096 on macOS
# The places that should be seen, as shares of the way from the feet to the top of the head, and
# what it costs to hide each.
SIGHT_HEIGHTS = np.array([0.15, 0.5, 0.75, 0.93])
SIGHT_WEIGHTS = np.array([0.2, 0.5, 0.7, 0.6])
STEEP_COST = 0.15  # at the highest elevation
BEARING_COST = 0.08  # straight behind the person
TURN_COST = 0.03  # for each step on the grid


def direction(azimuth: ArrayLike, elevation: ArrayLike) -> Floats:
    """Unit vectors (…×3) from the target to the camera, for angles in degrees."""
    a, e = np.broadcast_arrays(np.radians(azimuth), np.radians(elevation))
    return np.stack([np.cos(e) * np.cos(a), np.cos(e) * np.sin(a), np.sin(e)], axis=-1)


def targets(time: Floats, capsules: Floats) -> Floats:
    """F×3: where to look, for F×P×K×7 capsules."""
    from scipy.ndimage import gaussian_filter1d

    middles = _along_body(capsules, np.array([0.55]))[:, :, 0].mean(axis=1)
    if len(time) == 1:
        return middles
    sigma = TARGET_SMOOTHING * (len(time) - 1) / (time[-1] - time[0])
    return gaussian_filter1d(middles, sigma, axis=0, mode="nearest")


def follow(
    world: World,
    time: Floats,
    capsules: Floats,
    q: Floats,
    distance: float,
    azimuth: float | None = None,
    elevation: float | None = None,
    movers: Sequence[tuple[World, Floats]] = (),
) -> tuple[Floats, Floats]:
    """The camera's azimuth and elevation in each frame (F×2), and what that view costs (F).

    `capsules` (F×P×K×7) are of all who are to be seen, and `q` (F×53) is the first one's. An angle
    that is given stays fixed. Each of `movers` is a shape and its F×4×4 poses.
    """
    from scipy.ndimage import gaussian_filter1d, uniform_filter

    azimuths = AZIMUTHS if azimuth is None else np.array([azimuth], dtype=float)
    elevations = ELEVATIONS if elevation is None else np.array([elevation], dtype=float)
    count = min(int((time[-1] - time[0]) / KEY_INTERVAL) + 2, MAX_KEYS)
    keys = np.unique(np.linspace(0, len(time) - 1, count).round().astype(int))

    offsets = distance * direction(azimuths[:, None], elevations)
    eyes = targets(time, capsules)[keys, None, None] + offsets
    screens = [(shape, poses[keys]) for shape, poses in movers if len(shape.faces)]
    hidden = _hidden(world, screens, _along_body(capsules[keys], SIGHT_HEIGHTS), eyes)
    # Smoothing cuts corners, so prefer views whose neighbours in time and angle are clear too.
    nearby = uniform_filter(hidden, 3, mode=("nearest", "wrap", "nearest"))
    bearing = np.abs((azimuths - np.degrees(q[keys, ROOT_YAW, None]) + 180) % 360 - 180)
    costs = (
        (hidden + nearby) / 2
        + BEARING_COST * ((bearing[..., None] - BEST_BEARING) / (180 - BEST_BEARING)) ** 2
        + STEEP_COST * np.abs(elevations - BEST_ELEVATION) / (ELEVATIONS[-1] - BEST_ELEVATION)
    )
    around, up = _cheapest_track(costs)
    chosen = [np.unwrap(azimuths[around], period=360), elevations[up]]
    sigma = TRACK_SMOOTHING * len(time) / len(keys)
    angles = np.column_stack([np.interp(time, time[keys], angle) for angle in chosen])
    paid = np.interp(time, time[keys], costs[np.arange(len(keys)), around, up])
    return gaussian_filter1d(angles, sigma, axis=0, mode="nearest"), paid


def _along_body(capsules: Floats, shares: Floats) -> Floats:
    """F×P×S×3: points on the upright line through the middle of each body."""
    ends = capsules[..., :6].reshape(*capsules.shape[:2], -1, 3)
    radii = capsules[..., 6].repeat(2, axis=-1)
    low, high = (ends[..., 2] - radii).min(axis=-1), (ends[..., 2] + radii).max(axis=-1)
    points = ends.mean(axis=2, keepdims=True).repeat(len(shares), axis=2)
    points[..., 2] = low[..., None] + (high - low)[..., None] * shares
    return points


def _hidden(
    world: World, movers: Sequence[tuple[World, Floats]], points: Floats, eyes: Floats
) -> Floats:
    """N×A×E: the cost of the bodies' points (N×P×S×3) hidden from each eye (N×A×E×3)."""
    starts, ends = np.broadcast_arrays(points[:, None, None], eyes[..., None, None, :])
    rays = np.stack([starts, ends]).reshape(2, len(points), -1, 3)
    blocked = _blocked(world, rays.reshape(2, -1, 3)).reshape(len(points), -1)
    for shape, poses in movers:
        own, (low, high) = (rays - poses[:, None, :3, 3]) @ poses[:, :3, :3], shape.bounds
        near = ~blocked & ((np.maximum(*own) >= low) & (np.minimum(*own) <= high)).all(axis=-1)
        if near.any():
            blocked[near] = _blocked(shape, own[:, near])
    return (blocked.reshape(starts.shape[:-1]) @ SIGHT_WEIGHTS).mean(axis=-1)


def _blocked(world: World, rays: Floats) -> Bools:
    """For 2×R×3 starts and ends."""
    blocked: list[bool] = []
    with connected() as client:
        add_obstacles(client, world)
        for first in range(0, rays.shape[1], RAY_BATCH):
            hits = client.rayTestBatch(*rays[:, first : first + RAY_BATCH].tolist())
            blocked += [hit[0] >= 0 for hit in hits]
    return np.array(blocked)


def _cheapest_track(costs: Floats) -> tuple[Ints, ...]:
    """The indices, into the last two axes of N×A×E `costs`, of a track by single steps."""
    grid = costs.shape[1:]
    around, up = (np.abs(i.reshape(-1, 1) - i.ravel()) for i in np.indices(grid))
    around = np.minimum(around, grid[0] - around)
    moves = np.where((around <= 1) & (up <= 1), TURN_COST * (around + up), np.inf)
    totals, parents = costs[0].ravel(), []
    for cost in costs[1:]:
        options = totals + moves
        parents.append(options.argmin(axis=1))
        totals = options.min(axis=1) + cost.ravel()
    track = [totals.argmin()]
    for parent in reversed(parents):
        track.append(parent[track[-1]])
    return np.unravel_index(track[::-1], grid)
