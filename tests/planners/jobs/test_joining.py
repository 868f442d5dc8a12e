"""Drafts that are joined end to end."""

import math
from dataclasses import replace

import numpy as np
import pytest

from mannequin.skeleton import ROOT_YAW
from planners import Place, Task
from planners.jobs.joining import joined, trimmed
from planners.results import Repair
from planners.stages.drafts import Draft
from tests.rooms import hall, solved
from worlds import InputError


def walked(start, goal):
    """With the frames 40 to 50 said to be repaired."""
    result = solved(Task(hall(), start, goal))
    frames = np.arange(40, 51)
    trace = replace(result.trace, repaired=frames, q_before=result.motion.q[frames, 0])
    return Draft(result.motion, result.length_m, trace, (Repair("spine", 40, 50),))


@pytest.fixture(scope="module")
def walks():
    middle = Place((0, 0), 0)
    first, second = walked(Place((-3, 0), 0), middle), walked(middle, Place((2, 0), 0))
    second.motion.q[..., ROOT_YAW] += math.tau
    second.trace.q_before[:, ROOT_YAW] += math.tau
    return trimmed(first, False, True), trimmed(second, True, False), second


def test_the_repairs_of_a_later_walk_are_renumbered(walks):
    first, second, untrimmed = walks
    whole = joined([first, second])
    shift = first.frames - 1 - (untrimmed.frames - second.frames)
    assert whole.repairs == (Repair("spine", 40, 50), Repair("spine", 40 + shift, 50 + shift))
    assert whole.trace.q_before == pytest.approx(whole.motion.q[whole.trace.repaired, 0])


def test_a_join_has_one_frame_and_no_whole_turn(walks):
    whole = joined(walks[:2])
    assert whole.frames == len(whole.trace.power) == walks[0].frames + walks[1].frames - 1
    assert np.ptp(whole.motion.q[..., ROOT_YAW]) < 0.5
    assert whole.length_m == pytest.approx(5, abs=0.01)


def test_walks_that_each_keep_the_limit_on_frames_may_not_pass_it_together(walks, monkeypatch):
    frames = walks[0].frames + walks[1].frames - 1
    monkeypatch.setattr("mannequin.motion.MAX_FRAMES", frames)
    assert joined(walks[:2]).frames == frames
    monkeypatch.setattr("mannequin.motion.MAX_FRAMES", frames - 1)
    with pytest.raises(InputError, match=f"{frames} frames, over the limit of {frames - 1}"):
        joined(walks[:2])
