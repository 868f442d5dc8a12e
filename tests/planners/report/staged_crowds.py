"""A crowd's result that is written by hand, so that the tests know what its page must show."""

import numpy as np

from planners.crowds import Crowd, CrowdResult, Day, Door, Entry, Person, Venue, Visit
from planners.crowds.comparison import COSTS, FAILURES, Comparison
from planners.crowds.recording import Recorder
from planners.crowds.stretches import Shapes, Stretch
from planners.crowds.times import BEAT, STEP, STEPS
from tests.browser import HOSTILE
from tests.figures import block
from tests.rooms import ACROSS, BOX, hall, partition

NINE, UPSTAIRS = 9 * 3600.0, 3.0


def played(crowd, duration, where, days, **more):
    """`where` gives S×N×4 poses for a column of seconds. Everyone burns 300 W."""
    recorder, count = Recorder(crowd), len(crowd.people)
    for beat in range(round(duration / BEAT)):
        seconds = BEAT * beat + STEP * np.arange(STEPS + 1)
        poses, times = where(seconds[:, None]), crowd.begins + seconds
        people = np.flatnonzero(~np.isnan(poses[0, :, 0]))
        shut = np.array([door.opens(times[0]) > times[0] for door in crowd.doors], bool)
        recorder(Stretch(times, people, poses[:, people], np.full(len(people), 300 * BEAT), shut))
    shapes = Shapes(np.full(count, 0.2), np.zeros(count), np.full(count, 1.75))
    outcome = ("solved", "everyone finished", 0, duration, tuple(days), shapes)
    return CrowdResult(crowd, *outcome, recorder.playback(), recorder.usage(), **more)


def staged_crowd(row=0.0):
    """From 9:00, for a minute. The porter walks east along y = `row` at 1 m/s from x = -4, and is
    gone after 8 s. One student queues at (-3, -1.5), and hurries from 50 s. Another rests upstairs.
    The gate shuts at 10 s."""
    loft = block("loft", (2, 5), ACROSS, (UPSTAIRS - 0.1, UPSTAIRS))
    people = [
        Person("porter", "way in", [Visit("desk", at=NINE + 5)], load=BOX, friends=[HOSTILE]),
        Person(HOSTILE, "way in", [Visit("desk", NINE + 20, NINE + 40)], dislikes=["student 2"]),
        Person("student 2", "seat"),
    ]
    venues = [
        Venue("way in", (-4, 0, 0), "entrance"),
        Venue("desk", (4, 0, 0), "counter"),
        Venue("seat", (3.5, 0.5, UPSTAIRS), "bench"),
    ]
    gate = Door("gate", ((0, -1, 0), (0, 1, 0)), [(NINE + 10, np.inf)])
    crowd = Crowd(hall(*partition(2.0), loft), people, venues, [gate], begins=NINE)

    def where(seconds):
        poses = np.zeros((len(seconds), 3, 4)) + [
            (0, row, 0, 0),
            (-3, -1.5, 0, 1),
            (3.5, 0.5, 3, 3),
        ]
        poses[:, :1, 0] = seconds - 4
        poses[:, 1:2, 1] += 0.3 * np.maximum(seconds - 50, 0)
        poses[seconds[:, 0] > 8.01, 0] = np.nan
        return poses

    waited = (
        Entry(NINE, NINE + 50, "queueing", "desk"),
        Entry(NINE + 50, NINE + 60, "hurrying", "way in", note=f"gave up {HOSTILE}"),
    )
    days = [
        Day("porter", (Entry(NINE, NINE + 8, "walking", "desk"),), True, 8, 8, 0.6, 0.6, 3.0),
        Day(HOSTILE, waited, True, 3, 60, 4.3, 4.3, missed=1),
        Day("student 2", (Entry(NINE, NINE + 60, "resting", "seat"),), True, 0, 0, 0, 4.3),
    ]
    return played(crowd, 60.0, where, days, timings={"walk": 0.25})


def staged_comparison():
    """In the second layout the porter walks 2 m farther north and saves 3 kcal, give or take 0.1;
    one student loses 1 kcal, and the other nothing."""
    values = {key: np.zeros((2, 3, 3)) for key in COSTS | FAILURES}
    values["travel_kcal"] += 10.0
    values["travel_kcal"][1] += [[-3.1, 1, 0], [-3.0, 1, 0], [-2.9, 1, 0]]
    return Comparison((HOSTILE, "north"), (0, 1, 2), values, (staged_crowd(), staged_crowd(2.0)))
