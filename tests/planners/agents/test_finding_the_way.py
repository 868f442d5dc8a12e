"""The three modes, what an agent knows, and how a run ends."""

from dataclasses import replace

import numpy as np
import pytest

from experiments.agents.courses import course
from experiments.agents.rates import run, summary
from experiments.examples import EXAMPLES
from mannequin import Load
from planners import Place, Scenario, Settings, Task, read_scenario, simulate, verify
from planners.agents import Avoid, ObjectSensor, PatNet, Senses, Signal, state
from tests.figures import block
from tests.planners.agents.yards import across, arrives, lane, live, strip, track
from worlds import InputError, Terrain, World
from worlds.raster import north_up

AGENTS = EXAMPLES / "agents"
UP = (0, 2.4)
POCKET = [
    block("back", (4.5, 4.7), (-1.6, 1.6), UP),
    block("north arm", (2.5, 4.7), (1.4, 1.6), UP),
    block("south arm", (2.5, 4.7), (-1.6, -1.4), UP),
]
SHOWN = {
    "beam_short": {"duck"},
    "beam_tall": {"crawl"},
    "observers": {"duck", "crawl"},
    "obstacles": {"step_over", "climb", "jump", "duck", "crawl", "sideways"},
    "stream": {"stride_over", "jump"},
    "traffic": {"wait"},
}


@pytest.mark.parametrize("name", sorted(path.stem for path in AGENTS.glob("*.toml")))
def test_an_example_does_what_it_says(name):
    done = simulate(read_scenario(AGENTS / f"{name}.toml"))
    assert done.solved == (name != "sealed") and not done.faults, done.reason
    assert SHOWN.get(name, set()) <= set(done.moves) and done.seen_s == 0


def test_the_nets_alone_stay_in_a_dead_end_and_say_so():
    done = live(lane(*POCKET, width=7), "nets")
    assert done.status == "not_found" and "dead end" in done.reason and done.duration_s < 40
    assert not done.faults and not done.events


def test_patnets_rewire_the_attraction_to_get_out_of_it_and_then_hand_back():
    done = arrives(lane(*POCKET, width=7, length=14), "patnets", goal=(12, 0))
    entered = [event.detail for event in done.events if event.kind == "enter"]
    assert entered[0] == entered[-1] == "watch" and {"wall_on_left", "wall_on_right"} & {*entered}
    assert track(done)[:, 0][np.abs(track(done)[:, 1]) < 1].max() > 4  # It did go in.


def test_the_planner_does_not_go_into_a_dead_end_that_it_can_see():
    x, y = track(arrives(lane(*POCKET, width=7))).T
    assert not ((x > 3) & (x < 4.5) & (np.abs(y) < 1.4)).any()


@pytest.mark.parametrize("mode", ["nets", "patnets", "planner"])
def test_a_sealed_goal_ends_with_a_reason_long_before_the_time_limit(mode):
    done = live(lane(*POCKET, block("lid", (2.5, 2.7), (-1.6, 1.6), UP), width=7), mode, (3.6, 0))
    assert done.status == "not_found" and not done.faults and done.duration_s < 90
    assert {"nets": "dead end", "patnets": "all the way round", "planner": "closed"}[
        mode
    ] in done.reason


@pytest.mark.parametrize("mode", ["nets", "patnets", "planner"])
def test_what_it_has_not_sensed_changes_nothing(mode):
    """Two worlds differ only behind a screen. The walks are the same until it sees behind it."""
    screen = block("screen", (4, 4.2), (-9, 0.8), UP)
    hidden = block("crate", (5.6, 6.4), (-1.2, 0.3), UP)
    runs = [
        live(lane(screen, *more, width=4, length=11), mode, (9, -0.5), patches=patches)
        for more, patches in (([], []), ([hidden], [strip("bog", 7, 8, -2, 0)]))
    ]
    (x0, y0), cell, seen_at, *_ = runs[1].knowledge
    rows, columns = np.indices(seen_at.shape)
    near = (x0 + cell * columns > 5.2) & (y0 + cell * rows < 0.7)
    first = seen_at[near].min()
    one, other = ([d for d in done.decisions if d.time < first] for done in runs)
    assert len(one) == len(other) > 3
    for a, b in zip(one, other, strict=True):
        assert a.place == b.place and np.array_equal(a.candidates, b.candidates)
    if mode != "nets":
        assert runs[0].solved and runs[1].solved and runs[0].length_m != runs[1].length_m


def test_it_walks_toward_a_blockage_that_is_out_of_sight_and_then_replans():
    things = block("divider", (2, 14), (1, 1.2), UP), block("plug", (13, 13.2), (-9, 1), UP)
    world = lane(*things, width=6, length=18)
    short, far = (arrives(world, goal=(16, 0), senses=Senses(sight=m)) for m in (4, 20))
    assert short.replans > 0 and short.length_m > far.length_m + 10


def test_its_map_holds_nothing_behind_a_wall_or_behind_its_back():
    done = live(lane(across("wall", (3, 3.2), UP), length=14), "nets", time_limit=2)
    (x0, _), cell, seen_at, *_ = done.knowledge
    assert x0 + cell * np.nonzero(np.isfinite(seen_at))[1].max() < 3.05
    task = Task(lane(length=14), Place((6, 0), 0), Place((12, 0)))
    (x0, _), cell, seen_at, *_ = simulate(Scenario(task)).knowledge
    assert x0 + cell * np.nonzero(np.isfinite(seen_at))[1].min() > 6 - 1.6


@pytest.mark.parametrize("mode", ["nets", "planner"])
def test_it_goes_round_a_wide_bog_unless_the_terrain_has_no_weight(mode):
    world, bog = lane(width=8, length=12), [strip(6.0, 3, 7, -9, 0.7)]

    def wading(**more):
        done = arrives(world, mode, (10, 0), patches=bog, **more)
        return bog[0].holds(track(done)).mean()

    assert wading() < 0.1
    assert wading(behaviours=[Avoid("terrain", "terrain", weight=0)]) > 0.25


def test_each_step_is_the_least_stressful_that_the_body_could_take():
    done = arrives(lane(block("post", (3, 3.3), (-0.2, 0.1), UP), width=5), "nets")
    free = [d for d in done.decisions if d.place[0] < 5 and d.chosen >= 0]
    assert len(free) > 6 and all(len(d.candidates) > 20 for d in free)
    assert all(d.chosen == d.candidates[:, 3].argmin() for d in free)


def test_a_seed_repeats_exactly():
    one, other = (simulate(course(8, "patnets")[0], seed=3) for _ in range(2))
    assert np.array_equal(one.motion.q, other.motion.q) and one.events == other.events


@pytest.mark.parametrize("mode", ["patnets", "planner"])
def test_random_courses_are_got_through(mode):
    assert "arrived 8 of 8 (100.0%)" in summary(mode, [run(mode, seed) for seed in range(8)])


def test_it_ends_exactly_at_the_goal_with_its_heading_and_its_load():
    task = Task(lane(width=4), Place((0, 0), 180), Place((5, 1), -90), Load.box((0.3, 0.4, 0.3), 9))
    done = simulate(Scenario(task))
    assert done.solved and verify(task, done.motion).passed and done.motion.T_world_load is not None


def test_energy_is_that_of_walking_and_more_in_a_bog():
    dry, wet = (arrives(lane(), patches=each) for each in ([], [strip("bog", 0.5, 6.5)]))
    assert 7 <= dry.length_m < 7.1 and 0.05 < dry.energy_kcal / dry.length_m < 0.08
    assert wet.energy_kcal > 1.25 * dry.energy_kcal


def test_it_walks_up_a_terrain():
    heights = np.tile(0.1 * np.arange(60, dtype=np.float32), (60, 1))
    done = simulate(
        Scenario(Task(Terrain(heights, north_up(60, 1.0)), Place((22, 30)), Place((34, 31))))
    )
    assert done.solved and np.ptp(done.motion.q[:, 0, 2]) == pytest.approx(1.2, abs=0.1)


def test_a_goal_on_the_floor_above_is_named_as_that():
    world = lane(across("loft", (4, 8), (2.4, 2.6)))
    done = simulate(Scenario(Task(world, Place((0, 0, 0)), Place((6, 0, 2.6)))))
    assert done.status == "not_found" and "storeys" in done.reason


def test_a_blocked_end_and_the_limits_are_reported():
    assert live(lane(), patches=[strip("water", 6, 8)]).status == "invalid_goal"
    assert live(lane(block("post", (-0.1, 0.1), (-0.1, 0.1), UP))).status == "invalid_start"
    heavy = simulate(Scenario(Task(lane(), Place((0, 0)), Place((5, 0)), Load.box([0.3] * 3, 200))))
    assert heavy.status == "impossible" and "beyond human strength" in heavy.reason
    assert "time limit of 2 s" in live(lane(), time_limit=2).reason
    with pytest.raises(InputError, match="400 m from the start"):
        live(lane(), goal=(400, 0))


def test_an_unknown_sensor_or_reading_is_named():
    class Curious(PatNet):
        @state
        def ask(self):
            self.agent.reading("sonar.distance")

    scenario = Scenario(Task(lane(), Place((0, 0)), Place((5, 0))))
    with pytest.raises(InputError, match=r"'shun' reads the unknown sensor 'radar'"):
        simulate(replace(scenario, behaviours=[Avoid("shun", "radar")]))
    with pytest.raises(InputError, match=r"'Curious'.*'ask'.*'sonar\.distance'"):
        simulate(replace(scenario, nets=[Curious]))


def when(condition, action):
    class Told(PatNet):
        @state
        def wait(self):
            yield lambda: condition(self.agent)
            action(self.agent)

    return Told


def test_a_net_is_obeyed_in_the_middle_of_an_approach():
    def near(metres):
        return lambda agent: agent.reading("goal.distance") < metres

    late = live(lane(), nets=[when(near(1), lambda agent: agent.give_up("too late"))])
    assert (late.status, late.reason) == ("not_found", "too late")
    halt = when(near(5.3), lambda agent: setattr(agent, "halted", True))
    still = live(lane(), patches=[strip("water", 3.5, 3.9)], nets=[halt], time_limit=10)
    assert track(still)[:, 0].max() < 2.6 and "told it to stay" in still.reason


def test_a_weight_that_a_net_sets_lasts_and_reaches_the_planner():
    careless = when(lambda agent: True, lambda agent: agent.net.weigh("terrain", 0))
    bog = strip(6.0, 3, 7, -9, 0.7)
    done = arrives(lane(width=8, length=12), goal=(10, 0), patches=[bog], nets=[careless])
    assert bog.holds(track(done)).mean() > 0.25
    keen = when(lambda a: a.net["attract"].sensor == "route", lambda a: a.net.weigh("attract", 2))
    done = arrives(lane(*POCKET, width=7, length=14), "patnets", (12, 0), nets=[keen])
    last = [d for d in done.decisions if d.states[0][1] == "watch"][-5]
    assert last.stresses["attract"] > 1.4 * (last.readings["goal.distance"] - 0.7)


@pytest.mark.parametrize("mode", ["patnets", "planner"])
def test_the_size_of_the_world_tells_it_nothing(mode):
    things = [
        block("floor", (-1, 12), (-3, 3), (-0.1, 0)),
        block("screen", (3, 3.2), (-3, 1.5), UP),
    ]
    worlds = (
        World.from_parts(things + more) for more in ([], [block("far", (0, 1), (40, 41), UP)])
    )
    one, other = (arrives(world, mode, (10, -2), senses=Senses(sight=4)) for world in worlds)
    assert np.array_equal(one.motion.q, other.motion.q)


def test_a_runner_brakes_in_time_for_the_goal_and_leaps_a_wide_stream():
    task = Task(lane(length=30), Place((0, 0)), Place((24, 0)), settings=Settings(speed=3.5))
    done = simulate(Scenario(task, patches=[strip("water", 12, 12.8)]))
    assert done.solved and track(done)[:, 0].max() < 24.1 and "jump" not in done.moves


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({"sensors": {"eye": ObjectSensor("cartt")}}, "'eye' has the unknown target 'cartt'"),
        ({"sensors": {"eye": lambda memory, places: 1.0}}, "'eye' must give a Signal"),
        ({"sensors": {"eye": lambda memory, places: Signal(np.nan)}}, "'eye' must give a Signal"),
        ({"nets": [when(bool, print)()]}, r"as Told, not Told\(\)"),
        ({"nets": [when(bool, lambda agent: agent.head_for((1e5, 0)))]}, "off the agent's map"),
    ],
)
def test_a_part_that_cannot_work_is_named(more, words):
    with pytest.raises(InputError, match=words):
        live(lane(), **more)


@pytest.mark.parametrize("mode", ["patnets", "planner"])
def test_a_route_heeds_an_added_behaviour(mode):
    shun = {
        "sensors": {"nest": ObjectSensor((5, 0))},
        "behaviours": [Avoid("shun", "nest", 10, 1, 2)],
    }
    done = arrives(lane(width=9, length=13), mode, (10, 0), **shun)
    assert np.hypot(*(track(done) - (5, 0)).T).min() > 1.5 and done.length_m < 14


def test_a_goal_with_no_room_for_the_feet_soon_ends_with_a_reason():
    done = live(lane(), patches=[strip("water", 7.03, 9)])
    assert "no room to stand" in done.reason and done.duration_s < 30
