"""The index: a bounding-volume hierarchy whose nodes have many children, all tested at once.

A child is another node or a single triangle. Its box is kept in float32, measured from an origin
among the triangles and grown by more than any rounding, so it only ever rules a triangle out
rightly. The exact tests use the triangles themselves, in float64.
"""

from typing import NamedTuple

import numpy as np

from worlds.arrays import Floats, Ints

WIDTH = 16  # children of a node
ROUNDING = 2.0**-19  # of a length: 32 times the error of one float32 operation
DEPTH = 64  # levels at most: runs below half of that are simply halved

# A node is six rows of WIDTH float32, the centres and half sizes of its children's boxes, and then
# these int32. Its first lanes are the nodes from FIRST_NODE on, and the others are triangles, whose
# rows are FIRST_ROW plus the lane. NODES and TRIANGLES have a bit for each such lane. The root also
# holds the ORIGIN, in whole metres.
FIRST_NODE, FIRST_ROW, NODES, TRIANGLES, ORIGIN = range(6 * WIDTH, 6 * WIDTH + 5)
NODE_SIZE = 7 * WIDTH


class Index(NamedTuple):
    """`nodes` is N×NODE_SIZE, as int32. `triangles` (T×9) are in the nodes' order, and `faces` (T)
    gives the number that each has in the mesh. Unless it is 0, `checker` is the address of a C
    function that answers the queries instead."""

    nodes: np.ndarray
    triangles: Floats
    faces: Ints
    checker: int = 0
