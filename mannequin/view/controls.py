"""The window's keyboard and mouse, and its panel, which hangs just in front of the camera."""

import math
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

PANEL_WIDTH = 0.4  # m; it hangs as far away as makes it fill the window's width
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


@dataclass
class Controls:
    """The panel's body and texture, and what the user is holding down."""

    client: Client
    timeline: Timeline
    body: int
    texture: int
    dragging: bool = False
    held_since: dict[str, float] = field(default_factory=dict)

    def read(self, state: Playback, lens: Lens, now: float) -> Playback:
        """The state after the keys and clicks since the last call."""
        client = self.client
        for kind, x, y, button, flags in client.getMouseEvents():
            clicked = kind == BUTTON_EVENT and button == LEFT_BUTTON
            if clicked and flags & client.KEY_WAS_TRIGGERED:
                self.dragging = panel.is_on_slider(x, y, lens.window)
            if self.dragging:
                state = scrubbed(state, self.timeline, panel.share_at(x, lens.window))
            if clicked and flags & client.KEY_WAS_RELEASED:
                self.dragging = False
        for code, flags in client.getKeyboardEvents().items():
            key = self._name(code)
            if flags & client.KEY_WAS_TRIGGERED:
                self.held_since[key] = now
            elif not flags & client.KEY_IS_DOWN or not self._repeats(key, now):
                continue
            state = pressed(state, self.timeline, key)
        return state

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

    def _repeats(self, key: str, now: float) -> bool:
        return key in REPEATING and now - self.held_since.get(key, math.inf) > REPEAT_DELAY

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
