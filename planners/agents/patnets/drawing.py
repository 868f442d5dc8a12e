"""A diagram as SVG, in the colour of the text around it."""

import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Sequence
from html import escape
from itertools import pairwise

from planners.agents.patnets.arcs import END, Arc
from planners.agents.patnets.layout import Node, lay_out

FONT, LINE, LETTER = 12.0, 15.0, 7.3  # px: a monospaced font's size, line and advance
WRAP, MAX_LINES = 20, 8  # letters in a line, and lines in a label
PADDING, LOOP, MARK, ARROW = 8.0, 24.0, 7.0, 7.0  # px
STROKE = 'fill="none" stroke="currentColor"'


def svg_of(title: str, states: Sequence[str], arcs: Sequence[Arc], monitors: Sequence[str]) -> str:
    start = Node(MARK, MARK, 2 * MARK)
    ends = (end for arc in arcs for end in arc[:2])
    loops: dict[str, list[str]] = {name: [] for name in (*states, *ends)}
    for arc in arcs:
        if arc.source == arc.target:
            loops[arc.source] += _lines(arc.label) or [""]
    arcs = [arc for arc in arcs if arc.source != arc.target]
    ports = Counter(end for arc in arcs for end in arc[:2])
    boxes = {name: _box(name, lines, ports[name]) for name, lines in loops.items()}
    labels = [_lines(arc.label) for arc in arcs]
    links = [
        (boxes[arc.source], Node(0.0, _width(lines) + 5.0, LINE * len(lines)), boxes[arc.target])
        for arc, lines in zip(arcs, labels, strict=True)
    ]
    entry = [(start, Node(), boxes[name]) for name in states[:1]]
    paths = lay_out([start, *boxes.values()], entry + links)

    parts = [f'<circle cx="{start.x:.1f}" cy="{start.y:.1f}" r="{MARK:g}"/>']
    parts += [_state(name, box, loops[name]) for name, box in boxes.items()]
    parts += map(_arrow, paths)
    parts += [
        _text(lines, at.x + 5.0, at.y) for (_, at, _), lines in zip(links, labels, strict=True)
    ]
    nodes = [start, *boxes.values(), *(node for path in paths for node in path)]
    left = min(node.x - node.left for node in nodes)
    right = max(node.x + node.right for node in nodes)
    bottom = max(node.y + node.height / 2 for node in nodes)
    for label in monitors:
        lines = _lines(f"monitor: {label}")
        width, height = _width(lines) + 2 * PADDING, LINE * len(lines) + PADDING
        top = bottom + PADDING * 1.5
        parts.append(
            f'<rect x="{left:.1f}" y="{top:.1f}" width="{width:.1f}" height="{height:.1f}" '
            f'{STROKE} stroke-dasharray="4 3"/>{_text(lines, left + PADDING, top + height / 2)}'
        )
        right, bottom = max(right, left + width), top + height
    width, height = right - left + 2 * PADDING, bottom + 2 * PADDING
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="{left - PADDING:.0f} {-PADDING:.0f} {width:.0f} {height:.0f}" role="img" '
        f'fill="currentColor" font-family="monospace" font-size="{FONT:g}">'
        f"<title>{_escaped(title)}</title>{''.join(parts)}</svg>"
    )


def _escaped(text: str) -> str:
    return escape(re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", text))  # XML has no control characters


def _lines(text: str) -> list[str]:
    clauses = re.split(r"(?<=,) ", text) if len(text) > WRAP else [text]
    lines = [line for clause in clauses for line in textwrap.wrap(clause, WRAP)]
    return lines if len(lines) <= MAX_LINES else [*lines[: MAX_LINES - 1], "…"]


def _width(lines: Sequence[str]) -> float:
    letters = (sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in line) for line in lines)
    return LETTER * max(letters, default=0)


def _box(name: str, loop: Sequence[str], ports: int) -> Node:
    if name == END:
        return Node(MARK + 3.0, MARK + 3.0, 2 * MARK + 6.0)
    lines = _lines(name)
    half = max(_width(lines), 5 * LETTER, 2 * ARROW * ports) / 2 + PADDING
    beside = LOOP + _width(loop) + 5.0 if loop else 0.0
    return Node(half, half + beside, LINE * max(len(lines) + 1, len(loop)))


def _text(lines: Sequence[str], x: float, y: float, anchor: str = "start") -> str:
    first = y - LINE * (len(lines) - 1) / 2 + FONT / 3
    return "".join(
        f'<text x="{x:.1f}" y="{first + n * LINE:.1f}" text-anchor="{anchor}">'
        f"{_escaped(line)}</text>"
        for n, line in enumerate(lines)
    )


def _state(name: str, box: Node, loop: Sequence[str]) -> str:
    if name == END:
        at = f'cx="{box.x:.1f}" cy="{box.y:.1f}"'
        return f'<circle {at} r="{box.left:g}" {STROKE}/><circle {at} r="{MARK - 1:g}"/>'
    drawn = (
        f'<g data-state="{_escaped(name)}"><rect x="{box.x - box.left:.1f}" '
        f'y="{box.y - box.height / 2:.1f}" width="{2 * box.left:.1f}" height="{box.height:.1f}" '
        f'rx="9" {STROKE} stroke-width="1.5"/>{_text(_lines(name), box.x, box.y, "middle")}</g>'
    )
    if not loop:
        return drawn
    x, y = box.x + box.left, box.y
    return (
        f'{drawn}<path d="M{x:.1f} {y - 7:.1f}h12a7 7 0 0 1 0 14h-6" {STROKE}/>'
        f'<path d="M{x:.1f} {y + 7:.1f}l{ARROW:g} -3.5v7z"/>{_text(loop, x + LOOP, y)}'
    )


def _port(box: Node, towards: Node) -> float:
    """Arcs share the side of a state evenly, in the order of where they go."""
    side = sorted(box.below if towards.row > box.row else box.above, key=lambda node: node.x)
    room = max(2 * (box.left - PADDING), 0.0)
    return box.x + room * ((side.index(towards) + 0.5) / len(side) - 0.5)


def _arrow(path: Sequence[Node]) -> str:
    """Straight through each row, and an S between one row and the next."""
    down = 1.0 if path[-1].row > path[0].row else -1.0
    xs = [_port(path[0], path[1]), *(node.x for node in path[1:-1]), _port(path[-1], path[-2])]
    tip = path[-1].y - down * path[-1].height / 2
    steps = []
    for (x0, a), (x1, b) in pairwise(zip(xs, path, strict=True)):
        y0 = a.y + down * a.height / 2
        y1 = b.y - down * (b.height / 2 + ARROW * (b is path[-1]))
        middle = (y0 + y1) / 2
        steps.append(
            f"{x0:.1f} {y0:.1f}C{x0:.1f} {middle:.1f} {x1:.1f} {middle:.1f} {x1:.1f} {y1:.1f}"
        )
    return (
        f'<path d="M{"L".join(steps)}" {STROKE}/>'
        f'<path d="M{xs[-1]:.1f} {tip:.1f}l-3.5 {-down * ARROW:g}h7z"/>'
    )
