"""Buildings whose sizes are known, and their files."""

import numpy as np

from planners.clock import Clock
from planners.inspection.findings import examine
from tests.figures import block
from worlds import Part, World

LENGTH, WIDTH, STOREY, SLAB, WALL = 9.0, 6.0, 3.0, 0.2, 0.15
RADIUS = 0.28  # m: half of the 0.56 m that the default person's shoulders need
METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}


def walls(z=0.0, height=STOREY - SLAB):
    x, y, up = (0, LENGTH), (0, WIDTH), (z, z + height)
    return [
        block("south", x, (-WALL, 0), up),
        block("north", x, (WIDTH, WIDTH + WALL), up),
        block("west", (-WALL, 0), y, up),
        block("east", (LENGTH, LENGTH + WALL), y, up),
    ]


def slab(z, y=(0, WIDTH), x=(0, LENGTH), name="slab"):
    return block(name, x, y, (z - SLAB, z))


def divider(door=0.9):
    x, up, side = (4.4, 4.55), (0, STOREY - SLAB), 3.0 + door
    lintel = [block("lintel", x, (3, side), (2.1, up[1]))] if door else []
    return [block("left", x, (0, 3), up), block("right", x, (side, WIDTH), up), *lintel]


def table(name="table"):
    """Large enough to stand on, like a storey."""
    top = block(name, (0.9, 3.7), (1.5, 4.5), (0.7, 0.75))
    return [top, block("leg", (2.2, 2.4), (2.9, 3.1), (0, 0.7))]


def flat(*more):
    """Two rooms and a table under a roof."""
    return [slab(0), slab(STOREY, name="roof"), *walls(), *divider(), *table(), *more]


def two_storeys(stairs):
    """The upper floor leaves a well along the south wall."""
    steps = [
        block("step", (2 + 0.28 * n, 2 + 0.28 * (n + 1)), (0, 1.3), (0, STOREY * (n + 1) / 16))
        for n in range(16)
    ]
    upper = [slab(STOREY, y=(1.3, WIDTH)), slab(STOREY, y=(0, 1.3), x=(2 + 0.28 * 16, LENGTH))]
    shell = [*walls(height=STOREY), *walls(STOREY), slab(0), slab(2 * STOREY, name="roof")]
    return shell + upper + steps * stairs


def ramped():
    """A yard, and a slope of 1 in 4 up to a deck at 2 m."""
    corners = np.array([[4, 0, 0], [12, 0, 2], [12, 3, 2], [4, 3, 0]], float)
    ramp = Part("ramp", corners, np.array([[0, 1, 2], [0, 2, 3]]))
    return [slab(0, x=(0, 16)), ramp, slab(2.0, x=(12, 16))]


def saved(folder, parts, name="model.obj", units="m", up="z", offset=(0, 0, 0)):
    lines, count = [], 1
    for part in parts.parts() if isinstance(parts, World) else parts:
        x, y, z = ((part.vertices + offset) / METRES[units]).T
        turned = {"z": (x, y, z), "y": (x, z, -y), "x": (z, -x, -y)}[up]
        lines += [f"o {part.name}"]
        lines += ["v {} {} {}".format(*vertex) for vertex in np.column_stack(turned).tolist()]
        lines += ["f {} {} {}".format(*face) for face in (part.faces + count).tolist()]
        count += len(x)
    (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder / name


def examined(path, **given):
    return examine(path, given, Clock())
