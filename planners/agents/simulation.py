"""What an agent did, and what it knew and weighed at each step."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

import numpy as np

from mannequin.motion import Motion
from planners.agents.scenario import Scenario
from planners.results import Status
from planners.tasks import Task
from planners.verifier.faults import Fault
from worlds.arrays import Bools, Floats

if TYPE_CHECKING:
    from planners.agents.patnets import Diagram, Event

Move = Literal[
    "walk", "wait", "duck", "sideways", "stride_over", "step_over", "climb", "jump", "crawl"
]
MOVES: tuple[Move, ...] = get_args(Move)
# What the agent takes a cell of its map to be.
CELL_KINDS = ("unseen", "open", "duck", "crawl", "narrow", "crossing", "closed")
FIELD_SPACING = 0.25  # m between the samples of a stress field
FIELD_SIDE = 21  # samples along a side


class Decision(NamedTuple):
    """One choice of the next step or manoeuvre, which lasts until the next one's time."""

    time: float
    place: tuple[float, float, float, float]  # the ground under the agent; its heading in radians
    move: Move
    gaze: float  # rad: the middle of its field of view
    attention: str  # what it attends to: "the way", "the goal", or a mover's or observer's name
    focus: tuple[float, float, float]  # where that is
    candidates: Floats  # N×4: a foot's x, y and heading, and its stress, infinite if it is refused
    chosen: int  # a row of those, or -1 where it took none of them
    readings: Mapping[str, float]  # of the sensors, such as "goal.distance"; some are infinite
    stresses: Mapping[str, float]  # of each connected behaviour, where it chose to go
    states: tuple[tuple[str, str], ...]  # each running PaT-Net, and its active state
    noticed: tuple[str, ...]  # the movers and observers that it senses now
    route: Floats  # M×2: the planner's route or the wall that it follows; may be empty
    field: Floats  # FIELD_SIDE² by y then x, centred on `place`: the stress; infinite where closed


class Knowledge(NamedTuple):
    """The agent's map at the end, in rows along y and columns along x. `origin` is the middle of
    the first cell."""

    origin: tuple[float, float]
    cell: float  # m
    seen_at: np.ndarray  # float32: the time at which each cell was first seen, or infinity
    ground: np.ndarray  # float32: its height; not finite if it is unseen or has no ground
    kinds: np.ndarray  # uint8: an index of CELL_KINDS


@dataclass(frozen=True, eq=False)
class Simulation:
    """What `simulate` found. It is "solved" only if the agent arrived and the verifier passed the
    whole motion. An agent that did not arrive has its motion too, up to where it stopped.

    `task` is the scenario's, with the mesh that was walked in, and with a moving goal where it was
    at the end. `faults` are the verifier's, leaving out that the motion stops short of the goal.
    `exposed` (F×observers) is true where an observer really sees some of the body.
    """

    scenario: Scenario
    task: Task
    status: Status
    reason: str
    seed: int
    timings: Mapping[str, float] = field(default_factory=dict)  # seconds by stage
    motion: Motion | None = None
    length_m: float | None = None
    duration_s: float | None = None
    energy_kcal: float | None = None
    faults: tuple[Fault, ...] = ()
    exposed: Bools | None = None
    replans: int = 0
    decisions: tuple[Decision, ...] = ()
    knowledge: Knowledge | None = None
    events: tuple[Event, ...] = ()  # the trace of the PaT-Nets
    diagrams: tuple[Diagram, ...] = ()  # one for each kind of PaT-Net that ran

    @property
    def solved(self) -> bool:
        return self.status == "solved"

    @property
    def moves(self) -> tuple[Move, ...]:
        """What it did, in order, with each run of the same move given once."""
        moves = [decision.move for decision in self.decisions]
        return tuple(move for n, move in enumerate(moves) if n == 0 or move != moves[n - 1])

    @property
    def seen_s(self) -> float:
        """The seconds for which any observer saw it."""
        if self.exposed is None or self.motion is None:
            return 0.0
        return float(np.diff(self.motion.time) @ self.exposed[1:].any(axis=1))
