import re
import tomllib

import numpy as np
import pytest
import trimesh
from PIL import Image
from pytest import approx

from planners import plan
from planners.inputs.task_file import objects_of, read_task, task_of
from tests.worlds.io.samples import obj, save, text_stl
from worlds.errors import InputError
from worlds.io import model

FLOOR = "[world]\nfloor = 0.5\n"
ENDS = "[start]\nposition = [-3, 0]\n[goal]\nposition = [3, 0]\n"
BOX = "[[object]]\nbox = [1, 2, 3]\nposition = [1, 1]\n"
STAIRS = "[[object]]\nstairs = 3\nposition = [0, 0]\n"


@pytest.fixture
def read(tmp_path):
    save(tmp_path, "room.obj", obj())
    return lambda content: read_task(save(tmp_path, "task.toml", content + ENDS))


def bounds(world, name):
    (part,) = (part for part in world.parts() if part.name == name)
    return [*part.vertices.min(axis=0), *part.vertices.max(axis=0)]


def slabs(*heights):
    sheets = (f"v -9 -9 {z}\nv 9 -9 {z}\nv 9 9 {z}\nv -9 9 {z}\nf -4 -3 -2 -1\n" for z in heights)
    return "".join(sheets)


def test_a_box_stands_on_the_added_floor_which_stays_last(read):
    world = read(f"{FLOOR}{BOX}heading = 90\n").world
    assert (world.part_names, world.floor) == (("box", "floor"), 0.5)
    assert bounds(world, "box") == approx([0, 0.5, 0.5, 2, 1.5, 3.5])


def test_files_are_converted_turned_moved_and_named(read):
    world = read(
        '[world]\nfile = "room.obj"\n[[object]]\nfile = "room.obj"\nunits = "cm"\n'
        '[[object]]\nname = "</script>"\nfile = "room.obj"\nposition = [10, 0, 1]\nheading = 90\n'
    ).world
    assert world.part_names == ("room", "room/room", "</script>/room")
    assert bounds(world, "room/room") == approx([0, 0, 0, 0.01, 0.02, 0.03])
    assert bounds(world, "</script>/room") == approx([8, 0, 1, 10, 1, 4])


def test_objects_that_share_a_name_get_their_numbers(read):
    assert read(FLOOR + BOX + STAIRS + BOX).world.part_names[:3] == ("box 1", "stairs", "box 3")


@pytest.mark.parametrize(("down", "length", "steps"), [("true", 2.12, 6), ("false", 1.56, 3)])
def test_stairs_are_one_closed_solid(read, down, length, steps):
    world = read(f"{FLOOR}{STAIRS}down = {down}\nwidth = 2\nheading = 90\n").world
    assert bounds(world, "stairs") == approx([-1, -length / 2, 0.5, 1, length / 2, 1.01])
    solid = trimesh.Trimesh(world.parts()[0].vertices, world.parts()[0].faces)
    assert solid.is_volume and solid.body_count == 1
    assert solid.volume == approx(2 * (1.0 * 0.51 + steps * 0.28 * 0.17))
    assert solid.vertices[solid.vertices[:, 1] < 0.01 - length / 2, 2].max() == approx(0.67)


def test_the_mannequin_crosses_stairs_that_fill_a_corridor(read):
    walls = "".join(f"[[object]]\nbox = [1, 20, 3]\nposition = [0, {y}]\n" for y in (-10.5, 10.5))
    result = plan(read(FLOOR + STAIRS + walls))
    assert result.status == "solved"
    assert np.ptp(result.motion.q[:, 0, 2]) == approx(0.51, abs=0.12)


def test_an_object_finds_the_floor_under_a_roof_and_on_a_floor_plan(read, tmp_path):
    save(tmp_path, "hall.obj", slabs(1.8, 2.0, 5.0, 5.2))
    assert bounds(read(f'[world]\nfile = "hall.obj"\n{BOX}').world, "box")[2] == 2.0
    Image.new("L", (40, 40), 255).save(tmp_path / "plan.png")
    world = read(f'[world]\nfile = "plan.png"\ncell = 0.1\n{BOX}').world
    assert world.part_names == ("floor", "box") and bounds(world, "box")[2] == 0.0


def test_several_storeys_or_none_need_a_height(read, tmp_path):
    save(tmp_path, "house.obj", slabs(0, 3, 6))
    with pytest.raises(InputError, match=r"\[\[object\]\] 1 .* floors at z = 0.000 and 3.000"):
        read(f'[world]\nfile = "house.obj"\n{BOX}')
    with pytest.raises(InputError, match="has no floor"):
        read(f'[world]\nfile = "house.obj"\n{BOX.replace("[1, 1]", "[50, 1]")}')


def test_the_limit_on_triangles_is_for_the_whole_world(read, monkeypatch):
    monkeypatch.setattr(model, "MAX_TRIANGLES", 30)
    with pytest.raises(InputError, match="with its objects has more than the limit of 30 tri"):
        read(FLOOR + BOX * 3)


REFUSALS = {
    "[[object]] 2 ('Crate') has no key 'heding'; did you mean 'heading'?": (
        f'{FLOOR}{BOX}{BOX}name = "Crate"\nheding = 1\n'
    ),
    '[[object]] 1 stairs is "3"; give a whole': FLOOR + STAIRS.replace("3", '"3"'),
    "[[object]] 1 stairs is 0; give 1 to": FLOOR + STAIRS.replace("3", "0"),
    "[[object]] 1 riser is -1; give": f"{FLOOR}{STAIRS}riser = -1\n",
    "[[object]] 1 box is [1.0, 0.0, 3.0]": FLOOR + BOX.replace("2", "0"),
    "has both box and stairs": f"{FLOOR}{BOX}stairs = 2\n",
    "has neither file nor box nor stairs": f"{FLOOR}[[object]]\n",
    "position is missing": f"{FLOOR}[[object]]\nstairs = 2\n",
    "tread is for stairs": f"{FLOOR}{BOX}tread = 1\n",
    "units is for a file": f'{FLOOR}{BOX}units = "mm"\n',
    "leave_out is for the parts of a file": f'{FLOOR}{BOX}leave_out = ["lid"]\n',
    "doors is for an IFC file": '[world]\nfile = "room.obj"\ndoors = "shut"\n',
    "doors is 'ajar'; use open or shut": '[world]\nfile = "room.ifc"\ndoors = "ajar"\n',
    "headed [[object]] with double brackets": f"{FLOOR}[object]\nstairs = 2\n",
    "[object] is [1]": f"object = [1]\n{FLOOR}",
    "up to 1,000 tables": FLOOR + BOX * 1001,
    "cannot stand on a terrain": f'[world]\nfile = "hills.asc"\n{BOX}',
    "[world] has neither file nor scene; give one of them, or floor": f"[world]\n{BOX}",
    "[world] has neither file nor scene": FLOOR,
    "lost.stl: no such file": f'{FLOOR}[[object]]\nfile = "lost.stl"\n',
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_mistake_in_an_object_is_named(read, message):
    with pytest.raises(InputError, match=rf"(?s)task\.toml: .*{re.escape(message)}"):
        read(REFUSALS[message])


def test_a_cache_spares_the_files_and_keeps_the_world_while_only_the_ends_move(tmp_path):
    mesh, sources = save(tmp_path, "room.obj", obj()), {}
    tables = tomllib.loads(
        f'{FLOOR}file = "room.obj"\n{BOX}{ENDS}[load]\nfile = "room.obj"\nunits = "ft"\nmass = 1'
    )
    first = task_of(tables, tmp_path, sources)
    tables["goal"]["position"] = [2.5, 1]
    fresh = task_of(tables, tmp_path)
    mesh.unlink()
    again = task_of(tables, tmp_path, sources)
    assert again.world is first.world and again.load is first.load
    assert again.world.digest == fresh.world.digest
    tables["goal"]["position"] = [40, 0]
    assert task_of(tables, tmp_path, sources).world.bounds[1, 0] > 41
    tables["object"][0]["position"] = [7, 7]
    assert bounds(task_of(tables, tmp_path, sources).world, "box")[:2] == [6.5, 6]
    base, (box,) = objects_of(tables, tmp_path, sources)
    assert (base.part_names, box.name, box.position) == (("room",), "box", (7, 7, 0.5))
    assert box.world.bounds.ravel() == approx([-0.5, -1, 0, 0.5, 1, 3])


@pytest.mark.parametrize("entry", ["lid", "bin [2]/lid", "BIN [2]/l*", "*/lid", "l?d"])
def test_an_objects_part_is_left_out_with_or_without_the_objects_name(read, tmp_path, entry):
    save(tmp_path, "two.stl", text_stl("lid") + text_stl("tub"))
    item = f'[[object]]\nname = "bin [2]"\nfile = "two.stl"\nleave_out = ["{entry}"]\n'
    assert read(FLOOR + item).world.part_names == ("bin [2]/tub", "floor")


def test_another_objects_name_leaves_nothing_out(read, tmp_path):
    save(tmp_path, "two.stl", text_stl("lid") + text_stl("tub"))
    item = '[[object]]\nname = "{}"\nfile = "two.stl"\nleave_out = ["a/lid"]\n'
    with pytest.raises(InputError, match="'a/lid', which matches no part; did you mean 'lid'"):
        read(FLOOR + item.format("a") + item.format("b"))
