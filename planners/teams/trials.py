"""One way for two to hold a load, tried again round each place at which it fails."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from planners.clock import Clock
from planners.results import Result
from planners.stages.drafts import Draft, verified
from planners.stages.refitting import SAME_END
from planners.stages.walking import Setback, setback_of
from planners.tasks import Task
from planners.teams._kernels.pairs import PRICE
from planners.teams.chain import closed
from planners.teams.failures import Failure, jam_of, setback_at
from planners.teams.guidance import guidance_to
from planners.teams.search import Grain, Stuck, rough_path
from planners.teams.smoothing import Band, smooth_path
from planners.teams.stops import Stop
from planners.teams.team import MISFIT, ROOMY, Team
from planners.teams.timing import timed
from planners.teams.walking import walked
from planners.trace import Trace
from worlds.arrays import Floats

GRAINS = (
    Grain(0.15, 0.04, 4_000),
    Grain(0.15, 0.04, 16_000),
    Grain(0.1, 0.025, 40_000),
    Grain(0.1, 0.015, 80_000),
    Grain(0.07, 0.008, 160_000),
)
PATHS = 3  # that may fail in one round
MARGIN, MORE_MARGIN, MOST_MARGIN = 0.02, 0.008, 0.05  # m of gap; for each setback; in all
LEAST_GAP = 0.004  # m: a band with less is not worth walking
MARK_RADIUS, MARK_PRICE = 0.3, 4.0  # m; for each metre near a setback
JAM_RADIUS = 0.7  # m that are closed round where a search stuck
WAYS, ANOTHER_WAY = 5, 0.3  # tried for a leg; m by which one must be longer to be another
LOST_STATES = 4  # that may cut across a cell on which nobody can stand
MAX_SLOWINGS, SETBACK_EFFORT = 6, 2000.0


@dataclass(eq=False)
class Trial:
    """`finish` makes a carry into the whole motion, and verifies it. The first path is along
    `patterns`, the legs of another pair, if there are any."""

    team: Team
    stops: Sequence[Stop]
    mass: float
    finish: Callable[[Draft], Result | Setback]
    patterns: Sequence[Floats] = ()
    paths: int = 0
    setbacks: list[Floats] = field(default_factory=list)

    def run(self, grain: Grain, rng: np.random.Generator, clock: Clock) -> Result | Failure:
        """A result, or why this round found none."""
        # Two in file get one path, since face to face is the surer way, and comes next.
        for _ in range(1 if self.team.formation.in_file else PATHS):
            self.paths += 1
            try:
                with clock.stage("path", "Stage I: searching for two"):
                    band = self._band(grain, rng, clock)
            except Stuck as stuck:
                return jam_of(self.team, stuck)
            flaw = _flaw(self.team, band.states)
            outcome = flaw or self._walk(band, rng, clock)
            if isinstance(outcome, Result):
                legs = tuple(band.states[a : b + 1] for a, b in pairwise(band.stops))
                return replace(outcome, trace=replace(outcome.trace or Trace(), paths=legs))
            clock.spend(SETBACK_EFFORT)
            self.setbacks.append(outcome.at)
            failure = setback_at(self.team, band, outcome)
            self.team = self.team.with_mark(outcome.at, MARK_RADIUS, MARK_PRICE)
            if outcome.stumbled and len(self.setbacks) <= MAX_SLOWINGS:
                self.team = self.team.slower()
            if flaw or clock.expired:  # What smoothing cannot mend needs a finer grain.
                break
        return failure

    def _band(self, grain: Grain, rng: np.random.Generator, clock: Clock) -> Band:
        legs: list[Floats] = []
        headings = np.full((len(self.stops), 2), np.nan)
        for n, (start, goal) in enumerate(pairwise(self.stops)):
            start = start.only(legs[-1][-1]) if legs else start
            fitted = self._fitted(n, start, goal)
            legs.append(self._leg(start, goal, grain, rng, clock) if fitted is None else fitted)
            if goal.aimed or goal is self.stops[-1]:
                headings[n + 1] = goal.only(legs[-1][-1]).headings
        headings[0] = self.stops[0].only(legs[0][0]).headings
        margin = min(MARGIN + MORE_MARGIN * len(self.setbacks), MOST_MARGIN)
        return smooth_path(self.team, legs, headings, margin, clock)

    def _fitted(self, n: int, start: Stop, goal: Stop) -> Floats | None:
        """A pattern between this pair's own ends. Smoothing fits the rest of it to them."""
        if self.paths > 1 or len(self.patterns) != len(self.stops) - 1:
            return None
        leg = self.patterns[n]
        first, last = start.only(leg[0]).states, goal.only(leg[-1]).states
        if max(np.abs(first - leg[0]).max(), np.abs(last - leg[-1]).max()) > SAME_END:
            return None
        return np.concatenate([first, leg[1:-1], last])

    def _leg(
        self, start: Stop, goal: Stop, grain: Grain, rng: np.random.Generator, clock: Clock
    ) -> Floats:
        """A rough path. Where the search sticks the place is closed, while there are other ways."""
        jams: list[Stuck] = []
        team, shortest = self.team, -np.inf
        for _ in range(WAYS):
            guidance = guidance_to(team, goal, start.states[0, 0], clock)
            length = guidance.to_go(start.states).min()
            if jams and not shortest + ANOTHER_WAY < length < np.inf:
                break
            try:
                return rough_path(team, start, goal, guidance, grain, rng, clock)
            except Stuck as stuck:
                jams.append(stuck)
                team, shortest = team.with_mark(stuck.front, JAM_RADIUS, np.inf), length
        raise min(jams, key=lambda jam: jam.left)

    def _walk(self, band: Band, rng: np.random.Generator, clock: Clock) -> Result | Setback:
        with clock.stage("trajectory", "Stage I: timing the path"):
            passage = timed(self.team, band)
        draft = walked(self.team, passage, self.mass, rng, clock)
        return draft if isinstance(draft, Setback) else self.finish(draft)


def accepted(task: Task, clock: Clock, draft: Draft) -> Result | Setback:
    """What the verifier makes of a whole motion."""
    outcome = verified(task, draft, clock)
    return outcome if isinstance(outcome, Result) else setback_of(outcome, draft)


def _flaw(team: Team, states: Floats) -> Setback | None:
    """The worst place of a band, if smoothing could not mend it."""
    footing, chain = team.settled(states, states.copy()), closed(team.formation, states)
    room = team.room(states, chain, footing, ROOMY)
    lacking = LEAST_GAP - room.gaps.min(axis=1)
    if lacking.max() > 0.0:
        row = int(lacking.argmax())
        return Setback(str(team.blame(room, row)), states[row, :, :3].mean(axis=0), False, row)
    if (lost := np.argwhere(np.isinf(footing[..., PRICE]))).size > 2 * LOST_STATES:
        row, n = lost[len(lost) // 2]
        return Setback(f"carrier {n + 1} has no footing", states[row, n, :3], False, int(row))
    if np.abs(chain.sag).max() > 2 * MISFIT:
        row = int(np.abs(chain.sag).argmax())
        return Setback("the load cannot tilt so far", states[row, 0, :3], False, row)
    return None
