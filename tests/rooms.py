"""Small worlds for planning tests, a task that crosses them, and a plan that must succeed."""

from mannequin import Load
from planners import Place, Task, plan
from tests.figures import block
from worlds import World

BOX = Load.box((0.3, 0.5, 0.3), mass=8)
LENGTH, WIDTH, HEIGHT = 10.0, 5.0, 2.5
ACROSS = (-WIDTH / 2, WIDTH / 2)


def hall(*contents):
    """A walled floor, centred on the origin."""
    x, y, up = LENGTH / 2, WIDTH / 2, (0, HEIGHT)
    return World.from_parts(
        [
            block("floor", (-x, x), ACROSS, (-0.1, 0)),
            block("south wall", (-x, x), (-y - 0.1, -y), up),
            block("north wall", (-x, x), (y, y + 0.1), up),
            block("west wall", (-x - 0.1, -x), ACROSS, up),
            block("east wall", (x, x + 0.1), ACROSS, up),
            *contents,
        ]
    )


def partition(door, at=0.0):
    """A wall across the hall at x = 0, with a door of that width centred on y = `at`."""
    x, left, right = (-0.06, 0.06), at + door / 2, at - door / 2
    return [
        block("partition south", x, (ACROSS[0], right), (0, HEIGHT)),
        block("partition north", x, (left, ACROSS[1]), (0, HEIGHT)),
        block("lintel", x, (right, left), (2.05, HEIGHT)),
    ]


def crossing(world, load=BOX, start=(-3, -1, 0), goal=(2.4, 1, 0), headings=(0, 0), **more):
    return Task(world, Place(start, headings[0]), Place(goal, headings[1]), load, **more)


def solved(task, **options):
    result = plan(task, **options)
    assert result.solved, result.reason
    return result
