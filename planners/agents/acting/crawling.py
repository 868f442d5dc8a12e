"""Going on all fours, under what is too low to duck or to stay hidden (the paper's sections 3.1.4
and 3.2.2). Where the body gets stuck, it backs out the way that it came."""

import cmath
import math

import numpy as np

from mannequin.manoeuvres import moves
from mannequin.manoeuvres.abilities import abilities
from mannequin.manoeuvres.clips import Clip, Stance
from planners.agents._kernels.sensing import CELL, CRAWL
from planners.agents.acting.actor import Actor
from planners.agents.acting.obstacles import way_under
from planners.agents.acting.steering import go_to, hiding
from planners.agents.acting.stretches import Stretch, along, next_stretch
from planners.agents.acting.tactics import is_safe
from planners.agents.knowledge.atlas import PACE, line_between
from planners.agents.knowledge.threats import CRAWLING
from worlds.arrays import Floats

LEAD = 1.0  # m along its line, toward which it steers
RISING = 3.5  # s that getting down or up takes, with a cycle or two
NEAR_GOAL = 1.1  # m from the goal, where it gets up to walk the last steps
SHORTER = (1.0, 0.5)  # shares of a cycle
WIDER = (0.0, 0.5, -0.5, 1.0, -1.0)  # shares of its sharpest turn, by which it may steer off
RESPITE = 3.0  # s before it tries again to get down only to hide


class Crawler:
    """It keeps the clips since it got down, with the stance before each."""

    def __init__(self, actor: Actor) -> None:
        self._actor, self._can = actor, abilities(actor.site.task.mannequin)
        self._made: list[tuple[Clip, Stance]] = []
        self._standing, self._through = np.empty(0), np.empty((0, 2))
        self._not_before = 0.0

    def go_under(self, stretch: Stretch) -> bool:
        """Get down before a low stretch, if it is near. Gives whether anything came of it."""
        actor, ahead = self._actor, self._can.crawl_ahead
        if stretch.away > ahead + LEAD:
            return False
        memory, before = actor.memory, len(actor.decisions)
        inside, heading = way_under(actor, stretch, ahead)
        entry = inside
        while memory.atlas.kinds(entry) >= CRAWL and math.dist(entry, inside) < LEAD:
            entry = along(entry, heading, -CELL)
        self._through = line_between(along(entry, heading, -ahead), along(inside, heading, LEAD))
        for metres in (ahead - CELL, ahead - 3 * CELL):
            point = along(entry, heading, -metres)
            if memory.atlas.kinds(point) > CRAWL:
                continue
            outcome = go_to(actor, memory.stance_at(point, heading))
            if outcome == "put off" or not is_safe(actor, stretch.points[::4], RISING):
                return len(actor.decisions) > before
            if outcome == "done" and self._get_down():
                return True
        memory.atlas.refuse(stretch.points, 2 * CELL)
        return True

    def hide(self) -> bool:
        """Get down where it is, if that hides it and it faces its line."""
        actor = self._actor
        if actor.memory.time < self._not_before or not self._wants_to_hide():
            return False
        if abs(self._turn()) > self._can.crawl_turn:
            return False
        self._not_before, self._through = actor.memory.time + RESPITE, np.empty((0, 2))
        return self._get_down()

    def go_on(self) -> None:
        """One cycle, or get up if there is no more need to be down."""
        actor = self._actor
        if not self._is_needed() and self._get_up():
            return
        if actor.stays:
            actor.wait()
            actor.excuse()
        elif not (self._cycle() or self._get_up()):
            self._back_out()

    def rise(self) -> None:
        """End on the feet, wherever it is."""
        if self._actor.down and not self._get_up():
            self._back_out()

    def _wants_to_hide(self) -> bool:
        actor = self._actor
        memory = actor.memory
        if math.isinf(memory.atlas.build.crawl_height) or hiding(actor) != CRAWLING:
            return False
        ahead = memory.line(self._can.crawl_ahead + 0.3)
        if (memory.atlas.kinds(ahead) > CRAWL).any() or not is_safe(actor, ahead[::4], RISING):
            return False
        return actor.memory.errand is not None or math.dist(memory.here, memory.goal) > NEAR_GOAL

    def _is_needed(self) -> bool:
        memory, can = self._actor.memory, self._can
        here, heading = memory.here, memory.stance.heading
        body = line_between(along(here, heading, -0.2), along(here, heading, 0.5 * can.crawl_ahead))
        if (memory.atlas.cells.fit[memory.atlas.index(body)] == CRAWL).any():
            return True
        stretch = next_stretch(self._actor)
        if stretch is not None and stretch.kind == CRAWL and stretch.away < can.crawl_ahead + LEAD:
            return True
        return self._wants_to_hide()

    def _turn(self) -> float:
        memory = self._actor.memory
        toward = memory.line(LEAD)[-1]
        if self._actor.down and len(through := self._through):
            # Straight in, until the hips are as far as it has looked.
            ahead = int(np.hypot(*(through - memory.here).T).argmin() + LEAD / PACE)
            self._through = through if ahead < len(through) else np.empty((0, 2))
            toward = through[ahead] if ahead < len(through) else toward
        bearing = cmath.phase(complex(*(toward - memory.here)))
        return math.remainder(bearing - memory.stance.heading, math.tau)

    def _make(self, clip: Clip | None, down: bool) -> bool:
        stance = self._actor.motor.stance
        if clip is None or not self._actor.perform("crawl", clip, down):
            return False
        self._made = [*self._made, (clip, stance)] if down else []
        return True

    def _get_down(self) -> bool:
        self._standing = self._actor.where()[2]
        return self._make(moves.get_down(*self._actor.where()), True)

    def _get_up(self) -> bool:
        self._not_before = self._actor.memory.time + RESPITE
        return self._make(moves.get_up(*self._actor.where(), self._standing), False)

    def _cycle(self) -> bool:
        actor, can, wanted = self._actor, self._can, self._turn()
        memory, most = actor.memory, can.crawl_turn
        if abs(wanted) > math.pi / 2:
            return False
        wanted = min(max(wanted, -most), most)
        turns = dict.fromkeys(min(max(wanted + share * most, -most), most) for share in WIDER)
        for share in SHORTER:
            for turn in turns:
                ahead, heading = share * can.crawl_step, memory.stance.heading + turn
                front = along(memory.here, heading, ahead + can.crawl_ahead)
                if not actor.site.is_dry(front[None])[0] or _touches(
                    actor, front, can.crawl_radius
                ):
                    continue
                if self._make(moves.crawl(*self._actor.where(), ahead, turn), True):
                    return True
        return False

    def _back_out(self) -> None:
        """Each clip, played backward, is as sound as it was."""
        actor, memory = self._actor, self._actor.memory
        stuck = along(memory.here, memory.stance.heading, self._can.crawl_ahead)
        memory.atlas.refuse(line_between(memory.here, stuck), self._can.crawl_radius)
        while self._made:
            clip, stance = self._made.pop()
            backward = Clip(clip.q[::-1], clip.contact[::-1], stance)
            if not actor.perform("crawl", backward, bool(self._made)):
                actor.agent.give_up(f"it is stuck on all fours: {actor.motor.refusal}")
                return


def _touches(actor: Actor, point: Floats, radius: float) -> bool:
    return any(mover.gaps(point, 0.0) < radius for mover in actor.memory.in_the_way())
