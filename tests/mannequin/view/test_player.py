import pytest

from mannequin.view import has_display, play
from tests.mannequin.view.screens import x_server
from tests.mannequin.view.walks import boxes, glide
from worlds.errors import InputError

SHOW = (boxes(), glide((0, 0, 0), (0.5, 0, 0), 0.5), None)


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
