import dataclasses

import numpy as np
import pytest
from scipy import stats

from experiments.examples import EXAMPLES
from planners import read_scenario
from planners.crowds import Crowd, Person, Venue, Visit
from planners.crowds.comparing import compare
from planners.crowds.comparison import COSTS, FAILURES, Comparison
from tests.rooms import hall
from worlds.errors import InputError

LAYOUTS = EXAMPLES / "layouts"
NOISE = np.array([[0.3, 0.0], [-0.1, 0.1], [-0.2, 0.0], [0.1, -0.2]])


def comparison(faults=(), **changes):
    """Two people and four seeds. Every cost is 10, but for the changes in the second layout."""
    values = {key: np.full((2, 4, 2), 10.0 * (key in COSTS)) for key in COSTS | FAILURES}
    for key, change in changes.items():
        values[key][1] += change
    return Comparison(("old", "new"), (0, 1, 2, 3), values, (None, None), faults)


def test_the_interval_is_that_of_a_paired_t_test():
    compared = comparison(travel_kcal=NOISE - 1)
    measure, totals = compared.measures["travel_kcal"], compared.values["travel_kcal"].sum(axis=2)
    assert (measure.first, measure.second) == pytest.approx((20, 18))
    assert measure.interval == pytest.approx(stats.ttest_rel(*totals[::-1]).confidence_interval())
    assert compared.verdict == "new is better. It has 10.0% less travel energy."


@pytest.mark.parametrize(
    ("changes", "better", "verdict"),
    [
        ({"travel_s": NOISE + 1}, 0, "old is better. It has 9.1% less travel time."),
        ({"travel_kcal": NOISE - 0.01}, None, "No difference in cost is clear."),
        ({"travel_kcal": -1, "travel_s": 1}, None, "Neither layout is better."),
        ({"travel_kcal": -1, "late_s": 1}, None, "old has 9.1% less lateness"),
        ({"travel_kcal": -1, "unfinished": [0, 1]}, None, "new has more people unfinished."),
        ({"travel_kcal": -1, "missed": [0, 1]}, None, "new has more visits given up."),
        ({"travel_kcal": -9, "unfinished": 1}, None, "Nobody finished the same day"),
        ({"travel_kcal": -1, "faults": ("a fault",)}, None, "Neither layout is judged: a fault."),
    ],
)
def test_the_verdict(changes, better, verdict):
    compared = comparison(**changes)
    assert compared.better == better and verdict in compared.verdict


@pytest.mark.parametrize("failure", FAILURES)
def test_a_day_that_is_cut_short_saves_nothing(failure):
    compared = comparison(travel_kcal=[0, -9], **{failure: [0, 1]})
    assert compared.measures["travel_kcal"].difference == 0
    assert compared.measures[failure].difference == 1
    np.testing.assert_equal(compared.by_person("travel_kcal"), [[10, np.nan], [10, np.nan]])


def pair():
    people = [Person(name, "west", [Visit("east")]) for name in ("porter", "cook")]
    return Crowd(hall(), people, [Venue("west", (-3, 0)), Venue("east", (3, 0))])


def test_one_layout_costs_the_same_in_whatever_order_its_people_are_listed():
    crowd = pair()
    compared = compare(crowd, dataclasses.replace(crowd, people=crowd.people[::-1]), seeds=[4, 5])
    first, second = compared.values["travel_s"]
    assert (first == second).all() and (first[0] != first[1]).any()
    assert compared.solved and compared.better is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"name": "chef"}, "cook: is not in B"),
        ({"strength": 1.0}, "cook: strength is not as in A"),
        ({"schedule": [Visit("east", stay=5)]}, "cook: schedule is not as in A"),
    ],
)
def test_other_people_are_refused(change, message):
    crowd = pair()
    people = [crowd.people[0], dataclasses.replace(crowd.people[1], **change)]
    with pytest.raises(InputError, match=message):
        compare(crowd, dataclasses.replace(crowd, people=people))


def test_the_examples_second_door_shortens_every_fitters_way():
    crowds = [read_scenario(LAYOUTS / f"{name}.toml") for name in ("one_door", "two_doors")]
    compared = compare(*crowds, seeds=[0])
    before, after = compared.by_person("length_m")[:, :10]
    assert compared.solved and (after < before - 5).all()
    assert compared.better is None and "One seed cannot tell" in compared.verdict
