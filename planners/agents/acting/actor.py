"""The behavioural loop's two ends (the paper's figure 1): an actor senses, lets its PaT-Nets run,
and moves its body, keeping a record of each decision."""

import contextlib
import math
from collections.abc import Iterator, Mapping

import numpy as np

from mannequin.body import Mannequin
from mannequin.manoeuvres.clips import Clip, Stance
from planners.agents.acting.weighing import Weighing, weigh
from planners.agents.knowledge.atlas import Atlas
from planners.agents.knowledge.headway import Headway
from planners.agents.knowledge.memory import Memory
from planners.agents.knowledge.perception import Perception, motion_at
from planners.agents.knowledge.threats import CRAWLING, CROUCHED, UPRIGHT, Threats
from planners.agents.mind.agent import Agent
from planners.agents.mind.attention import Attention
from planners.agents.mind.sensors import reading_names
from planners.agents.motor import Motor, Option
from planners.agents.patnets import Scheduler
from planners.agents.simulation import Decision, Move
from planners.agents.site import Site, build_of
from worlds.arrays import Floats
from worlds.index import index_of
from worlds.world import World

EYES = 0.13  # m under the headroom that a posture needs
PAUSE = 0.4  # s that it stands before it decides again
LEAD = 1.5  # s by which it aims ahead of a moving goal, at most
SETTLED = 10.0  # s after which a goal that has stopped is taken to stay
THERE = 0.35  # m from a point that a net sent it to
ROUTE_SHOWN = 5  # of so many points of the way, one is recorded


class Actor:
    """`goal` is the task's, and `down` is true on all fours."""

    def __init__(self, site: Site, start: Stance, goal: Stance, rng: np.random.Generator) -> None:
        self.site, self.goal, self.down = site, goal, False
        task = site.task
        self.motor = Motor(task, start, site.is_dry)
        size = self.motor.size
        atlas = Atlas(*site.area, build_of(task, size))
        threats, reach = Threats(atlas, index_of(task.world)), max(size.radius, size.ahead)
        self.memory = Memory(atlas, threats, start, np.array(goal[:2]), reach, task.speed)
        self.agent = Agent(site.scenario, self.memory, self.motor.top_speed)
        self.scheduler = Scheduler(self.agent, rng)
        self.attention, self._perception = (
            Attention(self.memory),
            Perception(site, self.memory, goal.z),
        )
        self.decisions: list[Decision] = []
        self._focus = self.attention.focus(None, ())
        self._gaze, self._busy = start.heading, False
        self.headway, self._goal_moved = Headway(self.memory), 0.0

    @property
    def posture(self) -> int:
        """As `threats` numbers them."""
        deepest = self.motor.size.height - self.motor.size.lowest
        return CRAWLING if self.down else CROUCHED if self.motor.duck > 0.9 * deepest else UPRIGHT

    @property
    def is_over(self) -> bool:
        """Whether a net has given up, or the time has run out."""
        return bool(self.agent._reason) or self.memory.time >= self.site.scenario.time_limit

    @property
    def has_run_its_errand(self) -> bool:
        errand = self.memory.errand
        return errand is not None and math.dist(errand, self.memory.here) < THERE

    @property
    def stays(self) -> bool:
        """Whether a net wants it where it is."""
        return self.agent.halted or self.memory.waiting or self.has_run_its_errand

    def sense(self) -> None:
        """Take in the world from where the body now is, and let the nets react."""
        memory, agent, build = self.memory, self.agent, self.memory.atlas.build
        memory.advance(self.motor.stance, self.motor.time)
        self._locate_goal()
        self._gaze = self.attention.gaze(self._focus)
        height = build.crawl_height if self.down else build.height - self.motor.duck
        self._perception.sense(height - EYES, self._gaze)
        self._take_stock()
        self.scheduler.tick(memory.time)
        self._locate_goal()
        self._focus = self.attention.focus(agent._watched, self._perception.noticed)

    def step(self, move: Move, weighing: Weighing, options: list[Option], chosen: int) -> bool:
        """Take one of the options that were weighed, if the body can."""
        if not self.motor.take(options[chosen], self._focus.at):
            weighing.stress[chosen] = np.inf
            return False
        self._acted(move, weighing, chosen)
        return True

    def wait(self, weighing: Weighing | None = None, duck: float | None = None) -> None:
        self.motor.rest(PAUSE, self._focus.at, duck)
        if self.stays:
            self.headway.circling -= PAUSE
        self._acted("wait", weighing, -1)

    def perform(self, move: Move, clip: Clip | None, down: bool = False) -> bool:
        """Make a manoeuvre, if the body can. It ends on all fours if `down`."""
        if clip is None or not self.motor.perform(clip):
            return False
        self.down = down
        self.excuse()
        self._acted(move, None, -1)
        return True

    def where(self) -> tuple[World, Mannequin, Floats, Stance, float]:
        """Come to rest, and give what every manoeuvre begins from."""
        task, motor = self.site.task, self.motor
        motor.rest(0.0)
        return task.world, task.mannequin, motor.pose(), motor.stance, motor.rate

    @contextlib.contextmanager
    def busy(self) -> Iterator[None]:
        """Whatever it does meanwhile counts as progress."""
        self._busy = True
        try:
            yield
        finally:
            self._busy = False

    def excuse(self, held_up: bool = False) -> None:
        """Do not count the time so far as stalled."""
        self.headway.last = self.motor.time
        if held_up and self.decisions:
            self.memory.held_up += self.motor.time - self.decisions[-1].time

    def _acted(self, move: Move, weighing: Weighing | None, chosen: int) -> None:
        memory = self.memory
        weighing = weighing or weigh(self.agent.net, memory, [])
        way = memory.way
        self.decisions.append(
            Decision(
                memory.time,
                memory.stance,
                move,
                self._gaze,
                *self._focus,
                weighing.candidates(),
                chosen,
                self._readings(),
                weighing.shares(chosen),
                self.scheduler.states,
                self._perception.noticed,
                np.vstack([way[::ROUTE_SHOWN], way[-1:]]),
                weighing.field,
            )
        )
        self.sense()

    def _readings(self) -> Mapping[str, float]:
        """Those that say something."""
        names, agent = reading_names(self.agent.net.sensors), self.agent
        readings = {name: agent.reading(name) for name in names}
        return {name: value for name, value in readings.items() if value or "." not in name}

    def _locate_goal(self) -> None:
        memory, path = self.memory, self.site.scenario.goal_path
        memory.goal_moves = False
        if memory.errand is not None:
            memory.goal = memory.errand
        elif path is None:
            memory.goal = np.array(self.goal[:2])
        else:
            pose, velocity = motion_at(path, memory.time)
            lead = min(math.dist(pose[:2], memory.here) / memory.speed, LEAD)
            self._goal_moved = memory.time if velocity[:2].any() else self._goal_moved
            memory.goal = pose[:2] + lead * velocity[:2]
            memory.goal_moves = memory.time - self._goal_moved < SETTLED

    def _take_stock(self) -> None:
        memory = self.memory
        if self._busy:
            self.excuse()
        place = np.array([memory.stance[:3]])
        seen = bool(memory.threats.eyes) and memory.threats.postures(place)[0] > self.posture
        self.agent._own.update(time=memory.time, stalled=self.headway.stalled(), seen=float(seen))
        self.agent._signals.clear()
