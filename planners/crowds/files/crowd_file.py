"""A crowd from its TOML file, and its rosters. Every person and visit keeps its file and line."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from mannequin.load import Load
from planners.crowds.crowd import MAX_PEOPLE, MAX_TIME_LIMIT, Crowd, Habits
from planners.crowds.files.crowd_tables import CrowdTables, Someone, VenueTable
from planners.crowds.files.door_times import shut_times
from planners.crowds.files.groups import members
from planners.crowds.files.rosters import read_rosters
from planners.crowds.files.written_people import (
    check_size,
    mannequin_of,
    person_of,
    visit_of,
    written_in,
)
from planners.crowds.files.written_times import duration_in, time_in
from planners.crowds.people import Person
from planners.crowds.venues import Door, Venue
from planners.crowds.walking import Walking
from planners.inputs.task_file import check_place, load_of, place_of, routing_of
from planners.inputs.task_problems import validated
from planners.inputs.task_sources import Sources, beside, once, table_named
from planners.inputs.task_tables import Table
from planners.inputs.task_world import checked_kind, world_of
from planners.inputs.toml_lines import lines_of
from planners.tasks import Place
from worlds.errors import InputError, check_range
from worlds.io.source import naming


def crowd_of(tables: dict[str, Any], text: str, path: Path) -> Crowd:
    """The crowd in the parsed `text` of the file at `path`."""
    with written_in(path):
        return _Reader(tables, text, path).crowd()


def _planned(person: Person, begins: float) -> float:
    """The seconds until their last visit ends, if the way takes none."""
    time = max(person.enters or 0.0, begins)
    for visit in person.schedule:
        time = max(time, visit.at or 0.0, visit.until or 0.0) + visit.stay
    return time - begins


class _Reader:
    def __init__(self, tables: dict[str, Any], text: str, path: Path) -> None:
        self.path, self.lines, self.sources = path, lines_of(text), Sources()
        self.file = validated(tables, CrowdTables, self.origin)

    def origin(self, *keys: str | int) -> str:
        """Where the value with these keys was written, or else the table that lacks it."""
        while keys and keys not in self.lines:
            keys = keys[:-1]
        return f"{self.path} line {self.lines.get(keys, 1)}"

    def within(self, name: str, *keys: str | int) -> AbstractContextManager[None]:
        return naming(f"{self.origin(*keys)}: {name}")

    def crowd(self) -> Crowd:
        """The world is read last, since it takes longest."""
        file, table = self.file, self.file.crowd
        kind = checked_kind(file)
        with table_named("crowd"):
            begins = time_in("begins", table.begins)
            limit = duration_in("time_limit", table.time_limit)
            filmed = [time_in("filmed", time) for time in table.filmed or ()]
        cost, routing = routing_of(file.route)
        for key in sorted(file.route.model_fields_set & {"method", "any_angle"}):
            raise InputError(f"[route] {key} is for one person's route, not a crowd's; remove it")
        with table_named("walking"):
            walking = Walking(**dict(file.walking or ()))
        for index, place in enumerate(file.place):
            with self.within(place.name, "place", index):
                check_place(place, kind)
        people = self.people()
        if "time_limit" not in table.model_fields_set:
            limit = min(limit + max(_planned(one, begins) for one in people), MAX_TIME_LIMIT)
        doors = tuple(self.doors(begins, begins + limit))
        spots = [list(p.start.position) for p in people if isinstance(p.start, Place)]
        if not spots and not file.place:
            raise people[0].error(f"there is no place {people[0].start!r}; add it as a [[place]]")
        world = world_of(file, kind, self.path.parent, self.sources, spots)
        return Crowd(
            world,
            people,
            tuple(self.venue(index, place, world) for index, place in enumerate(file.place)),
            doors,
            begins=begins,
            time_limit=limit,
            cost=cost,
            routing=routing,
            habits=Habits(**dict(file.habits or ())),
            walking=walking,
            frame_rate=table.frame_rate,
            filmed=(filmed[0], filmed[1]) if filmed else None,
        )

    def venue(self, index: int, table: VenueTable, world: Any) -> Venue:
        given = table.model_dump(exclude={"lat", "lon"}, exclude_none=True)
        with self.within(table.name, "place", index):
            given["kind"] = table.kind.strip().lower()
            given["service"] = duration_in("service", table.service)
            given["position"] = place_of(table, world).position
            venue = Venue(**given, origin=self.origin("place", index))
            if venue.kind != "counter" and "service" in table.model_fields_set:
                raise InputError('service is for a counter; remove it, or give kind = "counter"')
        return venue

    def doors(self, begins: float, ends: float) -> Iterator[Door]:
        for index, table in enumerate(self.file.door):
            name = table.name or (f"door {index + 1}" if self.file.door[1:] else "door")
            with self.within(name, "door", index):
                door = Door(name, (table.span[0], table.span[1]), shut_times(table, begins, ends))
            yield door

    def people(self) -> tuple[Person, ...]:
        file, people, mentions = self.file, [], 0
        count, visits = len(file.person), sum(len(person.schedule) for person in file.person)
        for index, group in enumerate(file.group):
            with self.within(group.name, "group", index, "count"):
                check_range("count", group.count, 1, MAX_PEOPLE, "people")
                count, visits = count + group.count, visits + group.count * len(group.schedule)
                named = [group.friends, group.dislikes, group.leisure]
                named += [visit.place for visit in group.schedule]
                mentions += group.count * sum(map(len, named))
                check_size(count, visits, mentions)
        for index, table in enumerate(file.person):
            people.append(self.person(table, *_plain(table), "person", index))
        for index, table in enumerate(file.group):
            with self.within(table.name, "group", index):
                drawn = list(members(*_plain(table), file.crowd.seed))
            people += [self.person(table, *member, "group", index) for member in drawn]
        paths = [beside(self.path.parent, name) for name in file.crowd.roster]
        people += read_rosters(paths, {place.name for place in file.place}, people)
        if not people:
            raise InputError(
                'has nobody; add a [[person]], a [[group]], or roster = "…" in [crowd]'
            )
        return tuple(people)

    def person(
        self, table: Someone, given: dict[str, Any], visits: list[dict[str, Any]], *keys: str | int
    ) -> Person:
        schedule = []
        for index, visit in enumerate(visits):
            with self.within(given["name"], *keys, "schedule", index):
                schedule.append(visit_of(visit, self.origin(*keys, "schedule", index)))
        with self.within(given["name"], *keys):
            load = self.load(table, given)
            return person_of(given | {"load": load}, schedule, self.origin(*keys))

    def load(self, table: Someone, given: dict[str, Any]) -> Load | None:
        """A plain box is held alike by everyone, and a mesh by each build in its own way."""
        if (load := table.load) is None:
            return None
        carrier = mannequin_of(given)
        key = load, carrier if load.file or load.grasps else None
        with naming("load", " "):
            return once(
                self.sources, key, lambda: load_of(load, carrier, self.path.parent, self.sources)
            )


def _plain(table: Someone) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    def given(table: Table) -> dict[str, Any]:
        return {k: v for k, v in table if v is not None and k not in ("load", "schedule")}

    return given(table), [given(visit) for visit in table.schedule]
