"""The kinematic tree: 20 bodies, 53 degrees of freedom and five chains from the pelvis.

Arechavaleta, Esteves and Laumond (2004), section II. At rest every body's frame has x forward,
y left and z up, the limbs hang along -z and the palms face the thighs. A joint turns about its
own axes in the order listed. Left and right angles mirror each other, so that flexion, abduction
and outward rotation are positive on both sides.

Limits follow the ranges of the American Academy of Orthopaedic Surgeons (1965), with the trunk's
shared between three joints and the neck's between two. Shoulder abduction stops at 85 degrees,
short of the singularity of its three angles; the arm rises overhead by flexion.
"""

import itertools
from typing import NamedTuple

import numpy as np

X, Y, Z = 0, 1, 2
SIDES = ("left", "right")


class Dof(NamedTuple):
    """One rotation of a joint, with its limits in degrees."""

    name: str
    axis: int
    sign: int
    low: float
    high: float


class Body(NamedTuple):
    """A rigid body and the joint that ties it to its parent."""

    name: str
    parent: str
    joint: str
    group: str
    dofs: tuple[Dof, ...]


def _vertebra(
    name: str, parent: str, flex: float, extend: float, bend: float, twist: float
) -> Body:
    dofs = (
        Dof("flexion", Y, 1, -extend, flex),
        Dof("bend", X, 1, -bend, bend),
        Dof("twist", Z, 1, -twist, twist),
    )
    return Body(name, parent, name, "mobility", dofs)


def _arm(side: str, m: int) -> tuple[Body, ...]:
    clavicle = (Dof("elevation", X, m, -10, 30), Dof("protraction", Z, -m, -20, 20))
    shoulder = (
        Dof("flexion", Y, -1, -60, 180),
        Dof("abduction", X, m, -40, 85),
        Dof("rotation", Z, m, -70, 90),
    )
    elbow = (Dof("flexion", Y, -1, 0, 150),)
    wrist = (
        Dof("supination", Z, m, -80, 80),
        Dof("flexion", X, -m, -70, 80),
        Dof("radial_deviation", Y, -1, -30, 20),
    )
    return (
        Body(f"{side}_clavicle", "chest", f"{side}_clavicle", "mobility", clavicle),
        Body(f"{side}_upper_arm", f"{side}_clavicle", f"{side}_shoulder", "grasp", shoulder),
        Body(f"{side}_forearm", f"{side}_upper_arm", f"{side}_elbow", "grasp", elbow),
        Body(f"{side}_hand", f"{side}_forearm", f"{side}_wrist", "grasp", wrist),
    )


def _leg(side: str, m: int) -> tuple[Body, ...]:
    hip = (
        Dof("flexion", Y, -1, -30, 120),
        Dof("abduction", X, m, -30, 45),
        Dof("rotation", Z, m, -45, 45),
    )
    knee = (Dof("flexion", Y, 1, 0, 135),)
    ankle = (
        Dof("dorsiflexion", Y, -1, -50, 45),  # 45 in a lunge; 20 is the unloaded range
        Dof("eversion", X, m, -35, 20),
        Dof("rotation", Z, m, -25, 25),
    )
    return (
        Body(f"{side}_thigh", "pelvis", f"{side}_hip", "locomotion", hip),
        Body(f"{side}_shank", f"{side}_thigh", f"{side}_knee", "locomotion", knee),
        Body(f"{side}_foot", f"{side}_shank", f"{side}_ankle", "locomotion", ankle),
    )


BODIES = (
    Body("pelvis", "", "root", "locomotion", ()),
    _vertebra("lumbar", "pelvis", 40, 12, 15, 10),
    _vertebra("thorax", "lumbar", 25, 8, 12, 20),
    _vertebra("chest", "thorax", 15, 5, 8, 15),
    _vertebra("neck", "chest", 30, 25, 30, 25),
    _vertebra("head", "neck", 15, 20, 15, 35),
    *_arm("left", 1),
    *_arm("right", -1),
    *_leg("left", 1),
    *_leg("right", -1),
)
BODY_NAMES = tuple(body.name for body in BODIES)
PARENT = np.array([-1] + [BODY_NAMES.index(body.parent) for body in BODIES[1:]])

# The root is the point between the hips: a position in metres, then Rz(yaw) Ry(pitch) Rx(roll).
_ROOT_NAMES = ("root_x", "root_y", "root_z", "root_roll", "root_pitch", "root_yaw")
ROOT_DOFS = len(_ROOT_NAMES)
ROOT_YAW = _ROOT_NAMES.index("root_yaw")
_JOINTS = [(body, dof) for body in BODIES for dof in body.dofs]
DOF_NAMES = _ROOT_NAMES + tuple(f"{body.joint}_{dof.name}" for body, dof in _JOINTS)
DOF_GROUPS = ("locomotion",) * ROOT_DOFS + tuple(body.group for body, _ in _JOINTS)
DOF_AXIS = np.array([X, Y, Z, X, Y, Z] + [dof.axis for _, dof in _JOINTS])
DOF_SIGN = np.array([1.0] * ROOT_DOFS + [float(dof.sign) for _, dof in _JOINTS])
LOWER = np.radians([-np.inf] * ROOT_DOFS + [dof.low for _, dof in _JOINTS])
UPPER = np.radians([np.inf] * ROOT_DOFS + [dof.high for _, dof in _JOINTS])
# The joint of body b owns the entries FIRST_DOF[b] up to FIRST_DOF[b + 1] of a pose.
FIRST_DOF = ROOT_DOFS + np.cumsum([0] + [len(body.dofs) for body in BODIES])
BODY_COUNT, DOF_COUNT = len(BODIES), len(DOF_NAMES)

PELVIS, LUMBAR, THORAX, CHEST, NECK, HEAD = range(6)
CLAVICLE, UPPER_ARM, FOREARM, HAND, THIGH, SHANK, FOOT = (
    (BODY_NAMES.index(f"left_{name}"), BODY_NAMES.index(f"right_{name}"))
    for name in ("clavicle", "upper_arm", "forearm", "hand", "thigh", "shank", "foot")
)

CHAINS = {
    "spine": BODY_NAMES[LUMBAR : HEAD + 1],
    **{f"{s}_arm": BODY_NAMES[CLAVICLE[i] : HAND[i] + 1] for i, s in enumerate(SIDES)},
    **{f"{s}_leg": BODY_NAMES[THIGH[i] : FOOT[i] + 1] for i, s in enumerate(SIDES)},
}


def _joints_between(a: int, b: int) -> int:
    # A child always has a higher number than its parent.
    return 0 if a == b else 1 + _joints_between(min(a, b), PARENT[max(a, b)])


# Bodies one or two joints apart overlap by construction, and the joint limits keep them in order.
# The thighs are the exception: nothing else stops them from crossing.
SELF_PAIRS = np.array(
    [
        pair
        for pair in itertools.combinations(range(BODY_COUNT), 2)
        if _joints_between(*pair) > 2 or pair == THIGH
    ]
)
