"""Figures 1 to 3: the skeleton, the manipulation volume and the reduced model."""

import itertools
from collections import Counter
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from experiments.examples import example
from experiments.papers import charts, surfaces
from experiments.papers.arechavaleta.runs import planned
from experiments.papers.charts import BLUE, GREEN, INK, ORANGE, RED, panels
from experiments.papers.items import Claim, Effort, Finding, Table, item, solved
from experiments.papers.studio import Camera, Shot, photograph
from mannequin import Mannequin, skeleton
from mannequin.body import upright
from mannequin.grip import grip_of, holdable
from mannequin.skeleton import BODIES, DOF_COUNT, DOF_GROUPS, DOF_NAMES, PARENT
from planners import Task, learn, plan
from worlds import Part, World, shapes
from worlds.arrays import Floats

GROUPS = {"locomotion": BLUE, "grasp": ORANGE, "mobility": GREEN}
_DISC = shapes.lathe([(1.0, -0.04), (1.0, 0.0)], 48)
PLINTH = World.from_parts([Part("floor", _DISC.vertices, _DISC.faces, (0.8, 0.79, 0.75))])
PITCH = 4  # its place in a hold
REACHES = {"out of reach": charts.PALE, "in reach if tilted": "#b5dcc0", "held square": GREEN}
DRAWS = 4000  # of holds in the box


def _freedoms(task: Task) -> int:
    """Those of the load that Stage I may move."""
    grip = grip_of(task.mannequin, task.load)
    return int((grip.high > grip.low).sum())


def _draw_tree(plot: Axes, body: Mannequin, q: Floats) -> None:
    """From the front, with each joint's degrees of freedom."""
    joints, ends = body.body_poses(q)[:, 1:3, 3], body.capsules(q)[:, 4:6]
    for n, each in enumerate(BODIES):
        for end in joints[n == PARENT] if n in PARENT else [ends[n]]:
            plot.plot(*np.transpose([joints[n], end]), color=GROUPS[each.group], lw=4)
        disc = {"boxstyle": "circle,pad=0.2", "fc": "white", "ec": GROUPS[each.group], "lw": 1.5}
        count = len(each.dofs) or skeleton.ROOT_DOFS
        plot.text(*joints[n], count, ha="center", va="center", size=7, bbox=disc)
    for group, count in Counter(DOF_GROUPS).items():
        plot.plot([], [], color=GROUPS[group], lw=4, label=f"{group}: {count}")
    plot.legend(loc="lower right", title="Degrees of freedom")
    plot.set(aspect=1, xlim=(-0.85, 1.05), ylim=(-0.03, 1.8), title="The tree, joint by joint")
    plot.set_axis_off()


@item(
    "Figure 1",
    "The mannequin's degrees of freedom",
    theirs="Their digital actor, with its 53 degrees of freedom sorted into three groups.",
    differs="The shape and the joints' limits are our own. A tree of 20 bodies needs 19 joints.",
)
def groups(effort: Effort) -> Finding:
    q = upright(body := Mannequin())
    for joint, angle in (("shoulder_abduction", 0.6), ("hip_abduction", 0.1)):
        q[[DOF_NAMES.index(f"{side}_{joint}") for side in skeleton.SIDES]] = angle
    figure, (dressed, painted, tree) = panels("abc", 5.4, width_ratios=(1, 1, 1.45))
    paint = {n: GROUPS[each.group] for n, each in enumerate(BODIES)}
    camera = Camera((0, 0, 0.87), -22, 8, 2.65)
    shots = [
        Shot(dressed, "The figure", camera, surfaces.person(body, q)),
        Shot(painted, "Its three groups", camera, surfaces.person(body, q, paint=paint)),
    ]
    photograph(PLINTH, shots, effort, 0.66)
    _draw_tree(tree, body, q)
    rows = [
        ("Degrees of freedom", 53, DOF_COUNT),
        ("Rigid bodies", 20, len(BODIES)),
        ("Chains from the pelvis", 5, len(skeleton.CHAINS)),
        ("Groups", 3, len(set(DOF_GROUPS))),
        ("Joints", 18, sum(bool(each.dofs) for each in BODIES)),
    ]
    claim = Claim(
        "53 degrees of freedom move 20 bodies, in five chains and three groups.",
        all(theirs == ours for _, theirs, ours in rows[:4]),
        "We have {}, {}, {} and {}.".format(*(row[2] for row in rows)),
    )
    return Finding([claim], figure, Table(("Count", "Theirs", "Ours"), rows))


@item(
    "Figure 2",
    "The manipulation volume",
    theirs="The actor, and the region before it in which both arms can reach the object.",
    differs="Their user draws a box of holds that are all in reach. Our box is generous, and each "
    "hold in it is put to the arms' inverse kinematics.",
)
def volume(effort: Effort) -> Finding:
    result = planned("monkey_bars")
    task, motion = result.task, result.motion
    grip = grip_of(task.mannequin, task.load)
    axes = [np.linspace(grip.low[k], grip.high[k], n) for k, n in enumerate((31, 7, 55))]
    places = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
    square = np.concatenate([places, np.zeros_like(places)], axis=-1)
    reached = holdable(grip, square.reshape(-1, 6)).reshape(places.shape[:-1])
    rng = np.random.default_rng(0)
    pitches = np.linspace(grip.low[PITCH], grip.high[PITCH], 25)
    tilted = np.repeat(square[:, 3, :, None], len(pitches), axis=2)
    tilted[..., PITCH] = pitches
    somehow = holdable(grip, tilted.reshape(-1, 6)).reshape(tilted.shape[:-1]).any(axis=2)
    kinds = np.where(reached[:, 3], 2, somehow.astype(int))

    figure, (left, right, section) = panels("abc", 4.7, width_ratios=(1, 1, 0.95))
    start = np.append(task.start.position[:2], 0.0)
    corners = np.array(list(itertools.product(*zip(grip.low[:3], grip.high[:3], strict=True))))
    edges = [(a, b) for a, b in itertools.combinations(corners + start, 2) if (a != b).sum() == 1]
    box = [surfaces.line(edge, INK, 0.003) for edge in edges]
    coarse = np.s_[::5, :, ::6]
    dots = [shapes.ball(0.011, 8).moved(*at + start) for at in places[coarse][reached[coarse]]]
    marks = [*box, surfaces.solid(shapes.join(dots), GREEN)]
    body = surfaces.person(task.mannequin, motion.q[0, 0])
    camera = Camera(start + (0.2, 0, 1.12), -58, 14, 1.75)
    shots = [
        Shot(left, "The hold at ease, and the box", camera, surfaces.posed(task, motion, 0) + box),
        Shot(right, "Where the load can be held square", camera, body + marks),
    ]
    photograph(World.from_parts(_moved(PLINTH, start)), shots, effort, 0.8)
    extent = np.column_stack([grip.low, grip.high])[[0, 2]].ravel()
    charts.draw_kinds(section, kinds.T[::-1], REACHES, extent)
    section.plot(*grip.neutral[[0, 2]], "o", color=RED, mec="white", ms=8, label="at ease")
    section.set(
        aspect=1, xlabel="ahead of the pelvis, m", ylabel="height, m", title="From the side"
    )
    charts.legend_below(figure)

    holds = learn(task).states[:, 4:]
    kept, drawn = holdable(grip, holds), rng.uniform(grip.low, grip.high, (DRAWS, 6))
    free, level = (DOF_COUNT + _freedoms(each) for each in (task, example("piano")))
    claims = [
        Claim(
            "Keeping the object in the volume keeps it in both hands' reach.",
            kept.all(),
            f"The arms close on {kept.sum()} of a learned roadmap's {len(kept)} holds, and on "
            f"{holdable(grip, drawn).mean():.0%} of {DRAWS:,} drawn from the whole box.",
        ),
        Claim(
            "With the object there are 59 degrees of freedom, or 57 with a level tray.",
            (free, level) == (59, 57),
            f"We have {free} and {level}.",
        ),
    ]
    return Finding(claims, figure)


def _moved(world: World, by: Floats) -> list[Part]:
    return [replace(part, vertices=part.vertices + by) for part in world.parts()]


@item(
    "Figure 3",
    "The reduced model, and its roadmap",
    theirs="What Stage I plans for: a cylinder round the legs, with three degrees of freedom, and "
    "the object, with six. The text steers the cylinder by cubic Bézier curves.",
    differs="Our cylinder is as wide as the shoulders and reaches to them, so a long stride may "
    "leave it; the verifier checks the real legs. It may also turn on the spot, or step sideways "
    "or back.",
)
def reduced(effort: Effort) -> Finding:
    task = example("lamp")
    walk = planned("monkey_bars")
    figure, (model, *maps) = panels("abc", 3.9, width_ratios=(0.62, 1, 1))
    cylinder = walk.trace.cylinders[0]
    things = surfaces.posed(walk.task, walk.motion, 0) + surfaces.cage(cylinder, RED)
    camera = Camera(cylinder[:3] + (0.1, 0, 0.87), -50, 12, 2.6)
    floor = World.from_parts(_moved(PLINTH, cylinder[:3]))
    photograph(floor, [Shot(model, "The cylinder and the load", camera, things)], effort, 0.72)
    nodes = []
    for plot, planner, name in zip(
        maps, ("visibility-prm", "prm"), ("A visibility roadmap", "A plain roadmap"), strict=True
    ):
        variant = replace(task, settings=replace(task.settings, planner=planner, try_guide=False))
        roadmap = learn(variant)
        nodes.append(roadmap.node_count)
        trace = solved(plan(variant, roadmap=roadmap)).trace
        charts.from_above(plot, task.world)
        plot.add_collection(LineCollection(trace.roadmap[..., :2], color=BLUE, lw=0.7, alpha=0.6))
        plot.plot(*roadmap.states[:, :2].T, "o", color=RED, ms=3)
        charts.as_map(plot, f"{name}: {roadmap.node_count} nodes", (-0.1, 8.1), (-0.1, 6.6))
    free = 3 + _freedoms(walk.task)
    claims = [
        Claim("Stage I searches nine degrees of freedom.", free == 9, f"Ours has {free}."),
        Claim(
            "Sampling by visibility keeps the roadmap small.",
            nodes[0] < nodes[1],
            f"For the tray in the living room it learns {nodes[0]} nodes, and a plain roadmap "
            f"{nodes[1]}.",
        ),
    ]
    return Finding(claims, figure)


ITEMS = (groups, volume, reduced)
