"""The PaT-Net by which an agent keeps out of sight (the paper's section 3.3)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from planners.agents.knowledge.memory import Memory
from planners.agents.patnets import PatNet, state

HURRY, FASTEST_HURRY = 1.35, 1.8  # times its speed, while it is seen; m/s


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
