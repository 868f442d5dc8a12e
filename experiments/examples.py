"""The examples that are shipped with the planner."""

import functools
from pathlib import Path

import planners
from planners import Task, read_task

EXAMPLES = Path(planners.__file__).parent / "examples"


@functools.cache
def example(name: str) -> Task:
    """The task of a file such as "teams/sofa", read once."""
    return read_task(EXAMPLES / f"{name}.toml")
