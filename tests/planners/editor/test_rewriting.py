import copy
import re
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from planners.editor.rewriting import _edited, rewritten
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
def test_any_edits_read_back_exactly_and_keep_every_comment(text, edits):
    tables = tomllib.loads(text)
    for edit in edits:
        edit(tables)
    changed = _edited(text + "\n", copy.deepcopy(tables))  # in place, without the way out
    assert tomllib.loads(changed) == tables
    assert all(comment in changed for comment in re.findall("#.*", text))


def test_a_table_in_two_places_is_written_afresh_under_its_comments():
    text = "[load.joints]\nlid = 5\n[load]\nmass = 1  # light\n"
    tables = tomllib.loads(text)
    tables["load"]["mass"] = 2
    changed = rewritten(text, tables)
    assert tomllib.loads(changed) == tables and changed.startswith("# light\n")


def test_only_the_value_that_changed_is_touched():
    tables = tomllib.loads(YARD)
    tables["goal"]["position"], tables["object"][0]["box"] = [5, 1.5], [0.2, 2, 1.5]
    assert rewritten(YARD, tables) == YARD.replace("[6.0, 0.0]", "[5, 1.5]")


def test_an_objects_comment_stays_with_it_when_another_goes():
    text = "[[object]]\nstairs = 1  # low\n\n[[object]]\nstairs = 5  # high\nwidth = 2.0\n"
    changed = rewritten(text, {"object": [{"stairs": 5, "width": 3}]})
    assert changed == "# low\n\n[[object]]\nstairs = 5  # high\nwidth = 3\n"


HEADED = """[[object]]
stairs = 2

# where the worker begins
[start]
lat = 43.35  # the car park
lon = -111.0

# a pallet
[[object]]
name = \"\"\"
[goal] # no header\"\"\"
box = [
  1.0,  # long
  2.0,  # wide
  0.1,
]
[object.joints]
lift = 1

# where they end
[goal]
position = [6, 0]
"""


def edited(edit):
    tables = tomllib.loads(HEADED)
    edit(tables)
    return rewritten(HEADED, tables)


def test_a_comment_stays_above_its_table_and_beside_its_number():
    def edit(tables):
        tables["object"][0]["heading"], tables["object"][1]["box"][1] = 15, 3
        tables["object"].append({"stairs": 1})

    expected = HEADED.replace("stairs = 2\n", "stairs = 2\nheading = 15\n").replace("2.0,", "3,")
    assert edited(edit) == expected.replace("lift = 1\n", "lift = 1\n\n[[object]]\nstairs = 1\n")


def test_the_comment_of_a_key_that_goes_gets_a_line_of_its_own():
    changed = edited(lambda tables: tables.update(start={"position": [1, 2]}))
    assert "[start]\nposition = [1, 2]\n# the car park\n\n# a pallet\n[[object]]" in changed
