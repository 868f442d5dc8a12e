"""Movers in the viewer's pictures."""

from dataclasses import replace

import numpy as np
import pytest

from mannequin.view import render
from tests.mannequin.view.walks import boxes, glide, red_pixels
from worlds.moving import Mover, Timetable
from worlds.shapes import box
from worlds.world import Part, World

UTM = (512_345.678, 5_123_456.789, 1_234.5)
SIDE = {"size": (160, 120), "azimuth": -90, "elevation": 10}


def blue(mesh, *keys):
    shape = World.from_parts([Part("a part", mesh.vertices, mesh.faces, (0, 0, 1))])
    return [Mover("cart", shape, Timetable(keys))]


def blue_pixels(picture):
    r, _, b = np.moveaxis(np.asarray(picture, dtype=float), -1, 0)
    return b > 4 * r + 100


def test_a_mover_keeps_to_the_motions_own_clock():
    motion = glide((0, 0, 0), (0.01, 0, 0))
    cart = blue(box((-0.2, 0.2), (-0.2, 0.2), (0, 0.5)), (10, -1, -1, 0, 0), (11, 1, -1, 0, 0))
    pictures = render(
        boxes(), replace(motion, time=motion.time + 10), None, [0, 15, 30], movers=cart, **SIDE
    )
    left, middle, right = (np.argwhere(blue_pixels(each))[:, 1].mean() for each in pictures)
    assert left < 50 and middle == pytest.approx(80, abs=3) and right > 110


def test_a_mover_that_is_modelled_in_map_coordinates_looks_the_same():
    def seen(shift):
        mesh = box((0.5, 0.8), (-1, -0.9), (0, 1)).moved(*shift)
        cart = blue(mesh, (0, 0, 0, 0, 0), (1, 0.3, 0, 0, 0))
        motion = glide(shift, np.add(shift, (0.01, 0, 0)))
        return blue_pixels(render(boxes(shift=shift), motion, None, [30], movers=cart, **SIDE)[0])

    near, far = seen((0, 0, 0)), seen(UTM)
    assert near.sum() > 300 and (near != far).sum() < 10


def test_the_camera_keeps_clear_of_a_van_that_would_hide_the_person():
    motion, wall = glide((0, 0, 0), (0.5, 0, 0)), box((-4, 4), (1, 1.2), (0, 1.85))
    for heading in (0, 180):
        van = blue(wall, (0, 0, 0, 0, heading))
        (picture,) = render(boxes(), motion, None, [15], movers=van, size=(160, 120), elevation=5)
        assert red_pixels(picture).sum() > 60
