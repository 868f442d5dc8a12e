"""Growing a roadmap: the visibility PRM (Siméon, Laumond, Nissoux 2000) and the plain PRM
(Kavraki, Švestka, Latombe, Overmars 1996).

The visibility PRM keeps a sample only if it sees no node (a guard) or joins two components (a
connector). While learning it also keeps a connector that closes a useful cycle (Nieuwenhuisen and
Overmars 2004), since a tree alone sends most queries the long way round. A cycle is useful if it
saves length, or toil, which counts the metres up and down too. So the roadmap has both the way over
and the way round, whatever cost a query brings.
"""

import math
from typing import NamedTuple

import numpy as np

from mannequin._kernels.holding import Grip
from planners._kernels.draws import between, uniform
from planners._kernels.edges import steer, weigh
from planners._kernels.graph import (
    ANCHOR,
    CONNECTOR,
    EDGES,
    FRONTIER,
    GUARD,
    LENGTH,
    NODES,
    STALLED,
    TOIL,
    UP_OR_DOWN,
    Graph,
    add_edge,
    add_node,
    component,
    shortest,
)
from planners._kernels.sampling import Sampler, draw_anywhere, draw_near
from planners._kernels.steering import HEADING, PIECE, REVERSE, STATE, hold_change
from planners._kernels.survey import Ground, unevenness
from worlds._kernels.compile import inline, inner, kernel
from worlds._kernels.vectors import norm, sub, vec, wrap
from worlds.arrays import Floats, Ints

NEIGHBOURS = 10  # the nearest nodes that a sample tries
END_NEIGHBOURS = 40  # and that a start or a goal tries
TRIES_PER_COMPONENT = 3
SIGHT, SHORT_SIGHT = 5.0, 0.5  # m: how far a sample looks; the least, when the search is stuck
PATIENCE = 40.0  # fruitless samples after which the sampler's doubt is full
STUBBORN = 400.0  # and after which it begins to turn the walker from the way
STRETCH, DETOUR = 1.2, 1.5  # a cycle is useful if it saves this factor and these metres
FIRST_WINDOW, WIDEST_WINDOW = 3.0, 30.0  # anchors before and after a gap that are drawn too


class Scratch(NamedTuple):
    """`near` (K×3): a neighbour, the mode that links it or -1, and 1 if the link leaves it.
    `gaps` (K×2): its distance, and the link's weight."""

    near: Ints
    gaps: Floats
    pieces: Floats


@kernel
def _scratch(count: int) -> Scratch:
    return Scratch(np.empty((count, 3), np.int64), np.empty((count, 2)), np.empty((4, PIECE)))


@inner
def _nearest(graph: Graph, state: Floats, sight: float, scratch: Scratch) -> int:
    """List the nearest nodes within sight, in order; gives their number."""
    near, gaps, count = scratch.near, scratch.gaps, 0
    for node in range(graph.counts[NODES]):
        other = graph.states[node]
        if abs(other[0] - state[0]) > sight or abs(other[1] - state[1]) > sight:
            continue
        moved, turned = hold_change(state, other)
        gap = norm(sub(vec(other, 0), vec(state, 0))) + moved + 0.3 * turned
        gap += 0.3 * abs(wrap(other[HEADING] - state[HEADING]))
        if gap >= sight:
            continue
        at = min(count, len(near) - 1)
        count = at + 1
        while at > 0 and gaps[at - 1, 0] > gap:
            near[at, 0], gaps[at, 0], at = near[at - 1, 0], gaps[at - 1, 0], at - 1
        near[at, 0], gaps[at, 0] = node, gap
        if count == len(near):
            sight = gaps[count - 1, 0]
    return count


@inline
def _closes_cycle(graph: Graph, state: Floats, first: int, second: int, uneven: float) -> bool:
    """Whether a way between two nodes through a state, with these metres up and down, is useful."""
    here = vec(state, 0)
    via = norm(sub(vec(graph.states[first], 0), here)) + norm(
        sub(vec(graph.states[second], 0), here)
    )
    if (
        shortest(graph, first, second, TOIL, STRETCH * (via + UP_OR_DOWN * uneven) + DETOUR)
        == np.inf
    ):
        return True
    return uneven > 0.0 and shortest(graph, first, second, LENGTH, STRETCH * via + DETOUR) == np.inf


@inner
def _weigh_link(
    ground: Ground, grip: Grip, graph: Graph, state: Floats, k: int, scratch: Scratch
) -> tuple[float, float]:
    """The weight of retracing the link to a listed neighbour, and its unevenness."""
    other = graph.states[scratch.near[k, 0]]
    a, b = (state, other) if scratch.near[k, 2] else (other, state)
    mode = REVERSE - scratch.near[k, 1]
    weight, stretches = weigh(ground, grip.neutral, a, b, mode, scratch.pieces)
    return weight, unevenness(ground, stretches)


@inner
def _look_round(
    ground: Ground,
    grip: Grip,
    graph: Graph,
    state: Floats,
    anchor: int,
    count: int,
    sparing: bool,
    cycles: bool,
    scratch: Scratch,
) -> int:
    """Link a state to the listed nodes, or if `sparing` to one a component; gives the links."""
    near, links = scratch.near, 0
    for k in range(count):
        node, near[k, 1] = near[k, 0], -1
        tries, seen = 0, -1
        for earlier in range(k if sparing else 0):
            if component(graph.tags, near[earlier, 0]) == component(graph.tags, node):
                tries += 1
                if near[earlier, 1] >= 0 and seen < 0:
                    seen = earlier
        if cycles and seen >= 0:
            if links > 1 or not _closes_cycle(graph, state, near[seen, 0], node, 0.0):
                continue
        elif seen >= 0 or (tries >= TRIES_PER_COMPONENT and not cycles):
            continue
        leaves = graph.tags[node, ANCHOR] <= anchor
        a, b = (graph.states[node], state) if leaves else (state, graph.states[node])
        near[k, 1], scratch.gaps[k, 1] = steer(ground, grip, a, b, np.inf, True, scratch.pieces)
        near[k, 2] = leaves
        if cycles and seen >= 0 and near[k, 1] >= 0:
            uneven = 0.0
            for link in (seen, k):
                uneven += _weigh_link(ground, grip, graph, state, link, scratch)[1]
            if uneven > 0.0 and not _closes_cycle(graph, state, near[seen, 0], node, uneven):
                near[k, 1] = -1
        links += near[k, 1] >= 0
    return links


@inner
def _join(
    ground: Ground, grip: Grip, graph: Graph, node: int, count: int, scratch: Scratch
) -> None:
    """Add the links that `_look_round` found, and for each the best way back."""
    for k in range(count):
        other, mode, leaves = scratch.near[k, 0], scratch.near[k, 1], scratch.near[k, 2]
        if mode < 0:
            continue
        source, target = (other, node) if leaves else (node, other)
        retraced, uneven = _weigh_link(ground, grip, graph, graph.states[node], k, scratch)
        add_edge(graph, source, target, mode, scratch.gaps[k, 1], uneven)
        a, b = graph.states[target], graph.states[source]
        back, weight = -1, retraced
        if min(graph.tags[node, ANCHOR], graph.tags[other, ANCHOR]) < 0:  # Either way may be used.
            back, weight = steer(ground, grip, a, b, retraced, True, scratch.pieces)
        if back < 0:
            back, weight = REVERSE - mode, min(retraced, 10.0 * scratch.gaps[k, 1])
        add_edge(graph, target, source, back, weight, uneven)


@kernel
def add_end(ground: Ground, grip: Grip, graph: Graph, state: Floats) -> int:
    """Add a start or a goal as a guard, linked to every near node that it sees."""
    scratch = _scratch(END_NEIGHBOURS)
    count = _nearest(graph, state, 4.0 * SIGHT, scratch)
    _look_round(ground, grip, graph, state, -1, count, False, False, scratch)
    node = add_node(graph, state, GUARD, -1)
    _join(ground, grip, graph, node, count, scratch)
    return node


@inner
def _first_gap(graph: Graph, start: int, last_anchor: int) -> tuple[int, int]:
    """The node of the start's component that is farthest along, and the next node's anchor."""
    tags, home = graph.tags, component(graph.tags, start)
    frontier, beyond = start, last_anchor
    for node in range(graph.counts[NODES]):
        if tags[node, ANCHOR] > tags[frontier, ANCHOR] and component(tags, node) == home:
            frontier = node
    for node in range(graph.counts[NODES]):
        if tags[frontier, ANCHOR] < tags[node, ANCHOR] < beyond:
            beyond = tags[node, ANCHOR]
    return frontier, beyond


@kernel
def grow(
    ground: Ground,
    grip: Grip,
    graph: Graph,
    sampler: Sampler,
    visibility: bool,
    start: int,
    goal: int,
    samples: int,
) -> bool:
    """Draw up to `samples` states, and say whether `start` and `goal` are joined.

    A `goal` of -1 is the learning phase. STALLED counts the samples since the roadmap last got
    farther along the anchors or, when they have no order, since it last gained a node.
    """
    scratch, state, rng = _scratch(NEIGHBOURS), np.empty(STATE), sampler.rng
    counts, tags, anchors = graph.counts, graph.tags, len(sampler.anchors)
    frontier, beyond = _first_gap(graph, start, anchors - 1)
    for _ in range(samples):
        if goal >= 0 and component(tags, start) == component(tags, goal):
            return True
        if counts[NODES] == len(tags) or counts[EDGES] + 2 * NEIGHBOURS > len(graph.edges):
            break
        counts[STALLED] += 1
        doubt, sight, anchor = min(counts[STALLED] / PATIENCE, 1.0) ** 2, SIGHT, -1
        if sampler.ordered:
            window = min(FIRST_WINDOW + 0.1 * counts[STALLED], WIDEST_WINDOW) * uniform(rng)
            at = between(rng, tags[frontier, ANCHOR] - window, beyond + window + 1.0)
            anchor = min(max(int(at), 0), anchors - 1)
            askew = min(max(counts[STALLED] / STUBBORN - 1.0, 0.0), 1.0)
            like = graph.states[frontier if uniform(rng) < 0.5 else counts[NODES] - 1]
            free = draw_near(ground, grip, rng, sampler.anchors[anchor], doubt, askew, like, state)
        elif anchors:
            spot = sampler.anchors[int(uniform(rng) * anchors)]
            free = draw_near(ground, grip, rng, spot, 0.3 * doubt, 0.3, graph.states[start], state)
        else:
            free = draw_anywhere(ground, grip, rng, state)
        if not free:
            continue
        if visibility and goal >= 0 and counts[STALLED] > STUBBORN and uniform(rng) < 0.5:
            # Short sight makes more guards, without which a tight passage is seldom bridged.
            sight = SHORT_SIGHT * math.exp(1.5 * uniform(rng))
        count = _nearest(graph, state, sight, scratch)
        links = _look_round(
            ground, grip, graph, state, anchor, count, visibility, goal < 0, scratch
        )
        if visibility and links == 1:
            continue
        node = add_node(graph, state, CONNECTOR if links else GUARD, anchor)
        _join(ground, grip, graph, node, count, scratch)
        reached = tags[frontier, ANCHOR]
        frontier, beyond = _first_gap(graph, start, anchors - 1)
        if tags[frontier, ANCHOR] > reached + 1 or not sampler.ordered:
            counts[STALLED] = 0
    counts[FRONTIER] = frontier
    return goal >= 0 and component(tags, start) == component(tags, goal)
