"""The four behaviours of Arechavaleta, Esteves and Laumond (2004), and the stage behind each."""

from dataclasses import replace

import numpy as np
import pytest

from mannequin.skeleton import FOREARM, HEAD
from planners import plan, verify
from planners.clock import Clock
from planners.search.ends import end_states
from planners.search.system import system_of
from planners.stages.animation import animate, motion_of
from planners.stages.finding import find_path
from planners.stages.repair import repair
from planners.stages.trajectory import time_path
from tests.bullet import clearance
from tests.planners.paper_tasks import example
from tests.rooms import solved
from worlds.scenes import factory, living_room, monkey_bars

SEEDS = range(3)


def unverified(task, edit=lambda states: states, seed=0):
    """What the three stages give, with the trajectory edited after Stage I."""
    system, rng = system_of(task), np.random.default_rng(seed)
    trajectory = time_path(system, find_path(system, *end_states(system), None, rng, Clock()))
    animation = animate(system, replace(trajectory, states=edit(trajectory.states.copy())))
    return motion_of(system, repair(system, animation, rng, Clock())[0])


def collisions(task, motion):
    return [fault.parts for fault in verify(task, motion).faults if fault.kind == "collision"]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_tray_rises_over_the_piano_and_stays_level(seed):
    task = example("piano")
    tray = solved(task, seed=seed).motion.T_world_load
    bottom = tray[:, 2, 3] - task.load.size[2] / 2
    beside = np.abs(tray[:, 0, 3] - living_room.PIANO_X - 0.5) < 0.3
    assert max(bottom[0], bottom[-1]) < living_room.PIANO_HEIGHT - 0.05
    assert bottom[beside].min() > living_room.PIANO_HEIGHT
    assert tray[:, 2, 2].min() > np.cos(np.radians(1))


def test_the_tray_hits_the_piano_if_it_is_not_raised():
    def unraised(states):
        states[:, 6] = states[0, 6]
        return states

    task = example("piano", repair_arms=False)
    assert any(
        a == "load" and "piano" in b for a, b in collisions(task, unverified(task, unraised))
    )


def test_a_tray_that_may_not_rise_goes_the_long_way_round_the_piano():
    root = solved(example("piano", move_load=False), seed=0).motion.q[:, 0]
    assert root[:, 1].min() < living_room.PIANO_NORTH - living_room.PIANO_WIDTH


@pytest.mark.parametrize("seed", SEEDS)
def test_an_elbow_swivels_past_the_lamp_and_the_tray_is_left_alone(seed):
    result = solved(example("lamp"), seed=seed)
    assert {repair.kind for repair in result.repairs} == {"swivel"}
    T_world_body = result.task.mannequin.body_poses(result.motion.q[:, 0])
    elbow = np.linalg.solve(T_world_body[:, 3], T_world_body[:, FOREARM[1]])[:, 1, 3]
    assert abs(elbow[result.repairs[0].first]) < abs(elbow[0]) - 0.005
    assert np.ptp(result.motion.T_world_load[:, 2, 3]) < 0.01


@pytest.mark.parametrize("seed", SEEDS)
def test_the_arm_hits_the_lamp_without_the_repair_of_the_arms(seed):
    task = example("lamp", repair_arms=False)
    touching = collisions(task, unverified(task, seed=seed))
    assert touching and all("arm" in a and "lamp" in b for a, b in touching)


@pytest.mark.parametrize("seed", SEEDS)
def test_where_no_elbow_may_swivel_the_loop_generator_moves_the_tray_and_keeps_it_level(seed):
    result = solved(example("lamp", swivel_range=0), seed=seed)
    assert {repair.kind for repair in result.repairs} == {"loop"}
    tray, root = result.motion.T_world_load, result.motion.q[:, 0]
    swivelled = solved(example("lamp"), seed=seed).motion
    assert np.array_equal(root[:, :6], swivelled.q[:, 0, :6])
    assert np.abs(tray - swivelled.T_world_load).max() > 0.005
    assert tray[:, 2, 2].min() > np.cos(np.radians(1))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_head_ducks_under_the_bars_no_more_than_it_must_and_comes_up_again(seed):
    head = solved(example("monkey_bars"), seed=seed).motion.capsules[:, 0, HEAD]
    top = head[:, [2, 5]].max(axis=1) + head[:, 6]
    under = np.abs(head[:, 0] - np.mean(monkey_bars.LADDER_X)) < 1.0
    assert monkey_bars.RUNG_UNDERSIDE - 0.1 < top[under].max() < monkey_bars.RUNG_UNDERSIDE + 0.01
    assert min(top[0], top[-1]) > 1.74


def test_the_head_hits_the_bars_without_the_repair_of_the_spine():
    task = example("monkey_bars", repair_spine=False)
    assert any(a == "head" for a, _ in collisions(task, unverified(task)))
    result = plan(task)
    assert result.status == "not_found" and "head and" in result.reason


@pytest.mark.parametrize("seed", SEEDS)
def test_the_worker_ducks_under_the_balcony_and_turns_the_rail_between_the_drums(seed):
    result = solved(example("factory"), seed=seed)
    rail = result.motion.T_world_load
    passing = np.abs(rail[:, 0, 3] - factory.DRUMS_X).argmin()
    assert abs(rail[passing, 1, 3] - factory.AISLE_Y) < factory.DRUM_GAP / 2
    assert abs(rail[passing, 1, 1]) * result.task.load.size[1] < factory.DRUM_GAP
    assert rail[[0, -1], 1, 1] == pytest.approx(1, abs=0.01)
    assert "spine" in {repair.kind for repair in result.repairs}


def test_the_rail_hits_the_drums_if_it_is_not_turned():
    def unturned(states):
        states[:, 3], states[:, 4:] = 0.0, states[0, 4:]
        return states

    task = example("factory", repair_arms=False)
    assert any(a == "load" and "drum" in b for a, b in collisions(task, unverified(task, unturned)))


@pytest.mark.parametrize("name", ["piano", "lamp", "monkey_bars", "factory"])
def test_pybullet_agrees_that_the_motion_is_free(name):
    result = solved(example(name), seed=0)
    assert clearance(result.task.world, result.motion, result.task.load, substeps=3) > 0


def test_the_box_goes_up_the_factorys_open_stairs():
    task = example("balcony")
    motion = solved(task, seed=0).motion
    assert motion.q[-1, 0, 2] - motion.q[0, 0, 2] == pytest.approx(2.1, abs=0.01)
    assert clearance(task.world, motion, task.load, substeps=2) > 0
