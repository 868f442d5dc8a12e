import math
import re
from types import SimpleNamespace

import pytest
from pytest import approx

from planners import read_scenario, simulate
from planners.agents.conditions import condition_of
from planners.agents.mind.agent import Agent
from planners.agents.mind.sensors import reading_names
from tests.planners.agents.ticking import entered, noted, ticked
from tests.worlds.io.samples import save
from worlds.errors import InputError

TASK = "[world]\nfloor = 0\n[start]\nposition = [0, 0]\n[goal]\nposition = [9, 0]\n"
GUARD = "[[observer]]\nname = 'guard'\nposition = [3, 3]\n"
END = "{ to = 'end' }"


def state(name, do=None, arcs=""):
    actions = "" if do is None else f"do = [{do}]\n"
    return f"[[net.state]]\nname = '{name}'\n{actions}arcs = [{arcs}]\n"


def net(name, do="", arcs=END, keys=""):
    """One whose first state is "s"."""
    return f"[[net]]\nname = '{name}'\n{keys}\n{state('s', do, arcs)}"


def monitor(when, keys):
    return f"[[net.monitor]]\nwhen = '{when}'\n{keys}\n"


@pytest.fixture
def read(tmp_path):
    return lambda text: read_scenario(save(tmp_path, "nets.toml", TASK + GUARD + text))


@pytest.fixture
def run(read):
    """The nets of a text, on a real agent that never moves."""

    def run(text, seconds=0, seed=0):
        scenario = read(text)
        agent = Agent(
            scenario,
            SimpleNamespace(
                speed=1.2, time=0.0, errand=None, atlas=SimpleNamespace(holds=lambda point: True)
            ),
            2.0,
        )
        return ticked(*(make() for make in scenario.nets), seconds=seconds, agent=agent, seed=seed)

    return run


def test_actions_reach_the_agent_in_order(run):
    text = net(
        "A",
        "{ speed = 0.5, posture = 'crawl', halted = true, head_for = [1, 2], look_at = 'guard' },"
        "{ weigh = { terrain = 7, cover = 0.1 }, rewire = { attract = 'route' } }, { wait = 2 },"
        "{ halted = false, head_for = 'goal', look_at = 'auto' }, { give_up = 'enough' }",
    )
    early, late = (run(text, seconds).agent for seconds in (1.5, 2))
    assert (early.speed, early.posture, early.halted) == (0.5, "crawl", True)
    assert (early._memory.errand.tolist(), early._watched, early._reason) == ([1, 2], "guard", "")
    assert (early.net["terrain"].weight, early.net["attract"].sensor) == (7, "route")
    assert (late.halted, late._memory.errand, late._watched, late._reason) == (
        False,
        None,
        None,
        "enough",
    )


def test_arcs_are_conditional_timed_or_drawn(run):
    toss = "{ to = 'a', when = 'elapsed>=1', chance = 0.25 },"
    toss += "{ to = 'b', when = 'elapsed >= 1', chance = 0.75 }"
    back = "{ to = 'end', when = 'seen' }, { to = 's', after = 0.5 }"
    text = net("A", arcs=toss) + state("a", arcs=back) + state("b", arcs=back)
    times, states = zip(*entered(run(text, 1500)), strict=True)
    assert times[:4] == (0, 1, 1.5, 2.5)
    assert states.count("a") / 1000 == approx(0.25, abs=0.04)


def test_a_monitor_acts_and_interrupts_and_may_be_all_that_a_net_has(run):
    text = net("A", "{ until = 'seen' }") + state("up")
    text += monitor("elapsed >= 2", "do = [{ speed = 2 }]\nto = 'up'")
    text += "[[net]]\nname = 'B'\n" + monitor("elapsed >= 1", "to = 'end'")
    done = run(text, 3)
    assert (entered(done, "A"), done.agent.speed) == ([(0, "s"), (2, "up")], 2)
    assert noted(done, "exit", "B") == [(1, "")]


def test_nets_spawn_call_join_and_kill_others_which_do_not_run_of_themselves(run):
    steps = "{spawn = 'Slow'}, {spawn = 'Idle'}, {call = 'Quick'}, {kill = 'Idle'}, {join = 'Slow'}"
    others = net("Slow", "{ wait = 3 }") + net("Quick", "{ wait = 1 }") + net("Idle", arcs="")
    done = run(net("Main", steps) + others, 5)
    ends = [(e.time, e.net) for e in done.events if e.kind in ("exit", "kill")]
    assert ends == [(1, "Quick"), (1, "Idle"), (3, "Slow"), (3, "Main")]


def test_semaphores_make_nets_take_turns_or_wait_for_a_signal(run):
    turn = "{ acquire = 'x' }, { wait = 1 }, { release = 'x' }"
    three = "".join(net(name, turn) for name in "ABC")
    count = "[[semaphore]]\nname = 'x'\ncount = "
    signal = net("A", "{ acquire = 'x' }") + net("B", "{ wait = 2 }, { release = 'x' }")
    for text, times in [
        (three, [1, 2, 3]),
        (f"{three}{count}2", [1, 1, 2]),
        (f"{signal}{count}0", [2, 2]),
    ]:
        assert [time for time, _ in noted(run(text, 4), "exit")] == times


def test_a_queue_of_places_is_visited_by_priority(run):
    puts = (
        "{put = {queue = 'q', place = [1, 0]}}, {put = {queue = 'q', place = [2, 0], priority = 1}}"
    )
    text = net("Go", "{ take = 'q' }, { wait = 1 }", "{ to = 's' }") + net("Ask", puts)
    assert [run(text, seconds).agent._memory.errand[0] for seconds in (0, 1, 5)] == [2, 1, 1]


def test_a_net_extends_another_which_then_runs_only_if_told_to(run):
    def text(keys):
        base = net("Base", "{ speed = 2 }", "{ to = 'end', after = 5 }", keys)
        child = "[[net]]\nname = 'Child'\nextends = 'Base'\nstart = 'first'\n"
        arcs = state("s", arcs="{ to = 'rest', after = 1 }") + state("first", arcs="{ to = 's' }")
        return base + child + arcs + state("rest", "{ halted = true }")

    done = run(text(""), 2)
    assert entered(done) == [(0, "first"), (0, "s"), (1, "rest")] and done.agent.speed == 2
    assert run(text("running = true"), 2).states == (("Base", "s"), ("Child", "rest"))
    assert run(net("Off", keys="running = false")).events == []


CROSSED = net("A", "{ acquire = 'x' }, { wait = 1 }, { acquire = 'y' }")
CROSSED += net("B", "{ acquire = 'y' }, { wait = 1 }, { acquire = 'x' }")
SIGNALS = "".join(f"[[semaphore]]\nname = '{name}'\ncount = 0\n" for name in "xy")


@pytest.mark.parametrize(
    "text",
    [
        CROSSED,
        CROSSED + monitor("elapsed > 9", "do = [{ speed = 1 }]"),
        net("A", "{ join = 'B' }") + net("B", "{ join = 'A' }"),
        net("A", "{ call = 'B' }") + net("B", arcs=""),
        net("A", "{ acquire = 'x' }, { release = 'y' }")
        + net("B", "{ acquire = 'y' }, { release = 'x' }")
        + SIGNALS,
        net("A", "{ take = 'x' }, { put = { queue = 'y', place = [0, 0] } }")
        + net("B", "{ take = 'y' }, { put = { queue = 'x', place = [0, 0] } }"),
    ],
)
@pytest.mark.parametrize("mode", ["patnets", "planner"])
def test_nets_that_deadlock_are_named_while_the_built_in_nets_run_on(read, text, mode):
    with pytest.raises(InputError, match=r"deadlock: 'A', in the state 's', waits for .*; 'B'"):
        simulate(read(f"{text}[agent]\nmode = '{mode}'"))


def test_a_declared_net_holds_a_walking_agent_and_then_stops_it(read):
    steps = "{ halted = true }, { wait = 2 }, { halted = false }, { until = 'goal.distance < 6' }"
    done = simulate(read(net("A", f"{steps}, {{ give_up = 'far enough' }}")))
    x = done.motion.capsules[:, 0, 0, 0]
    assert done.reason == "far enough" and 2.5 < x[-1] < 5
    assert abs(x[done.motion.time <= 2]).max() < 0.2


@pytest.mark.parametrize(
    "rescue", [monitor("elapsed > 2", "to = 'end'"), net("C", "{ wait = 2 }, { kill = 'B' }")]
)
def test_a_monitor_or_a_watchdog_can_get_them_out(run, rescue):
    assert run(CROSSED + rescue, 3).states == ()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            net("A", arcs="{ to = 'hdie' }") + state("hide"),
            "[[net]] 1 ('A') state 1 ('s') arcs 1 leads to the unknown state 'hdie'; did you mean",
        ),
        (net("A", keys="start = 'x'"), "start is the unknown state 'x'; use s"),
        (net("A") + monitor("seen", "to = 'x'"), "monitor 1 leads to the unknown state 'x'"),
        (net("A") + monitor("sonar.level", "to = 's'"), "has the unknown sensor 'sonar'; use goal"),
        (net("A") + monitor("seen", "do = [{ wait = 1 }]"), "monitor 1 cannot wait"),
        (net("A") + monitor("seen", ""), "does nothing"),
        (net("A") + state("s"), "state 2 ('s') has a name that is taken"),
        (net("A") + state("end"), "has a name that is taken"),
        (net("A") * 2, "[[net]] 2 ('A') has a name that is taken"),
        (net("Hide"), "[[net]] 1 ('Hide') has a built-in name"),
        ("[[net]]\nname = 'A'", "has no state"),
        (net("A") + "speed = 1", "state 1 ('s') has no key 'speed'; it belongs in do"),
        (net("A", "{ sped = 1 }"), "do 1 has no key 'sped'; did you mean 'speed'?"),
        (net("A", "'halt'"), 'do is ["halt"]; give a list of actions'),
        (net("A", "{}"), "do 1 is empty"),
        (net("A", "{ posture = 'sit' }"), 'posture is "sit"; give "auto"'),
        (net("A", "{ speed = 9 }"), "speed is 9"),
        (net("A", "{ wait = -1 }"), "wait is -1"),
        (net("A", "{ halted = true, wait = 1 }"), "give wait braces of its own"),
        (net("A", "{ look_at = 'gaurd' }"), "did you mean 'guard'?"),
        (net("A", "{ weigh = { fear = 1 } }"), "weigh names the unknown behaviour 'fear'"),
        (net("A", "{ weigh = { terrain = -1 } }"), "weight of the behaviour 'terrain' is -1"),
        (net("A", "{ rewire = { attract = 'x' } }"), "rewire names the unknown sensor 'x'"),
        (net("A", "{ spawn = 'B' }"), "spawn names the unknown net 'B'; use A"),
        (net("A", "{ release = 'x' }"), "release names the unknown semaphore 'x'"),
        (net("A", "{ take = 'x' }"), "take names the unknown queue 'x'"),
        (net("A", "{ put = { queue = 'x' } }"), "do 1 put place is missing"),
        (net("A", "{ acquire = 'x' }, { acquire = 'y' }") + SIGNALS, "which no net releases"),
        (net("A") + SIGNALS, "[[semaphore]] counts the unknown semaphore 'x'"),
        (net("A", keys="extends = 'B'") + net("B"), "put that net first"),
        (net("A", "{ spawn = 'B' }") + net("B", "{ spawn = 'A' }"), "'A', 'B' are spawned only by"),
        (net("A", arcs="{ to = 's', chance = 0.5 }"), "state 's' of the net 'A' are 0.5"),
    ],
)
def test_a_fault_is_named_before_the_world_is_read(tmp_path, text, message):
    task = TASK.replace("floor = 0", "file = 'absent.obj'")
    with pytest.raises(InputError, match=rf"nets\.toml: .*{re.escape(message)}"):
        read_scenario(save(tmp_path, "nets.toml", task + GUARD + text))


READINGS = reading_names(["goal", "north-or-south", "old oak"])


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("time > 4", True),
        ("time<5", False),
        ("5 >= time", True),
        ("time != 5e0", False),
        ("seen", False),
        ("seen == false", True),
        ("NOT seen AND time", True),
        ("not time > 9", True),
        ("time or seen and seen", True),
        ("(time or seen) and seen", False),
        ("-31 < goal.angle < -29", True),
        ("-29 < goal.angle < 0", False),
        ("old oak.distance < inf", False),
        ("north-or-south.level > elapsed", True),
    ],
)
def test_conditions_mean_what_they_say(text, truth):
    values = {"time": 5, "seen": 0, "goal.angle": -math.pi / 6, "old oak.distance": math.inf}
    agent = SimpleNamespace(reading=(values | {"north-or-south.level": 2}).get)
    assert condition_of(text, READINGS)(SimpleNamespace(agent=agent, elapsed=1)) is truth


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "ends where it needs a reading or a number"),
        ("time >", "ends where it needs a reading"),
        ("time = 5", "has '=' where it needs a comparison"),
        ("seen && time", "has '&&' where it needs"),
        ("(seen", "a closing bracket"),
        ("time > 5 s", "a plain number"),
        ("time > 1,5", "a plain number"),
        ("goal.distance", "a comparison (< <= > >= == !=) for goal.distance"),
        ("goal < 2", "unknown reading 'goal'; use goal.distance, goal.angle, goal.level"),
        ("gaol.distance < 2", "unknown sensor 'gaol'; did you mean 'goal'?"),
        ("staled > 2", "unknown reading 'staled'; did you mean 'stalled'?"),
        ("abs(goal.angle) < 2", "unknown reading 'abs'"),
        ("(" * 5000, "over 200 words"),
    ],
)
def test_a_condition_that_cannot_be_read_says_why(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        condition_of(text, READINGS)
