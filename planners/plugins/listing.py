"""What is installed, and whether each plug-in can be used."""

from mannequin.gait.parametric import STYLES
from planners.costs import COSTS
from planners.extensions.calling import imported
from planners.extensions.gaits import gait_named
from planners.extensions.registry import Plugin, find
from planners.settings import PLANNERS, SAMPLERS
from worlds.errors import InputError

BUILT_IN = {
    "planner": PLANNERS,
    "sampler": SAMPLERS,
    "cost": COSTS,
    "gait": tuple(STYLES),
    "repair": (),
}


def trouble_of(plugin: Plugin) -> str:
    """Why a plug-in cannot be used, or ''. This imports it."""
    if plugin.name in map(str.lower, BUILT_IN[plugin.kind]):
        return f"{plugin} has a built-in's name, so it is never used; rename its entry point"
    try:
        imported(find(plugin.kind, plugin.name))
        if plugin.kind == "gait":
            gait_named(plugin.name)
    except InputError as error:
        return str(error)
    return ""
