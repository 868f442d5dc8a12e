"""The state of a playback as a value, and what time, keys and the slider do to it."""

from dataclasses import dataclass, replace

import numpy as np

from mannequin.view.overlays import OVERLAYS, REPAIR
from worlds.arrays import Floats, Ints

SPEEDS = (0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0)  # times real time
REST = 0.5  # s on the last frame, before the next loop
SKIP = 1.0  # s
OVERLAY_KEYS = dict(zip("1234", OVERLAYS, strict=True))
# pybullet keeps a, c, d, g, i, j, k, l, o, p, s, v and w for itself.
KEYS = {
    "Space": "pause",
    "Left/Right": "step",
    "Z/X": f"skip {SKIP:g} s",
    "R": "restart",
    "Up/Down": "speed",
    "N": "next repair",
    "F": "follow",
    **OVERLAY_KEYS,
    "Q": "quit",
}


@dataclass(frozen=True, eq=False)
class Timeline:
    """What is played: each frame's time from 0, the repairs (R×3: the first, the most changed and
    the last frame), and the overlays that have something to draw."""

    time: Floats
    repairs: Ints
    overlays: frozenset[str]

    @property
    def duration(self) -> float:
        return float(self.time[-1])

    def frame_at(self, time: float) -> int:
        """The last frame that has begun."""
        return int(np.searchsorted(self.time, time, side="right")) - 1


@dataclass(frozen=True)
class Playback:
    """Where the playhead is, in seconds, and how the motion is shown."""

    time: float = 0.0
    paused: bool = False
    speed: float = 1.0
    following: bool = True
    shown: frozenset[str] = frozenset()
    loops: int = 0  # finished so far
    closed: bool = False


def advanced(state: Playback, timeline: Timeline, seconds: float) -> Playback:
    """The state after some seconds of real time."""
    if state.paused:
        return state
    time = state.time + seconds * state.speed
    if time < timeline.duration + REST * state.speed:
        return replace(state, time=time)
    return replace(state, time=0.0, loops=state.loops + 1)


def scrubbed(state: Playback, timeline: Timeline, share: float) -> Playback:
    """Paused at a share of the way through."""
    return replace(state, time=min(max(share, 0.0), 1.0) * timeline.duration, paused=True)


def pressed(state: Playback, timeline: Timeline, key: str) -> Playback:
    """The state after a key, named as in KEYS."""
    frame = timeline.frame_at(state.time)
    match key:
        case "Space":
            return replace(state, paused=not state.paused)
        case "Left" | "Right":
            return _paused_at(state, timeline, frame + (1 if key == "Right" else -1))
        case "Z" | "X":
            time = min(state.time, timeline.duration) + (SKIP if key == "X" else -SKIP)
            return replace(state, time=min(max(time, 0.0), timeline.duration))
        case "R":
            return replace(state, time=0.0)
        case "Up" | "Down":
            index = SPEEDS.index(state.speed) + (1 if key == "Up" else -1)
            return replace(state, speed=SPEEDS[min(max(index, 0), len(SPEEDS) - 1)])
        case "N" if len(timeline.repairs):
            peaks = timeline.repairs[:, 1]
            peak = peaks[np.searchsorted(peaks, frame, side="right") % len(peaks)]
            return replace(_paused_at(state, timeline, peak), shown=state.shown | {REPAIR})
        case "F":
            return replace(state, following=not state.following)
        case "Q":
            return replace(state, closed=True)
        case _ if OVERLAY_KEYS.get(key) in timeline.overlays:
            return replace(state, shown=state.shown ^ {OVERLAY_KEYS[key]})
    return state


def _paused_at(state: Playback, timeline: Timeline, frame: int) -> Playback:
    time = timeline.time[min(max(frame, 0), len(timeline.time) - 1)]
    return replace(state, time=float(time), paused=True)
