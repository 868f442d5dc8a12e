"""Gaits by name, and the check of what another package's gait gives."""

from dataclasses import dataclass, field, replace

import numpy as np

from mannequin.gait.course import Course, Gait, Walk, check_gait
from mannequin.gait.parametric import STYLES, ParametricGait
from mannequin.skeleton import DOF_COUNT
from planners.extensions.calling import Loaded, imported, lent, load
from planners.extensions.registry import find, name_of, recorded
from worlds.errors import InputError

MAX_SWAY = 0.5  # m
ASTRAY = 3.0  # m from the track, at which a root or a ground is no longer on it
MAX_ANGLE = 7.0  # rad: more than a whole turn


@dataclass(frozen=True, kw_only=True)
class PluggedStyle(ParametricGait):
    """A plug-in that is a set of attributes, and so serves wherever a built-in style does."""

    name: str


@dataclass(frozen=True, eq=False)
class PluggedGait:
    """Any other. `own` is the object that was passed in place of a name."""

    name: str
    sway: float
    own: Gait | None = field(default=None, repr=False)

    def loaded(self) -> Loaded:
        return load("gait", self.name) if self.own is None else _passed(self.own)

    def walk(self, course: Course) -> Walk:
        gait, count = self.loaded(), len(course.track)
        copy = Course(
            lent(course.world),
            replace(course.mannequin),
            course.track.copy(),
            course.rate,
            course.crouch.copy(),
            course.burden and course.burden._replace(lean=course.burden.lean.copy()),
        )
        with gait.blamed():
            walk = gait.target.walk(copy)
        if not isinstance(walk, Walk):
            raise gait.error(f"gave a {type(walk).__name__}; give a mannequin.Walk")
        q = gait.numbers(walk.q, "`q`", count, DOF_COUNT)
        contact = gait.numbers(walk.contact, "`contact`", count, 2) != 0.0
        ground = gait.numbers(walk.ground, "`ground`", count)
        strays = np.column_stack([q[:, :3], ground]) - course.track[:, [0, 1, 2, 2]]
        if np.abs(strays).max() > ASTRAY or np.abs(q[:, 6:]).max() > MAX_ANGLE:
            raise gait.error("gave poses far from `course.track`; give metres and radians")
        unsound = None if walk.unsound is None else gait.numbers(walk.unsound, "`unsound`", None)
        return Walk(q, contact, ground, unsound)


def gait_named(name: str, key: str = "gait", **attributes: float) -> Gait:
    """A built-in style or an installed gait, with any of its attributes replaced. `key` is the
    field that gave the name."""
    if name in STYLES:
        return ParametricGait.named(name, **attributes)
    plugin = find("gait", name, STYLES, key)
    gait, name = imported(plugin), recorded(plugin.name, plugin)
    if type(gait.target) is ParametricGait:
        return PluggedStyle(name=name, **vars(gait.target) | attributes)
    for attribute in attributes:
        raise InputError(f"has {attribute}, but {gait.title} has no attributes; remove it")
    return PluggedGait(name, _sway(gait))


def gait_of(choice: Gait | str) -> Gait:
    """What a task keeps: one of our own gaits, or another whose every answer is checked."""
    if isinstance(choice, str):
        return gait_named(choice)
    if isinstance(choice, ParametricGait | PluggedGait):
        return choice
    check_gait(choice)
    from mannequin.gait.captured import CapturedGait

    if isinstance(choice, CapturedGait):
        return choice
    return PluggedGait(name_of(choice), _sway(_passed(choice)), choice)


def plugged_name(gait: Gait) -> str | None:
    """The name by which a plug-in gait was chosen, if it is one."""
    if isinstance(gait, PluggedStyle) or (isinstance(gait, PluggedGait) and gait.own is None):
        return gait.name
    return None


def _passed(gait: Gait) -> Loaded:
    return Loaded(f"the gait {name_of(gait)!r}", gait)


def _sway(gait: Loaded) -> float:
    with gait.blamed():
        given = gait.target.sway
    if not 0.0 <= (sway := float(gait.numbers(given, "`sway`"))) <= MAX_SWAY:
        raise gait.error(f"gave {sway:g} as `sway`; give 0 to {MAX_SWAY:g}, in metres")
    return sway
