"""A mesh's walkable surface as a field of several storeys, with node s + 1 for span s."""

import numpy as np

from planners._kernels.survey import Ground, crowding, follow, level_of
from planners.routes._kernels.field import CLOSED, FLOOR, STAIRS, Field
from worlds._kernels.compile import leaf
from worlds._kernels.room import CROUCHED, is_stepped

PLUS_X, MINUS_X, PLUS_Y, MINUS_Y = 5, 3, 7, 1  # columns of `links`


@leaf
def survey_spans(ground: Ground, field: Field, first: int, last: int) -> None:
    """Fill in the nodes of a range of spans, with their links along the axes."""
    surface, room = ground.surface, ground.room
    for span in range(first, last):
        node = span + 1
        if crowding(ground, span) == np.inf:
            continue
        i, j = divmod(surface.column[span], surface.ny)
        field.cell[node], field.height[node] = j * field.width + i, level_of(ground, span)
        field.links[node, 4] = node
        kind = STAIRS if is_stepped(room, span) else FLOOR
        field.kind[node] = kind if room.spans[span, CROUCHED] >= room.radius else CLOSED
        for di, dj in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            near = follow(ground, i, j, surface.height[span], i + di, j + dj)
            field.links[node, 4 + 3 * dj + di] = near + 1


@leaf
def link_diagonals(field: Field) -> None:
    """Drop the links that are not returned, and add each diagonal that both ways round agree on."""
    links = field.links
    for node in range(1, len(links)):
        for k in (PLUS_X, MINUS_X, PLUS_Y, MINUS_Y):
            if links[links[node, k], 8 - k] != node:
                links[node, k] = 0
    for node in range(1, len(links)):
        for x in (PLUS_X, MINUS_X):
            for y in (PLUS_Y, MINUS_Y):
                if links[links[node, x], y] == links[links[node, y], x]:
                    links[node, x + y - 4] = links[links[node, x], y]
