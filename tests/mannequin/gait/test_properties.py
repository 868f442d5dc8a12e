"""Whatever the body, speed, curve or ground: no slide, no foot in the ground, no snapping knee."""

import math

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from experiments.gait import grounds
from experiments.gait.measures import FLOOR
from mannequin import Mannequin, walk
from mannequin.gait.pace import top_speeds, utmost_speeds
from tests.mannequin.gait.strolls import degrees, faults, keys_along

people = st.builds(
    lambda stature, index: Mannequin(stature, index * stature**2),
    st.floats(1.45, 2.05),
    st.floats(18, 33),
)
shares, signed = st.floats(0, 1), st.floats(-1, 1)


def assert_sound(world, keys, person, speed=1.2):
    """The verifier allows 5 mm of slide, no touch of the ground, and no jolt of a knee."""
    motion = walk(world, keys, mannequin=person)
    assert faults(world, keys, motion, person, speed) == []
    for side in ("left", "right"):
        assert degrees(motion, f"{side}_knee_flexion").min() > 5


@given(people, st.floats(0.2, 1.8), signed)
def test_walking_round_a_curve(person, speed, bend):
    turn_rate = bend * min(top_speeds(person).turning, 0.9 / speed, 2.5 * speed)
    assert_sound(FLOOR, keys_along(speed, 5 * speed, curvature=turn_rate / speed), person, speed)


@given(people, st.floats(1.8, 5.0), signed)
def test_hurrying_or_running_round_a_curve(person, speed, bend):
    assert_sound(
        FLOOR, keys_along(speed, 7 * speed, curvature=0.6 * bend / speed**2), person, speed
    )


@given(people, st.floats(0.3, 1), st.floats(0, 360))
def test_stepping_in_any_direction(person, share, facing):
    speed = share * top_speeds(person).sideways
    assert_sound(FLOOR, keys_along(speed, 4 * speed, facing=facing), person)


@given(people, st.floats(0.5, 1), st.sampled_from(["backward", "sideways", "turning"]), shares)
def test_hurrying_back_aside_and_round(person, share, kind, extent):
    speed = share * getattr(utmost_speeds(person), kind)
    keys = keys_along(speed, (3 + extent) * speed, facing=180 if kind == "backward" else 90)
    if kind == "turning":
        keys = [(0, 0, 0, 0), (1 + 2 * extent, 0, 0, math.degrees(speed) * (1 + 2 * extent))]
    assert_sound(FLOOR, keys, person)


@given(people, st.floats(-30, 30), st.floats(0.7, 1), st.floats(-25, 25), shares)
def test_slopes(person, slope, share, bearing, offset):
    grade = abs(math.tan(math.radians(slope)))
    speed = share * min(1.3, top_speeds(person).climbing / max(grade, 0.01))
    assert_sound(grounds.ramp(slope, 3, 1.2 + offset), keys_along(speed, 6.5, bearing), person)


@given(people, st.floats(0.1, 0.2), st.floats(0.25, 0.4), st.booleans(), st.floats(-10, 10), shares)
def test_stairs(person, riser, going, up, bearing, offset):
    speed = min(0.8, 0.9 * top_speeds(person).climbing * going / riser)
    flight = grounds.stairs(riser if up else -riser, going, 6, 1.2 + offset)
    assert_sound(flight, keys_along(speed, 5.6, bearing), person)


@given(people, st.floats(0.15, 0.2), st.floats(0.25, 0.3), st.floats(0.7, 1), shares)
def test_stairs_with_no_risers(person, riser, going, share, offset):
    speed = share * top_speeds(person).climbing * going / riser
    assert_sound(grounds.open_stairs(riser, going, 6, 1.2 + offset), keys_along(speed, 5), person)


@given(people, st.floats(0.01, 0.18), st.floats(0.03, 0.6), st.floats(-35, 35), shares)
@example(Mannequin(2.0, 124.0), 0.125, 0.328125, 22.375, 0.59375)  # A heel strikes just beyond it.
def test_sills(person, height, depth, bearing, offset):
    assert_sound(grounds.sill(height, depth, 1.2 + offset), keys_along(0.8, 4.5, bearing), person)


@given(people, st.floats(0.005, 0.06), st.integers(0, 99), st.floats(0.5, 1.1))
def test_uneven_ground(person, height, seed, speed):
    keys = keys_along(speed, 6, 0)
    keys[:, 1:3] += np.array([0.28, 0.12])
    assert_sound(grounds.bumps(height, seed), keys, person)
