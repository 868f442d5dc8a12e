"""Graphs of numbered nodes, through scipy, which is loaded only when one is asked about."""

import numpy as np

from worlds.arrays import Ints


def components(count: int, links: Ints) -> Ints:
    """A label for each of `count` nodes, shared by those that the links (L×2) join."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    graph = coo_array((np.ones(len(links), np.bool_), links.T), shape=(count, count))
    return connected_components(graph, directed=False)[1].astype(np.int64)


def way_back(before: Ints, node: int) -> list[int]:
    """From a node to the source of a search, by the predecessors that scipy's searches give."""
    nodes = [node]
    while before[nodes[-1]] >= 0:
        nodes.append(int(before[nodes[-1]]))
    return nodes
