"""Figures 11 and 12: a level tray rises over the piano, and an elbow passes the lamp."""

import numpy as np

from experiments.papers import surfaces
from experiments.papers.arechavaleta.runs import collisions, named, planned, unrepaired
from experiments.papers.charts import BLUE, GREEN, GREY, ORANGE, panels
from experiments.papers.items import Claim, Effort, Finding, item
from experiments.papers.studio import Camera, Shot, photograph
from mannequin import Motion
from mannequin.skeleton import FOREARM, HAND, SIDES, UPPER_ARM
from planners import Task
from planners.report.clearance import body_clearance
from worlds.arrays import Floats
from worlds.scenes.living_room import PIANO_HEIGHT, PIANO_LENGTH, PIANO_X

LEVEL = 1.0  # degrees of tilt, which is what the verifier allows a level load
THEIR_SWIVEL = 30.0  # degrees, section V-B
UNMOVED = 1e-6  # m


@item(
    "Figure 11",
    "The tray rises over the piano",
    theirs="(a) The start, (b) the goal and (c) key frames of a walk between a grand piano and a "
    "wall with paintings. The level tray is raised over the piano's tail.",
    differs="The room is ours. Its passage is 0.66 m wide and the tray 0.7 m, and nothing stands "
    "on the tray.",
)
def piano(effort: Effort) -> Finding:
    result = planned("piano")
    task, motion = result.task, result.motion
    figure, (*ends, whole, heights) = panels("ab;cc;dd", 9.4, height_ratios=(1.5, 2.7, 1))
    camera = Camera((3.95, 5.7, 0.85), -90, 27, 3.9)
    views = (
        (ends[0], "(a) The start", Camera((2.3, 5.7, 0.9), -115, 18, 3.0), [0]),
        (ends[1], "(b) The goal", Camera((5.7, 5.7, 0.9), -60, 18, 3.0), [-1]),
        (whole, "(c) The whole walk", camera, surfaces.spaced(motion, 6)),
    )
    shots = [Shot(*view, surfaces.time_lapse(task, motion, frames)) for *view, frames in views]
    photograph(task.world, shots[:2], effort, 2.1)
    photograph(task.world, shots[2:], effort, 2.4)
    x, z = motion.T_world_load[:, [0, 2], 3].T
    underside = z - task.load.size[2] / 2
    span = (PIANO_X, PIANO_X + PIANO_LENGTH)
    heights.fill_between(span, 0.8, PIANO_HEIGHT, color=GREY, alpha=0.3, label="the piano")
    heights.plot(x, underside, color=BLUE, label="the tray's underside")
    heights.set(xlabel="x, m", ylabel="height, m", ylim=(0.8, underside.max() + 0.05))
    heights.legend(loc="upper right")
    tilt = np.degrees(np.arccos(motion.T_world_load[:, 2, 2].clip(-1, 1))).max()
    residual, kinds = collisions(task, unrepaired(result)), {each.kind for each in result.repairs}
    claims = [
        Claim(
            "The tray is raised to clear the piano, and stays level.",
            underside[0] < PIANO_HEIGHT < underside.max() and tilt < LEVEL,
            f"It rises from {underside[0]:.2f} to {underside.max():.2f} m, over a piano of "
            f"{PIANO_HEIGHT:g} m, and tilts by {tilt:.1f}° at most.",
        ),
        Claim(
            "This walk leaves Stage III nothing to do.",
            not kinds,
            f"After Stage II the verifier finds: {named(residual)}. Repairs made: "
            f"{', '.join(sorted(kinds)) or 'none'}.",
        ),
    ]
    return Finding(claims, figure)


def _swivels(task: Task, before: Motion, after: Motion) -> tuple[Floats, Floats]:
    """For each frame and side: the degrees by which the elbow has turned about the line from the
    shoulder to the wrist, and the metres by which it has come nearer to the other shoulder."""
    spokes, reaches = [], []
    for motion in (before, after):
        joints = task.mannequin.body_poses(motion.q[:, 0])[..., :3, 3]
        shoulder, elbow, wrist = (joints[:, list(bodies)] for bodies in (UPPER_ARM, FOREARM, HAND))
        spoke = np.cross(wrist - shoulder, elbow - shoulder)
        spokes.append(spoke / np.linalg.norm(spoke, axis=-1, keepdims=True))
        reaches.append(np.linalg.norm(elbow - shoulder[:, ::-1], axis=-1))
    angles = np.degrees(np.arccos((spokes[0] * spokes[1]).sum(axis=-1).clip(-1, 1)))
    return angles, reaches[0] - reaches[1]


@item(
    "Figure 12",
    "An elbow swivels past the lamp",
    theirs="A walk between the piano and a desk, in which the left elbow is drawn in to miss a "
    "reading lamp. The tray does not move, and the elbow may swivel by about 30°.",
    differs="The room is ours, and our lamp stands on the walker's right.",
)
def lamp(effort: Effort) -> Finding:
    result = planned("lamp")
    task, motion, before = result.task, result.motion, unrepaired(result)
    angles, inward = _swivels(task, before, motion)
    frame, side = np.unravel_index(angles.argmax(), angles.shape)
    arm = (UPPER_ARM[side], FOREARM[side])
    figure, (left, right, swivel, gaps) = panels("ab;cd", 6.6, height_ratios=(2.1, 1))
    camera = Camera(motion.capsules[frame, 0, FOREARM[side], :3] + (0, 0.1, 0.17), 2, 16, 1.7)
    shots = [
        Shot(plot, title, camera, surfaces.posed(task, each, frame, dict.fromkeys(arm, color)))
        for plot, title, each, color in (
            (left, "After Stage II", before, ORANGE),
            (right, "After Stage III", motion, GREEN),
        )
    ]
    photograph(task.world, shots, effort, 1.35)
    swivel.plot(motion.time, angles[:, side], color=GREEN, label=f"our {SIDES[side]} elbow")
    swivel.axhline(THEIR_SWIVEL, color=GREY, ls="--", label="their limit")
    swivel.set(xlabel="time, s", ylabel="swivel, degrees")
    swivel.legend(loc="center right")
    for each, color, label in ((before, ORANGE, "Stage II"), (motion, GREEN, "Stage III")):
        clear = body_clearance(task.world, each.capsules[:, 0])
        gaps.plot(motion.time, 100 * clear, color=color, label=label)
    moment = motion.time[frame]
    gaps.set(
        xlabel="time, s", ylabel="clearance, cm", xlim=(moment - 0.5, moment + 0.5), ylim=(0, 9)
    )
    gaps.legend(loc="lower right")
    residual = collisions(task, before)
    moved = np.abs(motion.T_world_load - before.T_world_load).max()
    claims = [
        Claim(
            "Stage II leaves an arm in collision with the lamp.",
            any("arm" in body and "lamp" in part for body, part in residual),
            f"The verifier finds: {named(residual)}.",
        ),
        Claim(
            "A small swivel towards the body removes it, and the tray need not move.",
            angles.max() <= THEIR_SWIVEL and inward[frame, side] > 0 and moved < UNMOVED,
            f"The elbow swivels by {angles.max():.0f}° and comes {100 * inward[frame, side]:.1f} "
            f"cm nearer to the other shoulder. The tray moves by {1000 * moved:.1f} mm.",
        ),
    ]
    return Finding(claims, figure)


ITEMS = (piano, lamp)
