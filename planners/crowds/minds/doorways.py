"""Those who wait for room to step onto the floor, in the order in which they came."""

from collections import deque
from dataclasses import replace
from itertools import islice

from planners.crowds.minds.alarms import Alarm
from planners.crowds.minds.mind import Living, Mind
from planners.crowds.venues import SIZE_RANGE, Venue
from planners.tasks import Place

TRIES = 3  # that fail, at one place in one beat: someone wide does not hold up everyone
BLOCKED = 60.0  # s in which nobody gets in, after which they step in beside the place
BESIDE = 1.0  # m


class Doorways:
    def __init__(self) -> None:
        self._waiting: dict[Venue | Place, deque[Mind]] = {}
        self._moved: dict[Venue | Place, float] = {}  # when someone last got in

    def enter(self, mind: Mind, where: Venue | Place) -> Living:
        if where not in self._waiting:
            if mind.throng.enter(mind.number, where):
                return
            self._waiting[where], self._moved[where] = deque(), mind.now
        self._waiting[where].append(mind)
        mind.diary.write("waiting", where.name if isinstance(where, Venue) else "")
        while not mind.present:
            yield Alarm()

    def tick(self) -> None:
        for where, waiting in list(self._waiting.items()):
            failed, now = 0, waiting[0].now
            room = _widened(where) if now > self._moved[where] + BLOCKED else where
            while failed < TRIES and (mind := next(islice(waiting, failed, None), None)):
                if mind.throng.enter(mind.number, room):
                    del waiting[failed]
                    self._moved[where] = now
                    mind.wake()
                else:
                    failed += 1
            if not waiting:
                del self._waiting[where], self._moved[where]


def _widened(where: Venue | Place) -> Venue:
    if isinstance(where, Place):
        return Venue("start", where.position, width=3 * BESIDE, heading=where.heading or 0.0)
    depth, width = (min(metres + 2 * BESIDE, SIZE_RANGE[1]) for metres in where.size)
    return replace(where, depth=depth, width=width)
