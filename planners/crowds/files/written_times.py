"""Times and durations as people and spreadsheets write them, in seconds."""

import datetime
import re

from planners.crowds.times import LATEST
from worlds.errors import InputError

A_TIME = 'a time, as "9:05", "9:05:30", "2:05 pm" or a number of seconds'
A_DURATION = 'a duration, as "90 s", "10 min", "1 h 30 min" or a number of seconds'
UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1.0),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60.0),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600.0),
}

# Spreadsheets give a time of day one of these dates.
_DAY_ZERO = r"(?:(?:1899-12-3[01]|1900-01-00|12/3[01]/1899|3[01][./]12[./]1899|0?1/0?0/1900)[ t])?"
_CLOCK = re.compile(
    _DAY_ZERO + r"(\d{1,3})(?::([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?)? ?(?:([ap])\.? ?m\.?)?"
)
_SECONDS = re.compile(r"\d+(?:\.\d+)?")
_AMOUNT = re.compile(rf"(\d+(?:\.\d+|,\d\d?)?) ?({'|'.join(UNITS)})(?![a-z])\.? ?")
_AMOUNTS = re.compile(rf"(?:{_AMOUNT.pattern}){{1,3}}")


def time_in(key: str, given: object) -> float:
    """Since midnight. Hours go on past 24 for the next day."""
    seconds = _plain(given)
    if seconds is None and (clock := _CLOCK.fullmatch(_tidy(given))):
        seconds = _by_the_clock(clock)
    return _checked(key, given, seconds, A_TIME)


def duration_in(key: str, given: object) -> float:
    seconds, text = _plain(given), _tidy(given)
    if _AMOUNTS.fullmatch(text):
        seconds = sum(float(n.replace(",", ".")) * UNITS[u] for n, u in _AMOUNT.findall(text))
    elif seconds is None and (clock := _CLOCK.fullmatch(text)) and not clock[4]:
        if clock[3] is None:
            hours, minutes = int(clock[1]), int(clock[2] or 0)
            raise InputError(
                f'{key} is {given!r}, which may be hours or minutes; write "{hours} h {minutes} '
                f'min" or "{hours} min {minutes} s"'
            )
        seconds = _by_the_clock(clock)
    return _checked(key, given, seconds, A_DURATION)


def _tidy(given: object) -> str:
    return " ".join(given.lower().split()) if isinstance(given, str) else ""


def _plain(given: object) -> float | None:
    if isinstance(given, datetime.time):
        return given.hour * 3600 + given.minute * 60 + given.second + given.microsecond / 1e6
    if isinstance(given, int | float) and not isinstance(given, bool):
        return given
    return float(_tidy(given)) if _SECONDS.fullmatch(_tidy(given)) else None


def _by_the_clock(clock: re.Match[str]) -> float | None:
    hours, minutes, seconds = (
        float((part or "0").replace(",", ".")) for part in clock.groups()[:3]
    )
    if clock[4]:
        if not 1 <= hours <= 12:
            return None
        hours = hours % 12 + 12 * (clock[4] == "p")
    return hours * 3600 + minutes * 60 + seconds


def _checked(key: str, given: object, seconds: float | None, wanted: str) -> float:
    if seconds is not None and 0 <= seconds <= LATEST:
        return float(seconds)
    within = "" if seconds is None else f", from 0 to {LATEST / 3600:g} hours"
    shown = repr(given[:60]) if isinstance(given, str) else str(given)[:60]
    raise InputError(f"{key} is {shown}; give {wanted}{within}")
