"""Which plug-ins a task has chosen, and the refusal of those that would go unused."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from planners.clock import Clock
from planners.costs import COSTS
from planners.extensions.calling import load
from planners.extensions.gaits import PluggedGait, plugged_name
from planners.extensions.overruns import stopping
from planners.extensions.registry import KINDS, Plugin, Recorded, find, name_of, recorded
from planners.plugins.choices import with_choices
from planners.settings import OMPL_PLANNERS, PLANNERS, SAMPLERS
from planners.tasks import Task
from worlds.errors import InputError
from worlds.terrain import Terrain

SEARCHING = ("planner", "sampler")


def chosen(task: Task[Any]) -> dict[str, Any]:
    """By kind, the names that are not built in; or the objects, but for a cost, in their place."""
    settings = task.settings
    own_gait = task.gait.own if isinstance(task.gait, PluggedGait) else None
    choices = {
        "planner": None if settings.planner in PLANNERS else settings.planner,
        "sampler": None if settings.sampler in SAMPLERS else settings.sampler,
        "cost": task.cost if isinstance(task.cost, str) and task.cost not in COSTS else None,
        "gait": plugged_name(task.gait) or own_gait,
        "repair": settings.repair,
    }
    return {kind: choice for kind, choice in choices.items() if choice is not None}


def plugins_of(task: Task[Any]) -> tuple[Plugin, ...]:
    """The plug-ins that a task names. For a stored task, they are those that it was made with."""
    return plugins_named(chosen(task))


def modules_of(task: Task[Any]) -> tuple[str, ...]:
    """Those of the task's plug-ins, for a batch: editing one makes its runs stale."""
    return tuple(sorted({plugin.module for plugin in plugins_of(task)}))


def plugins_named(choices: Mapping[str, Any]) -> tuple[Plugin, ...]:
    """`choices` are by kind, and none is built in."""
    found = (
        name.plugin if isinstance(name, Recorded) else find(kind, name)
        for kind, name in choices.items()
        if isinstance(name, str)
    )
    return tuple(plugin for plugin in found if plugin is not None)


def titles(task: Task[Any], kinds: Iterable[str]) -> list[str]:
    """Those of some kinds that are chosen, as "the planner 'rrt'"."""
    choices = chosen(task)
    return [f"the {kind} {name_of(choices[kind])!r}" for kind in kinds if kind in choices]


def refuse(task: Task[Any], kinds: Iterable[str], why: str) -> None:
    """`why` says why no plug-in of these kinds would be called."""
    for title in titles(task, kinds):
        raise InputError(f"{title} would go unused: {why}; leave it out")


def pinned(task: Task[Any]) -> Task[Any]:
    """The task whose plug-ins' names remember the versions that are installed now, so that its
    result names those, whatever made the task and whenever the result is saved."""
    names: dict[str, Any] = {}
    for kind, name in chosen(task).items():
        if kind != "gait" and isinstance(name, str):
            plugin = find(kind, name)
            names[kind] = recorded(plugin.name, plugin)
        elif kind == "gait" and isinstance(task.gait, PluggedGait):  # A style is all in the task.
            names[kind] = name
    return with_choices(task, names) if names else task


def ready(task: Task[Any]) -> Task[Any]:
    """The task `pinned`, with its plug-ins imported; or InputError, if one cannot serve a plan."""
    if task.partner is not None:
        refuse(task, SEARCHING, "two carriers have a Stage I of their own")
    if isinstance(task.world, Terrain):
        refuse(task, SEARCHING, "on a terrain the route is Stage I's path")
    if task.settings.planner in OMPL_PLANNERS:
        refuse(task, ["sampler"], "OMPL's planners draw their own samples")
    for kind, choice in chosen(task := pinned(task)).items():
        if kind != "gait":
            load(kind, choice)
    return task


def watched(task: Task[Any], clock: Clock) -> AbstractContextManager[None]:
    """Within this, a plug-in of the task that runs past the clock's deadline is stopped."""
    return stopping(lambda: clock.deadline) if chosen(task) else nullcontext()


def noted(reason: str, task: Task[Any]) -> str:
    """A failure's reason, with the plug-ins that may have caused it and that it does not name."""
    unnamed = [title for title in titles(task, KINDS) if title not in reason]
    return f"{reason}; this was with {' and '.join(unnamed)}" if unnamed else reason
