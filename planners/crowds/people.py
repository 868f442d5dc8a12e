"""A person and their schedule (Mukai, section 2). Times are by the crowd's clock."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from mannequin.body import Mannequin
from mannequin.load import Load
from mannequin.strain.strength import heaviest_load
from planners.crowds.times import LATEST, time_of_day
from planners.tasks import Place
from worlds.bounded import make_plain
from worlds.errors import InputError, check_kind, check_range

SPEED_RANGE = (0.2, 2.5)  # m/s
WIDTH_RANGE = (0.25, 3.0)  # m


def _names(given: str | Sequence[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


@dataclass(frozen=True)
class Visit:
    """Be at `place` by `at`, and remain `until` a time or for `stay` seconds. Several places are
    alternatives. Without `at`, a person sets out as soon as they are free."""

    place: str | Sequence[str]
    at: float | None = None
    until: float | None = None
    stay: float = 0.0
    origin: str = ""  # where it was written, if not where its person was

    def __post_init__(self) -> None:
        make_plain(self)
        if not self.places:
            raise InputError("a visit has no place; name one")
        for key, time in (("at", self.at or 0), ("until", self.until or 0), ("stay", self.stay)):
            check_range(key, time, 0.0, LATEST, "seconds")
        if self.until is not None and self.stay:
            raise InputError("a visit has both until and stay; keep one")
        if self.at is not None and self.until is not None and self.until < self.at:
            raise InputError(
                f"the visit to {self.named} begins at {time_of_day(self.at)} and ends earlier, at "
                f"{time_of_day(self.until)}; correct one"
            )

    @property
    def places(self) -> tuple[str, ...]:
        return _names(self.place)

    @property
    def named(self) -> str:
        return " or ".join(map(repr, self.places))


@dataclass(frozen=True, eq=False)
class Person:
    """Someone who appears at `start`, a venue's name or a spot, at the time `enters`.

    `character` is from -1 to 1, and people whose characters are alike take to each other.
    `strength` and `rank` are from 0 to 1. `speed` is their own on the level, in m/s; without it,
    one is drawn. `width` is the room that they take, if not their body's and their load's.
    `leisure` names the venues for their spare time. `origin` says where they were written.
    """

    name: str
    start: str | Place
    schedule: Sequence[Visit] = ()
    enters: float | None = None  # by default, when the crowd begins
    character: float = 0.0
    strength: float = 0.5
    rank: float = 0.5
    mannequin: Mannequin = field(default_factory=Mannequin)
    load: Load | None = None
    speed: float | None = None
    width: float | None = None
    friends: Sequence[str] = ()
    dislikes: Sequence[str] = ()
    leisure: Sequence[str] = ()
    whole_body: bool = False
    origin: str = ""

    def __post_init__(self) -> None:
        make_plain(self)
        check_kind("name", self.name, str)
        check_kind("mannequin", self.mannequin, Mannequin)
        if self.load is not None:
            check_kind("load", self.load, Load)
            if self.load.mass > (most := heaviest_load(self.mannequin)):
                raise InputError(
                    f"the load of {self.load.mass:g} kg is beyond human strength: the limit for "
                    f"someone of this size is {most:.1f} kg; lighten it"
                )
        if not self.name.strip():
            raise InputError("name is empty; give each person their own")
        if not isinstance(self.start, str | Place):
            raise InputError("start must be the name of a place, or a Place")
        if not isinstance(self.schedule, Sequence) or not all(
            isinstance(visit, Visit) for visit in self.schedule
        ):
            raise InputError("schedule must be a list of visits, even of one")
        for key in ("friends", "dislikes", "leisure"):
            object.__setattr__(self, key, _names(getattr(self, key)))
        check_range("character", self.character, -1.0, 1.0)
        check_range("strength", self.strength, 0.0, 1.0)
        check_range("rank", self.rank, 0.0, 1.0)
        check_range("enters", self.enters or 0.0, 0.0, LATEST, "seconds")
        if self.speed is not None:
            check_range("speed", self.speed, *SPEED_RANGE, "m/s")
        if self.width is not None:
            check_range("width", self.width, *WIDTH_RANGE, "metres")

    def error(self, problem: str, visit: Visit | None = None) -> InputError:
        """With the person's name, and the file and line of the visit or else of the person."""
        origin = (visit.origin if visit else "") or self.origin
        return InputError(f"{origin}{': ' * bool(origin)}{self.name}: {problem}")
