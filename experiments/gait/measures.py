"""What is measured of a gait, and the captured and tabulated people that it is measured against."""

import csv
import functools
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mannequin import Mannequin, Motion, ParametricGait, walk
from mannequin.capture import Cycle, cycles_of, read_capture, retarget
from mannequin.gait.course import Gait
from mannequin.skeleton import DOF_NAMES, FOOT
from worlds import Part, World
from worlds.arrays import Floats

# The normal gait is fitted to the first two groups, and to nothing in the third.
FITTED_WALKS = ("05_01.amc", "16_15.amc", "16_21.amc")
FITTED_RUNS = ("09_01.amc", "16_35.amc")
UNSEEN_WALKS = ("02_01.bvh", "09_12.amc", "16_11.amc", "16_17.amc", "16_33.amc", "mass_walk.bvh")

JOINTS = {"hip": "hip_flexion", "knee": "knee_flexion", "ankle": "ankle_dorsiflexion"}
PHASES = np.arange(100) / 100
STRAIGHT = 0.15  # rad/s of turn, under which a captured stride counts
RATE = 120.0  # frames a second, as the captures have
TOUCHING = 0.003  # m from the ground, within which a foot is on it; its sole is 2 mm of that
FLOOR = World.from_parts(
    [Part("floor", 200.0 * np.array([[-1, -1, 0], [2, -1, 0], [-1, 2, 0]]), np.array([[0, 1, 2]]))]
)
ANYONE, NORMAL = Mannequin(), ParametricGait()


class Stride(NamedTuple):
    """The mean stride of a walk: its speed, and its poses (100×53) from the left heel strike."""

    speed: float
    poses: Floats

    def angles(self) -> Floats:
        """3×100 degrees: the left hip, knee and ankle."""
        return np.degrees(self.poses[:, [DOF_NAMES.index(f"left_{j}") for j in JOINTS.values()]].T)


class Steps(NamedTuple):
    """Of a steady walk: metres, steps a minute, the share of the cycle, and the pelvis's metres."""

    length: float
    cadence: float
    stance: float
    bob: float


def mean_stride(cycles: list[Cycle]) -> Stride:
    """Both legs count alike, since each cycle is averaged with its mirror image."""
    both = cycles + [cycle.mirrored() for cycle in cycles]
    poses = np.mean([cycle.poses(PHASES) for cycle in both], axis=0)
    return Stride(float(np.mean([cycle.speed for cycle in cycles])), poses)


@functools.cache
def captured_stride(path: Path) -> Stride:
    capture = read_capture(path)
    cycles = cycles_of(retarget(capture, ANYONE), capture.rate, ANYONE)
    return mean_stride([cycle for cycle in cycles if abs(cycle.turn_rate) < STRAIGHT])


def steady(
    speed: float, mannequin: Mannequin = ANYONE, gait: Gait = NORMAL, seconds: float = 6.0
) -> tuple[Motion, slice]:
    """A straight walk or run, and the frames in which its speed is steady."""
    times = np.linspace(0.0, seconds + 8.0, 57)
    speeds = speed * np.clip(np.minimum(times, times[-1] - times) / 2.5, 0.0, 1.0)
    keys = np.column_stack([times, np.cumsum(speeds) * times[1], 0 * times, 0 * times])
    motion = walk(FLOOR, keys, mannequin=mannequin, gait=gait, frame_rate=RATE)
    return motion, slice(int(5 * RATE), int((5 + seconds) * RATE))


def our_stride(speed: float, gait: Gait = NORMAL) -> Stride:
    """Cut into cycles by the same events as the captures."""
    motion, frames = steady(speed, gait=gait, seconds=3.0)
    return mean_stride(cycles_of(motion.q[frames, 0], RATE, ANYONE))


def agreement(ours: Stride, theirs: Stride) -> tuple[Floats, Floats]:
    """The correlation and the RMS difference in degrees, of the hip, the knee and the ankle."""
    a, b = ours.angles(), theirs.angles()
    correlations = [np.corrcoef(pair)[0, 1] for pair in zip(a, b, strict=True)]
    return np.array(correlations), np.sqrt(np.mean((a - b) ** 2, axis=1))


def steps_of(motion: Motion, frames: slice) -> Steps:
    """From where the left foot's capsule touches the level ground."""
    foot = motion.capsules[frames, 0, FOOT[0]]
    down = np.minimum(foot[:, 2], foot[:, 5]) - foot[:, 6] < TOUCHING
    strikes = np.flatnonzero(down[1:] & ~down[:-1]) + 1
    first, last, steps = strikes[0], strikes[-1], 2 * (len(strikes) - 1)
    seconds = motion.time[last] - motion.time[first]
    return Steps(
        float(foot[last, 0] - foot[first, 0]) / steps,
        float(60 * steps / seconds),
        float(down[first:last].mean()),
        float(np.ptp(motion.q[frames, 0, 2])),
    )


def adults(data: Path) -> dict[str, Floats]:
    """The columns of the 51 adults' 306 walks."""
    with (data / "gait" / "walking_51_adults.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    names = ("Subject", "Height", "Mass", "Speed", "StepLength", "Cadence")
    return {name: np.array([float(row[name]) for row in rows]) for name in names}


def adult_errors(data: Path) -> Floats:
    """306×2: our step length and cadence at each one's height and speed, over theirs, less 1."""
    table = adults(data)
    ours = [
        steps_of(*steady(speed, Mannequin(height, mass)))[:2]
        for height, mass, speed in zip(table["Height"], table["Mass"], table["Speed"], strict=True)
    ]
    return np.array(ours) / np.column_stack([table["StepLength"], table["Cadence"]]) - 1
