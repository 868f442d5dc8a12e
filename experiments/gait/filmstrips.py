"""Each kind of movement, from the side and the front: python -m experiments.gait.filmstrips DIR

Captured walks are drawn beside ours where the public data is present.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from scipy.spatial import ConvexHull

from experiments.benchmarks.reference import data_folder
from experiments.blocks import block
from experiments.gait import grounds
from experiments.gait.measures import ANYONE, FITTED_RUNS, FITTED_WALKS, FLOOR, steady
from mannequin import (
    CapturedGait,
    Foothold,
    Load,
    Mannequin,
    Motion,
    ParametricGait,
    step_to,
    walk,
)
from mannequin.capture import read_capture, retarget
from mannequin.gait.parametric import STYLES
from mannequin.skeleton import BODY_NAMES
from planners import Place, Settings, Task, plan
from worlds import World
from worlds.arrays import Floats
from worlds.frames import transformed
from worlds.sections import section

SIDE_VIEWS, FRONT_VIEWS = 11, 6
SIDE_WIDTH, FRONT_WIDTH, HEIGHT = 1.15, 0.8, 2.3  # m of one picture
ROWS = 6  # strips on a sheet
COLORS = [{"left": "#2f6fb0", "right": "#d9822b"}.get(n.split("_")[0], "0.6") for n in BODY_NAMES]
CIRCLE = np.exp(2j * np.pi * np.arange(24) / 24)


class Strip(NamedTuple):
    """A motion between two times."""

    title: str
    world: World
    motion: Motion
    begin: float
    end: float
    load: Load | None = None


def _outline(points: Floats) -> Floats:
    flat = np.column_stack([points.real, points.imag])
    return flat[ConvexHull(flat).vertices]


def _picture(axes: Axes, strip: Strip, frame: int, across: int, at: float, width: float) -> None:
    """Seen along y (`across` is x), or from ahead (`across` is y)."""
    capsules, root = strip.motion.capsules[frame, 0], strip.motion.q[frame, 0, :3]
    sole = capsules[:, [2, 5]].min()
    lowest = max(sole, root[2] - 1.0) if np.ptp(strip.world.bounds[:, 2]) and sole else 0.0
    shift = at - root[across] - 1j * lowest
    nearness = capsules[:, [0, 3]].mean(axis=1) if across else -capsules[:, [1, 4]].mean(axis=1)
    ends = capsules[:, [across, across + 3]] + 1j * capsules[:, [2, 5]] + shift
    bodies = [
        (nearness[b], _outline((ends[b, :, None] + capsules[b, 6] * CIRCLE).ravel()), COLORS[b])
        for b in range(len(capsules))
    ]
    if strip.load is not None and strip.motion.T_world_load is not None:
        pose = strip.motion.T_world_load[frame]
        corners = transformed(pose, strip.load.vertices)
        outline = _outline(corners[:, across] + 1j * corners[:, 2] + shift)
        bodies.append((corners[:, 0].max() if across else -corners[:, 1].min(), outline, "#b9a37a"))
    _, outlines, colors = zip(*sorted(bodies, key=lambda body: body[0]), strict=True)
    axes.add_collection(PolyCollection(outlines, facecolors=colors, edgecolors="k", linewidths=0.4))
    triangles = strip.world.vertices[strip.world.faces][..., [across, 2, 1 - across]]
    cuts = section(triangles, root[1 - across] + 1e-6)
    lines = LineCollection(cuts + (shift.real, shift.imag), colors="k", zorder=0)
    axes.add_collection(lines)
    lines.set_clip_path(
        axes.fill_betweenx([-1, 3], at - width / 2, at + width / 2, alpha=0).get_paths()[0],
        axes.transData,
    )


def sheet(strips: list[Strip], path: Path) -> None:
    width = SIDE_VIEWS * SIDE_WIDTH + FRONT_VIEWS * FRONT_WIDTH
    figure = Figure(figsize=(width, HEIGHT * 1.08 * len(strips)), layout="constrained")
    for axes, strip in zip(figure.subplots(len(strips), squeeze=False)[:, 0], strips, strict=True):
        left = 0.0
        for across, (count, each) in enumerate(
            ((SIDE_VIEWS, SIDE_WIDTH), (FRONT_VIEWS, FRONT_WIDTH))
        ):
            times = np.linspace(strip.begin, strip.end, count)
            for frame in np.searchsorted(strip.motion.time[:-1], times):
                _picture(axes, strip, frame, across, left + each / 2, each)
                left += each
        axes.set(xlim=(0, width), ylim=(-0.25, HEIGHT - 0.25), aspect=1)
        axes.set_title(f"{strip.title} ({strip.end - strip.begin:.1f} s)", loc="left")
        axes.set_axis_off()
    figure.savefig(path, dpi=100)


def _along(title: str, keys: list[tuple], begin: float, end: float, world: World = FLOOR) -> Strip:
    return Strip(title, world, walk(world, keys), begin, end)


def _carried(title: str, world: World, load: Load, person: Mannequin, *xs: float) -> Strip:
    """From x = 0 to 6, drawn between two values of x."""
    task = Task(world, Place((0, 0, 0), 0), Place((6, 0), 0), load, person, settings=Settings())
    motion = plan(task).motion or sys.exit(f"{title}: no motion was found")
    return Strip(title, world, motion, *motion.time[np.searchsorted(motion.q[:, 0, 0], xs)], load)


def movements() -> Iterator[Strip]:
    for title, speed, seconds in (("slow walk", 0.6, 1.6), ("walk", 1.2, 1.15), ("run", 3.0, 0.72)):
        yield Strip(f"{title}, {speed} m/s", FLOOR, steady(speed)[0], 6.0, 6.0 + seconds)
    straight = [(0, 0, 0, 0), (4, 4.4, 0, 0)]
    yield _along("start", straight, 0.3, 2.0)
    yield _along("stop", straight, 4.4, 6.3)
    faster = [
        (0, 0, 0, 0),
        (2, 2.8, 0, 0),
        (3, 5, 0, 0),
        (5, 11, 0, 0),
        (6, 13, 0, 0),
        (8, 15, 0, 0),
    ]
    yield _along("from a walk to a run", faster, 2.6, 4.0)
    turns = np.linspace(0, np.pi / 2, 12)
    curve = [(2 * a, 2 * np.sin(a), 2 - 2 * np.cos(a), np.degrees(a)) for a in turns]
    yield _along("curve", curve, 1.4, 3.6)
    yield _along("turn on the spot", [(0, 0, 0, 0), (3, 0, 0, 180)], 0.6, 4.6)
    yield _along("side steps", [(0, 0, 0, 0), (5, 0, 1.4, 0)], 2.0, 3.0)
    yield _along("back steps", [(0, 0, 0, 0), (5, -2.1, 0, 0)], 2.0, 3.1)
    holds = [Foothold("left", 0.55, 0.15), Foothold("right", 0.9, -0.25, -20)]
    yield Strip("single steps", FLOOR, step_to(FLOOR, (0, 0, 0), holds), 0.4, 2.8)
    slow = [(0, 0, 0, 0), (14, 6, 0, 0)]
    yield _along("over a sill", straight, 1.6, 3.0, grounds.sill(0.12, 0.1))
    yield _along("upstairs", slow, 7.0, 8.2, grounds.stairs(0.18, 0.27, 12))
    yield _along("downstairs", slow, 7.0, 8.2, grounds.stairs(-0.18, 0.27, 12))
    yield _along("up a ramp", [(0, 0, 0, 0), (8, 7, 0, 0)], 4.0, 5.2, grounds.ramp(15))
    yield _along("down a ramp", [(0, 0, 0, 0), (8, 7, 0, 0)], 4.0, 5.2, grounds.ramp(-15))
    yield _along("uneven ground", [(0, 0, 0, 0), (8, 7, 0, 0)], 4.0, 5.3, grounds.bumps(0.05))
    yield Strip("fast run, 5 m/s", FLOOR, steady(5.0)[0], 6.0, 6.65)


def carrying() -> Iterator[Strip]:
    level, flight = grounds.ramp(0, width=1.2), grounds.stairs(0.18, 0.27, 10, width=1.2)
    box, heavy = Load.box((0.3, 0.5, 0.3), 8), Load.box((0.3, 0.5, 0.3), 30)
    beam = block("beam", (2.8, 3.1), (-1, 1), (1.45, 1.7))
    low = World.from_parts([*level.parts(), beam])
    yield _carried("8 kg", level, box, ANYONE, 2.0, 3.3)
    yield _carried("30 kg", level, heavy, ANYONE, 2.0, 3.2)
    yield _carried("upstairs, 1.45 m", flight, box, Mannequin(1.45, 48), 2.3, 2.85)
    yield _carried("upstairs, 2.05 m", flight, box, Mannequin(2.05, 100), 2.3, 2.85)
    yield _carried("downstairs", grounds.stairs(-0.18, 0.27, 10, width=1.2), box, ANYONE, 2.3, 2.85)
    yield _carried("under a beam at 1.45 m", low, box, ANYONE, 1.6, 4.2)


def styles() -> Iterator[Strip]:
    for name in list(STYLES)[1:]:
        yield Strip(name, FLOOR, steady(1.1, gait=ParametricGait.named(name))[0], 6.0, 7.15)


def captures(folder: Path) -> Iterator[Strip]:
    gait = CapturedGait.from_files(folder / name for name in FITTED_WALKS + FITTED_RUNS)
    for name, speed, begin, seconds in (
        ("02_01.bvh", 1.28, 0.6, 1.1),
        ("16_35.amc", 2.86, 0.3, 0.8),
    ):
        capture = read_capture(folder / name)
        q = retarget(capture, ANYONE)[:, None]
        time, contact = np.arange(len(q)) / capture.rate, np.zeros((len(q), 1, 2), bool)
        motion = Motion(time, q, ANYONE.capsules(q), contact)
        yield Strip(f"captured, {name}", FLOOR, motion, begin, begin + seconds)
        yield Strip("parametric", FLOOR, steady(speed)[0], 6.0, 6.0 + seconds)
        yield Strip("blended captures", FLOOR, steady(speed, gait=gait)[0], 6.0, 6.0 + seconds)


def main(out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    groups = {"movements": movements(), "carrying": carrying(), "styles": styles()}
    if data := data_folder():
        groups["captures"] = captures(data / "mocap")
    for name, group in groups.items():
        strips = list(group)
        for n in range(0, len(strips), ROWS):
            sheet(strips[n : n + ROWS], out / f"{name}-{n // ROWS + 1}.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
