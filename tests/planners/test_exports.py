"""What exporting does in every format. Each format is read back in tests/mannequin/io."""

import io
import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageSequence

from planners.exports import FORMATS, export
from tests.mannequin.io.carries import carry, pair, unloaded
from tests.worlds.io import samples
from worlds import InputError


def test_a_gif_plays_at_true_speed_and_reports_progress(tmp_path):
    messages = []
    export(unloaded(pair().motion.q[60:67]), tmp_path / "a.gif", progress=messages.append)
    with Image.open(tmp_path / "a.gif") as gif:
        delays = [picture.info["duration"] for picture in ImageSequence.Iterator(gif)]
    assert len(delays) > 1 and sum(delays[:-1]) == pytest.approx(200, abs=10) and messages


@pytest.mark.parametrize("kind", ["bvh", "glb", "urdf", "csv"])
def test_the_same_result_gives_the_same_bytes_with_the_extension_in_either_case(tmp_path, kind):
    (first,) = export(carry(), tmp_path / f"a.{kind}", scene=True).paths
    (second,) = export(carry(), str(tmp_path / "new" / f"b.{kind.upper()}"), scene=True).paths
    assert first.read_bytes() == second.read_bytes()


@pytest.mark.parametrize("kind", FORMATS)
def test_a_motion_with_a_gap_is_refused_and_the_old_file_kept(tmp_path, kind):
    q = carry().motion.q.copy()
    q[7, 0, 9] = np.nan
    path = tmp_path / f"a.{kind}"
    path.write_text("old")
    with pytest.raises(InputError, match=r"frame 7.*not finite"):
        export(replace(carry(), motion=replace(carry().motion, q=q)), path)
    assert path.read_text() == "old"


def test_bad_requests_say_what_is_wrong(tmp_path):
    with pytest.raises(InputError, match=r"a\.fbx.*\.bvh, \.glb, \.urdf, \.csv, \.gif"):
        export(carry(), tmp_path / "a.fbx")
    with pytest.raises(InputError, match="bvh_units is 'ell'"):
        export(carry(), tmp_path / "a.bvh", bvh_units="ell")
    with pytest.raises(InputError, match="not_found"):
        export(replace(carry(), status="not_found", motion=None), tmp_path / "a.bvh")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", FORMATS)
def test_an_earlier_export_or_an_empty_file_is_replaced(tmp_path, kind):
    path = tmp_path / f"a.{kind}"
    path.touch()
    export(unloaded(pair().motion.q[60:62]), path, bvh_units="cm")
    heavier = replace(carry().task, mannequin=replace(carry().task.mannequin, mass=99))
    before = path.read_bytes()
    export(replace(unloaded(pair().motion.q[70:72]), task=replace(heavier, load=None)), path)
    assert path.read_bytes() != before


def height_image():
    file = io.BytesIO()
    Image.linear_gradient("L").resize((480, 360)).save(file, "GIF", comment="heights")
    return file.getvalue()


USERS_FILES = {
    "bvh": b"HIERARCHY\nROOT Hips\n{\n}\nMOTION\nFrames: 1\nFrame Time: 0.033333333333\n",
    "glb": samples.glb(),
    "urdf": b'<robot name="mannequin"><link name="shop dummy"/></robot>',
    "csv": b"time_s,person,heart_rate\n0,1,72\n",
    "gif": height_image(),
}


@pytest.mark.parametrize("kind", FORMATS)
def test_a_users_own_file_is_replaced_only_by_force(tmp_path, kind):
    path, result = tmp_path / f"a.{kind}", unloaded(pair().motion.q[60:62])
    path.write_bytes(USERS_FILES[kind])
    with pytest.raises(InputError, match=rf"a\.{kind} exists.*force=True"):
        export(result, path)
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == USERS_FILES[kind]
    export(result, path, force=True)
    assert path.read_bytes() != USERS_FILES[kind]


def test_a_bvh_export_that_another_program_saved_again_is_the_users(tmp_path):
    (path,) = export(carry(), tmp_path / "a.bvh").paths
    path.write_text(re.sub(r"(Frame Time: 0\.\d{6})\d+", r"\1", path.read_text()))
    with pytest.raises(InputError, match="not an earlier export"):
        export(carry(), path)
