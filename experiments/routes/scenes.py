"""Rooms with steps, a hall with a footbridge, and hills."""

import numpy as np
from scipy.ndimage import gaussian_filter

from experiments.blocks import world_of
from worlds import FloorPlan, Terrain, World
from worlds.shapes import box, join

CELLS, CELL = 60, 0.4  # a side, as in Mousas et al.; m, which they leave open
LOW, HIGH = 0.25, 0.5  # m; their 0.55 has a riser of 0.3, which is over the mannequin's highest
ENDS = ((2.2, 11.8), (21.8, 11.8))
BRIDGE_ENDS = ((-4, 0, 0), (4, 0, 0))
DOOR, LOADS = 15.4, (2.0, 40.0)  # m to the footbridge's level door; kg that go over, and round

# Rows from the top, and columns, with their height; NaN is a wall.
ROOMS = {
    "one step": [(np.s_[24:36, 24:36], LOW)],
    "two steps": [(np.s_[20:40, 20:40], LOW), (np.s_[23:37, 23:37], HIGH)],
    "a long step": [(np.s_[6:54, 27:33], LOW)],
    "two doors": [
        (np.s_[:, 28:32], np.nan),
        (np.s_[26:34, 24:36], LOW),
        (np.s_[26:34, 27:33], HIGH),
        (np.s_[13:19, 28:32], 0.0),
        (np.s_[8:24, 12:15], np.nan),
        (np.s_[36:52, 44:47], np.nan),
    ],
}


def room(name: str) -> FloorPlan:
    """One of ROOMS: 24 m square, with its lower left corner at the origin."""
    heights = np.zeros((CELLS, CELLS))
    for cells, height in ROOMS[name]:
        heights[cells] = height
    return FloorPlan(heights, (CELL, 0, 0, 0, -CELL, CELLS * CELL))


def footbridge(door: float, steps: int = 8, riser: float = 0.17, going: float = 0.28) -> World:
    """A hall that a wall divides at x = 0. A flight of steps on each side leads through at y = 0,
    and a level door at y = `door`. Walk between BRIDGE_ENDS."""
    half, wide, tall, top = 6.0, (-2.0, door + 2.0), 4.0, steps * riser
    treads = [
        box((-0.5 - n * going, 0.5 + n * going), (-0.7, 0.7), (0.0, top - n * riser))
        for n in range(steps)
    ]
    gaps = [wide[0], -0.7, 0.7, door - 0.7, door + 0.7, wide[1]]
    walls = [box((-0.1, 0.1), (a, b), (0.0, tall)) for a, b in np.reshape(gaps, (3, 2))]
    meshes = {
        "floor": box((-half, half), wide, (-0.2, 0.0)),
        "stairs": join(treads),
        "wall": join(walls),
    }
    return world_of(meshes)


def hills(shape: tuple[int, int], relief: float, seed: int, size: float = 6.0) -> np.ndarray:
    """Heights from 0 to `relief`, in hills about `size` cells in radius, with smaller ones."""
    noise = np.random.default_rng(seed).standard_normal(shape, dtype=np.float32)
    heights = sum(scale**1.8 * gaussian_filter(noise, scale * size) for scale in (1.0, 0.35))
    return (heights - heights.min()) * (relief / np.ptp(heights))


def hills_round(a: tuple[float, float], b: tuple[float, float], seed: int) -> Terrain:
    """100 × 100 cells of hills, in degrees, round two latitudes and longitudes."""
    (lat, lon), side = np.mean([a, b], axis=0), 1.4 * np.abs(np.subtract(a, b)).max()
    transform = (side / 100, 0, lon - side / 2, 0, -side / 100, lat + side / 2)
    return Terrain(hills((100, 100), 8000.0 * side, seed), transform, "EPSG:4326")
