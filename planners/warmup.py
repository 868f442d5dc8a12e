"""Loading a plan's kernels, or compiling them on the first run, before any clock starts."""

from dataclasses import replace

import numpy as np

from mannequin._kernels.footsteps import best_anchors
from mannequin._kernels.tracks import pace_of
from mannequin._kernels.warp import DEFORMATION
from mannequin.load import Load
from planners._kernels.residual import Window, first_cure, warp
from planners._kernels.steering import PIECE
from planners._kernels.timing import places_of
from planners.clock import Clock, Progress
from planners.compiling import rehearse
from planners.search.ends import end_states
from planners.search.roadmap import Roadmap, key_of
from planners.search.system import system_of
from planners.search.taut import taut
from planners.settings import Routing
from planners.stages.animation import animate
from planners.stages.finding import find_path
from planners.stages.repair import repair
from planners.stages.trajectory import time_path
from planners.tasks import Place, Task
from worlds.footing import SILL
from worlds.raster import north_up
from worlds.terrain import Terrain
from worlds.world import Part, World


def prepare(progress: Progress | None = None, world: object = None) -> float:
    """Make the kernels of a plan in `world` ready. Gives the seconds that it took if any was
    compiled, or else 0."""
    rehearsals = (
        (rehearse_plans, rehearse_terrain) if isinstance(world, Terrain) else (rehearse_plans,)
    )
    return rehearse(rehearsals, progress)


def prepare_squeezing(progress: Progress | None = None) -> float:
    """Make the kernels of a search that is stuck ready. Gives the seconds as `prepare` does."""
    return rehearse((rehearse_squeezing,), progress)


def rehearse_squeezing() -> None:
    from planners.search.squeezing import squeeze

    system = system_of(small_task())
    start, goal = end_states(system)
    anchors = np.array([start[:4], goal[:4]])
    squeeze(system, (start[None], goal[None]), anchors, 0, np.random.default_rng(0), Clock())


def rehearse_terrain() -> None:
    """Route round a hole by the corridor map, and fail at a wall: that calls every kernel."""
    from planners.routes.routing import route

    heights = np.zeros((9, 9), np.float32)
    heights[4, 4] = np.nan
    terrain, routing = Terrain(heights, north_up(9, 1.0)), Routing(method="corridor")
    route(Task(terrain, Place((1, 1)), Place((8, 8)), routing=routing), compare=False)
    route(Task(Terrain(99.0 * np.eye(9), terrain.transform), Place((1, 1)), Place((8, 8))))
    places_of(np.zeros((1, PIECE)), np.zeros((1, 6)))


def small_task() -> Task:
    corners = np.array([[0.0, -0.3, 0.0], [0.0, 0.3, 0.0], [0.0, 0.0, 2.0]])
    world = World.from_parts([Part("screen", corners, np.array([[0, 1, 2]]))]).with_floor(0.0)
    return Task(world, Place((-1, 0, 0), 0), Place((1, 0, 0), 0), Load.box((0.3, 0.4, 0.2), 1.0))


def rehearse_plans() -> None:
    """Carry a box round a screen, and call each kernel with the types of a real plan."""
    task = small_task()
    system, rng, clock = system_of(task), np.random.default_rng(0), Clock()
    start, goal = end_states(system)
    roadmap = Roadmap(
        start[None], np.zeros(1, np.int64), np.empty((0, 3), np.int64), key_of(system)
    )
    path = find_path(system, start, goal, roadmap, rng, clock)
    trajectory = time_path(system, path)
    taut(system, start, goal, clock)
    time_path(system, replace(path, rise=SILL))
    system.slide_weight(start, goal)
    system.reach(trajectory.states)
    animation = animate(system, trajectory)
    repair(system, animation, rng, clock)
    track = np.zeros((2, 4))
    pace = pace_of(task.mannequin.sizes, track, 1.0)
    best_anchors(system.ground.obstacles, task.mannequin.sizes, track, pace, np.ones(2), 1.0)
    window, changes = Window(0, 0, 1), np.zeros((1, DEFORMATION))
    first_cure(
        system.ground.obstacles, system.grip, animation.frames, window, changes, animation.short
    )
    warp(animation.frames, window, changes[0])
