"""A task's `Problem`, outside a plan."""

import math
import time
from typing import Any

import numpy as np

from planners.clock import Clock
from planners.extensions.protocols import Problem
from planners.results import Blocked
from planners.search.ends import end_states
from planners.search.plugged.budgets import Budget
from planners.search.plugged.problems import query_of
from planners.search.system import system_of
from planners.settings import check_run
from planners.tasks import Task, in_a_mesh
from worlds.errors import InputError
from worlds.terrain import Terrain


def problem_of(task: Task[Any], *, seed: int = 0, timeout: float = math.inf) -> Problem:
    """Stage I's problem for a task's walk, to try a planner or a sampler on by hand."""
    check_run(seed, timeout)
    task._refuse_job("a problem")
    if isinstance(task.world, Terrain):
        raise InputError("the world is a terrain, where a plan follows its route; use a mesh")
    system = system_of(in_a_mesh(task))
    try:
        start, goal = end_states(system)
    except Blocked as blocked:
        raise InputError(f"{blocked}; move it") from None
    budget = Budget(Clock(time.monotonic() + timeout))
    return query_of(system, start, goal, np.random.default_rng(seed), budget)
