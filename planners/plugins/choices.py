"""A task with other choices, as flags and the planners of a comparison give them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from planners.costs import COSTS
from planners.extensions.gaits import gait_of
from planners.extensions.registry import check_choice
from planners.settings import Settings
from planners.tasks import Task

_OF_THE_TASK = ("cost", "gait")


def with_choices(task: Task[Any], changes: Mapping[str, Any]) -> Task[Any]:
    """`changes` has any fields of `Settings`, and the names of a "cost" and a "gait"."""
    own = {key: changes[key] for key in _OF_THE_TASK if key in changes}
    return replace(task, settings=replace(task.settings, **_settings(changes)), **own)


def check_choices(changes: Mapping[str, Any]) -> None:
    """Refuse what `with_choices` would, before any task is read."""
    Settings(**_settings(changes))
    if "cost" in changes:
        check_choice("cost", changes["cost"], COSTS)
    if "gait" in changes:
        gait_of(changes["gait"])


def _settings(changes: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in changes.items() if key not in _OF_THE_TASK}
