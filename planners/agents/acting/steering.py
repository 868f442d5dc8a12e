"""The walk controller: the least stressful footstep, and how low to take it (the paper's sections
2.2.3 and 3.2.2)."""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np

from mannequin.manoeuvres.clips import Stance
from planners.agents._kernels.sensing import DUCK
from planners.agents.acting.actor import Actor
from planners.agents.acting.stretches import along
from planners.agents.acting.weighing import weigh
from planners.agents.knowledge.atlas import line_between
from planners.agents.knowledge.threats import CRAWLING, CROUCHED, NO_COVER
from planners.agents.mind.agent import POSTURES
from planners.agents.motor import Option
from planners.agents.simulation import Move
from worlds.arrays import Floats

TRIES, ALIKE = 10, 0.12  # rehearsals for one step; m within which a foot would fail alike
DUCK_AHEAD, DUCK_BEHIND, HEADROOM = 1.5, 0.3, 0.03  # m
HIDE_AHEAD = 1.4  # m along its line, for which it gets low in time
DANGER = 0.6  # the stress of an encounter from which a manoeuvre is broken off
MOST_STEPS, DITHERING = 60, 7  # of one approach; and in a row that get no nearer
REGAINED, BACK_OFF = 0.7, 0.4  # m
DUCKING = 0.03  # m from which a walk is called a duck

Outcome = Literal["done", "put off", "failed"]


def take_a_step(actor: Actor) -> None:
    """Take the best step that the body can; or stay, if a mover makes that better."""
    agent, memory, motor = actor.agent, actor.memory, actor.motor
    duck, turn = duck_for(actor), agent.reading(f"{agent.net['attract'].sensor}.angle")
    options = motor.candidates(memory.speed, duck, memory.stance.heading + turn)
    weighing = weigh(agent.net, memory, options)
    stress = weighing.stress
    if not weighing.danger.any():
        stress[-1] = np.inf
    order, failed = stress.copy(), 0
    while (best := int(order.argmin())) < len(options) and order[best] < np.inf and failed < TRIES:
        if actor.step(_walking(options[best]), weighing, options, best):
            break
        alike = np.hypot(*(weighing.feet[:, :2] - weighing.feet[best, :2]).T) < ALIKE
        order[:-1] += 0.3 * alike * (failed + 1)
        order[best], failed = np.inf, failed + 1
    else:
        actor.wait(weighing, duck)
    if weighing.danger.any():
        actor.excuse(held_up=True)


def regain_the_way(actor: Actor) -> None:
    """Where the best single steps lead nowhere, line up with the way and walk exactly along it. If
    there is no room for that, back off first."""
    memory = actor.memory
    line = memory.line(REGAINED)
    if math.dist(line[0], line[-1]) < 0.5 * REGAINED:
        return
    heading = math.atan2(*(line[-1] - line[0])[::-1])

    def stance(point: Floats, facing: float = heading) -> Stance:
        return memory.stance_at(point, facing)

    end = line[-1] if (memory.atlas.kinds(line) <= DUCK).all() else line[0]
    if go_to(actor, stance(line[0])) == "failed" or go_to(actor, stance(end)) == "failed":
        facing = memory.stance.heading
        go_to(actor, stance(along(memory.here, facing, -BACK_OFF), facing))
        if go_to(actor, stance(along(line[0], heading, -BACK_OFF))) == "done":
            go_to(actor, stance(end))


def keep_still(actor: Actor) -> None:
    """Wait where it is, unless a mover would run into it there."""
    weighing = weigh(actor.agent.net, actor.memory, [])
    if weighing.danger[-1] > DANGER:
        take_a_step(actor)
    else:
        actor.wait(weighing, duck_for(actor))
    actor.excuse()


def go_to(actor: Actor, target: Stance, *, keep: Move | None = None) -> Outcome:
    """Walk to an exact stance. With `keep`, the name of the move, it has that stance's heading all
    the way, and there is no room to dodge."""
    motor, memory = actor.motor, actor.memory

    left: list[float] = []

    def offer() -> list[Option]:
        turn = math.remainder(target.heading - memory.stance.heading, math.tau)
        left.append(math.dist(memory.here, target[:2]) + 0.1 * abs(turn))
        if len(left) > DITHERING and min(left[-DITHERING:]) > min(left[:-DITHERING]) - 1e-3:
            return []
        duck = duck_for(actor, line_between(memory.here, np.array(target[:2])))
        return motor.toward(target, memory.speed, duck, keep is not None)

    return step_until(actor, lambda: motor.at(target), offer, keep)


def step_until(
    actor: Actor, done: Callable[[], bool], offer: Callable[[], list[Option]], move: Move | None
) -> Outcome:
    """Take the first that the body can of the steps on offer, again and again."""
    errand, hemmed_in = actor.memory.errand, move in ("sideways", "walk")
    for _ in range(MOST_STEPS):
        if not hemmed_in and (
            actor.is_over or actor.agent.halted or actor.memory.errand is not errand
        ):
            return "put off"
        if done():
            return "done"
        options = offer()
        weighing = weigh(actor.agent.net, actor.memory, options)
        if options and weighing.danger[0] > DANGER and not hemmed_in:
            return "put off"
        usable = np.flatnonzero(np.isfinite(weighing.stress[:-1])).tolist()[:TRIES]
        if not any(actor.step(move or _walking(options[n]), weighing, options, n) for n in usable):
            return "failed"
    return "failed"


def duck_for(actor: Actor, line: Floats | None = None) -> float:
    """The metres to lower the head by: for what is overhead on its line or straight ahead, and to
    stay hidden."""
    memory, build = actor.memory, actor.memory.atlas.build
    if hiding(actor) in (CROUCHED, CRAWLING):
        return build.height - build.lowest
    forward = np.array([math.cos(memory.stance.heading), math.sin(memory.stance.heading)])
    reach = DUCK_AHEAD * max(actor.motor.speed / 1.4, 1.0)
    near = line_between(memory.here - DUCK_BEHIND * forward, memory.here + 0.5 * reach * forward)
    at = memory.atlas.index(np.vstack([near, memory.line(reach) if line is None else line[:30]]))
    heads = memory.atlas.cells.head[at]
    short = build.height - float(heads.min())
    return short + HEADROOM if short > 1e-3 else 0.0


def hiding(actor: Actor) -> int:
    """The posture that a net asks for, or else the one that hides it here and just ahead."""
    memory, asked = actor.memory, actor.agent.posture
    if asked != "auto":
        return POSTURES[1:].index(asked)
    if not memory.threats.eyes:
        return 0
    line = memory.line(HIDE_AHEAD)
    points = np.vstack([memory.here, line[len(line) // 2], line[-1]])
    postures = memory.threats.postures(memory.grounded(points))
    return int(postures[postures < NO_COVER].max(initial=0))


def _walking(option: Option) -> Move:
    return "duck" if option.duck > DUCKING else "walk"
