"""Where the hands go on a load."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mannequin.anthropometry import Proportions
from mannequin.skeleton import HAND
from worlds.arrays import Floats
from worlds.bounded import bounded_array
from worlds.errors import InputError

Point = tuple[float, float, float]

MAX_SIDE_SPAN = 0.62  # m; a wider load is held from below
UNDER_SPAN = 0.44  # m between hands that hold from below
SPAN_SHARES = (1.0, 0.8, 1.2, 0.6)  # of that, tried in turn under a mesh
PALM_INSET = 0.065  # m from the near face: the wrists stay behind it, clear of the load
MAX_GRASP_HEIGHT = 0.4  # m above the bottom: a tall load must not hang before the knees
SKIN = 0.0005  # m between a hand's capsule and the load
SNAP = 0.03  # m that a given grasp may lie from the surface
PALM_REACH, PALM_GAP = 0.03, 0.015  # m along the hand, and off it, within which a mesh bears on it
SURFACE_SAMPLES = 100_000
FORWARD = (1.0, 0.0, 0.0)


class Grasp(NamedTuple):
    """In the load's frame: the point under the palm, the outward normal there, and the direction
    of the fingers, which is square to the normal."""

    point: Point
    normal: Point
    fingers: Point


Grasps = tuple[Grasp, Grasp]  # the left one, then the right


def box_grasps(size: Point) -> Grasps:
    """The left and right grasp of a box: by its sides, or from below when it is wide."""
    depth, width, height = size
    x = min(PALM_INSET - depth / 2, 0.0)
    if width > MAX_SIDE_SPAN:
        return _from_below(x, (UNDER_SPAN / 2, -UNDER_SPAN / 2), (-height / 2, -height / 2))
    return _by_the_sides(x, width / 2, -width / 2, min(MAX_GRASP_HEIGHT - height / 2, 0.0))


def nearest_grasps(
    triangles: Floats, points: Sequence[Sequence[float]], R_load_given: Floats
) -> Grasps:
    """Grasps at the points of a surface (T×3×3) nearest to the given ones, fingers forward.

    Each normal follows its face's winding, which is outward on a box but may not be on a mesh.
    """
    from trimesh.triangles import closest_point

    if bounded_array(points).shape != (2, 3):
        raise InputError("grasps must be two points, [[x, y, z], [x, y, z]]: left, then right")
    turned = np.array(points, dtype=float) @ R_load_given.T
    if turned[0, 1] <= turned[1, 1]:
        raise InputError(
            "grasps: the left one comes first, and must have the greater y after any turn"
        )
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    real = np.linalg.norm(normals, axis=1) > 1e-14
    triangles, normals = triangles[real], normals[real]
    normals *= 1.0 / np.linalg.norm(normals, axis=1, keepdims=True)
    grasps = []
    for given, point in zip(points, turned, strict=True):
        nearest = closest_point(triangles, np.tile(point, (len(triangles), 1)))
        gaps = np.linalg.norm(nearest - point, axis=1)
        if not gaps.size or gaps.min() > SNAP:
            raise InputError(
                f"grasps: {list(map(float, given))} is more than {SNAP:g} m from the load's "
                "surface; give points on it, in metres with z up, before any turn"
            )
        # On an edge, take the face that a hand reaching forward can lie flat on.
        face = np.argmin(gaps + 1e-6 * np.abs(normals[:, 0]))
        normal = normals[face]
        along = np.array([1.0, 0.0, 0.0] if abs(normal[0]) < 0.9 else [0.0, 0.0, 1.0])
        along -= normal * (along @ normal)
        grasps.append(Grasp(*map(as_point, (nearest[face], normal, along / np.linalg.norm(along)))))
    return grasps[0], grasps[1]


def surface_points(triangles: Floats) -> Floats:
    """Points all over a surface (T×3×3), its corners among them."""
    from trimesh import Trimesh
    from trimesh.sample import sample_surface

    corners = triangles.reshape(-1, 3)
    mesh = Trimesh(corners, np.arange(len(corners)).reshape(-1, 3), process=False)
    return np.vstack([corners, sample_surface(mesh, SURFACE_SAMPLES, seed=0)[0]])


def mesh_grasps(points: Floats, sizes: Proportions) -> Iterator[Grasps]:
    """Grasps where flat hands of these sizes lie on the near end of a mesh, as they would hold a
    box; the most natural first. `points` are its `surface_points`."""
    radius = sizes.capsules[HAND[0], 6]
    low, high = points.min(axis=0), points.max(axis=0)
    middle = (low + high) / 2
    best = min(low[2] + MAX_GRASP_HEIGHT, middle[2])
    heights = best + np.array(sorted(np.arange(-0.4, 0.41, 0.02), key=abs))
    heights = heights[(low[2] <= heights) & (heights <= high[2])]
    for x in min(low[0] + PALM_INSET, middle[0]) + np.arange(0.0, 0.25, 0.04):
        near = points[np.abs(points[:, 0] - x) <= sizes.palm] - (x, 0.0, 0.0)
        beside = (_beside(near, x, z, middle[1], radius) for z in heights)
        under = (_under(near, x, middle[1], UNDER_SPAN * share, radius) for share in SPAN_SHARES)
        for found in (beside, under):
            yield from itertools.islice(filter(None, found), 1)


def _beside(near: Floats, x: float, z: float, middle: float, radius: float) -> Grasps | None:
    along, y, _ = near[np.abs(near[:, 2] - z) <= radius].T
    if not (_bears(along, y) and _bears(along, -y) and y.min() < middle < y.max()):
        return None
    return _by_the_sides(x, y.max(), y.min(), z) if np.ptp(y) <= MAX_SIDE_SPAN else None


def _under(near: Floats, x: float, middle: float, span: float, radius: float) -> Grasps | None:
    sides = middle + span / 2, middle - span / 2
    strips = [near[np.abs(near[:, 1] - y) <= radius] for y in sides]
    if not all(_bears(strip[:, 0], -strip[:, 2]) for strip in strips):
        return None
    return _from_below(x, sides, [strip[:, 2].min() for strip in strips])


def _bears(along: Floats, out: Floats) -> bool:
    """Whether a flat hand, laid on the points that stand `out` farthest, has some at its palm."""
    at_palm = out[np.abs(along) <= PALM_REACH]
    return bool(at_palm.size and out.max() - at_palm.max() <= PALM_GAP)


def turned(grasps: Grasps, R: Floats) -> Grasps:
    """The same grasps in a frame that is rotated by R."""
    left, right = (Grasp(*map(as_point, vectors)) for vectors in np.array(grasps) @ R.T)
    return left, right


def as_point(values: Iterable[float]) -> Point:
    x, y, z = map(float, values)
    return x, y, z


def _by_the_sides(x: float, left: float, right: float, z: float) -> Grasps:
    return (
        Grasp(as_point((x, left, z)), (0.0, 1.0, 0.0), FORWARD),
        Grasp(as_point((x, right, z)), (0.0, -1.0, 0.0), FORWARD),
    )


def _from_below(x: float, y: Sequence[float], z: Sequence[float]) -> Grasps:
    left, right = (Grasp(as_point((x, y[k], z[k])), (0.0, 0.0, -1.0), FORWARD) for k in range(2))
    return left, right


def hand_poses(sizes: Proportions, grasps: Grasps) -> Floats:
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
