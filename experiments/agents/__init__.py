"""Experiments with agents: random courses, and how many of them each mode gets through."""
