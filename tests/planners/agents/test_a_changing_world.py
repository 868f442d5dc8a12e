"""Observers, movers, doors, a goal that moves, and the gaze."""

import math

import numpy as np
import pytest

from mannequin.skeleton import HEAD
from planners.agents import Avoid, Observer, PatNet, Senses, state
from tests.figures import block
from tests.planners.agents.yards import across, arrives, heights, lane, live, strip, track
from worlds import Mover, Timetable, World
from worlds.objects import block as solid

FEARLESS = [Avoid("hostiles", "hostiles", weight=0)]


class Upright(PatNet):
    @state
    def stand(self):
        self.agent.posture = "upright"


def guard(x, y, heading, **more):
    return Observer("guard", Timetable([(0, x, y, 1.6, heading)]), **{"known": True} | more)


def behind(height):
    """A path between a fence and a wall whose middle part is so high."""
    parts = [
        block("floor", (-2, 13), (-1, 9), (-0.1, 0)),
        block("fence", (-2, 13), (-1, -0.9), (0, 2.5)),
    ]
    spans = ((-2, 3.5, 2.5), (3.5, 7.5, height), (7.5, 13, 2.5))
    return World.from_parts(
        parts + [block("wall", (a, b), (0.9, 1.1), (0, top)) for a, b, top in spans]
    )


@pytest.mark.parametrize(("height", "lowest"), [(2.0, None), (1.45, "duck"), (1.05, "crawl")])
def test_it_gets_as_low_as_the_wall_that_hides_it(height, lowest):
    watch = {"goal": (11, 0), "observers": [guard(5.5, 8, -90)]}
    done = arrives(behind(height), "nets", **watch)
    assert done.seen_s == 0
    assert next((move for move in ("crawl", "duck") if move in done.moves), None) == lowest
    assert (arrives(behind(height), "nets", nets=[Upright], **watch).seen_s > 2) == bool(lowest)


def test_it_does_not_hide_from_an_observer_that_it_has_not_noticed():
    far = guard(5.5, 8, -90, known=False)
    done = arrives(behind(1.45), "nets", (11, 0), observers=[far], senses=Senses(sight=4))
    assert done.seen_s > 2 and done.moves == ("walk",)


@pytest.mark.parametrize("mode", ["nets", "planner"])
def test_it_detours_round_a_field_of_view(mode):
    world, watch = lane(width=9, length=14), [guard(6, 4, -90, field_of_view=50, range=4.3)]
    assert arrives(world, mode, (12, 0), observers=watch).seen_s == 0
    assert arrives(world, mode, (12, 0), observers=watch, behaviours=FEARLESS).seen_s > 1


def test_a_mover_hides_it_too():
    screen = Mover("van", solid("van", (12, 0.5, 2.5)), Timetable([(0, 3.5, 2, 0, 0)]))
    world, watch = lane(width=9), {"observers": [guard(3.5, 4, -90)], "behaviours": FEARLESS}
    assert arrives(world, **watch).seen_s > 2
    assert arrives(world, movers=[screen], **watch).seen_s == 0


def cart(delay, speed=1.0):
    keys = [(delay + n * 6 / speed, 4, y, 0, 90) for n, y in enumerate((-3, 3, -3))]
    return Mover("cart", solid("cart", (1.2, 0.8, 1.2)), Timetable(keys, repeat=True))


@pytest.mark.parametrize("mode", ["nets", "planner"])
@pytest.mark.parametrize("delay", [-9, -7, -5, -3, -1, 0.5])
def test_it_keeps_clear_of_a_cart_whenever_that_comes(delay, mode):
    arrives(lane(width=8), mode, movers=[cart(delay)])


def test_one_that_pays_a_cart_no_heed_is_hit_and_is_not_solved():
    heedless = [Avoid("movers", "encounter", weight=0)]
    done = live(lane(width=8), "nets", movers=[cart(0.5)], behaviours=heedless)
    assert (
        done.status == "not_found" and done.faults[0].parts[1] == "cart" and "cart" in done.reason
    )


def test_it_gets_out_of_the_way_of_what_comes_head_on():
    truck = Mover(
        "truck", solid("truck", (1.5, 1, 1.8)), Timetable([(0, 9, 0, 0, 0), (9, -0.2, 0, 0, 0)])
    )
    done = arrives(lane(width=6, length=12), goal=(7, 0), movers=[truck])
    assert np.abs(track(done)[:, 1]).max() > 0.8


def test_its_head_turns_to_what_it_attends_to():
    done = arrives(lane(width=8), movers=[cart(0.5)])
    poses, gains = done.task.mannequin.body_poses(done.motion.q[:, 0]), []
    for decision, following in zip(done.decisions, done.decisions[1:], strict=False):
        x, y, _, heading = following.place
        bearing = math.atan2(decision.focus[1] - y, decision.focus[0] - x)
        if (
            decision.attention == "cart"
            and abs(aside := math.remainder(bearing - heading, math.tau)) > 0.4
        ):
            face = poses[np.searchsorted(done.motion.time, following.time), HEAD, :2, 0]
            gains.append(math.remainder(math.atan2(face[1], face[0]) - heading, math.tau) / aside)
    assert len(gains) > 1 and np.median(gains) > 0.4
    assert [arrives(lane()).decisions[n].attention for n in (0, -1)] == ["the way", "the goal"]


def doorway(*others):
    edges = [-9, *sorted([-0.6, 0.6, *others]), 9]
    return [
        block("partition", (4, 4.2), y, (0, 2.5)) for y in zip(edges[::2], edges[1::2], strict=True)
    ]


def door(*keys):
    return Mover(
        "gate", solid("gate", (0.05, 1.3, 2.1)), Timetable([(t, 3.95, y, 0, 0) for t, y in keys])
    )


@pytest.mark.parametrize("mode", ["patnets", "planner"])
def test_when_a_door_closes_it_takes_the_other(mode):
    done = arrives(lane(*doorway(2, 3.2), width=8), mode, movers=[door((0.5, -1.3), (2, 0))])
    assert track(done)[:, 1].max() > 2.2


def test_it_waits_for_the_only_door_and_goes_through_when_it_opens():
    done = arrives(lane(*doorway(), width=5), movers=[door((12, 0), (14, -1.3))])
    assert "wait" in done.moves and 15 < done.duration_s < 25


def test_a_door_that_stays_shut_is_named():
    done = live(lane(*doorway(), width=5), movers=[door((0, 0))])
    assert done.status == "not_found" and "'gate'" in done.reason and done.duration_s < 80


@pytest.mark.parametrize("mode", ["nets", "planner"])
def test_it_catches_a_goal_that_moves(mode):
    path = Timetable([(0, 4, -3, 0, 0), (20, 7, 3, 0, 0)])
    done = arrives(lane(width=8), mode, goal=(4, -3), goal_path=path)
    assert math.dist(track(done)[-1], path.at(done.duration_s)[:2]) < 0.8 and done.duration_s < 12


def test_a_run_that_ends_on_all_fours_gets_up_first():
    class Low(PatNet):
        @state
        def down(self):
            self.agent.posture = "crawl"

    done = live(lane(), nets=[Low], time_limit=6)
    assert not done.faults and heights(done).min() < 0.8 < 1.7 < heights(done)[-1]


def test_traffic_that_never_leaves_a_gap_ends_with_its_name():
    keys = [(0, 4, 0, 0, 0), (1, 4, 0, 0, 360)]
    fan = Mover("fan", solid("fan", (2.2, 0.2, 2)), Timetable(keys, repeat=True))
    done = live(lane(), movers=[fan])
    assert not done.faults and "'fan'" in done.reason and done.duration_s < 200


@pytest.mark.parametrize("rest", np.arange(1.0, 5.0, 0.5))
def test_it_is_wary_of_a_vehicle_that_has_only_just_stopped(rest):
    keys = [
        (0, 4, -3.6, 0, 90),
        (2, 4, -1.2, 0, 90),
        (2 + rest, 4, -1.2, 0, 90),
        (6 + rest, 4, 3, 0, 90),
    ]
    arrives(lane(width=9), movers=[Mover("cart", solid("cart", (1.2, 0.8, 1.2)), Timetable(keys))])


def test_it_goes_round_a_boom_that_gives_it_no_time_to_pass():
    keys = [(0, 4, 0, 0, 0), (5, 4, 0, 0, 360)]
    boom = Mover("boom", solid("boom", (3, 0.15, 1.2)), Timetable(keys, repeat=True))
    assert np.abs(track(arrives(lane(width=9), movers=[boom]))[:, 1]).max() > 1.8


def pacing(x, z=0.0):
    return Timetable([(0, x, -0.6, z, 0), (3, x, 0.6, z, 0), (6, x, -0.6, z, 0)], repeat=True)


@pytest.mark.parametrize("mode", ["nets", "patnets", "planner"])
@pytest.mark.parametrize(
    ("thing", "path"),
    [
        (across("loft", (3, 8), (2.4, 2.6)), pacing(5, 2.6)),
        (across("dais", (4, 8), (0, 1.5)), pacing(4.1, 1.5)),
        (across("pane", (4, 4.02), (0, 2.6)), pacing(4.2)),
    ],
)
def test_a_moving_goal_that_is_near_but_out_of_reach_ends_with_a_reason(thing, path, mode):
    done = live(lane(thing), mode, goal_path=path)
    assert done.status == "not_found" and not done.faults and done.duration_s < 150


def test_it_gets_out_of_a_dead_end_while_the_goal_moves():
    arms = [block("arm", (2.5, 4.7), y, (0, 2.4)) for y in ((1.4, 1.6), (-1.6, -1.4))]
    world = lane(block("back", (4.5, 4.7), (-1.6, 1.6), (0, 2.4)), *arms, width=7)
    assert arrives(world, "patnets", goal_path=pacing(7)).duration_s < 60


def test_it_waits_for_a_goal_that_is_crossing_a_pond():
    path = Timetable([(0, 5, 0, 0, 0), (12, 5, 4, 0, 0)])
    arrives(lane(width=10), goal_path=path, patches=[strip("water", 3, 7, -2, 2)])


def test_each_door_gets_its_own_patience():
    walls = [block("wall", (8, 8.2), y, (0, 2.5)) for y in ((-9, -0.6), (0.6, 9))]
    keys = [(60, 7.95, 0, 0, 0), (62, 7.95, -1.3, 0, 0)]
    second = Mover("hatch", solid("hatch", (0.05, 1.3, 2.1)), Timetable(keys))
    world = lane(*doorway(), *walls, width=5, length=12)
    arrives(world, goal=(10, 0), movers=[door((35, 0), (37, -1.3)), second])


def parked(name, size, x, y):
    return Mover(name, solid(name, size), Timetable([(0, x, y, 0, 0)]))


def test_it_sees_a_mover_whose_corners_are_all_out_of_range():
    done = live(lane(), movers=[parked("train", (2, 60, 3), 4, 12)])
    assert not done.faults and "'train'" in done.reason


def test_a_mover_on_the_start_or_by_the_goal_is_named():
    on_start = live(lane(), movers=[parked("cart", (1, 1, 1), 0, 0)])
    assert on_start.status == "invalid_start" and "'cart'" in on_start.reason
    by_goal = live(lane(width=5), movers=[parked("cart", (1, 1, 1), 7, 0.65)])
    assert not by_goal.faults and "'cart'" in by_goal.reason and by_goal.duration_s < 40


@pytest.mark.parametrize("swing", [90, -90])
def test_it_waits_clear_of_a_hinged_door_that_opens(swing):
    leaf = World.from_parts([block("leaf", (0, 1.16), (-0.02, 0.02), (0, 2))])
    keys = [(8, 4.1, -0.58, 0, 90), (9.5, 4.1, -0.58, 0, 90 + swing)]
    arrives(lane(*doorway(), width=5), movers=[Mover("door", leaf, Timetable(keys))])
