"""A directed graph in flat arrays, with its components and its shortest paths."""

from typing import NamedTuple

import numpy as np

from planners._kernels.heap import pop, push
from planners._kernels.steering import copy_state
from worlds._kernels.compile import inner, leaf
from worlds.arrays import Floats, Ints

GUARD, CONNECTOR = 0, 1
ROLE, ROOT, NEWEST_EDGE, ANCHOR, VIA = range(5)  # a node's row in `tags`
SOURCE, TARGET, MODE, OLDER_EDGE = range(4)  # an edge's row
WEIGHT, LENGTH, TOIL = range(3)  # the measures of an edge
UP_OR_DOWN = 8.0  # the toil of a metre of height: about its energy, in metres on the level
NODES, EDGES, STALLED, FRONTIER = range(4)  # in `counts`


class Graph(NamedTuple):
    """Arrays with room to grow. Every edge has a twin the other way, of its own mode and weight,
    so two nodes of one component can always reach each other."""

    states: Floats  # N×10
    tags: Ints  # N×5
    edges: Ints  # E×4
    weights: Floats  # E×3
    counts: Ints  # 4
    distance: Floats  # N, scratch
    heap: Floats  # (E + 2)×2, scratch


@inner
def component(tags: Ints, node: int) -> int:
    while tags[node, ROOT] != node:
        tags[node, ROOT] = tags[tags[node, ROOT], ROOT]
        node = tags[node, ROOT]
    return node


@inner
def add_node(graph: Graph, state: Floats, role: int, anchor: int) -> int:
    node = graph.counts[NODES]
    copy_state(state, graph.states[node])
    graph.tags[node, ROLE], graph.tags[node, ROOT] = role, node
    graph.tags[node, NEWEST_EDGE], graph.tags[node, ANCHOR] = -1, anchor
    graph.counts[NODES] += 1
    return node


@inner
def add_edge(
    graph: Graph, source: int, target: int, mode: int, weight: float, uneven: float
) -> None:
    edge = graph.counts[EDGES]
    row, a, b = graph.edges[edge], graph.states[source], graph.states[target]
    row[SOURCE], row[TARGET], row[MODE] = source, target, mode
    row[OLDER_EDGE], graph.tags[source, NEWEST_EDGE] = graph.tags[source, NEWEST_EDGE], edge
    graph.weights[edge, WEIGHT] = weight
    graph.weights[edge, LENGTH] = np.hypot(b[0] - a[0], b[1] - a[1])
    graph.weights[edge, TOIL] = graph.weights[edge, LENGTH] + UP_OR_DOWN * uneven
    graph.tags[component(graph.tags, source), ROOT] = component(graph.tags, target)
    graph.counts[EDGES] += 1


@leaf
def fill(graph: Graph, states: Floats, roles: Ints, edges: Ints, weights: Floats) -> None:
    """Add stored nodes and edges to an empty graph. `weights` is as `weigh_all` gives it."""
    for n in range(len(states)):
        add_node(graph, states[n], roles[n], -1)
    for n in range(len(edges)):
        add_edge(
            graph, edges[n, SOURCE], edges[n, TARGET], edges[n, MODE], weights[n, 0], weights[n, 1]
        )


@leaf
def shortest(graph: Graph, source: int, target: int, measure: int, limit: float) -> float:
    """Dijkstra by one of the measures, giving up at `limit`. VIA gets the edge into each node."""
    for node in range(graph.counts[NODES]):
        graph.distance[node] = limit
    graph.distance[source], graph.tags[source, VIA] = 0.0, -1
    size = push(graph.heap, 0, 0.0, source)
    while size:
        reached, node = graph.heap[0, 0], int(graph.heap[0, 1])
        size = pop(graph.heap, size)
        if node == target:
            return reached
        edge = graph.tags[node, NEWEST_EDGE] if reached == graph.distance[node] else -1
        while edge >= 0:
            near, total = graph.edges[edge, TARGET], reached + graph.weights[edge, measure]
            if total < graph.distance[near]:
                graph.distance[near], graph.tags[near, VIA] = total, edge
                size = push(graph.heap, size, total, near)
            edge = graph.edges[edge, OLDER_EDGE]
    return np.inf
