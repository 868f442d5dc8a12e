"""Motions and rooms for the viewer's tests."""

import numpy as np

from mannequin.body import Mannequin
from mannequin.motion import Motion
from mannequin.skeleton import DOF_NAMES
from worlds.shapes import box
from worlds.world import Part, World

GREY = (0.6, 0.6, 0.6)


def glide(start, goal, seconds=1.0, people=1):
    """People abreast, with bent elbows and a load ahead, who slide along a line at 30 Hz."""
    body, time = Mannequin(), np.linspace(0, seconds, round(30 * seconds) + 1)
    yaw = np.arctan2(goal[1] - start[1], goal[0] - start[0])
    cos, sin = np.cos(yaw), np.sin(yaw)
    ground = np.linspace(start, goal, len(time))
    q = np.zeros((len(time), people, len(DOF_NAMES)))
    q[..., :3] = ground[:, None] + np.outer(np.arange(people), (-sin, cos, 0))
    q[..., 2] += body.hip_height
    q[..., DOF_NAMES.index("root_yaw")] = yaw
    for side in ("left", "right"):
        q[..., DOF_NAMES.index(f"{side}_elbow_flexion")] = 1.4
    T_world_load = np.tile(np.eye(4), (len(time), 1, 1))
    T_world_load[:, :2, :2] = [[cos, -sin], [sin, cos]]
    T_world_load[:, :3, 3] = ground + (0.38 * cos, 0.38 * sin, 1.05)
    return Motion(time, q, body.capsules(q), np.ones((len(time), people, 2), bool), T_world_load)


def boxes(*spans, shift=(0, 0, 0)):
    """A grey floor, and a grey box for each x, y and z span."""
    meshes = [box(*span).moved(*shift) for span in [((-9, 9), (-9, 9), (-0.1, 0)), *spans]]
    return World.from_parts(Part(f"{k}", m.vertices, m.faces, GREY) for k, m in enumerate(meshes))


def red_pixels(picture):
    """Where the first person's shirt shows."""
    r, g, b = np.moveaxis(np.asarray(picture.convert("RGB"), dtype=float), -1, 0)
    return (r > 2 * g) & (r > 2 * b) & (r > 90)
