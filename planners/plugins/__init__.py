"""Planners, samplers, costs, gaits and repairs from other packages; see docs/plugins.md."""

from typing import TYPE_CHECKING

from planners.extensions.protocols import Collision, Planner, Poses, Problem, Repairer, Sampler
from planners.extensions.registry import Plugin, installed
from worlds.exports import lazy_exports

if TYPE_CHECKING:
    from planners.plugins.trying import problem_of
    from planners.plugins.usage import plugins_of

__all__ = [
    "Collision",
    "Planner",
    "Plugin",
    "Poses",
    "Problem",
    "Repairer",
    "Sampler",
    "installed",
    "plugins_of",
    "problem_of",
]
__getattr__ = lazy_exports(__name__, trying="problem_of", usage="plugins_of")
