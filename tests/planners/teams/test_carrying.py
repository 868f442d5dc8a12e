"""Two people carry one load on stairs, through a door and round a corner, or say why not."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from experiments.examples import EXAMPLES
from experiments.teams.buildings import door_and_corner, quarter_turn, staircase
from mannequin import Load, Mannequin
from mannequin.skeleton import HAND, ROOT_YAW
from planners import Place, Task, plan, read_task, verify
from planners.clock import Clock
from planners.pipeline import answer
from tests.figures import block
from tests.rooms import hall, solved
from worlds import InputError, World, shapes

TEAMS = EXAMPLES / "teams"
ANYONE, SHORT, TALL = Mannequin(), Mannequin(1.55, 54), Mannequin(1.93, 92)
CRATE, SOFA = Load.box((2.4, 0.3, 0.2), 25), Load.box((2.0, 0.85, 0.8), 40)
EFFORT = 12_000  # enough for one round of a search that is stuck


@cache
def example(name):
    return solved(read_task(TEAMS / f"{name}.toml"))


def across_the_hall(load, **more):
    return Task(hall(), Place((-3.5, 0), 0), Place((1, 0.5), 0), load, **{"partner": ANYONE} | more)


def forward_speeds(motion):
    """F×2, along the way that each person faces."""
    velocity = np.gradient(motion.q[..., :2] @ (1, 1j), motion.time, axis=0)
    return (velocity * np.exp(-1j * motion.q[..., ROOT_YAW])).real


def test_two_carry_a_long_crate_up_a_staircase():
    result = example("staircase")
    motion = result.motion
    assert verify(result.task, motion).passed
    assert motion.holding.shape[1:] == (2, 2) and motion.holding.all() and not motion.resting.any()
    assert motion.q[-1, :, 2] - motion.q[0, :, 2] == pytest.approx([14 * 0.17] * 2, abs=0.02)
    # The flight rises at 31°, of which the arms take up a few.
    assert 22 < np.degrees(np.arcsin(np.abs(motion.T_world_load[:, 2, 0]).max())) < 31


def test_the_upper_carrier_backs_up_the_stairs_at_an_easy_pace():
    speeds = forward_speeds(example("staircase").motion)
    assert speeds[:, 0].mean() > 0.25 and -0.45 < speeds[:, 1].mean() < -0.25


def test_the_climb_takes_the_energy_of_lifting_both_people_and_the_load():
    work = (82 + 62 + 28) * 9.81 * 14 * 0.17 / 4184
    # Muscle is at best a quarter efficient, and they also walk 9 m each.
    assert 4 * work < example("staircase").energy_kcal < 10 * work


def test_a_sofa_is_rolled_on_its_side_for_a_door_and_goes_round_the_corner():
    result = example("sofa")
    poses = result.motion.T_world_load
    assert verify(result.task, result.motion).passed
    assert np.abs(poses[:, 2, 0]).min() > 0.98  # Its 0.85 m are upright.
    assert np.abs(poses[0, 0, 1]) > 0.85 and np.abs(poses[-1, 1, 1]) > 0.85  # It goes lengthwise.
    assert result.length_m < 1.1 * (np.hypot(4, 1) + 4.3 + 4)


def test_tall_carriers_bend_their_knees_to_get_a_sofa_under_a_lintel():
    world, start, _ = door_and_corner(door=1.0)
    tall_sofa = Load.box((2.0, 0.9, 0.9), 40)
    motion = solved(Task(world, start, Place((1, 0, 0), 0), tall_sofa, TALL, partner=TALL)).motion
    in_the_door = np.abs(motion.T_world_load[:, 0, 3]).argmin()
    assert (motion.q[0, :, 2] - motion.q[in_the_door, :, 2]).min() > 0.04


def test_people_of_different_sizes_go_down_two_flights_and_round_the_landing():
    world, foot, top = quarter_turn(count=5, width=1.6)
    task = Task(world, Place(top.position), Place(foot.position), CRATE, TALL, partner=SHORT)
    motion = solved(task).motion
    assert motion.q[0, 0, 2] - motion.q[-1, 0, 2] == pytest.approx(10 * 0.17, abs=0.02)


def test_both_walk_forward_with_a_plank_on_the_level():
    motion = solved(across_the_hall(Load.box((0.25, 2.4, 0.05), 12))).motion
    assert (forward_speeds(motion).max(axis=0) > 1.0).all()


def test_a_level_load_stays_level_between_a_tall_and_a_short_carrier():
    tray = Load.box((1.5, 0.6, 0.3), 30, level=True)
    motion = solved(across_the_hall(tray, mannequin=TALL, partner=SHORT)).motion
    assert motion.T_world_load[:, 2, 2] == pytest.approx(1.0)


def test_two_share_a_compact_load_that_is_too_heavy_for_one():
    motion = solved(across_the_hall(Load.box((0.45, 0.4, 0.35), 55))).motion
    palms = motion.capsules[:, :, list(HAND), :3].mean(axis=2)
    sides = np.einsum(
        "fpi,fi->fp", palms - motion.T_world_load[:, None, :3, 3], palms[:, 1] - palms[:, 0]
    )
    assert (sides[:, 0] < 0).all() and (sides[:, 1] > 0).all()


def test_a_mesh_too_large_for_one_is_carried_along_its_length_however_it_lies_in_its_file():
    seat = shapes.box((-1, 1), (-0.42, 0.42), (0, 0.45)) + shapes.box(
        (-1, 1), (0.2, 0.42), (0, 0.8)
    )
    seat = seat.turned(60)
    load = Load.from_mesh(seat.vertices, seat.faces, 40, shared=True)
    motion = solved(across_the_hall(load)).motion
    length = motion.T_world_load[0, :3, :3] @ (np.cos(np.pi / 3), np.sin(np.pi / 3), 0)
    between = motion.q[0, 1, :3] - motion.q[0, 0, :3]
    assert abs(length @ between) / np.linalg.norm(between) > 0.99


def test_person_0_passes_each_waypoint_and_a_seed_repeats():
    via = [Place((-2, 1.3)), Place((-0.5, -1.2), -20)]
    first, second = (solved(across_the_hall(SOFA, via=via), seed=3).motion for _ in range(2))
    assert np.array_equal(first.q, second.q)
    gaps = [np.linalg.norm(first.q[:, 0, :2] - place.position, axis=1) for place in via]
    assert max(gap.min() for gap in gaps) < 0.1 and gaps[0].argmin() < gaps[1].argmin()


def test_a_partner_may_stand_on_open_stairs_and_not_under_them():
    treads = [
        block(
            f"tread {n}", (0.28 * n, 0.28 * n + 0.3), (-0.6, 0.6), (0.17 * n + 0.13, 0.17 * (n + 1))
        )
        for n in range(8)
    ]
    world = World.from_parts([block("floor", (-8, 3), (-0.7, 0.7), (-0.1, 0)), *treads])
    motion = solved(
        Task(world, Place((-1.3, 0), 0), Place((-5, 0), 0), SOFA, partner=ANYONE)
    ).motion
    assert motion.q[0, 1, 2] - motion.q[0, 0, 2] > 0.45


def test_a_level_load_cannot_climb_a_flight_and_the_answer_says_where():
    world, start, goal = staircase()
    task = Task(world, start, goal, Load.box((1.5, 0.7, 0.2), 20, level=True), partner=ANYONE)
    clock = Clock()
    clock.effort = EFFORT
    result = answer(task, 0, clock)
    assert result.status == "not_found" and "is to stay level" in result.reason
    assert result.bottleneck.parts[0].startswith("step") and result.bottleneck.q.shape == (2, 53)
    assert 0 < result.trace.nearest[0, 0] < 1 and len(result.trace.reached) > 100


def test_a_corner_too_tight_for_a_sofa_is_named():
    # A 2 × 0.8 m rectangle needs corridors of (2 + 2 × 0.8) / √8 = 1.27 m.
    world, _, goal = door_and_corner(door=1.1, corridor=1.1)
    clock = Clock()
    clock.effort = EFFORT
    result = answer(Task(world, Place((0.7, 0), 0), goal, SOFA, partner=ANYONE), 0, clock)
    assert not result.solved and result.bottleneck.parts[0] in result.reason
    assert result.bottleneck.parts[0] in ("inner corner", "east wall", "south wall")
    assert np.hypot(result.bottleneck.at[0] - 3.5, result.bottleneck.at[1] - 0.55) < 1.6


def test_an_end_with_no_room_for_the_load_is_blocked():
    task = across_the_hall(SOFA)
    result = plan(replace(task, goal=Place((4, 0), 0)))
    assert result.status == "invalid_goal" and "'east wall'" in result.reason


def test_a_load_too_small_for_four_hands_is_refused():
    with pytest.raises(InputError, match="leave the partner out"):
        plan(across_the_hall(Load.box((0.12, 0.1, 0.1), 2)))


def test_two_bend_their_knees_under_a_beam_that_one_would_only_duck():
    beam = block("beam", (0.4, 0.6), (-2.5, 2.5), (1.58, 2.5))
    task = Task(hall(beam), Place((-4.2, 0), 0), Place((4.2, 0)), CRATE, partner=ANYONE)
    pelvis = solved(task).motion.q[..., 2]
    assert (pelvis[0] - pelvis.min(axis=0) > 0.15).all()


def test_both_carriers_count_toward_the_limit_on_frames(monkeypatch):
    task = across_the_hall(CRATE)
    frames = len(solved(task).motion.time)
    monkeypatch.setattr("mannequin.motion.MAX_FRAMES", frames)
    with pytest.raises(InputError, match=f"frames, over the limit of {frames}"):
        plan(task)
