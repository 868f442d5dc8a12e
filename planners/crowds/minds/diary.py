"""The record of one person's day, which grows only when something changes."""

from mannequin.energy.model import JOULES_PER_KCAL
from planners.crowds.result import Day, Doing, Entry
from planners.crowds.throng import Throng


class Diary:
    def __init__(self, throng: Throng, person: int) -> None:
        self._throng, self._person = throng, person
        self._entries: list[Entry] = []
        self._open: Entry | None = None
        self._set_out: tuple[float, float] | None = None  # the time, and the joules so far
        self._travelled = (0.0, 0.0)
        self.finished, self.late_s, self.missed = False, 0.0, 0

    @property
    def doing(self) -> Doing | None:
        return self._open.doing if self._open else None

    def write(self, doing: Doing, place: str, other: str = "", note: str = "") -> None:
        """Begin an entry. One that took no time is dropped, and hands on its note."""
        now, last = self._throng.time, self._open
        if last and not note and last[2:5] == (doing, place, other):
            return
        if last and last.begins < now:
            self._entries.append(last._replace(ends=now))
        elif last:
            note = "; ".join(filter(None, (last.note, note)))
        self._open = Entry(now, now, doing, place, other, note)

    def note(self, text: str) -> None:
        """Tell of a decision, which begins an entry of its own."""
        doing, place, other = self._open[2:5] if self._open else ("waiting", "", "")
        self.write(doing, place, other, text)

    def close(self) -> None:
        self._entries, self._open = self._so_far(), None

    def set_out(self) -> None:
        self._set_out = self._set_out or self._meters()

    def arrive(self) -> None:
        self._travelled, self._set_out = self._travel(), None

    def day(self) -> Day:
        throng, person = self._throng, self._person
        seconds, joules = self._travel()
        return Day(
            throng.crowd.people[person].name,
            tuple(self._so_far()),
            self.finished,
            float(throng.metres[person]),
            seconds,
            joules / JOULES_PER_KCAL,
            float(throng.joules[person]) / JOULES_PER_KCAL,
            self.late_s,
            self.missed,
            int(throng.replans[person]),
        )

    def _so_far(self) -> list[Entry]:
        now, last = self._throng.time, self._open
        if last and (last.begins < now or last.note):
            return [*self._entries, last._replace(ends=now)]
        return self._entries

    def _meters(self) -> tuple[float, float]:
        return self._throng.time, float(self._throng.joules[self._person])

    def _travel(self) -> tuple[float, float]:
        if self._set_out is None:
            return self._travelled
        (seconds, joules), now = self._travelled, self._meters()
        return seconds + now[0] - self._set_out[0], joules + now[1] - self._set_out[1]
