"""Where the hands go on a load."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from mannequin.anthropometry import Proportions
from mannequin.skeleton import HAND
from worlds.arrays import Floats
from worlds.errors import InputError

Point = tuple[float, float, float]

MAX_SIDE_SPAN = 0.62  # m; a wider load is held from below
UNDER_SPAN = 0.44  # m between hands that hold from below
PALM_INSET = 0.065  # m from the near face: the wrists stay behind it, clear of the load
MAX_GRASP_HEIGHT = 0.4  # m above the bottom: a tall load must not hang before the knees
SKIN = 0.0005  # m between a hand's capsule and the load
SNAP = 0.03  # m that a given grasp may lie from the surface
HAND_REACH, HAND_WIDTH = 0.1, 0.028  # m each side of the palm that the largest hand covers
SURFACE_SAMPLES = 100_000
FORWARD = (1.0, 0.0, 0.0)


class Grasp(NamedTuple):
    """In the load's frame: the point under the palm, the outward normal there, and the direction
    of the fingers, which is square to the normal."""

    point: Point
    normal: Point
    fingers: Point


def box_grasps(size: Point) -> tuple[Grasp, Grasp]:
    """The left and right grasp of a box: by its sides, or from below when it is wide."""
    depth, width, height = size
    x = min(PALM_INSET - depth / 2, 0.0)
    if width > MAX_SIDE_SPAN:
        return _from_below(x, (UNDER_SPAN / 2, -UNDER_SPAN / 2), (-height / 2, -height / 2))
    return _by_the_sides(x, width / 2, -width / 2, min(MAX_GRASP_HEIGHT - height / 2, 0.0))


def given_grasps(triangles: Floats, points: Sequence[Sequence[float]]) -> tuple[Grasp, Grasp]:
    """Grasps at the points of a surface (T×3×3) nearest to the given ones, fingers forward."""
    from trimesh.triangles import closest_point

    if [len(point) for point in points] != [3, 3] or not np.isfinite(points).all():
        raise InputError("grasps must be two points, [[x, y, z], [x, y, z]]: left, then right")
    if points[0][1] <= points[1][1]:
        raise InputError("grasps: the left one comes first, and must have the greater y")
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    real = np.linalg.norm(normals, axis=1) > 1e-14
    triangles, normals = triangles[real], normals[real]
    # A mesh that is inside out has a negative volume.
    outward = np.copysign(1.0, (normals * (triangles[:, 0] - triangles.mean(axis=(0, 1)))).sum())
    normals *= outward / np.linalg.norm(normals, axis=1, keepdims=True)
    grasps = []
    for point in np.array(points, dtype=float):
        nearest = closest_point(triangles, np.tile(point, (len(triangles), 1)))
        gaps = np.linalg.norm(nearest - point, axis=1)
        if not gaps.size or gaps.min() > SNAP:
            raise InputError(
                f"grasps: {point.tolist()} is more than {SNAP:g} m from the load's surface; "
                "give points on it, in metres, in the load's own frame"
            )
        # On an edge, take the face that a hand reaching forward can lie flat on.
        face = np.argmin(gaps + 1e-6 * np.abs(normals[:, 0]))
        normal = normals[face]
        along = np.array([1.0, 0.0, 0.0] if abs(normal[0]) < 0.9 else [0.0, 0.0, 1.0])
        along -= normal * (along @ normal)
        grasps.append(Grasp(*map(_point, (nearest[face], normal, along / np.linalg.norm(along)))))
    return grasps[0], grasps[1]


def mesh_grasps(triangles: Floats) -> tuple[Grasp, Grasp]:
    """Grasps where hands at the near end of a mesh (T×3×3) touch it, as they would hold a box."""
    from trimesh import Trimesh
    from trimesh.sample import sample_surface

    corners = triangles.reshape(-1, 3)
    mesh = Trimesh(corners, np.arange(len(corners)).reshape(-1, 3), process=False)
    points = np.vstack([corners, sample_surface(mesh, SURFACE_SAMPLES, seed=0)[0]])
    low, high = mesh.bounds
    middle = (low + high) / 2
    best = min(low[2] + MAX_GRASP_HEIGHT, middle[2])
    heights = best + np.array(sorted(np.arange(-0.4, 0.41, 0.02), key=abs))
    for x in min(low[0] + PALM_INSET, middle[0]) + np.arange(0.0, 0.25, 0.04):
        near = points[np.abs(points[:, 0] - x) <= HAND_REACH]
        for z in heights[(low[2] <= heights) & (heights <= high[2])]:
            y = near[np.abs(near[:, 2] - z) <= HAND_WIDTH, 1]
            if y.size and np.ptp(y) <= MAX_SIDE_SPAN and y.min() < middle[1] < y.max():
                return _by_the_sides(x, y.max(), y.min(), z)
        for span in UNDER_SPAN * np.array([1.0, 0.8, 1.2]):
            sides = middle[1] + span / 2, middle[1] - span / 2
            under = [near[np.abs(near[:, 1] - y) <= HAND_WIDTH, 2] for y in sides]
            if all(z.size for z in under):
                return _from_below(x, sides, [z.min() for z in under])
    raise InputError("no place for two hands was found at the load's near (-x) end; give grasps")


def _point(values: Iterable[float]) -> Point:
    x, y, z = map(float, values)
    return x, y, z


def _by_the_sides(x: float, left: float, right: float, z: float) -> tuple[Grasp, Grasp]:
    return (
        Grasp(_point((x, left, z)), (0.0, 1.0, 0.0), FORWARD),
        Grasp(_point((x, right, z)), (0.0, -1.0, 0.0), FORWARD),
    )


def _from_below(x: float, y: Sequence[float], z: Sequence[float]) -> tuple[Grasp, Grasp]:
    left, right = (Grasp(_point((x, y[k], z[k])), (0.0, 0.0, -1.0), FORWARD) for k in range(2))
    return left, right


def hand_poses(sizes: Proportions, grasps: tuple[Grasp, Grasp]) -> Floats:
    """T_load_hand of the left and right hand (2×4×4), for a person of these sizes."""
    poses = np.tile(np.eye(4), (2, 1, 1))
    for side, (point, normal, fingers) in enumerate(np.array(grasps)):
        # Cupped toward the other hand: a palm flat up would need more supination than people have.
        inward = np.array([0.0, -1.0 if side == 0 else 1.0, 0.0])
        palm = inward - normal
        palm -= fingers * (palm @ fingers)
        if np.linalg.norm(palm) < 0.5:  # The inner face of a handle: the palm turns outward.
            palm = -normal
        y = palm / np.linalg.norm(palm) * inward[1]
        poses[side, :3, :3] = np.column_stack([np.cross(y, -fingers), y, -fingers])
        stand_off = sizes.capsules[HAND[side], 6] + SKIN
        poses[side, :3, 3] = point + normal * stand_off - fingers * sizes.palm
    return poses
