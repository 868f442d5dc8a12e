"""What the motor tells whoever chooses its steps."""

from typing import NamedTuple

from mannequin.manoeuvres.clips import Stance
from worlds.arrays import Floats


class Size(NamedTuple):
    """What one person with one load needs and can do, in metres."""

    radius: float  # half the width for walking ahead
    trunk: float  # the same without the load
    under: float  # the height of the load's underside; 0 without one
    slim: float  # and for side steps; infinite with a load
    ahead: float  # how far the upright body and the load reach ahead of the stance
    height: float  # headroom, upright
    lowest: float  # and in the deepest duck
    step: float  # the highest step up or down
    hurdle: float  # the highest thin thing to stride over
    gap: float  # the widest stream to stride or leap over, at the task's speed


class Option(NamedTuple):
    """A step on offer, until the motor next moves. The last four fields are the motor's own."""

    foot: tuple[float, float]  # where the ankle lands
    stance: Stance  # where the body would stand if it then closed its feet
    time: float  # the motor's time after it
    effort: float  # 0 for an easy step straight ahead on open floor
    kind: str  # "ahead", "turn", "side" or "back"
    rows: Floats  # the step and the one that would close the feet, as in `_kernels.stepping`
    duck: float
    after: Floats  # the feet that it follows
    onward: tuple[Floats, ...] = ()  # the rest of a crossing, for a runner who cannot stop short
