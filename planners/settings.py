"""The choices and tuning knobs of a plan and of a route."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass

from mannequin.energy.equations import energy_model
from mannequin.energy.model import EnergyModel
from mannequin.motion import MAX_FRAME_RATE, MAX_SPEED, MIN_FRAME_RATE
from planners.clock import MAX_SEED
from planners.extensions.protocols import Planner, Repairer, Sampler
from planners.extensions.registry import check_choice
from worlds.bounded import make_plain
from worlds.errors import InputError, check_range, check_whole, is_real, shown
from worlds.footing import MAX_STEP

ROADMAP_PLANNERS = ("visibility-prm", "prm")
OMPL_PLANNERS = tuple(
    f"ompl:{name}"
    for name in ("RRTConnect", "RRT", "RRTstar", "InformedRRTstar", "PRM", "BITstar", "KPIECE1")
)
PLANNERS = ROADMAP_PLANNERS + OMPL_PLANNERS
SAMPLERS = ("guided", "uniform")
CHECKERS = ("kernels", "fcl")
MAX_RETRIES = 59
MAX_ROUNDS = 1000

METHODS = ("astar", "dijkstra", "corridor")
PACES = ("steady", "tobler")
WHEN_TIRED = ("slow", "rest", "ignore")

SPEED_RANGE = (0.2, MAX_SPEED)  # m/s
_ROUTE_RANGES = {
    "max_slope": (0.5, 60.0, "degrees"),
    "max_ground_slope": (0.5, 60.0, "degrees"),
    "critical_power": (3.0, 30.0, "W for each kg of the body"),
    "reserve": (50.0, 10_000.0, "J for each kg of the body"),
}
_RANGES = {
    "speed": (*SPEED_RANGE, "m/s"),
    "max_step": (0.1, MAX_STEP, "metres"),
    "acceleration": (0.1, 1.5, "m/s²"),
    "frame_rate": (MIN_FRAME_RATE, MAX_FRAME_RATE, "frames a second"),
    "swivel_range": (0.0, 90.0, "degrees"),
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How to plan. The switches turn a stage's freedom off, to show what it contributes.

    `planner`, `sampler` and `repair` may be a plug-in's name, or the function itself.
    """

    planner: str | Planner = "visibility-prm"
    sampler: str | Sampler = "guided"  # "uniform" is the paper's: the whole floor and reach box
    repair: str | Repairer | None = None  # is offered each of Stage III's collisions first
    checker: str = "kernels"  # what answers Stage I's collision queries; "fcl" is for comparison
    speed: float | None = None  # m/s on the level, by default the pace's; over about 2.1, a run
    acceleration: float = 1.0  # m/s², the most along and across the path together
    max_step: float = MAX_STEP  # m, the highest riser or kerb to step up or down
    frame_rate: float = MIN_FRAME_RATE
    optimisation_rounds: int = 60  # the most passes over the path; 0 keeps the roadmap's own
    swivel_range: float = 30.0  # degrees that an elbow may swivel before the load is moved
    try_guide: bool = True  # Stage I tries the guide, pulled taut, before it grows a roadmap
    move_load: bool = True  # Stage I may move the load in the arms
    hug_load: bool = True  # planning for strain may draw the load in to the body
    bend_knees: bool = True  # Stage II may crouch
    repair_spine: bool = True  # Stage III may bend the spine and the neck
    repair_arms: bool = True  # Stage III may swivel the elbows and move the load
    retries: int = MAX_RETRIES  # further paths to try, if the first cannot be walked

    def __post_init__(self) -> None:
        make_plain(self)
        check_choice("planner", self.planner, PLANNERS)
        check_choice("sampler", self.sampler, SAMPLERS)
        if self.repair is not None:
            check_choice("repair", self.repair, ())
        _check(self, {"checker": CHECKERS}, _RANGES)
        check_whole("optimisation_rounds", self.optimisation_rounds, 0, MAX_ROUNDS)
        check_whole("retries", self.retries, 0, MAX_RETRIES)


@dataclass(frozen=True, kw_only=True)
class Routing:
    """What walking costs, and how to look for a route."""

    model: str | EnergyModel = "lcda"
    pace: str | None = None  # by default Tobler's on terrain, and steady elsewhere
    when_tired: str = "slow"
    critical_power: float = 9.0  # W/kg, metabolic; assumed: about 2/3 of an adult's aerobic peak
    reserve: float = 1000.0  # J/kg, metabolic; assumed: about 19 kJ of work for 75 kg
    method: str = "astar"
    any_angle: bool = True
    max_slope: float = 30.0  # degrees along the route, stairs apart
    max_ground_slope: float | None = None  # degrees of a terrain itself; by default, as feet allow

    def __post_init__(self) -> None:
        make_plain(self)
        _check(self, {"method": METHODS, "pace": PACES, "when_tired": WHEN_TIRED}, _ROUTE_RANGES)
        if not isinstance(self.energy_model, EnergyModel):
            raise InputError(f"model is {self.model!r}; give a model's name or an EnergyModel")

    @property
    def energy_model(self) -> EnergyModel:
        return energy_model(self.model) if isinstance(self.model, str) else self.model


def _check(
    values: object,
    choices: Mapping[str, tuple[str, ...]],
    ranges: Mapping[str, tuple[float, float, str]],
) -> None:
    """A field that is at its default is sound, which is how None passes."""
    given = {name: v for name, v in vars(values).items() if v is not getattr(type(values), name)}
    for name, value in given.items():
        if name in choices and value not in choices[name]:
            raise InputError(f"{name} is {value!r}; use {', '.join(choices[name])}")
        if name in ranges:
            check_range(name, value, *ranges[name])


def check_seed(seed: int) -> None:
    check_whole("seed", seed, 0, MAX_SEED)


def check_run(seed: int, timeout: float) -> None:
    check_seed(seed)
    vast = isinstance(timeout, int) and timeout > sys.float_info.max
    if vast or not (is_real(timeout) and timeout > 0):
        raise InputError(f"timeout is {shown(timeout)}; give a positive number of seconds")
