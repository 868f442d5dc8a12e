"""The families of random tasks. A task depends on the seed and its number alone."""

import functools
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

import planners
from experiments.jobs.random_jobs import job, workshop
from experiments.teams.rates import KINDS, random_task
from experiments.trust.hazards import Draws, climb, displaced, hall, mesh_load
from mannequin import Load, Mannequin
from mannequin.body import STATURE_RANGE
from mannequin.gait.parametric import STYLES
from planners import Place, Settings, Task, read_task
from planners.bench import fresh_case
from planners.bench.carrying.buildings import queries
from planners.bench.cases import DIFFICULTIES, FAMILIES
from planners.settings import PLANNERS
from worlds import InputError, World

EXAMPLES = Path(planners.__file__).parent / "examples"
SCENES = ("piano", "lamp", "factory", "monkey_bars", "balcony")  # examples in the built-in scenes
DISPLACED = 0.4  # of the made worlds


def _person(rng: Draws, statures: tuple[float, float] = STATURE_RANGE) -> Mannequin:
    stature = rng.uniform(*statures)
    return Mannequin(stature, rng.uniform(16, 36) * stature**2)


def _load(rng: Draws, person: Mannequin) -> Load | None:
    kind, mass, level = rng.random(), rng.uniform(1, 12), bool(rng.random() < 0.25)
    if kind < 0.1:
        return None
    if kind < 0.35:
        mesh = mesh_load(rng)
        with suppress(InputError):  # This person may be unable to hold it.
            return Load.from_mesh(mesh.vertices, mesh.faces, mass, level=level, carrier=person)
    most = (0.45, 0.6, 0.45) if kind < 0.85 else (0.12, 1.5, 0.3)
    return Load.box(rng.uniform((0.08, 0.25, 0.003), most), mass, level=level)


def _carried(rng: Draws, world: World, start: Place, goal: Place) -> Task:
    person = _person(rng)
    return Task(world, start, goal, _load(rng, person), person)


def _benchmark(rng: Draws) -> Task:
    difficulty = rng.choice(DIFFICULTIES, p=(0.33, 0.33, 0.3, 0.04))
    return fresh_case(str(rng.choice(FAMILIES)), str(difficulty), int(rng.integers(2**31))).task()


def _gait(rng: Draws) -> Task:
    """A style, or any speed up to a run."""
    task = _carried(rng, *(hall if rng.random() < 0.6 else climb)(rng))
    if rng.random() < 0.6:
        return replace(task, gait=str(rng.choice(list(STYLES))))
    rate = rng.choice([30.0, 30.0, 50.0])
    return replace(task, settings=Settings(speed=rng.uniform(0.6, 4.0), frame_rate=rate))


def _planner(rng: Draws) -> Task:
    settings = Settings(
        planner=str(rng.choice(PLANNERS)),
        checker="fcl" if rng.random() < 0.15 else "kernels",
        try_guide=False,
        optimisation_rounds=int(rng.choice([0, 60])),
    )
    return replace(_carried(rng, *hall(rng)), settings=settings)


def _job(rng: Draws) -> Task:
    task = job(*workshop(rng), rng)
    return replace(task, via=task.via[:1])


def _scene(rng: Draws) -> Task:
    task = _example(str(rng.choice(SCENES)))
    start, goal = (_beside(rng, end) for end in rng.permutation([task.start, task.goal]))
    if rng.random() < 0.5:
        return _carried(rng, task.world, start, goal)
    return replace(task, start=start, goal=goal, mannequin=_person(rng, (1.55, 1.95)))


def _building(rng: Draws) -> Task:
    task = (known := queries())[rng.integers(len(known))].task()
    start, goal = (_beside(rng, end) for end in rng.permutation([task.start, task.goal]))
    return _carried(rng, task.world, start, goal)


def _beside(rng: Draws, place: Place) -> Place:
    x, y, *z = place.position
    return Place((x + rng.uniform(-0.1, 0.1), y + rng.uniform(-0.1, 0.1), *z))


@functools.cache
def _example(name: str) -> Task:
    return read_task(EXAMPLES / f"{name}.toml")


# How many of every 40 tasks each family has, and how one is drawn.
FAMILY: dict[str, tuple[int, Callable[[Draws], Task]]] = {
    "benchmark": (7, _benchmark),
    "hazards": (12, lambda rng: _carried(rng, *hall(rng))),
    "climbs": (6, lambda rng: _carried(rng, *climb(rng))),
    "gaits": (5, _gait),
    "planners": (2, _planner),
    "jobs": (2, _job),
    "pairs": (1, lambda rng: random_task(str(rng.choice(list(KINDS))), int(rng.integers(2**31)))),
    "scenes": (3, _scene),
    "buildings": (2, _building),
}
SHARED_WORLDS = ("scenes", "buildings")  # which a worker prepares once


def families(count: int) -> list[str]:
    """The family of each task. Without the public data, built-in scenes stand for the buildings."""
    turns = sorted(((n + 0.5) / f[0], name) for name, f in FAMILY.items() for n in range(f[0]))
    names = [name if name != "buildings" or queries() else "scenes" for _, name in turns]
    return [names[n % len(names)] for n in range(count)]


def drawn(family: str, seed: int, number: int) -> Task:
    rng = np.random.default_rng([seed, number])
    task = FAMILY[family][1](rng)
    stays = family in SHARED_WORLDS or rng.random() > DISPLACED
    return task if stays else displaced(task, rng)
