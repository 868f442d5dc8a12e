"""Behavioural modifications (the paper's section 3.2): over, across, or sideways through. What the
body turns out not to manage is closed on the map, so the agent goes round."""

import cmath
import math
from functools import partial

import numpy as np

from mannequin.manoeuvres import moves
from mannequin.manoeuvres.abilities import run_up
from mannequin.manoeuvres.clips import Clip, Stance
from planners.agents._kernels.sensing import CELL, DUCK, NARROW, UNSEEN
from planners.agents.acting.actor import Actor
from planners.agents.acting.obstacles import Obstacle, Slit, obstacle_in, slit_in
from planners.agents.acting.steering import Outcome, duck_for, go_to, step_until
from planners.agents.acting.stretches import Stretch, along, braking
from planners.agents.knowledge.atlas import line_between
from planners.agents.motor import Option
from planners.agents.simulation import Move
from worlds.arrays import Floats

STRIDE_FROM, MANOEUVRE_FROM, CLOSE_UP = 2.6, 1.3, 0.6  # m from a stretch: see `get_past`
DETOURS, INSTINCT = (-1.2, -0.8, -0.4, 0.4, 0.8, 1.2), 3.0  # m aside; s
SQUARE = 0.45  # rad off square, within which strides are adjusted with no approach
RUN_UP = 0.9  # m before an edge, where such an approach ends
SLIT_ENTRY = 0.2  # m before a slit, where it turns
GIVE = 0.03  # m less room than its size, in which the body still tries
BUSY = {"step_over": 4.0, "climb": 4.5, "jump": 3.5}  # s for which it cannot dodge
SIDESTEPPING, SAFE = 0.25, 0.35  # m/s; m from a mover meanwhile


def get_past(actor: Actor, stretch: Stretch) -> bool:
    """Deal with a stretch if it is near enough. Gives whether the agent moved or learned anything.

    A stream is read some steps before it, a thing to stop at only when it is close, and one whose
    far side is out of sight only from right in front of it.
    """
    if stretch.away > (STRIDE_FROM + braking(actor) if stretch.ends else CLOSE_UP):
        return False
    if _is_soon_gone_round(actor, stretch):
        return False
    with actor.busy():
        return _get_past(actor, stretch)


def _is_soon_gone_round(actor: Actor, stretch: Stretch) -> bool:
    """With no way in mind, it leaves a small thing to its instincts, until they stall."""
    memory = actor.memory
    if len(memory.way) or actor.agent.reading("stalled") > INSTINCT:
        return False
    heading, first = stretch.heading, stretch.points[0]
    line = line_between(along(first, heading, -0.5), along(stretch.points[-1], heading, 1.2))
    shifts = np.array([along((0.0, 0.0), heading + math.pi / 2, each) for each in DETOURS])
    kinds = memory.atlas.kinds(line + shifts[:, None])
    return bool(((kinds <= DUCK).all(axis=1) & (kinds[:, 0] != UNSEEN)).any())


def _get_past(actor: Actor, stretch: Stretch) -> bool:
    before, near = len(actor.decisions), MANOEUVRE_FROM + braking(actor)
    if stretch.kind == NARROW:
        if stretch.away > near:
            return False
        outcome = _squeeze(actor, stretch)
    elif (obstacle := obstacle_in(actor, stretch)) is None:
        if stretch.away > MANOEUVRE_FROM:
            return False
        outcome = "failed"
    elif obstacle.move != "stride_over" and stretch.away > near:
        return False
    else:
        outcome = _cross(actor, obstacle)
    if outcome == "failed":
        actor.memory.atlas.refuse(stretch.points, 2 * CELL)
    return outcome == "failed" or len(actor.decisions) > before


def is_safe(actor: Actor, points: Floats, seconds: float) -> bool:
    """Whether no mover is foreseen to come near N×2 points for some time."""
    memory = actor.memory
    later = np.arange(0.0, seconds + 0.5, 0.5)[:, None]
    return all(
        mover.closest(points, memory.time, later).min() > memory.reach + SAFE
        for mover in memory.in_the_way()
        if mover.restless
    )


def _cross(actor: Actor, obstacle: Obstacle) -> Outcome:
    edge = obstacle.edge
    x, y = along(edge, edge.heading, obstacle.depth + 0.5).tolist()
    actor.attention.edge = (x, y, edge.z)
    outcome = _stride(actor, obstacle) if obstacle.move == "stride_over" else "failed"
    if outcome == "failed" and actor.site.task.load is None and _past(actor, edge) < 0.0:
        slower: Move = "step_over" if obstacle.height else "jump"
        strode = obstacle.move == "stride_over"
        outcome = _manoeuvre(actor, obstacle._replace(move=slower) if strode else obstacle)
    actor.attention.edge = None
    return outcome


def _past(actor: Actor, edge: Stance) -> float:
    """The metres by which it is beyond an edge."""
    return _from(edge, actor.memory.stance).real


def _from(edge: Stance, stance: Stance) -> complex:
    return complex(stance.x - edge.x, stance.y - edge.y) * cmath.exp(-1j * edge.heading)


def _before(actor: Actor, edge: Stance, metres: float) -> Stance:
    return actor.memory.stance_at(along(edge, edge.heading, -metres), edge.heading)


def _stride(actor: Actor, obstacle: Obstacle) -> Outcome:
    motor, memory, (_, edge, depth, height) = actor.motor, actor.memory, obstacle

    def offer() -> list[Option]:
        return motor.stride_over(edge, depth, height, memory.speed, duck_for(actor))

    def over() -> Outcome:
        return step_until(actor, lambda: _past(actor, edge) > depth, offer, "stride_over")

    askew = abs(math.remainder(edge.heading - memory.stance.heading, math.tau))
    if askew < SQUARE and abs(_from(edge, memory.stance).imag) < 0.3 and over() == "done":
        return "done"
    for metres in (RUN_UP, 0.5 * RUN_UP):
        if _past(actor, edge) > 0.0:
            break
        outcome = go_to(actor, _before(actor, edge, metres))
        if (outcome := over() if outcome == "done" else outcome) != "failed":
            return outcome
    return "failed"


def _manoeuvre(actor: Actor, obstacle: Obstacle) -> Outcome:
    move, edge, depth, height = obstacle
    assert move in ("step_over", "climb", "jump")
    task, motor = actor.site.task, actor.motor
    near, beyond = run_up(task.mannequin, move, height)
    start = _before(actor, edge, near)
    if (outcome := go_to(actor, start)) != "done":
        return outcome
    line = line_between(np.array(start[:2]), along(edge, edge.heading, depth + beyond))
    if not is_safe(actor, line[::4], BUSY[move] * (2 if move == "climb" and depth else 1)):
        return "put off"
    if motor.duck:
        actor.wait(duck=0.0)
    if move != "climb":
        make = moves.jump if move == "jump" else moves.step_over
        return _make(actor, move, make(*actor.where(), near, depth, height))
    outcome = _make(actor, move, moves.climb(*actor.where(), near, height))
    if outcome != "done" or not depth:
        return outcome
    x, y = along(edge, edge.heading, depth).tolist()
    far = Stance(x, y, edge.z + height, edge.heading)
    if -_past(actor, far) > run_up(task.mannequin, move, -height)[0]:
        return _manoeuvre(actor, Obstacle(move, far, 0.0, -height))
    return _make(actor, move, moves.climb(*actor.where(), -_past(actor, far), -height))


def _make(actor: Actor, move: Move, clip: Clip | None) -> Outcome:
    """As it is, or else with the arms kept in, for a narrow place."""
    if clip is None:
        return "failed"
    made = actor.perform(move, clip) or actor.perform(move, clip.with_arms_in())
    return "done" if made else "failed"


def _squeeze(actor: Actor, stretch: Stretch) -> Outcome:
    """Along the middle of a slit: facing ahead if the shoulders fit, or else sideways."""
    slit, size = slit_in(actor, stretch), actor.motor.size
    if slit.room >= size.radius - GIVE:
        outcome = _thread(actor, slit, slit.heading, size.ahead + SLIT_ENTRY)
        if outcome != "failed":
            return outcome
    if slit.room < size.slim - GIVE:
        return "failed"
    heading, turns = actor.memory.stance.heading, slit.heading + np.array([0.5, -0.5]) * math.pi
    facing = min(turns.tolist(), key=lambda to: abs(math.remainder(to - heading, math.tau)))
    return _thread(actor, slit, facing, SLIT_ENTRY)


def _thread(actor: Actor, slit: Slit, facing: float, entry: float) -> Outcome:
    memory, sideways = actor.memory, facing != slit.heading

    stance = partial(memory.stance_at, heading=facing)
    start = along(slit.middle, slit.heading, -slit.half - entry)
    end = along(slit.middle, slit.heading, slit.half + SLIT_ENTRY)
    if (outcome := go_to(actor, stance(start))) != "done":
        return outcome
    seconds = math.dist(start, end) / (SIDESTEPPING if sideways else memory.speed)
    if not is_safe(actor, line_between(start, end)[::4], seconds):
        return "put off"
    while go_to(actor, stance(end), keep="sideways" if sideways else "walk") == "done":
        # The far end of a long slit comes into view on the way.
        if memory.atlas.kinds(end) != NARROW or actor.is_over:
            return "done"
        end = along(end, slit.heading, 3 * SLIT_ENTRY)
    go_to(actor, stance(start), keep="sideways" if sideways else "walk")
    return "failed"
