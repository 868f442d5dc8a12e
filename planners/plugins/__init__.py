"""Planners, samplers, costs, gaits and repairs from other packages; see docs/plugins.md."""

from typing import TYPE_CHECKING

from worlds.exports import lazy_exports

if TYPE_CHECKING:
    from planners.plugins.problems import problem_of
    from planners.plugins.protocols import Collision, Planner, Poses, Problem, Repairer, Sampler
    from planners.plugins.registry import Plugin, installed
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
__getattr__ = lazy_exports(
    __name__,
    problems="problem_of",
    protocols="Collision Planner Poses Problem Repairer Sampler",
    registry="Plugin installed",
    usage="plugins_of",
)
