"""Loading the motor's kernels before any clock starts."""

import numpy as np

from mannequin.manoeuvres.clips import Stance
from planners.agents.motor.motor import Motor
from planners.tasks import Place, Task
from worlds.open_floor import open_floor


def rehearse_kernels() -> None:
    """Take one step, which calls every kernel of the motor."""
    task = Task(open_floor(), Place((0, 0, 0), 0), Place((1, 0, 0), 0))
    motor = Motor(task, Stance(0.0, 0.0, 0.0, 0.0), lambda points: np.ones(len(points), np.bool_))
    motor.take(motor.candidates(1.0, 0.0, 0.0)[0], None)
