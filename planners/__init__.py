"""The decisions: tasks, routes, the three-stage planner, agents, crowds and the verifier."""

from typing import TYPE_CHECKING

from worlds.exports import lazy_exports

if TYPE_CHECKING:
    from planners.agents.scenario import Scenario
    from planners.agents.simulation import Simulation
    from planners.costs import Cost
    from planners.exports import export
    from planners.overlays import overlays_of
    from planners.pipeline import learn, plan
    from planners.result_files import load_result, save_result
    from planners.results import Result
    from planners.routes.routing import CostMap, Route, cost_map, route, trade_off
    from planners.routes.saving import save_route
    from planners.routes.ways import Way
    from planners.search.roadmap import Roadmap
    from planners.settings import Routing, Settings
    from planners.simulations import load_simulation, read_scenario, save_simulation, simulate
    from planners.task_file import read_task
    from planners.tasks import Place, Task
    from planners.verifier import verify

__all__ = [
    "Cost",
    "CostMap",
    "Place",
    "Result",
    "Roadmap",
    "Route",
    "Routing",
    "Scenario",
    "Settings",
    "Simulation",
    "Task",
    "Way",
    "cost_map",
    "export",
    "learn",
    "load_result",
    "load_simulation",
    "overlays_of",
    "plan",
    "read_scenario",
    "read_task",
    "route",
    "save_result",
    "save_route",
    "save_simulation",
    "simulate",
    "trade_off",
    "verify",
]
__getattr__ = lazy_exports(
    __name__,
    costs="Cost",
    exports="export",
    overlays="overlays_of",
    pipeline="learn plan",
    result_files="load_result save_result",
    results="Result",
    settings="Routing Settings",
    simulations="load_simulation read_scenario save_simulation simulate",
    task_file="read_task",
    tasks="Place Task",
    verifier="verify",
    **{
        "agents.scenario": "Scenario",
        "agents.simulation": "Simulation",
        "routes.routing": "CostMap Route cost_map route trade_off",
        "routes.saving": "save_route",
        "routes.ways": "Way",
        "search.roadmap": "Roadmap",
    },
)
