"""All the minds of a crowd. Each is a generator, which runs only when its alarm rings."""

import math
from collections import defaultdict

import numpy as np

from planners.crowds.crowd import Crowd
from planners.crowds.minds.alarms import Alarm, Alarms
from planners.crowds.minds.company import Company
from planners.crowds.minds.doorways import Doorways
from planners.crowds.minds.hosts import Host
from planners.crowds.minds.mind import Living, Mind, Setting
from planners.crowds.minds.schedules import live
from planners.crowds.minds.ties import Ties
from planners.crowds.result import Day
from planners.crowds.throng import Throng


class Minds:
    """`think` once a beat, before the throng's step."""

    def __init__(self, crowd: Crowd, throng: Throng, rng: np.random.Generator) -> None:
        times = {time for door in crowd.doors for span in door.shut for time in span}
        door_times, count = sorted(times - {math.inf}), len(crowd.people)
        shared = (Alarms(throng), Ties(throng), Doorways(), door_times, np.zeros(count, bool))
        self._setting = setting = Setting(throng, rng, *shared, count)
        visitors = defaultdict(list)
        for number, person in enumerate(crowd.people):
            for name in {*person.leisure, *(x for visit in person.schedule for x in visit.places)}:
                visitors[name].append(number)
        for venue in crowd.venues:
            own = visitors[venue.name]
            radius = float(throng.shapes.radius[own or slice(None)].max())
            setting.hosts[venue.name] = Host(setting, venue, len(own), radius)
        self._minds = [Mind(setting, number) for number in range(count)]
        self._lives: dict[int, Living] = {mind.number: live(mind) for mind in self._minds}
        self._company = Company(setting, self._minds)

    @property
    def done(self) -> bool:
        return not self._setting.unfinished

    def think(self) -> None:
        setting = self._setting
        setting.doorways.tick()
        setting.alarms.ring()
        self._run()
        for line in list(setting.lines):
            line.tick()
        self._company.tick()
        self._run()
        self._company.keep_pace()

    def days(self) -> tuple[Day, ...]:
        return tuple(mind.diary.day() for mind in self._minds)

    def _run(self) -> None:
        woken = self._setting.alarms.woken
        while woken:
            number = woken.popleft()
            if number in self._lives:
                if (alarm := next(self._lives[number], None)) is None:
                    del self._lives[number]
                self._setting.alarms.set(number, alarm or Alarm())
