"""Fit the normal gait, and print the values for mannequin/gait: python -m experiments.gait.fit

The step law is fitted to the odd-numbered adults. The stride's shape and the pelvis's waves are
fitted to the hip, knee and ankle of the captures that `measures` sets aside for it, starting from
the present values. Penalties keep the stance, the bob and the joints' accelerations human.
"""

from pathlib import Path

import numpy as np
from scipy.optimize import differential_evolution

from experiments.benchmarks.reference import required_data
from experiments.gait import measures
from mannequin import Motion
from mannequin.capture import cycles_of
from mannequin.gait import normal
from mannequin.gravity import GRAVITY
from mannequin.skeleton import DOF_NAMES
from planners.verifier.smoothness import MAX_ANKLE_ACCELERATION, MAX_LEG_ACCELERATION, WALKING_SPEED
from worlds import InputError
from worlds.arrays import Floats

# What is free, with its bounds: a field of a stride's shape, or a wave's row and column.
WALK = {
    "lead": (0.3, 0.6),
    "overlap": (0.16, 0.26),
    "rise": (0.2, 0.5),
    "power": (1.6, 3.5),
    "rock": (0.1, 0.25),
    "toe_off": (0.6, 1.2),
    "strike": (0.2, 0.45),
    "early_on": (-0.1, 0.15),
    "late_on": (-0.1, 0.1),
    "early_pitch": (-0.5, 0.8),
    "late_pitch": (-0.5, 0.5),
    "early_up": (-0.005, 0.06),
    "late_up": (-0.005, 0.04),
    (0, 0): (0.0, 0.02),
    (0, 3): (-0.25, 0.5),
    (2, 0): (0.014, 0.03),
    (2, 1): (-0.023, 0.0),
    (2, 3): (0.2, 0.4),
    (5, 0): (0.03, 0.1),
}
RUN = WALK | {
    "lead": (0.15, 0.4),
    "overlap": (-0.4, -0.2),
    "rise": (0.3, 0.47),
    "rock": (0.05, 0.1),
    "strike": (0.05, 0.18),
    "early_pitch": (-0.5, 1.2),
    "late_pitch": (-0.5, 0.8),
    "early_up": (0.0, 0.25),
    "late_on": (-0.14, 0.05),
    "late_up": (-0.02, 0.15),
    "toe_off": (0.4, 1.2),
    "power": (1.5, 3.5),
    (2, 0): (0.03, 0.06),
    (2, 1): (-0.06, 0.01),
    (2, 3): (0.37, 0.46),  # The pelvis is highest in flight.
}
STANCE, BOB = (0.595, 0.63), (0.026, 0.052)  # of a walk
# Every gait is also tried at these speeds, for the penalties alone.
EXTREMES = ((0.7, 2.05), (2.2, 4.2, 5.0))
FLAT_FOR = 0.075  # s in each stance, at least: over two frames
SMOOTH = 0.7  # of the verifier's limits on the knee and the ankle
POPULATION, GENERATIONS = 30, 60
PITCH = DOF_NAMES.index("root_pitch")
HINGES = [DOF_NAMES.index(name) for name in ("left_knee_flexion", "left_ankle_dorsiflexion")]


def step_law(data: Path) -> tuple[float, float]:
    table = measures.adults(data)
    odd = table["Subject"] % 2 == 1
    froude = table["Speed"] / np.sqrt(GRAVITY * table["Height"])
    relative = table["StepLength"] / table["Height"]
    power, scale = np.polyfit(np.log(froude[odd]), np.log(relative[odd]), 1)
    return float(np.exp(scale)), float(power)


def _outside(value: float, bounds: tuple[float, float]) -> float:
    return value - float(np.clip(value, *bounds))


def _penalties(speed: float, motion: Motion, frames: slice) -> Floats:
    angles, gap = motion.q[frames, 0][:, HINGES], int(measures.RATE / 30)
    jolts = (
        np.abs(angles[2 * gap :] - 2 * angles[gap:-gap] + angles[: -2 * gap]).max(axis=0) * 30**2
    )
    limits = np.array([MAX_LEG_ACCELERATION, MAX_ANKLE_ACCELERATION]) * max(
        speed / WALKING_SPEED, 1
    )
    steps, usual = measures.steps_of(motion, frames), 0.9 < speed < 1.8
    return np.array(
        [
            *np.maximum(jolts - SMOOTH * limits, 0.0) / 2,
            3000 * max(FLAT_FOR - motion.foot_contact[frames].mean() * 120 / steps.cadence, 0.0),
            4000 * usual * _outside(steps.stance, STANCE),
            8000 * usual * _outside(steps.bob, BOB),
        ]
    )


def _misfit(strides: list[measures.Stride], extremes: tuple[float, ...]) -> float:
    """The RMS of the degrees at each phase, and of the penalties."""
    try:
        errors = [_penalties(v, *measures.steady(v, seconds=3.0)) for v in extremes]
        for theirs in strides:
            motion, frames = measures.steady(theirs.speed, seconds=3.0)
            q = motion.q[frames, 0]
            if not (cycles := cycles_of(q, measures.RATE, measures.ANYONE)):
                return np.inf
            error = measures.mean_stride(cycles).angles() - theirs.angles()
            error[0] -= np.degrees(q[:, PITCH].mean())  # The captured pelvis is upright on average.
            errors += [error.ravel(), _penalties(theirs.speed, motion, frames)]
    except InputError:  # A joint passed its limit.
        return np.inf
    return float(np.sqrt(np.mean(np.concatenate(errors) ** 2)))


def fit(data: Path, run: int) -> None:
    """Fit the walk (0) or the run (1), in place."""
    free, names = ((WALK, measures.FITTED_WALKS), (RUN, measures.FITTED_RUNS))[run]
    strides = [measures.captured_stride(data / "mocap" / name) for name in names]
    places = [
        (normal.WAVES[run], key)
        if isinstance(key, tuple)
        else (normal.SHAPES[run], normal.Shape._fields.index(key))
        for key in free
    ]
    low, high = np.array(list(free.values())).T

    def misfit(values: Floats) -> float:
        for (table, at), value in zip(places, values, strict=True):
            table[at] = value
        return _misfit(strides, EXTREMES[run])

    # Gait events jump from frame to frame, which misleads any method that takes derivatives.
    rng, start = np.random.default_rng(0), np.array([table[at] for table, at in places])
    near = start + 0.15 * (high - low) * rng.normal(size=(POPULATION, len(start)))
    best = differential_evolution(
        misfit,
        list(free.values()),
        init=np.vstack([start, near]).clip(low, high),
        maxiter=GENERATIONS,
        rng=rng,
        tol=0.0,
        polish=False,
    )
    print(f"{('walk', 'run')[run]}: RMS {misfit(best.x):.2f}°")
    print("  shape", normal.SHAPES[run].round(3).tolist())
    print("  pelvis waves", normal.WAVES[run, :6, :4].round(3).tolist())


if __name__ == "__main__":
    folder = required_data()
    print("STEP_SCALE, STEP_POWER = {:.3f}, {:.3f}".format(*step_law(folder)))
    fit(folder, 0)
    fit(folder, 1)
