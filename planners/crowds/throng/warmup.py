"""A small crowd that calls every kernel of one."""

import numpy as np

from planners.crowds._kernels.jamming import head_of_jam, nearest_pass, spread
from planners.crowds.crowd import Crowd
from planners.crowds.people import Person, Visit
from planners.crowds.throng import Throng
from planners.crowds.venues import Door, Venue
from planners.tasks import Place
from worlds.raster import north_up
from worlds.terrain import Terrain
from worlds.world import Part, World


def rehearse_kernels() -> None:
    corners = np.array([[2.0, 1.0, 0.0], [2.0, 3.0, 0.0], [2.0, 2.0, 4.0]])
    screen = World.from_parts([Part("screen", corners, np.array([[0, 1, 2]]))]).with_floor(0.0)
    start, goal = Place((1.0, 2.0)), Venue("goal", (3.0, 2.0), width=0.5)
    people, door = [Person("walker", start, [Visit("goal")])], Door("door", ((2, 3), (2, 4)))
    for world in (screen, Terrain(np.zeros((5, 5)), north_up(5, 1.0))):
        with Throng(Crowd(world, people, [goal], [door]), np.random.default_rng(0)) as throng:
            throng.enter(0, start)
            throng.walk_to(0, goal.position)
            throng.in_sight(np.zeros(1, int), np.zeros(1, int))
            throng.step()
    floor, tolls, nodes = throng._ground.floor, throng._ways.free, np.empty(0, np.int64)
    spread(floor, nodes, np.empty(0), 1, tolls)
    head_of_jam(floor, tolls, nodes)
    nearest_pass(floor, nodes, 0)
