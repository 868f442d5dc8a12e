"""Lanes in two-way flow: python -m experiments.crowds.lanes

People enter a corridor from both ends at random places across it, so any order is of their making.
"""

from typing import NamedTuple

import numpy as np
import pedpy

from experiments.benchmarks.reference import data_folder
from experiments.blocks import Span
from experiments.crowds.measured import TWO_WAY, measured
from experiments.crowds.plans import Plan
from experiments.crowds.replicas import simulated
from planners import Place
from planners.crowds import Crowd, Person, Venue, Visit

CORRIDOR = Plan((-13, 13), (0, 4))
ENDS = (
    Venue("west", (-12.4, 2), "entrance", width=3.8),
    Venue("east", (12.4, 2), "entrance", width=3.8, heading=180),
)
MIDDLE = (-4.0, 4.0)  # m along the corridor, where order is measured
RATE = 3.0  # people a second, from both ends together
STRIP = 0.3  # m each side of a person, within which another is in the same lane
SHUFFLES = 10
SEEDS = range(100, 110)


class Order(NamedTuple):
    """1 if everyone shares a lane only with those who go their way. `shuffled` is what chance
    gives: the same positions, with the directions dealt out at random."""

    found: float
    shuffled: float


def counterflow(seed: int, seconds: float = 60.0) -> Crowd:
    rng = np.random.default_rng(seed)
    people = []
    for number in range(round(RATE * seconds)):
        x, end = ((-11.5, "east"), (11.5, "west"))[number % 2]
        start = Place((x, rng.uniform(0.3, 3.7)))
        people.append(Person(f"person {number + 1}", start, [Visit(end)], number / RATE))
    return Crowd(CORRIDOR.world, people, ENDS, time_limit=seconds + 90)


def lane_order(paths: pedpy.TrajectoryData, along: Span, rng: np.random.Generator) -> Order:
    """The mean over people of ((same − opposite) / (same + opposite))², counting the others in a
    person's strip (Rex and Löwen 2007), each second that both streams fill `along`."""
    rows = paths.data
    ends = rows.groupby("id").x
    rows = rows.assign(way=np.sign(ends.transform("last") - ends.transform("first")))
    rows = rows[rows.x.between(*along) & (rows.frame % round(paths.frame_rate) == 0)]
    scores = []
    for _, frame in rows.groupby("frame"):
        y, ways = frame.y.to_numpy(), frame.way.to_numpy()
        if abs(ways.mean()) > 0.5:
            continue
        near = (np.abs(y[:, None] - y) < STRIP) & ~np.eye(len(y), dtype=bool)
        near = near[near.any(axis=1)]
        dealt = np.column_stack([ways, *(rng.permutation(ways) for _ in range(SHUFFLES))])
        scores.append((near @ dealt / near.sum(axis=1, keepdims=True)) ** 2)
    found, *shuffled = np.concatenate(scores).mean(axis=0)
    return Order(float(found), float(np.mean(shuffled)))


def main() -> None:
    rng = np.random.default_rng(0)
    if data := data_folder():
        order = lane_order(measured(TWO_WAY, data), MIDDLE, rng)
        print(f"measured: order {order.found:.2f}, shuffled {order.shuffled:.2f}")
    for seed in SEEDS:
        result, paths = simulated(counterflow(seed), seed)
        order = lane_order(paths, MIDDLE, rng)
        print(
            f"seed {seed}: order {order.found:.2f}, shuffled {order.shuffled:.2f}; {result.status}"
        )


if __name__ == "__main__":
    main()
