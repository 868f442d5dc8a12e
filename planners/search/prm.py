"""The learning and query phases of the probabilistic roadmaps.

A query first tries the learned roadmap as it is. Where there is none, or it does not join the two
ends, the query goes on learning, along the guide, until they are joined. Where it sticks, it takes
turns with a search that is made for tight places.
"""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from scipy.spatial import KDTree

from planners._kernels import graph as graphs
from planners._kernels.draws import seeded
from planners._kernels.graph import ANCHOR, EDGES, FRONTIER, NODES, STALLED, Graph
from planners._kernels.growth import END_NEIGHBOURS, add_end, grow
from planners._kernels.sampling import Sampler
from planners._kernels.steering import HEADING, HOLD, SLIDE, STATE
from planners.clock import Clock
from planners.search.bulk import guide_for_load
from planners.search.explored import DeadEnd
from planners.search.gates import gate_states
from planners.search.graphs import explored_in, graph_of, is_full, lightest, with_ends
from planners.search.guide import spread
from planners.search.path import Path
from planners.search.roadmap import MAX_NODES, Roadmap, key_of
from planners.search.system import System
from planners.settings import SAMPLERS
from worlds.arrays import Floats
from worlds.wording import coordinates

if TYPE_CHECKING:
    from planners.search.plugged.sampling import Feeder

BATCH = 25  # samples between two looks at the clock
LEARNED = 600  # samples in a row that add nothing, after which a visibility roadmap is complete
NODES_PER_ANCHOR = 0.08  # for a plain roadmap: four to the square metre
UNIFORM_NODES = 4000  # for a plain roadmap that samples uniformly
STUCK = 2000  # samples without headway, after which the guide looks for another way
STUCK_RADIUS, STUCK_PRICE = 0.7, 4.0  # m; the first price of a metre where the search stuck
BESIDE_GUIDE = 0.6  # m within which a node counts as on the guide


def learn(system: System, start: Floats, rng: np.random.Generator, clock: Clock) -> Roadmap:
    """A roadmap of all that can be reached from `start`, or as much as there is time for."""
    settings, graph = system.task.settings, graph_of(system, None)
    visibility = settings.planner == "visibility-prm"
    anchors = (
        spread(system, start, rng, clock) if settings.sampler == "guided" else np.empty((0, 4))
    )
    sampler = Sampler(anchors, False, seeded(rng))
    enough = MAX_NODES if visibility else NODES_PER_ANCHOR * len(anchors) or UNIFORM_NODES
    first = add_end(system.ground, system.grip, graph, start)
    feeder = _feeder(system, start, start, rng, clock)
    while graph.counts[STALLED] < LEARNED and graph.counts[NODES] < enough:
        if clock.expired or is_full(graph):
            break
        clock.say(f"learning the roadmap: {graph.counts[NODES]} nodes")
        if feeder is None:
            grow(system.ground, system.grip, graph, sampler, visibility, first, -1, BATCH)
        elif feeder.grow(graph, visibility, first, -1, BATCH) or feeder.end:
            break
    nodes, edges = graph.counts[NODES], graph.counts[EDGES]
    return Roadmap(
        graph.states[:nodes].copy(),
        graph.tags[:nodes, graphs.ROLE].copy(),
        graph.edges[:edges, :3].copy(),
        key_of(system),
    )


def query(
    system: System,
    start: Floats,
    goal: Floats,
    roadmap: Roadmap | None,
    rng: np.random.Generator,
    clock: Clock,
    most_samples: float = math.inf,
) -> Path:
    """The lightest path in the roadmap. Raises NotFound if there is no way, or no more time or
    samples to look for one."""
    settings, guiding, system = system.task.settings, system, system.unfussy()
    visibility, guided = settings.planner == "visibility-prm", settings.sampler == "guided"
    graph, ends = with_ends(system, roadmap, start, goal)
    sampler = Sampler(np.empty((0, 4)), False, seeded(rng))
    feeder = _feeder(system, start, goal, rng, clock)
    stuck_at: list[Floats] = []
    joined = graphs.shortest(graph, *ends, graphs.WEIGHT, np.inf) < np.inf
    while not joined:
        if is_full(graph):
            graph, ends = with_ends(system, None, start, goal)
            graph.counts[STALLED] = STUCK
        if guided and (not sampler.ordered or graph.counts[STALLED] >= STUCK):
            if sampler.ordered:
                clock.stuck()
                if stuck_at:  # The first time, the guide may know of a roomier way.
                    bout = len(stuck_at) - 1
                    if path := _squeezed(system, graph, ends, sampler.anchors, bout, rng, clock):
                        return path
                stuck_at.append(_ahead(graph, sampler))
                again = sum(np.linalg.norm(at[:3] - stuck_at[-1][:3]) < 1.0 for at in stuck_at)
                guiding = guiding.with_mark(stuck_at[-1], STUCK_RADIUS, STUCK_PRICE * again**2)
            try:
                guiding, anchors = guide_for_load(guiding, start, goal, clock)
            except TimeoutError:
                raise _dead_end(system, graph, sampler, ends) from None
            if sampler.ordered:
                _line_up(system, graph, anchors)
            sampler = Sampler(anchors, True, sampler.rng)
            _place_on_guide(graph, anchors, ends)
        if feeder is None:
            joined = grow(system.ground, system.grip, graph, sampler, visibility, *ends, BATCH)
        elif not (joined := feeder.grow(graph, visibility, *ends, BATCH)) and feeder.end:
            raise DeadEnd(feeder.end, _dead_end(system, graph, sampler, ends).explored)
        most_samples -= BATCH
        clock.spend(BATCH)
        if not joined and (clock.expired or most_samples <= 0):
            raise _dead_end(system, graph, sampler, ends)
        clock.say(f"Stage I: searching, {graph.counts[NODES]} nodes")
    return lightest(graph, *ends)


def _feeder(
    system: System, start: Floats, goal: Floats, rng: np.random.Generator, clock: Clock
) -> "Feeder | None":
    """What grows the roadmap from a plug-in's samples, if one is chosen."""
    if system.task.settings.sampler in SAMPLERS:
        return None
    from planners.search.plugged.sampling import Feeder

    return Feeder(system, start, goal, rng, clock)


def _squeezed(
    system: System,
    graph: Graph,
    ends: tuple[int, int],
    anchors: Floats,
    bout: int,
    rng: np.random.Generator,
    clock: Clock,
) -> Path | None:
    """A path on which trees bridge the roadmap's gap, if they do in this bout."""
    from planners.search.squeezing import squeeze

    parts = explored_in(graph).components
    members = [np.r_[end, np.setdiff1d(np.flatnonzero(parts == parts[end]), end)] for end in ends]
    joined = graph.states[members[0]], graph.states[members[1]]
    passage = squeeze(system, joined, anchors, bout, rng, clock)
    if passage is None:
        return None
    # A root of -1 is another heading of the end itself, to which nothing leads.
    first, last = (nodes[max(root, 0)] for nodes, root in zip(members, passage.roots, strict=True))
    head, tail = lightest(graph, ends[0], first), lightest(graph, last, ends[1])
    return Path(
        np.vstack([head.states[:-1], passage.states, tail.states[1:]]),
        np.r_[head.modes, np.full(len(passage.states) - 1, SLIDE), tail.modes],
        explored=head.explored,
        squeezed=True,
        shaved=passage.shaved,
    )


def _line_up(system: System, graph: Graph, anchors: Floats) -> None:
    for state in gate_states(system, anchors, graph.states[: graph.counts[NODES]]):
        if not is_full(graph, END_NEIGHBOURS):
            add_end(system.ground, system.grip, graph, state)


def _place_on_guide(graph: Graph, anchors: Floats, ends: tuple[int, int]) -> None:
    count = graph.counts[NODES]
    if count > 2:
        gaps, nearest = KDTree(anchors[:, :3]).query(graph.states[:count, :3])
        graph.tags[:count, ANCHOR] = np.where(gaps < BESIDE_GUIDE, nearest, -1)
    graph.tags[ends, ANCHOR] = 0, len(anchors) - 1
    graph.counts[STALLED], graph.counts[FRONTIER] = 0, ends[0]


def _ahead(graph: Graph, sampler: Sampler) -> Floats:
    """The anchor just past the farthest that the start's component has come."""
    reached = graph.tags[graph.counts[FRONTIER], ANCHOR]
    return sampler.anchors[min(max(reached, 0) + 3, len(sampler.anchors) - 1)]


def _dead_end(system: System, graph: Graph, sampler: Sampler, ends: tuple[int, int]) -> DeadEnd:
    goal = graph.states[ends[1]]
    explored = explored_in(graph).short_of(goal, ends[0])
    if sampler.ordered:  # Then the farthest along the guide counts as the nearest.
        explored = replace(explored, nearest=explored.states[[graph.counts[FRONTIER]], :3])
    return DeadEnd(_out_of_time(system, graph, sampler, goal), explored)


def _out_of_time(system: System, graph: Graph, sampler: Sampler, goal: Floats) -> str:
    reason = f"the time ran out in Stage I, with {graph.counts[NODES]} nodes in the roadmap"
    if not sampler.ordered:
        return reason
    reached = graph.states[graph.counts[FRONTIER]]
    reason += f"; it reached {coordinates(reached[:3])}"
    reason += f", {np.linalg.norm(goal[:3] - reached[:3]):.2f} m from the goal"
    for anchor in sampler.anchors[max(graph.tags[graph.counts[FRONTIER], ANCHOR], 0) :][:20]:
        state = np.empty((1, STATE))
        state[0, : HEADING + 1], state[0, HOLD:] = anchor, system.grip.neutral
        if contact := system.first_free(state)[1]:
            return f"{reason}, beyond which {contact}"
    return reason
