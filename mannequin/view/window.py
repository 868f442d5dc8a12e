"""The process that owns the GUI. Its arguments are a show's file and the loops, 0 for no end."""

import itertools
import os
import sys
import time
from pathlib import Path

import numpy as np

from mannequin.view.bullet import LIGHT, Client, connected
from mannequin.view.player import OPENED
from mannequin.view.show import take_over
from mannequin.view.stage import SKY, Stage, pose, set_up
from worlds.arrays import Floats

PAUSE = 0.5  # s on the last frame, before the next loop
REFRESH = 1 / 60  # s
CLOSER = 0.6  # of the camera's distance, because the GUI's lens is wide
LIGHT_DISTANCE = 100.0  # m
OPTIONS = "--background_color_red={} --background_color_green={} --background_color_blue={}"


def _main(path: Path, loops: int) -> None:
    show = take_over(path)
    # The GUI's yaw is 0 with the camera towards -y, and its pitch is negative looking down.
    views = show.views * (1, -1, CLOSER) + (90, 0, 0)
    with connected(OPTIONS.format(*SKY)) as client:
        os.write(sys.stdout.fileno(), OPENED.encode())
        try:
            configure = client.configureDebugVisualizer
            for feature in ("GUI", "SHADOWS", "MOUSE_PICKING", "RENDERING"):
                configure(getattr(client, f"COV_ENABLE_{feature}"), 0)
            configure(lightPosition=(LIGHT_DISTANCE * LIGHT).tolist())
            stage = set_up(client, show, tile=np.inf)  # the GUI is slow to take each body
            pose(stage, 0)
            _aim(client, views[0], show.targets[0])
            configure(client.COV_ENABLE_RENDERING, 1)
            shown = 0
            for _ in range(loops) if loops else itertools.count():
                shown = _play_once(stage, views, shown)
        except client.error:
            if client.isConnected():  # otherwise the user has closed the window
                raise


def _play_once(stage: Stage, views: Floats, shown: int) -> int:
    """Go from the frame `shown` to the start and play through, skipping frames to keep time."""
    client, moments = stage.client, stage.show.time - stage.show.time[0]
    start = time.monotonic()
    while (elapsed := time.monotonic() - start) < moments[-1] + PAUSE:
        frame = int(np.searchsorted(moments, elapsed, side="right")) - 1
        if frame != shown:
            # The GUI draws in another thread, which must not catch half a pose.
            client.configureDebugVisualizer(client.COV_ENABLE_RENDERING, 0)
            pose(stage, frame)
            # Add to the present view, which keeps what the user has done with the mouse.
            present = np.array(client.getDebugVisualizerCamera()[8:11])
            _aim(client, present + views[frame] - views[shown], stage.show.targets[frame])
            client.configureDebugVisualizer(client.COV_ENABLE_RENDERING, 1)
            shown = frame
        time.sleep(REFRESH)
    return shown


def _aim(client: Client, view: Floats, target: Floats) -> None:
    yaw, pitch, distance = view
    client.resetDebugVisualizerCamera(distance, yaw, pitch, target)


if __name__ == "__main__":
    _main(Path(sys.argv[1]), int(sys.argv[2]))
