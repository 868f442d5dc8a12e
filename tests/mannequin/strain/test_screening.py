"""The table methods against published figures. docs/strain.md says where each was read."""

import math

import numpy as np
import pytest

from mannequin import Mannequin
from mannequin.skeleton import DOF_COUNT, DOF_NAMES
from mannequin.strain.liberty import CarryingLimit, carrying_limit
from mannequin.strain.niosh import lifting_limit
from mannequin.strain.rula import TABLE_A, TABLE_B, TABLE_C, Posture, action, rula, rula_of
from worlds import InputError

INCH, POUND = 0.0254, 0.45359237


@pytest.mark.parametrize(
    ("inches", "rate", "coupling", "pounds"),
    [
        ((23, 15, 48), 0.1, "fair", 16.3),  # Example 1, at the origin and the destination
        ((23, 63, 48), 0.1, "fair", 14.5),
        ((10, 15, 48), 0.1, "poor", 35.1),  # and as it is redesigned
        ((12, 63, 48), 0.1, "poor", 24.6),
        ((15, 27, 17), 0.1, "poor", 28.0),  # Example 2
        ((20, 10, 17), 0.1, "poor", 18.1),
        ((10, 22, 37), 3.0, "fair", 34.9),  # Example 4
        ((20, 59, 37), 3.0, "fair", 15.2),
    ],
)
def test_the_recommended_weight_is_that_of_the_applications_manual(inches, rate, coupling, pounds):
    # The manual works in inches, with 10 in for 25 cm and 51 lb for 23 kg, and rounds each
    # multiplier to two places.
    h, v, d = (length * 0.025 for length in inches)
    limit = lifting_limit(h, v, d, 0, rate, 1, coupling)
    assert limit.recommended / 23 * 51 == pytest.approx(pounds, rel=0.02)
    exact = lifting_limit(*(length * INCH for length in inches), 0, rate, 1, coupling)
    assert exact.recommended == pytest.approx(pounds * POUND, rel=0.05)
    assert not limit.notes


def test_a_twisting_repeated_lift_has_the_weight_worked_by_hand():
    limit = lifting_limit(0.40, 0.30, 0.70, 30, 1, 2, "fair")
    assert limit.recommended == pytest.approx(8.31, abs=0.005)
    assert limit.index(16.62) == pytest.approx(2.0, abs=0.002)
    assert lifting_limit(0.1, 0.75, 0.05).recommended == pytest.approx(23)


@pytest.mark.parametrize(
    ("rate", "hours", "low", "high"),
    [
        (0.01, 1, 1.00, 1.00),
        (2.5, 1, 0.895, 0.895),
        (12, 1, 0.37, 0.37),
        (13, 1, 0, 0.34),
        (15, 1, 0, 0.28),
        (15.1, 1, 0, 0),
        (5, 1.5, 0.60, 0.60),
        (11, 2, 0, 0.23),
        (13, 2, 0, 0),
        (0.2, 8, 0.85, 0.85),
        (8, 4, 0.18, 0.18),
        (10, 8, 0, 0.13),
        (11, 8, 0, 0),
    ],
)
def test_the_frequency_multiplier_is_that_of_table_5(rate, hours, low, high):
    found = [lifting_limit(0.3, v, 0.5, 0, rate, hours).multipliers["FM"] for v in (0.74, 0.75)]
    assert found == pytest.approx([low, high])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"horizontal": 0.64}, "0.64 m; past 0.63 m"),
        ({"vertical": 1.8}, "1.8 m; past 1.75 m"),
        ({"vertical": -0.1}, "below the feet"),
        ({"travel": -1.9}, "1.9 m; past 1.75 m"),
        ({"asymmetry": -140}, "140°; past 135°"),
        ({"hours": 10}, "10 hours; past 8 hours"),
    ],
)
def test_no_weight_is_recommended_outside_the_lifting_equation(change, words):
    limit = lifting_limit(**{"horizontal": 0.3, "vertical": 0.8, "travel": 0.5} | change)
    assert (limit.recommended, limit.index(1), limit.index(0)) == (0, math.inf, 0)
    assert words in limit.notes[0]


@pytest.mark.parametrize(
    ("sex", "height", "reference", "for_three_quarters", "worked"),
    [("female", 0.73, 28.6, 24.1, 17.33), ("male", 0.78, 74.9, 60.9, 33.72)],
)
def test_the_easiest_carry_has_the_loads_of_potvins_table_4(
    sex, height, reference, for_three_quarters, worked
):
    easiest = carrying_limit(sex, height, 2.1, 1 / 480)
    assert easiest.mean == pytest.approx(reference, abs=0.1)
    assert easiest.acceptable() == pytest.approx(for_three_quarters, abs=0.1)
    assert not easiest.notes
    assert carrying_limit(sex, 0.8, 4.3, 1).mean == pytest.approx(worked, abs=0.005)


def test_the_share_capable_is_that_of_potvins_worked_example():
    limit = CarryingLimit(mean=15.56, variation=0.260)
    assert limit.capable(12) == pytest.approx(0.810, abs=0.001)
    assert limit.acceptable(0.75) == pytest.approx(12.83, abs=0.005)


def test_a_carry_outside_the_equation_is_noted_and_never_comes_to_nothing():
    inside = carrying_limit("male", 0.78, 2.1, 1 / 480)
    below = carrying_limit("male", 0.4, 0.0, 0.0)
    assert (below.mean, len(below.notes)) == (inside.mean, 3)
    far = carrying_limit("female", 0.8, 500, 1)
    assert far.mean == pytest.approx(28.6 * 0.9842 * (1.0101 - 30 / 207.8) * 0.6224, abs=0.005)
    assert "past 10 m" in far.notes[0] and "less would be accepted" in far.notes[0]
    unknown = carrying_limit(None, 0.8, 4.3, 1)
    assert unknown.mean == pytest.approx(17.33, abs=0.005)
    assert "women's" in unknown.notes[0]


@pytest.mark.parametrize(
    "call",
    [
        lambda: lifting_limit(math.nan, 0.5, 0.5),
        lambda: lifting_limit(0.3, 0.5, 0.5, hours=0),
        lambda: lifting_limit(0.3, 0.5, 0.5, coupling="firm"),
        lambda: carrying_limit("f", 0.8, 4, 1),
        lambda: carrying_limit("male", 0.8, -4, 1),
        lambda: carrying_limit("male", 0.8, 4, 1).acceptable(75),
    ],
)
def test_a_value_that_makes_no_sense_is_refused(call):
    with pytest.raises(InputError):
        call()


def test_rula_gives_the_scores_of_the_ergoplus_guides_example():
    # Upper arm 4, lower arm 2, wrist 4, twist 1; neck 3, trunk 2, legs 1; force 2.
    posture = Posture(
        upper_arm=60, abduction=50, elbow=45, wrist=20, wrist_deviation=15, neck=25, trunk=10
    )
    assert tuple(rula_of(posture)) == (5, 3, 4)
    assert tuple(rula_of(posture, load=12)) == (7, 5, 7)
    assert [action(score) for score in (2, 3, 7)] == ["acceptable", "look further", "change it now"]


@pytest.mark.parametrize(
    ("load", "repeated", "added"),
    [(1.9, False, 0), (1.9, True, 1), (2, False, 1), (10, True, 3), (11, False, 2), (11, True, 4)],
)
def test_muscle_use_and_force_add_to_both_halves_of_rula(load, repeated, added):
    assert rula_of(Posture(), load, repeated)[:2] == (1 + added, 1 + added)


def test_a_worse_part_never_lowers_a_rula_table():
    for table in (TABLE_A, TABLE_B, TABLE_C):
        assert all((np.diff(table, axis=axis) >= 0).all() for axis in (0, table.ndim - 1))


def pose(**degrees):
    q = np.zeros(DOF_COUNT)
    for name, angle in ({"left_elbow_flexion": 90, "right_elbow_flexion": 90} | degrees).items():
        q[DOF_NAMES.index(name)] = math.radians(angle)
    return q


def test_poses_are_scored_as_on_the_worksheet_whichever_way_they_face():
    poses_and_scores = [
        (pose(), 1),
        (pose(root_pitch=70), 4),  # trunk 4: B is 5
        (pose(root_pitch=70, root_yaw=135), 4),
        (pose(root_pitch=30, lumbar_twist=8, chest_twist=8), 4),  # trunk 3, and twisted
        (pose(root_roll=15), 2),  # trunk 1, and bent aside
        (pose(neck_flexion=-15), 4),  # neck 4: B is 5
        (pose(right_shoulder_flexion=100), 3),  # upper arm 4 on the worse side: A is 4
        (pose(left_shoulder_rotation=-70), 2),  # across the middle: A is 2
        (pose(right_shoulder_rotation=70), 2),  # out to the side
    ]
    q, scores = zip(*poses_and_scores, strict=True)
    assert rula(Mannequin(), np.array(q)).tolist() == list(scores)
    assert rula(Mannequin(), np.array([pose()] * 3), np.array([0, 5, 15])).tolist() == [1, 2, 3]
    assert rula(Mannequin(), pose()) == 1
