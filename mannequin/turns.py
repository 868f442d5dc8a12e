"""The ways round in which a load may be carried, as roll, pitch and yaw in degrees."""

import itertools

import numpy as np

from mannequin.grasps import Point
from worlds.arrays import Floats
from worlds.frames import rotation_of

MAX_DEPTH = 1.0  # m: a load that reaches farther out is too much of a lever for the wrists
MAX_HEIGHT = 1.3  # m: a taller one, in the hands, is higher than a door
ASKEW = 1.5  # times the volume of the smallest box round a mesh, past which its bounds are askew
SQUARE = 1.05  # times the least area of its plan, within which a mesh is square to its axes
DIRECTIONS = 300  # in which the farthest points are taken, to stand for a mesh's hull
THICKNESS = 1e-6  # m given to a flat mesh, which would have no hull
QUARTERS = (0.0, 90.0, -90.0, 180.0)  # degrees


def rotation_by(turn: Point) -> Floats:
    """The matrix of a turn in degrees. Quarter turns are exact."""
    return rotation_of(np.radians(np.mod(turn, 360.0))).round(15)


def upright_turns(points: Floats) -> list[Point]:
    """The four turns about z that square a mesh up: its file's own, unless that is askew."""
    turns = handiest_turns(points, level=True)
    areas = [np.ptp(points @ rotation_by(turn)[:2].T, axis=0).prod() for turn in turns]
    square = [turn for turn, area in zip(turns, areas, strict=True) if area <= SQUARE * min(areas)]
    return [(0.0, 0.0, (square[0][2] + yaw + 90.0) % 360.0 - 90.0) for yaw in QUARTERS]


def handiest_turns(points: Floats, level: bool) -> list[Point]:
    """The file's own way and its quarter turns, then those that square up the smallest box round
    the mesh, the least tipped first. Any that leave it unwieldy or askew go to the end."""
    directions = np.random.default_rng(0).normal(size=(DIRECTIONS, 3))
    outline = points[np.unique([(points @ direction).argmax() for direction in directions])]
    R_box_mesh = _squared(outline, level)
    upright = [(0.0, 0.0, yaw) for yaw in QUARTERS]
    quarters = upright if level else itertools.product(QUARTERS, repeat=3)
    rotations = [rotation_by((a, b, c)) @ R_box_mesh for a, b, c in quarters]
    rotations.sort(key=lambda R: (-R[2, 2].round(3), -R.trace().round(3)))
    least = np.ptp(outline @ R_box_mesh.T, axis=0).prod()

    def faults(turn: Point) -> tuple[bool, bool]:
        size = np.ptp(outline @ rotation_by(turn).T, axis=0)
        unwieldy = size[0] > MAX_DEPTH or size[2] > MAX_HEIGHT
        return bool(unwieldy), bool(size.prod() > ASKEW * least + 1e-6)

    return sorted(dict.fromkeys([*upright, *map(_turn_of, rotations)]), key=faults)


def _squared(points: Floats, level: bool) -> Floats:
    """R_box_mesh of a tight box: across the thinnest way first, and then of the least area."""
    from scipy.spatial import ConvexHull

    solid = (points - points.mean(axis=0))[:, None] + THICKNESS * np.eye(4, 3)
    normals = ConvexHull(solid.reshape(-1, 3), qhull_options="QJ").equations[:, :3]
    up = np.eye(3)[2] if level else normals[np.ptp(points @ normals.T, axis=0).argmin()]
    sides = np.cross(up, normals)
    lengths = np.linalg.norm(sides, axis=1, keepdims=True)
    sides = (sides / np.maximum(lengths, 0.1))[lengths[:, 0] > 0.1]
    ends = np.cross(sides, up)
    best = (np.ptp(points @ sides.T, axis=0) * np.ptp(points @ ends.T, axis=0)).argmin()
    return np.array([ends[best], sides[best], up])


def _turn_of(R: Floats) -> Point:
    """Roll, pitch and yaw, to a hundredth of a degree, so that they can be typed into a task."""
    cos_pitch = np.hypot(R[0, 0], R[1, 0])
    if cos_pitch > 1e-4:
        roll, yaw = np.arctan2(R[2, 1], R[2, 2]), np.arctan2(R[1, 0], R[0, 0])
    else:
        roll, yaw = 0.0, np.arctan2(-R[0, 1], R[1, 1])
    degrees = np.degrees([roll, np.arctan2(-R[2, 0], cos_pitch), yaw]).round(2)
    a, b, c = (180.0 - (180.0 - degrees) % 360.0).round(2).tolist()
    return a, b, c
