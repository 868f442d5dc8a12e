"""Fit the walking model, and print the values for planners/crowds/walking.py:
python -m experiments.crowds.fit

It sees only `measured.FITTED`. The search is the cross-entropy method, which bears a noisy loss. It
starts from `START`, whatever the present defaults are, and each generation has a seed of its own.
"""

from pathlib import Path

import numpy as np

from experiments.benchmarks.reference import required_data
from experiments.crowds.measured import FITTED, measured
from experiments.crowds.measures import flow, steady_state
from experiments.crowds.replicas import replica, unverified
from planners.crowds import Walking
from worlds.arrays import Floats

# What is free: where it starts, and the standard deviation of its logarithm.
START = {
    "speed": (1.4, 0.04),
    "time_gap": (0.25, 0.15),
    "jam": (5.7, 0.15),
    "caution": (2.3, 0.15),
    "wariness": (0.1, 0.3),
    "squeeze": (0.35, 0.1),
}
GENERATIONS, CANDIDATES, KEPT = 6, 12, 4
MEMORY = 0.5  # the share of its spread that the search keeps from one generation to the next
SPEED_ERROR, DENSITY_ERROR, FLOW_ERROR = 0.15, 0.3, 0.15  # m/s, a share, a share: each counts as 1


def errors(walking: Walking, data: Path, seed: int) -> Floats:
    found = []
    for run, shares in FITTED.items():
        both = unverified(replica(run, data, walking), seed), measured(run, data)
        if run.area:
            ours, theirs = (steady_state(paths, run.area, shares) for paths in both)
            found.append((ours.speed - theirs.speed) / SPEED_ERROR)
            found.append((ours.density / theirs.density - 1) / DENSITY_ERROR)
        if run.gate:
            ours, theirs = (flow(paths, run.gate, shares) for paths in both)
            found.append((ours / theirs - 1) / FLOW_ERROR)
    return np.array(found)


def _walking(logarithms: Floats) -> Walking:
    return Walking(**dict(zip(START, np.exp(logarithms).round(2).tolist(), strict=True)))


def fit(data: Path, rng: np.random.Generator) -> Walking:
    start, spread = np.transpose(list(START.values()))
    mean = np.log(start)
    for generation in range(GENERATIONS):
        candidates = rng.normal(mean, spread, (CANDIDATES, len(START)))
        losses = [np.mean(errors(_walking(each), data, generation) ** 2) for each in candidates]
        best = candidates[np.argsort(losses)[:KEPT]]
        spread = MEMORY * spread + (1 - MEMORY) * np.sqrt(np.mean((best - mean) ** 2, axis=0))
        mean = best.mean(axis=0)
        print(f"loss {np.median(losses):.2f}, least {min(losses):.2f}: {np.exp(mean).round(2)}")
    return _walking(mean)


def main() -> None:
    data = required_data()
    print(fit(data, np.random.default_rng(0)))


if __name__ == "__main__":
    main()
