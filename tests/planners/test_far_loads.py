"""A load's file may have its origin anywhere, which changes nothing about the carry."""

from dataclasses import replace

import numpy as np
import pytest

from mannequin import Load
from mannequin.view import render
from planners import export, save_result, verify
from tests.browser import document_in
from tests.rooms import BOX, crossing, hall, partition, solved

FAR = np.array([512_345.0, 5_123_456.0, 300.0])
GRASPS = np.array([grasp.point for grasp in BOX.grasps])


def carry(shift):
    load = Load.from_mesh(BOX.vertices + shift, BOX.faces, 8, grasps=GRASPS + shift)
    return solved(crossing(hall(*partition(0.9, at=1.5)), load, headings=(180, -90)), timeout=30)


@pytest.fixture(scope="module")
def near():
    return carry(np.zeros(3))


@pytest.fixture(scope="module")
def far(near):
    """The very same carry, told in the far frame."""
    T_near_far = np.eye(4)
    T_near_far[:3, 3] = -FAR
    load = Load.from_mesh(BOX.vertices + FAR, BOX.faces, 8, grasps=GRASPS + FAR)
    motion = replace(near.motion, T_world_load=near.motion.T_world_load @ T_near_far)
    return replace(near, task=replace(near.task, load=load), motion=motion, trace=None)


def test_it_is_planned_and_verified(far):
    assert carry(FAR).attempts == 1 and verify(far.task, far.motion).passed


def test_the_verifier_still_finds_it_in_a_wall(far):
    narrowed = replace(far.task, world=hall(*partition(0.45, at=1.5)))
    assert any("load" in fault.parts for fault in verify(narrowed, far.motion).faults)


def test_the_report_the_viewer_and_the_glb_show_it_in_the_same_place(near, far, tmp_path):
    shown = []
    for result in (near, far):
        save_result(result, tmp_path)
        document = document_in(tmp_path / "report.html")
        (picture,) = render(result.task.world, result.motion, result.task.load, [40], size=(80, 60))
        export(result, tmp_path / "walk.glb")
        glb = (tmp_path / "walk.glb").read_bytes()
        buffer = np.frombuffer(glb, "<f4", offset=glb.index(b"BIN\0") + 4)
        places = document["walk"]["poses"]["load"]["places"]
        shown.append((document["body"]["load"]["vertices"], places, np.asarray(picture), buffer))
    for one, other in zip(*shown, strict=True):
        assert np.allclose(one, other, atol=1e-4, equal_nan=True)
