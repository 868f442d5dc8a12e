"""Where the nodes of a graph go: in rows, with few crossings (after Sugiyama's method).

States are on the even rows. An arc has a node of its own on each row that it passes, and the
middle one is as large as its label, so that no label covers anything.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean

GAP_ACROSS, GAP_DOWN = 18.0, 24.0  # px
FALL = 0.3  # px down for each px across, so that arcs which fan out stay apart
SWEEPS = 6


@dataclass(eq=False)
class Node:
    """It reaches `left` and `right` from `x`, where its arcs meet it. `y` is its middle."""

    left: float = 0.0
    right: float = 0.0
    height: float = 0.0
    row: int = 0
    x: float = 0.0
    y: float = 0.0
    above: list[Node] = field(default_factory=list)
    below: list[Node] = field(default_factory=list)


def lay_out(nodes: Sequence[Node], arcs: Sequence[tuple[Node, Node, Node]]) -> list[list[Node]]:
    """Place `nodes`, of which the first is on top, and `arcs`: a source, a label and another node.
    Gives the nodes that each arc passes, from its source to its target."""
    _rank(nodes, [(source, target) for source, _, target in arcs])
    paths = []
    for source, label, target in arcs:
        upper, lower = sorted((source, target), key=lambda node: node.row)
        label.row = (upper.row + lower.row - 1) // 2 | 1
        between = range(upper.row + 1, lower.row)
        path = [upper, *(label if row == label.row else Node(row=row) for row in between), lower]
        for a, b in pairwise(path):
            a.below.append(b)
            b.above.append(a)
        paths.append(path if upper is source else path[::-1])
    rows: list[list[Node]] = [[] for _ in range(max(node.row for node in nodes) + 1)]
    # Short arcs first, so that long ones run round the outside.
    for node in dict.fromkeys([*nodes, *(n for path in sorted(paths, key=len) for n in path)]):
        rows[node.row].append(node)
    _place(rows)
    return paths


def _rank(nodes: Sequence[Node], arcs: Sequence[tuple[Node, Node]]) -> None:
    """Every arc but those that close a loop points down."""
    targets: dict[Node, list[Node]] = {node: [] for node in nodes}
    for source, target in arcs:
        targets[source].append(target)
    seen: set[Node] = set()
    order: list[Node] = []
    for root in nodes:
        finished, stack = [], [] if root in seen else [root]
        while stack:
            seen.add(stack[-1])
            if (fresh := next((n for n in targets[stack[-1]] if n not in seen), None)) is None:
                finished.append(stack.pop())
            else:
                stack.append(fresh)
        # What only a monitor reaches goes just under the start mark, and above what it leads to.
        order[1:1] = finished[::-1]
    place = {node: n for n, node in enumerate(order)}
    for node in order[1:]:
        node.row = 2
    for upper, lower in sorted(sorted((place[a], place[b])) for a, b in arcs):
        order[lower].row = max(order[lower].row, order[upper].row + 2)


def _place(rows: list[list[Node]]) -> None:
    for row in rows:
        _pack(row, [0.0] * len(row))
    for sweep in range(3 * SWEEPS):
        for row in rows[:: -1 if sweep % 2 else 1]:
            wanted = {}
            for node in row:
                pulling = node.below if sweep % 2 else node.above
                pulling = pulling if sweep < SWEEPS else node.above + node.below
                wanted[node] = fmean([other.x for other in pulling] or [node.x])
            if sweep < SWEEPS:
                row.sort(key=wanted.__getitem__)
            _pack(row, [wanted[node] for node in row])
    top = 0.0
    for row in rows:
        height = max((node.height for node in row), default=0.0)
        for node in row:
            node.y, node.height = top + height / 2, node.height or height
        across = max((abs(a.x - b.x) for a in row for b in a.below), default=0.0)
        top += height + max(GAP_DOWN, FALL * across)


def _pack(row: Sequence[Node], wanted: Sequence[float]) -> None:
    """The nearest places to those wanted that keep the order and the gaps: nodes that would overlap
    move as one block."""
    offsets = [0.0]
    for a, b in pairwise(row):
        offsets.append(offsets[-1] + a.right + GAP_ACROSS + b.left)
    blocks: list[tuple[float, int]] = []
    for x, offset in zip(wanted, offsets, strict=False):
        total, count = x - offset, 1
        while blocks and blocks[-1][0] / blocks[-1][1] > total / count:
            more, others = blocks.pop()
            total, count = total + more, count + others
        blocks.append((total, count))
    shifts = (total / count for total, count in blocks for _ in range(count))
    for node, shift, offset in zip(row, shifts, offsets, strict=False):
        node.x = shift + offset
