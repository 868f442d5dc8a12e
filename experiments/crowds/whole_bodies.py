"""How many walks in a crowd pass the verifier, how far they stray, and how near others they come.

python -m experiments.crowds.whole_bodies [SEEDS] [FILMSTRIPS.png]
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from experiments.crowds import doorways, landscapes
from experiments.crowds.plans import Plan, rectangle
from experiments.gait import filmstrips, grounds
from mannequin import Load, Mannequin
from planners.crowds import Crowd, CrowdResult, Door, Person, Venue, Visit
from planners.crowds.bodies.embodying import strays_of
from planners.crowds.result import Walk
from planners.crowds.run import simulate_crowd
from planners.crowds.stretches import STOREY, Stretch
from worlds import World
from worlds.arrays import Floats

CHOSEN = 20
BOX = Load.box((0.3, 0.5, 0.3), 8)


def two_way(world: World, *ends: Sequence[float], count: int, width: float = 3.0) -> Crowd:
    venues = [Venue(f"end {n}", end, width=width) for n, end in enumerate(ends)]
    venues += [Venue(f"exit {n}", end, "entrance", width) for n, end in enumerate(ends)]
    people = [
        Person(f"person {n + 1}", f"end {n % 2}", [Visit(f"exit {1 - n % 2}")])
        for n in range(count)
    ]
    return Crowd(world, people, venues, time_limit=120)


def scenes() -> Iterator[tuple[str, Crowd]]:
    yield "Open floor, two ways", two_way(doorways.ROOMS.world, (3, -4), (9, 4), count=20)
    yield "60 leave by a door", doorways.leaving(60)
    yield "20 and 20 cross in a door", doorways.crossing()
    span = ((0, -doorways.DOOR / 2, 0), (0, doorways.DOOR / 2, 0))
    door = Door("door", span, [(begins, begins + 5) for begins in range(0, 300, 10)])
    yield "A door that shuts every 10 s", replace(doorways.leaving(20), doors=[door])
    counter = Venue("counter", (-10, 0), "counter", width=1, service=4)
    served = doorways.leaving(20)
    people = [replace(p, schedule=[Visit("counter"), Visit("east")]) for p in served.people]
    yield "A queue", replace(served, people=people, venues=[*served.venues, counter])
    carriers = [replace(person, load=BOX) for person in served.people]
    yield "Boxes through a door", replace(served, people=carriers)
    flight = grounds.stairs(0.17, 0.28, 16, at=3.0, width=3.0)
    stairs = two_way(flight, (-1, 0, 0), (12, 0, 2.72), count=20, width=2.5)
    yield "Stairs, two ways", stairs
    carriers = [replace(person, load=BOX) for person in stairs.people[::2]]
    yield "Boxes up the stairs", replace(stairs, people=carriers)
    neck = Plan((-12, 12), (-6, 6), [rectangle((0, 1.1), (y / 4, 6 * y)) for y in (-1, 1)])
    yield "A passage of 0.5 m", replace(served, world=neck.world)
    yield "Round a hill", landscapes.example("hill")
    yield "Over two bridges", landscapes.example("bridges")


def chosen(crowd: Crowd, seed: int) -> Crowd:
    """Some of its people, of statures from 1.5 to 1.95 m, have whole bodies."""
    rng, people = np.random.default_rng(seed), list(crowd.people)
    for n in rng.permutation(len(people))[:CHOSEN]:
        stature = round(rng.uniform(1.5, 1.95), 2)
        body = Mannequin(stature, 24.0 * stature**2)
        people[n] = replace(people[n], mannequin=body, whole_body=True)
    return replace(crowd, people=people)


def measured(result: CrowdResult, stretches: Sequence[Stretch], walk: Walk) -> Floats:
    """Twice a second (N×2): the metres from the pelvis to the track, and those by which any part of
    the body is inside someone else's cylinder."""
    assert walk.motion is not None
    rows, shapes = [], result.shapes
    for stretch in stretches:
        time, poses, own = stretch.times[0], stretch.poses[0], stretch.people == walk.person
        if not (own.any() and 0 <= time - walk.begins <= walk.motion.time[-1]):
            continue
        capsules = walk.motion.capsules[np.abs(walk.motion.time + walk.begins - time).argmin(), 0]
        near = ~own & (np.abs(poses[:, 2] - poses[own, 2]) < STOREY)
        others, (x, y, _, heading) = stretch.people[near], poses[near].T
        axes = (x + 1j * y + shapes.offset[others] * np.exp(1j * heading))[:, None]
        start, end = (capsules[:, k] + 1j * capsules[:, k + 1] for k in (0, 3))
        share = np.clip(((axes - start) / (end - start + 1e-12)).real, 0.0, 1.0)
        gaps = np.abs(axes - start - share * (end - start)) - capsules[:, 6]
        inside = (shapes.radius[others, None] - gaps).max(initial=0.0)
        rows.append((strays_of(walk.motion, walk.begins, np.array([time]), poses[own])[0], inside))
    return np.array(rows).reshape(-1, 2)


def main(seeds: int, picture: Path | None) -> None:
    print(
        "| Scene | Verified | Strays: median, 95%, most | In a cylinder: of the time, 95%, most |"
    )
    strips = []
    for name, crowd in scenes():
        walks: list[Walk] = []
        rows = []
        for seed in range(seeds):
            stretches: list[Stretch] = []
            result = simulate_crowd(chosen(crowd, seed), seed=seed, watchers=[stretches.append])
            walks += result.walks
            rows += [measured(result, stretches, w) for w in result.walks if w.motion is not None]
        passed, (strays, inside) = [w for w in walks if w.motion is not None], np.vstack(rows).T
        print(
            f"| {name} | {len(passed)} of {len(walks)} | {np.median(strays):.2f}, "
            f"{np.quantile(strays, 0.95):.2f}, {max(w.strays_m for w in passed):.2f} m | "
            f"{(inside > 0).mean():.0%}, {np.quantile(inside, 0.95):.2f}, {inside.max():.2f} m |",
            *(f"\n  {walk.reason}" for walk in walks if walk.motion is None),
            flush=True,
        )
        task, motion = passed[0].task, passed[0].motion
        assert motion is not None
        middle = motion.time[-1] / 2
        strips.append(filmstrips.Strip(name, task.world, motion, middle - 1, middle + 1, task.load))
    if picture is not None:
        filmstrips.sheet(strips, picture)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2, Path(sys.argv[2]) if sys.argv[2:] else None)
