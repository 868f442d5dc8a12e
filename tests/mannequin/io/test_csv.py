"""The table, read back by the csv module."""

import csv
import re

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from planners.exports import export
from tests.mannequin.io.carries import carry, distance, distant, pair, unloaded

LIMBS = (("clavicle", "shoulder", "elbow", "wrist"), ("hip", "knee", "ankle"))
JOINTS = ["root", "lumbar", "thorax", "chest", "neck", "head"]
JOINTS += [f"{side}_{name}" for limb in LIMBS for side in ("left", "right") for name in limb]


def long_pair():
    motion = pair().motion
    return unloaded(*(np.tile(a, (9, 1, 1))[:2100] for a in (motion.q, motion.foot_contact)))


def rows_of(result, folder):
    assert export(result, folder / "a.csv").origin == (0, 0, 0)
    with (folder / "a.csv").open(newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("result", [carry, distant, long_pair])
def test_a_row_holds_a_frame_of_a_person_in_the_worlds_coordinates(tmp_path, result):
    result = result()
    motion, (header, *rows) = result.motion, rows_of(result, tmp_path)
    table = np.array(rows, dtype=float).reshape(*motion.q.shape[:2], len(header))

    def columns(names):
        return table[..., [header.index(name) for name in names]]

    assert np.abs(columns(["time_s"]) - motion.time[:, None, None]).max() < 1e-6
    assert (columns(["person"])[..., 0] == np.arange(motion.q.shape[1]) + 1).all()
    angles = np.radians(columns(f"{name}_deg" for name in motion.dof_names[3:]))
    assert np.abs(angles - motion.q[..., 3:]).max() < 1e-6
    joints = np.stack([columns(f"{name}_{axis}_m" for axis in "xyz") for name in JOINTS], axis=2)
    assert distance(joints, result.task.mannequin.body_poses(motion.q)[..., :3, 3]) < 1e-6
    assert np.array_equal(columns(["left_foot_contact", "right_foot_contact"]), motion.foot_contact)
    if motion.T_world_load is None:
        assert not [name for name in header if "load" in name]
    else:
        positions = columns(f"load_{axis}_m" for axis in "xyz")[:, 0]
        turns = Rotation.from_quat(columns(f"load_q{part}" for part in "xyzw")[:, 0])
        assert distance(positions, motion.T_world_load[:, :3, 3]) < 1e-6
        assert np.abs(turns.as_matrix() - motion.T_world_load[:, :3, :3]).max() < 1e-6


def test_a_spreadsheet_meets_only_plain_headings_and_plain_numbers(tmp_path):
    header, *rows = rows_of(carry(), tmp_path)
    assert len(set(header)) == len(header) and all(map(str.isidentifier, header))
    assert all(re.fullmatch(r"(?!-0\.0*$)-?\d+(\.\d+)?", cell) for row in rows for cell in row)
