"""The stress of the steps on offer, and of the ground round them (the paper's section 2.2.3)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from planners.agents._kernels.sensing import CLOSED, DUCK
from planners.agents.knowledge.memory import Memory
from planners.agents.mind.behaviours import BehaviouralNet
from planners.agents.motor import Option
from planners.agents.simulation import FIELD_SIDE, FIELD_SPACING
from worlds.arrays import Floats

EFFORT = 0.5  # the stress of an awkward step
OFF_THE_MAP = 1.5  # the stress of a step to where the map has no room to walk
STAYING = 0.6  # s ahead, at which staying put and the field are judged
BRUSH, SWING = 0.05, 0.2  # m: the least room from a mover at rest; that the hands swing ahead

_ALONG = FIELD_SPACING * (np.arange(FIELD_SIDE) - FIELD_SIDE // 2)
_GRID = np.stack(np.meshgrid(_ALONG, _ALONG), axis=-1).reshape(-1, 2)


class Weighing(NamedTuple):
    """`stress` and each of `parts` have a value for each of N steps, and then one for staying."""

    feet: Floats  # N×3: x, y and the heading
    stress: Floats
    parts: dict[str, Floats]  # by behaviour
    danger: Floats  # the part of the stress that is from a foreseen encounter
    field: Floats

    def candidates(self) -> Floats:
        return np.column_stack([self.feet, self.stress[:-1]])

    def shares(self, chosen: int) -> dict[str, float]:
        return {name: float(part[chosen]) for name, part in self.parts.items()}


def weigh(net: BehaviouralNet, memory: Memory, options: Sequence[Option]) -> Weighing:
    count, soon = len(options) + 1, memory.time + STAYING
    rows = [(*each.stance[:2], each.stance.heading, each.time) for each in options]
    steps = np.array([*rows, (*memory.stance[:2], memory.stance.heading, soon)])
    around = memory.here + _GRID
    # The field is of the places alone: each is faced along the way, whatever it would take to turn.
    toward = memory.line(3.0)[-1] - around
    facing = np.arctan2(toward[:, 1], toward[:, 0])
    places = np.vstack([steps, np.column_stack([around, facing, np.full(len(around), soon)])])
    parts, kinds = net.stresses(memory, places), memory.atlas.kinds(places)
    total = sum(parts.values(), np.zeros(len(places)))
    stress = total[:count] + OFF_THE_MAP * (kinds[:count] > DUCK)
    stress[:-1] += EFFORT * np.array([each.effort for each in options])
    stress[_brushes(memory, steps)] = np.inf
    field = np.where(kinds[count:] == CLOSED, np.inf, total[count:])
    feared = [name for name in parts if net[name].sensor == "encounter"]
    return Weighing(
        np.array([(*each.foot, each.stance.heading) for each in options]).reshape(-1, 3),
        stress,
        {name: part[:count] for name, part in parts.items()},
        sum((parts[name][:count] for name in feared), np.zeros(count)),
        field.reshape(FIELD_SIDE, FIELD_SIDE).astype(np.float32),
    )


def _brushes(memory: Memory, steps: Floats) -> np.ndarray:
    """The steps that would take the body or the load too near a mover at rest. The last is staying,
    and what leads away from there is allowed."""
    radius = memory.atlas.build.radius
    forward = np.column_stack([np.cos(steps[:, 2]), np.sin(steps[:, 2])])
    ends = (
        steps[:, :2] + np.array([0.0, max(memory.reach - radius, SWING)])[:, None, None] * forward
    )
    discs = np.concatenate([ends, 0.5 * (ends + ends[:, -1:])])
    brushes = np.zeros(len(steps), np.bool_)
    for mover in memory.in_the_way():
        if not mover.moving:
            room = mover.gaps(discs, 0.0).min(axis=0) - radius
            brushes |= room < min(BRUSH, room[-1]) - 1e-9
    return brushes
