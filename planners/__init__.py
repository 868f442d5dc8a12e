"""The decisions: tasks, routes, the three-stage planner, agents, crowds and the verifier."""

from typing import TYPE_CHECKING

from worlds.exports import lazy_exports

if TYPE_CHECKING:
    from planners.agents.scenario import Scenario
    from planners.agents.simulation import Simulation
    from planners.assessment.assessing import assess
    from planners.assessment.outcomes import Assessment
    from planners.assessment.population import Population
    from planners.assessment.tables import read_population
    from planners.costs import Cost
    from planners.exports import export
    from planners.folders.assessments import save_assessment
    from planners.folders.comparisons import save_comparison
    from planners.folders.explanations import save_explanation
    from planners.folders.plans import load_result, save_result
    from planners.folders.routes import save_route
    from planners.folders.simulations import load_simulation, save_simulation
    from planners.inputs.task_file import read_task
    from planners.limits import StrainLimits
    from planners.overlays import overlays_of
    from planners.pipeline import learn, plan, survey
    from planners.remedies.explaining import explain
    from planners.remedies.values import Explanation, Remedy
    from planners.results import Result
    from planners.routes.routing import CostMap, Route, cost_map, route, trade_off
    from planners.routes.ways import Way
    from planners.search.roadmap import Roadmap
    from planners.settings import Routing, Settings
    from planners.simulations import read_scenario, simulate
    from planners.strain.analysis import strain_of
    from planners.strain.value import Strain
    from planners.tasks import Place, Task
    from planners.verifier import verify

__all__ = [
    "Assessment",
    "Cost",
    "CostMap",
    "Explanation",
    "Place",
    "Population",
    "Remedy",
    "Result",
    "Roadmap",
    "Route",
    "Routing",
    "Scenario",
    "Settings",
    "Simulation",
    "Strain",
    "StrainLimits",
    "Task",
    "Way",
    "assess",
    "cost_map",
    "explain",
    "export",
    "learn",
    "load_result",
    "load_simulation",
    "overlays_of",
    "plan",
    "read_population",
    "read_scenario",
    "read_task",
    "route",
    "save_assessment",
    "save_comparison",
    "save_explanation",
    "save_result",
    "save_route",
    "save_simulation",
    "simulate",
    "strain_of",
    "survey",
    "trade_off",
    "verify",
]
__getattr__ = lazy_exports(
    __name__,
    costs="Cost",
    exports="export",
    limits="StrainLimits",
    overlays="overlays_of",
    pipeline="learn plan survey",
    results="Result",
    settings="Routing Settings",
    simulations="read_scenario simulate",
    tasks="Place Task",
    verifier="verify",
    **{
        "agents.scenario": "Scenario",
        "agents.simulation": "Simulation",
        "assessment.assessing": "assess",
        "assessment.outcomes": "Assessment",
        "assessment.population": "Population",
        "assessment.tables": "read_population",
        "remedies.explaining": "explain",
        "remedies.values": "Explanation Remedy",
        "folders.assessments": "save_assessment",
        "folders.comparisons": "save_comparison",
        "folders.explanations": "save_explanation",
        "folders.plans": "load_result save_result",
        "folders.routes": "save_route",
        "folders.simulations": "load_simulation save_simulation",
        "inputs.task_file": "read_task",
        "routes.routing": "CostMap Route cost_map route trade_off",
        "routes.ways": "Way",
        "search.roadmap": "Roadmap",
        "strain.analysis": "strain_of",
        "strain.value": "Strain",
    },
)
