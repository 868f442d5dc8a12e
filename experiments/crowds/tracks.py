"""Every step of everyone in a short run, for experiments that look at the ways taken."""

from typing import Any

import numpy as np

from planners.crowds import Crowd, CrowdResult
from planners.crowds.run import simulate_crowd
from planners.crowds.stretches import Stretch
from worlds.arrays import Floats

Tracks = list[Floats]  # for each person, rows of x, y, z, the heading and the time


def tracked(crowd: Crowd, seed: int = 0, **options: Any) -> tuple[CrowdResult, Tracks]:
    rows = [np.empty((0, 6))]

    def keep(stretch: Stretch) -> None:
        step, n = np.nonzero(np.isfinite(stretch.poses[1:, :, 0]))
        columns = stretch.poses[step + 1, n], stretch.times[step + 1], stretch.people[n]
        rows.append(np.column_stack(columns))

    result = simulate_crowd(crowd, seed=seed, watchers=[keep], **options)
    table = np.concatenate(rows)
    table = table[np.argsort(table[:, 5], kind="stable")]
    firsts = np.searchsorted(table[:, 5], np.arange(1, len(crowd.people)))
    return result, np.split(table[:, :5], firsts)
