"""Stage II for two carriers: each walks their own track, with their hands on one load."""

from dataclasses import replace
from typing import cast

import numpy as np

from mannequin.body import frames_to_transforms, upright
from mannequin.gait.course import LEAD_IN, LEAD_OUT, Burden, Course, Walk
from mannequin.motion import Motion
from mannequin.skeleton import CHEST, FIRST_DOF, LUMBAR
from planners._kernels.steering import HOLD
from planners.clock import Clock
from planners.jobs.joining import trimmed
from planners.search.posing import posed
from planners.search.system import System
from planners.stages.animation import Animation
from planners.stages.drafts import Draft
from planners.stages.trajectory import Trajectory
from planners.stages.walking import Setback, power_along
from planners.teams.chain import Z, carrier_rows, closed, shares_of
from planners.teams.formations import Carrier, Formation
from planners.teams.mending import Stride, mended
from planners.teams.reach import lean_for
from planners.teams.team import Team
from planners.teams.timing import Passage
from planners.trace import Trace
from worlds.arrays import Floats
from worlds.lines import line_length
from worlds.series import interpolated

LEANS = 5  # masses for which the lean is worked out; between them it is interpolated
TWISTED_AT = 0.7  # of the trunk's twist, that is still to come where the spine leans


def walked(
    team: Team, passage: Passage, mass: float, rng: np.random.Generator, clock: Clock
) -> Draft | Setback:
    """The motion of both with a load of `mass`, which the verifier has yet to see."""
    formation, states = team.formation, passage.states.copy()
    with clock.stage("animation", "Stage II: walking"):
        borne = mass * shares_of(formation, closed(formation, states).pitch).clip(0.0, 1.0)
        walks = [_walk(team, passage, n, borne[:, n]) for n in range(2)]
        states[..., Z] = np.column_stack([walk.ground for walk in walks])
    systems = [
        replace(s, grip=c.grip) for s, c in zip(team.systems, formation.carriers, strict=True)
    ]
    with clock.stage("repair", "Stage III: residual collisions"):
        outcome = mended(
            Stride(formation, tuple(systems), passage, tuple(walks), states), rng, clock
        )
    if isinstance(outcome, Setback):
        return outcome
    chain, animations, repairs = outcome
    power = np.add(*(_power_of(systems[n], passage, n, animations[n], borne[:, n]) for n in (0, 1)))
    contact = np.stack([animation.contact for animation in animations], axis=1)
    motion = Motion(
        animations[0].time,
        np.stack([animation.frames.q for animation in animations], axis=1),
        np.stack([animation.frames.capsules for animation in animations], axis=1),
        contact,
        frames_to_transforms(chain.frames) @ formation.T_chord_load,
        hand_contact=np.ones_like(contact),
        load_resting=np.zeros(len(contact), bool),
    )
    places, room = passage.states[:, 0, :3], team.systems[0].ground.room
    cylinders = np.column_stack([places, places[:, Z] + room.crouched, 0 * power + room.radius])
    length = line_length(places)
    draft = Draft(motion, length, Trace(cylinders=cylinders, power=power), tuple(repairs))
    return trimmed(draft, head=True, tail=False)


def standing(formation: Formation, state: Floats) -> tuple[Floats, Floats]:
    """The poses (2×53) of both at a state, with straight legs, and `T_world_load`."""
    chain, poses = closed(formation, state[None]), []
    for n, carrier in enumerate(formation.carriers):
        heading = chain.yaw + np.arccos(carrier.facing)
        q = upright(carrier.person, state[n, :3], heading[0])[None]
        rows = carrier_rows(formation, n, state[None], np.tile(heading, (1, 2)), chain)
        poses.append(posed(carrier.grip, q, rows)[0].q[0])
    return np.array(poses), frames_to_transforms(chain.frames[0]) @ formation.T_chord_load


def _walk(team: Team, passage: Passage, n: int, borne: Floats) -> Walk:
    """The gait places its feet on stairs for someone who faces the way that they go. So whoever
    backs up or down them is given their course in reverse, and the walk is played backward."""
    carrier, system = team.formation.carriers[n], team.systems[n]
    track = np.column_stack([passage.states[:, n, :3], passage.headings[:, n]])
    lean = _leans(carrier, borne, passage.twists[:, n])
    forward = (np.gradient(track[:, :2] @ (1.0, 1j)) * np.exp(-1j * track[:, 3])).real
    frames, rest = np.arange(len(track)), round((LEAD_OUT - LEAD_IN) * passage.rate)
    frames = frames[::-1] if forward[passage.stairs[:, n]].sum() < 0.0 else frames
    rows, back = frames[rest:], (frames - rest).clip(0)
    burden = Burden(float(borne.mean()), lean[rows])
    crouch = passage.crouch[rows, n]
    course = Course(system.task.world, carrier.person, track[rows], passage.rate, crouch, burden)
    walk = system.task.gait.walk(course)
    return Walk(walk.q[back], walk.contact[back], walk.ground[back], walk.unsound)


def _leans(carrier: Carrier, borne: Floats, twists: Floats) -> Floats:
    """The lean (F×53) against the kilograms in each frame, turned away from the load."""
    masses = np.linspace(borne.min(), borne.max() + 1e-9, LEANS)
    table = np.array([lean_for(carrier.person, mass, carrier.behind) for mass in masses])
    lean = interpolated(borne, masses, table)
    lean[:, :2] = lean[:, :1] * np.column_stack([np.cos(twists), np.sin(twists)])
    flexion, turned = FIRST_DOF[LUMBAR : CHEST + 1], TWISTED_AT * twists[:, None]
    lean[:, flexion + 1] = -lean[:, flexion] * np.sin(turned)
    lean[:, flexion] *= np.cos(turned)
    return lean


def _power_of(
    system: System, passage: Passage, n: int, animation: Animation, borne: Floats
) -> Floats:
    """Person n's watts, under the kilograms of each frame. Their system knows of no load, so its
    reach is given as how much farther out and higher than at ease they hold it."""
    hold, rows = animation.frames.carrier[:, HOLD:], np.zeros_like(animation.frames.carrier)
    at_ease = system.grip.neutral
    rows[:, :3] = passage.states[:, n, :3]
    rows[:, HOLD] = (np.hypot(hold[:, 0], hold[:, 1]) - abs(at_ease[0])).clip(0.0)
    rows[:, HOLD + Z] = (hold[:, Z] - at_ease[Z]).clip(0.0)
    # The energy models take arrays, so the mass may differ from frame to frame.
    laden = replace(system, walker=replace(system.walker, load_mass=cast(float, borne)))
    return power_along(
        laden, Trajectory(rows, passage.crouch[:, n], passage.rate, passage.stairs[:, n])
    )
