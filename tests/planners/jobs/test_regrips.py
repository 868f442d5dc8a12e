"""Setting a load down to take a new grip."""

import numpy as np
import pytest

from experiments.examples import EXAMPLES
from mannequin import Load
from mannequin.skeleton import HAND
from planners import Place, plan, read_task
from planners.clock import Clock
from planners.jobs import rescue
from planners.jobs.spots import spots
from planners.jobs.ways import Ways
from tests.figures import block
from tests.rooms import crossing, hall, partition, solved

JOBS = EXAMPLES / "jobs"
CRATE = Load.box((0.45, 0.8, 0.6), mass=6)


def changes(motion):
    """The last frame before each lift and each set-down."""
    return np.flatnonzero(np.diff(motion.load_resting))


def left_hand(motion, frame):
    """In the load's frame."""
    return np.linalg.solve(motion.T_world_load[frame], [*motion.capsules[frame, 0, HAND[0], :3], 1])


def test_a_box_that_must_be_turned_round_is_set_on_the_stool_and_taken_from_its_other_side():
    motion = solved(read_task(JOBS / "turn_it_round.toml"), timeout=600).motion
    first, down, again, _ = changes(motion)
    assert motion.T_world_load[down + 1, :3, 3] == pytest.approx((0, 0.6, 0.75 + 0.125), abs=0.2)
    assert left_hand(motion, first)[1] > 0.2 and left_hand(motion, again)[1] < -0.2


def test_a_crate_that_sticks_in_a_door_is_taken_again_by_its_end(monkeypatch):
    monkeypatch.setattr(rescue, "FIRST_TRY", 1)
    motion = solved(read_task(JOBS / "narrow_door.toml"), timeout=600).motion
    down, _ = changes(motion)
    assert motion.hand_contact[[0, -1]].all()
    assert motion.T_world_load[down, 0, 3] < -0.5
    # The hands were on the sides that are 0.8 m apart, and end on those that are 0.45 m apart.
    assert abs(left_hand(motion, 0)[1]) > 0.4 and abs(left_hand(motion, -1)[0]) > 0.225


def test_a_proof_comes_before_any_regrip():
    said = []
    result = plan(crossing(hall(*partition(0.6)), Load.box((0.7,) * 3, 5)), progress=said.append)
    assert result.status == "impossible"
    assert not any("new grip" in message for message in said)


def places_for(world, stuck, turning=True):
    task = crossing(world, CRATE)
    ways = Ways(task, Clock())
    way = ways.between(Place((-4, 0, 0)), Place((4, 0, 0)))
    anchor = None if stuck is None else int(np.abs(way[:, 0] - stuck).argmin())
    return spots(task, ways.system, way, anchor, turning)


def test_the_places_for_a_regrip_are_short_of_where_the_load_stuck():
    beyond = block("table", (0.8, 1.6), (0.6, 1.6), (0, 0.8))
    rests = places_for(hall(beyond, *partition(0.7)), stuck=0.0)
    assert all(next(rests).base[0] < -0.5 for _ in range(6))


def test_a_change_of_height_takes_a_table_and_never_the_floor():
    assert not list(places_for(hall(), None, turning=False))
    rest = next(places_for(hall(block("table", (1, 2), (1, 2), (0, 0.8))), None, turning=False))
    assert rest.base[2] == pytest.approx(0.8, abs=0.005)
