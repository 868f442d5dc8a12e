"""An agent's life, from the start until it arrives or gives up: at each turn, what to do next."""

import math

import numpy as np

from mannequin.manoeuvres.clips import Stance
from planners.agents._kernels.sensing import CRAWL, DUCK
from planners.agents.acting.actor import Actor
from planners.agents.acting.crawling import Crawler
from planners.agents.acting.steering import go_to, keep_still, regain_the_way, take_a_step
from planners.agents.acting.stretches import braking, next_stretch
from planners.agents.acting.tactics import get_past
from planners.agents.catching import CAUGHT, caught
from planners.agents.knowledge.atlas import line_between
from planners.agents.mind.escaping import Escape
from planners.agents.mind.following import FollowRoute
from planners.agents.mind.hiding import Hide
from planners.agents.mind.leading import at
from planners.clock import Progress

GIVING_UP = 20.0  # s without progress, with no PaT-Net to help
DOCKING = 1.4  # m from the goal, within which it makes for the exact stance
SLACK = 0.12  # m by which it makes sure of a goal that moves
FACINGS = (0.0, math.pi / 2, -math.pi / 2, math.pi)  # that it tries at a goal with a free heading
CIRCLING = 180.0  # s of walking only where it has already been
STOREY = 1.0  # m
FAREWELL = 0.3  # s for which it stands at the end
FLOUNDERING = 2.0  # s without progress along a way
HELD_UP = 90.0  # s for which it waits for a gap in the traffic
IDLE_TURNS = 20  # in a row, in which it may think and not move
REPORTS = 10.0  # simulated s between two words of progress


class Conduct:
    """`replans` counts the routes after the first."""

    def __init__(self, actor: Actor) -> None:
        self._actor, self._crawler = actor, Crawler(actor)
        self._scenario, memory = actor.site.scenario, actor.memory
        self._follower = FollowRoute(memory) if self._scenario.mode == "planner" else None
        self._dockings, self._bearing, self._regained = 0, actor.goal.heading, 0.0
        if self._scenario.mode != "nets":
            actor.scheduler.spawn(self._follower or Escape(memory))
            if self._scenario.observers:
                actor.scheduler.spawn(Hide(memory))
        for make in self._scenario.nets:
            actor.scheduler.spawn(make())

    @property
    def replans(self) -> int:
        return max(self._follower.router.plans - 1, 0) if self._follower else 0

    def run(self, progress: Progress | None) -> str:
        """Gives why it did not arrive, or ""."""
        actor, idle, reported = self._actor, 0, 0.0
        memory, agent = actor.memory, actor.agent
        actor.sense()
        while not (actor.is_over or self._has_arrived()):
            before = len(actor.decisions)
            self._act() if idle < IDLE_TURNS else actor.wait()
            idle = idle + 1 if len(actor.decisions) == before else 0
            if idle:
                actor.sense()
            if self._scenario.mode == "nets" and agent.reading("stalled") > GIVING_UP:
                agent.give_up(
                    f"it is caught in a dead end at {at(memory)}, where each step is more "
                    'stressful than the last; the mode "patnets" or "planner" gets out of one'
                )
            self._check_the_floor()
            if actor.headway.circling > CIRCLING:
                agent.give_up(
                    f"for {CIRCLING:g} s it has been going over the same ground, now at "
                    f"{at(memory)}, and has found no way to {memory.aim}"
                )
            if memory.held_up > HELD_UP:
                agent.give_up(
                    f"for {HELD_UP:g} s it found no safe moment to pass "
                    f"{' and '.join(map(repr, memory.movers))} at {at(memory)}"
                )
            if progress is not None and memory.time > reported + REPORTS:
                reported = memory.time
                progress(f"{reported:.0f} s, {math.dist(memory.here, memory.goal):.1f} m to go")
        reason = (agent._reason or self._too_late()) if actor.is_over else ""
        self._crawler.rise()
        actor.motor.rest(FAREWELL)
        return reason

    def _too_late(self) -> str:
        actor, memory = self._actor, self._actor.memory
        when = f"at the time limit of {self._scenario.time_limit:g} s it was at {at(memory)}"
        if actor.agent.halted or actor.has_run_its_errand:
            return f"{when}, where a net had told it to stay; no net sent it on to the goal"
        if memory.goal_moves:
            return f"{when}, and had not caught the goal; slow the goal, or raise time_limit"
        return f"{when}; raise time_limit"

    def _act(self) -> None:
        actor = self._actor
        if actor.down:
            self._crawler.go_on()
        elif actor.stays:
            if not (actor.agent.posture == "crawl" and self._crawler.hide()):
                keep_still(actor)
        elif not (self._dock() or self._deal_with_obstacle() or self._crawler.hide()):
            stalled = min(actor.agent.reading("stalled"), actor.memory.time - self._regained)
            if len(actor.memory.way) and stalled > FLOUNDERING:
                regain_the_way(actor)
                self._regained = actor.memory.time
            else:
                take_a_step(actor)

    def _deal_with_obstacle(self) -> bool:
        if (stretch := next_stretch(self._actor)) is None:
            return False
        if stretch.kind == CRAWL:
            with self._actor.busy():
                return self._crawler.go_under(stretch)
        return get_past(self._actor, stretch)

    def _has_arrived(self) -> bool:
        actor, path = self._actor, self._scenario.goal_path
        if actor.down or actor.memory.errand is not None:
            return False
        stance = actor.motor.stance
        if path is not None:
            when, where = np.array([actor.motor.time]), np.array([stance[:3]])
            return bool(caught(path, actor.site.task.world, when, where, SLACK)[0])
        heading = stance.heading if actor.site.task.goal.heading is None else actor.goal.heading
        level = abs(stance.z - actor.goal.z) < actor.motor.size.step
        return level and actor.motor.at(actor.goal._replace(heading=heading))

    def _check_the_floor(self) -> None:
        """Give up right over or under the goal."""
        actor, memory, path = self._actor, self._actor.memory, self._scenario.goal_path
        x, y, z = actor.goal[:3] if path is None else path.at(memory.time)[:3].tolist()
        over = math.dist(memory.here, (x, y)) < CAUGHT and abs(memory.stance.z - z) > STOREY
        if over and memory.errand is None:
            actor.agent.give_up(
                f"it came to {at(memory)} at a height of {memory.stance.z:.1f} m, not {z:.1f} m; "
                "an agent maps one floor over each place, so use `plan` for storeys"
            )

    def _dock(self) -> bool:
        """Make for the goal's own stance. Gives whether it moved."""
        actor, memory, goal = self._actor, self._actor.memory, self._actor.goal
        away = math.dist(memory.here, goal[:2])
        if (
            away > DOCKING + braking(actor)
            or actor.memory.errand is not None
            or self._scenario.goal_path is not None
        ):
            return False
        if (memory.atlas.kinds(line_between(memory.here, memory.goal)[3:-6]) > DUCK).any():
            return False
        heading, before = goal.heading, len(actor.decisions)
        if actor.site.task.goal.heading is None:
            bearing = math.atan2(goal.y - memory.stance.y, goal.x - memory.stance.x)
            self._bearing = bearing if away > 0.4 and not self._dockings else self._bearing
            heading = self._bearing + FACINGS[self._dockings % len(FACINGS)]
        goal = goal if abs(goal.z - memory.stance.z) < STOREY else goal._replace(z=memory.stance.z)
        if go_to(actor, Stance(*goal[:3], heading)) == "failed":
            self._dockings += math.dist(memory.here, goal[:2]) < CAUGHT
        if self._dockings >= 2 * len(FACINGS):
            near = [repr(n) for n, m in memory.movers.items() if m.gaps(memory.goal, 0.0) < CAUGHT]
            beside = " and ".join(near) or "water, an edge or a wall"
            actor.agent.give_up(
                f"it came to {at(memory)}, but has no room to stand at the goal; move that away "
                f"from {beside}"
            )
        return len(actor.decisions) > before
