import numpy as np

from planners import Place, Task, cost_map
from planners.search.cylinder import cylinder_of
from worlds import World, scene
from worlds.objects import Flight, Placed, block
from worlds.revisions import inherit_room
from worlds.surface import room_of, surface_of

ENDS = np.array([(1.2, 6.0), (6.7, 6.0)])


def test_an_edited_world_has_the_costs_of_a_new_one_and_keeps_most_of_what_was_measured():
    base, rng = scene("living_room"), np.random.default_rng(0)
    shapes = [Flight(3).world("stairs"), block("crate", (0.6, 0.4, 0.9)), block("rug", (1, 1, 0.1))]

    def task_in(objects):
        world = World._joined([base, *(item.in_place() for item in objects)])
        return Task(world, Place((*ENDS[0], 0)), Place((*ENDS[1], 0)))

    objects, task = [], task_in([])
    cost_map(task)
    size = cylinder_of(task)
    for _ in range(8):
        at = (*rng.uniform((2.0, 1.5), (6.5, 4.5)), rng.choice([0.0, 0.0, 1.5]))
        objects = [*objects[-1:], Placed("", rng.choice(shapes), at, rng.uniform(0, 360))]
        old, task = task.world, task_in(objects)
        inherit_room(old, task.world, ENDS, *size)
        rows = room_of(task.world, surface_of(task.world, ENDS), *size).spans
        assert rows.any(axis=1).mean() > 0.25
        assert np.array_equal(cost_map(task).values, cost_map(task_in(objects)).values)
