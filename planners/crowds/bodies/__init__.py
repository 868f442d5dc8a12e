"""Whole-body motion for the chosen people of a crowd."""
