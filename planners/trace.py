"""How a plan came about, kept so that it can be drawn."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from mannequin.load import Load
from mannequin.skeleton import DOF_COUNT
from worlds.arrays import Floats, Ints

# The shape of a row of each stored array.
ROWS: Mapping[str, tuple[int, ...]] = {
    "roadmap": (2, 3),
    "nodes": (3,),
    "reached": (3,),
    "nearest": (3,),
    "setbacks": (3,),
    "cylinders": (5,),
    "power": (),
    "repaired": (),
    "q_before": (DOF_COUNT,),
    "T_world_load_before": (4, 4),
}


def _none(name: str, dtype: type = float) -> Callable[[], Any]:
    return partial(np.empty, (0, *ROWS[name]), dtype)


@dataclass(frozen=True, eq=False)
class Trace:
    """What a stage has not come to, or has no use for, has no rows.

    `nodes` are those of the roadmap that gave the path, or of the last one. After a failed search,
    `reached` has the places that it joined to the start, and `nearest` the farthest on. `setbacks`
    are where a path was found and could not be walked.

    For each frame, `cylinders` has Stage I's x, y, bottom, top and radius, and `power` the watts.
    Stage III changed the frames `repaired`, from `q_before` and `T_world_load_before`.

    `paths` has the states of Stage I's paths, for another person's plan to start from. Their holds
    are departures from the comfortable one. `grips` are likewise a job's. Neither is stored.
    """

    # Laying the edges on the ground takes as long as a plan, so it waits until they are asked for.
    draw_roadmap: Callable[[], Floats] = field(default=_none("roadmap"))
    nodes: Floats = field(default_factory=_none("nodes"))
    reached: Floats = field(default_factory=_none("reached"))
    nearest: Floats = field(default_factory=_none("nearest"))
    setbacks: Floats = field(default_factory=_none("setbacks"))
    cylinders: Floats = field(default_factory=_none("cylinders"))
    power: Floats = field(default_factory=_none("power"))
    repaired: Ints = field(default_factory=_none("repaired", int))
    q_before: Floats = field(default_factory=_none("q_before"))
    T_world_load_before: Floats = field(default_factory=_none("T_world_load_before"))
    paths: tuple[Floats, ...] = ()
    grips: tuple[Load, ...] = ()

    @cached_property
    def roadmap(self) -> Floats:
        """The roadmap's edges, as L×2×3 segments on the ground."""
        return self.draw_roadmap()


def with_searches(trace: Trace, others: Sequence[Trace]) -> Trace:
    """A trace with what the searches of the others saw, too."""
    traces = [trace, *others]
    rows: dict[str, Any] = {
        name: np.concatenate([getattr(each, name) for each in traces])
        for name in ("nodes", "reached", "nearest", "setbacks")
    }
    return replace(
        trace,
        draw_roadmap=partial(_drawn, [each.draw_roadmap for each in traces]),
        paths=tuple(path for each in traces for path in each.paths),
        **rows,
    )


def _drawn(roadmaps: Sequence[Callable[[], Floats]]) -> Floats:
    return np.concatenate([draw() for draw in roadmaps])
