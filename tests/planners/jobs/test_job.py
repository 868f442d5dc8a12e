"""Whole jobs: the walk up, the lift, the carry, the set-down and the walk away."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from mannequin import Load
from mannequin.skeleton import FOOT, ROOT_YAW
from planners import Place, Task, load_result, plan, read_task, save_result, verify
from tests import rooms
from tests.figures import block
from tests.manual.pages import blocks
from tests.rooms import hall, partition

ROOT = Path(__file__).parents[3]
CARTON = Load.box((0.3, 0.4, 0.25), mass=8)
TABLE = block("table", (2, 2.8), (-0.6, 0.6), (0, 0.8))
ON_THE_TABLE = Place((2.17, 0, 0.8), 0)
MIDDLE = Place((0, 0))
solved = partial(rooms.solved, timeout=600)


def spells(flags):
    """The value and the length of each run."""
    firsts = np.r_[0, np.flatnonzero(np.diff(flags)) + 1]
    return flags[firsts].tolist(), np.diff(firsts, append=len(flags))


@pytest.fixture(scope="module")
def job():
    return solved(read_task(ROOT / "planners/examples/jobs/bench_to_pallet.toml"))


def test_a_box_goes_from_a_warehouse_shelf_onto_a_pallet(data, tmp_path):
    text = blocks("docs/jobs.md", "toml")[0]
    scene = (data / "scenes" / "warehouse.obj").as_posix()
    (tmp_path / "task.toml").write_text(text.replace("warehouse.obj", scene))
    result = solved(read_task(tmp_path / "task.toml"))
    first, last = result.motion.T_world_load[[0, -1], :3, 3]
    # The shelf's board is at 0.79 m. The floor is at 0.034 m, and the pallet 0.144 m high.
    assert first == pytest.approx((3.6, 0.19, 0.79 + 0.125), abs=0.01)
    assert last == pytest.approx((0.92, -3, 0.034 + 0.144 + 0.125), abs=0.005)
    assert verify(result.task, result.motion).passed


def test_the_load_rests_is_carried_and_rests_again(job):
    motion = job.motion
    assert spells(motion.load_resting)[0] == [True, False, True]
    assert spells(motion.hand_contact.all(axis=(1, 2)))[0] == [False, True, False]
    heights = motion.T_world_load[[0, -1], 2, 3]
    assert heights == pytest.approx([0.85 + 0.125, 0.144 + 0.125], abs=0.005)


def test_the_joins_have_no_pause_and_no_jump(job):
    motion = job.motion
    still, lengths = spells(np.abs(np.diff(motion.q, axis=0)).max(axis=(1, 2)) < 1e-5)
    assert lengths[1:-1][still[1:-1]].max(initial=0) / 30 < 0.5
    assert np.abs(np.diff(motion.q[:, 0, ROOT_YAW])).max() < 0.2
    assert np.diff(motion.time) == pytest.approx(1 / 30)


def test_the_figures_are_those_of_the_whole_job(job):
    corners = np.array([(0, 0), (3.3, 0), (2.5, 3), (0, 4), (0, 0)])
    assert job.length_m == pytest.approx(np.hypot(*np.diff(corners, axis=0).T).sum(), rel=0.2)
    assert job.duration_s == job.motion.time[-1]
    # Between standing, at 1.4 W/kg, and a brisk walk with a load.
    assert 1.4 < job.energy_kcal * 4184 / job.duration_s / 75 < 6
    ankles = job.task.mannequin.body_poses(job.motion.q[:, 0])[..., :2, 3][:, list(FOOT)].mean(
        axis=1
    )
    assert np.linalg.norm(job.trace.cylinders[:, :2] - ankles, axis=1).max() < 0.25


def test_bending_to_the_pallet_takes_more_power_than_standing(job):
    lowest = job.motion.q[:, 0, 2].argmin()
    assert job.trace.power[lowest - 30 : lowest + 30].mean() > 1.5 * job.trace.power[0]


def test_a_job_is_stored_and_read_back_with_its_trace(job, tmp_path):
    save_result(job, tmp_path, report=False)
    stored = load_result(tmp_path)
    assert np.array_equal(stored.motion.hand_contact, job.motion.hand_contact)
    assert stored.trace.power == pytest.approx(job.trace.power)


def test_with_no_put_the_load_is_held_at_the_goal_and_a_seed_repeats():
    task = Task(hall(TABLE), MIDDLE, Place((-2, 1), 180), CARTON, pick=ON_THE_TABLE)
    motion = solved(task, seed=3).motion
    assert spells(motion.load_resting)[0] == [True, False]
    assert np.array_equal(solved(task, seed=3).motion.q, motion.q)


def test_with_no_pick_and_no_goal_the_job_ends_beside_the_load():
    motion = solved(Task(hall(TABLE), MIDDLE, ON_THE_TABLE, CARTON, put=ON_THE_TABLE)).motion
    assert spells(motion.load_resting)[0] == [False, True]
    assert not motion.hand_contact[-1].any()
    assert np.linalg.norm(motion.q[-1, 0, :2] - (2.17, 0)) < 1.0


def test_a_low_load_is_walked_round_and_not_stepped_on():
    low = Load.box((0.3, 0.4, 0.2), mass=5)
    task = Task(hall(), Place((-2, 0), 0), Place((2, 0), 0), low, put=Place((0, 0), 0))
    result = solved(task)
    assert result.attempts == 2
    after = result.trace.cylinders[result.motion.load_resting, :2]
    assert np.abs(after[np.abs(after[:, 0]) < 0.1, 1]).min(initial=1.0) > 0.2 + 0.2


@pytest.mark.parametrize(("end", "status"), [("pick", "invalid_start"), ("put", "invalid_goal")])
def test_an_end_on_the_resting_load_is_blocked(end, status):
    result = plan(Task(hall(), MIDDLE, MIDDLE, CARTON, **{end: Place((0.05, 0))}))
    assert result.status == status
    assert "meets the resting load" in result.reason


def test_a_load_in_a_sealed_room_is_refused_before_the_time_is_up():
    task = Task(hall(TABLE, *partition(0.2)), Place((-2, 0)), Place((-2, 1)), CARTON)
    result = plan(replace(task, pick=ON_THE_TABLE), timeout=600)
    assert result.status in ("impossible", "not_found")
    assert "time ran out" not in result.reason
    assert result.bottleneck is not None


def test_a_goal_that_is_cut_off_is_refused_before_any_lift_is_sought():
    task = Task(
        hall(TABLE, *partition(0.2)), Place((1, 0)), Place((-2, 0)), CARTON, put=ON_THE_TABLE
    )
    result = plan(task)
    assert not result.solved and "handling" not in result.timings
