"""Keeping the tracks of the chosen people, and giving them whole-body motion afterward."""

from dataclasses import dataclass, field

import numpy as np

from mannequin.motion import MIN_FRAME_RATE
from planners.clock import Progress
from planners.crowds.crowd import Crowd
from planners.crowds.result import Walk
from planners.crowds.stretches import Shapes, Stretch
from planners.crowds.times import BEAT, STEP, time_of_day
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.terrain import Terrain

MAX_BODIES = 100
MAX_FRAMES = 180_000  # of all the chosen people together: 300 MB of motion.npz
USUAL_FILM = 600.0  # s, at most, unless `filmed` asks for more
CLOSING = 10.0  # s after the film in which doors still matter, since a body has to come to rest


@dataclass
class _Spell:
    """Someone's stay on the floor, as far as it was filmed."""

    begins: float
    poses: list[Floats] = field(default_factory=list)
    ends: float = 0.0


class Bodies:
    """A watcher of those with `whole_body`. It only reads, so the choice changes nobody's way."""

    def __init__(self, crowd: Crowd, shapes: Shapes) -> None:
        self._crowd, self._shapes = crowd, shapes
        self._chosen = np.flatnonzero([person.whole_body for person in crowd.people])
        self._spells: dict[int, list[_Spell]] = {n: [] for n in self._chosen.tolist()}
        self._shut: list[list[tuple[float, float]]] = [[] for _ in crowd.doors]
        self._filmed = crowd.filmed
        if len(self._chosen):
            _check(crowd, len(self._chosen))

    def __call__(self, stretch: Stretch) -> None:
        if not len(self._chosen) or (self._filmed and stretch.times[0] > self._filmed[1] + CLOSING):
            return
        columns = np.flatnonzero(np.isin(stretch.people, self._chosen))
        begins, ends = stretch.times[[0, -1]].tolist()
        if self._filmed is None:
            if not len(columns):
                return
            self._filmed = (begins, begins + min(USUAL_FILM, _longest_film(len(self._chosen))))
        self._note_doors(stretch)
        first, last = self._filmed
        filmed = (stretch.times > first - STEP / 2) & (stretch.times < last + STEP / 2)
        for column in columns.tolist() if first < ends and begins < last else ():
            kept = filmed & ~np.isnan(stretch.poses[:, column, 0])
            if kept.any():
                spells = self._spells[int(stretch.people[column])]
                _extend(spells, stretch.times[kept], stretch.poses[kept, column])

    def walks(self, seed: int, progress: Progress | None = None) -> tuple[Walk, ...]:
        """One for each spell on the floor, by person and then by time."""
        if not any(self._spells.values()):
            return ()
        from planners.crowds.bodies.body_ways import Track
        from planners.crowds.bodies.embodying import embody
        from planners.crowds.bodies.leaves import doors_near
        from planners.warmup import prepare

        prepare(progress)
        crowd, walks = self._crowd, []
        for person, spells in self._spells.items():
            free = -np.inf
            for number, spell in enumerate(spells):
                if progress is not None:
                    progress(f"walking {crowd.people[person].name}, {time_of_day(spell.begins)}")
                poses = np.concatenate(spell.poses)
                times = spell.begins + STEP * np.arange(len(poses))
                shut = doors_near(crowd.doors, self._shut, times, poses)
                # A generator each, so that nobody's motion depends on who else was chosen.
                rng = np.random.default_rng([seed, person, number])
                walk = embody(crowd, self._shapes, Track(person, times, poses, shut, free), rng)
                if walk.motion is not None:
                    free = walk.begins + float(walk.motion.time[-1])
                walks.append(walk)
        return tuple(walks)

    def _note_doors(self, stretch: Stretch) -> None:
        begins, ends = stretch.times[[0, -1]].tolist()
        for door in np.flatnonzero(stretch.shut).tolist():
            periods = self._shut[door]
            joins = periods and begins - periods[-1][1] < BEAT / 2
            periods.append((periods.pop()[0] if joins else begins, ends))


def _extend(spells: list[_Spell], times: Floats, poses: Floats) -> None:
    if not spells or times[0] - spells[-1].ends > STEP / 2:
        spells.append(_Spell(float(times[0]), [poses]))
    elif len(poses) > 1:
        spells[-1].poses.append(poses[1:])
    spells[-1].ends = float(times[-1])


def _longest_film(count: int) -> float:
    return MAX_FRAMES / (MIN_FRAME_RATE * count)


def _check(crowd: Crowd, count: int) -> None:
    if count > MAX_BODIES:
        raise InputError(
            f"{count:,} people have whole_body, over the limit of {MAX_BODIES}; choose fewer"
        )
    if isinstance(crowd.world, Terrain):
        from planners.hiking import check_scale

        check_scale(crowd.world)
    if crowd.filmed is None:
        return
    ends = crowd.begins + crowd.time_limit
    seconds = min(crowd.filmed[1], ends) - max(crowd.filmed[0], crowd.begins)
    if seconds <= 0:
        raise InputError(
            f"filmed is outside the crowd's time, {time_of_day(crowd.begins)} to "
            f"{time_of_day(ends)}; give two times by its clock"
        )
    if seconds > _longest_film(count):
        raise InputError(
            f"filmed lasts {seconds:,.0f} s, and the limit is {_longest_film(count):,.0f} s when "
            f"{count} {'has' if count == 1 else 'have'} whole_body; shorten it, or choose fewer"
        )
