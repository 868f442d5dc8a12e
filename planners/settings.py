"""The choices and tuning knobs of a plan."""

from dataclasses import dataclass

from mannequin.motion import MAX_FRAME_RATE, MAX_SPEED, MIN_FRAME_RATE
from worlds.errors import InputError
from worlds.footing import MAX_STEP

ROADMAP_PLANNERS = ("visibility-prm", "prm")
# OMPL's own PRM is missing: it calls back from a second thread, and hangs on Python's lock.
OMPL_PLANNERS = tuple(
    f"ompl:{name}"
    for name in ("RRTConnect", "RRT", "RRTstar", "InformedRRTstar", "BITstar", "KPIECE1")
)
SAMPLERS = ("guided", "uniform")

_RANGES = {
    "speed": (0.2, MAX_SPEED, "m/s"),
    "max_step": (0.1, MAX_STEP, "m"),
    "acceleration": (0.1, 1.5, "m/s²"),
    "frame_rate": (MIN_FRAME_RATE, MAX_FRAME_RATE, "frames a second"),
    "optimisation_rounds": (0, 1000, "rounds"),
    "swivel_range": (0.0, 90.0, "degrees"),
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How to plan. The three switches turn a stage's freedom off, to show what it contributes."""

    planner: str = "visibility-prm"
    sampler: str = "guided"  # "uniform" is the paper's: the whole floor plan and reach box
    speed: float = 1.2  # m/s, the most going forward; over about 2.1 it is a run
    acceleration: float = 1.0  # m/s², the most along and across the path together
    max_step: float = MAX_STEP  # m, the highest riser or kerb to step up or down
    frame_rate: float = MIN_FRAME_RATE
    optimisation_rounds: int = 60  # the most passes over the path; 0 keeps the roadmap's own
    swivel_range: float = 30.0  # degrees that an elbow may swivel before the load is moved
    move_load: bool = True  # Stage I may move the load in the arms
    repair_spine: bool = True  # Stage III may bend the spine and the neck
    repair_arms: bool = True  # Stage III may swivel the elbows and move the load

    def __post_init__(self) -> None:
        for name, choices in (("planner", ROADMAP_PLANNERS + OMPL_PLANNERS), ("sampler", SAMPLERS)):
            if getattr(self, name) not in choices:
                raise InputError(f"{name} is {getattr(self, name)!r}; use {', '.join(choices)}")
        for name, (low, high, unit) in _RANGES.items():
            if not low <= getattr(self, name) <= high:
                raise InputError(
                    f"{name} is {getattr(self, name):g}; give {low:g} to {high:g} {unit}"
                )
