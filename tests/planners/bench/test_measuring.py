"""One trial, in this process: what is timed, and that it is the plan that a user would get."""

import random
import sys
import time
from dataclasses import replace

import numpy as np
import pytest

from mannequin import Load
from planners import Place, Task, plan
from planners.batches import Call
from planners.bench import measuring
from planners.bench.snapshots import load_snapshot, save_snapshot
from planners.bench.trials import Trial
from planners.settings import MAX_SEED
from tests.figures import block
from tests.rooms import crossing, hall, partition
from worlds import Terrain
from worlds.raster import north_up

DOOR = crossing(hall(*partition(1.1, at=1.5)))


@pytest.fixture
def run(tmp_path):
    def run(task=DOOR, seed=0, rehearsed=False, surveyed=False, **settings):
        given = {"case": None, "settings": settings, "timeout": 60.0}
        given |= {"rehearsed": rehearsed, "surveyed": surveyed}
        call = Call(given, seed, save_snapshot(task, tmp_path), tmp_path)
        return Trial(planner="p", task="t", seed=seed, **measuring.run_trial(call))

    return run


@pytest.fixture
def plans(run, monkeypatch):
    """What each call of `plan` was given, and the first of the global random numbers."""
    run()
    calls = []

    def watched(task, seed, timeout):
        calls.append((task.world, set(task.world._derived), seed, random.random()))
        return plan(task, seed=seed, timeout=timeout)

    monkeypatch.setattr(measuring, "plan", watched)
    return calls


@pytest.mark.parametrize("warm", [False, True])
def test_a_trial_is_the_plan_of_that_seed_and_those_settings(run, warm):
    trial = run(seed=5, rehearsed=warm, surveyed=warm, planner="prm", try_guide=False, cost="time")
    settings = replace(DOOR.settings, planner="prm", try_guide=False)
    result = plan(replace(DOOR, settings=settings, cost="time"), seed=5)
    assert trial.solved
    assert (trial.length_m, trial.energy_kcal) == (result.length_m, result.energy_kcal)
    assert 0 < trial.search_s < trial.stage_one_s < sum(trial.timings.values()) < trial.total_s


def test_clearance_is_the_gap_beside_the_load(run):
    """A load 0.7 m wide, held still, goes down the middle of a corridor 1 m wide."""
    walls = [block(f"wall {y}", (-4, 4), (y, y + 0.1), (0, 2.5)) for y in (-0.6, 0.5)]
    load = Load.box((0.3, 0.7, 0.3), mass=5)
    trial = run(crossing(hall(*walls), load, (-1, 0, 0), (1, 0, 0)), move_load=False)
    assert (trial.least_clearance_m, trial.mean_clearance_m) == pytest.approx(
        (0.15, 0.15), abs=5e-4
    )


def test_every_trial_finds_its_world_indexed_and_no_search_made_in_it(run, plans):
    run(seed=1), run(seed=2)
    (first, known, *_), (second, again, *_) = plans
    assert first is not second and known == again and "index" in known
    assert known < set(first._derived)


@pytest.mark.parametrize("given", [0, MAX_SEED])
def test_a_rehearsal_has_the_same_world_and_another_seed(run, plans, given):
    run(seed=given, rehearsed=True)
    (first, _, other, _), (second, _, seed, _) = plans
    assert first is second and seed == given != other


@pytest.mark.parametrize("planner", ["visibility-prm", "ompl:RRTConnect"])
def test_a_survey_is_of_the_trials_own_world_and_comes_before_the_clock(
    run, plans, monkeypatch, planner
):
    surveys = []
    monkeypatch.setattr(
        measuring, "survey", lambda task, timeout: surveys.append((task, len(plans)))
    )
    run(planner=planner, surveyed=True)
    task, plans_before = surveys[-1]
    assert task.world is plans[-1][0] and plans_before == len(plans) - 1


def test_time_off_the_processor_is_told_from_work(run, plans, monkeypatch):
    watched = measuring.plan
    monkeypatch.setattr(measuring, "plan", lambda *a, **k: time.sleep(0.1) or watched(*a, **k))
    trial = run()
    assert 0 < trial.cpu_s < trial.total_s - 0.05


def test_a_run_that_imports_is_made_again_with_the_same_chance(run, plans, monkeypatch):
    watched = measuring.plan

    def importing(*given, **options):
        monkeypatch.setitem(sys.modules, "a_late_import", sys)
        return watched(*given, **options)

    monkeypatch.setattr(measuring, "plan", importing)
    run(seed=3)
    assert [call[2:] for call in plans] == [(3, random.Random(3).random())] * 2


def test_a_blocked_goal_is_the_plans_answer_and_no_crash(run):
    trial = run(replace(DOOR, goal=Place((0, 2, 0))))
    assert (trial.status, trial.length_m) == ("invalid_goal", None)


def test_a_planner_that_cannot_take_a_task_is_not_run_as_another(run):
    trial = run(replace(DOOR, partner=DOOR.mannequin), planner="ompl:RRTConnect")
    assert trial.status == "unsupported" and "two carriers" in trial.reason


def test_tasks_in_one_world_share_its_file(tmp_path):
    first, second = (save_snapshot(t, tmp_path) for t in (DOOR, replace(DOOR, load=None)))
    assert first["world"] == second["world"] and first["task"] != second["task"]
    assert save_snapshot(crossing(hall(*partition(0.8))), tmp_path)["world"] != first["world"]


def test_a_terrain_reaches_a_worker_as_a_terrain(tmp_path):
    heights = np.arange(81, dtype=np.float32).reshape(9, 9) / 50
    heights[4, 4] = np.nan
    task = Task(Terrain(heights, north_up(9, 1.0)), Place((1, 1)), Place((8, 8)))
    read = load_snapshot(*save_snapshot(task, tmp_path).values())
    np.testing.assert_array_equal(read.world.heights, heights)
    assert (read.world.transform, read.goal) == (task.world.transform, task.goal)
