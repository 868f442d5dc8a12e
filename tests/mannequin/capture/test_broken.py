import contextlib
import re

import numpy as np
import pytest

import mannequin
from mannequin import CapturedGait
from mannequin.capture import amc, read_capture
from tests.fuzzing import mutants, rounds
from tests.mannequin.capture.strides import walk
from tests.mannequin.capture.writers import acclaim, bvh
from tests.rooms import block
from worlds import World
from worlds.errors import InputError

WALK = walk()[:6]
FLOOR = World.from_parts([block("floor", (-2, 6), (-2, 2), (-0.1, 0))])


def texts_of(q):
    return dict(zip(("bvh", "asf", "amc"), (bvh(q), *acclaim(q)), strict=True))


TEXTS = texts_of(WALK)


def walked(path):
    keys, gait = [(0, 0, 0, 0), (3, 2.5, 0, 0)], CapturedGait.from_files(path)
    return np.isfinite(mannequin.walk(FLOOR, keys, gait=gait).q).all()


def read(folder, kind, text):
    for suffix, content in (TEXTS | {kind: text}).items():
        (folder / f"a.{suffix}").write_text(content)
    return read_capture(folder / ("a.bvh" if kind == "bvh" else "a.amc"))


@pytest.mark.parametrize(
    ("kind", "pattern", "replacement", "message"),
    [
        ("bvh", "HIERARCHY", "<html>", "a BVH file starts with HIERARCHY"),
        ("bvh", r"OFFSET 0\.", "OFFSET 0,", "decimal point"),
        ("bvh", "Xposition", "Wposition", "'Wposition' stands where one of 6 channels"),
        ("bvh", "CHANNELS 6", "CHANNELS 7", "one of 7 channels"),
        ("bvh", "CHANNELS 6", "CHANNELS six", "give 0 to 9"),
        ("bvh", "JOINT Neck", "BONE Neck", "where JOINT, End Site or"),
        ("bvh", "}\nMOTION", "MOTION", "the joint of line 2 is still open; add the missing '}'"),
        ("bvh", "MOTION", "}\nMOTION", "remove the extra '}'"),
        ("bvh", "Frames: 6\n", "", "where 'Frames: <number>' should be"),
        ("bvh", "Frames: 6", "Frames: 0", "give the number of lines"),
        ("bvh", "Frames: 6", "Frames: 100001", "limit of 100,000 frames"),
        ("bvh", r"Time: \S+", "Time: 30", "Frame Time is 30; give 0.0005 to 0.1, in seconds"),
        ("bvh", r"(?m)^0\.000000 ", "", "has 62 values, but the joints have 63 channels"),
        ("bvh", r"(?m)^0\.000000 ", "NaN ", "'NaN' is not a finite number"),
        ("bvh", r"(?m)^0\.000000 ", "1e308 ", "not a finite number below"),
        ("bvh", r"(?m)^0\.000000 ", "-1.#IND ", "stands where a number should be"),
        ("bvh", r"(?m)^0\.000000 ", "0,5 ", "decimal point"),
        ("bvh", r" \S+ \S+\n\Z", "", "truncated: its last frame has 61 of 63 values"),
        ("bvh", r"\n.*\n\Z", "", "truncated: it ends after 5 of the 6 frames"),
        ("bvh", r"\Z", "0 " * 63, "goes on after the 6 frames"),
        ("bvh", r"(?s)\nJOINT Neck.*", "", "truncated: it ends before MOTION"),
        ("asf", ":version", "HIERARCHY", "an ASF file starts with"),
        ("asf", "angle deg", "angle grad", "give deg or rad"),
        ("asf", "axis XYZ", "axis XYY", "give one such as XYZ"),
        ("asf", "dof rx", "dof rw", "'rw' is not a channel"),
        ("asf", r"direction \S+", "direction", "'direction' has 2 values; give 3"),
        ("asf", r"    length \d+\.", "    length 1,", "decimal point"),
        ("asf", r"  begin\n +name Spine\n.*", "  begin\nname Spine", "has no 'direction'"),
        ("asf", "name Spine1", "name Spine", "a second bone is named"),
        ("asf", "  end\n  begin", "  begin", "comes with no 'end' before it"),
        ("asf", "Neck Head", "Neck Skull", "'skull' is not a bone"),
        ("asf", "Neck Head", "Neck Head Spine", "has a second parent"),
        ("asf", r"\n  end\n\Z", "", "truncated"),
        ("asf", r"(?s)\n:hierarchy.*", "", "no :hierarchy section"),
        ("amc", r"(?m)^1\n", "", "where the first frame's number should be"),
        ("amc", "Head", "Skull", "the skeleton has no bone 'Skull'"),
        ("amc", r"Head \S+", "Head", "head has 2 values, but 3 in the skeleton"),
        ("amc", r"Head \S+", "Head nan", "not a finite number"),
        ("amc", r"Head \S+", "Head 1,5", "decimal point"),
        ("amc", r"(?ms)^3$.*?^4$", "4", "frame 4 follows frame 2; restore the missing frames"),
        ("amc", r"(?m)^3\n", "", "frame 2 has 'root' twice"),
        ("amc", r"(?m)^3\n.*\n", "3\n", "frame 3 has no 'root'"),
        ("amc", r" \S+\n\Z", "", "truncated"),
        ("amc", r"(?s)\n1\n.*", "", "truncated: it ends before its first frame"),
    ],
)
def test_a_broken_file_names_its_line_and_the_fix(tmp_path, kind, pattern, replacement, message):
    line = TEXTS[kind].count("\n", 0, re.search(pattern, TEXTS[kind]).start()) + 1
    with pytest.raises(InputError, match=rf"a\.{kind}: line {line}: .*{re.escape(message)}"):
        read(tmp_path, kind, re.sub(pattern, replacement, TEXTS[kind], count=1))


@pytest.mark.parametrize(
    ("joints", "message"),
    [
        ("JOINT a { OFFSET 0 0 1\n" * 5000, "line 102: more than the limit of 100 nested"),
        ("JOINT a { OFFSET 0 0 1 }\n" * 5000, "line 1002: more than the limit of 1,000 joints"),
    ],
    ids=["deep", "wide"],
)
def test_a_huge_skeleton_is_refused_at_the_limit(tmp_path, joints, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, "bvh", "HIERARCHY\nROOT a { OFFSET 0 0 0\n" + joints)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "a.bvh").open("wb") as file:
        file.truncate(101_000_000)
    with pytest.raises(InputError, match="over the limit of 100 MB"):
        read_capture(tmp_path / "a.bvh")


@pytest.mark.parametrize(
    ("name", "message"),
    [("b.amc", "no such file"), ("a.asf", "give the .amc file"), ("a.fbx", ".bvh or .amc")],
)
def test_the_wrong_file_is_named(tmp_path, name, message):
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        read_capture(tmp_path / name)


def test_a_limb_of_no_length_is_refused(tmp_path):
    text = re.sub(r"(JOINT LeftLeg\n{\n +OFFSET).*", r"\1 0 0 0", TEXTS["bvh"])
    with pytest.raises(InputError, match="left_thigh and left_shank are at the same place"):
        read(tmp_path, "bvh", text)


def test_a_short_motion_of_a_huge_skeleton_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(amc, "MAX_VALUES", 100)
    with pytest.raises(InputError, match="limit of 100 frames × channels"):
        read(tmp_path, "amc", TEXTS["amc"])
    with pytest.raises(InputError, match="'rx' is listed twice"):
        read(tmp_path, "asf", TEXTS["asf"].replace("dof rx", "dof rx RX", 1))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", TEXTS)
def test_a_damaged_capture_is_refused_or_can_be_walked(tmp_path, kind):
    texts = texts_of(walk(cycles=2))
    path = tmp_path / ("a.bvh" if kind == "bvh" else "a.amc")
    for suffix, content in texts.items():
        (tmp_path / f"a.{suffix}").write_text(content)
    assert walked(path)
    for mutant in mutants(texts[kind].encode(), 0, rounds(15)):
        (tmp_path / f"a.{kind}").write_bytes(mutant)
        with contextlib.suppress(InputError):
            assert walked(path)
