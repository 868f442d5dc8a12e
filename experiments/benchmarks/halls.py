"""A square hall with a person to each square metre, for our crowds and for JuPedSim's.

Each person walks to one of four exits, chosen at random, so streams cross everywhere. JuPedSim
searches its mesh for everyone at every step, so the hall comes with pillars and without.
"""

import math
import time
from typing import NamedTuple

import numpy as np
import shapely

from experiments.crowds.plans import Plan, rectangle
from planners import Place
from planners.crowds import Crowd, Person, Venue, Visit
from planners.crowds.minds import Minds
from planners.crowds.stretches import Stretch
from planners.crowds.throng import Throng
from planners.crowds.times import BEAT, STEP, STEPS
from worlds.arrays import Floats, Ints

PILLAR = 0.4  # m from its centre to a side
EXIT = 0.6  # m, the same
SPACING = 0.95  # m between people, which leaves room for the pillars and the walls
JITTER = 0.2  # m
LEAD_IN = 2  # beats that are not timed, in which people enter and find their ways


class Hall(NamedTuple):
    plan: Plan
    exits: Floats  # 4×2
    starts: Floats  # N×2
    goals: Ints  # N


class Work(NamedTuple):
    agent_steps: int
    seconds: float
    metres: float  # how much nearer their exits people came, in the mean

    @property
    def rate(self) -> float:
        return self.agent_steps / self.seconds


def _square(x: float, y: float, half: float):
    return rectangle((x - half, x + half), (y - half, y + half))


def hall(people: int, pillars: bool, seed: int = 0) -> Hall:
    rng, side = np.random.default_rng(seed), round(math.sqrt(people)) + 1
    rows = side * np.arange(1, 5) / 5 if pillars else []
    plan = Plan((0, side), (0, side), [_square(x, y, PILLAR) for x in rows for y in rows])
    line = np.arange(SPACING / 2, side, SPACING)
    spots = np.stack(np.meshgrid(line, line), axis=-1).reshape(-1, 2)
    spots += rng.uniform(-JITTER, JITTER, spots.shape)
    spots = spots[shapely.contains_xy(plan.floor.buffer(-0.3), *spots.T)]
    exits = side / 2 + (side / 2 - 1) * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
    return Hall(plan, exits, rng.choice(spots, people, replace=False), rng.integers(4, size=people))


def crowd_in(hall: Hall, seconds: float, laps: int = 0) -> Crowd:
    """People leave at their exit or, with `laps`, go on to the next one so many times."""
    kind, width = ("area", 8.0) if laps else ("entrance", 2 * EXIT)
    middle = hall.exits.mean(axis=0)
    venues = [
        Venue(f"exit {n}", at + (middle - at) * 0.3 * bool(laps), kind, width, width)
        for n, at in enumerate(hall.exits)
    ]
    people = [
        Person(f"person {n}", Place(at), [Visit(f"exit {(goal + k) % 4}") for k in range(laps + 1)])
        for n, (at, goal) in enumerate(zip(hall.starts, hall.goals, strict=True))
    ]
    return Crowd(hall.plan.world, people, venues, time_limit=seconds)


def agent_steps(stretch: Stretch) -> int:
    return int(np.isfinite(stretch.poses[1:, :, 0]).sum())


def _gain(hall: Hall, who: Ints, positions: Floats) -> float:
    before, after = (
        np.linalg.norm(at - hall.exits[hall.goals[who]], axis=1)
        for at in (hall.starts[who], positions)
    )
    return float((before - after).mean())


def ours(hall: Hall, seconds: float, threads: int | None) -> Work:
    """Decisions and walking, with energy and congestion, but nothing watching."""
    crowd = crowd_in(hall, seconds + LEAD_IN * BEAT)
    walking, thinking = np.random.default_rng(0).spawn(2)
    steps, spent = [], []
    with Throng(crowd, walking, threads) as throng:
        minds = Minds(crowd, throng, thinking)
        for _ in range(LEAD_IN + round(seconds / BEAT)):
            began = time.perf_counter()
            minds.think()
            stretch = throng.step()
            spent.append(time.perf_counter() - began)
            steps.append(agent_steps(stretch))
        who = np.flatnonzero(throng.present)
        gain = _gain(hall, who, throng.position[who, :2])
    return Work(sum(steps[LEAD_IN:]), sum(spent[LEAD_IN:]), gain)


def jupedsim(hall: Hall, seconds: float, model: str) -> Work:
    """With the model's own defaults, and no writer."""
    import jupedsim as peer

    simulation = peer.Simulation(model=getattr(peer, model)(), geometry=hall.plan.floor, dt=STEP)
    stages = [simulation.add_exit_stage(list(_square(*at, EXIT))) for at in hall.exits]
    journeys = [simulation.add_journey(peer.JourneyDescription([stage])) for stage in stages]
    agent = getattr(peer, f"{model}AgentParameters")
    ids = [
        simulation.add_agent(agent(position=tuple(at), journey_id=journeys[n], stage_id=stages[n]))
        for at, n in zip(hall.starts, hall.goals, strict=True)
    ]
    simulation.iterate(LEAD_IN * STEPS)
    steps, began = 0, time.perf_counter()
    for _ in range(round(seconds / STEP)):
        simulation.iterate()
        steps += simulation.agent_count()
    spent = time.perf_counter() - began
    left, positions = zip(*((each.id, each.position) for each in simulation.agents()), strict=True)
    return Work(steps, spent, _gain(hall, np.searchsorted(ids, left), np.array(positions)))
