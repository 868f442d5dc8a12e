"""From a scenario to a simulation: the agent's life, and then the verifier."""

from dataclasses import replace

import numpy as np

from planners.agents.acting.actor import Actor
from planners.agents.acting.conduct import Conduct
from planners.agents.catching import CAUGHT
from planners.agents.outcome import exposure, has_met_the_goal, length_and_energy
from planners.agents.scenario import Scenario
from planners.agents.simulation import Simulation
from planners.agents.site import Site, site_of
from planners.agents.warmup import prepare
from planners.clock import Clock, Progress
from planners.plugins.usage import pinned, refuse
from planners.results import Blocked, Status
from planners.settings import check_seed
from planners.strain.limiting import overload
from planners.tasks import Place
from planners.verifier import verify
from worlds.errors import InputError


def simulate(scenario: Scenario, *, seed: int = 0, progress: Progress | None = None) -> Simulation:
    """Let an agent find its way by what it senses, and verify its motion. Bad input, and nets that
    deadlock, raise InputError. `progress` is called with short messages."""
    if not isinstance(scenario, Scenario):
        raise InputError(f"simulate was given a {type(scenario).__name__}; give Scenario(task)")
    check_seed(seed)
    refuse(scenario.task, ("planner", "sampler", "repair"), "an agent chooses each step as it goes")
    scenario = replace(scenario, task=pinned(scenario.task))
    prepare(progress)
    clock = Clock(progress=progress)
    with clock.stage("prepare", "finding the start and the goal"):
        site = site_of(scenario)
        if (too_much := overload(site.task)) is not None:
            return Simulation(
                scenario, site.task, "impossible", too_much.reason, seed, clock.timings
            )
        try:
            actor = Actor(site, *site.ends(), np.random.default_rng(seed))
        except Blocked as blocked:
            return Simulation(
                scenario, site.task, blocked.status, str(blocked), seed, clock.timings
            )
    with clock.stage("agent", "walking"):
        conduct = Conduct(actor)
        reason = conduct.run(progress)
        motion = actor.motor.motion()
    if not reason and not has_met_the_goal(scenario, site.task, motion):
        reason = f"it stopped, though its body never came within {CAUGHT:g} m of the goal"
    task = replace(site.task, goal=_last_goal(site, actor, arrived=not reason))
    with clock.stage("verify", "verifying"):
        faults = verify(task, motion, movers=scenario.movers).faults
        if reason:
            faults = tuple(f for f in faults if (f.kind, f.parts[1]) != ("incomplete", "goal"))
        exposed = exposure(scenario, task.world, motion)
    status: Status = "not_found" if reason or faults else "solved"
    if faults:
        reason = f"{reason or 'it arrived'}, but the verifier found {faults[0]}"
    caught = "arrived" if scenario.goal_path is None else f"came within {CAUGHT:g} m of the goal"
    duration = float(motion.time[-1])
    length, energy = length_and_energy(actor, duration)
    return Simulation(
        scenario,
        task,
        status,
        reason or f"it {caught}, and the motion passed the verifier",
        seed,
        dict(clock.timings),
        motion,
        length,
        duration,
        energy,
        faults,
        exposed,
        conduct.replans,
        tuple(actor.decisions),
        actor.memory.atlas.knowledge(),
        tuple(actor.scheduler.events),
        actor.scheduler.diagrams,
    )


def _last_goal(site: Site, actor: Actor, arrived: bool) -> Place:
    """A goal that moves ends where the agent caught it, or else where it got away to."""
    path = site.scenario.goal_path
    if path is None:
        return site.task.goal
    return Place(actor.motor.stance[:3] if arrived else path.at(actor.motor.time)[:2].tolist())
