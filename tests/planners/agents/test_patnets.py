from dataclasses import dataclass

import pytest
from pytest import approx

from planners.agents import END, PatNet, Scheduler, monitor, state
from tests.manual.pages import blocks
from tests.planners.agents.ticking import entered, noted, ticked
from worlds.errors import InputError


class Light(PatNet):
    jam = False

    @state
    def red(self):
        self.agent.append("stop")

    @state
    def green(self):
        self.agent.append("go")

    red.to(END, when=lambda net: net.jam, label="jam")
    red.to(green, after=2)
    green.to(red, after=1)


@dataclass
class Nap(PatNet):
    seconds: float = 1.0

    @state
    def sleep(self):
        try:
            yield self.seconds
            self.agent.append("rested")
        finally:
            self.agent.append("up")

    sleep.to(END)


def doing(action, name="Doer"):
    """A net of one state, which has no arcs."""
    action.__name__ = "act"
    return type(name, (PatNet,), {"act": state(action), "__module__": __name__})()


def test_a_net_starts_in_its_first_state_and_keeps_to_its_timed_arcs():
    run = ticked(Light(), seconds=5)
    assert entered(run) == [(0, "red"), (2, "green"), (3, "red"), (5, "green")]
    assert run.agent == ["stop", "go", "stop", "go"]
    assert run.states == (("Light", "green"),)


def test_ten_ticks_of_a_tenth_make_a_second():
    scheduler, time = ticked(Nap(1.0)), 0.0
    for _ in range(10):
        scheduler.tick(time := time + 0.1)
    assert time < 1.0 and scheduler.agent == ["rested", "up"]


def test_the_first_open_arc_is_taken_and_each_instance_has_its_own_state():
    jammed, free = Light(), Light()
    scheduler = ticked(jammed, free)
    jammed.jam = True
    scheduler.tick(2.0)
    assert (jammed.ended, free.ended) == (True, False)
    assert scheduler.states == (("Light 2", "green"),)


class Coin(PatNet):
    @state
    def toss(self):
        pass

    @state
    def heads(self):
        self.agent.append(1)

    @state
    def tails(self):
        self.agent.append(0)

    toss.to("toss", after=0.5, chance=0.0)
    toss.to(heads, after=0.5, chance=0.2)
    toss.to(tails, after=0.5, chance=0.8)
    heads.to(toss)
    tails.to(toss)


def test_chances_are_drawn_in_proportion_and_a_seed_repeats():
    first, again, other = (ticked(Coin(), seconds=1000, seed=seed).agent for seed in (1, 1, 2))
    assert len(first) == 2000 and sum(first) / 2000 == approx(0.2, abs=0.03)
    assert first == again != other


def test_arcs_are_not_tried_until_the_action_is_over():
    assert noted(ticked(Nap(2), seconds=3), "exit") == [(2, "")]


def test_an_action_waits_for_a_condition_and_for_the_next_tick():
    def act(self):
        yield lambda: self.time >= 2
        self.agent.append((self.time, self.elapsed))
        yield
        self.agent.append(self.time)

    run = ticked(doing(act), seconds=4)
    assert run.agent == [(2, 2), 2.5]
    assert noted(run, "wait") == [(0, "a condition"), (2, "the next tick")]


def test_a_monitor_fires_in_any_state_once_each_time_that_it_becomes_true():
    class Watched(Light):
        @monitor(when=lambda net: 1 <= net.time < 2 or net.time >= 2.5, label="alarm")
        def ring(self):
            pass

    assert noted(ticked(Watched(), seconds=6), "monitor") == [(1, "alarm"), (2.5, "alarm")]


def test_a_monitor_cuts_a_wait_short_and_the_action_cleans_up():
    class Woken(Nap):
        @state
        def awake(self):
            self.agent.append("awake")

        @monitor(when=lambda net: net.time >= 1)
        def alarm(self):
            self.go(self.awake)

    assert ticked(Woken(5), seconds=6).agent == ["up", "awake"]


def test_yielding_a_new_net_calls_it_and_a_spawned_one_runs_alongside():
    def act(self):
        slow = self.spawn(Nap(3))
        yield Nap(1)
        self.agent.append((self.time, slow.ended))
        yield slow
        yield slow
        self.agent.append((self.time, slow.ended))

    run = ticked(doing(act), seconds=4)
    assert [item for item in run.agent if type(item) is tuple] == [(1, False), (3, True)]


def test_a_net_can_wait_for_all_the_others_of_a_kind():
    def act(self):
        yield from self.others(Nap)
        self.agent.append(self.time)

    assert ticked(doing(act), Nap(2), Nap(1), seconds=3).agent[-1] == 2


def test_a_child_outlives_its_parent():
    def act(self):
        self.spawn(Nap(1))
        self.exit()

    run = ticked(doing(act), seconds=1)
    assert run.agent == ["rested", "up"] and noted(run, "spawn", "Nap") == [(0, "by Doer")]


@pytest.mark.parametrize(("way", "left"), [("net", 2), ("class", 1), ("name", 1)])
def test_nets_are_killed_one_at_a_time_or_by_their_kind(way, left):
    first = Nap(9)
    victim = {"net": first, "class": Nap, "name": "Nap"}[way]
    run = ticked(first, Nap(9), doing(lambda self: self.kill(victim)), seconds=1)
    assert len(run.states) == left and run.agent == ["up"] * (3 - left)
    assert noted(run, "kill", "Nap") == [(0, "by Doer")]


def test_a_net_can_kill_itself_or_its_own_killer():
    def avenge(self):
        try:
            yield 9
        finally:
            self.kill("Killer")

    def kill(self):
        self.kill("Victim")
        yield 9

    def resign(self):
        self.kill(self)
        yield 9

    assert ticked(doing(avenge, "Victim"), doing(kill, "Killer"), doing(resign)).states == ()


def test_a_subclass_overrides_actions_and_adds_arcs_without_changing_its_base():
    class Polite(Light):
        @state
        def amber(self):
            pass

        def green(self):
            super().green()
            self.agent.append("please")

        Light.green.to(amber, after=1)
        amber.to(Light.red, after=0.5)

    run = ticked(Polite(), seconds=3.5)
    assert entered(run) == [(0, "red"), (2, "green"), (3, "amber"), (3.5, "red")]
    assert run.agent == ["stop", "go", "please", "stop"]
    assert entered(ticked(Light(), seconds=3))[-1] == (3, "red")


def test_a_subclass_replaces_one_arc_or_all_from_a_state():
    class Slow(Light):
        Light.red.to(Light.green, after=4)

    class Once(Light, start="green"):
        Light.green.to(END, after=3, replace=True)

    assert entered(ticked(Slow(), seconds=4)) == [(0, "red"), (4, "green")]
    assert [arc.label for arc in Slow.diagram().arcs] == ["jam", "after 4 s", "after 1 s"]
    once = ticked(Once(), seconds=4)
    assert (entered(once), noted(once, "exit")) == ([(0, "green")], [(3, "")])


def test_a_new_arc_without_a_condition_comes_after_the_inherited_ones():
    class Eager(Light):
        jam = True
        Light.red.to(Light.green)

    assert entered(ticked(Eager())) == [(0, "red")]


def test_bases_blend_and_a_mixin_may_name_the_others_states():
    class Curfew(PatNet):
        @state
        def dark(self):
            pass

        dark.to("green", after=1)

        @monitor(when=lambda net: net.time >= 0.5)
        def dusk(self):
            self.go("dark")

    class Both(Light, Curfew):
        pass

    assert entered(ticked(Both(), seconds=2)) == [(0, "red"), (0.5, "dark"), (1.5, "green")]
    with pytest.raises(InputError, match="'Curfew' has an arc to the unknown state 'green'"):
        Curfew.diagram()


@pytest.mark.parametrize(
    ("arcs", "message"),
    [
        ([{"target": "blue"}], "'Bad' has an arc to the unknown state 'blue'; use red, green"),
        ([{"target": "red"}, {"target": END, "after": 1}], "never taken, since the one to 'red'"),
        ([{"target": "red", "chance": 0.5}, {"target": END, "chance": 0.4}], r"are 0.5 \+ 0.4"),
        ([{"target": "red", "chance": 1.5}, {"target": END, "chance": -0.5}], "from 0 to 1"),
        ([{"target": "red", "after": -1}], "after = -1"),
        ([{"target": "red", "when": True}], "must be like lambda net"),
    ],
)
def test_a_bad_arc_is_named(arcs, message):
    with pytest.raises(InputError, match=message):

        class Bad(Light):
            for arc in arcs:
                Light.green.to(**arc)

        Scheduler().spawn(Bad())


def test_a_badly_made_class_is_named():
    class Lost(Light, start="blue"):
        pass

    class Sleepy(Light):
        @monitor(when=bool)
        def doze(self):
            yield 1

    for kind, message in [
        (Lost, "'Lost' starts in the unknown state 'blue'"),
        (Sleepy, "'doze' of the net 'Sleepy' cannot wait"),
        (type("Empty", (PatNet,), {}), "'Empty' has no state"),
    ]:
        with pytest.raises(InputError, match=message):
            kind.diagram()
    with pytest.raises(InputError, match=r"hides self\.exit"):
        type("Shadow", (PatNet,), {"exit": state(lambda self: None)})
    with pytest.raises(InputError, match="outside a class"):
        Light.red.to(END)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda self: self.go("blue"), "unknown state 'blue'; use act"),
        (lambda self: (yield "soon"), "yields 'soon'"),
        (lambda self: (yield self.time > 3), "yields False"),
        (lambda self: (yield -1), "yields -1"),
        (lambda self: (yield Nap), "yields <class"),
        (lambda self: self.spawn(Nap), "is not a net"),
        (lambda self: self.spawn(self), "spawned before"),
        (lambda self: [self.spawn(Nap()) for _ in range(500)], "limit of 500"),
        (lambda self: self.semaphore("legs").acquire(), "put yield before it"),
        (lambda self: self.queue("jobs").take(), "put yield before it"),
        (lambda self: self.queue("jobs").put(1, float("nan")), "priority nan"),
        (lambda self: self.semaphore("legs").release(), "does not hold"),
        (lambda self: self.semaphore("legs", -1), "count -1"),
        (lambda self: [self.semaphore("legs", n) for n in (2, 3)], "count 2, not 3"),
    ],
)
def test_a_slip_in_an_action_names_the_net_and_the_state(action, message):
    with pytest.raises(InputError, match=f"the net 'Doer', in the state 'act': .*{message}"):
        ticked(doing(action))


def test_a_loop_that_never_rests_names_its_states():
    class Flicker(Light):
        Light.red.to(Light.green)
        Light.green.to(Light.red)

    with pytest.raises(InputError, match=r"'Flicker' is in an endless loop through '\w+', '\w+'"):
        ticked(Flicker())


def test_a_net_that_was_not_spawned_has_no_agent():
    with pytest.raises(InputError, match="'Light' is not running"):
        Light().red()


def test_the_page_runs_and_prints_what_it_shows(capsys):
    class Agent:
        def reading(self, name):
            return {"seen": 1 <= names["net"].time < 12, "goal.distance": 5}[name]

    names = {}
    for code in blocks("docs/patnets.md", "python"):
        exec(code, names)
    assert capsys.readouterr().out in blocks("docs/patnets.md", "text")
    names["net"] = names["Timid"]()
    run = ticked(names["net"], seconds=20, agent=Agent())
    assert entered(run) == [(0, "walk"), (1, "hide"), (14, "crawl"), (19, "walk")]
