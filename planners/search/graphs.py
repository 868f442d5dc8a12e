"""A roadmap as the arrays that the kernels grow and search, and what is read back from them."""

import numpy as np

from planners._kernels import graph as graphs
from planners._kernels.edges import weigh_all
from planners._kernels.graph import EDGES, NODES, Graph
from planners._kernels.growth import END_NEIGHBOURS, NEIGHBOURS, add_end
from planners._kernels.steering import STATE
from planners.search.explored import Explored
from planners.search.path import Path
from planners.search.roadmap import MAX_EDGES, MAX_NODES, Roadmap, key_of
from planners.search.system import System
from worlds.arrays import Floats
from worlds.errors import InputError


def graph_of(system: System, roadmap: Roadmap | None) -> Graph:
    """Arrays for the largest graph; the memory that stays unused is never touched."""
    nodes, edges = MAX_NODES + 2, MAX_EDGES + 4 * END_NEIGHBOURS
    graph = Graph(
        states=np.empty((nodes, STATE)),
        tags=np.empty((nodes, 5), np.int64),
        edges=np.empty((edges, 4), np.int64),
        weights=np.empty((edges, 3)),
        counts=np.zeros(4, np.int64),
        distance=np.empty(nodes),
        heap=np.empty((edges + 2, 2)),
    )
    if roadmap is not None:
        if roadmap.key != key_of(system):
            raise InputError(
                "the roadmap was learned for another world, person or load; learn it again"
            )
        # Weights belong to the task's cost, and not to the roadmap.
        weights = np.empty((roadmap.edge_count, 2))
        weigh_all(system.ground, system.grip.neutral, roadmap.states, roadmap.edges, weights)
        usable = np.isfinite(weights[:, 0]).reshape(-1, 2).all(axis=1).repeat(2)
        graphs.fill(graph, roadmap.states, roadmap.roles, roadmap.edges[usable], weights[usable])
    return graph


def with_ends(
    system: System, roadmap: Roadmap | None, start: Floats, goal: Floats
) -> tuple[Graph, tuple[int, int]]:
    graph = graph_of(system, roadmap)
    source = add_end(system.ground, system.grip, graph, start)
    return graph, (source, add_end(system.ground, system.grip, graph, goal))


def is_full(graph: Graph, links: int = NEIGHBOURS) -> bool:
    return bool(graph.counts[NODES] >= MAX_NODES or graph.counts[EDGES] + 2 * links > MAX_EDGES)


def explored_in(graph: Graph) -> Explored:
    nodes, edges = graph.counts[NODES], graph.counts[EDGES]
    return Explored(graph.states[:nodes].copy(), graph.edges[:edges:2, :3].copy())


def lightest(graph: Graph, source: int, target: int) -> Path:
    graphs.shortest(graph, source, target, graphs.WEIGHT, np.inf)
    nodes, modes = [target], []
    while nodes[-1] != source:
        edge = graph.edges[graph.tags[nodes[-1], graphs.VIA]]
        nodes.append(edge[graphs.SOURCE])
        modes.append(edge[graphs.MODE])
    steering = np.array(modes[::-1], dtype=np.int64)
    return Path(graph.states[nodes[::-1]], steering, explored=explored_in(graph))
