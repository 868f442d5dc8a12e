import copy
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from planners.editor.rewriting import rewritten
from tests.planners.editor.desks import YARD

DOTTED = """# first
world.floor = 0  # second
start.position = [0, 0]
goal = {position = [6, 0]}
# third
object = [{box = [1, 1, 1], position = [3, 3]}, {stairs = 2, position = [4, 4]}]
load.mass = 3"""
SCATTERED = """[[object]]
stairs = 2
# first
[start]
position = [0, 0]
[[object]]
stairs = 3
# second
[load]
mass = 3
# third
[goal]
position = [6, 0]
"""
EDITS = [
    lambda tables: tables["start"].update(position=[1.5, 2], heading=90),
    lambda tables: tables["goal"].update(heading=5),
    lambda tables: tables["goal"].pop("position", None),
    lambda tables: tables.update(mannequin={"stature": 1.6}),
    lambda tables: tables.update(load={"box": [1, 1, 1], "mass": 2, "level": True}),
    lambda tables: tables.pop("load", None),
    lambda tables: tables.pop("object", None),
    lambda tables: tables.setdefault("object", []).append({"name": 'a "b" \\ #\n', "stairs": 1}),
    lambda tables: tables.setdefault("object", []).insert(0, {"stairs": 9}),
    lambda tables: len(tables.get("object", ())) > 1 and tables["object"].pop(0),
    lambda tables: "object" in tables and tables["object"][-1].update(heading=15),
]


@pytest.mark.parametrize("text", [YARD, DOTTED, SCATTERED])
@given(st.lists(st.sampled_from(EDITS), max_size=5))
def test_any_edits_read_back_exactly_and_keep_every_line_of_comment(text, edits):
    tables = tomllib.loads(text)
    for edit in edits:
        edit(tables)
    changed = rewritten(text, copy.deepcopy(tables))
    assert tomllib.loads(changed) == tables
    assert all(line in changed for line in text.split("\n") if line.startswith("#"))


def test_only_the_value_that_changed_is_touched():
    tables = tomllib.loads(YARD)
    tables["goal"]["position"], tables["object"][0]["box"] = [5, 1.5], [0.2, 2, 1.5]
    assert rewritten(YARD, tables) == YARD.replace("[6.0, 0.0]", "[5, 1.5]")


def test_an_objects_comment_stays_with_it_when_another_goes():
    text = "[[object]]\nstairs = 1  # low\n\n[[object]]\nstairs = 5  # high\nwidth = 2.0\n"
    changed = rewritten(text, {"object": [{"stairs": 5, "width": 3}]})
    assert changed == "[[object]]\nstairs = 5  # high\nwidth = 3\n"
