"""People of a population's sizes, from summary statistics of the ANSUR II survey.

The figures were worked out from the US Army's public tables of 2012: 1,986 women and 4,082 men.
Stature is taken as normal and mass as log-normal. Soldiers are younger and fitter than most
workforces, so a table of one's own people is better where there is one.
"""

import math
from statistics import NormalDist
from typing import NamedTuple

from mannequin.body import SEXES, Mannequin
from worlds.errors import InputError, check_whole

PERCENTILE_RANGE = (0.1, 99.9)  # past these the survey has a handful of people
DESIGN_RANGE = (5.0, 95.0)  # the percentiles that a workplace is usually designed for
MAX_PEOPLE = 10_000
_GOLDEN = (math.sqrt(5) - 1) / 2  # its multiples spread evenly over 0 to 1, however many are taken
_NORMAL = NormalDist()


class Survey(NamedTuple):
    """Means and standard deviations, and the correlation of stature with the logarithm of mass."""

    stature: NormalDist  # m
    log_mass: NormalDist  # ln kg
    correlation: float


ANSUR_II = {
    "female": Survey(NormalDist(1.6285, 0.0642), NormalDist(4.2030, 0.1605), 0.539),
    "male": Survey(NormalDist(1.7562, 0.0686), NormalDist(4.4351, 0.1654), 0.471),
}


def person_at(sex: str, percentile: float) -> Mannequin:
    """The woman or man with this percentile of stature, and the same percentile of mass."""
    if sex not in SEXES:
        raise InputError(f"sex is {sex!r}; a percentile needs {' or '.join(SEXES)}")
    low, high = PERCENTILE_RANGE
    if not low <= percentile <= high:
        raise InputError(f"percentile is {percentile:g}; give {low:g} to {high:g}, as 5 or 95")
    score = _NORMAL.inv_cdf(percentile / 100)
    return _person(sex, score, score)


def workforce(count: int) -> tuple[Mannequin, ...]:
    """Women and men in turn, each sex at even steps from its 5th to its 95th percentile of stature,
    with the spread of masses that people of their stature have."""
    check_whole("people", count, 1, MAX_PEOPLE)
    low, high = (percentile / 100 for percentile in DESIGN_RANGE)
    people = []
    for number in range(count):
        rank, which = divmod(number, 2)
        sex, of_that_sex = SEXES[which], (count + 1 - which) // 2
        if of_that_sex == 1 or rank in (0, of_that_sex - 1):
            people.append(person_at(sex, DESIGN_RANGE[rank > 0] if of_that_sex > 1 else 50.0))
            continue
        height = _NORMAL.inv_cdf(low + (high - low) * rank / (of_that_sex - 1))
        build = _NORMAL.inv_cdf(low + (high - low) * ((0.5 + rank * _GOLDEN) % 1))
        r = ANSUR_II[sex].correlation
        people.append(_person(sex, height, r * height + math.sqrt(1 - r * r) * build))
    return tuple(people)


def _person(sex: str, stature_score: float, mass_score: float) -> Mannequin:
    """From standard scores; to the millimetre and the tenth of a kilogram, as the survey is."""
    stature, log_mass, _ = ANSUR_II[sex]
    return Mannequin(
        round(stature.mean + stature_score * stature.stdev, 3),
        round(math.exp(log_mass.mean + mass_score * log_mass.stdev), 1),
        sex,
    )
