from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from mannequin import EnergyModel, Load, Mannequin
from planners import Place, Routing, Task, plan, read_scenario, route, simulate
from planners.crowds import Crowd, Door, Person, Venue, Visit
from planners.crowds.throng import Throng, ways
from planners.crowds.throng.shapes import shapes_of
from tests.figures import block
from tests.rooms import hall, partition
from worlds import InputError, Terrain
from worlds.raster import north_up

ROOM = hall()
EAST = Venue("east", (4, 0), "entrance", width=1)


def alone(world, start, goal, routing=None, **traits):
    person = Person("walker", Place(start), [Visit(goal.name)], **traits)
    return Crowd(world, [person], [goal], routing=routing or Routing())


def throng_of(crowd):
    throng = Throng(crowd, np.random.default_rng(0))
    assert throng.enter(0, crowd.start_of(0))
    return throng


@pytest.mark.parametrize("degrees", [0, 10, 22.5, 37, 45, 200])
def test_a_way_across_open_ground_is_straight_at_any_angle_to_the_grid(degrees):
    end = 50 + 40 * np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    level = Terrain(np.zeros((100, 100)), north_up(100, 1.0))
    crowd = alone(level, (50, 50), Venue("goal", end, "entrance", 0.6))
    assert simulate(crowd).length_m == pytest.approx(39.6, abs=0.7)


def test_a_climb_costs_what_the_route_says():
    slope = Terrain(np.tile(0.12 * np.arange(120), (9, 1)), north_up(9, 1.0))
    body, load = Mannequin(1.7, 60), Load.box((0.3, 0.4, 0.3), 12)
    task = Task(slope, Place((5, 4.5)), Place((110, 4.5)), load, body)
    goal = Venue("top", (110.5, 4.5), "entrance")
    crowd = alone(slope, (5, 4.5), goal, speed=task.speed, mannequin=body, load=load)
    result, way = simulate(crowd), route(task, compare=False).way
    assert result.energy_kcal == pytest.approx(way.energy_kcal, rel=0.02)
    assert result.duration_s == pytest.approx(way.duration_s, rel=0.02)


def test_a_model_of_ones_own_is_given_one_mass_at_a_time():
    model = EnergyModel("flat", lambda going: float(going.body_mass) * np.ones_like(going.speed))
    people = [
        Person(
            f"{mass} kg", Place((-4, y)), [Visit("east", stay=1)], mannequin=Mannequin(1.8, mass)
        )
        for mass, y in ((60, -1), (90, 1))
    ]
    with Throng(
        Crowd(ROOM, people, [EAST], routing=Routing(model=model)), np.random.default_rng(0)
    ) as throng:
        for number, person in enumerate(people):
            throng.enter(number, person.start)
            throng.head_for(number, EAST)
        assert throng.step().joules == pytest.approx([30, 45])


def test_the_weak_are_spent_on_a_long_climb_and_slow_down():
    slope = Terrain(np.tile(0.2 * np.arange(300), (5, 1)), north_up(5, 1.0))
    goal, hard = Venue("top", (295, 2.5)), Routing(pace="steady", reserve=200)

    def climbed(strength, routing=hard):
        throng = throng_of(alone(slope, (3, 2.5), goal, routing, speed=1.0, strength=strength))
        throng.head_for(0, goal)
        for _ in range(300):
            throng.step()
        return throng.metres[0], throng.stamina[0]

    (weak, left), (strong, _) = climbed(0.0), climbed(1.0)
    assert left < 0.05 and weak < 0.8 * strong
    assert climbed(0.0, replace(hard, when_tired="ignore"))[0] == pytest.approx(153, abs=2)


@pytest.mark.parametrize("size", [(0.3, 0.5, 0.3), (0.2, 1.4, 0.2), (0.6, 0.4, 0.3)])
def test_a_carriers_cylinder_holds_the_load_as_the_planner_carries_it(size):
    load = Load.box(size, 5)
    motion = plan(Task(ROOM, Place((-2, 0), 0), Place((2, 0), 0), load)).motion
    held = motion.T_world_load[0]
    corners = load.vertices @ held[:3, :3].T + held[:3, 3]
    radius, offset, _ = shapes_of(alone(ROOM, (-2, 0), EAST, load=load))
    reach = np.hypot(corners[:, 0] + 2 - offset[0], corners[:, 1]).max()
    assert reach - 1e-3 < radius[0] < reach + 0.06  # with the hands


def test_a_load_that_is_too_long_for_a_crowd_is_refused():
    with pytest.raises(InputError, match=r"walker: the load takes 4\.\d m to turn in"):
        simulate(alone(ROOM, (0, 0), EAST, load=Load.box((0.2, 4.0, 0.1), 5)))


def test_a_spot_behind_a_wall_is_reached_through_the_door():
    throng = throng_of(alone(hall(*partition(0.9, at=1.5)), (-1, -2), EAST))
    assert not throng.walk_to(0, (0, -2))
    assert throng.walk_to(0, (1, -2), heading=1.0)
    for _ in range(24):
        throng.step()
    assert throng.arrived[0] and not throng.velocity.any()
    assert throng.position[0] == pytest.approx([1, -2, 0], abs=0.1)
    assert throng.heading[0] % (2 * np.pi) == pytest.approx(1.0, abs=0.01)
    assert throng.metres[0] == pytest.approx(7.5, abs=0.7)


def test_a_place_on_a_table_is_the_floor_beside_it():
    world = hall(block("table", (2, 3), (-0.5, 0.5), (0, 0.75)))
    desk = Venue("desk", (2.5, 0), width=0.5)
    assert throng_of(alone(world, (-3, 0), desk)).middle(desk) == pytest.approx([2.5, 0, 0])


def test_a_roof_is_not_a_storey_but_a_floor_under_one_is():
    slab = block("slab", (-5, 5), (-2.5, 2.5), (2.5, 2.7))
    assert throng_of(alone(hall(slab), (-3, 0), EAST)).position[0, 2] == 0
    two = hall(slab, block("roof", (-5, 5), (-2.5, 2.5), (5.2, 5.4)))
    with pytest.raises(InputError, match=r"'east': position has floors at z = 0.00 and 2.70; give"):
        simulate(alone(two, (-3, 0, 0), EAST))


def test_a_place_in_the_air_names_the_floors_below_it():
    with pytest.raises(InputError, match=r"'high': nobody can stand .* there is floor at z = 0$"):
        simulate(alone(ROOM, (0, 0), Venue("high", (2, 0, 1.5))))


def test_flows_that_do_not_fit_are_made_again_with_the_same_result(monkeypatch):
    stops = [Venue(f"stop {n}", (2 * n - 4, (-1) ** n), width=0.5) for n in range(5)]
    person = Person("walker", "stop 0", [Visit(stop.name) for stop in stops[1:] * 2])
    crowd = Crowd(ROOM, [person], stops)
    roomy = simulate(crowd)
    monkeypatch.setattr(ways, "MAX_FLOWS", 2)
    assert roomy.solved and simulate(crowd).days == roomy.days


def test_going_in_and_straight_out_again_is_no_jump():
    home = Venue("home", (-4, 0), "entrance", width=4)
    people = [Person(f"p{n}", "home", [Visit("east"), Visit("home")]) for n in range(30)]
    result = simulate(Crowd(ROOM, people, [replace(EAST, width=4), home]))
    assert result.solved, result.reason


def test_nobody_passes_the_top_speed_to_catch_up_with_a_friend():
    level, goal = Terrain(np.zeros((20, 80)), north_up(20, 1.0)), Venue("end", (75, 10), "entrance")
    people = [
        Person("a", Place((5, 10)), [Visit("end")], speed=2.5, friends="b"),
        Person("b", Place((4, 8.5)), [Visit("end")], speed=2.5),
    ]
    result = simulate(Crowd(level, people, [goal]))
    assert result.solved, result.reason
    assert "accompanying" in [entry.doing for entry in result.days[1].entries]


def test_a_door_that_is_in_nobodys_way_changes_nothing_and_costs_no_search(monkeypatch):
    crowd = read_scenario(Path(__file__).parents[3] / "planners/examples/crowds/bridges.toml")
    door = Door("far", ((1, 38), (3, 38)), [(time, time + 5) for time in range(0, 200, 10)])
    searches, flood = [], ways.flood
    monkeypatch.setattr(ways, "flood", lambda *given: searches.append(1) or flood(*given))
    plain, count = simulate(crowd), len(searches)
    assert sum(day.replans for day in plain.days) > 20
    assert simulate(replace(crowd, doors=[door])).days == plain.days
    assert len(searches) == 2 * count


def test_a_run_that_ends_at_a_shut_door_names_it():
    door = Door("hatch", ((0, -0.45), (0, 0.45)), [(1, 5), (4, np.inf)])
    crowd = replace(alone(hall(*partition(0.9)), (-4, 0), EAST), doors=[door], time_limit=10)
    assert [door.opens(time) for time in (0, 1, 4.5)] == [0, np.inf, np.inf]
    result = simulate(replace(crowd, people=[replace(crowd.people[0], start=Place((-1.35, 0)))]))
    assert result.reason.endswith("when the time_limit ran out; shut then: 'hatch'")
    assert result.length_m < 1.3


def test_someone_may_enter_late_but_no_visit_is_before_the_crowd_begins():
    late = Person("late", Place((0, 0)), [Visit("east", at=100)], enters=110)
    assert simulate(Crowd(ROOM, [late], [EAST], begins=90)).days[0].late_s == pytest.approx(
        13, abs=2
    )
    with pytest.raises(
        InputError, match="late: the visit to 'east' is at 0:01:40, before the crowd"
    ):
        Crowd(ROOM, [late], [EAST], begins=105)


@pytest.mark.parametrize("door", [0.6, 0.8])
def test_friends_do_not_wait_for_each_other_in_a_doorway(door):
    west, world = Venue("west", (-3, 0), width=3), hall(*partition(door))
    people = [Person(f"p{n}", "west", [Visit("east")], friends=f"p{n ^ 1}") for n in range(8)]
    crowd = Crowd(world, people, [west, EAST], time_limit=40)
    assert [seed for seed in range(8) if not simulate(crowd, seed=seed).solved] == []
