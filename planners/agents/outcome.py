"""What is true of an agent's motion, whatever it believed: who saw it, and what it cost."""

import math

import numpy as np

from mannequin.energy.model import JOULES_PER_KCAL
from mannequin.landmarks import floor_under
from mannequin.motion import Motion
from mannequin.skeleton import HEAD
from planners.agents.acting.actor import Actor
from planners.agents.catching import caught
from planners.agents.scenario import Scenario
from planners.costs import rate_of
from planners.tasks import Task
from planners.walker import Lie, walker_of
from worlds.arrays import Bools
from worlds.index import lines_clear
from worlds.world import World

A_STEP = 0.05  # m of rise, from which rough ground counts as stairs


def exposure(scenario: Scenario, world: World, motion: Motion) -> Bools:
    """F×observers: whether a line within the field of view reaches the top of the head, or the
    middle of any part of the body, past the mesh and the movers."""
    capsules = motion.capsules[:, 0]
    crown = capsules[:, HEAD, 3:6] + capsules[:, HEAD, 6:] * (0.0, 0.0, 1.0)
    points = np.concatenate([crown[:, None], (capsules[..., :3] + capsules[..., 3:6]) / 2], axis=1)
    exposed = np.zeros((len(points), len(scenario.observers)), np.bool_)
    for n, observer in enumerate(scenario.observers):
        eyes = observer.timetable.at(motion.time)
        offset = points - eyes[:, None, :3]
        flat = (offset[..., 0] + 1j * offset[..., 1]) * np.exp(-1j * eyes[:, 3:])
        ahead = np.abs(np.angle(flat)) <= math.radians(observer.field_of_view) / 2
        frames, parts = np.nonzero(ahead & (np.abs(flat) <= observer.range))
        lines = np.stack([eyes[frames, :3], points[frames, parts]], axis=1)
        clear = lines_clear(world, lines)
        for mover in scenario.movers:
            clear &= lines_clear(mover.world, mover.local(motion.time[frames], lines))
        exposed[frames[clear], n] = True
    return exposed


def has_met_the_goal(scenario: Scenario, task: Task, motion: Motion) -> bool:
    """By the body's own frames. The verifier answers for a goal that stays where it is."""
    if scenario.goal_path is None:
        return True
    places = np.column_stack([motion.q[:, 0, :2], floor_under(motion.capsules[:, 0])])
    return bool(caught(scenario.goal_path, task.world, motion.time, places).any())


def length_and_energy(actor: Actor, duration: float) -> tuple[float, float]:
    """Metres and kilocalories, by the task's model of walking, from each decision to the next."""
    walker, atlas = walker_of(actor.site.task), actor.memory.atlas
    places = np.array([*(each.place[:3] for each in actor.decisions), actor.motor.stance[:3]])
    seconds = np.maximum(np.diff([*(each.time for each in actor.decisions), duration]), 1e-3)
    steps = np.diff(places, axis=0)
    run, rise = np.hypot(steps[:, 0], steps[:, 1]), steps[:, 2]
    climbs = np.array([each.move == "climb" for each in actor.decisions], np.bool_)
    stairs = (np.abs(rise) > A_STEP) & (climbs | atlas.cells.rough[atlas.index(places[1:])] > 0)
    factors = actor.site.factors(places[1:, :2])
    lie = Lie(rise / np.maximum(run, 0.2), np.where(np.isfinite(factors), factors, 1.0), stairs)
    joules = rate_of(walker.model, walker.going(lie, run / seconds)) @ seconds
    return float(np.hypot(run, rise).sum()), float(joules / JOULES_PER_KCAL)
