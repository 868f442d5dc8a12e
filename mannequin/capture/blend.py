"""Gait cycles placed in the plane of linear and angular velocity, and blended there.

The walk controller of Arechavaleta, Esteves and Laumond (2004), after Pettré, Laumond and Siméon
(2003): the cycles around a wanted velocity are mixed by their Fourier coefficients.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import bsr_array

from mannequin.body import Mannequin
from mannequin.capture.cycle import HARMONICS, Complexes, Cycle, waves
from mannequin.capture.cycles import cycles_of
from mannequin.capture.files import check_rate, read_capture
from mannequin.capture.plane import Plane
from mannequin.capture.retarget import retarget
from mannequin.skeleton import DOF_COUNT, LOWER, UPPER
from worlds.arrays import Floats
from worlds.errors import InputError

# A turn of 1 rad/s changes a walk about as much as 0.5 m/s of speed does.
TURN_RADIUS = 0.5  # m, which makes a turn rate a speed
SAME_VELOCITY = 0.12  # m/s in that plane; strides of one straight walk scatter by about this


@dataclass(frozen=True, eq=False)
class Cycles:
    """C cycles of the default mannequin, with the fields of `Cycle` stacked as plain arrays.

    Make one with `of`. `Cycles(**cycles.arrays())` rebuilds it.
    """

    speed: Floats
    turn_rate: Floats
    period: Floats
    stance: Floats
    coefficients: Complexes  # C×(HARMONICS + 1)×53

    def __post_init__(self) -> None:
        count = max(np.size(self.speed), 1)
        for name, values in self.arrays().items():
            shape = (count, HARMONICS + 1, DOF_COUNT) if name == "coefficients" else (count,)
            if np.shape(values) != shape or not np.isfinite(values).all():
                raise InputError(
                    f"the cycles' {name} is not a finite array of shape {shape}; "
                    "read them from their capture files again"
                )

    @classmethod
    def of(cls, cycles: Sequence[Cycle]) -> "Cycles":
        """The cycles and their mirror images, with those of nearly the same velocity averaged.

        A nearly straight cycle is averaged with its own mirror image, which takes out its limp.
        """
        if not cycles:
            raise InputError("there is no gait cycle to blend; give at least one")
        leftward = [cycle.mirrored() if cycle.turn_rate < 0 else cycle for cycle in cycles]
        straight = [c for c in leftward if c.turn_rate * TURN_RADIUS < SAME_VELOCITY / 2]
        turning = _merged([cycle for cycle in leftward if cycle not in straight])
        kept = _merged([_mean([cycle, cycle.mirrored()]) for cycle in straight])
        kept += turning + [cycle.mirrored() for cycle in turning]
        kept.sort(key=lambda cycle: (cycle.speed, cycle.turn_rate))
        return cls(*(np.array([getattr(c, field.name) for c in kept]) for field in fields(cls)))

    def arrays(self) -> dict[str, np.ndarray]:
        """The fields by name, as `numpy.savez` takes them."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def weights(self, speed: Floats, turn_rate: Floats) -> Floats:
        """Each cycle's share (F×C) at F velocities, in m/s and rad/s. A row sums to one.

        Within the captured velocities, the shares reproduce the velocity. Beyond them they are
        those of the nearest captured one.
        """
        wanted = _placed(speed, turn_rate)
        # Mirror pairs lie on circles, where Delaunay's choice of diagonal is arbitrary. The mean
        # of both choices makes a right turn the exact mirror image of a left one.
        mirrored = self._plane.weights(wanted * [1, -1])[:, self._twins]
        return (self._plane.weights(wanted) + mirrored) / 2

    def poses(self, weights: Floats, phases: Floats) -> Floats:
        """F×53 poses within the joint limits, with the root relative to the carrier."""
        # Re(wave · c) as a real product. It is sparse, since a frame uses only a few cycles.
        basis = waves(phases).conj().view(np.float64)
        series = np.stack([self.coefficients.real, self.coefficients.imag], axis=2)
        table = series.reshape(-1, DOF_COUNT)
        frames, used = np.nonzero(weights)
        blocks = (weights[frames, used, None] * basis[frames])[:, None]
        starts = np.searchsorted(frames, np.arange(len(weights) + 1))
        q = bsr_array((blocks, used, starts), shape=(len(weights), len(table))) @ table
        return np.clip(q, LOWER, UPPER, out=q)

    def periods(self, weights: Floats) -> Floats:
        """The F durations of a whole cycle, in seconds."""
        return weights @ self.period

    @cached_property
    def _plane(self) -> Plane:
        return Plane(_placed(self.speed, self.turn_rate))

    @cached_property
    def _twins(self) -> np.ndarray:
        points = self._plane.points
        return np.linalg.norm(points[:, None] - points * [1, -1], axis=2).argmin(axis=1)


def read_cycles(
    paths: Iterable[str | Path] | str | Path,
    *,
    joint_map: str | Path | None = None,
    amc_rate: float | None = None,
) -> Cycles:
    """The steady cycles of capture files, for the default mannequin. Each file must hold one."""
    check_rate("amc_rate", amc_rate)
    mannequin, cycles = Mannequin(), []
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        rate = amc_rate if path.suffix.lower() == ".amc" else None
        capture = read_capture(path, joint_map=joint_map, frame_rate=rate)
        q = retarget(capture, mannequin)
        if not (found := cycles_of(q, capture.rate, mannequin)):
            raise InputError(
                f"{path}: has no steady gait cycle in its {len(q) / capture.rate:.1f} s at "
                f"{capture.rate:.0f} Hz; give a capture that travels forwards on level ground "
                "for at least three even steps, or leave this file out"
            )
        cycles += found
    return Cycles.of(cycles)


def _placed(speed: Floats, turn_rate: Floats) -> Floats:
    return np.column_stack(np.broadcast_arrays(speed, TURN_RADIUS * np.asarray(turn_rate)))


def _mean(cycles: list[Cycle]) -> Cycle:
    return Cycle(*(np.mean([getattr(c, f.name) for c in cycles], axis=0) for f in fields(Cycle)))


def _merged(cycles: list[Cycle]) -> list[Cycle]:
    """Join the two nearest groups while they are within SAME_VELOCITY, and average each."""
    if len(cycles) < 2:
        return cycles
    points = _placed(*np.array([(cycle.speed, cycle.turn_rate) for cycle in cycles]).T)
    labels = fcluster(linkage(points, "average"), SAME_VELOCITY, "distance")
    return [_mean([cycles[i] for i in np.flatnonzero(labels == label)]) for label in set(labels)]
