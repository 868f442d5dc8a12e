"""Those who wait for room to step onto the floor, in the order in which they came."""

from collections import deque
from itertools import islice

from planners.crowds.minds.mind import Living, Mind
from planners.crowds.venues import Venue
from planners.tasks import Place

TRIES = 3  # that fail, at one place in one beat: someone wide does not hold up everyone


class Doorways:
    def __init__(self) -> None:
        self._waiting: dict[Venue | Place, deque[Mind]] = {}

    def enter(self, mind: Mind, where: Venue | Place) -> Living:
        if where not in self._waiting and mind.throng.enter(mind.number, where):
            return
        self._waiting.setdefault(where, deque()).append(mind)
        mind.diary.write("waiting", where.name if isinstance(where, Venue) else "")
        while not mind.present:
            yield mind.alarm()

    def tick(self) -> None:
        for where, waiting in list(self._waiting.items()):
            failed = 0
            while failed < TRIES and (mind := next(islice(waiting, failed, None), None)):
                if mind.throng.enter(mind.number, where):
                    del waiting[failed]
                    mind.wake()
                else:
                    failed += 1
            if not waiting:
                del self._waiting[where]
