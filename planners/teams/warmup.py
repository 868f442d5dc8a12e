"""A call of each of two carriers' own kernels, with the types of a real plan."""

import numpy as np

from planners.clock import Clock
from planners.search.ends import end_states
from planners.search.guide import costs_round
from planners.search.system import System
from planners.teams._kernels.pairs import (
    FOOTING,
    SIDES,
    footings,
    load_gaps,
    pair_gaps,
    upright_gaps,
)
from planners.teams.guidance import Field


def rehearse_kernels(system: System) -> None:
    index, start = system.ground.obstacles, end_states(system)[0][:3].copy()
    footings(system.ground, start[None], np.zeros((1, 2)), np.empty((1, FOOTING)))
    Field(system, *costs_round(system, start, start, 0.0, Clock())).at(start[None])
    boxes, frames = np.ones((1, 6)), np.append(start, np.eye(3))[None]
    gaps, pairs = np.zeros((1, 2 * SIDES)), np.full((1, 2 * SIDES, 2), -1)
    load_gaps(index, boxes, frames, 0.1, gaps, pairs)
    pair_gaps(index, boxes, frames, pairs, gaps)
    upright_gaps(index, np.zeros((1, 4)), 0.1, np.empty(1), np.empty(1, np.int64))
