"""The room that each person takes, and the speed that is their own."""

import functools
from typing import Any

import numpy as np

from mannequin.body import Mannequin
from mannequin.grip import grip_of
from mannequin.load import Load
from planners.crowds.crowd import Crowd
from planners.crowds.people import SPEED_RANGE, WIDTH_RANGE, Person
from planners.crowds.stretches import Shapes
from planners.search.cylinder import cylinder_of
from planners.tasks import Place, Task
from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.frames import rotation_of

# Of the planner's cylinder, which holds the swaying shoulders. In a throng people turn them, and
# this makes the usual 0.2 m at a stature of 1.75 m.
TRUNK, CHEST = 0.7, 0.5
VIGOUR = 0.3  # m/s between the weakest and the strongest
OUTLIERS = 2.5  # standard deviations, beyond which no speed is drawn
_SIGNS = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])


def shapes_of(crowd: Crowd) -> Shapes:
    @functools.cache
    def shape(body: Mannequin, load: Load | None) -> tuple[float, float, float]:
        here = Place((0.0, 0.0))
        task: Task[Any] = Task(crowd.world, here, here, mannequin=body)
        cylinder = cylinder_of(task)
        if load is None:
            return TRUNK * cylinder.radius, 0.0, cylinder.ducked
        corners = _corners(body, load)
        radius, offset = _enclosing(cylinder.radius, corners)
        return radius, offset, max(cylinder.ducked, corners[:, 2].max())

    def own(person: Person) -> tuple[float, float, float]:
        try:
            radius, offset, height = shape(person.mannequin, person.load)
        except InputError as error:
            raise person.error(str(error)) from None
        if 2.0 * radius > WIDTH_RANGE[1]:
            raise person.error(
                f"the load takes {2 * radius:.1f} m to turn in, over the limit of "
                f"{WIDTH_RANGE[1]:g} m in a crowd; use `plan` for it"
            )
        if person.width is not None:
            radius = max(person.width / 2.0, radius if person.load else 0.0)
        return radius, offset, height

    return Shapes(*np.array([own(person) for person in crowd.people]).T.copy())


def speeds_of(crowd: Crowd, rng: np.random.Generator) -> Floats:
    walking, people = crowd.walking, crowd.people
    luck = np.clip(rng.standard_normal(len(people)), -OUTLIERS, OUTLIERS)
    strength = np.array([person.strength for person in people])
    drawn = walking.speed + VIGOUR * (strength - 0.5) + walking.spread * luck
    given = np.array([person.speed or 0.0 for person in people])
    return np.where(given > 0.0, given, np.clip(drawn, *SPEED_RANGE))


def _corners(body: Mannequin, load: Load) -> Floats:
    """Those of the box round a load that is held at ease, in the carrier's frame."""
    grip = grip_of(body, load)
    corners = grip.boxes[0, :3] + _SIGNS * grip.boxes[0, 3:]
    return grip.neutral[:3] + corners @ rotation_of(grip.neutral[3:]).T


def _enclosing(shoulders: float, corners: Floats) -> tuple[float, float]:
    """The radius of the least circle round a trunk and a load, and how far ahead its centre is."""
    round_it = np.exp(1j * np.linspace(0.0, 2.0 * np.pi, 36, endpoint=False))
    trunk = shoulders * (CHEST * round_it.real + 1j * TRUNK * round_it.imag)
    points = np.append(trunk, corners[:, 0] + 1j * corners[:, 1])
    offsets = np.linspace(0.0, max(points.real.max(), 0.0), 200)
    radii = np.abs(points - offsets[:, None]).max(axis=1)
    return float(radii.min()), float(offsets[radii.argmin()])
