"""Figures 3 to 5: through the trees, round a curve, and over a fallen tree at a run."""

import numpy as np

from experiments.examples import EXAMPLES
from experiments.papers import charts, surfaces
from experiments.papers.charts import BLUE, GREY, ORANGE, RED, legend_below, panels
from experiments.papers.items import Claim, Effort, Finding, item, solved
from experiments.papers.studio import Camera, Shot, photograph
from mannequin import Motion, ParametricGait, walk
from mannequin.skeleton import FOOT
from planners import Place, Scenario, Settings, Task, read_scenario, simulate, verify
from worlds import Part, World, shapes

GRASS, BOG, BARK = (0.66, 0.77, 0.55), "#7f9a86", (0.45, 0.32, 0.2)
RADIUS, TURN, WALKING = 2.2, 180.0, 1.1  # m, degrees and m/s of the curve
LOG_X, LOG_RADIUS, RUNNING = 12.0, 0.1, 3.0  # m, m and m/s
NEAR, STILL_RUNNING = 3.0, 2.1  # m from the trunk; m/s, where a walk becomes a run


def _meadow(*parts: Part) -> World:
    ground = shapes.box((-30.0, 50.0), (-30.0, 40.0), (-0.2, 0.0))
    return World.from_parts([Part("floor", ground.vertices, ground.faces, GRASS), *parts])


@item(
    "Figure 3",
    "An agent avoids obstacles",
    theirs="The path of an agent that is drawn to a goal and pushed from trees and other "
    "obstacles, walked in real time.",
    differs="The wood is ours: the example forest.toml, with the behavioural net alone. It also "
    "has a bog, and a wasps' nest with a sensor of its own.",
)
def forest(effort: Effort) -> Finding:
    scenario = read_scenario(EXAMPLES / "agents" / "forest.toml")
    simulate(scenario)  # loads the kernels, before the run that is timed
    simulation = solved(simulate(scenario))
    task, motion = simulation.task, simulation.motion
    figure, (picture, above) = panels("a;b", 9.0)
    things = surfaces.time_lapse(task, motion, surfaces.spaced(motion, 9)) + surfaces.soles(motion)
    charts.from_above(above, task.world)
    for patch in scenario.patches:
        things.append(surfaces.solid(shapes.extrusion(patch.outline, (0.0, 0.008)), BOG))
        above.fill(*np.transpose(patch.outline), color=BOG, alpha=0.6, lw=0, label=patch.name)
    trees = [
        Part(part.name, part.vertices, part.faces, BARK)
        for part in task.world.parts()
        if part.name != "floor"
    ]
    shot = Shot(picture, "From left to right", Camera((9.6, 2.4, 0.4), -80, 33, 11), things)
    photograph(_meadow(*trees), [shot], effort, 2.4, zoom=3)
    offered = np.vstack([decision.candidates for decision in simulation.decisions])
    above.plot(*offered[:, :2].T, ".", color=GREY, ms=1.5, label="steps that were weighed")
    above.plot(*scenario.sensors["nest"].target[:2], "X", color=RED, ms=9, label="nest")
    charts.draw_footprints(above, motion)
    charts.mark_ends(above, motion.q[:, 0])
    charts.as_map(above, "Its footsteps", (-1, 21), (-2, 8))
    legend_below(figure, 7)
    pace = simulation.duration_s / simulation.timings["agent"]
    claims = [
        Claim(
            "Attraction and repulsion alone lead the agent past the obstacles to its goal.",
            scenario.mode == "nets" and not simulation.faults,
            f"It arrives after {simulation.length_m:.1f} m and {len(simulation.decisions)} "
            f"decisions, and the verifier finds {len(simulation.faults)} faults.",
        ),
        Claim("It does so in real time.", pace > 1, f"It ran at {pace:.0f} times real time."),
    ]
    return Finding(claims, figure)


@item(
    "Figure 4",
    "Walking a curve",
    theirs="A time-lapse of a few poses along a curved walk.",
    differs="They adapt one measured walk. Ours has their 20 attributes, over a normal walk that "
    "is fitted to captured ones. It knows the track ahead, so the head looks into the turn.",
)
def curve(effort: Effort) -> Finding:
    angles, world = np.radians(np.linspace(0.0, TURN, 19)), _meadow()
    x, y = RADIUS * np.sin(angles), RADIUS * (1 - np.cos(angles))
    motion = walk(world, np.column_stack([RADIUS * angles / WALKING, x, y, np.degrees(angles)]))
    task = Task(world, Place((0, 0, 0), 0), Place((x[-1], y[-1], 0), TURN))
    figure, (picture, above) = panels("ab", 4.6, width_ratios=(2.1, 1))
    things = surfaces.time_lapse(task, motion, surfaces.spaced(motion, 8)) + surfaces.soles(motion)
    shot = Shot(picture, "From left to right", Camera((1.0, RADIUS, 0.7), 0, 30, 4.3), things)
    photograph(world, [shot], effort, 1.65, zoom=2)
    above.plot(x, y, color=GREY, lw=1, label="the track")
    charts.draw_footprints(above, motion)
    charts.as_map(above, "Its footsteps", (-0.5, RADIUS + 0.7), (-0.5, 2 * RADIUS + 0.5))
    above.legend(loc="center left")
    faults = verify(task, motion).faults
    strays = np.abs(np.hypot(*(motion.q[:, 0, :2] - (0, RADIUS)).T) - RADIUS).max()
    claim = Claim(
        "The rhythmic walk follows a curved path.",
        not faults and strays < 0.1 * RADIUS,
        f"The pelvis keeps within {100 * strays:.0f} cm of a half circle of radius {RADIUS:g} m. "
        f"The verifier, which also checks that no planted foot slides, finds {len(faults)} faults.",
    )
    return Finding([claim], figure)


def _slowest(motion: Motion) -> float:
    x = motion.q[:, 0, 0]
    return max(float(np.gradient(x, motion.time)[np.abs(x - LOG_X) < NEAR].min()), 0.0)


@item(
    "Figure 5",
    "Running over a fallen tree",
    theirs="A time-lapse of a running step over a fallen tree.",
    differs="The trunk is 0.2 m thick. As in their text, the swing of the ankle is raised, here by "
    "0.1 m, and the gait is given its track. An agent that has to see the trunk is run too.",
)
def running(effort: Effort) -> Finding:
    trunk = shapes.tube([(LOG_X, y, LOG_RADIUS) for y in (-4.0, 4.0)], LOG_RADIUS, 16)
    world = _meadow(Part("fallen tree", trunk.vertices, trunk.faces, BARK))
    task = Task(
        world, Place((0, 0, 0), 0), Place((2 * LOG_X, 0, 0)), settings=Settings(speed=RUNNING)
    )
    keys = [(0, 0, 0, 0), (2 * LOG_X / RUNNING, 2 * LOG_X, 0, 0)]
    motion = walk(world, keys, gait=ParametricGait(ankle_height=0.1))
    x, planted = motion.q[:, 0, 0], motion.foot_contact[:, 0]
    figure, (picture, curves) = panels("a;b", 6.3, height_ratios=(2.9, 1))
    frames = surfaces.passing(motion, LOG_X + np.linspace(-3.2, 3.2, 7))
    camera = Camera((LOG_X, 0, 0.85), -100, 7, 3.3)
    shot = Shot(picture, "From left to right", camera, surfaces.time_lapse(task, motion, frames))
    photograph(world, [shot], effort, 2.8, zoom=3)
    feet = motion.capsules[:, 0, list(FOOT)]
    lowest = feet[..., [2, 5]].min(axis=-1) - feet[..., 6]
    soles = np.stack([feet[..., [0, 3]].mean(axis=-1), lowest], axis=-1)
    for side, (color, label) in enumerate(((BLUE, "left foot"), (ORANGE, "right foot"))):
        curves.plot(*soles[:, side].T, color=color, label=label)
    rim = LOG_RADIUS * (surfaces.CIRCLE + 1j)
    curves.fill(LOG_X + rim.real, rim.imag, color=BARK, label="the trunk")
    curves.set(xlim=(LOG_X - 4, LOG_X + 4), xlabel="x, m", ylabel="m", title="The feet's heights")
    legend_below(figure)
    near = np.abs(x - LOG_X) < NEAR
    flying = (soles[near, :, 1].min(axis=1) > 0.005) & ~planted[near].any(axis=1)
    faults, sensing = verify(task, motion).faults, solved(simulate(Scenario(task))).motion
    claims = [
        Claim(
            "A runner, whose feet both leave the ground, clears a fallen tree in its stride.",
            flying.any() and _slowest(motion) > STILL_RUNNING and not faults,
            f"Within {NEAR:g} m of the trunk it keeps {_slowest(motion):.1f} m/s, with both feet "
            f"in the air for {flying.mean():.0%} of the time. The verifier finds {len(faults)} "
            "faults.",
        ),
        Claim(
            "A running agent does so by itself.",
            _slowest(sensing) > STILL_RUNNING,
            f"Ours gets past, and its least speed there is {_slowest(sensing):.1f} m/s.",
        ),
    ]
    return Finding(claims, figure)


ITEMS = (forest, curve, running)
