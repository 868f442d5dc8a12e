"""Two people pick a load up, carry it and put it down."""

import numpy as np
import pytest

from experiments.examples import EXAMPLES
from experiments.teams.buildings import staircase
from mannequin import Load, Mannequin
from planners import Place, Task, plan, read_task, verify
from planners.clock import Clock
from planners.handling.rests import rest_of
from planners.teams.chain import rises_of
from planners.teams.itinerary import itinerary_of
from planners.teams.jobs import job_trials
from planners.teams.placings import placings
from planners.teams.trials import Trial
from tests.figures import block
from tests.rooms import hall, solved

TEAMS = EXAMPLES / "teams"
CRATE = Load.box((1.6, 0.35, 0.3), 30)


def test_both_walk_up_lift_together_and_put_the_crate_on_the_bench():
    result = solved(read_task(TEAMS / "pallet_to_bench.toml"))
    motion = result.motion
    assert verify(result.task, motion).passed
    lifted, lowered = np.flatnonzero(np.diff(motion.resting))
    assert motion.holding[lifted : lowered + 2].all() and not motion.holding[[0, -1]].any()
    assert (np.linalg.norm(motion.q[lifted, :, :2] - motion.q[0, :, :2], axis=1) > 0.7).all()
    assert motion.T_world_load[0, :3, 3] == pytest.approx([2, 0, 0.144 + 0.175], abs=0.005)
    assert motion.T_world_load[-1, :3, 3] == pytest.approx([6, 3, 0.75 + 0.175], abs=0.005)


def test_after_a_set_down_on_the_floor_person_0_walks_on_to_the_goal():
    start, goal, put = Place((-4, 0), 0), Place((3.5, 1), 0), Place((0, 0), 0)
    motion = solved(Task(hall(), start, goal, CRATE, put=put, partner=Mannequin(1.6, 58))).motion
    assert motion.holding[0].all() and motion.resting[-1]
    assert motion.q[-1, 0, :2] == pytest.approx([3.5, 1], abs=0.05)


def test_a_load_with_one_end_against_a_wall_cannot_be_taken_by_two():
    world = hall(block("cupboard", (0.85, 2), (-1, 1), (0, 2)))
    task = Task(
        world, Place((-3, 1)), Place((-2, -1)), CRATE, pick=Place((0, 0, 0), 0), partner=Mannequin()
    )
    result = plan(task)
    assert result.status == "not_found" and "at each of its ends" in result.reason


def test_nobody_is_thought_to_stand_on_the_table_from_which_two_cannot_reach_a_load():
    world, pick = hall(block("table", (-1.4, 1.4), (-0.6, 0.6), (0, 0.75))), Place((0, 0, 0.75), 0)
    result = plan(
        Task(world, Place((-3, 1)), Place((-2, -1)), CRATE, pick=pick, partner=Mannequin())
    )
    assert result.status == "not_found" and "within 0.5 m at each of its ends" in result.reason


def test_a_crate_is_taken_from_the_floor_by_grasps_that_can_tilt_it_up_a_flight():
    crate, building = Load.box((2.4, 0.3, 0.3), 30), staircase(riser=0.17, going=0.28, count=12)
    start, goal, pick = Place((-4.8, 1, 0)), Place((4.5, 0, 2.04)), Place((-2.5, 0, 0), 0)
    task, clock = Task(building.world, start, goal, crate, pick=pick, partner=Mannequin()), Clock()
    trials = job_trials(task, crate, itinerary_of(task, clock), np.random.default_rng(0), clock)
    formation = next(trial for trial in trials if isinstance(trial, Trial)).team.formation
    assert max(np.abs(rises_of(formation))) > 2.6 * 0.17 / 0.28  # They stand 2.6 m apart.


def test_two_stand_beside_a_pallet_and_not_on_its_rim():
    crate, pick = Load.box((0.8, 0.5, 0.4), 50), Place((0, 0, 0.144), 0)
    world = hall(block("pallet", (-0.6, 0.6), (-0.45, 0.45), (0, 0.144)))
    task = Task(world, Place((-3, 1)), Place((-2, -1)), crate, pick=pick, partner=Mannequin())
    route, rest = itinerary_of(task, Clock()), rest_of(task, "pick", pick)
    (placing,) = placings(route.systems, route.spots[0].at, crate, np.eye(3), rest)
    # Toes are about 0.18 m ahead of a person's axis.
    assert (np.abs(placing.grounds[:, 0]) > 0.6 + 0.18).all()
