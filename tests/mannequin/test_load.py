import fcl
import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from mannequin import Load, Mannequin
from mannequin.grasps import hand_poses
from mannequin.grip import grasp_centre, grip_of, holdable
from mannequin.skeleton import HAND
from worlds import InputError, read_world

SHAPES = {
    "ball": lambda: trimesh.creation.icosphere(3, 0.2),
    "dish": lambda: trimesh.creation.cone(0.45, 0.2).apply_scale((1, -1, -1)),
    "tyre": lambda: trimesh.creation.torus(0.25, 0.08),
    "drum": lambda: trimesh.creation.cylinder(0.29, 0.88),
    "sheet": lambda: trimesh.Trimesh(
        [[0, 0, 0], [0.4, 0, 0], [0.4, 0.5, 0], [0, 0.5, 0]], [[0, 1, 2], [0, 2, 3]]
    ),
}
WINDINGS = {
    "outward": lambda faces: faces,
    "flipped": lambda faces: faces[:, ::-1],
    "mixed": lambda faces: np.vstack([faces[::2], faces[1::2, ::-1]]),
    "doubled": lambda faces: np.vstack([faces[:, ::-1], faces]),
}


def mesh_load(mesh, **more):
    return Load.from_mesh(mesh.vertices, mesh.faces, 5, **more)


def size_as_carried(load):
    return np.ptp(Rotation.from_euler("xyz", load.turn, degrees=True).apply(load.vertices), axis=0)


def hands_that_meet(load, person, growth):
    """By FCL: whether each hand, its radius greater by `growth`, meets the load."""
    model = fcl.BVHModel()
    model.beginModel(len(load.vertices), len(load.faces))
    model.addSubModel(load._carried.vertices, load.faces)
    model.endModel()
    start, end, (radius,) = np.split(person.sizes.capsules[HAND[0]], [3, 6])
    capsule = fcl.Capsule(radius + growth, np.linalg.norm(end - start))
    places = [
        fcl.Transform(T[:3, :3], T[:3, 3] + T[:3, :3] @ (start + end) / 2)
        for T in hand_poses(person.sizes, load._carried.grasps)
    ]
    surface = fcl.CollisionObject(model)
    return [bool(fcl.collide(surface, fcl.CollisionObject(capsule, at))) for at in places]


@pytest.fixture(params=[*SHAPES, "plank", "cardboard_box", "cafe_table"])
def shape(request):
    if request.param in SHAPES:
        return SHAPES[request.param]()
    return read_world(request.getfixturevalue("data") / "objects" / f"{request.param}.dae")


@pytest.fixture(params=[1.3, 1.75, 2.05])
def person(request):
    return Mannequin(request.param, 24 * request.param**2)


def test_a_box_is_held_by_its_sides_and_a_wide_one_from_below():
    left, right = Load.box((0.3, 0.5, 0.3), 8).grasps
    assert (left.point[1:], right.point[1:]) == ((0.25, 0), (-0.25, 0))
    for grasp in Load.box((0.2, 2.0, 0.06), 8).grasps:
        assert (grasp.point[2], grasp.normal) == (-0.03, (0, 0, -1))


def test_a_mesh_is_held_where_hands_touch_it_wherever_its_origin_is():
    load = mesh_load(trimesh.creation.box((0.3, 0.4, 0.2)).apply_translation((5, 6, 7)))
    assert np.array([grasp.point for grasp in load.grasps]) == pytest.approx(
        np.array([[4.915, 6.2, 7], [4.915, 5.8, 7]])
    )


@pytest.mark.parametrize("seed", range(3))
def test_a_mesh_that_lies_askew_is_squared_up_by_the_turn_that_it_reports(seed):
    mesh = trimesh.creation.box((0.3, 0.4, 0.2))
    vertices = Rotation.random(random_state=seed).apply(mesh.vertices) + (30, -20, 5)
    load = Load.from_mesh(vertices, mesh.faces, 5)
    assert sorted(size_as_carried(load)) == pytest.approx([0.2, 0.3, 0.4], abs=1e-3)
    assert np.array_equal(load.vertices, vertices)


@pytest.mark.parametrize(
    ("size", "options", "carried"),
    [
        ((2.0, 0.1, 0.05), {}, (0.1, 2.0, 0.05)),
        ((2.0, 0.1, 0.05), {"turn": (0, 0, 0)}, (2.0, 0.1, 0.05)),
        ((0.1, 0.2, 1.8), {}, (0.1, 1.8, 0.2)),
        ((0.1, 0.2, 1.8), {"level": True}, (0.1, 0.2, 1.8)),
    ],
)
def test_a_long_mesh_is_carried_crosswise_unless_it_is_told_otherwise(size, options, carried):
    load = mesh_load(trimesh.creation.box(size), **options)
    assert size_as_carried(load) == pytest.approx(carried, abs=1e-3)


def test_a_mesh_whose_own_way_gives_the_hands_nothing_is_turned():
    # An upright sheet, wide and tall, on the end of a spike that points at the carrier.
    sheet = trimesh.creation.box((0.02, 0.9, 0.3)).apply_translation((0.9, 0, 0))
    spike = trimesh.creation.box((0.9, 0.02, 0.02)).apply_translation((0.45, 0.4, 0))
    with pytest.raises(InputError, match=r"no grasps were found .* with this turn; .*give turn"):
        mesh_load(sheet + spike, turn=(0, 0, 0))
    grip = grip_of(Mannequin(), mesh_load(sheet + spike))
    assert holdable(grip, grip.neutral[None]).all()


def test_given_grasps_are_in_the_files_frame_whatever_the_turn():
    mesh = trimesh.creation.box((0.4, 0.3, 0.2))
    load = mesh_load(mesh, turn=(0, 0, 90), grasps=[[0.2, 0.1, 0], [-0.2, 0.1, 0]])
    assert np.array([grasp[:2] for grasp in load.grasps]) == pytest.approx(
        np.array([[[0.2, 0.1, 0], [1, 0, 0]], [[-0.2, 0.1, 0], [-1, 0, 0]]])
    )


def test_a_mesh_with_no_thickness_can_be_held():
    corners = np.array([[0, 0, 0], [0.3, 0, 0], [0.3, 0.8, 0], [0, 0.8, 0]])
    load = Load.from_mesh(corners, np.array([[0, 1, 2], [0, 2, 3]]), 1)
    assert [grasp.normal for grasp in load.grasps] == [(0, 0, -1)] * 2


def test_automatic_grasps_put_each_hand_within_a_millimetre_and_not_in_the_load(shape, person):
    load = mesh_load(shape, carrier=person)
    assert hands_that_meet(load, person, 0.0) == [False, False]
    assert hands_that_meet(load, person, 0.001) == [True, True]


@pytest.mark.parametrize(("decimals", "tolerance"), [(15, 1e-9), (3, 0.002)])
def test_automatic_grasps_can_be_given_back(shape, person, decimals, tolerance):
    found = mesh_load(shape, carrier=person)
    points = np.round([grasp.point for grasp in found.grasps], decimals)
    given = mesh_load(shape, carrier=person, turn=found.turn, grasps=points)
    assert np.array(given.grasps) == pytest.approx(np.array(found.grasps), abs=tolerance)
    grip = grip_of(person, given)
    assert holdable(grip, grip.neutral[None]).all()


def test_given_grasps_on_a_curve_put_each_hand_within_a_millimetre(person):
    points = [[-0.1, 0.17, -0.04], [-0.1, -0.17, -0.04]]
    load = mesh_load(SHAPES["ball"](), carrier=person, grasps=points)
    assert hands_that_meet(load, person, 0.0) == [False, False]
    assert hands_that_meet(load, person, 0.001) == [True, True]


@pytest.mark.parametrize("winding", WINDINGS)
@pytest.mark.parametrize("open_ended", [False, True])
@pytest.mark.parametrize("off", [0.01, 0.0, -0.01])
@pytest.mark.parametrize(
    ("point", "normal", "fingers"),
    [
        ((-0.1, -0.2, 0), (0, -1, 0), (1, 0, 0)),
        ((-0.1, -0.1, -0.1), (0, 0, -1), (1, 0, 0)),
        ((-0.1, -0.1, 0.1), (0, 0, 1), (1, 0, 0)),
        ((-0.25, -0.1, 0), (-1, 0, 0), (0, 0, 1)),
    ],
)
def test_given_grasps_snap_to_the_outside_however_the_faces_are_wound(
    winding, open_ended, off, point, normal, fingers
):
    mesh = trimesh.creation.box((0.5, 0.4, 0.2))
    faces = mesh.faces[mesh.face_normals[:, 0] < 0.5] if open_ended else mesh.faces
    points = [(-0.1, 0.2 + off, 0), point + off * np.array(normal)]
    load = Load.from_mesh(mesh.vertices, WINDINGS[winding](faces), 5, grasps=points)
    expected = [[(-0.1, 0.2, 0), (0, 1, 0), (1, 0, 0)], [point, normal, fingers]]
    assert np.array(load.grasps) == pytest.approx(np.array(expected))


def test_a_point_on_the_inner_face_of_a_handle_is_held_from_there():
    mesh = trimesh.util.concatenate(
        [trimesh.creation.box((0.3, 0.02, 0.2)).apply_translation((0, y, 0)) for y in (-0.2, 0.2)]
    )
    load = mesh_load(mesh, grasps=[[0, 0.19, 0], [0, -0.19, 0]])
    assert [grasp.normal for grasp in load.grasps] == [(0, -1, 0), (0, 1, 0)]


def test_a_point_shut_inside_a_mesh_is_refused():
    mesh = trimesh.creation.box((0.5, 0.6, 0.4)) + trimesh.creation.box((0.2, 0.2, 0.1))
    with pytest.raises(InputError, match=r"right hand has no room at \[0.0, -0.1, 0.0\]; give"):
        mesh_load(mesh, grasps=[[0, 0.3, 0], [0, -0.1, 0]])


@pytest.mark.parametrize("grasps", [None, [[0, 0.4, 0], [0, 0, 0]]])
@pytest.mark.parametrize("direction", [(0, 1, 0), (0.3, 0.7, 0.1)])
def test_a_mesh_with_no_area_is_refused(grasps, direction):
    line = np.outer([0, 0.4, 0.13], direction).astype(np.float32)
    with pytest.raises(InputError, match="no area"):
        Load.from_mesh(line, np.array([[0, 1, 2]]), 5, grasps=grasps)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Load.box((300, 500, 300), 8), "metres"),
        (lambda: Load.box((0.3, 0.5), 8), "depth, width and height"),
        (lambda: Load.box((0.3, 0.5, 0.3), -1), "mass is -1"),
        (
            lambda: Load.box((0.3, 0.5, 0.3), 8, grasps=[[0, 1, 0], [0, -1, 0]]),
            "from the load's surface",
        ),
        (lambda: Load.box((0.3, 0.5, 0.3), 8, grasps=[[0, -0.25, 0], [0, 0.25, 0]]), "left one"),
        (lambda: mesh_load(trimesh.creation.box((300, 400, 200))), "check its units"),
    ],
)
def test_a_bad_load_is_refused_with_the_fix(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_grasps_beyond_the_arms_reach_are_refused():
    load = Load.box((2.0, 0.4, 0.2), 8, grasps=[[0.5, 0.2, 0], [0.5, -0.2, 0]])
    with pytest.raises(InputError, match="cannot hold this load"):
        grip_of(Mannequin(), load)


def test_a_free_load_has_six_coordinates_and_a_level_one_four():
    for level, count in ((False, 6), (True, 4)):
        grip = grip_of(Mannequin(), Load.box((0.3, 0.4, 0.05), 2, level=level))
        assert (grip.high > grip.low).sum() == count


def test_a_hold_fails_out_of_reach_and_inside_the_body():
    grip = grip_of(Mannequin(), Load.box((0.3, 0.5, 0.3), 8))
    holds = grip.neutral + np.outer([0.0, 0.4, -0.2], np.eye(6)[0])
    assert holdable(grip, holds).tolist() == [True, False, False]


def test_the_boxes_that_plan_for_a_concave_mesh_cover_it_and_leave_its_hollow_open():
    parts = [((0.3, 0.5, 0.04), (0, 0, 0)), ((0.04, 0.5, 0.4), (0.13, 0, 0.22))]
    mesh = trimesh.util.concatenate(
        [trimesh.creation.box(s).apply_translation(t) for s, t in parts]
    )
    load = mesh_load(mesh)
    boxes = grip_of(Mannequin(), load).boxes[1:]

    def covered(points):
        offsets = np.abs(points[:, None] - grasp_centre(load) - boxes[:, :3])
        return (offsets <= boxes[:, 3:] + 1e-9).all(axis=2).any(axis=1)

    assert covered(trimesh.sample.sample_surface(mesh, 2000, seed=1)[0]).all()
    assert not covered(np.array([[-0.05, 0, 0.3]])).any()
