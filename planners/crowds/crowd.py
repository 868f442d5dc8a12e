"""The question that is put to a crowd: a world, its venues and doors, and its people."""

import difflib
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from planners.costs import Cost, cost_of
from planners.crowds.people import Person, Visit
from planners.crowds.times import LATEST, STEP, time_of_day
from planners.crowds.venues import Door, Venue
from planners.crowds.walking import Walking
from planners.settings import Routing
from planners.tasks import Place, check_world
from worlds.bounded import bounded_array, make_plain
from worlds.errors import InputError, check_kind, check_range, shown
from worlds.floor_plan import FloorPlan
from worlds.terrain import Terrain
from worlds.world import World

MAX_PEOPLE = 100_000
MAX_DOORS = 1000
MAX_TIME_LIMIT = 86_400.0  # s
FRAME_RATES = (1, 2, 4, 5, 10, round(1 / STEP))


@dataclass(frozen=True, kw_only=True)
class Habits:
    """What people do beyond keeping to their schedules. Each can be switched off."""

    hurry: bool = True  # when late
    change_plan: bool = True  # when it is too late
    rest: bool = True  # when tired
    leisure: bool = True  # in spare time
    approach: bool = True  # a friend who is noticed
    wait: bool = True  # for a friend who is coming
    side_by_side: bool = True
    avoid: bool = True  # those who are disliked
    queue: bool = True
    cut_in: bool = True
    replan: bool = True  # round a jam, when falling behind


@dataclass(frozen=True, eq=False)
class Crowd:
    """`people` in a `world`, from `begins` by the clock for at most `time_limit` seconds.

    Ways are chosen by `cost`, with the energy model and the stamina of `routing`. Trajectories have
    `frame_rate` frames a second. Whole-body motion is made between the two times of `filmed`, or
    from the start.
    """

    world: World | Terrain | FloorPlan
    people: Sequence[Person]
    venues: Sequence[Venue] = ()
    doors: Sequence[Door] = ()
    begins: float = 0.0
    time_limit: float = 3600.0
    cost: str | Cost = "energy"
    routing: Routing = field(default_factory=Routing)
    habits: Habits = field(default_factory=Habits)
    walking: Walking = field(default_factory=Walking)
    frame_rate: int = 10
    filmed: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        make_plain(self)
        check_world(self.world)
        for key, wanted in (("routing", Routing), ("habits", Habits), ("walking", Walking)):
            check_kind(key, getattr(self, key), wanted)
        for key, kind in (("people", Person), ("venues", Venue), ("doors", Door)):
            given = getattr(self, key)
            if not isinstance(given, Sequence) or not all(isinstance(x, kind) for x in given):
                raise InputError(f"{key} must be a list of {kind.__name__}, even of one")
        check_range("the number of people", len(self.people), 1, MAX_PEOPLE)
        check_range("the number of doors", len(self.doors), 0, MAX_DOORS)
        check_range("begins", self.begins, 0.0, LATEST, "seconds")
        check_range("time_limit", self.time_limit, 1.0, MAX_TIME_LIMIT, "seconds")
        cost_of(self.cost, self.routing.energy_model)
        if self.frame_rate not in FRAME_RATES:
            rates = ", ".join(map(str, FRAME_RATES))
            raise InputError(f"frame_rate is {shown(self.frame_rate)}; use {rates}")
        filmed = bounded_array((0, 1) if self.filmed is None else self.filmed)
        if filmed.shape != (2,) or not filmed[0] < filmed[1]:
            raise InputError("filmed must be two times, the earlier first")
        for what, named in (("places", self.venues), ("doors", self.doors)):
            if twice := [name for name, n in Counter(x.name for x in named).items() if n > 1]:
                raise InputError(f"two {what} are named {twice[0]!r}; rename one")
        for number, person in enumerate(self.people):
            if self.numbers[person.name] != number:
                other = self.people[self.numbers[person.name]]
                raise other.error("someone else has that name; rename one")
            self._check_names(person)
            self._check_schedule(person)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each person's place in `people`, by name."""
        return {person.name: number for number, person in enumerate(self.people)}

    @cached_property
    def venue(self) -> dict[str, Venue]:
        """By name."""
        return {venue.name: venue for venue in self.venues}

    def start_of(self, person: int) -> Venue | Place:
        start = self.people[person].start
        return self.venue[start] if isinstance(start, str) else start

    def _check_names(self, person: Person) -> None:
        places: list[tuple[str, Visit | None]] = [(name, None) for name in person.leisure]
        places += [(person.start, None)] if isinstance(person.start, str) else []
        places += [(name, visit) for visit in person.schedule for name in visit.places]
        for name, visit in places:
            if name not in self.venue:
                raise person.error(f"there is no place {name!r}; {_hint(name, self.venue)}", visit)
        for name in (*person.friends, *person.dislikes):
            if name not in self.numbers:
                raise person.error(f"there is nobody named {name!r}; {_hint(name, self.numbers)}")
            if name == person.name:
                raise person.error("friends and dislikes are other people; remove their own name")
        if both := sorted(set(person.friends) & set(person.dislikes)):
            raise person.error(f"{both[0]!r} is both a friend and disliked; keep one")

    def _check_schedule(self, person: Person) -> None:
        """Someone may enter too late for a visit, but no visit may begin before the last ends."""
        if person.enters is not None and person.enters < self.begins:
            raise person.error(
                f"enters at {time_of_day(person.enters)}, before the crowd begins at "
                f"{time_of_day(self.begins)}; change one"
            )
        free, busy = self.begins, ""
        for visit in person.schedule:
            fixed = visit.until if visit.at is None else visit.at
            if fixed is not None and fixed < free:
                when = f"{'until' if visit.at is None else 'at'} {time_of_day(fixed)}"
                problem = (
                    f"the schedule overlaps: the visit to {visit.named} is {when}, but {busy} "
                    f"{time_of_day(free)}; change one of the times"
                    if fixed >= self.begins
                    else f"the visit to {visit.named} is {when}, before the crowd begins at "
                    f'{time_of_day(self.begins)}; write times as "9:30" or "14:00"'
                )
                raise person.error(problem, visit)
            ends = (visit.at or free) + visit.stay if visit.until is None else visit.until
            if ends > free:
                free, busy = ends, f"the one to {visit.named} lasts until"


def _hint(name: str, known: Collection[str]) -> str:
    lowered = {each.lower(): each for each in known}
    if close := difflib.get_close_matches(name.lower(), lowered, 1):
        return f"did you mean {lowered[close[0]]!r}?"
    return f"use {', '.join(map(repr, known))}" if 0 < len(known) <= 12 else "add it, or correct it"
