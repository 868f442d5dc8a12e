"""Steering, the guarantee of the edge check, weights and timing."""

import itertools
from dataclasses import replace

import numba
import numpy as np
import pytest

from mannequin import Load
from planners import Settings, plan
from planners._kernels import steering
from planners._kernels.edges import weigh_all
from planners._kernels.timing import pieces_of
from planners.clock import Clock
from planners.search.ends import end_states
from planners.search.path import Path
from planners.search.system import system_of
from planners.stages.finding import find_path
from planners.stages.trajectory import time_path
from tests.figures import block
from tests.rooms import BOX, crossing, hall, partition
from worlds import InputError, Part, World

OPEN = hall()


def state(system, x, y, degrees, z=0.0):
    return np.array([x, y, z, np.radians(degrees), *system.grip.neutral])


@numba.njit
def along(piece, count):
    states = np.empty((count, 10))
    for n in range(count):
        steering.state_at(piece, n / (count - 1), states[n])
    return states


def traced(a, b, mode, count=200):
    return np.vstack(
        [along(piece, count) for piece in pieces_of(np.array([a, b]), np.array([mode]))]
    )


def weight(system, a, b, mode):
    out = np.empty((1, 2))
    weigh_all(system.ground, system.grip.neutral, np.array([a, b]), np.array([[0, 1, mode]]), out)
    return out[0, 0]


def test_a_forward_edge_is_a_cubic_that_the_walker_faces_along():
    system = system_of(crossing(OPEN))
    states = traced(state(system, -1, -1, 0), state(system, 0, 0, 90), steering.CURVE)
    step = np.diff(states, axis=0)
    assert np.arctan2(step[:, 1], step[:, 0]) == pytest.approx(
        states[1:, 3] - step[:, 3] / 2, abs=1e-4
    )
    assert np.abs(np.diff(states[:, :2], 4, axis=0)).max() < 1e-12
    assert np.hypot(states[:, 0] + 1, states[:, 1]) == pytest.approx(
        1, abs=0.001
    )  # A quarter circle.


@pytest.mark.parametrize("mode", range(steering.MODES))
def test_every_way_of_steering_arrives_and_has_a_twin_that_retraces_it(mode):
    system = system_of(crossing(OPEN))
    a, b = state(system, -1, -1, 170), state(system, 1, 0.3, -75)
    b[4:] += 0.05
    there, back = traced(a, b, mode), traced(b, a, steering.REVERSE - mode)[::-1]
    for one, other in ((there[[0, -1]], np.array([a, b])), (there, back)):
        assert np.exp(1j * one) == pytest.approx(np.exp(1j * other), abs=1e-9)


def test_an_edge_that_is_called_free_is_free_at_every_millimetre_among_thin_rods():
    rng = np.random.default_rng(0)
    spots = rng.uniform((-3, -2, 0.8), (3, 2, 1.3), (25, 3))
    rods = [block("rod", (x, x + 0.002), (y, y + 0.002), (z, z + 0.3)) for x, y, z in spots]
    system = system_of(crossing(hall(*rods), Load.box((0.1, 1.4, 0.05), 4)))
    verdicts = []
    for _ in range(250):
        a = state(system, *rng.uniform((-3, -1.5, -180), (3, 1.5, 180)))
        b = a + rng.normal(size=10) * (0.5, 0.5, 0, 0.8, 0, 0, 0.02, 0.05, 0, 0.1)
        if system.first_free(a[None])[0] or system.first_free(b[None])[0]:
            continue
        free = system.slide_weight(a, b) < np.inf
        verdicts.append(free)
        if free:  # A state is held to 3 mm more than an edge, so its shapes are cut by that.
            room = system.ground.room
            boxes = system.grip.boxes - [0, 0, 0, 0.003, 0.003, 0.003]
            exact = replace(
                system,
                grip=system.grip._replace(boxes=boxes),
                ground=system.ground._replace(room=room._replace(radius=room.radius - 0.003)),
            )
            assert all(
                exact.first_free(row[None])[0] == 0 for row in traced(a, b, steering.SLIDE, 1000)
            )
    assert 10 < sum(verdicts) < len(verdicts) - 10


def test_a_distance_weight_is_the_length_and_walking_forward_is_the_cheapest_gait():
    system = system_of(crossing(OPEN))
    ahead, aside, behind = (
        weight(system, state(system, -1, 0, heading), state(system, 2, 0, heading), mode)
        for heading, mode in (
            (0, steering.CURVE),
            (90, steering.FACE_LEFT),
            (180, steering.BACK_CURVE),
        )
    )
    assert ahead == pytest.approx(3.0)
    assert min(aside, behind) > 2 * ahead


def test_by_energy_a_ramp_weighs_more_up_than_down_and_by_distance_the_same():
    corners = np.array([[-5, -3, -0.5], [5, -3, 0.5], [5, 3, 0.5], [-5, 3, -0.5]])
    ramp = World.from_parts([Part("ramp", corners, np.array([[0, 1, 2], [0, 2, 3]]))])
    weights = {}
    for cost in ("distance", "energy"):
        system = system_of(crossing(ramp, None, cost=cost, settings=Settings(speed=1.34)))
        weights[cost] = [
            weight(system, state(system, -x, 0, h, -x / 10), state(system, x, 0, h, x / 10), 0)
            for x, h in ((1, 0), (-1, 180))
        ]
    up, down = weights["distance"]
    assert up == pytest.approx(down) and 2.0099 <= up < 2.1
    dislikes = up - 2.01
    # The LCDA equation's worked values at +10% and -10%, over its value on the level.
    expected = 2 * np.array([8.639, 3.074]) / 4.414
    assert weights["energy"] == pytest.approx(expected + dislikes, rel=0.01)


def test_a_cost_of_ones_own_is_used_and_a_negative_one_is_refused():
    asked = []

    def cost(going):
        asked.append((going.body_mass, going.load_mass))
        return 1 + going.speed

    assert plan(crossing(OPEN, cost=cost)).solved and set(asked) == {(75, 8)}
    with pytest.raises(InputError, match="cost must"):
        plan(crossing(OPEN, cost=lambda going: -going.speed))


def test_optimisation_shortens_a_roadmaps_path():
    def length(rounds):
        settings = Settings(sampler="uniform", optimisation_rounds=rounds)
        task = crossing(hall(*partition(1.2, at=1.0)), BOX, goal=(2.4, -1), settings=settings)
        system = system_of(task)
        paths = (
            find_path(system, *end_states(system), None, np.random.default_rng(seed), Clock())
            for seed in range(5)
        )
        return np.mean([time_path(system, path).length for path in paths])

    shortest = np.hypot(3, 1.68) + np.hypot(2.4, 1.68)
    assert length(60) < 1.1 * shortest < length(0)


@pytest.mark.parametrize(("speed", "acceleration"), [(1.2, 1.0), (0.5, 0.2)])
def test_a_trajectory_keeps_to_its_limits_and_uses_them(speed, acceleration):
    system = system_of(crossing(OPEN, settings=Settings(speed=speed, acceleration=acceleration)))
    places = ((-4, -1, 0), (0, -1, 0), (1, 0, 90), (1, 1, 0), (0, 1, 0))
    states = np.array([state(system, *place) for place in places])
    for modes in itertools.product([0], [0, 1], [0, 3], [5]):
        track = time_path(system, Path(states, np.array(modes))).states
        velocity = np.diff(track[:, :2], axis=0) * 30
        assert np.linalg.norm(velocity, axis=1).max() == pytest.approx(speed, rel=0.005)
        most = np.linalg.norm(np.diff(velocity, axis=0) * 30, axis=1).max()
        assert 0.75 * acceleration < most < 1.03 * acceleration
        assert np.abs(np.diff(track[:, 3])).max() * 30 < 1.21
        assert track[[0, -1], :4] == pytest.approx(states[[0, -1], :4])
        assert not velocity[[0, -1]].any()
