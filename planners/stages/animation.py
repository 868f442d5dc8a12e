"""Stage II: the walk along the trajectory, with both hands on the load (section IV-B)."""

from dataclasses import dataclass

from mannequin.motion import Motion
from planners._kernels.residual import Frames
from planners.search.posing import load_poses, posed
from planners.search.system import System
from planners.stages.trajectory import Trajectory
from worlds.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Animation:
    """The whole body in each frame, in the form that Stage III can deform.

    `short` (F) has the fault bits of the arms that cannot reach their grasp.
    """

    time: Floats
    frames: Frames
    contact: Bools
    short: Ints


def animate(system: System, trajectory: Trajectory) -> Animation:
    """Walk the trajectory. The upper body may still collide."""
    task, carrier = system.task, trajectory.states.copy()
    crouch = trajectory.crouch * task.settings.bend_knees
    course = system.course(carrier, trajectory.rate, crouch)
    walking, contact, carrier[:, 2], _ = task.gait.walk(course)
    frames, short = posed(system.grip, walking, carrier)
    return Animation(trajectory.time, frames, contact, short)


def motion_of(system: System, animation: Animation) -> Motion:
    """The animation as a motion of one person."""
    frames = animation.frames
    return Motion(
        animation.time,
        frames.q[:, None],
        frames.capsules[:, None],
        animation.contact[:, None],
        load_poses(system.task.load, frames.load),
    )
