"""A task's choices as JSON, from which a result opens where its plug-ins are not installed."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any

from mannequin.gait.course import Gait
from planners.costs import COSTS
from planners.extensions.gaits import MAX_SWAY, PluggedGait, PluggedStyle, plugged_name
from planners.extensions.registry import Plugin, name_of, recorded
from planners.plugins.usage import plugins_named, plugins_of
from planners.settings import Settings
from planners.tasks import Task

_CHOICES = ("planner", "sampler", "repair")


def stored_settings(settings: Settings) -> dict[str, Any]:
    return {
        key: name_of(value) if key in _CHOICES and value is not None else value
        for key, value in vars(settings).items()
    }


def stored_plugins(task: Task[Any]) -> list[dict[str, str]]:
    return [dataclasses.asdict(plugin) for plugin in plugins_of(task)]


def stored_cost_plugin(cost: object) -> list[dict[str, str]]:
    """As `stored_plugins`, for a crowd, which chooses nothing else."""
    named = {} if cost in COSTS else {"cost": cost}
    return [dataclasses.asdict(plugin) for plugin in plugins_named(named)]


def name_in(kind: str, name: object, plugins: Iterable[Mapping[str, Any]]) -> str:
    """A stored name. A plug-in's, or an object's, is `Recorded` with what `stored_plugins` said."""
    if not isinstance(name, str):
        raise TypeError(f"{name!r} is no name")
    known = {plugin["kind"]: Plugin(**{k: str(v) for k, v in plugin.items()}) for plugin in plugins}
    return recorded(name, known.get(kind)) if kind in known or name.startswith("<") else name


def gait_description(gait: Gait) -> dict[str, Any] | None:
    """What the arrays of a plug-in gait do not say. A style's attributes are among those."""
    if (name := plugged_name(gait)) is None:
        return None
    return {"name": name, "sway": gait.sway if isinstance(gait, PluggedGait) else None}


def gait_in(
    gait: Gait, stored: Mapping[str, Any] | None, plugins: Iterable[Mapping[str, Any]]
) -> Gait:
    """`gait`, from the arrays, with what `gait_description` gave."""
    if stored is None:
        return gait
    name, sway = name_in("gait", stored["name"], plugins), stored["sway"]
    if sway is None:
        return PluggedStyle(name=name, **vars(gait))
    if not 0.0 <= sway <= MAX_SWAY:
        raise ValueError(f"the gait's sway is {sway}")
    return PluggedGait(name, float(sway))


def settings_in(stored: Mapping[str, Any], plugins: Iterable[Mapping[str, Any]]) -> Settings:
    names = {k: name_in(k, stored[k], plugins) for k in _CHOICES if stored.get(k) is not None}
    return Settings(**{**stored, **names})
