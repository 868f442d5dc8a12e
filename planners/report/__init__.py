"""report.html: a plan or a route as one page that opens offline."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from planners.report.failures import Suggestion, failure_html
from planners.report.page import asset, report_page
from planners.report.plans import of_plan, of_route
from planners.report.strain_tables import strain_html
from planners.results import Result
from planners.strain.analysis import strain_of

if TYPE_CHECKING:
    from planners.routes.routing import CostMap, Route


def plan_report(
    result: Result,
    *,
    picture: bytes | None = None,
    remedies: Sequence[Suggestion] = (),
    notes: Sequence[str] = (),
) -> bytes:
    """For a plan that failed, `picture` is a PNG of its bottleneck."""
    style = asset(__name__, "plan.css")
    if not result.solved or result.motion is None:
        panel = failure_html(result.bottleneck, picture, remedies, notes)
        return report_page(of_plan(result), panel, ("bottleneck", "report"), style)
    panel = strain_html(result.task, strain_of(result))
    return report_page(of_plan(result), panel, ("balance", "strain", "report"), style)


def route_report(route: Route, costs: CostMap | None = None) -> bytes:
    """`costs` spare a failed route the search for all that can be reached."""
    return report_page(of_route(route, costs))
