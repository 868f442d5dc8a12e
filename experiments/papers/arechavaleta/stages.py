"""Figures 4 to 6: one walk under the monkey bars, after each of the three stages."""

import numpy as np
from matplotlib.axes import Axes

from experiments.papers import surfaces
from experiments.papers.arechavaleta.runs import collisions, named, planned, stoop, unrepaired
from experiments.papers.charts import BLUE, GREY, PURPLE, RED, panels
from experiments.papers.items import Claim, Effort, Finding, item
from experiments.papers.studio import Camera, Shot, Surface, photograph
from mannequin import Motion
from mannequin.skeleton import HEAD
from planners import verify
from planners.report.clearance import body_clearance, load_clearance
from worlds import World
from worlds.scenes.monkey_bars import LADDER_X, LANE_Y, RUNG_UNDERSIDE

PLACES = (5.0, 6.2, 7.4, 8.6, 9.8, 11.0)  # the x of the poses that are shown
CAMERA = Camera((7.95, LANE_Y, 1.0), -106, 3, 3.5)
ASPECT = 2.5


def _shoot(plot: Axes, title: str, things: list[Surface], effort: Effort) -> None:
    world = planned("monkey_bars").task.world
    clear = [
        part
        for part in world.parts()
        if part.name.startswith(("floor", "path", "monkey")) or part.vertices[:, 1].max() > LANE_Y
    ]
    photograph(World.from_parts(clear), [Shot(plot, title, CAMERA, things)], effort, ASPECT, 2.5)


def _crown(motion: Motion) -> np.ndarray:
    head = motion.capsules[:, 0, HEAD]
    return head[:, [2, 5]].max(axis=1) + head[:, 6]


@item(
    "Figure 4",
    "After Stage I: the cylinder and the load",
    theirs="Some configurations along a planned trajectory. The cylinder and the object are free "
    "of collisions, and the upper body is not yet considered.",
    differs="The playground is our own, with a fence that leaves only the lane under the bars. The "
    "picture leaves out what is on the camera's side of it.",
)
def trajectory(effort: Effort) -> Finding:
    result = planned("monkey_bars")
    task, motion, cylinders = result.task, unrepaired(result), result.trace.cylinders
    things = [surfaces.line(cylinders[::5, :3], BLUE)]
    for frame in surfaces.passing(motion, PLACES):
        things += surfaces.cage(cylinders[frame], BLUE, 0.009)
        things.append(surfaces.carried(task.load, motion.T_world_load[frame]))
    figure, (picture, speeds) = panels("a;b", 6.4, height_ratios=(3.2, 1))
    _shoot(picture, "The trajectory", things, effort)
    velocity = np.gradient(cylinders[:, :2], motion.time, axis=0)
    speeds.plot(motion.time, np.linalg.norm(velocity, axis=1), color=BLUE)
    speeds.set(xlabel="time, s", ylabel="speed, m/s", title="Its timing")
    most = np.linalg.norm(np.gradient(velocity, motion.time, axis=0), axis=1).max()
    gap = load_clearance(task.world, task.load, motion.T_world_load).min()
    low = {
        pair
        for pair in collisions(task, motion)
        if any(word in pair[0] for word in ("load", "pelvis", "thigh", "shank", "foot"))
    }
    claims = [
        Claim(
            "Stage I leaves the lower body and the object free of collisions.",
            not low and gap > 0,
            f"Of those, the verifier finds {named(low)}. The load keeps {100 * gap:.0f} cm clear.",
        ),
        Claim(
            "The path is timed within the user's limits.",
            most <= 1.01 * task.settings.acceleration,
            f"The acceleration peaks at {most:.2f} m/s²; the limit is "
            f"{task.settings.acceleration:g}.",
        ),
    ]
    return Finding(claims, figure)


@item(
    "Figure 5",
    "After Stage II: walking and holding",
    theirs="Frames of the same trajectory, now walked with the object in both hands. The head "
    "runs into the bars.",
    differs="Their walk is blended from motion capture. This one is the parametric gait, which "
    "needs no data. A head under the bars and higher than they are is purple.",
)
def animation(effort: Effort) -> Finding:
    result = planned("monkey_bars")
    task, motion = result.task, unrepaired(result)
    x = motion.capsules[:, 0, HEAD, 0]
    struck = (_crown(motion) > RUNG_UNDERSIDE) & (x > LADDER_X[0]) & (x < LADDER_X[1])
    things = [
        surface
        for frame in surfaces.passing(motion, PLACES)
        for surface in surfaces.posed(
            task, motion, frame, {HEAD: PURPLE} if struck[frame] else None
        )
    ]
    figure, (picture,) = panels("a", 4.7)
    _shoot(picture, "Before any repair", things, effort)
    met = collisions(task, motion)
    slips = sum(fault.kind == "grasp" for fault in verify(task, motion).faults)
    claims = [
        Claim(
            "The head is left in collision with the bars.",
            any(body == "head" and "bars" in part for body, part in met),
            f"The verifier finds: {named(met)}.",
        ),
        Claim(
            "The hands stay on the object.",
            slips == 0,
            f"It finds {slips} faults of the grasp in {len(motion.time)} frames.",
        ),
    ]
    return Finding(claims, figure)


@item(
    "Figure 6",
    "After Stage III: the head ducks",
    theirs="The same walk with the spine bent, so that the head passes under the bars while the "
    "object is still carried.",
    differs="The method is theirs: a random search, made as small as it can be and warped in and "
    "out. We then check the whole motion with a second collision library.",
)
def repaired(effort: Effort) -> Finding:
    result = planned("monkey_bars")
    task, motion, before = result.task, result.motion, unrepaired(result)
    figure, (picture, heights) = panels("a;b", 6.7, height_ratios=(2.7, 1))
    things = surfaces.time_lapse(task, motion, surfaces.passing(motion, PLACES))
    _shoot(picture, "After the repair", things, effort)
    heights.fill_between(LADDER_X, RUNG_UNDERSIDE, 1.8, color=GREY, alpha=0.3, label="the bars")
    for each, color, label in ((before, RED, "Stage II"), (motion, BLUE, "Stage III")):
        heights.plot(each.capsules[:, 0, HEAD, 0], _crown(each), color=color, label=label)
    heights.set(xlabel="x, m", ylabel="m", title="The top of the head")
    heights.legend(loc="lower left")
    met, kinds = collisions(task, motion), [repair.kind for repair in result.repairs]
    gap = body_clearance(task.world, motion.capsules[:, 0]).min()
    claim = Claim(
        "Bending the spine removes the collision.",
        "spine" in kinds and not met,
        f"The spine and the neck bend by {stoop(motion).max():.0f}° in all, and the body passes "
        f"within {1000 * gap:.0f} mm. The verifier finds {named(met)}.",
    )
    return Finding([claim], figure)


ITEMS = (trajectory, animation, repaired)
