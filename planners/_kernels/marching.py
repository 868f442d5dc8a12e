"""One step of a crowd: each person's aim, the way past the others, and the move."""

import math

import numpy as np

from planners._kernels.aims import aim, size_of, unit_of
from planners._kernels.avoiding import (
    WALL_TIME,
    edge_past,
    free_run,
    give_way,
    look_ahead,
    thronged,
)
from planners._kernels.contacts import (
    add_neighbours,
    fixed_limits,
    ground_limits,
    least_gap,
    slid,
    within,
)
from planners._kernels.draws import scrambled
from planners._kernels.field import price
from planners._kernels.floors import NOWHERE, Floor, ground_at, node_toward
from planners._kernels.flows import GOAL
from planners._kernels.folk import (
    BUILD,
    CLAIM,
    DENSITY,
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
    MODE,
    NODE,
    OFFSET,
    RADIUS,
    RISE,
    RUN,
    STALLED,
    STANDING,
    STOP,
    THEN,
    VANISH,
    VX,
    VY,
    WANT_X,
    WANT_Y,
    WHO,
    Folk,
    Rules,
    Scene,
    X,
    Y,
    Z,
    show,
)
from planners._kernels.neighbours import gather
from worlds._kernels.compile import inline, inner, leaf, threaded
from worlds._kernels.vectors import clamp, wrap
from worlds.arrays import Floats, Ints

SPEEDING_UP, SLOWING_DOWN = 2.0, 3.0  # m/s², the second unless something is in the way
HEMMED = 0.5  # the share of their speed below which someone edges past instead
NIMBLE = 0.4  # m/s, below which a new direction is taken ever sooner
TURNING, SWING = 3.5, 0.5  # rad/s of the body; m/s at which a carrier swings round the load
GLANCE, SMOOTHING, MEMORY = 0.4, 1.0, 3.0  # s to smooth the density, the headway and keeping up
STUCK, FREE = 0.1, 0.5  # m/s of headway: to claim precedence, and to give it up
PATIENCE = 4.0  # s, up to twice which a claim that gains nothing is kept
EARLIEST = 1e7  # the precedence of a claim at the first step
KEEP_RIGHT, WAVER = 0.03, 0.05  # m by which others seem farther left: always, and at most by chance
WHIM = 20  # steps for which a chance holds


@inline
def _chance(rules: Rules, n: int, tick: int) -> float:
    word = np.uint64(rules.seed) + np.uint64(n) * np.uint64(0x9E3779B97F4A7C15)
    return scrambled(word + np.uint64((tick + n) // WHIM) * np.uint64(0xD1B54A32D192ED03))


@inline
def _note_headway(
    rules: Rules, row: Floats, top: float, made: float, tick: int, luck: float, opposed: bool
) -> None:
    """Whoever was stuck first has precedence, until they are free or it has got them nowhere."""
    if top == 0.0:
        row[CLAIM], row[STALLED], row[HEADWAY], row[KEEPING] = 0.0, 0.0, FREE, 1.0
        return
    row[HEADWAY] += (made - row[HEADWAY]) * rules.step / SMOOTHING
    row[LAG] += rules.step * (1.0 - made / top)
    row[KEEPING] += (made / top - row[KEEPING]) * rules.step / MEMORY
    stuck = row[HEADWAY] < min(STUCK, 0.3 * top)
    row[STALLED] = row[STALLED] + rules.step if stuck else 0.0
    if row[HEADWAY] > min(FREE, 0.7 * top) and not opposed:
        row[CLAIM] = 0.0
    elif stuck and (row[CLAIM] == 0.0 or row[STALLED] > PATIENCE * (1.0 + luck)):
        row[CLAIM], row[STALLED] = EARLIEST - tick - luck, 0.0


@inline
def _turn_body(rules: Rules, row: Floats, way: complex) -> None:
    """Toward the way of walking; in a shuffle toward the goal; at rest as was asked."""
    toward = complex(row[VX], row[VY]) + 0.7 * way
    face = math.atan2(toward.imag, toward.real) if way != 0j else row[FACE]
    if not math.isnan(face):
        most = rules.step * min(TURNING, SWING / (row[OFFSET] + 1e-9))
        row[HEADING] += clamp(0.3 * wrap(face - row[HEADING]), -most, most)


@inner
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


@inner
def _step(
    floor: Floor, rules: Rules, folk: Folk, scene: Scene, own: int, tick: int, found: Floats, limits: Floats
) -> None:  # fmt: skip
    rows, dt = scene.rows, rules.step
    n = int(rows[own, WHO])
    row, orders, luck = folk.state[n], folk.orders[n], _chance(rules, n, tick)
    near = found[: gather(rules, scene, own, found)]
    wanted, left = aim(floor, rules, folk, scene, n, tick)
    goal, speed = unit_of(wanted), math.sqrt(row[VX] ** 2 + row[VY] ** 2)
    claim = row[CLAIM] if left > row[RADIUS] else 0.0
    aside, row[FORCE], followed = give_way(rows, near, claim)
    row[CLAIM], opposed = max(row[CLAIM], followed), followed >= 0.0
    way, top, direction = goal, size_of(wanted), complex(row[EX], row[EY])
    if top > 0.0:
        _, gx, gy = ground_at(floor, orders[NODE], row[X], row[Y])
        grade = clamp(gx * direction.real + gy * direction.imag, -2.0, 2.0)
        top /= price(rules.slowness, floor.field.kind[orders[NODE]], grade)
    if aside != 0j:
        way, most = unit_of(aside), size_of(aside)
    elif top > 0.0:
        bias = KEEP_RIGHT + WAVER * (2.0 * luck - 1.0)
        passing, meeting, density = look_ahead(rules, rows, own, near, goal, left, bias)
        row[DENSITY] += (density - row[DENSITY]) * dt / GLANCE
        share = thronged(rules, row[DENSITY])  # In a throng, nobody tries to overtake.
        way, most = goal * unit_of(complex(1.0, share * passing + meeting)), top * share
    else:
        way, most = direction, 0.0
    move = 0j
    if most > 0.0 or speed > 0.0:
        count = fixed_limits(floor, rules, folk, n, limits)
        gap, want = least_gap(limits, count), way if aside != 0j else goal
        eager = want * min(most, speed + SPEEDING_UP * dt + 0.1)
        if count and most > 0.0:
            want = unit_of(slid(limits, count, want * (most * WALL_TIME), 2, 0.0))
            way = slid(limits, count, way * (most * WALL_TIME), 2, 0.0)
            way, most = unit_of(way), size_of(way) / WALL_TIME
        rate = max(dt / rules.reaction, 1.0 - speed / NIMBLE)
        direction = unit_of(direction + (way - direction) * rate)
        most *= max((way * direction.conjugate()).real, 0.0)
        most = clamp(most, speed - SLOWING_DOWN * dt, speed + SPEEDING_UP * dt)
        most = min(most, free_run(near, direction) / rules.time_gap)
        velocity = direction * most
        made = (velocity * eager.conjugate()).real
        if made < HEMMED * size_of(eager) ** 2:
            edging = edge_past(rules, near, eager, limits, count)
            if (edging * eager.conjugate()).real > made or most < STUCK:
                velocity = edging
        move = within(limits, add_neighbours(near, limits, count), velocity * dt)
        move = _move(floor, folk, n, move, gap, limits)
        row[EX], row[EY] = direction.real, direction.imag
        row[WANT_X], row[WANT_Y] = want.real, want.imag
    row[VX], row[VY], row[GX], row[GY] = move.real / dt, move.imag / dt, goal.real, goal.imag
    _note_headway(rules, row, top, row[VX] * goal.real + row[VY] * goal.imag, tick, luck, opposed)
    _turn_body(rules, row, goal)
    if orders[MODE] == FLOWING and rules.flows[orders[FLOW], orders[NODE]] == GOAL:
        folk.arrived[n], folk.present[n] = True, orders[THEN] != VANISH
        orders[MODE] = STANDING if orders[THEN] == STOP else FLOWING


@threaded
def step_rows(
    floor: Floor,
    rules: Rules,
    folk: Folk,
    scene: Scene,
    first: int,
    last: int,
    tick: int,
    found: Floats,
    limits: Floats,
) -> None:
    """Move the people of some rows of the scene. `found` and `limits` are a thread's scratch."""
    for own in range(first, last):
        _step(floor, rules, folk, scene, own, tick, found, limits)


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
    found: Floats,
    limits: Floats,
    poses: Floats,
) -> None:
    """A step for each of the `poses` (S×M×4), on one thread."""
    for s in range(len(poses)):
        count = show(floor, folk, people, scene)
        step_rows(floor, rules, folk, scene, 0, count, tick + s, found, limits)
        note_poses(folk, scene, people, poses[s])
