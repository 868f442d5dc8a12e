"""Whole-body motions that are no walk: stepping over, climbing, jumping and crawling."""
