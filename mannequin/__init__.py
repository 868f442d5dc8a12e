"""The body: skeleton, load, gait and motion. Knows nothing of searching."""

from typing import TYPE_CHECKING

from worlds.exports import lazy_exports

if TYPE_CHECKING:
    from mannequin.body import Mannequin
    from mannequin.energy.equations import energy_model
    from mannequin.energy.model import EnergyModel, Going
    from mannequin.gait.captured import CapturedGait
    from mannequin.gait.course import Course, Gait, Walk
    from mannequin.gait.moves import Foothold, step_to, walk
    from mannequin.gait.parametric import ParametricGait
    from mannequin.load import Load
    from mannequin.motion import Motion
    from mannequin.skeleton import DOF_NAMES

__all__ = [
    "DOF_NAMES",
    "CapturedGait",
    "Course",
    "EnergyModel",
    "Foothold",
    "Gait",
    "Going",
    "Load",
    "Mannequin",
    "Motion",
    "ParametricGait",
    "Walk",
    "energy_model",
    "step_to",
    "walk",
]
__getattr__ = lazy_exports(
    __name__,
    body="Mannequin",
    load="Load",
    motion="Motion",
    skeleton="DOF_NAMES",
    **{
        "energy.equations": "energy_model",
        "energy.model": "EnergyModel Going",
        "gait.captured": "CapturedGait",
        "gait.course": "Course Gait Walk",
        "gait.moves": "Foothold step_to walk",
        "gait.parametric": "ParametricGait",
    },
)
