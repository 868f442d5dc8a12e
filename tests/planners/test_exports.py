"""What exporting does in every format. Each format is read back in tests/mannequin/io."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageSequence

from planners.exports import FORMATS, export
from tests.mannequin.io.carries import carry, pair, unloaded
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
