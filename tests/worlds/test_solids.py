import json

import numpy as np
import pytest

from tests.figures import part
from worlds.io import read_world
from worlds.shapes import Mesh, ball, box, extrusion, join
from worlds.solids import enclosing_part, inside_object
from worlds.world import World

MIDDLE = (0.0, 0.0, 1.0)
CRATE = box((-1, 1), (-1, 1), (0, 2))
CHAIR = box((0.5, 0.8), (0.5, 0.8), (0, 0.5))
SHED = box((4, 5), (4, 5), (0, 1))


def world_of(**meshes):
    return World.from_parts(part(name, mesh) for name, mesh in meshes.items())


def flipped(mesh):
    return Mesh(mesh.vertices, mesh.faces[:, ::-1])


def double_sided(mesh):
    return mesh + flipped(mesh)


def unwelded(mesh):
    vertices = mesh.vertices[mesh.faces.ravel()]
    return Mesh(vertices, np.arange(len(vertices)).reshape(-1, 3))


def twice(mesh):
    return mesh + mesh


@pytest.mark.parametrize("drawn", [lambda mesh: mesh, flipped, double_sided, unwelded, twice])
@pytest.mark.parametrize("shift", [0, 500_000])
def test_a_closed_crate_is_solid_however_it_is_drawn(drawn, shift):
    world = world_of(shed=SHED.moved(shift), crate=drawn(CRATE).moved(shift))
    assert enclosing_part(world, (shift, 0, 1)) == "crate"
    assert enclosing_part(world, (shift + 1.001, 0, 1)) is None


def test_shells_are_found_in_a_file_without_parts():
    world = world_of(everything=unwelded(CRATE + SHED))
    assert enclosing_part(world, MIDDLE) == enclosing_part(world, (4.5, 4.5, 0.5)) == "everything"
    assert enclosing_part(world, (3, 3, 0.5)) is None


def test_inside_a_ball_means_within_its_radius():
    world = world_of(ball=ball(1.0, 32))
    points = np.random.default_rng(0).uniform(-1, 1, (300, 3))
    for point in [*points, np.zeros(3)]:
        radius = np.linalg.norm(point)
        if not 0.98 < radius < 1:
            assert (enclosing_part(world, point) == "ball") == (radius < 1)


@pytest.mark.parametrize("missing", range(12))
def test_a_shell_with_a_hole_is_no_solid(missing):
    holed = Mesh(CRATE.vertices, np.delete(CRATE.faces, missing, axis=0))
    assert enclosing_part(world_of(crate=holed, shed=SHED), MIDDLE) is None


@pytest.mark.parametrize("drawn", [lambda mesh: mesh, flipped, double_sided])
def test_a_box_around_everything_else_is_a_room(drawn):
    rug = Mesh(np.array([[0, 0, 0], [0.5, 0, 0], [0, 0.5, 0.0]]), np.array([[0, 1, 2]]))
    world = world_of(room=drawn(CRATE), chair=CHAIR, rug=rug).with_floor(0)
    assert enclosing_part(world, MIDDLE) is None
    assert enclosing_part(world, (0.6, 0.6, 0.2)) == "chair"


@pytest.mark.parametrize(
    ("mesh", "expected"), [(CRATE, "box"), (flipped(CRATE), None), (double_sided(CRATE), None)]
)
def test_a_lone_box_is_solid_only_if_it_faces_outward(mesh, expected):
    assert enclosing_part(world_of(box=mesh), MIDDLE) == expected
    assert enclosing_part(world_of(box=mesh).with_floor(0), MIDDLE) == expected


@pytest.mark.parametrize(("mesh", "expected"), [(CRATE, "box"), (flipped(CRATE), None)])
def test_a_box_that_holds_some_geometry_is_a_room_only_if_it_faces_inward(mesh, expected):
    assert enclosing_part(world_of(box=mesh, chair=CHAIR, shed=SHED), MIDDLE) == expected


def test_a_cavity_is_free_and_the_wall_around_it_is_not():
    vault = box((-2, 2), (-2, 2), (-1, 3)) + flipped(CRATE)
    world = world_of(vault=vault, shed=SHED)
    assert enclosing_part(world, MIDDLE) is None
    assert enclosing_part(world, (1.5, 0, 1)) == "vault"


def test_a_concave_solid_is_not_the_envelope_of_what_stands_in_its_corner():
    outline = [(-1, -1), (3, -1), (3, 1), (1, 1), (1, 3), (-1, 3)]
    world = world_of(ell=extrusion(outline, (0, 2)), chair=CHAIR.moved(1.5, 1.5))
    assert enclosing_part(world, MIDDLE) == "ell"
    assert enclosing_part(world, (1.5, 1.5, 1)) is None


def test_a_building_of_one_shell_with_a_door_is_free_inside():
    import trimesh

    cells = np.ones((5, 5, 4), dtype=bool)
    cells[1:4, 1:4, 1:3] = cells[0, 2, 1:3] = False
    faces = []
    for cell in np.argwhere(cells):
        cube = trimesh.Trimesh(CRATE.vertices / 2 - (0, 0, 0.5) + cell, CRATE.faces)
        beyond = np.rint(cell + cube.face_normals).astype(int)
        faces.extend(cube.triangles[~np.pad(cells, 1)[tuple(beyond.T + 1)]])
    building = Mesh(np.concatenate(faces), np.arange(3 * len(faces)).reshape(-1, 3))
    world = world_of(building=building, shed=SHED.moved(9))
    assert enclosing_part(world, (2, 1, 1.5)) is None
    assert enclosing_part(world, (4, 2, 1.5)) == "building"


@pytest.mark.parametrize(
    "neighbour",
    [
        CRATE.moved(z=2),
        CRATE.turned(90).moved(z=2),
        CRATE.moved(2, 2),
        CRATE.moved(0.5, 0.1, 0.1),
        Mesh(np.array([[1, -1, 0], [1, 1, 0], [4, 0, 0.0]]), np.array([[0, 1, 2]])),
    ],
    ids=["face", "face with other diagonals", "edge", "overlap", "sheet"],
)
def test_a_solid_that_meets_other_geometry_is_still_solid(neighbour):
    assert enclosing_part(world_of(pile=join([CRATE, neighbour]), shed=SHED), MIDDLE) == "pile"


def test_faces_without_area_do_not_open_a_shell():
    faces = np.concatenate([CRATE.faces, [[0, 0, 7], [3, 3, 3]]])
    assert enclosing_part(world_of(crate=Mesh(CRATE.vertices, faces)), MIDDLE) == "crate"


def test_an_object_is_solid_even_if_flipped_or_full_but_not_in_its_cavity():
    hollow = box((-2, 2), (-2, 2), (-1, 3)) + flipped(CRATE)
    assert inside_object(world_of(load=flipped(CRATE)), np.array(MIDDLE))
    assert inside_object(world_of(load=CRATE + CHAIR), np.array(MIDDLE))
    assert not inside_object(world_of(load=hollow), np.array(MIDDLE))


@pytest.mark.parametrize("scene", ["house.glb", "warehouse.obj", "hospital.ply", "office.dae"])
def test_the_starts_and_goals_in_real_buildings_are_free(data, scene):
    world = read_world(data / "scenes" / scene)
    queries = json.loads((data / "scenes" / "queries.json").read_text())
    ends = [q[end]["position"] for q in queries if q["scene"] == scene for end in ("start", "goal")]
    assert [enclosing_part(world, np.add(end, (0, 0, 1))) for end in ends] == [None] * 10
