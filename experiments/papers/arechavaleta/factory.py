"""Figures 7 to 10: a rail is carried under a balcony and between drums."""

import numpy as np

from experiments.papers import surfaces
from experiments.papers.arechavaleta.runs import (
    collisions,
    load_turn,
    named,
    planned,
    stoop,
    unrepaired,
)
from experiments.papers.arechavaleta.tables import POLYGONS
from experiments.papers.charts import BLUE, GREY, ORANGE, RED, panels
from experiments.papers.items import Claim, Effort, Finding, item
from experiments.papers.studio import Camera, Shot, north_of, photograph
from mannequin import Motion
from mannequin.view.cutaway import below
from planners import verify
from worlds import World
from worlds.scenes.equipment import DRUM_RADIUS
from worlds.scenes.factory import AISLE_Y, BALCONY_X, DRUM_GAP, DRUMS_X

AT_EASE = 10.0  # degrees of the spine or of the load; walking itself sways them by a few
TURNED = 15.0  # degrees, beyond which the load counts as turned


def _open_to_the_south(y: float) -> World:
    """The factory, without what stands south of `y`."""
    return north_of(planned("factory").task.world, y)


def _at_drums(motion: Motion) -> int:
    return int(np.abs(motion.T_world_load[:, 0, 3] - DRUMS_X).argmin())


def _span(motion: Motion, frame: int) -> float:
    """The metres of the load across the aisle."""
    load = planned("factory").task.load
    return float(np.ptp(load.vertices @ motion.T_world_load[frame, 1, :3]))


@item(
    "Figure 7",
    "The factory",
    theirs="A view over a large industrial plant, crowded with pipes, drums, beams and ventilation "
    "units.",
    differs="Their model is not public. Ours is built in code, with the same kinds of obstacle. "
    "The picture leaves out the roof's trusses and the near wall.",
)
def overview(effort: Effort) -> Finding:
    result = planned("factory")
    task, motion = result.task, result.motion
    things = surfaces.time_lapse(task, motion, surfaces.spaced(motion, 2))
    things.append(surfaces.line(result.trace.cylinders[::5, :3], RED, 0.07))
    figure, (plot,) = panels("a", 6.2)
    shot = Shot(plot, "The hall, and the planned path", Camera((14.6, 8.3, 0), -97, 43, 25), things)
    photograph(below(_open_to_the_south(0.35), 4.6), [shot], effort, 1.85)
    ours, theirs = len(task.world.faces), POLYGONS["factory"][0]
    claim = Claim(
        "The planner copes with a scene of this size.",
        result.solved and ours > theirs / 2,
        f"It finds a verified walk of {result.length_m:.1f} m among {ours:,} triangles; their "
        f"scene has {theirs:,} polygons.",
    )
    return Finding([claim], figure)


@item(
    "Figure 8",
    "Key frames in the factory",
    theirs="Key frames of a worker who carries a steel rail from a start to a goal, past a low "
    "balcony and some drums.",
    differs="Our rail is 1.8 m long, and the gap between the drums is 1 m. The picture leaves out "
    "what stands on the camera's side of the aisle.",
)
def key_frames(effort: Effort) -> Finding:
    result = planned("factory")
    task, motion = result.task, result.motion
    things = surfaces.time_lapse(task, motion, surfaces.spaced(motion, 10))
    things.append(surfaces.line(result.trace.cylinders[::5, :3], RED))
    figure, (plot,) = panels("a", 3.5)
    shot = Shot(plot, "From left to right", Camera((13.75, AISLE_Y, 1.3), -90, 7, 5.6), things)
    photograph(_open_to_the_south(AISLE_Y - 1.0), [shot], effort, 3.5, zoom=3)
    faults = verify(task, motion).faults
    claim = Claim(
        "From the two ends alone, the planner makes a whole motion that is free of collisions.",
        not faults,
        f"The verifier finds {len(faults)} faults in {len(motion.time)} frames, which last "
        f"{result.duration_s:.1f} s.",
    )
    return Finding([claim], figure)


@item(
    "Figure 9",
    "Under the balcony, and between the drums",
    theirs="A close view of the worker bending under the balcony, and turning the rail to miss a "
    "drum.",
    differs="Their two obstacles seem to be met at once; ours are 5 m apart. Our worker may "
    "turn the rail by turning his whole body, and then step sideways.",
)
def close_up(effort: Effort) -> Finding:
    result = planned("factory")
    task, motion = result.task, result.motion
    turn = load_turn(motion)
    ducking, turning = int(stoop(motion).argmax()), _at_drums(motion)
    figure, (left, right) = panels("ab", 4.5)
    views = (
        (left, "The head passes under the beam", ducking, (-62, 4, 2.9)),
        (right, "The rail passes between the drums", turning, (-12, 30, 3.6)),
    )
    shots = [
        Shot(
            plot,
            title,
            Camera(np.append(motion.q[frame, 0, :2], 1.05), *view),
            surfaces.posed(task, motion, frame),
        )
        for plot, title, frame, view in views
    ]
    photograph(_open_to_the_south(AISLE_Y - 1.9), shots, effort, 1.3)
    before = collisions(task, unrepaired(result))
    spans = _span(motion, 0), _span(motion, turning)
    claims = [
        Claim(
            "Bending the spine and the head clears the balcony.",
            any("balcony" in part for _, part in before) and not collisions(task, motion),
            f"Before Stage III the verifier finds: {named(before)}. A bend of "
            f"{stoop(motion).max():.0f}° removes that.",
        ),
        Claim(
            "Turning the object clears the drums.",
            spans[0] > DRUM_GAP and turn[turning] > TURNED,
            f"Across the aisle the rail spans {spans[0]:.2f} m at first. It is threaded through "
            f"the gap of {DRUM_GAP:g} m turned by {turn[turning]:.0f}°, when it spans "
            f"{spans[1]:.2f} m.",
        ),
    ]
    return Finding(claims, figure)


@item(
    "Figure 10",
    "Regaining the posture",
    theirs="Two views of the worker leaving the narrow place: (a) the object moves back, and (b) "
    "he comes out upright.",
    differs="The curves are our addition. An upright stretch is a turn on the spot.",
)
def recovery(effort: Effort) -> Finding:
    result = planned("factory")
    task, motion = result.task, result.motion
    x, bend, turn = motion.q[:, 0, 0], stoop(motion), load_turn(motion)
    figure, (left, right, curves) = panels("ab;cc", 6.4, height_ratios=(2.1, 1))
    views = (
        (left, "(a) The rail comes back", (17.0, 18.8, 20.6), Camera((18.8, 11, 1), -62, 20, 4.9)),
        (right, "(b) He straightens up", (10.9, 12.2, 13.6), Camera((12.3, 11, 1), -66, 5, 3.7)),
    )
    shots = [
        Shot(plot, title, camera, surfaces.time_lapse(task, motion, surfaces.passing(motion, xs)))
        for plot, title, xs, camera in views
    ]
    photograph(_open_to_the_south(AISLE_Y - 1.9), shots, effort, 1.4)
    for name, span in (
        ("balcony", BALCONY_X),
        ("drums", DRUMS_X + DRUM_RADIUS * np.array([-1, 1])),
    ):
        curves.axvspan(*span, color=GREY, alpha=0.2, lw=0)
        curves.text(np.mean(span), 1.02, name, ha="center", transform=curves.get_xaxis_transform())
    curves.plot(x, bend, color=BLUE, label="the bend of the spine and the neck")
    curves.plot(x, turn, color=ORANGE, label="the rail's turn")
    curves.set(xlabel="x, m", ylabel="degrees")
    curves.legend(loc="upper left")
    past = int(surfaces.passing(motion, [BALCONY_X[1]])[0])
    claim = Claim(
        "Past an obstacle, the posture and the object return smoothly to the usual ones.",
        max(abs(bend[past]), turn[-1]) < AT_EASE < min(bend.max(), turn.max()),
        f"The bend falls from {bend.max():.0f}° to {abs(bend[past]):.0f}° by the balcony's far "
        f"edge, and the turn from {turn.max():.0f}° to {turn[-1]:.0f}° by the goal. Neither "
        f"changes by over {np.abs(np.diff([bend, turn])).max():.1f}° in a frame.",
    )
    return Finding([claim], figure)


ITEMS = (overview, key_frames, close_up, recovery)
