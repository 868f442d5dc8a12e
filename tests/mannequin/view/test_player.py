import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from PIL import ImageGrab

from mannequin.view import has_display, play
from tests.mannequin.view.walks import boxes, glide, red_pixels
from worlds.errors import InputError

SHOW = (boxes(), glide((0, 0, 0), (0.5, 0, 0), 0.5), None)


@contextmanager
def x_server(monkeypatch, *options):
    """A private X server, which DISPLAY names by its local socket alone."""
    if shutil.which("Xvfb") is None:
        pytest.skip("Xvfb is absent; install Debian's xvfb and libgl1-mesa-dri")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", *options]
    command += ["-screen", "0", "1024x768x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            display = f"unix/:{int(server.stdout.readline())}"
            monkeypatch.setenv("DISPLAY", display)
            yield display
        finally:
            server.terminate()


def test_playing_with_no_display_is_refused(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    assert not has_display()
    with pytest.raises(InputError, match="DISPLAY is unset"):
        play(*SHOW)


def test_playing_on_a_dead_display_is_refused(monkeypatch):
    with x_server(monkeypatch):
        assert has_display()
    assert not has_display()
    with pytest.raises(InputError, match="does not answer"):
        play(*SHOW)


def test_playing_on_a_display_without_opengl_is_refused(monkeypatch):
    with x_server(monkeypatch, "-extension", "GLX"), pytest.raises(InputError, match="OpenGL"):
        play(*SHOW, loops=1)


def test_playing_ends_after_its_loops_and_prints_nothing(monkeypatch, capfd):
    with x_server(monkeypatch):
        play(*SHOW, loops=2)
    assert capfd.readouterr() == ("", "")


def test_the_window_shows_the_person_until_it_is_closed(monkeypatch):
    with ThreadPoolExecutor() as pool:
        with x_server(monkeypatch) as display:
            playing = pool.submit(play, *SHOW)
            for _ in range(240):
                time.sleep(0.25)
                shirt = red_pixels(ImageGrab.grab(xdisplay=display))[200:500, 400:620].sum()
                if shirt > 500 or playing.done():
                    break
            assert not playing.done()
            assert shirt > 500
        assert playing.result(timeout=60) is None
