"""The decisions: tasks, the three-stage planner and the verifier."""

from typing import TYPE_CHECKING

from worlds.exports import lazy_exports

if TYPE_CHECKING:
    from planners.costs import Cost
    from planners.pipeline import learn, plan
    from planners.result_files import load_result, save_result
    from planners.results import Result
    from planners.search.roadmap import Roadmap
    from planners.settings import Settings
    from planners.task_file import read_task
    from planners.tasks import Place, Task
    from planners.verifier import verify

__all__ = [
    "Cost",
    "Place",
    "Result",
    "Roadmap",
    "Settings",
    "Task",
    "learn",
    "load_result",
    "plan",
    "read_task",
    "save_result",
    "verify",
]
__getattr__ = lazy_exports(
    __name__,
    costs="Cost",
    pipeline="learn plan",
    result_files="load_result save_result",
    results="Result",
    settings="Settings",
    task_file="read_task",
    tasks="Place Task",
    verifier="verify",
    **{"search.roadmap": "Roadmap"},
)
