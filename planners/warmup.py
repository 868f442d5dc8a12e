"""Loading the kernels, or compiling them on the first run, before any clock starts."""

import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numba.core import event

from mannequin._kernels.footsteps import best_anchors
from mannequin._kernels.tracks import pace_of
from mannequin._kernels.warp import DEFORMATION
from mannequin.load import Load
from planners._kernels.residual import Window, first_cure, warp
from planners._kernels.steering import PIECE
from planners._kernels.timing import places_of
from planners.clock import Clock, Progress
from planners.search.ends import end_states
from planners.search.roadmap import Roadmap, key_of
from planners.search.system import system_of
from planners.search.taut import taut
from planners.settings import Routing
from planners.stages.animation import animate
from planners.stages.repair import repair
from planners.stages.trajectory import find_path, time_path
from planners.tasks import Place, Task
from worlds.footing import SILL
from worlds.raster import north_up
from worlds.terrain import Terrain
from worlds.world import Part, World

if TYPE_CHECKING:
    from planners.batches import Call

MAX_COMPILERS = 4  # More would only wait for the kernels of a plan, which call one another.

_rehearsed: set[Callable[[], None]] = set()


class _Compilations(event.Listener):
    """Reports each function that numba compiles; those found in the cache raise no event."""

    def __init__(self, progress: Progress | None) -> None:
        self.progress, self.count = progress, 0

    def on_start(self, started: event.Event) -> None:
        self.count += 1
        if self.progress is not None:
            self.progress(f"compiling the kernels, on the first run only: {self.count} functions")

    def on_end(self, ended: event.Event) -> None:
        pass


class _Stoppage(_Compilations):
    """Stops a clock while numba compiles."""

    def __init__(self, clock: Clock) -> None:
        super().__init__(clock.say)
        self.clock = clock
        self.began: list[float] = []

    def on_start(self, started: event.Event) -> None:
        super().on_start(started)
        self.began.append(time.monotonic())

    def on_end(self, ended: event.Event) -> None:
        began = self.began.pop()
        if not self.began:  # Callees are compiled within their caller's time.
            self.clock.deadline += time.monotonic() - began


def compiling_untimed(clock: Clock) -> AbstractContextManager[object]:
    """For the kernels that few plans need, which are compiled when they are first called."""
    return event.install_listener("numba:compile", _Stoppage(clock))


def prepare(progress: Progress | None = None, world: object = None) -> float:
    """Make the kernels of a plan in `world` ready. Gives the seconds that it took if any was
    compiled, or else 0."""
    rehearsals = (_rehearse, _rehearse_terrain) if isinstance(world, Terrain) else (_rehearse,)
    return _ready(rehearsals, progress)


def prepare_agents(progress: Progress | None = None) -> None:
    """Make the kernels of a simulation ready."""
    _ready((_rehearse_agents,), progress)


def prepare_crowds(progress: Progress | None = None) -> None:
    """Make the kernels of a crowd ready."""
    _ready((_rehearse_crowds,), progress)


def prepare_squeezing(progress: Progress | None = None) -> float:
    """Make the kernels of a search that is stuck ready. Gives the seconds as `prepare` does."""
    return _ready((_rehearse_squeezing,), progress)


def compile_all(progress: Progress | None = None) -> None:
    """Make the kernels of plans, jobs, routes, agents and crowds ready in this process."""
    _ready(_REHEARSALS.values(), progress)


def fill_cache(progress: Progress | None = None) -> None:
    """Compile all those kernels for later processes, on several cores. The workers of a batch
    share the kernels that their rehearsals have in common."""
    from planners.batches import Run, run_batch
    from planners.batches.local import usable_cores

    runs = [Run(name, "planners.warmup:_rehearse_one", {"name": name}) for name in _REHEARSALS]
    workers = min(usable_cores(), MAX_COMPILERS)
    with tempfile.TemporaryDirectory() as folder:
        records = run_batch(runs, folder, workers=workers, prepare=None, progress=progress)
    for record in records:
        if not record.done:
            raise RuntimeError(f"the kernels of {record.id} failed: {record.error}\n{record.log}")


def _rehearse_one(call: "Call") -> None:
    _ready([_REHEARSALS[call.arguments["name"]]], None)


def _ready(rehearsals: Iterable[Callable[[], None]], progress: Progress | None) -> float:
    began, compilations = time.monotonic(), _Compilations(progress)
    with event.install_listener("numba:compile", compilations):
        for rehearsal in rehearsals:
            if rehearsal not in _rehearsed:
                rehearsal()
                _rehearsed.add(rehearsal)
    return time.monotonic() - began if compilations.count else 0.0


def _rehearse_route() -> None:
    from planners.routes.routing import route

    route(_small_task(), compare=False)


def _rehearse_agents() -> None:
    from planners.agents.warmup import rehearse_kernels

    rehearse_kernels()


def _rehearse_crowds() -> None:
    from planners.crowds.throng.warmup import rehearse_kernels

    rehearse_kernels()


def _rehearse_squeezing() -> None:
    from planners.search.squeezing import squeeze

    system = system_of(_small_task())
    start, goal = end_states(system)
    anchors = np.array([start[:4], goal[:4]])
    squeeze(system, (start[None], goal[None]), anchors, 0, np.random.default_rng(0), Clock())


def _rehearse_teams() -> None:
    from planners.teams.warmup import rehearse_kernels

    rehearse_kernels(system_of(_small_task()))


def _rehearse_lifts() -> None:
    from planners.jobs.job import do_job

    do_job(replace(_small_task(), pick=Place((0, 1.2, 0))), 0, Clock())


def _rehearse_terrain() -> None:
    """Route round a hole by the corridor map, and fail at a wall: that calls every kernel."""
    from planners.routes.routing import route

    heights = np.zeros((9, 9), np.float32)
    heights[4, 4] = np.nan
    terrain, routing = Terrain(heights, north_up(9, 1.0)), Routing(method="corridor")
    route(Task(terrain, Place((1, 1)), Place((8, 8)), routing=routing), compare=False)
    route(Task(Terrain(99.0 * np.eye(9), terrain.transform), Place((1, 1)), Place((8, 8))))
    places_of(np.zeros((1, PIECE)), np.zeros((1, 6)))


def _small_task() -> Task:
    corners = np.array([[0.0, -0.3, 0.0], [0.0, 0.3, 0.0], [0.0, 0.0, 2.0]])
    world = World.from_parts([Part("screen", corners, np.array([[0, 1, 2]]))]).with_floor(0.0)
    return Task(world, Place((-1, 0, 0), 0), Place((1, 0, 0), 0), Load.box((0.3, 0.4, 0.2), 1.0))


def _rehearse() -> None:
    """Carry a box round a screen, and call each kernel with the types of a real plan."""
    task = _small_task()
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


# A plan's take longest. Then come those that share least with it, and last those that build on it.
_REHEARSALS = {
    "plans": _rehearse,
    "crowds": _rehearse_crowds,
    "terrains": _rehearse_terrain,
    "routes": _rehearse_route,
    "agents": _rehearse_agents,
    "teams": _rehearse_teams,
    "squeezing": _rehearse_squeezing,
    "lifts": _rehearse_lifts,
}
