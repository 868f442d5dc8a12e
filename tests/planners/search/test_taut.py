"""Stage I's first try: the guide, pulled taut."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from mannequin import Load
from planners import Settings, survey
from planners._kernels.hubs import DEGREE
from planners._kernels.steering import CURVE, HOLD, SLIDE
from planners._kernels.sweeps import LOAD_MARGIN
from planners.clock import Clock
from planners.results import Blocked
from planners.search.ends import end_states
from planners.search.guide import graphs_of
from planners.search.system import system_of
from planners.search.taut import taut
from planners.stages.trajectory import time_path
from tests.figures import block
from tests.rooms import ACROSS, BOX, crossing, hall, partition, solved
from worlds import InputError, World
from worlds.index import box_hits, cylinder_hits

DOOR = hall(*partition(1.0, at=1.2))


def pulled(task):
    system = system_of(task)
    return system, taut(system, *end_states(system), Clock())


def errands(world, load, rng, count):
    """The systems and the paths, of so many random walks, that have a taut path."""
    for _ in range(count):
        start, goal = ((x, rng.uniform(-1.6, 1.6), 0) for x in rng.permutation([-4.0, 4.0]))
        headings = [rng.uniform(-180, 180) if rng.random() < 0.7 else None for _ in range(2)]
        try:
            system, path = pulled(crossing(world, load, start, goal, headings))
        except Blocked:
            continue
        if path is not None:
            yield system, path


def among_rods(rng):
    """Rods 2 mm thick, some of them only at the height of a load."""
    spots = rng.uniform((-2.8, -2.4, 0.0), (2.8, 2.4, 1.3), (9, 3))
    return hall(*(block("rod", (x, x + 0.002), (y, y + 0.002), (z, z + 0.3)) for x, y, z in spots))


def test_it_takes_a_door_forward_and_about_the_shortest_way():
    system, path = pulled(crossing(DOOR, goal=(2.4, -1)))
    assert set(path.modes) <= {CURVE, SLIDE} and path.rise == 0.0
    assert path.states[[0, -1]] == pytest.approx(np.array(end_states(system)))
    shortest = np.hypot(3, 1.95) + np.hypot(2.4, 1.95)
    assert shortest < time_path(system, path).length < 1.1 * shortest


@pytest.mark.parametrize("load", [None, BOX, Load.box((0.2, 1.1, 0.1), 4)])
def test_a_path_that_is_called_free_is_free_every_few_millimetres_among_thin_rods(load):
    rng, count = np.random.default_rng(1), 0
    for _ in range(6):
        for system, path in errands(among_rods(rng), load, rng, 4):
            slow = replace(system, limits=system.limits._replace(forward=0.1, turn_rate=0.1))
            x, y, _, heading = time_path(slow, path).states[:, :4].T
            room, world, count = system.ground.room, system.task.world, count + 1
            cylinders = np.column_stack(np.broadcast_arrays(x, y, 0.06, room.ducked, room.radius))
            assert (cylinder_hits(world, cylinders) < 0).all()
            if load is not None:
                turns = Rotation.from_euler("z", heading[:, None])
                hold = path.states[0, HOLD:]
                centres = turns.apply(hold[:3]) + np.column_stack([x, y, 0 * x])
                turns *= Rotation.from_euler("xyz", hold[3:])
                centres += turns.apply(system.grip.boxes[1, :3].copy())
                size = np.ptp(load.vertices, axis=0) + 2 * LOAD_MARGIN - 1e-6
                assert (box_hits(world, size, centres, turns.as_matrix()) < 0).all()
    assert count >= 8


def test_what_earlier_searches_left_with_the_world_changes_no_path():
    world = among_rods(np.random.default_rng(2))
    used = list(errands(world, BOX, np.random.default_rng(3), 12))
    assert len(used) > 6
    for system, path in used:
        _, anew = pulled(replace(system.task, world=replace(world)))
        assert np.array_equal(anew.states, path.states)


@pytest.mark.parametrize(("speed", "acceleration"), [(1.3, 1.0), (0.5, 0.2), (3.0, 1.5)])
def test_its_coarser_timing_keeps_the_limits_and_takes_as_long(speed, acceleration):
    rng, settings = np.random.default_rng(4), Settings(speed=speed, acceleration=acceleration)
    for system, path in errands(among_rods(rng), None, rng, 12):
        system = system_of(replace(system.task, settings=settings))
        coarse, fine = time_path(system, path), time_path(system, replace(path, rise=np.inf))
        velocity = np.diff(coarse.states[:, :2], axis=0) * coarse.rate
        assert np.linalg.norm(velocity, axis=1).max() < 1.005 * speed
        most = np.linalg.norm(np.diff(velocity, axis=0), axis=1).max() * coarse.rate
        assert most < 1.03 * acceleration
        turning = np.abs(np.diff(coarse.states[:, 3])).max() * coarse.rate
        assert turning < 1.03 * system.limits.turn_rate
        assert coarse.time[-1] == pytest.approx(fine.time[-1], rel=0.03)


def test_over_a_rug_it_rises_as_any_other_path_does():
    system, path = pulled(crossing(hall(block("rug", (-1, 1), ACROSS, (0, 0.025)))))
    assert path.rise == pytest.approx(0.05, abs=0.03)
    coarse, fine = time_path(system, path), time_path(system, replace(path, rise=np.inf))
    heights = np.interp(coarse.states[:, 0], fine.states[:, 0], fine.states[:, 2])
    assert coarse.states[:, 2] == pytest.approx(heights, abs=0.002)
    assert heights.max() == pytest.approx(0.025)


@pytest.mark.parametrize(
    "task",
    [
        crossing(hall(block("platform", (-1, 1), ACROSS, (0, 0.15)))),
        crossing(hall(block("beam", (-0.1, 0.1), ACROSS, (1.62, 1.9)))),
        crossing(hall(block("duct", (-0.2, 0.2), (-2.5, 1.4), (1.62, 2.5))), goal=(1.5, -1, 0)),
        crossing(DOOR, Load.box((0.2, 1.2, 0.2), 5)),
        crossing(DOOR, goal=(-3, 0, 0)),
        crossing(DOOR, settings=Settings(try_guide=False)),
    ],
    ids=["steps", "beam", "duct", "wide load", "side step", "turned off"],
)
def test_it_leaves_to_the_roadmap_what_needs_more_than_a_forward_walk(task):
    assert pulled(task)[1] is None
    solved(task)


def test_a_plan_walks_it_whatever_the_seed():
    task = crossing(DOOR)
    one, other = (solved(task, seed=seed) for seed in (0, 1))
    assert one.length_m == other.length_m == time_path(*pulled(task)).length


def test_after_a_survey_a_search_has_no_hub_to_work_out_and_finds_the_same_path():
    task = crossing(replace(DOOR))
    elsewhere = crossing(task.world, start=(4, -1.5, 0), goal=(3, 1, 0))
    assert survey(elsewhere)
    lattice, hubs, _ = graphs_of(system_of(task))
    known = lattice.used[0], hubs.rows[:, DEGREE].sum()
    _, path = pulled(task)
    assert (lattice.used[0], hubs.rows[:, DEGREE].sum()) == known
    assert np.array_equal(path.states, pulled(crossing(replace(DOOR)))[1].states)


def test_a_survey_stops_on_time_and_names_a_blocked_start():
    yard = World.from_parts([block("yard", (-30, 30), (-30, 30), (-0.1, 0))])
    assert not survey(crossing(yard), timeout=1e-9)
    with pytest.raises(InputError, match=r"partition south.*move it"):
        survey(crossing(DOOR, start=(0, -1, 0)))


def test_it_keeps_from_a_drop_as_from_a_wall_and_turns_one_way_round_it():
    slabs = block("a", (0, 10), (0, 1.6), (-0.1, 0)), block("b", (0, 4), (1.6, 5), (-0.1, 0))
    task = crossing(World.from_parts(slabs), BOX, (7, 0.6, 0), (2.2, 4.2, 0), (None, None))
    x, y, _, heading = time_path(*pulled(task)).states[:, :4].T
    assert np.hypot(x - 4, y - 1.6).min() > 0.25
    assert np.abs(np.diff(heading)).sum() < abs(heading[-1] - heading[0]) + 0.15
