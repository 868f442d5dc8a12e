"""Continuous interpolation weights among scattered points of a plane."""

import numpy as np
from scipy.spatial import Delaunay

from worlds.arrays import Floats

COLLINEAR = 1e-6  # the points' width over their length, below which they are a line


class Plane:
    """Distinct points (C×2), joined into Delaunay triangles or, if they are collinear, a chain."""

    def __init__(self, points: Floats) -> None:
        self.points = points
        _, spread, axes = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
        if len(points) > 2 and spread[1] > COLLINEAR * spread[0]:
            self._mesh = Delaunay(points)
            self._edges = self._mesh.convex_hull
        else:
            self._mesh = None
            order = np.argsort(points @ axes[0])
            self._edges = np.column_stack([order, np.append(order[1:], order[-1])])

    def weights(self, wanted: Floats) -> Floats:
        """F×C barycentric weights of F×2 points, or of the hull's nearest point to each."""
        weights = np.zeros((len(wanted), len(self.points)))
        outside = np.arange(len(wanted))
        if self._mesh is not None:
            triangles = self._mesh.find_simplex(wanted)
            inside, outside = np.flatnonzero(triangles >= 0), np.flatnonzero(triangles < 0)
            transform = self._mesh.transform[triangles[inside]]
            two = np.matvec(transform[:, :2], wanted[inside] - transform[:, 2])
            three = np.column_stack([two, 1 - two.sum(axis=1)]).clip(0.0, 1.0)
            weights[inside[:, None], self._mesh.simplices[triangles[inside]]] = three
        edges, along = self._nearest_edges(wanted[outside])
        weights[outside, edges[:, 0]] = 1 - along
        weights[outside, edges[:, 1]] += along
        return weights

    def _nearest_edges(self, wanted: Floats) -> tuple[np.ndarray, Floats]:
        """The ends (F×2) of each point's nearest edge, and how far along it the point is."""
        start, end = self.points[self._edges.T] @ [1, 1j]
        offset, edge = (wanted @ [1, 1j])[:, None] - start, end - start
        along = ((offset * edge.conj()).real / np.maximum(np.abs(edge) ** 2, 1e-300)).clip(0, 1)
        nearest = np.abs(offset - along * edge).argmin(axis=1)
        return self._edges[nearest], along[np.arange(len(wanted)), nearest]
