"""A rough path for two carriers: weighted A* over their steps, a batch of states at a time.

States are continuous, and one is kept for each pair of cells. One that grazes something is slid
aside, which is how a load finds a door that is hardly wider than itself. Nothing here is exact:
smoothing and the verifier come after.
"""

import itertools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from planners.clock import Clock, NotFound
from planners.teams._kernels.pairs import GRADE, PRICE, SIDES
from planners.teams.chain import closed
from planners.teams.frontier import COST, PARENT, STATE, TO_GO, Frontier
from planners.teams.guidance import Guidance
from planners.teams.stops import Stop
from planners.teams.team import CYLINDERS, LEFT, LIFTS, LOAD_GAPS, MISFIT, RIGHT, ROOMY, Team
from worlds.arrays import Bools, Floats, Ints

BATCHES = (16, 384)  # states at a time: with headway, and at most
GREED = 1.8  # on the estimate of what is left
# A move, in steps: along the chord, and to the left for each carrier.
MOVES = np.array([m for m in itertools.product((1, 0, -1), repeat=3) if 0 < np.abs(m).sum() < 3])
SIDEWAYS, ACROSS_STEPS, BACKING = 1.2, 15.0, 1.5  # dislikes for each metre; the second, by grade²
CRAMPED, LIFTING = 1.0, 1.0  # for each metre with the load touching; at the end of the arms' reach
GRAZING = 60.0  # for each metre, and each metre of overlap
SLID_TO, MOST_SLID = 0.02, 0.13  # m of gap that a state is slid to; the farthest that it is
SLIMMEST = 0.016  # m of gap on two opposite sides of the load together
HEADWAY = 0.1  # m of the estimate
PATIENCES, PER_STEP = 1.5, 25.0  # the states of a whole search: patiences, and for each step to go
EFFORT = 1.5  # of the clock's, for each state


class Grain(NamedTuple):
    """The `step` in metres, which doubles in the open; the `overlap` that smoothing is trusted to
    mend; and how many states may be tried without headway."""

    step: float
    overlap: float
    patience: int


@dataclass(eq=False)
class Stuck(NotFound):
    """`reached` (N×2×4) are the free states, and `best` is the one that got farthest: its leader
    stands at `front`, with `left` to go. `jammed` is the farthest that is not free, if any is."""

    reached: Floats
    best: Floats
    front: Floats
    left: float
    jammed: Floats | None


def rough_path(
    team: Team,
    start: Stop,
    goal: Stop,
    guidance: Guidance,
    grain: Grain,
    rng: np.random.Generator,
    clock: Clock,
) -> Floats:
    """States (N×2×4) from one of the start's to one of the goal's. Raises Stuck."""
    frontier, to_go = Frontier(rng.uniform(size=4)), guidance.to_go(start.states)
    offers = np.column_stack(
        [start.prices, to_go, -np.ones_like(to_go), start.states.reshape(-1, 8)]
    )
    frontier.offer(offers, -1 - np.arange(len(offers)), start.prices + GREED * to_go, 0.0)
    best, jammed, nearest, deepest, tried = start.states[0], None, np.inf, np.inf, 0
    most = PATIENCES * grain.patience + PER_STEP * to_go.min() / grain.step
    while tried < grain.patience and len(frontier.states) < most and not clock.expired:
        offers, keys = frontier.best(int(np.clip(tried // 2, *BATCHES)))
        if not keys:
            break
        clock.spend(EFFORT * len(keys))
        tried += len(keys)
        states, first = offers[:, STATE:].reshape(-1, 2, 4).copy(), offers[:, PARENT] < 0
        gaps, lifts, free = _freed(team, states, grain)
        free, states[first] = free | first, offers[first, STATE:].reshape(-1, 2, 4)
        offers[:, STATE:] = states.reshape(-1, 8)
        nodes = frontier.keep(offers, keys, free, grain.step)
        if (wedged := np.where(~free & (gaps < 0.0), offers[:, TO_GO], np.inf)).min() < deepest:
            jammed, deepest = states[wedged.argmin()], wedged.min()
        if not free.any():
            continue
        states, gaps, (costs, to_go) = states[free], gaps[free], offers[free][:, [COST, TO_GO]].T
        if to_go.min() < nearest - HEADWAY:
            best, nearest, tried = states[to_go.argmin()], to_go.min(), 0
        steps = grain.step * np.where(gaps >= ROOMY - 1e-9, 2.0, 1.0)
        if arrival := _arrival(states, costs, steps, goal):
            return np.array([*frontier.path_to(int(nodes[arrival[0]])), goal.states[arrival[1]]])
        dislike = CRAMPED * (1.0 - gaps / ROOMY) ** 2 - GRAZING * np.minimum(gaps, 0.0)
        costs = costs + steps * (dislike + LIFTING * np.abs(lifts[free]))
        _expand(team, guidance, frontier, states, costs, nodes, steps)
    front = best[guidance.fields[0].at(best).argmin(), :3]
    left = float(np.linalg.norm(front - goal.states[0, 0, :3]))
    raise Stuck(np.array(frontier.states or [best]), best, front, left, jammed)


def _arrival(states: Floats, costs: Floats, steps: Floats, goal: Stop) -> tuple[int, int] | None:
    """The cheapest of the states that are a step from one of the goal's, and that one."""
    near = np.abs(states[:, 0, :3] - goal.states[0, 0, :3]).max(axis=1) <= steps
    rows = np.flatnonzero(near)
    misses = np.abs(states[rows, None, :, :3] - goal.states[:, :, :3]).max(axis=(2, 3))
    prices = np.where(misses <= steps[rows, None], costs[rows, None] + misses + goal.prices, np.inf)
    if not np.isfinite(prices).any():
        return None
    row, end = np.unravel_index(prices.argmin(), prices.shape)
    return int(rows[row]), int(end)


def _freed(team: Team, states: Floats, grain: Grain) -> tuple[Floats, Floats, Bools]:
    """Close the chain of each state, and slide and lift it clear, in place. Gives the least gap
    and the lift of each, and which are free enough."""
    footing = team.spaced(states.copy(), states, 0.5)
    # No step may take a thin load past a pole.
    least, chain = grain.step / 2 + grain.overlap, closed(team.formation, states)
    gaps, lifts = team.room(states, chain, footing, ROOMY, least).gaps, np.zeros(len(states))
    if len(rows := np.flatnonzero(gaps.min(axis=1) < 0.0)):
        left = np.column_stack([-np.sin(chain.yaw), np.cos(chain.yaw)])
        moved = states[rows]
        moved[..., :2] += _slides(gaps[rows])[..., None] * left[rows, None]
        footing[rows] = team.settled(states[rows], moved)
        room, lifts[rows] = team.lifted_clear(moved, footing[rows], 0.0, LIFTS, least)
        states[rows], gaps[rows] = moved, room.gaps
    pinched = gaps[:, :LOAD_GAPS].reshape(-1, SIDES, 2).sum(axis=2).min(axis=1) < SLIMMEST
    grounded = np.isfinite(footing[..., PRICE]).all(axis=1) & (np.abs(chain.sag) <= MISFIT)
    return gaps.min(axis=1), lifts, (gaps.min(axis=1) >= -grain.overlap) & ~pinched & grounded


def _slides(gaps: Floats) -> Floats:
    """The metres to the left (N×2) that give each end of the team room on both sides."""
    load = gaps[:, :LOAD_GAPS].reshape(-1, 2, SIDES)
    bodies = gaps[:, LOAD_GAPS:].reshape(-1, 2, CYLINDERS)
    right = np.minimum(load[..., RIGHT], bodies[..., :2].min(axis=2))
    left = np.minimum(load[..., LEFT], bodies[..., 2:4].min(axis=2))
    wanted = np.minimum(SLID_TO, (left + right) / 2)
    slides = np.maximum(wanted - right, 0.0) - np.maximum(wanted - left, 0.0)
    return np.asarray(np.where(np.abs(slides) <= MOST_SLID, slides, 0.0))


def _expand(
    team: Team,
    guidance: Guidance,
    frontier: Frontier,
    states: Floats,
    costs: Floats,
    nodes: Ints,
    steps: Floats,
) -> None:
    """Offer every move from some states."""
    chord = (states[:, 1, :2] - states[:, 0, :2]) @ (1.0, 1j)
    local = steps[:, None, None] * (MOVES[:, :1] + 1j * MOVES[:, 1:])
    moves = ((chord / np.abs(chord))[:, None, None] * local).reshape(-1, 2)
    parents = np.arange(len(states)).repeat(len(MOVES))
    origins, costs, nodes, steps = states[parents], costs[parents], nodes[parents], steps[parents]
    moved, local = origins.copy(), local.reshape(-1, 2)
    moved[..., 0] += moves.real
    moved[..., 1] += moves.imag
    keys = frontier.keys(moved, steps)
    to_beat = frontier.to_beat(keys)
    rows = np.flatnonzero(costs + np.abs(local).mean(axis=1) < to_beat)
    moved, local = moved[rows], local[rows]
    footing = team.settled(origins[rows], moved)
    steepness = footing[..., GRADE] ** 2 + footing[..., GRADE + 1] ** 2
    prices = np.maximum(np.abs(local), 1e-3) * footing[..., PRICE]
    prices += np.abs(local.imag) * (SIDEWAYS + ACROSS_STEPS * steepness)
    first, second = (carrier.facing for carrier in team.formation.carriers)
    prices += BACKING * (first == second) * np.maximum(-first * local.real, 0.0)
    costs, to_go = costs[rows] + prices.mean(axis=1), guidance.to_go(moved)
    ranks = np.where(costs < to_beat[rows], costs + GREED * to_go, np.inf)
    offers = np.column_stack([costs, to_go, nodes[rows], moved.reshape(-1, 8)])
    frontier.offer(offers, keys[rows], ranks, float(steps.min()))
