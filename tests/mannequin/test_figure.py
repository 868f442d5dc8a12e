import subprocess
import sys

import numpy as np
import pytest

from mannequin.body import BODY_MASS_INDEX_RANGE, STATURE_RANGE, Mannequin
from mannequin.figure import figure_of
from mannequin.skeleton import BODY_NAMES, DOF_NAMES, FOOT, HAND, PARENT

CORNERS = [(stature, index) for stature in STATURE_RANGE for index in BODY_MASS_INDEX_RANGE]
RANDOM = np.random.default_rng(0).uniform(CORNERS[0], CORNERS[-1], (100, 2))
EVERYONE = [Mannequin(stature, index * stature**2) for stature, index in [*CORNERS, *RANDOM]]
TYPICAL = [Mannequin(1.55, 48), Mannequin(), Mannequin(1.8, 125)]


def placed(person, **degrees):
    """The figure, and its vertices in a pose on the ground."""
    q = np.zeros(len(DOF_NAMES))
    q[2] = person.hip_height
    for name, angle in degrees.items():
        q[DOF_NAMES.index(name)] = np.radians(angle)
    figure = figure_of(person)
    T = person.body_poses(q)[figure.body]
    return figure, np.einsum("vij,vj->vi", T[:, :3, :3], figure.vertices) + T[:, :3, 3]


def winding_numbers(triangles, points):
    """1 inside a closed mesh that faces outward, and 0 outside (van Oosterom and Strackee)."""
    corners = triangles - points[:, None, None]
    a, b, c = np.moveaxis(corners / np.linalg.norm(corners, axis=-1, keepdims=True), 2, 0)
    angles = np.arctan2((a * np.cross(b, c)).sum(-1), 1 + (a * b + b * c + c * a).sum(-1))
    return angles.sum(axis=1) / (2 * np.pi)


def test_every_vertex_of_every_person_is_inside_its_own_capsule():
    for person in EVERYONE:
        figure = figure_of(person)
        a, b, radius = np.split(person.sizes.capsules[figure.body], [3, 6], axis=1)
        along = ((figure.vertices - a) * (b - a)).sum(axis=1) / ((b - a) ** 2).sum(axis=1)
        nearest = a + along.clip(0, 1)[:, None] * (b - a)
        assert (np.linalg.norm(figure.vertices - nearest, axis=1) < radius[:, 0]).all(), person


def test_every_person_has_unit_normals_on_the_side_that_the_faces_show():
    for person in EVERYONE:
        figure = figure_of(person)
        assert np.abs(np.linalg.norm(figure.normals, axis=1) - 1).max() < 1e-9, person
        a, b, c = figure.vertices[figure.faces].swapaxes(0, 1)
        areas = np.cross(b - a, c - a)
        facing = (areas * figure.normals[figure.faces].sum(axis=1)).sum(axis=1) > 0
        assert np.average(facing, weights=np.linalg.norm(areas, axis=1)) > 0.995, person


def test_a_face_has_one_body_and_one_colour():
    figure = figure_of(Mannequin())
    assert 5000 <= len(figure.faces) <= 9000
    assert set(figure.body) == set(range(len(BODY_NAMES)))
    assert not np.ptp(figure.body[figure.faces], axis=1).any()
    assert not np.ptp(figure.colors[figure.faces], axis=1).any()
    assert len(np.unique(figure.colors, axis=0)) <= 8


def test_every_person_is_as_tall_as_their_stature_with_soles_on_the_floor():
    for person in EVERYONE:
        figure, vertices = placed(person)
        assert vertices[:, 2].max() == pytest.approx(person.stature, rel=0.01)
        for foot in FOOT:
            sole = vertices[(figure.body == foot) & (vertices[:, 2] < 0.003)]
            assert np.ptp(sole[:, 0]) > 0.08 * person.stature  # both the heel and the ball


def test_the_palms_come_within_3_mm_of_what_the_capsules_touch():
    for person in EVERYONE:
        figure = figure_of(person)
        for hand, inward in zip(HAND, (-1, 1), strict=True):
            reach = (inward * figure.vertices[figure.body == hand, 1]).max()
            assert reach > person.sizes.capsules[hand, 6] - 0.003


@pytest.mark.parametrize("person", TYPICAL)
def test_no_gap_opens_along_the_bones_in_a_deep_crouch(person):
    bends = {"lumbar_flexion": 40, "thorax_flexion": 25, "chest_flexion": 15, "neck_flexion": -25}
    bends |= {"left_hip_flexion": 110, "left_knee_flexion": 130, "left_ankle_dorsiflexion": 40}
    bends |= {"left_shoulder_flexion": 90, "left_elbow_flexion": 140, "left_wrist_flexion": 30}
    figure, vertices = placed(person, **bends)
    q = np.array([np.radians(bends.get(name, 0)) for name in DOF_NAMES])
    joints = person.body_poses(q)[:, :3, 3] + (0, 0, person.hip_height)
    bones = [b for b, name in enumerate(BODY_NAMES) if b and "right" not in name]
    shares = np.linspace(0.05, 0.99, 12)
    for bone in bones:
        points = joints[PARENT[bone]] + np.outer(shares, joints[bone] - joints[PARENT[bone]])
        assert winding_numbers(vertices[figure.faces], points).min() > 0.9, BODY_NAMES[bone]


def test_another_shirt_changes_only_the_shirt():
    first, second = figure_of(Mannequin()), figure_of(Mannequin(), shirt=1)
    changed = (first.colors != second.colors).any(axis=1)
    assert (first.vertices == second.vertices).all()
    assert len(np.unique(first.colors[changed], axis=0)) == 1
    assert BODY_NAMES.index("chest") in first.body[changed]


def test_a_figure_needs_only_numpy():
    script = (
        "import sys; from mannequin import Mannequin; from mannequin.figure import figure_of;"
        "figure_of(Mannequin()); print({'scipy', 'trimesh', 'pybullet', 'numba'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
