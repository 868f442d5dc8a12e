"""A door of 0.9 m: 200 people leave by it, and two groups of 20 cross in it.

    python -m experiments.crowds.doorways [SEEDS]

Each scene is run for 50 seeds, or as many as are given. A stall is a time in which nobody gets
through the door.
"""

import sys

import numpy as np

from experiments.crowds.plans import Plan, rectangle
from experiments.crowds.tracks import Tracks, tracked
from planners.crowds import Crowd, Person, Venue, Visit

DOOR = 0.9  # m
WALL = (-0.1, 0.1)  # from x to x
ROOMS = Plan((-12, 12), (-6, 6), [rectangle(WALL, (side * DOOR / 2, side * 6)) for side in (-1, 1)])
EXITS = (
    Venue("east", (7, 0), "entrance", width=4, heading=180),
    Venue("west", (-7, 0), "entrance", width=4),
)


def leaving(count: int = 200) -> Crowd:
    room = Venue("room", (-6, 0), width=11)
    people = [Person(f"person {n + 1}", "room", [Visit("east")]) for n in range(count)]
    return Crowd(ROOMS.world, people, [room, *EXITS], time_limit=600)


def crossing(count: int = 20) -> Crowd:
    rooms = [Venue("west room", (-3.5, 0), width=5), Venue("east room", (3.5, 0), width=5)]
    people = [
        Person(f"{goal.name}bound {n + 1}", room.name, [Visit(goal.name)])
        for room, goal in zip(rooms, EXITS, strict=True)
        for n in range(count)
    ]
    return Crowd(ROOMS.world, people, [*rooms, *EXITS], time_limit=300)


def longest_stall(tracks: Tracks) -> float:
    """In seconds, between two people's last passing of the door."""
    passed = [track[np.flatnonzero(np.diff(track[:, 0] > 0))[-1:], 4] for track in tracks]
    return float(np.diff(np.sort(np.concatenate(passed))).max(initial=0.0))


def main(seeds: int) -> None:
    for name, crowd in (("200 leave", leaving()), ("20 and 20 cross", crossing())):
        times, stalls = [], []
        for seed in range(seeds):
            result, tracks = tracked(crowd, seed)
            if result.solved:
                times.append(result.duration_s)
                stalls.append(longest_stall(tracks))
            else:
                print(f"{name}, seed {seed}: {result.reason}")
        print(f"{name}: {len(times)} of {seeds} seeds solved")
        if times:
            print(
                f"  {min(times):.0f} to {max(times):.0f} s, median {np.median(times):.0f} s; "
                f"the longest stall is {max(stalls):.1f} s"
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 50)
