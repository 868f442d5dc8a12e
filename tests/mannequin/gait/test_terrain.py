"""Feet on stairs and slopes, single steps, and what no person can manage."""

import numpy as np
import pytest
from pytest import approx

from experiments.gait import grounds
from experiments.gait.measures import FLOOR
from mannequin import Foothold, Mannequin, ParametricGait, step_to, walk
from mannequin.skeleton import FOOT
from planners import Place, Task, verify
from tests.mannequin.gait.strolls import faults, footprints, keys_along
from worlds import InputError

RISER, GOING, FIRST, COUNT = 0.18, 0.27, 1.5, 10


@pytest.fixture(scope="module", params=[1, -1], ids=["up", "down"])
def flight(request):
    world = grounds.stairs(request.param * RISER, GOING, COUNT, FIRST)
    return request.param, walk(world, keys_along(0.45, 5.5), frame_rate=240)


def test_each_tread_takes_one_foot_and_the_feet_take_turns(flight):
    sign, motion = flight
    sides, feet = footprints(motion)
    treads = sign * (feet[:, 2] - feet[:, 6] - 0.002) / RISER
    on_stairs = (treads > 0.5) & (treads < COUNT - 0.5)
    assert treads[on_stairs] == approx(np.arange(1, COUNT))
    assert np.diff(sides[on_stairs]).all()
    middles = (feet[on_stairs, 0] + feet[on_stairs, 3]) / 2
    assert np.floor((middles - FIRST) / GOING) == approx(np.arange(COUNT - 1))


def test_a_foot_in_mid_swing_clears_each_nosing_by_a_centimetre(flight):
    sign, motion = flight
    n = np.arange(COUNT)
    nosings = FIRST + n * GOING + 1j * RISER * (n + 1 if sign > 0 else -n)
    feet = motion.capsules[:, 0, FOOT]
    fast = np.abs(np.gradient(feet[..., 3], axis=0)) * 240 > 1.0
    heel, toe = (feet[fast][:, k, None] + 1j * feet[fast][:, k + 2, None] for k in (0, 3))
    share = np.clip(((nosings - heel) / (toe - heel)).real, 0, 1)
    assert fast.sum() > 200
    assert np.abs(heel + share * (toe - heel) - nosings).min() > 0.04 + 0.01


@pytest.mark.parametrize("slope", [-25, -8, 12, 22, 29])
def test_a_planted_foot_lies_along_a_ramp(slope):
    _, feet = footprints(walk(grounds.ramp(slope), keys_along(0.55, 7)))
    feet = feet[(feet[:, 0] > 1.6) & (feet[:, 3] < 5.4)]
    rise, run = feet[:, 5] - feet[:, 2], feet[:, 3] - feet[:, 0]
    assert len(feet) > 5 and np.degrees(np.arctan2(rise, run)) == approx(slope, abs=0.2)


def test_single_steps_land_on_their_footholds_even_twice_with_one_foot_and_up_a_kerb():
    world = grounds.stairs(0.15, 0.3, 1, at=0.75)
    holds = [Foothold("right", 0.4, -0.2, -10), Foothold("left", 0.45, 0.1, 5)]
    holds += [Foothold("left", 0.9, 0.15, 20), Foothold("right", 0.95, -0.1, 0)]
    motion = step_to(world, (0, 0, 0), holds)
    poses = Mannequin().body_poses(motion.q[:, 0])[:, FOOT]
    reached = []
    for side, x, y, heading in holds:
        foot = poses[:, int(side == "right")]
        there = np.hypot(foot[:, 0, 3] - x, foot[:, 1, 3] - y) < 1e-6
        frame = np.flatnonzero(there & motion.foot_contact[:, 0, int(side == "right")])[0]
        assert np.degrees(np.arctan2(foot[frame, 1, 0], foot[frame, 0, 0])) == approx(heading)
        reached.append(frame)
    assert reached == sorted(reached)
    assert verify(Task(world, Place((0, 0, 0), 0), Place((0.925, 0.025, 0.15))), motion).passed


def test_no_footholds_is_standing_still():
    assert np.ptp(step_to(FLOOR, (1, 2, 30), []).q, axis=0).max() < 1e-9


@pytest.mark.parametrize(
    ("hold", "message"),
    [
        (
            Foothold("left", 1.5, 0.1),
            "1.49 m ahead from the other foot; the limits are -0.70 to 0.70",
        ),
        (Foothold("left", 0.3, -0.2), "outward from the other foot; the limits are 0.14 to 0.55"),
        (Foothold("left", 0, 0.2, 90), "turned outward"),
        (Foothold("left", 0.6, 0.1), "within the highest step, 0.25 m"),
        (Foothold("both", 0.1, 0.1), 'give "left" or "right"'),
    ],
)
def test_a_foothold_out_of_reach_is_refused_with_the_limit(hold, message):
    with pytest.raises(InputError, match=f"foothold 0.*{message}"):
        step_to(grounds.stairs(0.28, 1, 1, at=0.5), (0, 0, 0), [hold])


@pytest.mark.parametrize(
    ("world", "keys", "message"),
    [
        (FLOOR, keys_along(13, 200), "the speed is 13 m/s, over the limit of 5 m/s"),
        (FLOOR, keys_along(1, 4, facing=90), "sideways is 1 m/s, over the limit of 0.6 m/s"),
        (FLOOR, keys_along(2, 9, facing=180), "backward is 2 m/s, over the limit of 1.08 m/s"),
        (FLOOR, [(0, 0, 0, 0), (2, 0, 0, 720)], "turn is 360 °/s, over the limit of 110 °/s"),
        (FLOOR, keys_along(4.5, 60, curvature=0.16), "acceleration is .* over the limit of 3 m/s²"),
        (grounds.ramp(40), keys_along(0.4, 7), "steeper than the limit of 30°"),
        (grounds.stairs(0.45, 1, 1), keys_along(0.4, 4), "than the highest step, 0.25 m"),
        (
            grounds.stairs(-0.45, 1, 1),
            keys_along(0.4, 4),
            "no ground within the highest step, 0.25",
        ),
        (grounds.stairs(0.2, 0.25, 12), keys_along(1.2, 6), "up or down is .* over the limit"),
        (FLOOR, [(0, 0, 0, 0), (0, 1, 0, 0)], "key 1 is not later"),
        (FLOOR, [(0, 0, 0), (1, 1, 0)], "rows of four finite numbers"),
        (FLOOR, [(0, 0, 0, 0), (1, np.nan, 0, 0)], "rows of four finite numbers"),
        (FLOOR, [(0, 0, 0, 0), (1e6, 1, 0, 0)], "over the limit of 3600 s"),
    ],
)
def test_what_no_person_can_manage_is_refused_with_the_limit(world, keys, message):
    with pytest.raises(InputError, match=message):
        walk(world, keys)


@pytest.mark.parametrize("speed", [2.0, 3.0, 5.0])
def test_a_run_between_two_keys_takes_the_time_to_set_off_and_to_stop(speed):
    keys = [(0, 0, 0, 0), (8, 8 * speed, 0, 0)]
    assert faults(FLOOR, keys, walk(FLOOR, keys), speed=speed) == []


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: walk(FLOOR, [(0, 0, 0, 0)], gait="march"), "gait is 'march'; give Parametric"),
        (lambda: Task(FLOOR, Place((0, 0)), Place((1, 0)), gait=ParametricGait), "gait is <class"),
        (lambda: step_to(FLOOR, (0, 0, 0), [], gait="march"), "must be a ParametricGait"),
        (lambda: step_to(FLOOR, Place((0, 0)), []), "give x, y and the heading"),
        (lambda: step_to(FLOOR, (0, 0, 0), [("left", 0.4)]), "foothold 0: give"),
        (lambda: step_to(FLOOR, (0, 0, 0), [("left", "0.4", 0.1)]), "foothold 0: give"),
        (lambda: ParametricGait.named("march", ankle=0.1), "ankle is no attribute"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
