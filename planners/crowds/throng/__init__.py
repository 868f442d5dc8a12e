"""A crowd on its feet: the floor, the ways across it, the steps and their effort."""

from planners.crowds.throng.orders import Throng

__all__ = ["Throng"]
