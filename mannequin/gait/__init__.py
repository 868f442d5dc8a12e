"""Gaits: from a track on the ground to the whole body walking or running along it."""
