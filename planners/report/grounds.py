"""Where a crowd was, for a page: the world, its storeys, venues and doors, and the use of it."""

import numpy as np

from planners.crowds.crowd import Crowd
from planners.crowds.result import Usage
from planners.crowds.stretches import STOREY
from planners.crowds.venues import Venue
from planners.report.packing import Document
from planners.report.scenery import Where, ground_point, scenery_of
from planners.tasks import Place
from worlds.arrays import Floats
from worlds.terrain import Terrain
from worlds.world import World

MAX_SQUARES = 400_000  # of the usage; of more, the busiest
MAX_VENUES = 300
LEVEL = 0.25  # m, within which squares are at one height
FLAT = 0.05  # m, within which they are on one floor
LEAST_SHARE = 0.02  # of the squares, which a storey has and a landing has not
ALONG = np.linspace(-0.5, 0.5, 8, endpoint=False)  # the points of a side, which follow a terrain


def origin_of(crowd: Crowd) -> Floats:
    start = crowd.people[0].start
    place = Place(crowd.venue[start].position) if isinstance(start, str) else start
    return np.round(ground_point(crowd.world, place))


def grounds_of(crowd: Crowd, usage: Usage, duration: float, origin: Floats) -> Document:
    """`duration` is the time over which the mean density is taken."""
    world, venues = crowd.world, crowd.venues[:MAX_VENUES]
    outlines = [_outline(world, venue) for venue in venues]
    focus = np.vstack([usage.centres, *outlines, origin_of(crowd)])
    scenery, area = scenery_of(world, focus, origin), usage.cell**2
    kept = np.sort(np.argsort(-usage.seconds)[:MAX_SQUARES])
    storeys = storeys_of(usage) if isinstance(world, World) else []
    notes = [
        scenery["note"],
        len(kept) < len(usage.seconds) and f"The {MAX_SQUARES:,} busiest squares are coloured.",
        len(venues) < len(crowd.venues) and f"The first {MAX_VENUES} places are marked.",
    ]
    return {
        "scenery": scenery,
        "focus": np.array([focus.min(axis=0), focus.max(axis=0)]) - origin,
        "storeys": [level - origin[2] for level in storeys],
        "venues": [
            {"name": venue.name, "kind": venue.kind, "outline": outline - origin}
            for venue, outline in zip(venues, outlines, strict=True)
        ],
        "doors": [
            {
                "name": door.name,
                "span": np.array([ground_point(world, Place(end)) for end in door.span]) - origin,
            }
            for door in crowd.doors
        ],
        "usage": {
            "cell": usage.cell,
            "centres": usage.centres[kept] - origin,
            "mean": usage.seconds[kept] / (area * (duration or 1.0)),
            "peak": usage.peak[kept],
            "energy": usage.joules[kept] / (1000 * area),
        },
        "notes": [note for note in notes if note],
    }


def storeys_of(usage: Usage) -> list[float]:
    """The heights that many squares share, rising; or none on a slope, where few are at those
    heights and no square is over another."""
    heights = usage.centres[:, 2]
    levels: list[float] = []
    while len(heights):
        bins, counts = np.unique(np.round(heights / LEVEL), return_counts=True)
        if len(levels) > 1 and counts.max() < LEAST_SHARE * len(usage.centres):
            break
        levels.append(float(np.median(heights[np.round(heights / LEVEL) == bins[counts.argmax()]])))
        heights = heights[np.abs(heights - levels[-1]) > STOREY + LEVEL]
    stacked = len(np.unique(usage.centres[:, :2], axis=0)) < len(usage.centres)
    level = sum(np.count_nonzero(np.abs(usage.centres[:, 2] - z) < FLAT) for z in levels)
    return sorted(levels) if len(levels) > 1 and (stacked or 2 * level > len(usage.centres)) else []


def _outline(world: Where, venue: Venue) -> Floats:
    """Points round its rectangle, of which the first is not repeated."""
    sides = [(0.5 + 1j * ALONG) * 1j**quarter for quarter in range(4)]
    (depth, width), square = venue.size, np.concatenate(sides)
    edge = (depth * square.real + 1j * width * square.imag) * np.exp(1j * np.radians(venue.heading))
    middle = ground_point(world, Place(venue.position))
    points = middle + np.column_stack([edge.real, edge.imag, np.zeros(len(edge))])
    if isinstance(world, Terrain):
        heights = world.heights_at(world.to_cells(points[:, :2]))
        points[:, 2] = np.where(np.isfinite(heights), heights, middle[2])
    return points
