"""The strain of a motion, as a value."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mannequin.skeleton import BODIES, BODY_NAMES, DOF_NAMES, ROOT_DOFS
from worlds.arrays import Floats, Ints
from worlds.wording import spaced

SCREENING = (
    "These are screening methods. They rank jobs and flag risks; they do not show that a job is "
    "safe for any one person."
)
# Scores and margins have no zero to make a share of, so they do not compete to be the worst.
_PROPORTIONAL = ("back", "effort", "lifting_index")
_MOST_DIGITS = 6


def written(value: float, digits: int, unit: str, limit: float | None = None) -> str:
    """A figure that is over its limit gets the digits that it takes to look so."""
    if not math.isfinite(value):
        return "unbounded"
    while limit is not None and round(value, digits) <= limit < value and digits < _MOST_DIGITS:
        digits += 1
    return f"{value:,.{digits}f} {unit}".rstrip()


class Moment(NamedTuple):
    """The frame in which a `measure` is at its worst, and the body `part` that it bears on."""

    measure: str
    label: str
    value: float
    unit: str
    limit: float | None
    frame: int
    time: float
    person: int
    part: str

    @property
    def joint(self) -> str:
        """In words, the one that `part` hangs from."""
        name = BODIES[BODY_NAMES.index(self.part)].joint
        return "low back" if name == "lumbar" else spaced(name)

    def figure(self, value: float) -> str:
        """A value of this measure, with its unit."""
        return written(value, 0 if self.measure in ("back", "rula") else 2, self.unit, self.limit)

    def __str__(self) -> str:
        return f"{self.label} {self.figure(self.value)} at {self.time:.1f} s"


class Lift(NamedTuple):
    """The NIOSH equation at a "lift" or a "set-down", in kg, metres and degrees. `mass` is this
    person's share, and `index` is infinite where no weight is recommended."""

    kind: str
    person: int
    frame: int
    time: float
    mass: float
    horizontal: float
    vertical: float
    travel: float
    asymmetry: float
    recommended: float
    index: float  # type: ignore[assignment]
    multipliers: Mapping[str, float]


class Carry(NamedTuple):
    """The Liberty Mutual equation over the frames `first` to `last`, in kg and metres. Three in
    four people accept the mass `acceptable`, and the share `capable` accept `mass`."""

    person: int
    first: int
    last: int
    mass: float
    height: float
    distance: float
    acceptable: float
    capable: float


class Method(NamedTuple):
    """`validity` says what a method covers, and `notes` where this job is outside that."""

    name: str
    source: str
    validity: str
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Strain:
    """For F frames and P people. What is static holds each pose still; the rest has the motion's
    accelerations. A margin is negative off the feet, and NaN in the air."""

    time: Floats  # F
    static_torques: Floats  # F×P×47, N·m toward a greater angle, in the order of the joint angles
    torques: Floats
    effort: Floats  # F×P×20: torque over strength at the joint above each body; NaN if unknown
    static_back: Floats  # F×P, N of compression at L5/S1
    back: Floats
    shear: Floats  # F×P, N at L5/S1
    margin: Floats  # F×P, m by which `centre` is over the feet
    zmp_margin: Floats  # likewise for `zmp`
    centre: Floats  # F×P×3: of the mass of the body and what it bears
    zmp: Floats  # F×P×3: the zero-moment point
    support: Floats  # F×P×4×3: under the left heel and toe, then the right; NaN off the ground
    ground: Floats  # F×P×2×3, N on the left and the right foot
    borne: Floats  # F×P, kg of the load
    rula: Ints  # F×P, 1 to 7
    lifts: tuple[Lift, ...]
    carries: tuple[Carry, ...]
    energy_kcal: float | None
    peaks: Mapping[str, Moment]  # "back", "effort", "rula", "balance" and "lifting_index"
    methods: tuple[Method, ...]

    @property
    def worst(self) -> Moment:
        """The peak that is the greatest share of its limit."""
        peaks = (self.peaks[name] for name in _PROPORTIONAL if name in self.peaks)
        return max(peaks, key=lambda peak: peak.value / (peak.limit or math.inf))

    def summary(self) -> dict[str, Any]:
        """The figures of the whole job, for JSON. An infinite index is None."""
        return {
            "note": SCREENING,
            "worst": _plain(self.worst),
            "peaks": _plain(self.peaks),
            "lifts": _plain(self.lifts),
            "carries": _plain(self.carries),
            "energy_kcal": _plain(self.energy_kcal),
            "methods": _plain(self.methods),
        }

    def columns(self) -> dict[str, np.ndarray]:
        """F×P arrays for a table, with their units in their names."""
        columns = {
            "load_kg": self.borne,
            "back_compression_n": self.back,
            "static_back_compression_n": self.static_back,
            "back_shear_n": self.shear,
            "effort": np.fmax.reduce(self.effort, axis=-1),
            "balance_margin_m": self.margin,
            "zmp_margin_m": self.zmp_margin,
            "rula": self.rula,
        }
        for prefix, torques in (("", self.torques), ("static_", self.static_torques)):
            for n, name in enumerate(DOF_NAMES[ROOT_DOFS:]):
                columns[f"{prefix}{name}_nm"] = torques[..., n]
        return columns


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    if isinstance(value, float):
        return round(float(value), 4) if math.isfinite(value) else None
    return value
