"""What the verifier finds: faults, and the verdict that they make."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from mannequin.motion import Motion
from worlds.arrays import Bools

Kind = Literal[
    "malformed",
    "collision",
    "self_collision",
    "load_collision",
    "inside_solid",
    "kinematics",
    "joint_limit",
    "grasp",
    "tilt",
    "rest",
    "balance",
    "foot_slide",
    "stance",
    "smoothness",
    "incomplete",
]

MAX_FAULTS = 50
LOAD, GROUND = "load", "the ground"


@dataclass(frozen=True)
class Fault:
    """One thing that is wrong between two parts, from `frame` on."""

    kind: Kind
    frame: int
    parts: tuple[str, str]
    detail: str

    def __str__(self) -> str:
        kind, (first, second) = self.kind.replace("_", " "), self.parts
        return f"frame {self.frame}: {kind}, {first} and {second}: {self.detail}"


@dataclass(frozen=True)
class Verdict:
    """The faults of a motion in the order of their frames; at most MAX_FAULTS of them."""

    faults: tuple[Fault, ...] = ()

    @property
    def passed(self) -> bool:
        return not self.faults


def merge_runs(faults: Iterable[Fault]) -> list[Fault]:
    """In frame order, one fault for each run of frames with the same kind and parts."""
    runs: list[tuple[Fault, int]] = []
    latest: dict[tuple[Kind, tuple[str, str]], int] = {}
    for fault in sorted(faults, key=lambda fault: fault.frame):
        run = latest.get((fault.kind, fault.parts))
        if run is not None and fault.frame <= runs[run][1] + 1:
            runs[run] = (runs[run][0], fault.frame)
        else:
            latest[fault.kind, fault.parts] = len(runs)
            runs.append((fault, fault.frame))
    return [replace(fault, detail=fault.detail + _until(fault.frame, last)) for fault, last in runs]


def faults_where(
    kind: Kind, wrong: Bools, describe: Callable[[int, int], tuple[str, str, str]]
) -> Iterator[Fault]:
    """One fault for each run down a column of `wrong` (F×N).

    `describe` gives the two parts and the detail for a frame and a column.
    """
    if not wrong.any():
        return
    starts = np.diff(wrong.astype(np.int8), axis=0, prepend=0) == 1
    for frame, column in np.argwhere(starts)[:MAX_FAULTS].tolist():
        first, second, detail = describe(frame, column)
        last = frame + int(np.append(wrong[frame:, column], False).argmin()) - 1
        yield Fault(kind, frame, (first, second), detail + _until(frame, last))


def owned(motion: Motion, person: int, name: str) -> str:
    """The name of a body or a joint, with its person's number, from 1, if there are several."""
    return name if motion.q.shape[1] == 1 else f"{name} of person {person + 1}"


def _until(frame: int, last: int) -> str:
    return f" (to frame {last})" if last > frame else ""
