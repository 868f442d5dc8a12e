"""Crowds of individuals: their schedules, their friends, their ways and their effort."""

from typing import TYPE_CHECKING

from worlds.exports import lazy_exports

if TYPE_CHECKING:
    from planners.crowds.comparing import compare
    from planners.crowds.comparison import Comparison
    from planners.crowds.crowd import Crowd, Habits
    from planners.crowds.people import Person, Visit
    from planners.crowds.result import CrowdResult, Day, Entry
    from planners.crowds.venues import Door, Venue
    from planners.crowds.walking import Walking

__all__ = [
    "Comparison",
    "Crowd",
    "CrowdResult",
    "Day",
    "Door",
    "Entry",
    "Habits",
    "Person",
    "Venue",
    "Visit",
    "Walking",
    "compare",
]
__getattr__ = lazy_exports(
    __name__,
    comparing="compare",
    comparison="Comparison",
    crowd="Crowd Habits",
    people="Person Visit",
    result="CrowdResult Day Entry",
    venues="Door Venue",
    walking="Walking",
)
