"""A short walk past a crate, which the tests put in yard.stl."""

TASK = """
[world]
file = "yard.stl"
floor = 0
[load]
box = [0.3, 0.5, 0.3]
mass = 8
[start]
position = [0, -1.5]
heading = 0
[goal]
position = [1, -1.5]
heading = 0
"""
