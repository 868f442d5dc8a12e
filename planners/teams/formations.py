"""How two people stand to a load: which way round it is, who faces it, and where the hands are.

The chord joins the point between one carrier's grasps to that between the other's. Its frame has
its origin at person 0's end, x along it, and y level.
"""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mannequin._kernels.holding import Grip
from mannequin.body import Mannequin
from mannequin.grasps import Grasps, turned
from mannequin.grip import grasp_centre
from mannequin.load import UNTURNED, Load
from planners.teams.grasping import grasps_on, ways_round
from planners.teams.reach import LEVEL, Reach, Tilts, grip_on, holds_at, reach_of, screened
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.frames import rotation_of, transform_of

ABOUT = np.diag([-1.0, -1.0, 1.0])  # half a turn about z
FACE_TO_FACE, IN_FILE = 0.53, 0.8  # of the stature between two carriers, so that no feet meet
SHORT_OF_APART = 0.04  # m, which the spare distance of a hold makes up
TALLEST_BEHIND = 0.4  # m: a taller load, held behind by its upper edge, meets the calves


class Carrier(NamedTuple):
    """One of the two. They face the load, unless it is `behind` them. The grip is in a frame that
    is `R_chord_grip` from the chord's, and points the way that they look."""

    person: Mannequin
    behind: bool
    grip: Grip
    reach: Reach
    R_chord_grip: Floats

    @property
    def facing(self) -> float:
        """1 if they look along the chord, and -1 if against it."""
        return float(self.R_chord_grip[0, 0])


@dataclass(frozen=True, eq=False)
class Formation:
    """`span` is the chord's length, and `pitches` the least and the greatest angle at which it may
    rise. `centre` is the load's centre of mass, in the chord's frame."""

    carriers: tuple[Carrier, Carrier]
    T_chord_load: Floats
    span: float
    pitches: tuple[float, float]
    centre: Floats

    @property
    def in_file(self) -> bool:
        """Whether both face the same way, with the load behind the first."""
        return any(carrier.behind for carrier in self.carriers)

    @cached_property
    def boxes(self) -> Floats:
        """Centres and half sizes (B×6): one round everything, then the load's cover, cut at the
        middle, and the four hands."""
        near, far = (carrier.grip.boxes[1:].copy() for carrier in self.carriers)
        near[:, :3] = near[:, :3] @ self.carriers[0].R_chord_grip.T
        far[:, :3] = far[:, :3] @ self.carriers[1].R_chord_grip.T + (self.span, 0.0, 0.0)
        parts = np.vstack([near, far[-2:]])
        low, high = parts[:, :3] - parts[:, 3:], parts[:, :3] + parts[:, 3:]
        whole = np.array([low.min(axis=0), high.max(axis=0)])
        cut = np.array([whole[:, 0].mean(), np.inf, np.inf])
        halves = [(low, np.minimum(high, cut)), (np.maximum(low, cut * (1, -1, -1)), high)]
        corners = np.concatenate([whole[None], *(np.stack(half, axis=1) for half in halves)])
        corners = corners[corners[:, 1, 0] > corners[:, 0, 0]]
        return np.hstack([corners.mean(axis=1), np.ptp(corners, axis=1) / 2])


def formations(people: tuple[Mannequin, ...], load: Load, leading: Tilts) -> Iterator[Formation]:
    """Those that both can hold, the most natural first. The way asks the tilts `leading` of two
    whose partner leads."""
    steepest = max(-leading[0], leading[1])
    tilts = {1: leading, 0: as_seen(leading, 1), None: (-steepest, steepest)}
    for way, R_carried_load in enumerate(_ways_round(load, False)):
        tall = np.ptp(load.vertices @ R_carried_load[2]) > TALLEST_BEHIND
        for behind in (None,) if way or tall else (1, 0, None):
            if found := _formation(people, load, tilts[behind], way, behind):
                yield found


_ways_round = functools.lru_cache(maxsize=4)(ways_round)


@functools.lru_cache(maxsize=32)
def _formation(
    people: tuple[Mannequin, ...],
    load: Load,
    tilts: Tilts,
    way: int,
    behind: int | None,
) -> Formation | None:
    """With the load `behind` one of them, who leads; or face to face."""
    R_carried_load, pairs = _ways_round(load, False)[way], {}
    for n in (1, 0) if behind == 1 else (0, 1):
        R_end_load = (ABOUT if n else np.eye(3)) @ R_carried_load
        given = load.grasps if load.pinned and n == 0 else None
        pairs[n] = _ranked(people[n], load, R_end_load, given, behind == n, as_seen(tilts, n))
        if not pairs[n]:
            return None
    # People of different sizes may need different grasps, to both stand on level ground.
    for both in itertools.product(pairs[0], pairs[1]):
        found = formation_of(people, load, R_carried_load, both, behind, tilts)
        if found and _spans_level_ground(found):
            return found
    return None


def _spans_level_ground(formation: Formation) -> bool:
    pitch, (first, second) = np.linspace(*formation.pitches, 17), formation.carriers
    near = first.reach.band_at(pitch) + formation.span * np.sin(pitch)[:, None]
    far = second.reach.band_at(-pitch)
    return bool(((near[:, 0] <= far[:, 2]) & (far[:, 0] <= near[:, 2])).any())


def formation_of(
    people: Sequence[Mannequin],
    load: Load,
    R_carried_load: Floats,
    pairs: Sequence[Grasps],
    behind: int | None,
    tilts: Tilts,
    stand_offs: Sequence[float] | Floats = (0.0, 0.0),
) -> Formation | None:
    """With given grasps, in the load's own frame, and each carrier at least a stand-off from the
    load's end. None if the arms cannot."""
    apart = (FACE_TO_FACE if behind is None else IN_FILE) * max(p.stature for p in people)
    ends = np.sort(load.vertices @ R_carried_load[0])[[0, -1]]
    near, far = (grasp_centre(replace(load, grasps=pairs[n])) for n in range(2))
    x, y, z = R_carried_load @ (far - near)
    span, level = math.hypot(x, y, z), math.atan2(z, math.hypot(x, y))
    R_chord_load = rotation_of((0.0, -level, math.atan2(y, x))).T @ R_carried_load
    centre = R_chord_load @ (load._centre - near)
    carriers = []
    for n, share in enumerate((1.0 - centre[0] / span, centre[0] / span)):
        R_chord_grip = ABOUT if (n == 1) != (behind == n) else np.eye(3)
        end = seen_by(load, R_chord_grip @ R_chord_load, pairs[n], float(np.clip(share, 0.0, 1.0)))
        grip = grip_on(people[n], end, behind == n, tilts != LEVEL)
        grip = screened(people[n], grip, behind == n, as_seen(tilts, n))[1]
        inset = abs(R_carried_load[0] @ (near, far)[n] - ends[n]) * (stand_offs[n] > 0.0)
        nearest = max((apart - span) / 2, stand_offs[n] + inset) - SHORT_OF_APART
        reach = reach_of(people[n], grip, behind == n, nearest)
        if reach is None:
            return None
        height = reach.band_at(np.zeros(()))[1]
        hold = holds_at(np.zeros(()), height, reach.ahead(np.zeros(()), height), behind == n)
        grip = grip._replace(neutral=hold, low=hold, high=hold)
        carriers.append(Carrier(people[n], behind == n, grip, reach, R_chord_grip))
    first, second = (carrier.reach.pitches for carrier in carriers)
    pitches = max(first[0], -second[-1]), min(first[-1], -second[0])
    if not pitches[0] <= level <= pitches[1]:
        return None
    T_chord_load = transform_of(R_chord_load, -R_chord_load @ near)
    pitches = (level, level) if load.level else pitches
    return Formation((carriers[0], carriers[1]), T_chord_load, span, pitches, centre)


def _ranked(
    person: Mannequin,
    load: Load,
    R_end_load: Floats,
    given: Grasps | None,
    behind: bool,
    tilts: Tilts,
) -> list[Grasps]:
    """Those that serve on the end at which x is least after a turn, the best first, in the load's
    own frame."""
    if given:
        return [] if behind else [given]
    triangles = (load.vertices @ R_end_load.T)[load.faces]
    pairs = [
        turned(found[::-1] if behind else found, R_end_load.T)
        for found in grasps_on(triangles, load.size is not None, person, behind)
    ]
    worths = [worth_of(person, load, R_end_load, pair, behind, tilts) for pair in pairs]
    return [pairs[k] for k in np.argsort(worths)[::-1] if worths[k] > 0.0]


def worth_of(
    person: Mannequin, load: Load, R_end_load: Floats, grasps: Grasps, behind: bool, tilts: Tilts
) -> float:
    """How well some grasps serve in a carry; 0 if they do not."""
    end = seen_by(load, ABOUT @ R_end_load if behind else R_end_load, grasps, 0.5)
    try:
        return screened(person, grip_on(person, end, behind, tilts != LEVEL), behind, tilts)[0]
    except InputError:
        return 0.0


def as_seen(tilts: Tilts, n: int) -> Tilts:
    """The chord's tilts, as those by which the load rises away from person n."""
    return (-tilts[1], -tilts[0]) if n else tilts


def seen_by(load: Load, R: Floats, grasps: Grasps, share: float) -> Load:
    """The load as one carrier knows it: turned, with their grasps and their share of its mass."""
    vertices, mass = load.vertices @ R.T, share * load.mass
    return replace(load, vertices=vertices, grasps=turned(grasps, R), mass=mass, turn=UNTURNED)
