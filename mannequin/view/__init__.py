"""Looking at a motion: in the pybullet GUI, or as pictures from its software renderer."""

from mannequin.view.overlays import Overlays
from mannequin.view.pictures import render, write_frames, write_gif
from mannequin.view.player import has_display, play

__all__ = ["Overlays", "has_display", "play", "render", "write_frames", "write_gif"]
