"""A second opinion on clearance, from pybullet, which shares no code with the verifier."""

import numpy as np
import pybullet
from scipy.spatial.transform import Rotation, Slerp

REACH = 0.1  # m; the greatest clearance that is measured
CHUNK = 40_000  # triangles in one mesh, under pybullet's limit on vertices


def clearance(world, motion, load=None, substeps=1):
    """The least distance in metres from the capsules and a box load to the world, up to REACH.

    It is negative where they overlap. Each step between frames is sampled `substeps` times.
    """
    if load is not None and load.size is None:
        raise ValueError("pybullet finds no contacts between two concave meshes; give a box load")
    frames = len(motion.time)
    moments = np.linspace(0, frames - 1, (frames - 1) * substeps + 1)
    origin = motion.capsules[0, 0, 0, :3]
    capsules = _between(motion.capsules.reshape(frames, -1, 7), moments)
    shapes = [_capsule(capsule, origin) for capsule in capsules.swapaxes(0, 1)]
    if load is not None:
        shapes.append(_box(load.size, motion.T_world_load, moments, origin))
    client = pybullet.connect(pybullet.DIRECT)
    try:
        meshes = list(_meshes(world, origin, client))
        least = REACH
        for description, centres, turns in shapes:
            mover = _body(description, client)
            for centre, turn in zip(centres.tolist(), turns.tolist(), strict=True):
                pybullet.resetBasePositionAndOrientation(mover, centre, turn, client)
                for mesh in meshes:
                    points = pybullet.getClosestPoints(
                        mover, mesh, max(least, 0), physicsClientId=client
                    )
                    least = min([least, *(point[8] for point in points)])
        return least
    finally:
        pybullet.disconnect(client)


def _between(values, moments):
    before = moments.astype(int)
    after = np.minimum(before + 1, len(values) - 1)
    return (values[before].T + (moments - before) * (values[after] - values[before]).T).T


def _capsule(capsules, origin):
    """One capsule at N moments. It keeps its greatest length, which it has at the frames."""
    axes = capsules[:, 3:6] - capsules[:, :3]
    tilt = np.arctan2(np.hypot(axes[:, 0], axes[:, 1]), axes[:, 2])
    turns = Rotation.from_euler("ZY", np.column_stack([np.arctan2(axes[:, 1], axes[:, 0]), tilt]))
    description = {
        "shapeType": pybullet.GEOM_CAPSULE,
        "radius": capsules[:, 6].max(),
        "height": np.linalg.norm(axes, axis=1).max(),
    }
    return description, capsules[:, :3] + axes / 2 - origin, turns.as_quat()


def _box(size, poses, moments, origin):
    turns = Slerp(np.arange(len(poses)), Rotation.from_matrix(poses[:, :3, :3]))(moments)
    description = {"shapeType": pybullet.GEOM_BOX, "halfExtents": np.divide(size, 2).tolist()}
    return description, _between(poses[:, :3, 3], moments) - origin, turns.as_quat()


def _meshes(world, origin, client):
    for first in range(0, len(world.faces), CHUNK):
        vertices = world.vertices[world.faces[first : first + CHUNK].ravel()] - origin
        description = {
            "shapeType": pybullet.GEOM_MESH,
            "vertices": vertices.tolist(),
            "indices": list(range(len(vertices))),
        }
        yield _body(description, client)


def _body(description, client):
    shape = pybullet.createCollisionShape(**description, physicsClientId=client)
    body = pybullet.createMultiBody(0, shape, physicsClientId=client)
    if description["shapeType"] != pybullet.GEOM_CAPSULE:  # a capsule's margin is its radius
        pybullet.changeDynamics(body, -1, collisionMargin=0, physicsClientId=client)
    return body
