"""What a crowd's walking costs: each person's energy, and their stamina by the critical-power
model of `mannequin.energy.stamina`."""

import numpy as np

from mannequin.energy.equations import MODELS, STANDING
from mannequin.energy.model import Going
from planners.crowds.crowd import Crowd
from planners.crowds.times import BEAT
from planners.routes.chart import Chart
from planners.walker import RISER
from worlds.arrays import Floats, Ints

FITNESS = (0.7, 1.3)  # times the critical power and the reserve, for the weakest and the strongest
FLAGGING, RALLYING, FEEBLEST = 0.9, 1.03, 0.2  # of the speed: a beat's change, and the least
SPENT = 0.02  # of the reserve
CREEP = 0.01  # m in a beat, below which someone stands


class Effort:
    """`ease` is the share of their speed that each can keep up."""

    def __init__(self, crowd: Crowd, chart: Chart) -> None:
        people, self._routing, self._chart = crowd.people, crowd.routing, chart
        self._masses = np.array(
            [(p.mannequin.mass, p.load.mass if p.load else 0.0) for p in people]
        )
        fit = self._masses[:, 0] * np.interp([p.strength for p in people], (0.0, 1.0), FITNESS)
        self._critical, self._reserve = (
            fit * crowd.routing.critical_power,
            fit * crowd.routing.reserve,
        )
        self.stamina, self.ease = np.ones(len(people)), np.ones(len(people))
        self.joules, self.metres = np.zeros(len(people)), np.zeros(len(people))
        nothing = np.zeros(len(people))
        self._standing = self._watts(np.arange(len(people)), nothing, nothing, nothing + 1, nothing)

    def spend(self, people: Ints, nodes: Ints, run: Floats, rise: Floats, share: Floats) -> Floats:
        """The joules of some people in a beat, of which they were on the floor for a `share`."""
        watts, moving = self._standing[people], np.flatnonzero(run > CREEP)
        along = np.hypot(run, rise)
        if len(moving):
            lie = self._chart.lie(self._chart.field.kind[nodes[moving]], rise[moving] / run[moving])
            speed = along[moving] / (BEAT * share[moving])
            watts[moving] = self._watts(
                people[moving], speed, lie.grade, lie.terrain, RISER * lie.stairs
            )
        joules = watts * BEAT * share
        self.joules[people] += joules
        self.metres[people] += along
        self._tire(people, watts)
        return joules

    def _tire(self, people: Ints, watts: Floats) -> None:
        """Those off the floor rest."""
        power = STANDING * self._masses[:, 0]
        power[people] = watts
        drain = (power - self._critical) * BEAT / self._reserve
        if drain.max() <= 0.0 and self.stamina.min() == 1.0:
            return
        refilled = 1.0 - (1.0 - self.stamina) * np.exp(np.minimum(drain, 0.0))
        self.stamina[:] = np.maximum(refilled - np.maximum(drain, 0.0), 0.0)
        if self._routing.when_tired != "ignore":
            spent = (self.stamina < SPENT) & (drain > 0.0)
            self.ease = np.clip(self.ease * np.where(spent, FLAGGING, RALLYING), FEEBLEST, 1.0)

    def _watts(
        self, people: Ints, speed: Floats, grade: Floats, terrain: Floats, riser: Floats
    ) -> Floats:
        """The built-in equations take arrays of masses; any other gets one pair at a time."""
        model, masses = self._routing.energy_model, self._masses[people]
        if model in MODELS.values():
            return model(Going(speed, grade, masses[:, 0], masses[:, 1], terrain, riser))  # type: ignore[arg-type]
        pairs, which = np.unique(masses, axis=0, return_inverse=True)
        watts = np.empty(len(people))
        for number, (body, load) in enumerate(pairs.tolist()):
            own = which == number
            watts[own] = model(Going(speed[own], grade[own], body, load, terrain[own], riser[own]))
        return watts
