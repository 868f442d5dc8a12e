"""Compiled loops. They take flat arrays, trust their input and raise nothing."""
