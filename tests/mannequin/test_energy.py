"""The models against values worked by hand from their published equations."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mannequin import EnergyModel, Going, energy_model
from mannequin.energy.equations import MODELS, tobler_speed
from mannequin.energy.stamina import Spending, Stamina
from worlds import InputError
from worlds.cover import terrain_factor

VO2 = 0.3487  # W/kg for each ml/kg/min


def watts(name, speed, grade=0.0, load=0.0, **more):
    return float(energy_model(name)(Going(speed, grade, 70, load, **more)))


def on_stairs(name, per_minute, riser, going=0.28):
    """The watts at some steps a minute, down if the riser is negative."""
    speed = per_minute / 60 * math.hypot(riser, going)
    return watts(name, speed, riser / going, riser=abs(riser))


@pytest.mark.parametrize(("grade", "watts_per_kg"), [(0.0, 4.414), (0.1, 8.639), (-0.1, 3.074)])
def test_lcda_matches_its_worked_values(grade, watts_per_kg):
    assert watts("lcda", 1.34, grade) / 70 == pytest.approx(watts_per_kg, abs=1e-3)


def test_by_lcda_a_load_of_a_fifth_of_the_body_costs_22_percent_more():
    assert watts("lcda", 1.2, load=14) / watts("lcda", 1.2) == pytest.approx(1.22, abs=0.002)


@pytest.mark.parametrize(
    ("grade", "load", "terrain", "expected"),
    [(0.0, 0, 1.0, 293.54), (0.1, 20, 1.2, 917.10), (-0.1, 20, 1.0, 281.94)],
)
def test_pandolf_with_santee_matches_its_worked_values(grade, load, terrain, expected):
    assert watts("pandolf", 1.34, grade, load, terrain=terrain) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("metres_a_minute", "grade", "vo2"), [(80.4, 0, 11.54), (80.4, 0.1, 26.012), (180, 0.05, 47.6)]
)
def test_acsm_matches_its_worked_values_walking_and_running(metres_a_minute, grade, vo2):
    assert watts("acsm", metres_a_minute / 60, grade) / 70 / VO2 == pytest.approx(vo2, abs=0.005)


def test_by_acsm_thirty_steps_up_and_thirty_down_a_minute_cost_the_bench_equation():
    both = on_stairs("acsm", 30, 0.3048) + on_stairs("acsm", 30, -0.3048)
    assert both / 70 / VO2 - 3.5 == pytest.approx(31.39, abs=0.005)


@pytest.mark.parametrize(
    ("speed", "grade", "joules_per_kg_m"),
    [(1.2, 0, 2.5), (1.2, 0.1, 4.89914), (1.2, -0.1, 1.12713), (3, 0, 3.6), (3, 0.1, 5.96821)],
)
def test_minetti_matches_its_polynomials(speed, grade, joules_per_kg_m):
    net = watts("minetti", speed, grade) - watts("minetti", 0)
    assert net / 70 / speed == pytest.approx(joules_per_kg_m, abs=1e-4)


@pytest.mark.parametrize(("grade", "km_an_hour"), [(0, 5.04), (-0.05, 6.0), (0.2, 2.50)])
def test_tobler_matches_its_worked_values(grade, km_an_hour):
    assert tobler_speed(grade) * 3.6 == pytest.approx(km_an_hour, abs=0.005)


@pytest.mark.parametrize(("riser", "kcal"), [(0.15, 0.11), (-0.15, 0.05)])
def test_a_stair_costs_about_what_is_measured(riser, kcal):
    assert on_stairs("lcda", 100, riser) * 0.6 / 4184 == pytest.approx(kcal, rel=0.2)


@pytest.mark.parametrize("name", MODELS)
@given(
    speed=st.floats(0.01, 5),
    grade=st.floats(-2, 2),
    load=st.floats(0, 100),
    terrain=st.floats(1, 20),
    riser=st.sampled_from([0.0, 0.17]),
)
def test_no_walk_costs_less_than_half_of_standing(name, speed, grade, load, terrain, riser):
    assert watts(name, speed, grade, load, terrain=terrain, riser=riser) > 0.5 * watts(name, 0)


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("more", [{"load": 20}, {"terrain": 1.5}, {"grade": 0.1}, {"reach": 0.2}])
def test_every_model_charges_for_load_ground_climb_and_reach(name, more):
    assert watts(name, 1.2, **{"load": 10} | more) > 1.02 * watts(name, 1.2, load=10)


def test_a_model_knows_its_range_and_charges_work_beyond_it():
    model = EnergyModel("flat rate", lambda going: 100 + 0 * going.speed, grades=(0.0, 0.0))
    going = Going(1.0, [0.0, 0.75, -0.75], 70, 10)
    assert model.holds(going).tolist() == [True, False, False]
    assert model(going) == pytest.approx([100, 100 + 80 * 9.81 * 0.6 * 4, 100 + 80 * 9.81 * 0.5])


def test_an_unknown_model_lists_the_known_ones():
    with pytest.raises(InputError, match=r"use lcda, pandolf, acsm, minetti.*pace"):
        energy_model("tobler")


def test_ground_types_have_their_published_factors():
    names = ("Paved", "dirt_road", "heavy brush", "loose sand", "soft snow 10 cm", "water")
    assert list(map(terrain_factor, names)) == pytest.approx([1, 1.1, 1.5, 2.1, 2.12, math.inf])


STAMINA = Stamina(critical=600.0, reserve=60_000.0, resting=100.0)


def spending(*pieces):
    seconds, power = np.array(pieces, dtype=float).T
    return Spending(seconds, seconds * power)


def test_the_reserve_drains_by_the_excess_and_refills_exponentially():
    left = STAMINA.endure(spending((100, 900), (200, 300)), None).left
    assert left == pytest.approx([0.5, 1 - 0.5 / math.e])


def test_an_exhausted_walker_slows_for_the_rest_of_the_climb():
    endured = STAMINA.endure(spending((400, 900)), spending((800, 600)))
    assert endured.slowed == pytest.approx([0.5]) and endured.resting == [0]
    assert endured.spending.seconds == pytest.approx([200 + 400])


def test_a_walker_who_cannot_slow_rests_until_half_the_reserve_is_back():
    endured = STAMINA.endure(spending((350, 900)), spending((np.nan, 900)))
    assert endured.resting == pytest.approx([2 * 120 * math.log(2)])
    assert endured.left == pytest.approx([0.25])
