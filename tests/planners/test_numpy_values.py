"""Values that come out of numpy are taken as Python's."""

from dataclasses import fields

import numpy as np
import pytest

from mannequin import Load, Mannequin, ParametricGait
from planners import Place, Routing, Settings, StrainLimits
from planners.agents import Senses
from planners.crowds import Person, Venue, Visit, Walking
from planners.settings import check_run

VALUES = {
    "mannequin": lambda real: Mannequin(real(1.75), real(80)),
    "load": lambda real: Load.box((0.3, 0.4, 0.2), real(5), level=np.True_),
    "gait": lambda real: ParametricGait(ankle_height=real(0.125)),
    "place": lambda real: Place((1, 2), real(90)),
    "settings": lambda real: Settings(speed=real(1), retries=np.int64(2)),
    "routing": lambda real: Routing(max_slope=real(25)),
    "limits": lambda real: StrainLimits(hours=real(2)),
    "senses": lambda real: Senses(real(8)),
    "person": lambda real: Person("Ann", "gate", speed=real(1)),
    "venue": lambda real: Venue("gate", (0, 0), width=real(2)),
    "visit": lambda real: Visit("gate", stay=real(5)),
    "walking": lambda real: Walking(**{fields(Walking)[0].name: real(fields(Walking)[0].default)}),
}


@pytest.mark.parametrize("real", [np.float32, np.array])
@pytest.mark.parametrize("name", VALUES)
def test_no_scalar_of_numpy_is_kept_to_compile_the_kernels_again(name, real):
    value = VALUES[name](real)
    kept = [getattr(value, field.name) for field in fields(value)]
    assert not [x for x in kept if isinstance(x, np.generic | np.ndarray) and not x.ndim]


@pytest.mark.filterwarnings("error")
def test_a_person_and_a_timeout_in_single_precision_are_the_plain_ones():
    assert Mannequin(np.float32(1.75), np.int64(80)) == Mannequin(1.75, 80)
    check_run(np.int64(1), np.float32(5))
