"""The PaT-Net by which an agent follows a planned route (the paper's section 3.3)."""

from __future__ import annotations

import math
from collections.abc import Iterator

from planners.agents.knowledge.atlas import OCCUPIED
from planners.agents.knowledge.memory import Memory
from planners.agents.mind.behaviours import Behaviour
from planners.agents.mind.leading import IMPATIENT, Steering, at
from planners.agents.mind.routing import Router
from planners.agents.patnets import state

PATIENCE, DOORSTEP = 45.0, 2.2  # s for which it waits for a door, and m before it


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
