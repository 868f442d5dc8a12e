import math
import random
from pathlib import Path

import numpy as np
import pybullet
import pybullet_data
import pytest
import trimesh
from pytest import approx

from tests.worlds.io import samples
from tests.worlds.io.samples import save, volume
from tests.worlds.io.urdf_samples import ARM, CUBE, joint, link, mesh, robot
from worlds.errors import InputError
from worlds.io import read_world
from worlds.io.urdf_paths import SEARCH_PATHS


@pytest.fixture
def read(tmp_path, monkeypatch):
    for variable in SEARCH_PATHS:
        monkeypatch.delenv(variable, raising=False)
    return lambda text, **options: read_world(save(tmp_path, "r.urdf", text), **options)


def middles(world):
    return np.array([part.vertices.mean(axis=0) for part in world.parts()])


def test_joints_rest_at_zero_within_their_limits_or_go_where_they_are_told(read):
    assert middles(read(ARM))[1:] == approx(np.array([[2, 0, 3], [0, 0.5, 0], [0, 0, 0]]))
    posed = read(ARM, joints={"elbow": 90, "rail": 2})
    assert posed.part_names == ("base", "arm", "slide", "twin")
    assert middles(posed)[1:] == approx(np.array([[0, 2, 3], [0, 2, 0], [-3, 0, 0]]))


@pytest.mark.parametrize("radius", [0.01, 0.3, 1.0])
@pytest.mark.parametrize(("shape", "half"), [("sphere", 0), ("capsule", 0.4), ("cylinder", 0.4)])
def test_a_round_shape_is_enclosed_within_a_millimetre_or_so(read, shape, half, radius):
    world = read(robot(link("a", f'<{shape} radius="{radius}" length="0.8"/>')))
    solid = trimesh.Trimesh(world.vertices, world.faces)
    normals, flat = solid.face_normals, np.linalg.norm(solid.face_normals[:, :2], axis=1)
    support = half * np.abs(normals[:, 2]) + radius * (flat if shape == "cylinder" else 1)
    assert solid.is_volume
    assert ((normals * solid.triangles[:, 0]).sum(axis=1) >= support - 1e-9).all()
    beyond = world.vertices - np.clip(world.vertices, (0, 0, -half), (0, 0, half))
    assert np.linalg.norm(beyond, axis=1).max() < radius + 0.0011


def test_collision_shapes_count_and_visual_ones_stand_in_and_give_the_colour(read):
    visual = '<visual><geometry><box size="9 9 9"/></geometry><material name="red"/></visual>'
    world = read(
        robot(
            link("a").replace("</link>", f"{visual}</link>"),
            link("b", '<box size="1 2 3"/>', "visual"),
            '<link name="tool"/><material name="red"><color rgba="1 0 0.2 1"/></material>',
            '<gazebo><sensor:camera name="${eye}"/></gazebo><!-- <xacro:if value="${x}"/> -->',
            joint("j", "a", "b") + joint("k", "b", "tool"),
        )
    )
    assert (world.part_names, volume(world)) == (("a", "b"), approx(7))
    assert world.part_colors[0] == approx([1, 0, 0.2])


@pytest.mark.parametrize(
    ("home", "name"),
    [
        ("src/arm/meshes", "package://arm/meshes/a b.obj"),
        ("src/parts/meshes", "package://parts/meshes/a%20b.obj"),
        ("src/arm/meshes", "package://its_old_name/meshes/a b.obj"),
        ("src/parts/meshes", "model://parts/meshes/A B.OBJ"),
        ("src/vendor/hand/meshes", "package://hand/meshes/a b.obj"),
        ("opt/share/far/meshes", "package://far/meshes/a b.obj"),
        ("src/arm/meshes", "..\\meshes\\a b.obj"),
        ("src/arm/meshes", "meshes/a b.obj"),
        ("elsewhere", "file://{}/elsewhere/a b.obj"),
    ],
)
def test_a_mesh_is_found_however_its_package_lies(tmp_path, monkeypatch, home, name):
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path / "opt"))
    for folder in (home, "src/arm/urdf"):
        (tmp_path / folder).mkdir(parents=True)
    save(tmp_path / home, "a b.obj", samples.obj())
    text = mesh(name.format(tmp_path), 'scale="-2 1 1"')
    world = read_world(save(tmp_path / "src/arm/urdf", "r.URDF", text))
    assert (world.bounds.tolist(), volume(world)) == ([[-2, 0, 0], [0, 2, 3]], approx(12))


def test_a_packages_mesh_does_not_stand_in_for_anothers(read, tmp_path):
    save(tmp_path, "package.xml", "<package><name>arm</name></package>")
    save(tmp_path, "a.obj", samples.obj())
    assert volume(read(mesh("package://arm/a.obj"))) == approx(6)
    with pytest.raises(InputError, match=r"link 'base': mesh .* put the package 'hand' beside"):
        read(mesh("package://hand/a.obj"))


PAIR = link("a") + link("b")
REFUSALS = {
    "link 'base': mesh 'lost.stl' is not found": mesh("lost.stl"),
    "is a URL": mesh("https://example.invalid/a.stl"),
    "is itself URDF": mesh("r.urdf"),
    "has xacro macros": robot('<xacro:include filename="a.xacro"/>'),
    "expand them with": robot(link("a", '<sphere radius="${r}"/>')),
    "two roots, 'a' and 'b'": robot(PAIR),
    "loop of joints": robot(PAIR, joint("j", "a", "b"), joint("k", "b", "a")),
    "'b' has two parents": robot(PAIR, joint("j", "a", "b"), joint("k", "a", "b")),
    "the child 'c', which is not a link": robot(PAIR, joint("j", "a", "c")),
    "its type is 'hinge'": robot(PAIR, joint("j", "a", "b", "hinge")),
    "mimics 'j'": robot(PAIR, joint("j", "a", "b", "revolute", '<mimic joint="j"/>')),
    "two links are named 'a'": robot(link("a"), link("a")),
    "has a <plane>": robot(link("a", "<plane/>")),
    "has no geometry": robot(link("a", "")),
    "<box size> is missing": robot(link("a", "<box/>")),
    "<box size> is '1 nan 1'": robot(link("a", '<box size="1 nan 1"/>')),
    "decimal point": robot(link("a", '<sphere radius="0,5"/>')),
    "XML entities": '<!DOCTYPE r [<!ENTITY a "b">]><robot/>',
    "not a URDF file": "<sdf/>",
    "xacro macros; expand": robot('<x:walls xmlns:x="http://www.ros.org/wiki/xacro"/>', link("a")),
    "macros; expand them": robot('<walls xmlns="http://ros.org/wiki/xacro"/>', link("a")),
    "an <include>, which is not followed": robot(link("a"), '<include filename="b.urdf"/>'),
    "an <Include> in link 'a'": robot(link("a", more='<Include filename="b.urdf"/>')),
    "<Collision> in link 'a'.*mean <collision>": robot(link("a", tag="Collision")),
    "<Link>.*mean <link>": robot(link("a"), link("b").replace("link", "Link")),
    "<jiont>.*mean <joint>": robot(link("a"), '<jiont name="j"/>'),
    "<group>.*a <robot> takes <link>": robot(link("a"), f"<group>{link('b')}</group>"),
    "<solid> in link 'a'": robot(link("a", tag="solid")),
    "<link> in link 'a'": robot(link("a").replace("</link>", f"{link('b')}</link>")),
    "<origin> in link 'a'": robot(link("a").replace("</link>", '<origin xyz="1 0 0"/></link>')),
    "<box> in link 'a'": robot(link("a", more=CUBE)),
    "<orgin>.*mean <origin>": robot(link("a", more='<orgin xyz="1 0 0"/>')),
    "<offset> in link 'a'": robot(link("a", more='<offset xyz="1 0 0"/>')),
    "<pose> in joint 'j'": robot(PAIR, joint("j", "a", "b", more="<pose>1 0 0 0 0 0</pose>")),
    "<Axis>.*mean <axis>": robot(PAIR, joint("j", "a", "b", more="<Axis/>")),
    "two <origin> in link": robot(link("a", more='<origin rpy="0 0 1"/><origin xyz="1 0 0"/>')),
    "<origin ryp>.*mean rpy": robot(link("a", more='<origin ryp="0 0 1"/>')),
    "<origin pos>.*takes xyz and rpy": robot(link("a", more='<origin pos="0 0 1"/>')),
    "<origin> with content": robot(link("a", more="<origin>1 0 0</origin>")),
    "<mesh scael>.*mean scale": mesh("a.stl", 'scael="2 2 2"'),
    "<origin> inside a <box>": robot(link("a", '<box size="1 1 1"><origin xyz="1 0 0"/></box>')),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_bad_robot_is_refused_by_name(read, message):
    with pytest.raises(InputError, match=rf"r\.urdf: .*{message}"):
        read(REFUSALS[message])


def test_what_simulators_add_changes_nothing(read):
    capsule = '<geometry><capsule radius="2" length="2"/></geometry>'
    in_link = (
        '<contact><lateral_friction value="1"/></contact><inertia ixx="1"/>'
        f'<self_collision_checking><origin xyz="1 0 0"/>{capsule}</self_collision_checking>'
    )
    in_joint = '<dynamics damping="1"/><calibration rising="0"/><safety_controller k_velocity="1"/>'
    text = robot(
        link("a", more='<contact_coefficients mu="1"/>').replace("</link>", f"{in_link}</link>"),
        '<link name="b"/>',
        joint("j", "a", "b", more=f'{in_joint}<limit effort="1" velocity="1"/>'),
        '<transmission><joint name="j"/></transmission><gazebo><include/><link/></gazebo>',
        '<ros2_control><joint name="j"/></ros2_control><mujoco><compiler/></mujoco>',
        '<sensor name="eye"><parent link="a"/><origin xyz="0 0 1"/></sensor><author>A</author>',
    ).replace("<robot", '<robot xmlns:xacro="http://www.ros.org/wiki/xacro"')
    assert read(text).bounds == approx(np.array([[-0.5] * 3, [0.5] * 3]))


@pytest.mark.parametrize("later", ["", "<gazebo></gazebo>"])
def test_a_tag_that_only_begins_like_a_simulators_hides_no_link(read, later):
    plugin = '<gazebo:plugin xmlns:gazebo="gazebo"></gazebo:plugin>'
    assert len(read(robot(plugin, link("a"), later)).faces) == 12


@pytest.mark.parametrize(
    ("joints", "message"),
    [({"elbo": 1}, "'elbo'.*use 'elbow'"), ({"rail": 3}, "'rail'.*give 0.5 to 2 metres")],
)
def test_a_bad_position_is_refused(read, joints, message):
    with pytest.raises(InputError, match=message):
        read(ARM, joints=joints)


def test_a_file_or_its_mesh_cut_anywhere_is_refused(read, tmp_path):
    for size in range(0, len(ARM) - 1, 3):
        with pytest.raises(InputError, match=r"r\.urdf"):
            read(ARM[:size])
    save(tmp_path, "a.stl", samples.binary_stl()[:-1])
    with pytest.raises(InputError, match=r"link 'base': .*a\.stl: is truncated"):
        read(mesh("a.stl"))


@pytest.mark.parametrize(
    "name", ["kuka_iiwa/model", "franka_panda/panda", "table/table", "r2d2", "laikago/laikago"]
)
def test_links_lie_where_pybullet_has_their_shapes(name):
    path, generator = Path(pybullet_data.getDataPath(), f"{name}.urdf"), random.Random(0)
    client = {"physicsClientId": pybullet.connect(pybullet.DIRECT)}
    try:
        body = pybullet.loadURDF(str(path), **client)
        links, joints = {pybullet.getBodyInfo(body, **client)[0].decode(): -1}, {}
        for index in range(pybullet.getNumJoints(body, **client)):
            info = pybullet.getJointInfo(body, index, **client)
            links[info[12].decode()] = index
            if info[2] != pybullet.JOINT_FIXED:
                value = generator.uniform(*sorted(info[8:10]))
                pybullet.resetJointState(body, index, value, **client)
                turns = info[2] == pybullet.JOINT_REVOLUTE
                joints[info[1].decode()] = math.degrees(value) if turns else value
        # Seen from far away, the nearest point of a shape is its farthest in that direction.
        probe = pybullet.createCollisionShape(pybullet.GEOM_SPHERE, radius=0.01, **client)
        for part in read_world(path, joints=joints).parts():
            for way in (*np.eye(3), *-np.eye(3)):
                far = part.vertices.mean(axis=0) + 100 * way
                points = pybullet.getClosestPoints(
                    body, -1, 200, links[part.name], collisionShapeB=probe,
                    collisionShapePositionB=far, **client,
                )  # fmt: skip
                reach = max(np.dot(point[5], way) for point in points)
                assert (part.vertices @ way).max() == approx(reach, abs=0.004), part.name
    finally:
        pybullet.disconnect(**client)
