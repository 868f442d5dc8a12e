"""A plan's trace as the arrays of trace.npz."""

from typing import Any

from planners.storage.stored import VERSION, Arrays, array_in, check_version
from planners.trace import ROWS, Trace


def trace_arrays(trace: Trace) -> dict[str, Any]:
    return {"version": VERSION} | {name: getattr(trace, name) for name in ROWS}


def stored_trace(arrays: Arrays, frames: int) -> Trace | None:
    """None if it is of a motion with another number of frames."""
    check_version(arrays["version"].item())
    found: dict[str, Any] = {
        name: array_in(arrays, name, "numbers", "N", *row) for name, row in ROWS.items()
    }
    if not len(found["cylinders"]) == len(found["power"]) == frames:
        return None
    repaired = found.pop("repaired").astype(int)
    if (
        not ((repaired >= 0) & (repaired < frames)).all()
        or len(found["q_before"]) != len(repaired)
        or len(found["T_world_load_before"]) not in (0, len(repaired))
    ):
        raise ValueError("the repaired frames do not match their poses")
    return Trace(found.pop("roadmap").copy, repaired=repaired, **found)
