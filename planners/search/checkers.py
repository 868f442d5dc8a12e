"""The system whose collision queries go to the checker that the task's settings name."""

import contextlib
import importlib
from collections.abc import Iterator
from dataclasses import replace

from planners.search.system import System, system_of
from planners.settings import OMPL_PLANNERS
from worlds.checkers import raise_checker_error, with_checker
from worlds.world import World

ON_FCL = "world on fcl"


@contextlib.contextmanager
def on_checker(system: System) -> Iterator[System]:
    """The system for our roadmaps. On python-fcl, the clearances that it keeps are FCL's too."""
    if system.task.settings.checker == "kernels":
        yield system
        return
    checked = on_fcl(system)
    try:
        yield checked
    finally:
        try:
            raise_checker_error(checked.task.world)
        except BaseException:  # Such as Ctrl-C, since when every answer has been "blocked".
            system.task.world._derived.pop(ON_FCL, None)
            raise


def on_fcl(system: System) -> System:
    """The same system, in which our compiled code puts every collision query to python-fcl."""
    world = system.task.world
    fresh = system_of(replace(system.task, world=world._derive(ON_FCL, lambda: _on_fcl(world))))
    return replace(system, task=fresh.task, ground=fresh.ground._replace(marks=system.ground.marks))


def prepare_search(system: System) -> None:
    """Import and build what a search needs besides the system, so that it is not timed for that."""
    settings = system.task.settings
    if settings.planner in OMPL_PLANNERS:
        importlib.import_module("planners.search.ompl").prepare(system)
    elif settings.checker == "fcl":
        on_fcl(system)


def _on_fcl(world: World) -> World:
    from planners.search.fcl_world import fcl_of

    return with_checker(world, fcl_of(world))
