"""Seeded damage to every format of map: it is refused by name, or it can be routed on."""

import contextlib

import numpy as np
import pyproj
import pytest

from planners import route
from tests.fuzzing import mutants, rounds
from tests.lands import trip
from tests.worlds.io.maps.samples import ASC, MAP, ROS, UTM, picture, text, tiff
from worlds import InputError, read_floor_plan, read_terrain

PLAN = np.kron([[255, 0, 255], [200, 255, 100]], np.ones((8, 8)))
IMAGE, CELL = {"cell": 9, "height_range": [0, 9]}, {"cell": 1}
DEGREES = {"crs": "EPSG:4326+5703", "transform": (1e-3, 0, 8, 0, -1e-3, 47)}
PICTURES = ("png", "pgm", "bmp", "jpg", "gif", "tif")


def scaled(out):
    out.scales, out.offsets, out.units = [0.5], [100.0], ["ft"]


def write_all(folder):
    tiff(folder / "plain.tif")
    tiff(folder / "packed.tif", PLAN, compress="deflate", nodata=0, edit=scaled, **DEGREES)
    tiff(folder / "masked.tif", PLAN, edit=lambda out: out.write_mask(PLAN > 0), compress="lzw")
    tiff(folder / "aux.tif", edit=scaled, profile="BASELINE")
    tiff(folder / "bare.tif", crs=None, transform=None)
    text(folder / "bare.tfw", "30\n0\n0\n-30\n500015\n4800045\n")
    tiff(folder / "cover.tif", np.uint8([[21, 41, 22], [71, 21, 90]]), crs="EPSG:26912")
    text(folder / "a.asc", ASC)
    text(folder / "placed.asc", ASC)
    text(folder / "placed.prj", pyproj.CRS(UTM).to_wkt("WKT1_ESRI"))
    text(folder / "N43W114.hgt", "\1\2" * 9)
    text(folder / "a.map", MAP)
    text(folder / "a.yaml", ROS.replace("map.pgm", "a.pgm"))
    picture(folder / "deep.png", PLAN, np.uint16)
    picture(folder / "lzw.tif", PLAN, compression="tiff_lzw")
    picture(folder / "clear.png", np.dstack([PLAN] * 3 + [PLAN + 1e3 * (PLAN > 0)]).clip(0, 255))
    for suffix in PICTURES:
        picture(folder / f"a.{suffix}", PLAN)


# The file that is damaged, and how it is read.
CASES = {
    **dict.fromkeys(
        ("plain.tif", "packed.tif", "masked.tif", "a.asc", "N43W114.hgt"), read_terrain
    ),
    "aux.tif.aux.xml": lambda path: read_terrain(path.with_name("aux.tif")),
    "bare.tfw": lambda path: read_terrain(path.with_suffix(".tif")),
    "placed.prj": lambda path: read_terrain(path.with_suffix(".asc")),
    "cover.tif": lambda p: read_terrain(p.with_name("plain.tif"), cover=p, cover_types="nlcd"),
    "deep.png": lambda path: read_terrain(path, **IMAGE),
    **dict.fromkeys(("a.map", "a.yaml"), read_floor_plan),
    **dict.fromkeys(
        ("lzw.tif", "clear.png", *(f"a.{suffix}" for suffix in PICTURES)),
        lambda path: read_floor_plan(path, **CELL),
    ),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    write_all(folder := tmp_path_factory.mktemp("maps"))
    return folder


def check_route(world):
    """Between the first and the last of the cells that have a height."""
    known = np.argwhere(np.isfinite(world.heights))[[0, -1], ::-1]
    found = route(trip(world, *world.to_world(known.astype(float)).tolist()), compare=False)
    assert not found.solved or np.isfinite([*found.way.path.flat, found.way.energy_kcal]).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", CASES)
def test_a_damaged_map_is_refused_or_routed_in_silence(folder, capfd, name):
    path = folder / name
    check_route(CASES[name](path))
    whole = path.read_bytes()
    try:
        for mutant in mutants(whole, 0, rounds(12)):
            path.write_bytes(mutant)
            with contextlib.suppress(InputError):
                check_route(CASES[name](path))
    finally:
        path.write_bytes(whole)
    assert capfd.readouterr() == ("", "")
