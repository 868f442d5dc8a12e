"""A close-up of a bottleneck: from above, from the side or from behind, and in perspective."""

import io
import math
import textwrap
import warnings
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mannequin.motion import Motion
from mannequin.skeleton import BODY_COUNT, BODY_NAMES, DOF_COUNT, ROOT_YAW
from mannequin.view import render
from planners.diagnosis.closeup import closeup, within
from planners.diagnosis.drawings import Subject, View, draw
from planners.diagnosis.naming import mover_in_words, told
from planners.results import Bottleneck, Result
from planners.tasks import Task
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.frames import UP, rotation_of, transformed
from worlds.wording import one_line, spaced

SHEET, DPI, PERSPECTIVE = (13.0, 5.2), 100, (410, 410)  # inches; pixels
PANELS = [(left, 0.1, 0.29, 0.725) for left in (0.045, 0.38, 0.695)]
BORDER, LEAST_SIDE, UNDER, OVER = 0.6, 3.0, 0.3, 2.6  # m round it all; across; about the floor
MOST_LETTERS, LINE = 44, 150
# The camera: its angle from straight behind; its elevations, usual and at a corner; its distance,
# in sides of the close-up.
ASIDE, ELEVATIONS, DISTANCE = math.radians(50.0), (22.0, 55.0), 1.45
KNEES, CUT_BEHIND, CUT_ABOVE, FAR = 0.4, 0.35, 0.2, 1e3  # m


def bottleneck_picture(result: Result) -> bytes:
    """As a PNG. The parts that are met are red, and what meets them is orange."""
    task, found = result.task, result.bottleneck
    if found is None:
        raise InputError(f"the result is {result.status}, and has no bottleneck to draw")
    q = np.empty((0, DOF_COUNT)) if found.q is None else np.reshape(found.q, (-1, DOF_COUNT))
    subject, box = _subject(task, found, q)
    figure, side = Figure(SHEET, DPI), float(box[1, 0] - box[0, 0])
    about = told(task.world, found) if found.parts else result.reason
    title = f"{spaced(result.status).capitalize()}: {about}"
    lines = textwrap.wrap(one_line(title), LINE, max_lines=2)
    figure.text(0.5, 0.945, "\n".join(lines), ha="center", va="center", size=11, parse_math=False)
    plots = [figure.add_axes(panel) for panel in PANELS]
    views = _views(found, box, q[0, ROOT_YAW] if len(q) else 0.0)
    parts = "\n".join(one_line(part, MOST_LETTERS) for part in found.parts[:3])
    for plot, (name, view) in zip(plots[: 3 - bool(len(q))], views.items(), strict=False):
        draw(plot, subject, view, mover_in_words(found.mover), parts)
        _frame(plot, name, view.of(box.mean(axis=0))[:2], side)
    if len(q):
        _in_perspective(plots[2], task, subject, q, side)
    content = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure.savefig(content, format="png", pil_kwargs={"compress_level": 3})
    return content.getvalue()


def _subject(task: Task, found: Bottleneck, q: Floats) -> tuple[Subject, Floats]:
    """And the box (2×3), square in plan, that is shown."""
    bodies = [person.capsules(pose) for person, pose in zip(task.people, q, strict=False)]
    capsules, load = np.reshape(bodies, (-1, 7)), np.empty((0, 3, 3))
    if task.load is not None and (T := found.T_world_load) is not None:
        load = transformed(T, task.load.vertices[task.load.faces])
    points = np.vstack([found.at, *(found.gap or ()), capsules[:, :6].reshape(-1, 3), *load])
    low, high = points.min(axis=0), points.max(axis=0)
    side = max(float((high - low).max()) + 2 * BORDER, LEAST_SIDE)
    box = (low + high) / 2 + np.outer([-0.5, 0.5], np.full(3, side))
    box[:, 2] = low[2] - UNDER, max(high[2] + UNDER, low[2] + OVER)
    named = [found.mover.endswith(name) for name in BODY_NAMES]
    blamed = np.zeros((len(bodies), BODY_COUNT), bool)
    if len(bodies):
        blamed[-1 if found.mover not in BODY_NAMES else 0] = named
    scene = closeup(task.world, found, box, np.append(q[0, :2] if len(q) else low[:2], low[2]))
    return Subject(found, scene, capsules, blamed.ravel(), load), box


def _views(found: Bottleneck, box: Floats, yaw: float) -> dict[str, View]:
    """From above, and then whichever of the other two shows more."""
    at, ahead = np.array(found.at), np.array([math.cos(yaw), math.sin(yaw), 0.0])
    right, origin = np.cross(ahead, UP), at * (1.0, 1.0, 0.0)
    # Just above a touch, so that a beam which is met from below is in the cut.
    top = max(z for _, _, z in (found.at, *(found.gap or ()))) + 0.02
    plan = View(np.eye(3), np.zeros(3), top, top - box[0, 2])
    side = View(np.array([ahead, UP, right]), origin, 0.002, 1.5)
    rear = View(np.array([right, UP, -ahead]), origin, 0.002, 1.5)
    views = {"from above": plan, "from behind": rear, "from the side": side}
    return views if found.kind == "narrow" else {"from above": plan, "from the side": side} | views


def _frame(plot: Axes, name: str, middle: Floats, side: float) -> None:
    x, y = middle[:, None] + np.array([-0.5, 0.5]) * side
    labels = ("x (m)", "y (m)") if name == "from above" else ("m from the bottleneck", "z (m)")
    plot.set(xlim=x, ylim=y, aspect=1, xlabel=labels[0], ylabel=labels[1])
    plot.set_title(name, size=10, y=1.0)
    plot.locator_params(nbins=5)
    plot.ticklabel_format(useOffset=False, style="plain")
    plot.tick_params(labelsize=8)


def _in_perspective(plot: Axes, task: Task, subject: Subject, q: Floats, side: float) -> None:
    T, capsules = subject.found.T_world_load, subject.capsules.reshape(1, len(q), -1, 7)
    feet = np.ones((1, len(q), 2), bool)
    still = Motion(np.zeros(1), q[None], capsules, ~feet, None if T is None else T[None])
    found, load = subject.found, None if T is None else task.load
    # From over a shoulder, with all that is in the line of sight cut down to the knees.
    steep = found.kind == "wedged"
    azimuth = q[0, ROOT_YAW] + (math.pi + ASIDE if not steep else math.pi / 2)
    R = rotation_of((0.0, 0.0, q[0, ROOT_YAW]))
    turned = replace(subject.scene, vertices=(subject.scene.vertices - found.at) @ R)
    knees = float(capsules[..., [2, 5]].min()) + KNEES - found.at[2]
    hidden = np.array(
        [[-FAR, -FAR, CUT_ABOVE if steep else knees], [FAR if steep else -CUT_BEHIND, FAR, FAR]]
    )
    scene = within(turned, hidden)[1]
    (image,) = render(
        replace(scene, vertices=scene.vertices @ R.T + found.at),
        still,
        load,
        [0],
        mannequin=task.people[: len(q)],
        size=PERSPECTIVE,
        azimuth=math.degrees(azimuth),
        elevation=ELEVATIONS[steep],
        distance=DISTANCE * side,
    )
    plot.imshow(np.asarray(image))
    plot.set_title("in perspective", size=10, y=1.0)
    plot.set_axis_off()
