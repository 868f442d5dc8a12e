"""Path optimisation: shortcuts, and random changes to single nodes, kept when the weight falls."""

import math
from typing import NamedTuple

import numpy as np

from mannequin._kernels.holding import Grip, can_hold
from planners._kernels.draws import between, normal, uniform
from planners._kernels.edges import awkwardness, least_weight, steer, weigh
from planners._kernels.steering import (
    HEADING,
    HOLD,
    PIECE,
    STATE,
    copy_state,
    expand,
    hold_change,
    state_at,
)
from planners._kernels.survey import Ground, settle
from worlds._kernels.compile import inline, inner, kernel
from worlds._kernels.vectors import lerp, norm, put, sub, vec, wrap
from worlds.arrays import Floats, Ints

WORTH = 0.003  # the least gain for which a change is checked
NODE_PRICE = 0.03  # a node must earn this, which keeps the curves long
LONGEST_SHORTCUT = 5  # nodes skipped at once


class Chain(NamedTuple):
    """A path with room to grow. Edge n leaves node n; its weight is 0 until it is known."""

    states: Floats
    modes: Ints
    weights: Floats
    used: Ints  # 1: the number of nodes


@inner
def _shift(chain: Chain, source: int, target: int) -> None:
    """Move the nodes from `source` on, so that they begin at `target`."""
    moved = chain.used[0] - source
    for step in range(moved):
        k = step if target < source else moved - 1 - step
        copy_state(chain.states[source + k], chain.states[target + k])
        chain.modes[target + k] = chain.modes[source + k]
        chain.weights[target + k] = chain.weights[source + k]
    chain.used[0] = target + moved


@inline
def _weight(chain: Chain, first: int, last: int) -> float:
    total = 0.0
    for n in range(first, last):
        total += chain.weights[n] + NODE_PRICE
    return total


@inner
def _reroute(
    ground: Ground, grip: Grip, chain: Chain, first: int, last: int, via: Floats, pieces: Floats
) -> bool:
    """Replace the stretch between two nodes by one through `via`, if that is lighter and free."""
    a, b = chain.states[first], chain.states[last]
    budget = _weight(chain, first, last) - 2.0 * NODE_PRICE - WORTH
    if not settle(ground, via):
        return False
    inward = outward = -1
    before, after = 0.0, least_weight(ground, grip.neutral, via, b, pieces[3])
    for check in (False, True):  # Weigh both edges before testing either.
        inward, before = steer(ground, grip, a, via, budget - after, check, pieces)
        if inward < 0:
            return False
        outward, after = steer(ground, grip, via, b, budget - before, check, pieces)
        if outward < 0:
            return False
    known = min(sum(hold_change(a, via)), sum(hold_change(b, via))) == 0.0
    if not (known or can_hold(grip, vec(via, HOLD), vec(via, HOLD + 3), grip.swivel, 0.75)):
        return False
    _shift(chain, last, first + 2)
    copy_state(via, chain.states[first + 1])
    chain.modes[first], chain.weights[first] = inward, before
    chain.modes[first + 1], chain.weights[first + 1] = outward, after
    return True


@inner
def _shortcut(
    ground: Ground, grip: Grip, chain: Chain, first: int, last: int, pieces: Floats
) -> bool:
    budget = _weight(chain, first, last) - NODE_PRICE - 1e-9
    a, b = chain.states[first], chain.states[last]
    mode, weight = steer(ground, grip, a, b, budget, True, pieces)
    if mode >= 0:
        _shift(chain, last, first + 1)
        chain.modes[first], chain.weights[first] = mode, weight
    return mode >= 0


@inner
def _aim(a: Floats, via: Floats, b: Floats) -> None:
    """Face as a circle through the three places would, which makes the bends of least energy."""
    (ax, ay, _), (bx, by, _) = sub(vec(via, 0), vec(a, 0)), sub(vec(b, 0), vec(via, 0))
    before, after, inward = math.hypot(ax, ay), math.hypot(bx, by), math.atan2(ay, ax)
    via[HEADING] = inward + wrap(math.atan2(by, bx) - inward) * before / (before + after + 1e-12)


@inner
def _ease_hold(neutral: Floats, a: Floats, via: Floats, b: Floats, rng: np.ndarray) -> None:
    """Move the hold toward a neighbour's or the comfortable one, in all or some coordinates."""
    choice, share = uniform(rng), min(2.0 * uniform(rng), 1.0)
    for k in range(6):
        target = a[HOLD + k] if choice < 0.15 else b[HOLD + k] if choice < 0.3 else neutral[k]
        if choice < 0.55 or uniform(rng) < 0.35:
            via[HOLD + k] = target + (via[HOLD + k] - target) * (1.0 - share)


@inner
def _improve_node(
    ground: Ground, grip: Grip, chain: Chain, n: int, rng: np.ndarray, via: Floats, pieces: Floats
) -> None:
    a, node, b = chain.states[n - 1], chain.states[n], chain.states[n + 1]
    for move in range(4 if awkwardness(grip.neutral, node) == 0.0 else 8):
        copy_state(node, via)
        if move == 0:
            put(
                via,
                0,
                lerp(vec(node, 0), lerp(vec(a, 0), vec(b, 0), uniform(rng)), uniform(rng) ** 3),
            )
        elif move < 3:
            spread = 0.4 * uniform(rng) ** 2
            via[0], via[1] = via[0] + spread * normal(rng), via[1] + spread * normal(rng)
        elif move > 3:
            _ease_hold(grip.neutral, a, via, b, rng)
        choice = uniform(rng) if move <= 3 else 1.0
        if choice < 0.5:
            _aim(a, via, b)
        elif choice < 0.75 or move == 3:
            via[HEADING] += 0.3 * uniform(rng) * normal(rng)
        _reroute(ground, grip, chain, n - 1, n + 1, via, pieces)


@inner
def _split_edge(
    ground: Ground, grip: Grip, chain: Chain, n: int, rng: np.ndarray, via: Floats, pieces: Floats
) -> None:
    a, b = chain.states[n], chain.states[n + 1]
    length = norm(sub(vec(b, 0), vec(a, 0)))
    if length < 0.3 or chain.used[0] == len(chain.states):
        return
    # Mostly near an end, where a short bend or a change of hold frees the rest of the edge.
    t = min(between(rng, 0.3, 2.0) / length, between(rng, 0.3, 0.7))
    t = t if uniform(rng) < 0.5 else 1.0 - t
    expand(a, b, chain.modes[n], pieces)
    state_at(pieces[1], t, via)
    if uniform(rng) < 0.7:
        put(via, 0, lerp(vec(via, 0), lerp(vec(a, 0), vec(b, 0), t), uniform(rng)))
        via[0], via[1] = via[0] + 0.1 * normal(rng), via[1] + 0.1 * normal(rng)
        _aim(a, via, b)
    _ease_hold(grip.neutral, a, via, b, rng)
    _reroute(ground, grip, chain, n, n + 1, via, pieces)


@inner
def _turn_end(
    ground: Ground, grip: Grip, chain: Chain, end: int, rng: np.ndarray, via: Floats, pieces: Floats
) -> None:
    """Turn a start or a goal whose heading is free toward the way that its edge runs."""
    n = max(end - 1, 0)
    a, b = chain.states[n], chain.states[n + 1]
    copy_state(chain.states[end], via)
    bearing = math.atan2(b[1] - a[1], b[0] - a[0])
    other = wrap((b if end == 0 else a)[HEADING] - bearing)
    via[HEADING] = bearing - uniform(rng) * other
    a, b = (via, b) if end == 0 else (a, via)
    mode, weight = steer(ground, grip, a, b, chain.weights[n] - WORTH, True, pieces)
    if mode >= 0:
        copy_state(via, chain.states[end])
        chain.modes[n], chain.weights[n] = mode, weight


@kernel
def improve(
    ground: Ground, grip: Grip, chain: Chain, free_ends: tuple[bool, bool], rng: np.ndarray
) -> None:
    """One round over the path."""
    pieces, via, count = np.empty((4, PIECE)), np.empty(STATE), chain.used
    for n in range(count[0] - 1):
        if chain.weights[n] == 0.0:
            a, b = chain.states[n], chain.states[n + 1]
            weight = weigh(ground, grip.neutral, a, b, chain.modes[n], pieces)[0]
            chain.weights[n] = min(weight, 1e9)
    n = 0
    while n + 1 < count[0]:
        for last in range(min(n + 1 + LONGEST_SHORTCUT, count[0] - 1), n, -1):
            if _shortcut(ground, grip, chain, n, last, pieces):
                break
        if n + 3 < count[0]:  # Two nodes may become one between them.
            copy_state(chain.states[n + 1 + (uniform(rng) < 0.5)], via)
            put(
                via, 0, lerp(vec(chain.states[n + 1], 0), vec(chain.states[n + 2], 0), uniform(rng))
            )
            _aim(chain.states[n], via, chain.states[n + 3])
            _reroute(ground, grip, chain, n, n + 3, via, pieces)
        _split_edge(ground, grip, chain, n, rng, via, pieces)
        if n + 2 < count[0]:
            _improve_node(ground, grip, chain, n + 1, rng, via, pieces)
        n += 1
    for k in range(2):
        if free_ends[k]:
            _turn_end(ground, grip, chain, k * (count[0] - 1), rng, via, pieces)
