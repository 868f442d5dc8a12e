"""How much faster than real time a walk is made, and how like people's it is."""

import numpy as np
import pytest

from experiments.benchmarks.reference import data_folder
from experiments.gait import grounds, measures
from experiments.gait.curves import compared, pooled
from mannequin import CapturedGait, walk

STROLL = [(2 * n, 2.4 * n, np.sin(n / 2), np.degrees(np.cos(n / 2) / 4.8)) for n in range(31)]
COURSES = {
    "level": (measures.FLOOR, STROLL),
    "stairs": (grounds.stairs(0.18, 0.27, 90), [(0, 0, 0, 0), (60, 27, 0, 0)]),
    "uneven": (grounds.bumps(0.04, cells=150), [(0, 0, 0, 0), (60, 60, 0, 0)]),
}


@pytest.fixture(scope="module")
def gaits():
    paths = [data_folder() / "mocap" / n for n in measures.FITTED_WALKS + measures.FITTED_RUNS]
    return {"parametric": measures.NORMAL, "captured": CapturedGait.from_files(paths)}


@pytest.mark.parametrize("course", COURSES)
@pytest.mark.parametrize("gait", ["parametric", "captured"])
def test_a_minute_of_walking(benchmark, report, gaits, gait, course):
    """From the keys to every capsule, at 30 frames a second."""
    benchmark.group = "a minute of walking"
    motion = benchmark.pedantic(
        walk, COURSES[course], {"gait": gaits[gait]}, rounds=15, warmup_rounds=1
    )
    ratio = motion.time[-1] / benchmark.stats.stats.median
    report(f"The {gait} gait, {course}: {ratio:.0f} times real time")


def test_against_the_unseen_captures(report):
    pairs = compared(data_folder(), measures.UNSEEN_WALKS)
    for name, (ours, theirs) in (pairs | {"their mean": pooled(pairs)}).items():
        correlations, errors = measures.agreement(ours, theirs)
        steps = measures.steps_of(*measures.steady(theirs.speed))
        report(
            f"{name:14} {theirs.speed:.2f} m/s: hip, knee and ankle r {correlations.round(3)}, RMS "
            f"{errors.round(1)}; bob {100 * steps.bob:.1f} cm, stance {steps.stance:.1%}"
        )
    assert len(pairs) == 6


def test_against_the_adults(report):
    errors = np.abs(measures.adult_errors(data_folder()))
    unseen = measures.adults(data_folder())["Subject"] % 2 == 0
    for name, rows in (("all", errors), ("those not fitted", errors[unseen])):
        length, cadence = rows.mean(axis=0)
        report(f"Adults, {name}: step length is off by {length:.1%}, and cadence by {cadence:.1%}")
    assert len(errors) == 306
