"""The figure's colours, in sRGB."""

from worlds.world import Color

SKIN: Color = (0.93, 0.73, 0.6)
LIPS: Color = (0.75, 0.45, 0.4)
HAIR: Color = (0.27, 0.18, 0.13)
WHITE: Color = (0.93, 0.92, 0.89)
TROUSERS: Color = (0.2, 0.27, 0.42)
LEATHER: Color = (0.36, 0.25, 0.19)
SHIRTS: tuple[Color, ...] = (
    (0.9, 0.33, 0.27),
    (0.16, 0.62, 0.64),
    (0.95, 0.74, 0.24),
    (0.56, 0.42, 0.74),
    (0.42, 0.68, 0.34),
)
