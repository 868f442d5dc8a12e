"""Crowds against measured people and RiMEA's tests, and the fit of the walking model."""
