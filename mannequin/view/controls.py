"""The window's keyboard and mouse, and its panel, which hangs just in front of the camera."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from mannequin.view import panel
from mannequin.view.bullet import Client
from mannequin.view.camera import direction
from mannequin.view.playback import Playback, Timeline, pressed, scrubbed
from mannequin.view.props import poses_of
from worlds.arrays import Floats

PANEL_WIDTH = 0.4  # m; it hangs as far away as makes it fill the window's width
MAX_PITCH = 89.0  # degrees; past the vertical, the picture turns over
REPEAT_DELAY = 0.4  # s for which a key is held before it repeats
REPEATING = ("Left", "Right")
BUTTON_EVENT, LEFT_BUTTON = 2, 0  # pybullet has no names for these


class Lens(NamedTuple):
    """The GUI's camera. Its yaw is 0 when it lies towards -y, and its pitch is negative above."""

    window: tuple[int, int]  # pixels
    zoom: float  # the distance at which the window is 2 m wide
    view: tuple[float, float, float]  # yaw and pitch in degrees, and distance
    target: tuple[float, float, float]


def lens_of(client: Client) -> Lens:
    """The camera as it is now, with whatever the mouse has done to it."""
    width, height, _, projection, *_, yaw, pitch, distance, target = (
        client.getDebugVisualizerCamera()
    )
    return Lens((max(width, 1), max(height, 1)), projection[0], (yaw, pitch, distance), target)


def aim(client: Client, lens: Lens, view: Floats, target: Floats) -> Lens:
    """Move the camera, and return it as it will be: the GUI reports the old one for a while."""
    yaw, pitch, distance = view
    pitch = min(max(pitch, -MAX_PITCH), MAX_PITCH)
    client.resetDebugVisualizerCamera(distance, yaw, pitch, target)
    return lens._replace(view=(yaw, pitch, distance), target=tuple(target))


@dataclass
class Controls:
    """The panel's body and texture, and what the user is holding down."""

    client: Client
    timeline: Timeline
    body: int
    texture: int
    dragging: bool = False
    held_since: dict[int, float] = field(default_factory=dict)

    def read(self, state: Playback, lens: Lens, now: float) -> Playback:
        """The state after the keys and clicks since the last call."""
        return self._keyboard(self._mouse(state, lens), now)

    def paint(self, state: Playback) -> None:
        """Draw the panel for a state."""
        pixels = list(panel.panel(state, self.timeline).tobytes())
        self.client.changeTexture(self.texture, pixels, panel.WIDTH, panel.HEIGHT)

    def hang(self, lens: Lens) -> None:
        """Move the panel to the bottom of the window."""
        yaw, pitch, distance = lens.view
        back, up = direction(yaw - 90, [-pitch, 90 - pitch])
        drop = PANEL_WIDTH / 2 * lens.window[1] / lens.window[0]
        T_world_panel = np.eye(4)
        T_world_panel[:3, :3] = np.column_stack([np.cross(up, back), up, back])
        T_world_panel[:3, 3] = lens.target + (distance - PANEL_WIDTH / 2 * lens.zoom) * back
        T_world_panel[:3, 3] -= drop * up
        pose = poses_of(T_world_panel)
        self.client.resetBasePositionAndOrientation(self.body, pose[:3], pose[3:])

    def _mouse(self, state: Playback, lens: Lens) -> Playback:
        # pybullet merges the events between two calls, so their order says nothing.
        events = self.client.getMouseEvents()
        clicks = [e for e in events if e[0] == BUTTON_EVENT and e[3] == LEFT_BUTTON]
        moves = [e for e in events if e[0] != BUTTON_EVENT]
        for _, x, y, _, flags in clicks:
            if flags & self.client.KEY_WAS_TRIGGERED:
                self.dragging = panel.is_on_slider(x, y, lens.window)
        if self.dragging and (clicks or moves):
            x = (moves or clicks)[-1][1]
            state = scrubbed(state, self.timeline, panel.share_at(x, lens.window))
        if any(flags & self.client.KEY_WAS_RELEASED for *_, flags in clicks):
            self.dragging = False
        return state

    def _keyboard(self, state: Playback, now: float) -> Playback:
        before, self.held_since = self.held_since, {}
        for code, flags in self.client.getKeyboardEvents().items():
            key, since = self._name(code), before.get(code, now)
            if not flags & self.client.KEY_WAS_RELEASED:
                self.held_since[code] = since
            # A tap within one of the GUI's frames is reported only as a release.
            struck = code not in before or flags & self.client.KEY_WAS_TRIGGERED
            if struck or (key in REPEATING and now - since > REPEAT_DELAY):
                state = pressed(state, self.timeline, key)
        return state

    def _name(self, code: int) -> str:
        for arrow in ("Left", "Right", "Up", "Down"):
            if code == getattr(self.client, f"B3G_{arrow.upper()}_ARROW"):
                return arrow
        return "Space" if code == ord(" ") else chr(max(code, 0)).upper()


def add_controls(client: Client, timeline: Timeline, scratch: Path) -> Controls:
    """Put the panel in the window. pybullet makes a texture only from a file, in `scratch`."""
    blank = scratch / "panel.png"
    Image.new("RGB", (panel.WIDTH, panel.HEIGHT)).save(blank)
    corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
    height = PANEL_WIDTH * panel.HEIGHT / panel.WIDTH
    shape = client.createVisualShape(
        client.GEOM_MESH,
        vertices=[((u - 0.5) * PANEL_WIDTH, v * height, 0) for u, v in corners],
        indices=[0, 1, 2, 0, 2, 3],
        normals=[(0, 1, 0)] * 4,  # up the window, so that the light falls on it from any side
        uvs=corners,
        rgbaColor=[1, 1, 1, 1],
        specularColor=[0, 0, 0],
    )
    body = client.createMultiBody(baseVisualShapeIndex=shape, useMaximalCoordinates=True)
    texture = client.loadTexture(str(blank))
    client.changeVisualShape(body, -1, textureUniqueId=texture)
    return Controls(client, timeline, body, texture)
