"""Walks and runs whose speed, turn rate, period and stance are known by construction."""

import numpy as np

from mannequin.body import Mannequin
from mannequin.skeleton import DOF_NAMES

PERSON = Mannequin()
RATE = 60.0
THIGH, SHANK = 0.425, 0.42
DOF = {name: index for index, name in enumerate(DOF_NAMES)}


def stride(phase, speed=1.2, period=1.1, stance=0.62):
    """Poses relative to the carrier. The left foot lands, flat, at phase 0."""
    q = np.zeros((len(phase), 53))
    wave, double = np.cos(2 * np.pi * phase), np.cos(4 * np.pi * phase)
    drop = 0.07 + 0.01 * double
    q[:, 2] = PERSON.hip_height - drop
    q[:, DOF["root_pitch"]] = 0.02 * double
    for name, share in (("lumbar", 10), ("thorax", 20), ("chest", 15)):
        q[:, DOF[f"{name}_twist"]] = 0.003 * share * wave
    reach = speed * period * stance
    for side, lag in (("left", 0.0), ("right", 0.5)):
        own = (phase - lag) % 1
        swing = np.clip((own - stance) / (1 - stance), 0, 1)
        x = reach * (0.5 - np.minimum(own / stance, 1) + (1 - np.cos(np.pi * swing)) / 2)
        lift = 0.06 * np.sin(np.pi * swing) ** 2
        if stance < 0.5:  # A runner's foot follows through, and draws back before it lands.
            x -= 0.25 * np.sin(2 * np.pi * swing) * np.cos(np.pi * swing) ** 2
            lift = 0.4 * np.sin(np.pi * swing)
        down = THIGH + SHANK - drop - lift
        span = np.minimum(np.hypot(x, down), 0.999 * (THIGH + SHANK))
        knee = np.arccos((span**2 - THIGH**2 - SHANK**2) / (2 * THIGH * SHANK))
        hip = np.arctan2(x, down) + np.arcsin(SHANK * np.sin(knee) / span)
        arm = np.cos(2 * np.pi * own)
        angles = {
            "hip_flexion": hip + q[:, DOF["root_pitch"]],
            "knee_flexion": knee,
            "ankle_dorsiflexion": np.minimum(knee - hip, 0.52),
            "shoulder_flexion": -0.3 * arm,
            "shoulder_abduction": 0.15,
            "elbow_flexion": 0.5 - 0.2 * arm,
            "wrist_flexion": 0.1 * arm,
        }
        for name, angle in angles.items():
            q[:, DOF[f"{side}_{name}"]] = angle
    return q


def walk(speed=1.0, turn_rate=0.0, period=1.1, stance=0.62, cycles=3.0, rate=RATE):
    """Along an arc from the origin, starting a quarter of a cycle before a left strike."""
    time = np.arange(round(cycles * period * rate)) / rate
    q = stride(time / period - 0.25, speed, period, stance)
    q[:, 5] = yaw = turn_rate * time
    if turn_rate:
        q[:, :2] = speed / turn_rate * np.column_stack([np.sin(yaw), 1 - np.cos(yaw)])
    else:
        q[:, 0] = speed * time
    return q
