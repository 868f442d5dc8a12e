"""A result's trace, in the form that the viewer draws."""

from collections.abc import Collection

from mannequin.view import Overlays
from planners.results import Result


def overlays_of(result: Result, shown: Collection[str] = ()) -> Overlays:
    """The overlays of a plan, with those named in `shown` on from the start.

    A result without a trace has only the footsteps.
    """
    trace = result.trace
    if trace is None:
        return Overlays(shown)
    return Overlays(
        shown,
        roadmap=trace.roadmap,
        nodes=trace.nodes,
        cylinders=trace.cylinders,
        repaired=trace.repaired,
        q_before=trace.q_before,
        T_world_load_before=trace.T_world_load_before,
    )
