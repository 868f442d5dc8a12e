"""A gait as named arrays, for an archive."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mannequin.gait.course import Gait
from mannequin.gait.parametric import ATTRIBUTES, ParametricGait

_NAMES, _VALUES, _CYCLES = "gait_attribute_names", "gait_attributes", "gait_cycle_"


def gait_arrays(gait: Gait) -> dict[str, NDArray[Any]]:
    """Nothing for a gait of the user's own, since code is never stored."""
    if isinstance(gait, ParametricGait):
        values = np.array([getattr(gait, name) for name in ATTRIBUTES], dtype=np.float64)
        return {_NAMES: np.array(ATTRIBUTES), _VALUES: values}
    from mannequin.gait.captured import CapturedGait

    cycles = gait.cycles.arrays() if isinstance(gait, CapturedGait) else {}
    return {_CYCLES + name: values for name, values in cycles.items()}


def stored_gait(arrays: Mapping[str, NDArray[Any]]) -> Gait:
    """The gait among some arrays, or the normal one if they hold none."""
    cycles = {name.removeprefix(_CYCLES): arrays[name] for name in arrays if _CYCLES in name}
    if cycles:
        from mannequin.capture.blend import Cycles
        from mannequin.gait.captured import CapturedGait

        return CapturedGait(Cycles(**cycles))
    if _VALUES not in arrays:
        return ParametricGait()
    return ParametricGait(
        **dict(zip(arrays[_NAMES].tolist(), arrays[_VALUES].tolist(), strict=True))
    )
