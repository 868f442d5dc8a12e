"""Export the mannequin's poses as BVH and ASF/AMC, with scipy's rotations and none of ours."""

import numpy as np
from scipy.spatial.transform import Rotation

from mannequin.skeleton import BODY_NAMES, PARENT
from tests.mannequin.capture.strides import PERSON, RATE

# Rows: the file's axes in ours.
Y_UP = np.array([[0, 1, 0], [0, 0, 1], [1, 0, 0]])
CHILDREN = [np.flatnonzero(body == PARENT) for body in range(20)]
TIPS = {"head": (0, 0, 0.2), "hand": (0, 0, -0.18), "foot": (0.15, 0, -0.06)}


def naming(trunk, limbs, sides=("Left", "Right"), prefix=""):
    """The 20 bodies' names. `limbs` run from clavicle to hand, then from thigh to foot."""
    limbs = limbs.split(",")
    sided = [n.format(side) for part in (limbs[:4], limbs[4:]) for side in sides for n in part]
    return [prefix + name for name in trunk.split(",") + sided]


MOTIONBUILDER = (
    "Hips,Spine,Spine1,Spine2,Neck,Head",
    "{}Shoulder,{}Arm,{}ForeArm,{}Hand,{}UpLeg,{}Leg,{}Foot",
)
NAMES = naming(*MOTIONBUILDER)


def _skeleton(q, axes, unit, rest):
    """The root's path, each joint's offset, tip and rotations (F) relative to its parent."""
    poses = PERSON.body_poses(q)
    at_rest = np.tile(np.eye(3), (20, 1, 1))
    if rest == "bones":  # as from a game engine, where the zero pose is a heap
        at_rest = Rotation.random(20, rng=np.random.default_rng(1)).as_matrix()
    else:
        raised = {"T": 90, "A": 45}[rest]
        at_rest[7:10] = Rotation.from_euler("x", raised, degrees=True).as_matrix()
        at_rest[11:14] = Rotation.from_euler("x", -raised, degrees=True).as_matrix()
    at_rest = axes @ at_rest
    world = axes @ poses[..., :3, :3] @ at_rest.mT
    local = [world[:, 0]] + [world[:, PARENT[b]].mT @ world[:, b] for b in range(1, 20)]
    offsets = [at_rest[PARENT[b]] @ PERSON.sizes.offsets[b] / unit for b in range(20)]
    tips = [at_rest[b] @ TIPS.get(BODY_NAMES[b][-4:], (0, 0, 0)) / unit for b in range(20)]
    return q[:, :3] @ axes.T / unit, offsets, tips, [Rotation.from_matrix(r) for r in local]


def _row(values):
    return " ".join(f"{value:.6f}" for value in values)


def bvh(q, orders=("ZXY",), axes=Y_UP, unit=0.01, rest="T", names=NAMES, slides=None):
    """`orders` are dealt to the joints in turn. `slides` gives every joint position channels,
    which "replace" its offset or "add" to it."""
    path, offsets, tips, local = _skeleton(q, axes, unit, rest)
    lines, columns = ["HIERARCHY"], []

    def joint(body):
        order = orders[body % len(orders)]
        channels = [f"{axis}rotation" for axis in order]
        columns.append(local[body].as_euler(order, degrees=True))
        if body == 0:
            channels = ["Xposition", "Yposition", "Zposition", *channels]
            columns.insert(0, path)
        elif slides:
            channels += ["Zposition", "Yposition", "Xposition"]
            columns.append(np.tile(offsets[body][::-1] * (slides == "replace"), (len(q), 1)))
        lines.extend([f"{'JOINT' if body else 'ROOT'} {names[body]}", "{"])
        lines.append(f"  OFFSET {_row(offsets[body])}")
        lines.append(f"  CHANNELS {len(channels)} {' '.join(channels)}")
        for child in CHILDREN[body]:
            joint(child)
        if not len(CHILDREN[body]):
            lines.extend(["End Site", "{", f"  OFFSET {_row(tips[body])}", "}"])
        lines.append("}")

    joint(0)
    lines += ["MOTION", f"Frames: {len(q)}", f"Frame Time: {1 / RATE:.9f}"]
    return "\n".join(lines + [_row(row) for row in np.hstack(columns)]) + "\n"


def acclaim(q, axis_order="XYZ", dof_order="xyz", angle="deg", unit=0.056444):
    """The ASF and the AMC. Each bone has axes of its own, and struts lead to the limbs."""
    path, offsets, tips, local = _skeleton(q, Y_UP, unit, "T")
    degrees, rng = angle == "deg", np.random.default_rng(2)
    dofs = " ".join(f"r{axis}" for axis in dof_order)
    names = ["root", *NAMES[1:]]
    asf = [":version 1.10", ":units", "  length 0.45", f"  angle {angle}", ":documentation"]
    asf += ["  begin here", ":root", f"  order TX TY TZ {dofs.upper()}", "  axis XYZ"]
    asf += ["  position 0 0 0", "  orientation 0 0 0", ":bonedata"]
    links, motion = [], {"root": np.hstack([path, local[0].as_euler(dof_order, degrees=degrees)])}

    def bone(name, parent, vector, angles, *more):
        length = np.linalg.norm(vector)
        asf.extend(["  begin", f"    name {name}", f"    direction {_row(vector / (length or 1))}"])
        asf.extend([f"    length {length:.6f}", f"    axis {_row(angles)} {axis_order}", *more])
        asf.append("  end")
        links.append(f"    {parent} {name}")

    for body in range(1, 20):
        parent = names[PARENT[body]]
        if len(CHILDREN[PARENT[body]]) > 1:
            bone(f"strut{body}", parent, offsets[body], (0, 0, 0))
            parent = f"strut{body}"
        angles = rng.uniform(-1, 1, 3) * (90 if degrees else 1.5)
        ordered = angles[["XYZ".index(axis) for axis in axis_order]]
        own = Rotation.from_euler(axis_order.lower(), ordered, degrees=degrees)
        vector = offsets[CHILDREN[body][0]] if len(CHILDREN[body]) == 1 else tips[body]
        bone(names[body], parent, vector, angles, f"    dof {dofs}")
        motion[names[body]] = (own.inv() * local[body] * own).as_euler(dof_order, degrees=degrees)
    asf += [":hierarchy", "  begin", *links, "  end"]
    amc = ["#!OML:ASF walker.asf", ":FULLY-SPECIFIED"]
    for frame in range(len(q)):
        amc += [str(frame + 1), *(f"{name} {_row(rows[frame])}" for name, rows in motion.items())]
    return "\n".join(asf) + "\n", "\n".join(amc) + "\n"
