"""From a result to its strain."""

import weakref
from collections.abc import Iterator, Sequence

import numpy as np

from mannequin.body import Mannequin
from mannequin.motion import Motion
from mannequin.skeleton import BODY_NAMES, LUMBAR, PELVIS, THIGH
from mannequin.strain.back import BACK_LIMIT
from mannequin.strain.rula import rula
from mannequin.strain.series import BATCH, Series, series_of
from mannequin.strain.strength import effort_of
from planners.results import Result
from planners.strain.handling import carries_of, lifts_of
from planners.strain.methods import methods_of
from planners.strain.value import Lift, Moment, Strain
from planners.tasks import Task
from planners.verifier.form import number_faults
from planners.verifier.poses import body_of_person
from worlds.arrays import Bools, Floats, Ints
from worlds.errors import InputError
from worlds.series import runs_in

# Each measure's label and unit, and its limit where the task gives none.
MEASURES = {
    "back": ("low-back compression", "N", BACK_LIMIT),
    "effort": ("joint torque", "× strength", 1.0),
    "rula": ("RULA score", "", 6.0),
    "balance": ("balance margin", "m", None),
    "lifting_index": ("lifting index", "", 1.0),
}
STANDING = 0.4  # s on both feet
REPEATED, HELD = 4.0, 60.0  # times a minute, and s in the hands, from which RULA adds a point

# The limits, the result files and the report all ask for the same strain.
_KEPT: weakref.WeakKeyDictionary[Motion, tuple[Task, float | None, Strain]]
_KEPT = weakref.WeakKeyDictionary()


def strain_of(result: Result) -> Strain:
    """The strain of a solved result, in every frame and for the whole job."""
    task, motion, kcal = result.task, result.motion, result.energy_kcal
    if motion is None:
        raise InputError(f"there is no motion to measure: the plan ended as {result.status}")
    if _KEPT.get(motion, ())[:2] != (task, kcal):
        if fault := next(number_faults(motion), None):
            raise InputError(f"cannot measure this motion: {fault}; plan again")
        _KEPT[motion] = task, kcal, _measured(task, motion, kcal)
    return _KEPT[motion][2]


def moving_strain(result: Result) -> Strain:
    """All that a limit may bear on, sooner: the static figures and the balance may be missing."""
    if result.motion is None or result.motion in _KEPT:
        return strain_of(result)
    return _measured(result.task, result.motion, result.energy_kcal, static=False)


def _measured(task: Task, motion: Motion, kcal: float | None, static: bool = True) -> Strain:
    people = [body_of_person(task, n) for n in range(motion.q.shape[1])]
    series = series_of(people, task.load, motion, static)
    standing = _standing(motion)
    each = [effort_of(person, series.torques[:, n]) for n, person in enumerate(people)]
    effort = np.stack(each, axis=1)
    # A stride's torques are brief and rough, and no static strength bounds them.
    effort[~standing, THIGH[0] :] = np.nan
    scores = _scores(task, people, motion, series)
    lifts, lift_notes = _parted(lifts_of(task, motion, series))
    carries, carry_notes = _parted(carries_of(task, motion, series))
    margins = np.where(standing, series.margin, np.nan)
    arrays = series._asdict()
    del arrays["palms"]
    return Strain(
        time=motion.time,
        **arrays,
        effort=effort,
        rula=scores,
        lifts=lifts,
        carries=carries,
        energy_kcal=kcal,
        peaks=dict(_peaks(task, motion.time, series.back, effort, scores, margins, lifts)),
        methods=methods_of(task, motion, series, lift_notes, carry_notes),
    )


def _standing(motion: Motion) -> Bools:
    """F×P. Both feet may lie flat for a moment in a slow step, which is no standing."""
    planted = np.asarray(motion.foot_contact.all(axis=2))
    standing = np.zeros_like(planted)
    for n, flags in enumerate(planted.T):
        for first, stop in runs_in(flags):
            lasting = motion.time[stop - 1] - motion.time[first] >= STANDING
            standing[first:stop, n] = lasting or first == 0 or stop == len(flags)
    return standing


def _scores(task: Task, people: Sequence[Mannequin], motion: Motion, series: Series) -> Ints:
    since = np.maximum.accumulate(np.where(series.borne > 0.0, 0.0, motion.time[:, None]))
    repeated = (motion.time[:, None] - since > HELD) | (task.limits.lifts_per_minute >= REPEATED)
    scores = np.empty(series.borne.shape, np.int64)
    for n, person in enumerate(people):
        for first in range(0, len(scores), BATCH):
            at = slice(first, first + BATCH), n
            # Rounded, so that a load at the edge of a band stays on one side of it.
            scores[at] = rula(person, motion.q[at], series.borne[at].round(6), repeated[at])
    return scores


def _parted(noted: Iterator[tuple]) -> tuple[tuple, list[str]]:
    pairs = list(noted)
    return tuple(each for each, _ in pairs), [note for _, notes in pairs for note in notes]


def _peaks(
    task: Task,
    time: Floats,
    back: Floats,
    effort: Floats,
    scores: Ints,
    margins: Floats,
    lifts: Sequence[Lift],
) -> Iterator[tuple[str, Moment]]:
    def moment(measure: str, values: np.ndarray, at: tuple, body: int) -> tuple[str, Moment]:
        label, unit, limit = MEASURES[measure]
        limit, frame, person = task.limits.given.get(measure, limit), int(at[0]), int(at[1])
        when = (frame, float(time[frame]), person, BODY_NAMES[body])
        return measure, Moment(measure, label, float(values[at]), unit, limit, *when)

    yield moment("back", back, _greatest(back), LUMBAR)
    at = _greatest(effort)
    yield moment("effort", effort, at, at[2])
    # Of the many frames with the top score, the one that is hardest on the back.
    yield moment("rula", scores, _greatest(np.where(scores == scores.max(), back, -1.0)), LUMBAR)
    if np.isfinite(margins).any():
        yield moment("balance", margins, _greatest(-margins), PELVIS)
    if lifts:
        indices = np.full(back.shape, np.nan)
        for lift in lifts:
            indices[lift.frame, lift.person] = lift.index
        yield moment("lifting_index", indices, _greatest(indices), LUMBAR)


def _greatest(values: Floats) -> tuple:
    return np.unravel_index(np.nanargmax(values), values.shape)
