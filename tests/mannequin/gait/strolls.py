"""Keys to walk through, and what is read from a walk."""

import numpy as np

from mannequin import Mannequin
from mannequin.skeleton import DOF_NAMES, FOOT
from planners import Place, Settings, Task, verify


def keys_along(speed, length, bearing=0.0, facing=0.0, curvature=0.0):
    """From rest to rest, `facing` some degrees from the direction of travel."""
    ramp = max(speed / 1.2, 0.5)
    time = np.linspace(0, length / speed + ramp, 60)
    step = speed * np.clip(np.minimum(time, time[-1] - time) / ramp, 0, 1) * time[1]
    direction = np.radians(bearing) + curvature * np.cumsum(step)
    place = np.cumsum(step * np.exp(1j * direction))
    return np.column_stack([time, place.real, place.imag, np.degrees(direction) + facing])


def faults(world, keys, motion, person=None, speed=1.2):
    start, goal = (Place(key[1:3], key[3]) for key in (keys[0], keys[-1]))
    task = Task(world, start, goal, None, person or Mannequin(), settings=Settings(speed=speed))
    return [str(fault) for fault in verify(task, motion).faults]


def degrees(motion, name, frames=slice(None)):
    return np.degrees(motion.q[frames, 0, DOF_NAMES.index(name)])


def soles(motion):
    """F×2×2: the height of the underside of each foot's heel and toe."""
    feet = motion.capsules[:, 0, FOOT]
    return feet[..., [2, 5]] - feet[..., 6:]


def footprints(motion):
    """In order of time, the side and the capsule of each planted foot."""
    planted = motion.foot_contact[:, 0]
    frames, sides = np.nonzero(planted & np.diff(planted, axis=0, prepend=False))
    return sides, motion.capsules[frames, 0, np.array(FOOT)[sides]]


def frequency(signal, rate):
    spectrum = np.abs(np.fft.rfft(signal - signal.mean(), 20_000))
    return np.fft.rfftfreq(20_000, 1 / rate)[spectrum.argmax()]
