"""The process that owns the GUI. Its arguments are a show's file and the loops, 0 for no end."""

import os
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from mannequin.view.bullet import LIGHT, connected
from mannequin.view.controls import Controls, add_controls, aim, lens_of
from mannequin.view.playback import Playback, Timeline, advanced
from mannequin.view.player import OPENED
from mannequin.view.show import take_over
from mannequin.view.stage import SKY, Stage, pose, set_up

REFRESH = 1 / 60  # s
CLOSER = 0.55  # of the camera's distance, because the GUI's lens is wide
LIGHT_DISTANCE = 100.0  # m
OPTIONS = "--background_color_red={} --background_color_green={} --background_color_blue={}"


def _main(path: Path, loops: int) -> None:
    show = take_over(path)
    overlays = frozenset(prop.overlay for prop in show.props if prop.overlay)
    with connected(OPTIONS.format(*SKY)) as client:
        os.write(sys.stdout.fileno(), OPENED.encode())
        try:
            configure = client.configureDebugVisualizer
            for feature in ("GUI", "SHADOWS", "MOUSE_PICKING", "RENDERING"):
                configure(getattr(client, f"COV_ENABLE_{feature}"), 0)
            configure(lightPosition=(LIGHT_DISTANCE * LIGHT).tolist())
            stage = set_up(client, show, tile=np.inf)  # the GUI is slow to take each body
            controls = add_controls(
                client, Timeline(show.time, show.repairs, overlays), path.parent
            )
            _run(stage, controls, loops)
        except client.error:
            if client.isConnected():  # otherwise the user has closed the window
                raise


def _run(stage: Stage, controls: Controls, loops: int) -> None:
    """Play until the loops are done or the user quits, skipping frames to keep time."""
    client, show, timeline = stage.client, stage.show, controls.timeline
    views = show.views * (1, -1, CLOSER) + (90, 0, 0)  # as a Lens has them
    state, drawn, aimed = Playback(shown=show.shown), None, None
    then = time.monotonic()
    client.configureDebugVisualizer(client.COV_ENABLE_RENDERING, 1)
    while not state.closed and not 0 < loops <= state.loops:
        frame = timeline.frame_at(state.time)
        seen = replace(state, time=timeline.time[frame])
        if seen != drawn:
            pose(stage, frame, state.shown)
            controls.paint(state)
        lens = lens_of(client)
        if state.following and (frame != aimed or not drawn or not drawn.following):
            # Add to the present view, which keeps what the user has done with the mouse.
            turned = 0 if aimed is None else lens.view - views[aimed]
            lens, aimed = aim(client, lens, views[frame] + turned, show.targets[frame]), frame
        controls.hang(lens)
        # Draw one picture and wait for it. Left to itself, the GUI would catch half a pose.
        client.configureDebugVisualizer(client.COV_ENABLE_SINGLE_STEP_RENDERING, 1)
        time.sleep(max(then + REFRESH - time.monotonic(), 0))
        now = time.monotonic()
        state = controls.read(advanced(state, timeline, now - then), lens, now)
        drawn, then = seen, now


if __name__ == "__main__":
    _main(Path(sys.argv[1]), int(sys.argv[2]))
