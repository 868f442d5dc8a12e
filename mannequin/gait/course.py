"""The gait interface: what a gait is asked, and what it answers."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol, runtime_checkable

from mannequin.body import Mannequin
from worlds.arrays import Bools, Floats
from worlds.errors import InputError
from worlds.world import World

# A track stands still for this long at each end, while the weight shifts and the feet close.
LEAD_IN, LEAD_OUT = 0.4, 1.0  # s


class Burden(NamedTuple):
    """A load's mass in kilograms, and what the carrier adds to each pose to balance it (53)."""

    mass: float
    lean: Floats


@dataclass(frozen=True, eq=False)
class Course:
    """A way to go, from standing to standing.

    `track` is F×4 at `rate` frames a second: the ground between the feet, whose height need only
    be near the mesh's, and the unwrapped heading in radians. `crouch` (F) is the metres by which
    the knees must lower the hips.
    """

    world: World
    mannequin: Mannequin
    track: Floats
    rate: float
    crouch: Floats
    burden: Burden | None = None

    @cached_property
    def pace(self) -> Floats:
        """F×6: the speeds along the track, in the columns that `_kernels.tracks` names."""
        from mannequin._kernels.tracks import pace_of

        return pace_of(self.mannequin.sizes, self.track, self.rate)


class Walk(NamedTuple):
    """Poses (F×53), the feet that are planted flat (F×2), and the height (F) from which the body
    rises as it would from a level floor. The arms swing freely, whatever the burden. `unsound` is
    the first place, if any, where a foot found nothing firm to stand on."""

    q: Floats
    contact: Bools
    ground: Floats
    unsound: Floats | None


@runtime_checkable
class Gait(Protocol):
    """A walk controller."""

    @property
    def sway(self) -> float:
        """The metres by which it swings the body farther sideways than a normal walk does."""

    def walk(self, course: Course) -> Walk:
        """The whole body along a course."""


def check_gait(gait: object) -> None:
    if isinstance(gait, type) or not isinstance(gait, Gait):
        raise InputError(
            f'gait is {gait!r}; give ParametricGait.named("march") or another style, or '
            "CapturedGait.from_files(paths)"
        )
