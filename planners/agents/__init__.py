"""Agents that know only what they sense (Reich, Ko, Becket and Badler 1994)."""
