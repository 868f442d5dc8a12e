"""The real GUI under Xvfb, worked by keys and the mouse and judged by screenshots."""

import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest

from mannequin.view import play
from tests.mannequin.view.screens import PATIENCE, User, x_server
from tests.mannequin.view.walks import boxes, glide, overlays_for, overlays_in, red_pixels

SECONDS = 100
WALK = glide((0, 0, 0), (2, 0, 0), SECONDS)
REPAIRED = list(range(30 * 90, 30 * 92))
PANEL_TOP, SLIDER_ROW, KEYS_ROW = 696, 709, 745  # pixels
RAIL = (12, 1012)


def yellow(picture):
    r, g, b = np.moveaxis(np.asarray(picture, dtype=float), -1, 0)
    return (r > 3 * b) & (g > 3 * b) & (r > 100)


def playhead(picture):
    """The time that the slider's knob shows; NaN before it is drawn."""
    (columns,) = np.nonzero(yellow(picture)[SLIDER_ROW])
    return np.interp(columns.mean(), RAIL, (0, SECONDS)) if len(columns) else np.nan


def at(seconds):
    return lambda picture: abs(playhead(picture) - seconds) < 0.3


def paused(picture):
    return yellow(picture)[KEYS_ROW:, :80].any()


def following(picture):
    return yellow(picture)[KEYS_ROW:, 545:610].any()


def scene(picture):
    return picture.crop((0, 0, picture.width, PANEL_TOP))


def off_centre(picture):
    return abs(np.nonzero(red_pixels(scene(picture)))[1].mean() - picture.width / 2)


def column(seconds):
    return round(np.interp(seconds, (0, SECONDS), RAIL))


@contextmanager
def window(monkeypatch, shown=()):
    if shutil.which("xdotool") is None:
        pytest.skip("xdotool is absent; install Debian's xdotool")
    with ThreadPoolExecutor() as pool, x_server(monkeypatch) as display:
        overlays = overlays_for(WALK, REPAIRED, shown)
        user = User(display, pool.submit(play, boxes(), WALK, None, overlays=overlays))
        user.sees(lambda picture: playhead(picture) >= 0 and red_pixels(picture).sum() > 500)
        user.do("mousemove 500 100")  # with no window manager, keys go to what is under the pointer
        yield user


def test_pause_scrubbing_follow_and_speed(monkeypatch):
    with window(monkeypatch) as user:
        user.sees(lambda picture: playhead(picture) > 0.3)
        user.do("key space")
        held, since = user.sees(paused), time.monotonic()
        user.sees(lambda picture: picture != held or time.monotonic() > since + 1)
        assert user.sees(paused) == held

        user.do(f"mousemove {column(50)} {SLIDER_ROW} mousedown 1")
        user.sees(at(50))
        user.do(f"mousemove {column(10)} 400 mouseup 1")
        early = user.sees(at(10))
        user.do("key x")
        assert scene(user.sees(at(11))) != scene(early)
        user.do("keydown Right")
        user.sees(lambda picture: playhead(picture) > 11.3)
        user.do("keyup Right key f")

        user.sees(lambda picture: not following(picture))
        user.do(f"mousemove {column(95)} {SLIDER_ROW} click 1")
        assert off_centre(user.sees(at(95))) > 100
        user.do("key f")
        assert off_centre(user.sees(following)) < 25

        user.do("key r")
        picture = user.sees(at(0))
        for _ in range(3):
            user.do("key Up")
            picture = user.sees(picture.__ne__)
        since = time.monotonic()
        user.do("key space")
        reached = playhead(user.sees(lambda picture: playhead(picture) > 16))
        assert time.monotonic() - since < reached / 1.5  # at 8 times real time, less the delays
    assert user.playing.result(PATIENCE) is None  # the display has gone, and it ends quietly


def test_each_overlay_is_switched_by_its_key(monkeypatch):
    with window(monkeypatch, ["cylinder"]) as user:
        user.sees(lambda picture: overlays_in(scene(picture)) == {"cylinder"})
        user.do("key n")
        user.sees(lambda picture: paused(picture) and 89.7 < playhead(picture) < 92.3)
        shown = {"cylinder", "repair"}
        keys = {"1": "roadmap", "2": "cylinder", "3": "footsteps", "4": "repair"}
        for key in "12341234":
            user.sees(lambda picture: overlays_in(scene(picture)) == shown)
            user.do(f"key {key}")
            shown.symmetric_difference_update({keys[key]})
        user.sees(lambda picture: overlays_in(scene(picture)) == {"cylinder", "repair"})
        user.do("key Escape")  # pybullet's own key, which closes the window under the playback
        assert user.playing.result(PATIENCE) is None
