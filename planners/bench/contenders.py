"""The named planners and ablations of a comparison. Each is a few changes to a task's settings, so
`plan` runs it, and its path goes through the same Stages II and III and the verifier."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from planners.tasks import Task

ON_FCL = "+fcl"  # the ending of the name of a planner that checks with python-fcl

Changes = Mapping[str, str | int | bool]


@dataclass(frozen=True)
class Contender:
    """`settings` has the fields of `Settings` that it changes."""

    name: str
    settings: Changes
    about: str


_NO_FIRST_TRY: Changes = {"try_guide": False}
_ALGORITHMS: Mapping[str, tuple[Changes, str]] = {
    "default": ({}, "Our guide pulled taut, then our visibility PRM"),
    **{
        planner: ({"planner": planner, **_NO_FIRST_TRY}, about)
        for planner, about in (
            ("visibility-prm", "Our visibility PRM"),
            ("prm", "Our plain PRM"),
            ("ompl:RRTConnect", "OMPL's RRTConnect"),
            ("ompl:PRM", "OMPL's PRM"),
            ("ompl:BITstar", "OMPL's BIT*"),
            ("ompl:KPIECE1", "OMPL's KPIECE"),
        )
    },
}
# A task may name a planner of its own, and a contender must not run as that one.
_DEFAULT: Changes = {"planner": "visibility-prm", "checker": "kernels", "try_guide": True}
_CHECKERS = (("kernels", "", "our kernels"), ("fcl", ON_FCL, "python-fcl"))
_PEERS = tuple(
    Contender(name + ending, {**_DEFAULT, **changes, "checker": checker}, f"{what}, on {engine}")
    for name, (changes, what) in _ALGORITHMS.items()
    for checker, ending, engine in _CHECKERS
)
_REMOVALS: tuple[tuple[str, Changes, str], ...] = (
    ("no-taut-guide", _NO_FIRST_TRY, "Stage I always grows a roadmap along the guide"),
    (
        "uniform-sampling",
        {"sampler": "uniform", **_NO_FIRST_TRY},
        "Stage I samples uniformly, and not along the guide",
    ),
    (
        "no-optimiser",
        {"optimisation_rounds": 0, **_NO_FIRST_TRY},
        "Stage I keeps the first path of its roadmap",
    ),
    ("fixed-load", {"move_load": False}, "Stage I never moves the load in the arms"),
    ("no-crouch", {"bend_knees": False}, "Stage II never bends the knees to pass under"),
    ("no-spine-repair", {"repair_spine": False}, "Stage III never bends the spine or the neck"),
    ("no-arm-repair", {"repair_arms": False}, "Stage III never moves the arms or the load"),
    ("no-repair", {"repair_spine": False, "repair_arms": False}, "Stage III repairs nothing"),
    ("no-retries", {"retries": 0}, "Stage I never runs again after a setback"),
)
_ABLATIONS = tuple(Contender(name, {**_DEFAULT, **less}, about) for name, less, about in _REMOVALS)

CONTENDERS: Mapping[str, Contender] = MappingProxyType({c.name: c for c in _PEERS + _ABLATIONS})
# The first of each is the planner as it comes, with which the rest are compared.
PEERS = tuple(contender.name for contender in _PEERS)
ABLATIONS = (PEERS[0], *(contender.name for contender in _ABLATIONS))

# The settings that count only for one carrier in a mesh.
_FOR_ONE = (
    *("planner", "sampler", "checker", "try_guide", "optimisation_rounds", "move_load"),
    *("bend_knees", "retries"),
)


def unsupported(task: Task[Any]) -> str:
    """Why a plan of this task would not do as its settings say; or ''."""
    from planners.settings import OMPL_PLANNERS, Settings
    from worlds.terrain import Terrain

    settings, usual = task.settings, Settings()
    changed = [name for name in _FOR_ONE if getattr(settings, name) != getattr(usual, name)]
    if changed and task.partner is not None:
        return f"two carriers have a planner of their own, to which {changed[0]} does not apply"
    if changed and isinstance(task.world, Terrain):
        return f"a plan on terrain follows its route, to which {changed[0]} does not apply"
    if "sampler" in changed and settings.planner in OMPL_PLANNERS:
        return "OMPL's planners draw their own samples"
    return ""


def warm(task: Task[Any]) -> None:
    """Import and build what the task's planner and checker keep with its world."""
    from planners.search.checkers import prepare_search
    from planners.search.system import system_of
    from planners.tasks import in_a_mesh
    from worlds.terrain import Terrain

    if task.partner is None and not isinstance(task.world, Terrain):
        prepare_search(system_of(in_a_mesh(task)))
