import itertools

import numpy as np
import pytest

from mannequin.capture import read_capture, retarget
from tests.mannequin.capture.strides import PERSON, RATE, walk
from tests.mannequin.capture.writers import MOTIONBUILDER, NAMES, Y_UP, acclaim, bvh, naming
from worlds.errors import InputError

WALK = walk(cycles=1)  # A whole cycle, so that the trunk's twist has zero mean.
BVH = bvh(WALK)
ASF, AMC = acclaim(WALK)
ORDERS = ["".join(order) for order in itertools.permutations("XYZ")]
SHORT = ("L", "R")
NAMINGS = {
    "mixamo": naming(*MOTIONBUILDER, prefix="mixamorig:"),
    "humanik": naming(*MOTIONBUILDER, prefix="Character1_"),
    "cmu": naming(
        "root,lowerback,upperback,thorax,lowerneck,head",
        "{}clavicle,{}humerus,{}radius,{}wrist,{}femur,{}tibia,{}foot",
        "lr",
    ),
    "biped": naming(
        "Pelvis,Spine,Spine1,Spine2,Neck,Head",
        "{} Clavicle,{} UpperArm,{} Forearm,{} Hand,{} Thigh,{} Calf,{} Foot",
        SHORT,
        "Bip01 ",
    ),
    "poser": naming(
        "hip,abdomen,abdomen2,chest,neck,head",
        "{}Collar,{}Shldr,{}ForeArm,{}Hand,{}Thigh,{}Shin,{}Foot",
        "lr",
    ),
    "genesis": naming(
        "hip,abdomenLower,abdomenUpper,chestLower,neckLower,head",
        "{}Collar,{}ShldrBend,{}ForearmBend,{}Hand,{}ThighBend,{}Shin,{}Foot",
        "lr",
    ),
    "rigify": naming(
        "spine,spine.001,spine.002,spine.003,spine.004,spine.006",
        "shoulder.{},upper_arm.{},forearm.{},hand.{},thigh.{},shin.{},foot.{}",
        SHORT,
        "DEF-",
    ),
    "unreal": naming(
        "pelvis,spine_01,spine_02,spine_03,neck_01,head",
        "clavicle_{},upperarm_{},lowerarm_{},hand_{},thigh_{},calf_{},foot_{}",
        "lr",
    ),
    "smpl": naming(
        "Pelvis,Spine1,Spine2,Spine3,Neck,Head",
        "{}_Collar,{}_Shoulder,{}_Elbow,{}_Wrist,{}_Hip,{}_Knee,{}_Ankle",
        SHORT,
        "m_avg_",
    ),
    "xsens": naming(
        "Hips,Chest,Chest2,Chest3,Neck,Head",
        "{}Collar,{}Shoulder,{}Elbow,{}Wrist,{}Hip,{}Knee,{}Ankle",
    ),
    "unity": naming(
        "Hips,Spine,Chest,UpperChest,Neck,Head",
        "{}Shoulder,{}UpperArm,{}LowerArm,{}Hand,{}UpperLeg,{}LowerLeg,{}Foot",
    ),
    "biovision": naming(
        "Hips,Chest,Chest2,Chest3,Neck,Head",
        "{}Collar,{}UpArm,{}LowArm,{}Hand,{}UpLeg,{}LowLeg,{}Foot",
    ),
}
FRENCH = [name.replace("LeftUpLeg", "cuisse gauche").replace("Head", "tête") for name in NAMES]


@pytest.fixture
def save(tmp_path):
    def write(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


def assert_is_the_walk(path, **options):
    capture = read_capture(path, **options)
    found = PERSON.capsules(retarget(capture, PERSON))
    # The limbs only: the spine bends a little differently to reach the same shoulders.
    np.testing.assert_allclose(found[:, 6:], PERSON.capsules(WALK)[:, 6:], atol=0.003)
    return capture


@pytest.mark.parametrize("orders", [[order] for order in ORDERS] + [ORDERS], ids="-".join)
def test_any_channel_order_gives_the_same_walk(save, orders):
    assert assert_is_the_walk(save("a.bvh", bvh(WALK, orders))).rate == pytest.approx(RATE)


@pytest.mark.parametrize(
    "options",
    [
        {"unit": 1.0},
        {"unit": 0.0254},
        {"unit": 0.001},
        {"rest": "A"},
        {"rest": "bones"},
        {"slides": "replace"},
        {"slides": "add"},
        {"axes": np.eye(3)},
        {"axes": np.array([[0, 0, 1], [1, 0, 0], [0, 1, 0]])},
        {"axes": Y_UP * [[-1], [1], [-1]]},
        {"axes": Y_UP * [[1], [-1], [-1]]},
        {"axes": np.array([[0.6, 0.8, 0], [-0.8, 0.6, 0], [0, 0, 1]])},
    ],
)
def test_units_axes_rest_poses_and_position_channels_do_not_matter(save, options):
    assert_is_the_walk(save("a.bvh", bvh(WALK, **options)))


@pytest.mark.parametrize("names", NAMINGS.values(), ids=NAMINGS)
def test_common_namings_are_recognised(save, names):
    assert_is_the_walk(save("a.bvh", bvh(WALK, names=names)))


def test_a_t_pose_in_the_first_frame_is_dropped(save):
    head, motion = BVH.replace(f"Frames: {len(WALK)}", f"Frames: {len(WALK) + 1}").split("Time: ")
    assert_is_the_walk(
        save("a.bvh", head + "Time: " + motion.replace("\n", "\n" + "0 " * 63 + "\n", 1))
    )


@pytest.mark.parametrize(
    "options", [(), ("ZXY", "xyz"), ("XYZ", "zyx"), ("YZX", "yxz", "rad", 0.001)], ids=str
)
def test_acclaim_files_give_the_same_walk_at_120_hz(save, options):
    asf, amc = acclaim(WALK, *options)
    save("a.asf", asf)
    assert assert_is_the_walk(save("a.amc", amc)).rate == 120


def test_the_motion_may_state_its_own_unit_of_angle(save):
    save("a.asf", ASF)
    assert_is_the_walk(save("a.amc", ":RADIANS\n" + _in_radians(AMC)))


def _in_radians(amc):
    lines = [line.split() for line in amc.splitlines()[2:]]
    turned = [w[:-3] + [str(np.radians(float(x))) for x in w[-3:]] if w[1:] else w for w in lines]
    return "\n".join(map(" ".join, turned))


def test_frame_rate_replaces_the_files_own(save):
    save("a.asf", ASF)
    assert read_capture(save("a.amc", AMC), frame_rate=60).rate == 60
    assert read_capture(save("a.bvh", BVH.replace("0.016666667", "0")), frame_rate=50).rate == 50
    with pytest.raises(InputError, match="frame_rate is 0; give 10 to 2000"):
        read_capture(save("a.bvh", BVH), frame_rate=0)


@pytest.mark.parametrize("name", ["07_02.asf", "07.ASF"])
def test_the_skeleton_is_found_by_stem_or_subject(save, name):
    save("08.asf", "another skeleton")
    save(name, ASF)
    assert_is_the_walk(save("07_02.AMC", AMC))


def test_the_skeleton_is_the_only_one_in_the_folder_or_must_be_given(save):
    path, skeleton = save("07_02.amc", AMC), save("anne.asf", ASF)
    assert_is_the_walk(path)
    save("bob.asf", "another skeleton")
    with pytest.raises(InputError, match=r"07_02.amc: has no skeleton.* 07_02.asf or 07.asf"):
        read_capture(path)
    assert_is_the_walk(path, skeleton=skeleton)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_files_read_the_same_however_an_editor_saved_them(save, encoding):
    def edited(name, text):
        text = "# café\n\n" + text.replace(" ", "\t ").replace("\n", " # noted\n\n")
        return save(name, text.replace("\n", "\r\n").rstrip(), encoding)

    edited("A.ASF", ASF)
    assert_is_the_walk(edited("a.amc", AMC))
    assert_is_the_walk(edited("a.BVH", BVH.replace("\n{", "{")))


def test_an_unknown_skeleton_lists_the_missing_roles_and_the_files_joints(save):
    with pytest.raises(InputError) as error:
        read_capture(save("a.bvh", bvh(WALK, names=[f"os{i}" for i in range(19)] + ["RightFoot"])))
    for part in ("a.bvh", "head, left_thigh,", 'head = "joint name"', "TOML", "'os0', 'os1'"):
        assert part in str(error.value)
    assert "right_foot" not in str(error.value)
    with pytest.raises(InputError, match="recognised as head, left_thigh;"):
        read_capture(save("a.bvh", bvh(WALK, names=FRENCH)))


def test_a_map_names_only_the_joints_that_are_not_recognised(save):
    joint_map = save(
        "map.toml", 'left_thigh = "cuisse gauche"\r\nhead = "Te\u0302te"\r\n', "utf-16"
    )
    assert_is_the_walk(save("a.bvh", bvh(WALK, names=FRENCH)), joint_map=joint_map)


SWAPPED = "\n".join(
    f'{side}_{role} = "{other}{name}"'
    for side, other in (("left", "Right"), ("right", "Left"))
    for role, name in (("thigh", "UpLeg"), ("shank", "Leg"), ("foot", "Foot"))
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nhead = Head", r"map.toml: is not valid TOML: .*line 2"),
        ('left_femur = "Hips"', r"map.toml: 'left_femur' is not a role; use pelvis, head"),
        ("head = 3", r"map.toml: head is not a joint's name"),
        ('head = "Haed"', r"a.bvh: has no joint 'Haed'.*did you mean 'Head'"),
        ('left_shank = "RightLeg"', r"left_shank \('RightLeg'\) does not hang from left_thigh"),
        (SWAPPED, "left and right are swapped"),
    ],
)
def test_a_wrong_map_says_what_to_write(save, text, message):
    with pytest.raises(InputError, match=message):
        read_capture(save("a.bvh", BVH), joint_map=save("map.toml", text))
