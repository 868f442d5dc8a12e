"""A small file of each kind, which between them have nearly every key, and changes to tables."""

import copy
import datetime
import math
import random

from planners import read_population, read_scenario, read_task
from planners.bench.suite_file import read_suite

TASK = """version = 1
[world]
floor = 0
[[object]]
name = "bench"
box = [0.6, 1, 0.7]
position = [1.5, 1.5]
heading = 10
[[object]]
stairs = 2
riser = 0.15
tread = 0.3
width = 1
landing = 1
position = [0, -3, 0]
[mannequin]
stature = 1.7
mass = 70
[load]
box = [0.3, 0.4, 0.2]
mass = 4
grasps = [[0, 0.2, 0], [0, -0.2, 0]]
[start]
position = [0, 0, 0]
heading = 0
[[via]]
position = [1, -0.2]
[goal]
position = [2, 0]
[gait]
style = "normal"
hip_height = 0
[route]
cost = "energy"
critical_power = 9
reserve = 1000
max_slope = 30
[limits]
rula = 7
hours = 1
[planner]
speed = 1.1
acceleration = 1
max_step = 0.2
frame_rate = 30
optimisation_rounds = 2
swivel_range = 30
retries = 1
"""
HIKE = """[world]
file = "hill.asc"
nodata = -9
ground = 1.2
[mannequin]
sex = "female"
percentile = 50
[start]
position = [2, 2]
[goal]
position = [5, 4]
heading = 0
[route]
max_ground_slope = 30
"""
SCENARIO = """[world]
floor = 0
[start]
position = [0, 0]
[goal]
path = [[3, 0], [3, 1]]
speed = 0.2
[agent]
mode = "patnets"
sight = 4
field_of_view = 120
hearing = 2
time_limit = 2
[[mover]]
name = "cart"
box = [0.5, 0.5, 1]
path = [[1, 2], [3, 2]]
speed = 0.5
turn_rate = 90
pause = 1
delay = 0.5
repeat = true
[[door]]
span = [[2, -2], [2, -1]]
swing = 80
height = 2
thickness = 0.05
closes = 1
opens = [4]
duration = 1
period = 9
[[observer]]
keys = [[0, 4, 3, 0, 90], [5, 4, 2, 0, 90]]
eye_height = 1.6
sweep = 40
period = 4
field_of_view = 60
range = 5
[[ground]]
type = 1.5
rectangle = [[1, -1], [2, 1]]
[[sensor]]
name = "beacon"
kind = "object"
target = [2, 1]
[[sensor]]
name = "near"
kind = "range"
of = "movers"
range = 3
distance_weight = 1
[[behaviour]]
name = "homing"
kind = "attract"
sensor = "beacon"
weight = 0.1
exponent = 1
threshold = 0.5
[[semaphore]]
name = "legs"
count = 1
[[net]]
name = "Rounds"
[[net.state]]
name = "go"
do = [
  { put = { queue = "stops", place = [2, 0.5], priority = 1 } },
  { acquire = "legs" },
  { take = "stops" },
  { speed = 1, weigh = { homing = 0.2 }, head_for = [1, 0] },
  { wait = 0.2 },
  { release = "legs" },
]
arcs = [{ to = "go", after = 0.5, chance = 1, when = "time < 9 and not (seen or stalled > 2)" }]
[[net.monitor]]
when = "beacon.distance < 0.1"
to = "end"
"""
CROWD = """[world]
floor = 0
[crowd]
begins = "9:00"
time_limit = 6
frame_rate = 2
filmed = ["9:00", 32402]
roster = "roster.csv"
seed = 1
[walking]
speed = 1.3
horizon = 3
[[place]]
name = "gate"
kind = "entrance"
position = [0, 0]
width = 3
[[place]]
name = "kiosk"
kind = "counter"
position = [5, 0, 0]
heading = 180
depth = 0.5
capacity = 2
service = 1
[[door]]
span = [[3, 2], [3, 3]]
closes = 32401
opens = [32403]
period = 20
[[person]]
name = "porter"
start = [1, 2]
heading = 0
enters = 32400
character = 0.2
speed = 1.2
width = 0.6
stature = 1.8
mass = 80
friends = "cook"
load = { box = [0.3, 0.4, 0.2], mass = 4 }
schedule = [{ place = "kiosk", at = 32404, stay = 1 }, { place = "gate", until = 32420 }]
[[group]]
name = "guest"
count = 3
start = "gate"
enters = [32400, 32402]
party = [1, 2]
rank = [0.1, 0.3]
stature = { mean = 1.7, sd = 0.1 }
whole_body = 0
schedule = [{ place = ["kiosk", "gate"], stay = [1, "1 min"] }]
"""
ROSTER = """name,start,x,y,enters,place,until,stay (s),mass (kg),friends,whole_body
cook,gate,,,9:00,kiosk,,2,70.5,porter,no
,,,,,gate,9:05,,,,
clerk,,-1.5,2,9:00:01,kiosk|gate,,,,,
"""
POPULATION = """name,sex,height (cm),weight
Ann,female,162,58.5
Bo,m,"1.81 m",82
Cy,,170.5,66
"""
SUITE = """name = "lab"
tasks = ["task.toml"]
planners = ["prm"]
seeds = [1, 2]
timeout = 5
grace = 1
baseline = "prm"
[[task]]
file = "h*.toml"
solvable = true
[[planner]]
name = "slow"
speed = 0.8
retries = 2
"""
HILL = "ncols 8\nnrows 6\nxllcorner 0\nyllcorner 0\ncellsize 1\n" + "0 0 .1 .2 .2 .1 0 0\n" * 6
# Each file's text, and how it is read.
FILES = {
    "task.toml": (TASK, read_task),
    "hike.toml": (HIKE, read_task),
    "scenario.toml": (SCENARIO, read_scenario),
    "crowd.toml": (CROWD, read_scenario),
    "suite.toml": (SUITE, read_suite),
    "roster.csv": (ROSTER, lambda path: read_scenario(path.with_name("crowd.toml"))),
    "people.csv": (POPULATION, read_population),
}
TOML_FILES = [name for name in FILES if name.endswith(".toml")]

EXTREMES = (math.nan, math.inf, -math.inf, 1e308, -1e308, 10**30, 2**63, 1e8, 1e-320, 0, -1)
OTHERS = ("", "x", "\0", True, [], {}, [[]], [{}], {"x": 1}, 0.5, 3, datetime.date(2001, 2, 3))


def write_all(folder):
    (folder / "hill.asc").write_text(HILL)
    for name, (text, _) in FILES.items():
        (folder / name).write_text(text)


def values_in(tables, keys=()):
    """Every value at any depth, after the keys that lead to it."""
    for key, value in tables.items() if isinstance(tables, dict) else enumerate(tables):
        yield (*keys, key), value
        if isinstance(value, dict | list):
            yield from values_in(value, (*keys, key))


def with_value(tables, keys, value):
    """A copy. The value None removes the key."""
    holder = tables = copy.deepcopy(tables)
    for key in keys[:-1]:
        holder = holder[key]
    if value is None:
        del holder[keys[-1]]
    else:
        holder[keys[-1]] = copy.deepcopy(value)
    return tables


def reshaped(tables, seed, count):
    """Copies with values dropped, doubled, swapped, of another type, or under another's key."""
    rng = random.Random(seed)
    for _ in range(count):
        changed = tables
        for _ in range(rng.choice((1, 1, 2, 3))):
            (keys, value), (other_keys, other) = rng.choices(list(values_in(changed)), k=2)
            doubled = value * 2 if isinstance(value, list | str | int | float) else [value] * 2
            new = rng.choice((None, None, doubled, other, rng.choice(EXTREMES), rng.choice(OTHERS)))
            if isinstance(value, dict) and isinstance(other_keys[-1], str) and rng.random() < 0.5:
                keys, new = (*keys, other_keys[-1]), other
            changed = with_value(changed, keys, new)
        yield changed
