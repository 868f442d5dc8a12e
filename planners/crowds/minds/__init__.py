"""What the people of a crowd decide (Mukai, Honma and Kosugi 2007). docs/crowds.md has the rules."""

from planners.crowds.minds.thinking import Minds

__all__ = ["Minds"]
