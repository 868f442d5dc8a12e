"""Benchmarks against peers, the papers' tables and figures, and the checks against people."""
