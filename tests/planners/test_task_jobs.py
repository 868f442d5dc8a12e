"""The tables of a job, two carriers and limits: read, stored and refused."""

from dataclasses import replace

import numpy as np
import pytest

from mannequin import Mannequin
from planners import Place, Scenario, read_scenario, read_task, route
from planners.limits import StrainLimits
from planners.storage.stored_tasks import stored_task, task_arrays
from tests.rooms import crossing, hall
from worlds import InputError, Terrain
from worlds.io.archive import pack, unpack
from worlds.raster import north_up

WORLD = "[world]\nfloor = 0\n[[object]]\nbox = [1, 1, 0.7]\nposition = [2, 0]\n"
LOAD = "[load]\nbox = [2.4, 0.4, 0.3]\nmass = 8\n"
START = "[start]\nposition = [0, 0]\n"
GOAL = "[goal]\nposition = [5, 0]\n"
JOB = """
[pick]
position = [2, 0, 0.7]
[[via]]
position = [3, 2]
[[via]]
position = [4, 2]
heading = -90
[put]
position = [20, 1]
heading = 45
[partner]
sex = "Female"
percentile = 50
[limits]
back_compression = 3400
coupling = "Good"
"""


@pytest.fixture
def read(tmp_path):
    def read(*tables, reader=read_task):
        (tmp_path / "task.toml").write_text("".join(tables))
        return reader(tmp_path / "task.toml")

    return read


def test_a_job_is_read_and_stored_whole(read, tmp_path):
    task = read(WORLD, LOAD, START, JOB)
    (tmp_path / "task.npz").write_bytes(pack(task_arrays(task)))
    for each in (task, stored_task(unpack(tmp_path / "task.npz"))):
        assert (each.pick, each.put) == (Place((2, 0, 0.7)), Place((20, 1), 45))
        assert each.via == (Place((3, 2)), Place((4, 2), -90))
        assert each.limits == StrainLimits(back_compression=3400, coupling="good")
        assert each.partner.sex == "female"
        assert each.partner.stature == pytest.approx(1.626, abs=0.005)  # ANSUR II's median
        assert each.ends_at_put


def test_a_goal_may_follow_the_put(read):
    assert not read(WORLD, LOAD, START, GOAL, JOB).ends_at_put


def test_an_added_floor_has_room_for_a_partner_beyond_every_place(read):
    assert read(WORLD, LOAD, START, JOB).world.bounds[1, 0] >= 20 + 2.4 + 1


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ((LOAD, "[pick]\nposition = [2, 0]\n"), r"\[goal\] is missing"),
        (("[put]\nposition = [2, 0]\n",), r"has \[put\] but no \[load\]"),
        ((LOAD, "[put]\nheading = 0\n"), r"\[put\] position is missing"),
        ((LOAD, "[put]\nposition = [2]\n"), r"\[put\] position is \[2\]"),
        ((GOAL, "[via]\nposition = [2, 2]\n"), "double brackets"),
        ((GOAL, LOAD, "carriers = 2\n"), r"add a \[partner\] table"),
        ((GOAL, LOAD, "[partner]\nstature = 175\n"), r"\[partner\] stature is 175"),
        ((GOAL, "[mannequin]\npercentile = 5\n"), "percentile but no sex"),
        ((GOAL, "[mannequin]\npercentile = 5\nmass = 60\n"), "both percentile and mass"),
        ((GOAL, '[mannequin]\nsex = "x"\n'), "use female or male"),
        ((GOAL, "[limits]\nback_compression = 3.4\n"), r"\[limits\] back_compression is 3.4"),
    ],
)
def test_a_mistake_is_named_with_its_fix(read, tables, message):
    with pytest.raises(InputError, match=message):
        read(WORLD, START, *tables)


def test_what_cannot_do_a_job_says_so_rather_than_skip_it(read):
    task = crossing(hall(), via=[Place((0, 2))])
    for refuser in (route, Scenario):
        with pytest.raises(InputError, match=r"via is given.*use `plan`"):
            refuser(task)
    with pytest.raises(InputError, match="mannequin plan"):
        read(WORLD, LOAD, START, GOAL, JOB, reader=read_scenario)
    with pytest.raises(InputError, match=r"partner is given.*terrain"):
        terrain = Terrain(np.zeros((9, 9)), north_up(9, 1.0))
        replace(task, via=(), partner=Mannequin(), world=terrain)
