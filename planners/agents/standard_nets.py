"""The PaT-Nets that an agent is born with (the paper's section 3.3)."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from planners.agents._kernels.sensing import CELL
from planners.agents.atlas import OCCUPIED, REFUSED
from planners.agents.behaviours import Behaviour
from planners.agents.contours import WallFollower
from planners.agents.memory import Memory
from planners.agents.patnets import PatNet, monitor, state
from planners.agents.routing import Router
from planners.agents.sensors import BEHAVIOURS
from worlds.arrays import Floats

STALLED, STUCK = 1.4, 7.0  # s without progress: in a dead end; and with a way to follow
GIVING_UP = 20.0  # s, likewise, with no PaT-Net to help
PATIENCE, DOORSTEP = 45.0, 2.2  # s for which it waits for a door, and m before it
IMPATIENT = 10.0  # s for which it waits for a gap in the traffic, before it looks for a way round
SECOND_TRIES = 2  # at the places where the body failed
HURRY, FASTEST_HURRY = 1.35, 1.8  # times its speed, while it is seen; m/s
BUILT_IN = [behaviour.name for behaviour in BEHAVIOURS]
ON_A_WAY = {"terrain": 0.0, "hostiles": 0.1}  # shares of their weights


def at(memory: Memory) -> str:
    return "({:.1f}, {:.1f})".format(*memory.here)


class Steering(PatNet):
    """A base for nets that put a way in the agent's mind, and wire the attraction to it."""

    def __init__(self, memory: Memory) -> None:
        self.memory, self.tries = memory, SECOND_TRIES
        self._before = ""  # the sensor of the attraction
        self._unstuck = 0.0

    def take_over(self) -> None:
        """The way has already weighed the ground, the observers and the added behaviours."""
        net = self.agent.net
        added = [name for name in net.behaviours if name not in BUILT_IN and net[name].weight]
        net._shares = ON_A_WAY | dict.fromkeys(added, ON_A_WAY["hostiles"])
        self.memory.dislike = self._dislike if added else None
        if not self._before:
            self._unstuck, self._before = self.time, net["attract"].sensor
            net.rewire("attract", "route")

    def _dislike(self, places: Floats) -> Floats:
        stresses = self.agent.net.stresses(self.memory, places, dict.fromkeys(BUILT_IN, 0.0))
        return np.asarray(sum(stresses.values(), np.zeros(len(places))))

    def hand_back(self) -> None:
        net = self.agent.net
        if self._before and net["attract"].sensor == "route":
            net.rewire("attract", self._before)
        self._before, net._shares, self.memory.way = "", {}, np.empty((0, 2))

    def is_stuck(self) -> bool:
        return bool(min(self.agent.reading("stalled"), self.time - self._unstuck) > STUCK)

    def unstick(self) -> None:
        """Close the place ahead, if the body does not get on where the map says that it can."""
        if self.is_stuck():
            self.memory.atlas.refuse(self.memory.line(0.5)[-1:], 2.5 * CELL)
            self._unstuck = self.time

    def forgive(self) -> bool:
        """Open the places where the body failed, to try them again. Gives whether it did."""
        self.tries -= 1
        return self.tries >= 0 and self.memory.atlas.unbar(REFUSED)

    def in_the_way(self, line: Floats) -> str:
        """The movers at rest that bar some of N×2 points."""
        margin, movers = self.memory.atlas.build.radius + CELL, self.memory.movers.items()
        return " and ".join(
            repr(name) for name, m in movers if not m.moving and m.gaps(line, 0.0).min() < margin
        )


class Escape(Steering):
    """Watches for a dead end, follows its wall out, and hands the agent back to its instincts."""

    def __init__(self, memory: Memory) -> None:
        super().__init__(memory)
        self.wall, self.met, self.hand, self.laps = WallFollower(memory), False, 0, 0

    @state
    def watch(self) -> None:
        self.hand_back()
        self.laps = 0

    @state
    def caught(self) -> None:
        self.take_over()
        self.wall.start()

    @state
    def strike_out(self) -> Iterator[None]:
        self.met = self.wall.strike_out()
        yield
        while not (self.met or self.wall.is_out()):
            self.unstick()
            self.met = self.wall.strike_out()
            yield

    @state
    def choose_side(self) -> None:
        self.hand = self.wall.nearer_hand()

    @state
    def wall_on_left(self) -> Iterator[None]:
        yield from self._follow(1)

    @state
    def wall_on_right(self) -> Iterator[None]:
        yield from self._follow(-1)

    @state
    def gone_round(self) -> None:
        self.laps += 1
        doors = " and ".join(repr(n) for n, each in self.memory.movers.items() if not each.moving)
        if not self.forgive() and self.laps > 1:
            self.agent.give_up(
                f"it followed the wall all the way round, back to {at(self.memory)}, and found no "
                f"way to {self.memory.aim}{f'; it may be shut off by {doors}' if doors else ''}"
            )

    @monitor(when=lambda net: net.memory.held_up > IMPATIENT, label="held up by traffic")
    def shun_traffic(self) -> None:
        self.memory.atlas.close(REFUSED, *self.memory.traffic())
        self.go("caught")

    def _follow(self, hand: int) -> Iterator[None]:
        self.wall.begin(hand)
        while self.wall.follow():
            yield
            self.unstick()

    watch.to(
        caught, after=1.0, when=lambda n: n.agent.reading("stalled") > STALLED, label="stalled"
    )
    caught.to(strike_out)
    strike_out.to(choose_side, when=lambda net: net.met, label="a wall")
    strike_out.to(watch, label="out")
    choose_side.to(wall_on_left, when=lambda net: net.hand > 0, label="nearer")
    choose_side.to(wall_on_right, when=lambda net: net.hand < 0, label="nearer")
    choose_side.to(wall_on_left, chance=0.5)
    choose_side.to(wall_on_right, chance=0.5)
    wall_on_left.to(gone_round, when=lambda net: net.wall.looped, label="looped")
    wall_on_left.to(strike_out, label="way clear")
    wall_on_right.to(gone_round, when=lambda net: net.wall.looped, label="looped")
    wall_on_right.to(strike_out, label="way clear")
    gone_round.to(caught)


class FollowRoute(Steering):
    """Asks the planner for a route over what has been seen, and again at each surprise."""

    def __init__(self, memory: Memory) -> None:
        super().__init__(memory)
        self.router, self.found = Router(memory), False
        self._wiring: dict[str, Behaviour] = {}
        self._waited, self._waited_at = 0.0, memory.here

    @state
    def plan(self) -> None:
        self.take_over()
        self._wiring = dict(self.agent.net.behaviours)
        self.router.fear, self.router.care = (
            self._wiring[n].weight for n in ("hostiles", "terrain")
        )
        self.found = self.router.plan()

    @state
    def follow(self) -> Iterator[None]:
        yield

    @state
    def stuck(self) -> None:
        self.unstick()

    @state
    def held_up(self) -> None:
        self.router.shun_traffic()

    @state
    def shut_in(self) -> None:
        self.found = self.memory.atlas.is_barred(OCCUPIED) and self.router.plan(through_movers=True)
        if not self.found and not self.memory.goal_moves and self.forgive():
            self.go("plan")
        elif not (self.found or self.memory.goal_moves):
            self.agent.give_up(self._no_way())

    @state
    def wait_for_door(self) -> Iterator[None]:
        """It goes to where it can see what is in the way."""
        memory, began = self.memory, self.time
        while True:
            line = memory.line(DOORSTEP)
            if (memory.atlas.chart.barred[memory.atlas.index(line)] & OCCUPIED).any():
                yield from self._wait(f"the only way is shut by {self.in_the_way(line)}")
            else:
                yield
            if self.is_surprised() or self.time - began > PATIENCE:
                return

    @state
    def wait_for_goal(self) -> Iterator[None]:
        yield from self._wait("it knows no way to where the goal moves")

    def is_surprised(self) -> bool:
        return self.router.is_surprised() or self.agent.net.behaviours != self._wiring

    def _no_way(self) -> str:
        return (
            f"at {at(self.memory)} it had seen enough to know that every way to {self.memory.aim} "
            "is closed to it; `plan`, which can shift a load and change storeys, may find one"
        )

    def _wait(self, why: str) -> Iterator[None]:
        """Stand for one turn, and give up once it has stood too long at this place."""
        memory, before = self.memory, self.time
        if math.dist(memory.here, self._waited_at) > DOORSTEP:
            self._waited, self._waited_at = 0.0, memory.here
        memory.waiting = True
        try:
            yield
        finally:
            memory.waiting = False
        self._waited += self.time - before
        if self._waited > PATIENCE:
            self.agent.give_up(f"{why}; it waited {PATIENCE:g} s at {at(memory)}")

    plan.to(follow, when=lambda net: net.found, label="route")
    plan.to(shut_in, label="none")
    follow.to(plan, when=lambda net: net.is_surprised(), label="surprise")
    follow.to(stuck, when=lambda net: net.is_stuck(), label="stalled")
    follow.to(held_up, after=3.0, when=lambda net: net.memory.held_up > IMPATIENT, label="traffic")
    stuck.to(plan)
    held_up.to(plan)
    shut_in.to(wait_for_door, when=lambda net: net.found, label="by a mover")
    shut_in.to(wait_for_goal, when=lambda net: net.memory.goal_moves, label="for now")
    wait_for_door.to(plan)
    wait_for_goal.to(plan)


class Hide(PatNet):
    """Keeps to the walls once it knows of an observer, and hurries while it is seen."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory

    @state
    def unaware(self) -> None:
        pass

    @state
    def wary(self) -> None:
        cover = self.agent.net["cover"]
        self.agent.net.connect(replace(cover, weight=max(cover.weight, 0.1)))

    @state
    def hurry(self) -> Iterator[object]:
        usual = self.agent.speed
        self.agent.speed = max(min(HURRY * usual, FASTEST_HURRY), usual)
        hurried = self.agent.speed
        yield lambda: not self.agent.reading("seen")
        if self.agent.speed == hurried:
            self.agent.speed = usual

    unaware.to(wary, when=lambda net: net.memory.threats.eyes, label="an observer")
    wary.to(hurry, when=lambda net: net.agent.reading("seen"), label="seen")
    hurry.to(wary, label="hidden")
