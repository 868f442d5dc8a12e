"""The experiments of the Jülich and Wuppertal groups: their layouts, and their people's paths.

One-way corridors are from Zhang, Klingsch, Schadschneider and Seyfried (2011), and the bottleneck
from Adrian, Seyfried and Sieben (2020). The layouts are in the files' own coordinates.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pedpy

from experiments.crowds.measures import FIRST_HALF, WHOLE
from experiments.crowds.plans import Outline, Plan, rectangle
from planners.crowds import Venue

CENTIMETRES, METRES = pedpy.TrajectoryUnit.CENTIMETER, pedpy.TrajectoryUnit.METER
RUN_UP = 2.0  # m


@dataclass(frozen=True, eq=False)
class Run:
    """Speed and density are measured in `area`. Flow is measured across `gate`, which is the
    narrowest place, of the runs that have a queue. People leave by one of the `ends`. Where the
    measured people came into view walking, ours start at rest `run_up` farther back."""

    name: str
    frame_rate: float
    unit: pedpy.TrajectoryUnit
    plan: Plan
    ends: tuple[Venue, ...]
    area: Outline | None = None
    gate: Outline | None = None
    run_up: float = 0.0


def one_way(name: str, way_out: float = 1.8) -> Run:
    """A corridor of 8 m by 1.8 m between two open spaces, with an exit `way_out` wide."""
    blocks = [rectangle(side, (-4, 4)) for side in ((-1, 0), (1.8, 2.8))]
    left, right = 0.9 - way_out / 2, 0.9 + way_out / 2
    if narrowed := way_out < 1.8:
        blocks += [rectangle(side, (-4.2, -4)) for side in ((-1, left), (right, 2.8))]
    return Run(
        name,
        16,
        CENTIMETRES,
        Plan((-1, 2.8), (-7, 10.5), blocks),
        (Venue("end", (0.9, -6.4), "entrance", width=3.2, heading=90),),
        rectangle((0, 1.8), (-2, 0)),
        ((left, -4.1), (right, -4.1)) if narrowed else None,
        RUN_UP,
    )


_BARRIER = ((0.25, -1.1), (0.7, -1.1), (0.7, -0.3), (2.8, -0.3), (2.8, 0), (0.4, 0), (0.25, -0.15))

BOTTLENECK = Run(
    "040_c_56_h-",
    25,
    METRES,
    Plan((-2.8, 2.8), (-2.7, 6.7), [_BARRIER, [(-x, y) for x, y in reversed(_BARRIER)]]),
    (Venue("end", (0, -2.1), "entrance", heading=90),),
    gate=((-0.25, -0.5), (0.25, -0.5)),
)
TWO_WAY = Run(
    "bi_corr_400_b_03",
    25,
    CENTIMETRES,
    Plan((-8.2, 7.2), (-0.5, 4.5), [rectangle((-5, 7.2), side) for side in ((-0.5, 0), (4, 4.5))]),
    (
        Venue("west", (-5.9, 2), "entrance", width=4),
        Venue("east", (4.9, 2), "entrance", width=3.8, heading=180),
    ),
    rectangle((-2, 2), (0, 4)),
    run_up=RUN_UP,
)
ONE_WAY = (
    one_way("uo-050-180-180"),
    one_way("uo-100-180-180"),
    one_way("uo-145-180-180"),
    one_way("uo-180-180-120", 1.2),
    one_way("uo-180-180-070", 0.7),
)
RUNS = (*ONE_WAY, TWO_WAY, BOTTLENECK)

# The fit sees these parts of these runs, and nothing else.
FITTED = dict.fromkeys(ONE_WAY[::2], WHOLE) | dict.fromkeys((TWO_WAY, BOTTLENECK), FIRST_HALF)


@cache
def measured(run: Run, data: Path) -> pedpy.TrajectoryData:
    return pedpy.load_trajectory(
        trajectory_file=data / "pedestrians" / f"{run.name}.txt",
        default_frame_rate=run.frame_rate,
        default_unit=run.unit,
    )
