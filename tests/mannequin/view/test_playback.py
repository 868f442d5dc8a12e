from functools import reduce

import numpy as np
import pytest

from mannequin.view.panel import is_on_slider, panel, share_at, status
from mannequin.view.playback import KEYS, Playback, Timeline, advanced, pressed, scrubbed

REPAIRS = np.array([[10, 20, 30], [60, 65, 70]])
TEN_SECONDS = Timeline(np.arange(101) / 10, REPAIRS, frozenset({"footsteps", "repair"}))
ONE_FRAME = Timeline(np.zeros(1), REPAIRS[:0], frozenset())
EVERY_KEY = [key for keys in KEYS for key in keys.split("/")]


def after(keys, timeline=TEN_SECONDS, **start):
    return reduce(lambda state, key: pressed(state, timeline, key), keys.split(), Playback(**start))


@pytest.mark.parametrize(
    ("keys", "time"),
    [("", 1), ("Space", 0), ("Space Space", 1), ("Up", 2), ("Down Down", 0.25), ("Up " * 9, 8)],
)
def test_a_second_moves_the_playhead_by_the_speed(keys, time):
    assert advanced(after(keys), TEN_SECONDS, 1).time == time


def test_the_last_frame_is_held_before_the_next_loop():
    resting = advanced(Playback(time=9.9), TEN_SECONDS, 0.3)
    assert (TEN_SECONDS.frame_at(resting.time), resting.loops) == (100, 0)
    assert advanced(resting, TEN_SECONDS, 0.4) == Playback(loops=1)


@pytest.mark.parametrize(
    ("start", "keys", "frame"),
    [(0.55, "Right", 6), (0.55, "Left Left", 3), (0, "Left", 0), (10.2, "Right", 100)],
)
def test_a_step_pauses_on_the_next_frame_and_stops_at_the_ends(start, keys, frame):
    state = after(keys, time=start)
    assert (TEN_SECONDS.frame_at(state.time), state.paused) == (frame, True)


@pytest.mark.parametrize(("keys", "time"), [("X", 9.5), ("X X", 10), ("Z", 7.5), ("R Z", 0)])
def test_skipping_stays_within_the_motion_and_does_not_pause(keys, time):
    assert after(keys, time=8.5) == Playback(time=time)


@pytest.mark.parametrize(("share", "time"), [(0.25, 2.5), (-1, 0), (2, 10)])
def test_scrubbing_pauses_at_that_share(share, time):
    assert scrubbed(Playback(), TEN_SECONDS, share) == Playback(time=time, paused=True)


def test_the_next_repair_is_shown_at_its_height_and_the_first_follows_the_last():
    assert after("N") == Playback(time=2, paused=True, shown=frozenset({"repair"}))
    assert [after(keys).time for keys in ("N N", "N N N")] == [6.5, 2]


def test_only_an_overlay_with_something_to_draw_is_switched():
    assert [after(keys).shown for keys in ("3", "3 4 3", "1")] == [{"footsteps"}, {"repair"}, set()]


def test_every_listed_key_does_something_and_none_is_pybullets():
    everything = Timeline(TEN_SECONDS.time, REPAIRS, frozenset(KEYS.values()))
    for key in EVERY_KEY:
        assert after(key, everything, time=5) != Playback(time=5), key
    assert not set(EVERY_KEY) & set("ACDGIJKLOPSVW")


def test_a_motion_of_one_frame_takes_every_key():
    state = after(" ".join(EVERY_KEY), ONE_FRAME)
    assert state.time == 0
    assert panel(state, ONE_FRAME) != panel(Playback(), ONE_FRAME)


def test_the_status_gives_the_time_the_state_and_the_repair():
    words = status(after("N N Down"), TEN_SECONDS).split("   |   ")
    assert words == ["6.50 of 10.00 s", "frame 65", "paused at 0.5x", "repair 2 of 2"]


def test_the_slider_grows_with_the_window():
    assert share_at(1024, (2048, 1000)) == 0.5
    assert is_on_slider(1024, 1000 - 2 * 59, (2048, 1000))
    assert not is_on_slider(1024, 1000 - 59, (2048, 1000))
