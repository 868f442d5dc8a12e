import io
import queue
import sys

from planners.cli import output


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_quick_work_prints_no_progress(capsys, monkeypatch):
    monkeypatch.setattr(output, "LINE_INTERVAL", 1000)
    with output.showing_progress("reading") as progress:
        progress("searching")
    assert capsys.readouterr() == ("", "")


def test_long_work_prints_its_latest_message_without_further_calls(monkeypatch):
    lines = queue.Queue()
    monkeypatch.setattr(output, "LINE_INTERVAL", 0.01)
    monkeypatch.setattr(output, "complain", lines.put)
    with output.showing_progress("reading") as progress:
        assert lines.get(timeout=30).endswith("s] reading")
        progress("compiling")
        assert lines.get(timeout=30).endswith("s] compiling")


def test_the_spinner_shows_markup_as_text(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with output.showing_progress("reading") as progress:
        progress("past [/bold] :smile:")
    assert "past [/bold] :smile:" in terminal.getvalue()


def test_a_name_that_the_terminal_cannot_encode_is_escaped(monkeypatch):
    monkeypatch.setattr(sys, "stdout", stream := io.TextIOWrapper(io.BytesIO(), "ascii"))
    output.say("Tür")
    assert stream.buffer.getvalue() == b"T\\xfcr\n"
