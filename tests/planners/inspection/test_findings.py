"""Storeys, areas and warnings, against buildings that were built to size."""

import numpy as np
import pytest
import trimesh

from tests.figures import block
from tests.planners.inspection import buildings as b
from tests.planners.inspection.buildings import LENGTH, RADIUS, STOREY, WIDTH, examined, saved
from worlds import InputError, Part, World, read_world, scene

BARE_AREA = (LENGTH - 2 * RADIUS) * (WIDTH - 2 * RADIUS)
CELLS_ROUND = 0.05 * 2 * (LENGTH + WIDTH)  # m²: half a cell along each wall


def levels(found):
    return [storey.z for storey in found.layout.storeys]


def test_a_rooms_walkable_area_is_its_floor_less_half_a_body_along_the_walls(tmp_path):
    found = examined(saved(tmp_path, [b.slab(0), *b.walls()]))
    assert found.layout.area == pytest.approx(BARE_AREA, abs=CELLS_ROUND)
    assert levels(found) == [0.0] and not found.warnings


def test_a_roof_a_table_and_a_shelf_are_no_storeys(tmp_path):
    shelf = block("shelf", (5.5, 8.5), (3.0, 6.0), (1.1, 1.15))
    found = examined(saved(tmp_path, b.flat(shelf)))
    assert levels(found) == [0.0]
    assert max(region.points[:, 2].max() for region in found.layout.ground) == 0.0
    assert sorted(top.points[0, 2] for top in found.layout.tops) == [0.75, 1.15, STOREY]


def test_a_roof_with_a_parapet_is_no_storey_but_an_open_upper_floor_with_walls_is(tmp_path):
    assert levels(examined(saved(tmp_path, b.flat(*b.walls(STOREY, 1.1))))) == [0.0]
    assert levels(examined(saved(tmp_path, b.flat(*b.walls(STOREY))))) == [0.0, STOREY]


def test_the_inside_of_a_solid_is_not_walkable(tmp_path):
    safe = block("safe", (1, 4), (1, 4), (0, 2.5))
    found = examined(saved(tmp_path, [b.slab(0), *b.walls(), safe]))
    assert found.layout.area == pytest.approx(BARE_AREA - (3 + 2 * RADIUS) ** 2, abs=CELLS_ROUND)


@pytest.mark.parametrize(("door", "areas"), [(0.9, 1), (0.62, 1), (0.4, 2), (0.0, 2)])
def test_rooms_are_joined_by_a_door_that_is_wider_than_the_shoulders(tmp_path, door, areas):
    found = examined(saved(tmp_path, [b.slab(0), *b.walls(), *b.divider(door)]))
    assert len(found.layout.ground) == areas


@pytest.mark.parametrize(
    ("parts", "heights", "joins"),
    [
        (b.two_storeys(stairs=True), [0.0, STOREY], {(0, 1): "stairs"}),
        (b.two_storeys(stairs=False), [0.0, STOREY], {}),
        (b.ramped(), [0.0, 2.0], {(0, 1): "a ramp"}),
    ],
)
def test_storeys_say_what_joins_them(tmp_path, parts, heights, joins):
    found = examined(saved(tmp_path, parts))
    assert (levels(found), found.layout.joins, found.warnings) == (heights, joins, ())


@pytest.mark.parametrize("units", ["mm", "cm", "in", "ft"])
def test_a_building_in_another_unit_is_warned_of_and_described_in_that_unit(tmp_path, units):
    found = examined(saved(tmp_path, b.flat(), units=units))
    (warning,) = found.warnings
    assert f'units = "{units}" would fit, and make it 9.3 × 6.3 × 3.2 m' in warning
    assert found.guessed == {"units": units} and levels(found) == [0.0]


@pytest.mark.parametrize("units", ["mm", "cm", "in", "ft"])
def test_a_building_in_metres_that_is_given_another_unit_is_warned_of(tmp_path, units):
    found = examined(saved(tmp_path, b.flat()), units=units)
    assert 'units = "m" would fit' in found.warnings[0] and not found.guessed


def test_a_unit_that_makes_a_building_kilometres_wide_gets_only_a_small_survey(tmp_path):
    found = examined(saved(tmp_path, b.flat(), units="mm"), units="m")
    assert 'units = "mm" would fit' in found.warnings[0]
    assert np.ptp(found.layout.window, axis=0).prod() <= 2501


@pytest.mark.parametrize("up", ["y", "x"])
def test_a_building_on_its_side_is_stood_up(tmp_path, up):
    found = examined(saved(tmp_path, b.flat(), units="mm", up=up))
    assert found.guessed == {"units": "mm", "up": up}
    assert f'up = "{up}" would fit' in found.warnings[1]


def test_an_up_axis_that_is_given_wrongly_is_kept_and_warned_of(tmp_path):
    found = examined(saved(tmp_path, b.flat()), up="y")
    assert 'up = "z" would fit' in found.warnings[0] and not found.guessed


@pytest.mark.parametrize("more", [[], b.table(), [b.slab(STOREY, name="roof")]])
def test_walls_with_no_floor_get_one_at_their_foot(tmp_path, more):
    found = examined(saved(tmp_path, [*b.walls(), *b.divider(), *more], offset=(0, 0, 1.25)))
    assert found.guessed == {"floor": 1.25} and levels(found) == [1.25]
    assert "floor = 1.25 would fit" in found.warnings[0]


def test_a_stray_far_vertex_does_not_change_the_unit(tmp_path):
    corners = np.array([[9.2, 0, 1], [9.2, 1, 1], [3000, 3000, 300]])
    found = examined(saved(tmp_path, b.flat(Part("spike", corners, np.array([[0, 1, 2]])))))
    assert not found.guessed and levels(found)[0] == 0.0


def test_map_coordinates_in_single_precision_are_warned_of(tmp_path):
    world = World.from_parts([b.slab(0), *b.walls()])
    trimesh.Trimesh(world.vertices + (5e5, 4.8e6, 0), world.faces).export(tmp_path / "a.stl")
    assert "rounded to 0.5 m" in examined(tmp_path / "a.stl").warnings[-1]


def test_a_model_on_a_national_grid_is_far_from_the_origin_and_no_less_walkable(tmp_path):
    found = examined(saved(tmp_path, [b.slab(0), *b.walls()], offset=(5e5, 4.8e6, 300)))
    (warning,) = found.warnings
    assert "far from the origin" in warning and levels(found) == [300.0]
    assert found.layout.area == pytest.approx(BARE_AREA, abs=CELLS_ROUND)


def test_a_stray_part_far_away_changes_neither_the_scale_nor_the_area(tmp_path):
    stray = block("stray", (9e4, 9e4 + 0.1), (9e4, 9e4 + 0.1), (0, 0.1))
    found = examined(saved(tmp_path, [b.slab(0), *b.walls(), stray]))
    assert not found.warnings
    assert found.layout.area == pytest.approx(BARE_AREA, abs=CELLS_ROUND)


@pytest.mark.parametrize("units", ["m", "mm"])
def test_a_crate_is_a_load(tmp_path, units):
    found = examined(saved(tmp_path, [block("crate", (0, 0.4), (0, 0.3), (0, 0.25))], units=units))
    assert found.is_load and found.guessed.get("units", "m") == units


def stated(folder, parts, scale):
    """As a GLB file, whose unit is the metre."""
    world = World.from_parts(parts)
    x, y, z = scale * world.vertices.T
    trimesh.Trimesh(np.column_stack([x, z, -y]), world.faces).export(folder / "model.glb")
    return folder / "model.glb"


BRACKET = [
    block("plate", (0, 200), (0, 150), (0, 20)),
    *(block("rib", (x, x + 10), (25, 125), (20, 84)) for x in (50, 140)),
]
SCREW = [block("head", (0, 20), (0, 20), (36, 42)), block("shank", (5, 15), (5, 15), (0, 36))]


@pytest.mark.parametrize("parts", [BRACKET, SCREW])
def test_a_small_part_in_a_stated_unit_is_a_load_with_no_alarm(tmp_path, parts):
    found = examined(stated(tmp_path, parts, 0.001))
    assert found.is_load and not found.guessed and not found.warnings


def test_a_given_unit_decides_whether_it_is_a_load(tmp_path):
    path = saved(tmp_path, b.flat(), units="cm")
    assert examined(path, units="mm").is_load and not examined(path, units="cm").is_load
    crate = saved(tmp_path, [block("crate", (0, 0.4), (0, 0.3), (0, 0.25))], units="cm")
    assert examined(crate, units="cm").is_load and not examined(crate, units="m").is_load


@pytest.mark.parametrize(
    ("scale", "advice", "guessed"),
    [
        (1000, 'units = "mm" would fit', {"units": "mm"}),
        (0.001, "1,000 times larger, 9.3 × 6.3 × 3.2 m", {}),
        (1 / 0.3048, 'units = "ft" would fit', {}),
    ],
)
def test_a_stated_unit_is_doubted_but_replaced_only_if_nothing_has_that_size(
    tmp_path, scale, advice, guessed
):
    found = examined(stated(tmp_path, b.flat(), scale))
    assert advice in found.warnings[0] and found.guessed == guessed


@pytest.mark.parametrize("name", ["house.glb", "warehouse.obj", "hospital.ply"])
def test_a_public_building_that_is_a_thousand_times_too_small_is_warned_of(data, tmp_path, name):
    found = examined(stated(tmp_path, read_world(data / "scenes" / name).parts(), 0.001))
    assert "1,000 times larger" in found.warnings[0]


def test_a_long_pipe_in_a_stated_unit_keeps_its_length(tmp_path):
    found = examined(stated(tmp_path, [block("pipe", (0, 12), (0, 0.3), (0, 0.3))], 1))
    assert "units" not in found.guessed and not any("scale" in each for each in found.warnings)


def test_a_mesh_with_no_area_is_refused_by_name(tmp_path):
    (tmp_path / "line.obj").write_text("v 0 0 0\nv 5 0 0\nv 9 0 0\nf 1 2 3\n")
    with pytest.raises(InputError, match=r"line\.obj: has no area"):
        examined(tmp_path / "line.obj")


@pytest.mark.parametrize("name", ["living_room", "monkey_bars"])
def test_a_built_in_scene_raises_no_alarm(tmp_path, name):
    found = examined(saved(tmp_path, scene(name)))
    assert not found.warnings and levels(found) == [0.0]


@pytest.mark.parametrize(
    ("name", "guessed", "heights"),
    [
        ("warehouse.obj", {}, [0.034]),
        ("house.glb", {}, [0.0]),
        ("lab_stairs.stl", {}, [0.0]),
        ("office.dae", {"floor": 0.0}, [0.0]),
    ],
)
def test_public_scenes_have_their_published_floors(data, name, guessed, heights):
    found = examined(data / "scenes" / name)
    assert (found.guessed, levels(found), len(found.warnings)) == (guessed, heights, len(guessed))


def test_the_public_duplex_has_two_storeys_joined_by_stairs(data):
    pytest.importorskip("ifcopenshell")
    found = examined(data / "scenes" / "duplex.ifc")
    assert (levels(found), found.layout.joins) == ([0.019, 3.119], {(0, 1): "stairs"})


def test_the_public_dungeon_is_y_up_in_metres(data):
    assert examined(data / "scenes" / "dungeon.obj").guessed == {"up": "y"}


def test_the_public_warehouse_in_inches_is_not_taken_for_a_room_in_centimetres(data, tmp_path):
    world = read_world(data / "scenes" / "warehouse.obj")
    assert examined(saved(tmp_path, world, units="in")).guessed == {"units": "in"}


@pytest.mark.parametrize("name", ["plank", "cardboard_box", "cafe_table"])
def test_public_objects_are_loads_with_no_alarm(data, name):
    found = examined(data / "objects" / f"{name}.dae")
    assert found.is_load and not found.warnings
