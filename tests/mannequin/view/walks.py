"""Motions and rooms for the viewer's tests."""

import numpy as np

from mannequin.body import Mannequin
from mannequin.motion import Motion
from mannequin.skeleton import DOF_NAMES
from mannequin.view import Overlays
from worlds.shapes import box
from worlds.world import Part, World

GREY = (0.6, 0.6, 0.6)
AVERAGE = Mannequin()


def glide(start, goal, seconds=1.0, people=1, body=AVERAGE):
    """People abreast, with bent elbows and a load ahead, who slide along a line at 30 Hz."""
    time = np.linspace(0, seconds, round(30 * seconds) + 1)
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


def overlays_for(motion, repaired, shown=()):
    """A roadmap beside the walk, a cylinder round it, and frames that were bowed before repair."""
    ground = motion.q[:, 0, :3] - (0, 0, AVERAGE.hip_height)
    q_before = motion.q[repaired, 0]
    q_before[:, DOF_NAMES.index("lumbar_flexion")] = 0.7
    ends = ground[[0, -1]] + [(-2, 0.6, 0), (2, 0.6, 0)]
    cylinders = ground[:, [0, 1, 2, 2, 2]] * (1, 1, 1, 1, 0) + (0, 0, 0, 1.4, 0.3)
    return Overlays(shown, ends[None], ends, cylinders, np.array(repaired), q_before)


def _channels(picture):
    return np.moveaxis(np.asarray(picture.convert("RGB"), dtype=float), -1, 0)


def red_pixels(picture):
    """Where the first person's shirt shows."""
    r, g, b = _channels(picture)
    return (r > 2 * g) & (r > 2 * b) & (r > 90)


def overlay_pixels(picture):
    """Where each overlay shows, by its hue: blue, cyan, the left foot's green, and violet."""
    r, g, b = _channels(picture)
    return {
        "roadmap": (b > 2 * g) & (g > 4 * r),
        "cylinder": (g > 90) & (r < g / 8) & (np.abs(g - b) < g / 8),
        "footsteps": (g > 90) & (g > 3 * r) & (g > 3 * b),
        "repair": (r > g + 30) & (b > g + 45),
    }


def overlays_in(picture):
    return {name for name, pixels in overlay_pixels(picture).items() if pixels.sum() > 5}
