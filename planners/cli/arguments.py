"""The kinds of argument that several commands take."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter, Token

from planners.cli.output import complain
from planners.clock import MAX_SEED

if TYPE_CHECKING:
    from planners.tasks import Task

Started = Annotated[float, Parameter(parse=False)]  # time.monotonic() when the command began
Switch = Annotated[bool, Parameter(negative="")]
Words = Annotated[list[str] | None, Parameter(consume_multiple=True, negative="")]


def _whole_number(_: type, tokens: Sequence[Token]) -> int:
    text = tokens[0].value
    if not (text.isdecimal() and int(text) <= MAX_SEED):
        raise ValueError(f"give a whole number from 0 to {MAX_SEED}.")
    return int(text)


Whole = Annotated[int, Parameter(converter=_whole_number)]  # cyclopts itself would round 1.5
Seed = Whole
Count = Annotated[int | None, Parameter(converter=_whole_number)]


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Choices:
    """Names in place of the task file's own.

    Parameters
    ----------
    planner
        Stage I's planner, in place of the task's. `mannequin plugins` lists the names.
    sampler
        Its sampler.
    cost
        What the way minimises.
    gait
        A style or a plug-in, in place of the whole [gait] table.
    repair
        A plug-in that is offered Stage III's collisions first.
    """

    planner: str | None = None
    sampler: str | None = None
    cost: str | None = None
    gait: str | None = None
    repair: str | None = None

    def task_in(self, path: Path) -> "Task[Any]":
        """A wrong name is refused before the world is read."""
        from planners.inputs.task_file import read_task
        from planners.plugins.choices import check_choices, with_choices
        from worlds.io.source import naming

        changes = {kind: name for kind, name in vars(self).items() if name is not None}
        for kind, name in changes.items():
            with naming(f"--{kind}"):
                check_choices({kind: name})
        task = read_task(path)
        warn_of_doubts(task.world, path)
        return with_choices(task, changes) if changes else task


def warn_of_doubts(world: object, path: Path) -> None:
    from planners.inputs.doubts import doubts_about

    for doubt in doubts_about(world, path):
        complain(f"warning: {doubt}")


AS_IN_THE_FILE = Choices()
