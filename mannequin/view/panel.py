"""The picture along the bottom of the window: the slider, the time, the state and the keys.

pybullet's own sliders cannot be moved by a program, so they could not follow the playhead.
"""

from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageFont

from mannequin.view.playback import KEYS, OVERLAY_KEYS, Playback, Timeline

WIDTH, HEIGHT = 1024, 72  # pixels
MARGIN, GAP = 12, 15
SLIDER_Y, STATUS_Y, KEYS_Y = 13, 36, 58
KNOB, RAIL = 7, 2  # half heights
FONT_SIZE = 13
BACKGROUND, TEXT, FAINT = (24, 28, 36), (255, 255, 255), (120, 126, 138)
LIT, REPAIRED = (255, 225, 40), (215, 110, 255)


def panel(state: Playback, timeline: Timeline) -> Image.Image:
    """The panel for a state."""
    picture = _legend(timeline, state.paused, state.following, state.shown).copy()
    draw, frame = ImageDraw.Draw(picture), timeline.frame_at(state.time)
    x = _x(timeline, frame)
    draw.ellipse((x - KNOB, SLIDER_Y - KNOB, x + KNOB, SLIDER_Y + KNOB), LIT)
    draw.text((MARGIN, STATUS_Y), status(state, timeline), TEXT, _font(), "lm")
    return picture


def status(state: Playback, timeline: Timeline) -> str:
    """The time and the state in words."""
    frame = timeline.frame_at(state.time)
    words = [
        f"{timeline.time[frame]:.2f} of {timeline.duration:.2f} s",
        f"frame {frame}",
        f"{'paused' if state.paused else 'playing'} at {state.speed:g}x",
    ]
    for number, (first, _, last) in enumerate(timeline.repairs, start=1):
        if first <= frame <= last:
            words.append(f"repair {number} of {len(timeline.repairs)}")
    return "   |   ".join(words)


def is_on_slider(x: float, y: float, window: tuple[int, int]) -> bool:
    """Whether a pixel of a window, counted from its top left, is on the slider."""
    row = HEIGHT - (window[1] - y) * WIDTH / window[0]
    return 0 <= x <= window[0] and 0 <= row <= 2 * SLIDER_Y


def share_at(x: float, window: tuple[int, int]) -> float:
    """How far along the slider a column of a window is."""
    return (x * WIDTH / window[0] - MARGIN) / (WIDTH - 2 * MARGIN)


@lru_cache(maxsize=1)
def _legend(
    timeline: Timeline, paused: bool, following: bool, shown: frozenset[str]
) -> Image.Image:
    """What seldom changes: the rail with the repairs on it, and the keys, lit where they are on."""
    picture = Image.new("RGB", (WIDTH, HEIGHT), BACKGROUND)
    draw = ImageDraw.Draw(picture)
    draw.rectangle((MARGIN, SLIDER_Y - RAIL, WIDTH - MARGIN, SLIDER_Y + RAIL), FAINT)
    for first, _, last in timeline.repairs:
        left, right = _x(timeline, first), _x(timeline, last)
        draw.rectangle((left, SLIDER_Y - 2 * RAIL, right, SLIDER_Y + 2 * RAIL), REPAIRED)

    colors = {"Space": LIT if paused else TEXT, "F": LIT if following else TEXT}
    colors["N"] = TEXT if len(timeline.repairs) else FAINT
    for key, name in OVERLAY_KEYS.items():
        colors[key] = FAINT if name not in timeline.overlays else LIT if name in shown else TEXT
    x = float(MARGIN)
    for key, meaning in KEYS.items():
        label = f"{key}  {meaning}"
        draw.text((x, KEYS_Y), label, colors.get(key, TEXT), _font(), "lm")
        draw.text((x + 1, KEYS_Y), key, colors.get(key, TEXT), _font(), "lm")  # bold
        x = round(x + draw.textlength(label, _font())) + GAP
    return picture


def _x(timeline: Timeline, frame: int) -> float:
    return MARGIN + (WIDTH - 2 * MARGIN) * float(timeline.time[frame]) / (timeline.duration or 1)


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(FONT_SIZE)
