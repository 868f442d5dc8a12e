"""Comparing planners: suites of tasks, trials, their statistics and their outputs."""
