"""Making every kernel ready at once: those of plans, jobs, routes, agents and crowds."""

import tempfile
from dataclasses import replace

from planners.agents import warmup as agents
from planners.batches import Call, Run, run_batch
from planners.clock import Clock, Progress
from planners.compiling import rehearse
from planners.crowds.throng import warmup as crowds
from planners.jobs.job import do_job
from planners.routes.routing import route
from planners.search.system import system_of
from planners.tasks import Place
from planners.teams import warmup as teams
from planners.threads import usable_cores
from planners.warmup import rehearse_plans, rehearse_squeezing, rehearse_terrain, small_task

MAX_COMPILERS = 4  # More would only wait for the kernels of a plan, which call one another.


def compile_all(progress: Progress | None = None) -> None:
    """Make the kernels of plans, jobs, routes, agents and crowds ready in this process."""
    rehearse(_REHEARSALS.values(), progress)


def fill_cache(progress: Progress | None = None) -> None:
    """Compile all those kernels for later processes, on several cores. The workers of a batch
    share the kernels that their rehearsals have in common."""
    runs = [Run(name, "planners.precompile:_rehearse_one", {"name": name}) for name in _REHEARSALS]
    workers = min(usable_cores(), MAX_COMPILERS)
    with tempfile.TemporaryDirectory() as folder:
        records = run_batch(runs, folder, workers=workers, prepare=None, progress=progress)
    for record in records:
        if not record.done:
            raise RuntimeError(f"the kernels of {record.id} failed: {record.error}\n{record.log}")


def _rehearse_one(call: Call) -> None:
    rehearse([_REHEARSALS[call.arguments["name"]]], None)


def _rehearse_route() -> None:
    route(small_task(), compare=False)


def _rehearse_teams() -> None:
    teams.rehearse_kernels(system_of(small_task()))


def _rehearse_lifts() -> None:
    do_job(replace(small_task(), pick=Place((0, 1.2, 0))), 0, Clock())


# A plan's take longest. Then come those that share least with it, and last those that build on it.
_REHEARSALS = {
    "plans": rehearse_plans,
    "crowds": crowds.rehearse_kernels,
    "terrains": rehearse_terrain,
    "routes": _rehearse_route,
    "agents": agents.rehearse_kernels,
    "teams": _rehearse_teams,
    "squeezing": rehearse_squeezing,
    "lifts": _rehearse_lifts,
}
