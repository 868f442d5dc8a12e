"""Two carriers in a world: the ground under them, and the room round them and their load."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mannequin.skeleton import FOREARM, HEAD
from planners.results import Contact
from planners.search.posing import in_holds
from planners.search.system import System
from planners.teams._kernels.pairs import (
    BOTTOM,
    CEILING,
    FOOTING,
    GRADE,
    LEVEL,
    SIDES,
    footings,
    load_gaps,
    upright_gaps,
)
from planners.teams.chain import AWAY, HEIGHT, Chain, Z, closed, heights_for, sinking
from planners.teams.formations import Formation
from worlds.arrays import Floats, Ints

# A body is five upright cylinders: the right flank and elbow, the left ones, and the back. So it is
# wider than it is deep, and in a door each side has its own gap.
CYLINDERS, SWAY = 5, 0.03  # and m by which a walk moves the elbows and the back
ROUNDNESS = 0.68  # of the half width, which is the larger ones' radius
LOAD_GAPS, GAPS = 2 * SIDES, 2 * SIDES + 2 * CYLINDERS
ROOMY = 0.2  # m of gap, beyond which nothing is looked for
MISFIT = 0.02  # m by which the arms may be asked to pass their reach, in a rough path
LIFTS = (1.0, -1.0, -2.0)  # as in `heights_for`; the last bends the knees too
RIGHT, LEFT = 2, 3  # among the sides of the load


class Room(NamedTuple):
    """The signed `gaps` (N×22) on the six sides of each half of the load, and then round each
    body; the `faces` that make them, or -1; and the load's `pairs`, as in `load_gaps`."""

    gaps: Floats
    faces: Ints
    pairs: Ints


@dataclass(frozen=True, eq=False)
class Team:
    """A formation, and each carrier's own system, which knows nothing of the load."""

    formation: Formation
    systems: tuple[System, System]

    def with_mark(self, at: Floats, radius: float, price: float) -> Team:
        first, second = (system.with_mark(at, radius, price) for system in self.systems)
        return replace(self, systems=(first, second))

    def slower(self) -> Team:
        return replace(self, systems=(self.systems[0].slower(), self.systems[1].slower()))

    def footing(self, n: int, origins: Floats, places: Floats) -> Floats:
        """The rows of `footings` for carrier n, who goes from N origins to N places."""
        rows = np.empty((len(places), FOOTING))
        origins, places = np.array(origins[:, :3], order="C"), np.array(places[:, :2], order="C")
        footings(self.systems[n].ground, origins, places, rows)
        return rows

    def settled(self, origins: Floats, states: Floats) -> Floats:
        """Put N states on the ground that is reached from others; gives their footing (N×2)."""
        footing = np.stack([self.footing(n, origins[:, n], states[:, n]) for n in range(2)], axis=1)
        states[..., Z] = footing[..., LEVEL]
        return footing

    def spaced(self, origins: Floats, states: Floats, share: Floats | float) -> Floats:
        """As `settled`, with the easiest heights and the carriers at the right distance. Person 0
        makes a `share` of the move that this takes."""
        moves = np.stack(np.broadcast_arrays(share, np.subtract(share, 1.0)), axis=-1)[..., None]
        for last in (False, False, True):
            footing = self.settled(origins, states)
            states[..., HEIGHT] = heights_for(self.formation, states)
            chain = closed(self.formation, states)
            if last or np.abs(chain.stretch).max(initial=0.0) < 0.01:
                break
            along = np.column_stack([np.cos(chain.yaw), np.sin(chain.yaw)])
            states[..., :2] += moves * (chain.stretch[:, None] * along)[:, None]
        return footing

    def room(
        self, states: Floats, chain: Chain, footing: Floats, reach: float, least: float = 0.0
    ) -> Room:
        """Gaps up to `reach`, with no box of the load thinner than twice `least`."""
        index, boxes = self.systems[0].ground.obstacles, self.formation.boxes.copy()
        boxes[:, 4:] = np.maximum(boxes[:, 4:], least)
        gaps = np.full((len(states), LOAD_GAPS), reach)
        pairs = np.full((len(states), LOAD_GAPS, 2), -1)
        load_gaps(index, boxes, chain.frames, reach, gaps, pairs)
        faces = np.where(pairs[..., 1] >= 0, index.faces[pairs[..., 1]], -1)
        round_bodies, met = self.body_gaps(states, chain.yaw, footing, reach)
        return Room(np.hstack([gaps, round_bodies]), np.hstack([faces, met]), pairs)

    def lifted_clear(
        self,
        states: Floats,
        footing: Floats,
        wanted: float,
        tried_lifts: Sequence[float],
        least: float = 0.0,
    ) -> tuple[Room, Floats]:
        """Raise or lower the load, in place, in those states in which that alone gives it the gap
        that is `wanted`. Gives the room, and the lifts as in `heights_for`."""
        room = self.room(states, closed(self.formation, states), footing, ROOMY, least)
        lifts = np.zeros(len(states))
        for lift in tried_lifts:
            cramped = room.gaps < wanted
            rows = np.flatnonzero(cramped.any(axis=1) & ~cramped[:, LOAD_GAPS:].any(axis=1))
            if not len(rows):
                break
            tried = states[rows]
            tried[..., HEIGHT] = heights_for(self.formation, tried, max(lift, -1.0))
            if lift < -1.0:
                grades = np.hypot(*footing[rows, :, GRADE : GRADE + 2].T).T
                tried[..., HEIGHT] -= sinking(self.formation, grades).min(axis=1, keepdims=True)
            found = self.room(tried, closed(self.formation, tried), footing[rows], ROOMY, least)
            free = found.gaps.min(axis=1) >= wanted
            states[rows[free]], lifts[rows[free]] = tried[free], lift
            for old, new in zip(room, found, strict=True):
                old[rows[free]] = new[free]
        return room, lifts

    def body_gaps(
        self, states: Floats, yaw: Floats, footing: Floats, reach: float
    ) -> tuple[Floats, Ints]:
        """The last ten columns of a room's gaps and faces."""
        offsets, radii = self._bodies
        axes = (states[..., :2] @ (1.0, 1j))[..., None] + np.exp(1j * yaw)[:, None, None] * offsets
        columns = axes.real, axes.imag, footing[..., BOTTOM, None], footing[..., CEILING, None]
        lines = np.stack(np.broadcast_arrays(*columns), axis=-1).reshape(-1, 4)
        gaps, faces = np.empty(len(lines)), np.empty(len(lines), np.int64)
        upright_gaps(self.systems[0].ground.obstacles, lines, radii.max() + reach, gaps, faces)
        gaps = np.minimum(gaps.reshape(-1, radii.size) - radii.ravel(), reach)
        return gaps, np.where(gaps < reach, faces.reshape(gaps.shape), -1)

    @cached_property
    def _bodies(self) -> tuple[np.ndarray, Floats]:
        """The cylinders' axes, as complex offsets in the chord's frame, and their radii (2×5)."""
        offsets, radii = [], []
        for carrier, system, away in zip(self.formation.carriers, self.systems, AWAY, strict=True):
            half, grip = system.ground.room.radius, carrier.grip
            capsules = in_holds(grip, grip.neutral[None]).capsules[0]
            trunk, (x, y, *_, arm) = capsules[: HEAD + 1], capsules[FOREARM[0]]
            back = max((trunk[:, 6] - trunk[:, 0]).max() + SWAY, ROUNDNESS * half)
            aside, radius = (1.0 - ROUNDNESS) * half, ROUNDNESS * half
            elbow = carrier.facing * x + 1j * y
            back = away * (radius - (half if carrier.behind else back))
            offsets.append([-1j * aside, elbow.conjugate(), 1j * aside, elbow, back])
            arm += SWAY + system.task.gait.sway
            radii.append([radius, arm, radius, arm, radius])
        return np.array(offsets), np.array(radii)

    def blame(self, room: Room, row: int) -> Contact:
        """What has the least room in a state, and the part that it meets."""
        slot = int(room.gaps[row].argmin())
        face, world = room.faces[row, slot], self.systems[0].task.world
        part = world.part_name(face) if face >= 0 else ""
        return Contact("load" if slot < LOAD_GAPS else "body", part)
