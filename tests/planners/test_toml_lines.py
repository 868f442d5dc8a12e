import tomllib

from planners.inputs.toml_lines import lines_of

TEXT = '''# [[person]] in a comment
note = """
[[person]] "in" a string""""
when = 1979-05-27 07:32:00
[[person]]  # one
name = "a # ] \\" b"
schedule = [
  { place = ["x", 'y ]'], at = 09:00:00 },  # {

  "gate",
]
[[ "person" ]]
load.box = [[1], [2]]
[[person.schedule]]
place = 'z'
[[person.schedule]]
[crowd]
'begins' = 1.5
'''


def test_each_value_has_the_line_on_which_it_begins():
    assert len(tomllib.loads(TEXT)["person"]) == 2
    expected = {
        ("when",): 4,
        ("person", 0): 5,
        ("person", 0, "schedule", 0): 8,
        ("person", 0, "schedule", 0, "at"): 8,
        ("person", 0, "schedule", 1): 10,
        ("person", 1): 12,
        ("person", 1, "load", "box", 1, 0): 13,
        ("person", 1, "schedule", 0, "place"): 15,
        ("person", 1, "schedule", 1): 16,
        ("crowd", "begins"): 18,
    }
    lines = lines_of(TEXT)
    assert {keys: lines.get(keys) for keys in expected} == expected
    assert ("person", 2) not in lines and ("person", 0, "schedule", 2) not in lines
