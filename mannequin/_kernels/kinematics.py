"""Forward kinematics. A frame is a row of 12: the origin, then the x, y and z axes."""

from mannequin.anthropometry import Proportions
from mannequin.skeleton import BODY_COUNT, DOF_AXIS, DOF_SIGN, FIRST_DOF, PARENT, UPPER
from worlds._kernels.compile import inline, inner, leaf
from worlds._kernels.vectors import add, apply, from_euler, put, put_rot, rot, turned, vec
from worlds.arrays import Floats


@inner
def place_bodies(sizes: Proportions, q: Floats, frames: Floats, first: int, last: int) -> None:
    """Fill the frames of bodies `first` to `last`; the frames of their parents must be current."""
    for body in range(first, last + 1):
        if body == 0:
            origin, r = vec(q, 0), from_euler(q[3], q[4], q[5])
        else:
            parent = frames[PARENT[body]]
            r = rot(parent, 3)
            origin = add(vec(parent, 0), apply(r, vec(sizes.offsets[body], 0)))
            for dof in range(FIRST_DOF[body], FIRST_DOF[body + 1]):
                r = turned(r, DOF_AXIS[dof], DOF_SIGN[dof] * q[dof])
        put(frames[body], 0, origin)
        put_rot(frames[body], 3, r)


@inner
def place_capsules(sizes: Proportions, frames: Floats, out: Floats, first: int, last: int) -> None:
    """Fill the world capsules of bodies `first` to `last` from their frames."""
    for body in range(first, last + 1):
        origin, r = vec(frames[body], 0), rot(frames[body], 3)
        put(out[body], 0, add(origin, apply(r, vec(sizes.capsules[body], 0))))
        put(out[body], 3, add(origin, apply(r, vec(sizes.capsules[body], 3))))
        out[body, 6] = sizes.capsules[body, 6]


@inline
def bend_spine(q: Floats, first: int, last: int, axis: int, angle: float) -> None:
    """Spread an angle over the joints of some bodies, each taking a share as large as its range."""
    total = 0.0
    for body in range(first, last + 1):
        total += UPPER[FIRST_DOF[body] + axis]
    for body in range(first, last + 1):
        q[FIRST_DOF[body] + axis] += angle * UPPER[FIRST_DOF[body] + axis] / total


@leaf
def forward(sizes: Proportions, q: Floats, frames: Floats, capsules: Floats) -> None:
    """For N poses, fill `frames` (N×20×12) and `capsules` (N×20×7)."""
    for n in range(len(q)):
        place_bodies(sizes, q[n], frames[n], 0, BODY_COUNT - 1)
        place_capsules(sizes, frames[n], capsules[n], 0, BODY_COUNT - 1)
