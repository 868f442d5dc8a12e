from dataclasses import dataclass

import pytest

from planners.agents import END, PatNet, PriorityQueue, Semaphore, monitor, state
from tests.manual.pages import blocks
from tests.planners.agents.ticking import noted, ticked
from worlds.errors import InputError


@dataclass
class Diner(PatNet):
    name: str
    forks: tuple

    @state
    def grab(self):
        for fork in self.forks:
            yield (self.semaphore(fork) if isinstance(fork, str) else fork).acquire()
            yield 1
        self.agent.append((self.name, self.time))

    grab.to(END)


class Left(Diner):
    pass


class Right(Diner):
    pass


class Worker(PatNet):
    @state
    def work(self):
        job = yield self.queue("jobs").take()
        self.agent.append(job)
        self.queue("done").put(job)

    work.to(work)


class Ping(PatNet):
    @state
    def play(self):
        yield self.queue("west").take()
        self.queue("east").put("ball")

    play.to(END)


class Pong(PatNet):
    @state
    def play(self):
        yield self.queue("east").take()
        self.queue("west").put("ball")

    play.to(END)


@dataclass
class Later(PatNet):
    deed: object

    @state
    def bide(self):
        yield 3
        self.deed(self)

    bide.to(END)


def test_a_semaphore_serves_in_order_and_is_given_back_by_a_net_that_ends():
    run = ticked(*(Diner(name, ("fork",)) for name in "abc"), seconds=4)
    assert run.agent == [("a", 1), ("b", 2), ("c", 3)]


def test_a_semaphore_of_two_lets_two_in():
    forks = (Semaphore("table", 2),)
    run = ticked(*(Diner(name, forks) for name in "abc"), seconds=4)
    assert run.agent == [("a", 1), ("b", 1), ("c", 2)]


def test_a_killed_net_gives_up_what_it_holds_and_its_place_in_the_line():
    holder, second, third = (Diner(name, ("fork",)) for name in "abc")
    run = ticked(holder, second, third)
    run.kill(second)
    run.kill(holder)
    run.tick(0.5)
    run.tick(1.5)
    assert run.agent == [("c", 1.5)]


def test_a_net_that_releases_and_acquires_again_goes_to_the_back():
    class Greedy(PatNet):
        @state
        def eat(self):
            yield self.semaphore("fork").acquire()
            yield 1
            self.semaphore("fork").release()

        eat.to(eat)

    assert ticked(Greedy(), Diner("meek", ("fork",)), seconds=3).agent == [("meek", 2)]


def test_each_signal_lets_one_net_go_on():
    bell = Semaphore("bell", 0)
    run = ticked(
        Diner("a", (bell,)), Diner("b", (bell,)), Later(lambda _: bell.release()), seconds=9
    )
    assert run.agent == [("a", 4)] and run.states == (("Diner 2", "grab"),)


def test_a_queue_gives_the_highest_priority_first_and_equals_in_order():
    run = ticked(Worker())
    for item, priority in [({"a": 1}, 0), ("urgent", 5), ({"b": 2}, 0), ("last", -1)]:
        run.queue("jobs").put(item, priority)
    run.tick(1)
    assert run.agent == ["urgent", {"a": 1}, {"b": 2}, "last"] and len(run.queue("done")) == 4
    assert [detail for _, detail in noted(run, "take")][:2] == ["jobs: urgent", "jobs: dict"]


def test_crossed_semaphores_give_the_error_that_the_page_shows():
    with pytest.raises(InputError) as raised:
        ticked(Left("l", ("a", "b")), Right("r", ("b", "a")), Worker(), seconds=1)
    assert f"{raised.value}\n" in blocks("docs/patnets.md", "text")


def test_a_ring_of_three_is_found_and_a_common_order_is_not_a_ring():
    with pytest.raises(InputError, match=r"deadlock: 'Diner',.*'Diner 2',.*'Diner 3',"):
        ticked(*(Diner("", tuple(forks)) for forks in ("ab", "bc", "ca")), seconds=1)
    assert ticked(*(Diner("", tuple(f)) for f in ("ab", "bc", "ac")), seconds=9).states == ()


def test_a_net_can_deadlock_with_itself_or_with_its_child():
    class Parent(PatNet):
        @state
        def hold(self):
            yield self.semaphore("a").acquire()
            yield Diner("child", ("a",))

    with pytest.raises(InputError, match="'a', which only 'Diner' can release"):
        ticked(Diner("", ("a", "a")), seconds=1)
    with pytest.raises(InputError, match=r"'Parent', .* waits for the net 'Diner'; 'Diner', "):
        ticked(Parent())


def test_nets_that_wait_to_fill_each_others_queues_are_in_a_deadlock():
    with pytest.raises(InputError, match=r"'Ping'.*'west', which only 'Pong' can fill"):
        ticked(Ping(), Pong())


def test_queues_that_are_passed_as_parameters_deadlock_too():
    @dataclass
    class Relay(PatNet):
        source: PriorityQueue
        sink: PriorityQueue

        @state
        def relay(self):
            self.sink.put((yield self.source.take()))

    a, b, c = map(PriorityQueue, "abc")
    assert len(ticked(Relay(a, b), Relay(b, c)).states) == 2
    with pytest.raises(InputError, match="deadlock"):
        ticked(Relay(a, b), Relay(b, a))


def test_workers_with_no_work_are_idle():
    assert len(ticked(Worker(), Worker(), Ping(), seconds=1).states) == 3


def test_waiting_for_a_net_that_never_leaves_its_state_is_a_deadlock():
    class Squatter(PatNet):
        @state
        def sit(self):
            yield self.semaphore("fork").acquire()

    assert len(ticked(Squatter(), Diner("", ("spoon",)), Worker(), seconds=2).states) == 2
    with pytest.raises(InputError, match=r"'Diner', .*'Squatter' never leaves the state 'sit'"):
        ticked(Squatter(), Diner("", ("fork",)))


def test_it_is_no_deadlock_while_another_net_may_end_it():
    assert ticked(Ping(), Pong(), Later(lambda n: n.queue("west").put(1)), seconds=3).states == ()
    for kill in (lambda net: net.kill(Left), lambda net: net.kill("Left")):
        run = ticked(Left("l", ("a", "b")), Right("r", ("b", "a")), Later(kill), seconds=5)
        assert run.agent == [("r", 4)]


def test_a_net_that_kills_only_others_is_no_excuse():
    with pytest.raises(InputError, match="deadlock"):
        bystander = Later(lambda net: net.kill("Worker"))
        ticked(Left("l", ("a", "b")), Right("r", ("b", "a")), bystander, seconds=1)


def test_only_a_monitor_that_can_end_a_wait_excuses_it():
    class Impatient(Diner):
        @monitor(when=lambda net: net.elapsed >= 3)
        def bored(self):
            self.leave()

        def leave(self):
            self.exit()

    class Grumbler(Impatient):
        def leave(self):
            self.agent.append("grumble")

    assert ticked(Impatient("l", ("a", "b")), Right("r", ("b", "a")), seconds=5).agent == [("r", 4)]
    with pytest.raises(InputError, match="deadlock: 'Grumbler'"):
        ticked(Grumbler("l", ("a", "b")), Right("r", ("b", "a")), seconds=1)
