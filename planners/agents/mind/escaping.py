"""The PaT-Net by which an agent gets out of a dead end (the paper's section 3.3)."""

from __future__ import annotations

from collections.abc import Iterator

from planners.agents.knowledge.atlas import REFUSED
from planners.agents.knowledge.memory import Memory
from planners.agents.mind.contours import WallFollower
from planners.agents.mind.leading import IMPATIENT, Steering, at
from planners.agents.patnets import monitor, state

STALLED = 1.4  # s without progress, which show a dead end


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
