"""What the people of a crowd decide (Mukai, Honma and Kosugi). docs/crowds.md has the rules."""

from planners.crowds.minds.thinking import Minds

__all__ = ["Minds"]
