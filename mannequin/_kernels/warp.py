"""One frame of the whole body: the walk, a deformation on top, and the arms closed on the load."""

from mannequin._kernels.holding import Grip, close_chain, load_pose
from mannequin._kernels.kinematics import bend_spine, place_bodies, place_capsules
from mannequin.skeleton import (
    BODY_COUNT,
    CHEST,
    CLAVICLE,
    DOF_COUNT,
    FIRST_DOF,
    FOREARM,
    HEAD,
    LUMBAR,
    NECK,
    THIGH,
    UPPER_ARM,
)
from worlds._kernels.compile import inner
from worlds._kernels.vectors import add, put, put_rot, vec
from worlds.arrays import Floats

# A deformation: flexion, bend and twist of the trunk and of the neck; elevation and protraction of
# each clavicle; each elbow's swivel; the hold; and for free arms, each shoulder's flexion and
# abduction and each elbow's flexion.
TRUNK, NAPE, CLAVICLES, SWIVELS, SHIFT, FREE_ARMS, DEFORMATION = 0, 3, 6, 10, 12, 18, 24


@inner
def pose_body(
    grip: Grip,
    walking: Floats,
    carrier: Floats,
    deformation: Floats,
    q: Floats,
    frames: Floats,
    capsules: Floats,
    load: Floats,
) -> int:
    """Fill `q`, `frames`, `capsules` and the `load`'s frame; gives the arms that fall short.

    `walking` is the gait's pose, and `carrier` the carrier's x, y, z and heading, then the hold.
    """
    for dof in range(DOF_COUNT):
        q[dof] = walking[dof]
    for axis in range(3):
        bend_spine(q, LUMBAR, CHEST, axis, deformation[TRUNK + axis])
        bend_spine(q, NECK, HEAD, axis, deformation[NAPE + axis])
    for side in range(2):
        for k in range(2):
            q[FIRST_DOF[CLAVICLE[side]] + k] += deformation[CLAVICLES + 2 * side + k]
            q[FIRST_DOF[UPPER_ARM[side]] + k] += deformation[FREE_ARMS + 3 * side + k]
        q[FIRST_DOF[FOREARM[side]]] += deformation[FREE_ARMS + 3 * side + 2]
    faults = 0
    if len(grip.boxes):
        place_bodies(grip.sizes, q, frames, 0, CLAVICLE[0])
        place_bodies(grip.sizes, q, frames, CLAVICLE[1], CLAVICLE[1])
        place_bodies(grip.sizes, q, frames, THIGH[0], BODY_COUNT - 1)
        position = add(vec(carrier, 4), vec(deformation, SHIFT))
        angles = add(vec(carrier, 7), vec(deformation, SHIFT + 3))
        origin, axes = load_pose(vec(carrier, 0), carrier[3], position, angles)
        put(load, 0, origin)
        put_rot(load, 3, axes)
        swivels = (grip.swivel + deformation[SWIVELS], grip.swivel + deformation[SWIVELS + 1])
        faults = close_chain(grip, q, frames, origin, axes, swivels)
    else:
        place_bodies(grip.sizes, q, frames, 0, BODY_COUNT - 1)
    place_capsules(grip.sizes, frames, capsules, 0, BODY_COUNT - 1)
    return faults
