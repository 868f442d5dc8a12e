"""One step of a crowd: each person's aim, the way past the others, and the move."""

import math
from typing import NamedTuple

import numpy as np

from planners._kernels.draws import scrambled
from planners._kernels.prefetch import prefetch
from planners.crowds._kernels.aims import aim, size_of, unit_of
from planners.crowds._kernels.avoiding import ELBOWS
from planners.crowds._kernels.contacts import (
    add_neighbours,
    fixed_limits,
    ground_limits,
    least_gap,
    within,
)
from planners.crowds._kernels.floors import NOWHERE, Floor, ground_at, node_toward
from planners.crowds._kernels.flows import GOAL
from planners.crowds._kernels.folk import (
    AT,
    BUILD,
    CHOICE_X,
    CHOICE_Y,
    CLAIM,
    EX,
    EY,
    FACE,
    FLOW,
    FLOWING,
    FORCE,
    GX,
    GY,
    HEADING,
    HEADWAY,
    KEEPING,
    LAG,
    MEETING,
    MODE,
    NODE,
    NOTICE,
    OFFSET,
    ORDERS,
    RADIUS,
    RISE,
    RUN,
    STALLED,
    STANDING,
    STATE,
    STOP,
    THEN,
    TOP,
    TOWARD,
    VANISH,
    VX,
    VY,
    WHO,
    Folk,
    Rules,
    Scene,
    X,
    Y,
    Z,
    show,
)
from planners.crowds._kernels.neighbours import CLOSE, gather
from planners.crowds._kernels.precedence import FREE, give_way, stake
from planners.crowds._kernels.velocities import LOOK_EVERY, choose, velocity_of
from planners.routes._kernels.field import STEEPEST, beside, price
from worlds._kernels.compile import inline, leaf, threaded
from worlds._kernels.vectors import clamp, wrap
from worlds.arrays import Floats, Ints

TURNING, SWING = 3.5, 0.5  # rad/s of the body; m/s at which a carrier swings round the load
SMOOTHING, MEMORY = 1.0, 3.0  # s, over which the headway and the keeping up are smoothed
FASTEST = 2.5  # m/s
WHIM = 20  # steps for which a chance holds


class Scratch(NamedTuple):
    """A thread's own."""

    near: Floats  # K×NEIGHBOUR
    limits: Floats  # (K + FIXED_LIMITS)×3
    runs: Floats  # TURNS


@inline
def _chance(rules: Rules, n: int, tick: int) -> float:
    word = np.uint64(rules.seed) + np.uint64(n) * np.uint64(0x9E3779B97F4A7C15)
    return scrambled(word + np.uint64((tick + n) // WHIM) * np.uint64(0xD1B54A32D192ED03))


@inline
def _note_headway(row: Floats, top: float, made: float, step: float) -> None:
    if top == 0.0:
        row[CLAIM], row[STALLED], row[HEADWAY], row[KEEPING] = 0.0, 0.0, FREE, 1.0
        return
    row[HEADWAY] += (made - row[HEADWAY]) * step / SMOOTHING
    row[KEEPING] += (made / top - row[KEEPING]) * step / MEMORY
    row[LAG] += step * (1.0 - made / top)


@inline
def _turn_body(rules: Rules, row: Floats, way: complex) -> None:
    """Toward the way of walking; in a shuffle toward the goal; at rest as was asked."""
    toward = complex(row[VX], row[VY]) + 0.7 * way
    face = math.atan2(toward.imag, toward.real) if way != 0j else row[FACE]
    if not math.isnan(face):
        most = rules.step * min(TURNING, SWING / (row[OFFSET] + 1e-9))
        row[HEADING] += clamp(0.3 * wrap(face - row[HEADING]), -most, most)


@inline
def _move(floor: Floor, folk: Folk, n: int, move: complex, gap: float, limits: Floats) -> complex:
    """Make as much of a move as ends on open ground, and no deeper in a wall than the `gap` was."""
    row, orders = folk.state[n], folk.orders[n]
    for _ in range(3):
        x, y = row[X] + move.real, row[Y] + move.imag
        node = node_toward(floor, orders[NODE], x, y)
        if node != NOWHERE:
            count = ground_limits(floor, orders[BUILD], row[RADIUS], node, x, y, limits)
            if least_gap(limits, count) >= min(gap, -0.002):
                z = ground_at(floor, node, x, y)[0]
                row[RUN], row[RISE] = row[RUN] + size_of(move), row[RISE] + z - row[Z]
                row[X], row[Y], row[Z], orders[NODE] = x, y, z, node
                return move
        move *= 0.4
    return 0j


@inline
def _step(
    floor: Floor, rules: Rules, folk: Folk, scene: Scene, own: int, tick: int, scratch: Scratch
) -> None:
    rows, me, dt, limits = scene.rows, scene.rows[own], rules.step, scratch.limits
    n = int(me[WHO])
    row, orders, luck = folk.state[n], folk.orders[n], _chance(rules, n, tick)
    looks = (tick + n) % LOOK_EVERY == 0
    sight = NOTICE if looks else min(max(CLOSE, rules.time_gap * row[TOP] + ELBOWS), NOTICE)
    near = scratch.near[: gather(rules, scene, own, sight, scratch.near)]
    wanted, left = aim(floor, rules, folk, scene, n, tick)
    goal, top, meeting, move = unit_of(wanted), size_of(wanted), False, 0j
    if top > 0.0:
        _, gx, gy = ground_at(floor, orders[NODE], row[X], row[Y])
        grade = clamp(gx * row[EX] + gy * row[EY], -STEEPEST, STEEPEST)
        top = min(top / price(rules.slowness, floor.field.kind[orders[NODE]], grade), FASTEST)
    steered, row[FORCE], followed = give_way(
        rules, rows, me, near, row[CLAIM] if left > row[RADIUS] else 0.0
    )
    want, row[CLAIM] = goal if steered == 0j else unit_of(steered), max(row[CLAIM], followed)
    if steered == 0j and top > 0.0:
        if looks:
            choose(rules, rows, me, row, near, goal * top, left, luck, scratch.runs)
        steered, meeting = goal * top * complex(row[CHOICE_X], row[CHOICE_Y]), row[MEETING] > 0.0
    if steered != 0j or row[VX] != 0.0 or row[VY] != 0.0:
        count = fixed_limits(floor, rules, folk, n, limits)
        gap = least_gap(limits, count)
        velocity = velocity_of(rules, row, near, steered, want, meeting, limits, count)
        move = within(limits, add_neighbours(near, limits, count), velocity * dt)
        move = _move(floor, folk, n, move, gap, limits)
    row[VX], row[VY], row[GX], row[GY] = move.real / dt, move.imag / dt, goal.real, goal.imag
    _note_headway(row, top, row[VX] * goal.real + row[VY] * goal.imag, dt)
    stake(row, top, followed >= 0.0 or not looks, dt, tick, luck)
    _turn_body(rules, row, goal)
    if orders[MODE] == FLOWING and rules.flows[orders[FLOW], orders[NODE]] == GOAL:
        folk.arrived[n], folk.present[n] = True, orders[THEN] != VANISH
        orders[MODE] = STANDING if orders[THEN] == STOP else FLOWING


@inline
def _fetch(floor: Floor, rules: Rules, folk: Folk, soon: Floats, sooner: Floats) -> None:
    """Ask for what two later rows of the scene will read, as a large floor is not in the cache."""
    field, n, node = floor.field, int(soon[WHO]), int(soon[AT])
    for column in range(0, STATE + 7, 8):
        prefetch(folk.state[n], min(column, STATE - 1))
    for column in range(0, ORDERS + 7, 8):
        prefetch(folk.orders[n], min(column, ORDERS - 1))
    prefetch(field.cell, node)
    prefetch(floor.rim, node)
    if len(field.links):
        prefetch(field.links[node], 0)
        prefetch(field.links[node], 8)
    for k in range(-1, 2):
        near = beside(field, int(sooner[AT]), k, k)
        prefetch(field.height, near)
        prefetch(field.kind, near)
        prefetch(rules.flows[max(int(sooner[TOWARD]), 0)], near)


@threaded
def step_rows(
    floor: Floor,
    rules: Rules,
    folk: Folk,
    scene: Scene,
    first: int,
    last: int,
    tick: int,
    scratch: Scratch,
) -> None:
    """Move the people of some rows of the scene."""
    for own in range(first, last):
        soon, sooner = scene.rows[min(own + 4, last - 1)], scene.rows[min(own + 2, last - 1)]
        _fetch(floor, rules, folk, soon, sooner)
        _step(floor, rules, folk, scene, own, tick, scratch)


@leaf
def note_poses(folk: Folk, scene: Scene, people: Ints, poses: Floats) -> None:
    """Those (M×4) of the bodies of `people`; NaN for whoever was not in the last scene."""
    for m, n in enumerate(people):
        row, pose = folk.state[n], poses[m]
        pose[0], pose[1], pose[2], pose[3] = row[X], row[Y], row[Z], row[HEADING]
        if row[OFFSET]:
            pose[0] -= row[OFFSET] * math.cos(row[HEADING])
            pose[1] -= row[OFFSET] * math.sin(row[HEADING])
        if scene.row_of[n] < 0:
            pose[0] = pose[1] = pose[2] = pose[3] = np.nan


@leaf
def march(
    floor: Floor,
    rules: Rules,
    folk: Folk,
    scene: Scene,
    people: Ints,
    tick: int,
    scratch: Scratch,
    poses: Floats,
) -> None:
    """A step for each of the `poses` (S×M×4), on one thread."""
    for s in range(len(poses)):
        count = show(floor, folk, people, scene)
        step_rows(floor, rules, folk, scene, 0, count, tick + s, scratch)
        note_poses(folk, scene, people, poses[s])
