"""A motion's strain in each frame, for the plots and the body (web/strain.js)."""

import numpy as np

from mannequin.skeleton import (
    BODY_NAMES,
    CHEST,
    CLAVICLE,
    DOF_NAMES,
    FIRST_DOF,
    LUMBAR,
    PELVIS,
    ROOT_DOFS,
    THORAX,
    UPPER_ARM,
)
from mannequin.strain.back import BACK_LIMIT
from mannequin.strain.strength import strengths_of
from planners.report.packing import Document
from planners.strain.value import Moment, Strain
from planners.tasks import Task
from worlds.arrays import Floats, Ints
from worlds.wording import spaced

TORQUE_GRAIN = 0.1  # N·m, so that 16 bits hold any torque that a person can give
UNRATED = 255  # in place of a percentage
_PLOTTED = ("back", "static_back", "margin", "zmp_margin", "rula", "borne")
_PLACED = ("centre", "zmp", "support")


def moments_of(strain: Strain) -> list[int]:
    """The frames that the page can go to, which must be among those shown."""
    return [peak.frame for peak in strain.peaks.values()] + [lift.frame for lift in strain.lifts]


def strain_shown(task: Task, strain: Strain, frames: Ints, origin: Floats) -> Document:
    """`frames` are those shown. Each person's torques run joint after joint."""
    shares, worst = _shares(strain), strain.worst
    people = [
        {
            **{name: getattr(strain, name)[frames, n] for name in _PLOTTED},
            **{name: getattr(strain, name)[frames, n] - origin for name in _PLACED},
            "torques": _coarse(strain.torques[frames, n]),
            "static_torques": _coarse(strain.static_torques[frames, n]),
            "strengths": strengths_of(person),
            "shares": shares[frames, n],
        }
        for n, person in enumerate(task.people)
    ]
    return {
        "people": people,
        "frames": frames,
        "joints": [spaced(name) for name in DOF_NAMES[ROOT_DOFS:]],
        "joint": joint_of(task, strain, strain.peaks["effort"]) - ROOT_DOFS,
        "grain": TORQUE_GRAIN,
        "unrated": UNRATED,
        "action": BACK_LIMIT,
        "limits": {name: peak.limit for name, peak in strain.peaks.items()},
        "worst": {
            "frame": worst.frame,
            "person": worst.person,
            "body": BODY_NAMES.index(worst.part),
        },
    }


def joint_of(task: Task, strain: Strain, effort: Moment) -> int:
    """The entry of a pose whose torque is the greatest share of its strength at that moment."""
    torques = strain.torques[effort.frame, effort.person]
    toward, against = strengths_of(task.people[effort.person]).T
    body = BODY_NAMES.index(effort.part)
    own = slice(FIRST_DOF[body] - ROOT_DOFS, FIRST_DOF[body + 1] - ROOT_DOFS)
    return int(
        FIRST_DOF[body] + np.nanargmax(np.maximum(torques / toward, -torques / against)[own])
    )


def _shares(strain: Strain) -> np.ndarray:
    """F×P×20 percentages. The low back has its compression over the limit, the trunk above it the
    effort of the back's muscles, and a limb that of the joint which it hangs from."""
    shares = strain.effort.copy()
    shares[..., [THORAX, CHEST]] = shares[..., [LUMBAR]]
    shares[..., CLAVICLE] = shares[..., UPPER_ARM]
    shares[..., [PELVIS, LUMBAR]] = strain.back[..., None] / (
        strain.peaks["back"].limit or BACK_LIMIT
    )
    percentages = np.round(100 * shares).clip(0, UNRATED - 1)
    return np.nan_to_num(percentages, nan=UNRATED).astype(np.uint8)


def _coarse(torques: Floats) -> np.ndarray:
    most = np.iinfo(np.int16).max
    return np.round(torques.T / TORQUE_GRAIN).clip(-most, most).astype(np.int16)
