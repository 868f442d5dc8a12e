"""What `explain` gives."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from planners.results import Result
from planners.tasks import Task

Kind = Literal["smaller-load", "shorter-load", "lighter-load", "second-carrier", "moved-obstacle"]


@dataclass(frozen=True, eq=False)
class Remedy:
    """A change that works. `text` says it in words and `change` in figures, and `result` is the
    solved plan of the changed task."""

    kind: Kind
    text: str
    change: Mapping[str, Any]
    result: Result

    @property
    def task(self) -> Task:
        return self.result.task


@dataclass(frozen=True, eq=False)
class Explanation:
    """The `result` of the task as it is and, if that failed, up to one remedy of each kind. `notes`
    say what was tried in vain, and where the time ran out."""

    result: Result
    remedies: tuple[Remedy, ...] = ()
    notes: tuple[str, ...] = ()
