"""A private X server, and a user who sits at it."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest
from PIL import ImageGrab

WIDTH, HEIGHT = 1024, 768
PATIENCE = 120  # s, for a machine that is busy with other work


@contextmanager
def x_server(monkeypatch, *options):
    """A private X server, which DISPLAY names by its local socket alone."""
    if shutil.which("Xvfb") is None:
        pytest.skip("Xvfb is absent; install Debian's xvfb and libgl1-mesa-dri")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", *options]
    command += ["-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            display = f"unix/:{int(server.stdout.readline())}"
            monkeypatch.setenv("DISPLAY", display)
            yield display
        finally:
            server.terminate()


class User:
    """Types and clicks on a display, and watches it for as long as `playing` has not ended."""

    def __init__(self, display, playing):
        self.display, self.playing = display, playing

    def do(self, actions):
        environment = os.environ | {"DISPLAY": self.display}
        subprocess.run(["xdotool", *actions.split()], env=environment, check=True)

    def sees(self, condition):
        """The first screenshot that meets a condition."""
        deadline = time.monotonic() + PATIENCE
        while not condition(picture := ImageGrab.grab(xdisplay=self.display)):
            assert not self.playing.done(), self.playing.result()
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return picture
