"""Walks by way of waypoints, and from another person's path."""

from dataclasses import replace

import numpy as np
import pytest

from mannequin import Mannequin
from mannequin.skeleton import ROOT_YAW
from planners import Place, learn, plan
from planners.attempts import walk_alone
from planners.clock import Clock
from planners.jobs.job import do_job
from planners.stages import finding
from tests.figures import block
from tests.rooms import BOX, crossing, hall, partition, solved
from worlds import InputError

ZIGZAG = (Place((-1.5, 1)), Place((0.5, -1)))


def passes(result, place):
    """The frame nearest to a place, the metres from it, and the speed there."""
    track = result.motion.q[:, 0, :2]
    gaps = np.linalg.norm(track - place.position[:2], axis=1)
    frame = int(gaps.argmin())
    return frame, gaps[frame], np.linalg.norm(track[frame + 3] - track[frame - 3]) * 5


@pytest.mark.parametrize("load", [None, BOX])
def test_waypoints_are_walked_through_in_order_without_a_stop(load):
    result = solved(crossing(hall(), load, via=ZIGZAG))
    frames, gaps, speeds = zip(*(passes(result, place) for place in ZIGZAG), strict=True)
    assert frames[0] < frames[1] and max(gaps) < 0.1 and min(speeds) > 0.4


def test_a_waypoints_heading_is_kept():
    via = Place((0, 0), 90)
    result = solved(crossing(hall(), via=[via]))
    yaw = np.degrees(result.motion.q[passes(result, via)[0], 0, ROOT_YAW])
    assert yaw % 360 == pytest.approx(90, abs=15)


def test_a_waypoint_too_near_a_wall_to_stand_at_is_passed_beside():
    via = Place((0, 2.35))
    assert passes(solved(crossing(hall(), None, via=[via])), via)[1] < 0.25


def test_a_waypoint_in_a_pillar_is_named():
    pillar = block("pillar", (0, 1), (-1.5, -0.5), (0, 2.5))
    result = plan(crossing(hall(pillar), via=[ZIGZAG[0], Place((0.5, -1, 0))]))
    assert result.status == "invalid_goal"
    assert "waypoint 2" in result.reason and "pillar" in result.reason


def test_a_waypoint_that_cannot_be_walked_to_is_named():
    plinth = block("plinth", (0, 1), (-1.5, -0.5), (0, 0.6))
    task = crossing(hall(plinth), via=[ZIGZAG[0], Place((0.5, -1, 0.6))])
    assert "joins waypoint 1 to waypoint 2" in do_job(task, 0, Clock()).reason


def test_a_roadmap_serves_a_job_but_not_one_with_another_load():
    task = crossing(hall(*partition(1.0)), via=ZIGZAG[:1])
    roadmap = learn(task)
    solved(task, roadmap=roadmap)
    with pytest.raises(InputError, match="learn it again"):
        plan(replace(task, load=None), roadmap=roadmap)


def test_another_persons_path_is_fitted_with_no_search(monkeypatch):
    task = crossing(hall(*partition(1.1)))
    first = solved(task)
    monkeypatch.setattr(finding, "_first_path", None)
    second = walk_alone(replace(task, mannequin=Mannequin(1.6, 55)), 1, Clock(), like=first)
    assert second.solved
    assert second.length_m == pytest.approx(first.length_m, rel=0.03)


def test_another_persons_path_that_is_blocked_gives_way_to_a_search():
    first = solved(crossing(hall(*partition(1.1, at=-1.5))))
    result = walk_alone(crossing(hall(*partition(1.1, at=1.5))), 0, Clock(), like=first)
    track = result.motion.q[:, 0]
    assert track[np.abs(track[:, 0]).argmin(), 1] == pytest.approx(1.5, abs=0.55)
