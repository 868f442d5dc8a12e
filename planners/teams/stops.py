"""The places that two carriers must reach, as the states in which they can stand there."""

import math
from typing import NamedTuple

import numpy as np

from mannequin.gait.stages import can_stand
from planners.handling.refusals import Unhandled
from planners.results import Blocked
from planners.search.system import System
from planners.tasks import Place
from planners.teams._kernels.pairs import PRICE
from planners.teams.chain import AWAY, HEIGHT, closed
from planners.teams.placings import Placing
from planners.teams.team import LIFTS, MISFIT, Team
from worlds.arrays import Floats
from worlds.frames import unit
from worlds.solids import enclosing_part

MAX_TWIST = math.radians(30.0)  # between a carrier's feet and the load, which the trunk takes up
FREE_YAWS = np.radians(np.arange(0.0, 360.0, 3.0))
TWISTS = MAX_TWIST * np.linspace(-1.0, 1.0, 21)
SLACKS = (0.0, 0.04, -0.04, 0.08, -0.08, 0.12)  # m, tried in turn: a foot must find its tread
PACE = 0.15  # m
TWISTED = 2.0  # m of walking that a radian of twist at a stop is worth
ASKEW, IN_LINE = 0.5, 0.85  # m for arriving across the way; the cosine from which one is along it
STANDING_GAP, OVER_THE_REST = 0.008, 0.03  # m round the load and the bodies; wanted after a lift
ON_STAIRS, ASLANT = 0.3, 0.3  # a grade from which one stands within this many radians of its line


class Spot(NamedTuple):
    """Where person 0 is to be: a place of the task, under its name, the ground there (3), and the
    heading in radians with which someone alone would arrive."""

    name: str
    place: Place
    at: Floats
    arriving: float = 0.0


class Stop(NamedTuple):
    """K free `states`, the `prices` of taking them, and the `headings` (K×2) of the carriers in
    each. It is `aimed` if person 0's was given, and `either_way` if either may arrive first."""

    states: Floats
    prices: Floats
    headings: Floats
    aimed: bool
    either_way: bool = False

    def only(self, state: Floats) -> "Stop":
        """The same stop, with none but the one of its states that is nearest to a given one."""
        row = [np.abs(self.states - state).max(axis=(1, 2)).argmin()]
        return Stop(self.states[row], self.prices[row], self.headings[row], self.aimed)


def stop_at(team: Team, spot: Spot) -> Stop:
    """With the partner wherever they fit; on firm footing, but at a waypoint. Raises Blocked."""
    refusals = []
    for slack in SLACKS:
        try:
            return _stop_at(team, spot, slack)
        except Blocked as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _stop_at(team: Team, spot: Spot, slack: float) -> Stop:
    """With the partner `slack` metres farther off than is easiest."""
    first, second = team.formation.carriers
    given, turned = spot.place.heading, math.acos(first.facing)
    yaws = FREE_YAWS if given is None else math.radians(given) - turned + TWISTS
    twists = np.zeros_like(yaws) if given is None else TWISTS
    states, origins = np.zeros((len(yaws), 2, 4)), np.tile(spot.at, (len(yaws), 2, 1))
    apart = team.formation.span + abs(first.grip.neutral[0]) + abs(second.grip.neutral[0])
    states[..., :3] = origins
    away = np.column_stack([np.cos(yaws), np.sin(yaws)])
    paces = math.ceil(apart / PACE)
    for _ in range(paces):  # The partner walks there, and so goes up any stairs and not under them.
        origins = states.copy()
        states[:, 1, :2] += apart / paces * away
        team.settled(origins, states)
    origins = states.copy()
    states[:, 0, :3] = origins[:, 0, :3] = spot.at
    team.spaced(origins, states, 0.0)
    states[:, 1, :2] += slack * away
    footing = team.settled(origins, states)
    headings = np.column_stack([yaws + turned - twists, yaws + math.acos(second.facing)])
    room, lifts = team.lifted_clear(states, footing, STANDING_GAP, LIFTS[:2])
    free = room.gaps.min(axis=1) >= STANDING_GAP
    grounded = np.isfinite(footing[:, 1, PRICE])
    held = np.abs(closed(team.formation, states).sag) <= MISFIT
    works = free & grounded & held
    for n in range(2 if spot.name in ("start", "goal") else 0):
        works[works] = _firm(team.systems[n], states[works, n], headings[works, n])
    world, plain = team.systems[0].task.world, int(np.abs(twists).argmin())
    if works.any() and (solid := enclosing_part(world, _middle(states[works][0, 1]))):
        raise Blocked(spot.name, spot.place, f"the partner would be inside the solid {solid!r}")
    if works.any():
        prices = TWISTED * np.abs(twists) + np.abs(lifts)
        along = np.cos(yaws - spot.arriving)
        prices += ASKEW * (1.0 - along**2) * (given is None and spot.name != "start")
        either = along[works].max() > IN_LINE and along[works].min() < -IN_LINE
        return Stop(states[works], prices[works], headings[works], given is not None, bool(either))
    plain = int((room.gaps.min(axis=1) + grounded).argmax()) if given is None else plain
    contact = None if free[plain] else team.blame(room, plain)
    if contact is not None:
        why = str(contact)
    elif not held[plain]:
        why = "the two would stand at heights too different for the load's tilt"
    else:
        why = f"the partner has no firm ground {apart:.2f} m away"
    hint = "whichever way they turn" if given is None else "try another heading, or none"
    why = f"with a partner at the load's far end, {why}; {hint}"
    raise Blocked(spot.name, spot.place, why, contact, "partner")


def stop_over(team: Team, placing: Placing) -> Stop:
    """With the load held over its rest. Raises Unhandled."""
    formation = team.formation
    T_world_chord = placing.T_world_load @ np.linalg.inv(formation.T_chord_load)
    middle, chord = T_world_chord[:2] @ (formation.span / 2, 0, 0, 1), unit(T_world_chord[:2, 0])
    origins = np.pad(placing.grounds, ((0, 0), (0, 1)))[None]
    states = origins.copy()
    states[0, :, :2] = middle - AWAY[:, None] * chord * formation.span
    footing = team.spaced(origins, states, 0.5)
    for _ in range(2):
        room, _ = team.lifted_clear(states, footing, OVER_THE_REST, LIFTS[:1])
        chain = closed(formation, states)
        centre = chain.frames[0, :2] + chain.frames[0, 3:5] * formation.span / 2
        states[0, :, :2] += middle - centre + AWAY[:, None] * chord * chain.stretch / 2
        footing = team.settled(origins, states)
    headings = chain.yaw[:, None] + (0.0, math.pi)
    if room.gaps.min() < STANDING_GAP:
        raise Unhandled(placing.rest, f"with the load held over it, {team.blame(room, 0)}")
    for n, system in enumerate(team.systems):
        if np.isinf(footing[0, n, PRICE]) or not _firm(system, states[:, n], headings[:, n])[0]:
            raise Unhandled(placing.rest, f"carrier {n + 1} has no firm ground at their end of it")
    return Stop(states, np.zeros(1), headings, True)


def _middle(carrier: Floats) -> Floats:
    return carrier[:3] + np.array([0.0, 0.0, carrier[HEIGHT]])


def _firm(system: System, places: Floats, headings: Floats) -> np.ndarray:
    """Whether both feet have sound footholds, and on stairs face up or down them."""
    firm = can_stand(system.task.world, system.task.mannequin, np.c_[places[:, :3], headings])
    for k in np.flatnonzero(firm):
        fall = system.fall_line(places[k, :3])
        if fall is not None and abs(fall) > ON_STAIRS:
            firm[k] = abs(math.sin(headings[k] - np.angle(fall))) < ASLANT
    return firm
