"""The narrow phase, twice: pybullet measures gaps, and python-fcl says whether shapes touch."""

import math
from typing import Any

import fcl
import numpy as np
import pybullet
from scipy.spatial.transform import Rotation

from worlds.arrays import Bools, Floats, Ints

LENGTH_STEP = 1e-5  # m, up to which a capsule's length is rounded so that pybullet's shapes repeat
MOST_TRIANGLES = 40_000  # in one mesh, under pybullet's limit on vertices


class Bullet:
    """Gives gaps in metres, up to `reach`, and negative where shapes overlap. Its margins, which
    would add 1 mm to a mesh and round a box's corners, are set to zero."""

    def __init__(self, reach: float) -> None:
        self._reach, self._client = reach, pybullet.connect(pybullet.DIRECT)
        self._capsules: dict[tuple[float, int], int] = {}

    def close(self) -> None:
        pybullet.disconnect(self._client)

    def capsules_to_mesh(self, capsules: Floats, triangles: Floats) -> Floats:
        meshes = self._meshes(triangles)
        return np.array(
            [
                min(self._gap(-1, mesh, **placed) for mesh in meshes)
                for placed in self._placed(capsules, "A")
            ]
        )

    def capsules_to_capsules(self, first: Floats, second: Floats) -> Floats:
        pairs = zip(self._placed(first, "A"), self._placed(second, "B"), strict=True)
        return np.array([self._gap(-1, -1, **one, **other) for one, other in pairs])

    def box_to_mesh(self, sides: Floats, poses: Floats, triangles: Floats) -> Floats:
        """`poses` are N×7: a position, and a rotation as x, y, z, w."""
        box = self._body(pybullet.GEOM_BOX, halfExtents=(sides / 2).tolist())
        meshes = self._meshes(triangles)
        return np.array([self._moved_to([box], pose, meshes) for pose in poses.tolist()])

    def mesh_to_mesh(self, own: Floats, poses: Floats, near: list[Ints], other: Floats) -> Floats:
        """Two concave meshes never collide in pybullet, so each triangle of the `other` that is
        `near` a pose is a convex shape of its own."""
        meshes = self._meshes(own)
        hulls = {
            face: self._body(pybullet.GEOM_MESH, vertices=other[face].tolist())
            for face in np.unique(np.concatenate(near)).tolist()
        }
        return np.array(
            [
                self._moved_to(meshes, pose, [hulls[face] for face in faces.tolist()])
                for pose, faces in zip(poses.tolist(), near, strict=True)
            ]
        )

    def _moved_to(self, bodies: list[int], pose: list[float], others: list[int]) -> float:
        for body in bodies:
            pybullet.resetBasePositionAndOrientation(body, pose[:3], pose[3:], self._client)
        return min(self._gap(body, other) for body in bodies for other in others)

    def _gap(self, first: int, second: int, **shapes: Any) -> float:
        points = pybullet.getClosestPoints(
            first, second, self._reach, physicsClientId=self._client, **shapes
        )
        return float(min([self._reach, *(point[8] for point in points)]))

    def _placed(self, capsules: Floats, side: str) -> list[dict[str, Any]]:
        return [
            {
                f"collisionShape{side}": self._capsule(radius, math.ceil(length / LENGTH_STEP)),
                f"collisionShapePosition{side}": pose[:3],
                f"collisionShapeOrientation{side}": pose[3:],
            }
            for radius, length, *pose in _upright(capsules).tolist()
        ]

    def _capsule(self, radius: float, steps: int) -> int:
        if (radius, steps) not in self._capsules:
            self._capsules[radius, steps] = self._shape(
                pybullet.GEOM_CAPSULE, radius=radius, height=steps * LENGTH_STEP
            )
        return self._capsules[radius, steps]

    def _meshes(self, triangles: Floats) -> list[int]:
        """With indices, a mesh stays concave."""
        pieces = np.array_split(triangles, math.ceil(len(triangles) / MOST_TRIANGLES))
        return [
            self._body(pybullet.GEOM_MESH, vertices=v.tolist(), indices=list(range(len(v))))
            for v in (piece.reshape(-1, 3) for piece in pieces)
        ]

    def _body(self, kind: int, **sizes: Any) -> int:
        body = pybullet.createMultiBody(0, self._shape(kind, **sizes), physicsClientId=self._client)
        pybullet.changeDynamics(body, -1, collisionMargin=0, physicsClientId=self._client)
        return int(body)

    def _shape(self, kind: int, **sizes: Any) -> int:
        return int(pybullet.createCollisionShape(kind, **sizes, physicsClientId=self._client))


class Fcl:
    """The same questions, on shapes of their true size."""

    def capsules_to_mesh(self, capsules: Floats, triangles: Floats) -> Bools:
        mesh = _model(triangles)
        return np.array([_touch(mesh, capsule) for capsule in _capsules(capsules)])

    def capsules_to_capsules(self, first: Floats, second: Floats) -> Bools:
        return np.array(list(map(_touch, _capsules(first), _capsules(second))))

    def box_to_mesh(self, sides: Floats, poses: Floats, triangles: Floats) -> Bools:
        mesh, box = _model(triangles), fcl.CollisionObject(fcl.Box(*sides.tolist()))
        return np.array([_touch(mesh, _moved(box, pose)) for pose in poses.tolist()])

    def mesh_to_mesh(self, own: Floats, poses: Floats, near: list[Ints], other: Floats) -> Bools:
        mesh, moving = _model(other[np.unique(np.concatenate(near))]), _model(own)
        return np.array([_touch(mesh, _moved(moving, pose)) for pose in poses.tolist()])


def _upright(capsules: Floats) -> Floats:
    """N×9: the radius, the length and the pose of each. Both engines' capsules lie along z."""
    axes = capsules[:, 3:6] - capsules[:, :3]
    bearing, tilt = (
        np.arctan2(axes[:, 1], axes[:, 0]),
        np.arctan2(np.hypot(*axes.T[:2]), axes[:, 2]),
    )
    turns = Rotation.from_euler("ZY", np.column_stack([bearing, tilt])).as_quat()
    lengths = np.linalg.norm(axes, axis=1)
    return np.column_stack([capsules[:, 6], lengths, capsules[:, :3] + axes / 2, turns])


def _capsules(capsules: Floats) -> list[fcl.CollisionObject]:
    return [
        _moved(fcl.CollisionObject(fcl.Capsule(radius, length)), pose)
        for radius, length, *pose in _upright(capsules).tolist()
    ]


def _moved(shape: fcl.CollisionObject, pose: list[float]) -> fcl.CollisionObject:
    shape.setTranslation(np.array(pose[:3]))
    shape.setQuatRotation([pose[6], *pose[3:6]])
    return shape


def _model(triangles: Floats) -> fcl.CollisionObject:
    vertices, model = triangles.reshape(-1, 3), fcl.BVHModel()
    model.beginModel(len(triangles), len(vertices))
    model.addSubModel(vertices, np.arange(len(vertices)).reshape(-1, 3))
    model.endModel()
    return fcl.CollisionObject(model)


def _touch(first: fcl.CollisionObject, second: fcl.CollisionObject) -> bool:
    return bool(fcl.collide(first, second, fcl.CollisionRequest(), fcl.CollisionResult()))
