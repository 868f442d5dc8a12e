"""Tests 1, 6 and 9 of the RiMEA guideline: python -m experiments.crowds.rimea"""

from collections.abc import Collection

import numpy as np
import pedpy
import shapely

from experiments.crowds.plans import Plan, rectangle
from experiments.crowds.replicas import simulated
from planners import Place
from planners.crowds import Crowd, Person, Venue, Visit
from planners.crowds.run import simulate_crowd

CORNER = Plan((0, 12), (0, 12), [rectangle((0, 10), (2, 12))])
DOORS = {"door 1": (7.5, 20), "door 2": (22.5, 20), "door 3": (7.5, 0), "door 4": (22.5, 0)}
SEEDS = range(100, 103)


def corridor() -> Crowd:
    """Test 1: one person, at 1.33 m/s, in a corridor 2 m wide that runs on past both marks."""
    walker = Person("walker", Place((-1, 1)), [Visit("end")], speed=1.33)
    end = Venue("end", (41.5, 1), "entrance", width=1.6, heading=180)
    return Crowd(Plan((-2, 42.5), (0, 2)).world, [walker], [end], time_limit=60)


def seconds_for_40_m(paths: pedpy.TrajectoryData) -> float:
    marks = (pedpy.MeasurementLine([(x, 0), (x, 2)]) for x in (0, 40))
    first, last = (
        pedpy.compute_n_t(traj_data=paths, measurement_line=mark)[1].frame.item() for mark in marks
    )
    return float((last - first) / paths.frame_rate)


def corner() -> Crowd:
    """Test 6: twenty people in the first 6 m of a corridor 2 m wide, which turns left."""
    venues = [
        Venue("start", (3, 1), width=2, depth=6),
        Venue("end", (11, 11.5), "entrance", width=1.6, heading=-90),
    ]
    people = [Person(f"person {n}", "start", [Visit("end")]) for n in range(1, 21)]
    return Crowd(CORNER.world, people, venues, time_limit=90)


def least_clearance(paths: pedpy.TrajectoryData, plan: Plan) -> float:
    """From the line of anyone's path to a wall, in metres; 0 if a path leaves the floor."""
    lines = [shapely.LineString(rows[["x", "y"]]) for _, rows in paths.data.groupby("id")]
    inside = shapely.contains(plan.floor, lines)
    return float((shapely.distance(plan.floor.boundary, lines) * inside).min())


def hall(exits: Collection[str] = tuple(DOORS)) -> Crowd:
    """Test 9: a thousand people, spread evenly over 30 m by 20 m, leave by the nearest of `exits`.
    Each is 1 m wide, and the other doors are walled up."""
    blocks, venues = [], []
    for wall, outward in ((0, -1), (20, 1)):
        doors = {name: x for name, (x, y) in DOORS.items() if y == wall and name in exits}
        edges = [0, *(x + side for x in doors.values() for side in (-0.5, 0.5)), 30]
        spans = zip(edges[::2], edges[1::2], strict=True)
        blocks += [rectangle(span, (wall, wall + 0.2 * outward)) for span in spans]
        venues += [
            Venue(name, (x, wall + 1.3 * outward), "entrance", heading=-90 * outward)
            for name, x in doors.items()
        ]
    spots = [(x, y) for x in np.linspace(0.6, 29.4, 40) for y in np.linspace(0.6, 19.4, 25)]
    people = [
        Person(f"person {n}", Place(spot), [Visit(tuple(exits))]) for n, spot in enumerate(spots, 1)
    ]
    return Crowd(Plan((0, 30), (-2, 22), blocks).world, people, venues, time_limit=900)


def main() -> None:
    print(f"test 1: {seconds_for_40_m(simulated(corridor(), 0)[1]):.1f} s, to be from 26 to 34")
    for seed in SEEDS:
        result, paths = simulated(corner(), seed)
        gap = least_clearance(paths, CORNER)
        print(f"test 6, seed {seed}: {result.status}, and no centre within {gap:.3f} m of a wall")
    for seed in SEEDS:
        four, two = (simulate_crowd(c, seed=seed) for c in (hall(), hall(("door 3", "door 4"))))
        print(
            f"test 9, seed {seed}: {four.duration_s:.0f} s by four doors ({four.status}), "
            f"{two.duration_s:.0f} s by two ({two.status}): {two.duration_s / four.duration_s:.2f}"
        )


if __name__ == "__main__":
    main()
