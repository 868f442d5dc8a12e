"""The paper's 20 attributes, each by its effect, and the styles that are made of them."""

import numpy as np
import pytest
from pytest import approx

from experiments.gait.measures import FLOOR, steady
from mannequin import ParametricGait, walk
from mannequin.gait.parametric import ATTRIBUTES, STYLES, attribute_range
from tests.mannequin.gait.strolls import degrees, faults, keys_along, soles
from worlds import InputError

FRAMES = slice(600, 1320)  # in which a `steady` walk is
WAVES = [f"pelvis_{name}" for name in ("x", "y", "z", "roll", "pitch", "yaw")]
WAVES += [f"torso_{name}" for name in ("flexion", "bend", "twist")]


def coordinate(motion, wave):
    """In metres or degrees, with the travel taken out."""
    body, name = wave.split("_")
    if body == "torso":
        return sum(degrees(motion, f"{j}_{name}", FRAMES) for j in ("lumbar", "thorax", "chest"))
    if name in "xyz":
        return motion.q[FRAMES, 0, "xyz".index(name)] - (name == "x") * 1.1 * motion.time[FRAMES]
    return degrees(motion, f"root_{name}", FRAMES)


def changes(base=None, **attributes):
    before = steady(1.1, gait=ParametricGait(**base or {}))[0]
    after = steady(1.1, gait=ParametricGait(**(base or {}) | attributes))[0]
    return (
        before,
        after,
        {wave: coordinate(after, wave) - coordinate(before, wave) for wave in WAVES},
    )


def test_there_are_twelve_for_the_pelvis_six_for_the_torso_and_one_each_for_ankle_and_hip():
    counts = np.unique([name.split("_")[0] for name in ATTRIBUTES], return_counts=True)
    assert dict(zip(*counts, strict=True)) == {"pelvis": 12, "torso": 6, "ankle": 1, "hip": 1}


@pytest.mark.parametrize("wave", WAVES)
@pytest.mark.parametrize("term", ["amplitude", "displacement"])
def test_an_attribute_moves_its_own_coordinate_by_its_value_and_no_other(wave, term):
    value = 0.02 if wave[-2] == "_" else 4.0
    # On bent knees, since a pelvis that is out of the legs' reach sinks.
    before, after, change = changes({"hip_height": -0.08}, **{f"{wave}_{term}": value})
    own = change.pop(wave)
    if term == "displacement":
        assert own == approx(value, rel=0.02)
    else:
        assert (own.min(), own.max()) == approx((-value, value), rel=0.02)
        growth = np.ptp(coordinate(after, wave)) - np.ptp(coordinate(before, wave))
        assert growth == approx(2 * value, rel=0.05)
    assert max(np.abs(other).max() for other in change.values()) < 2e-3


def test_ankle_height_raises_the_foot_at_the_apex_of_its_swing_and_not_in_stance():
    before, after, _ = changes(ankle_height=0.15)
    raised = (soles(after) - soles(before))[FRAMES]
    assert raised.max() == approx(0.15, abs=0.015)
    assert raised[before.foot_contact[FRAMES, 0]] == approx(0)


@pytest.mark.parametrize(("base", "height"), [(-0.05, -0.15), (-0.05, -0.02)])
def test_hip_height_moves_the_apex_of_the_pelvis(base, height):
    before, after, _ = changes({"hip_height": base}, hip_height=height)
    apexes = [motion.q[FRAMES, 0, 2].max() for motion in (before, after)]
    assert apexes[1] - apexes[0] == approx(height - base, abs=0.012)


@pytest.mark.parametrize("style", STYLES)
def test_a_style_is_sound_and_unlike_the_others(style):
    keys = keys_along(1.1, 6, curvature=0.2)
    assert faults(FLOOR, keys, walk(FLOOR, keys, gait=ParametricGait.named(style))) == []
    assert list(STYLES.values()).count(STYLES[style]) == 1


@pytest.mark.parametrize("name", ATTRIBUTES)
def test_an_attribute_works_at_both_ends_of_its_range_and_is_refused_past_them(name):
    for end in attribute_range(name):
        assert np.isfinite(
            walk(FLOOR, keys_along(1, 4), gait=ParametricGait(**{name: end})).q
        ).all()
        with pytest.raises(InputError, match=f"{name} is .*; give"):
            ParametricGait(**{name: 1.1 * end or 0.01})
    with pytest.raises(InputError, match=f"{name} is nan"):
        ParametricGait(**{name: np.nan})
