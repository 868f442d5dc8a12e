"""What holds for every format of map."""

import contextlib
import random
import subprocess
import sys

import numpy as np
import pytest

from tests.worlds.io.maps.samples import ASC, MAP, ROS, picture, refused, text, tiff
from worlds.errors import InputError
from worlds.io.maps import kind_of, read_floor_plan, read_terrain
from worlds.io.maps.kinds import FLOOR_PLANS, TERRAINS

PLAN = np.kron([[255, 0, 255], [200, 255, 100]], np.ones((8, 8)))
IMAGE = {"cell": 1, "height_range": [0, 9]}
SAMPLES = {
    "plain.tif": (tiff, read_terrain, {}),
    "packed.tif": (lambda p: tiff(p, PLAN, compress="deflate", nodata=0), read_terrain, {}),
    "a.asc": (lambda p: text(p, ASC), read_terrain, {}),
    "N43W114.hgt": (lambda p: text(p, "\1\2" * 9), read_terrain, {}),
    "deep.png": (lambda p: picture(p, PLAN, np.uint16), read_terrain, IMAGE),
    "a.map": (lambda p: text(p, MAP), read_floor_plan, {}),
    "a.yaml": (lambda p: (picture(p.parent / "map.pgm", PLAN), text(p, ROS)), read_floor_plan, {}),
    "lzw.tif": (lambda p: picture(p, PLAN, compression="tiff_lzw"), read_floor_plan, {"cell": 1}),
    **{
        f"a.{suffix}": (lambda p: picture(p, PLAN), read_floor_plan, {"cell": 1})
        for suffix in ("png", "pgm", "bmp", "jpg", "gif", "tif")
    },
}


@pytest.mark.parametrize(
    ("name", "keys", "kind"),
    [
        ("a.TIF", ["file", "cell"], "terrain"),
        ("a.tiff", ["riser"], "floor plan"),
        ("a.png", ["cell", "origin"], "floor plan"),
        ("a.JPG", ["cell", "height_range"], "terrain"),
        ("a.asc", [], "terrain"),
        ("N43W114.hgt.zip", [], "terrain"),
        ("a.map", ["ground"], "floor plan"),
        ("a.yml", [], "floor plan"),
        ("a.glb", ["units"], "mesh"),
        ("a", [], "mesh"),
    ],
)
def test_the_name_and_the_keys_give_the_kind(name, keys, kind):
    assert kind_of(name, keys) == kind


@pytest.mark.parametrize("suffix", sorted({*TERRAINS, *FLOOR_PLANS}))
def test_a_missing_or_empty_file_is_named(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    read = read_terrain if kind_of(path, []) == "terrain" else read_floor_plan
    options = {"cell": 1} if read is read_floor_plan and "ml" not in suffix else {}
    refused(read, path, "no such file", **options)
    refused(read, text(path, ""), "is empty", **options)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_read_or_refused_in_silence(tmp_path, capfd, name, trials=30):
    write, read, options = SAMPLES[name]
    write(path := tmp_path / name)
    read(path, **options)
    whole, rng = path.read_bytes(), random.Random(0)
    for trial in range(trials):
        content = bytearray(whole if trial % 3 else whole[: rng.randrange(len(whole))])
        for _ in range(trial % 3):
            content[rng.randrange(len(content))] = rng.randrange(256)
        path.write_bytes(content)
        with contextlib.suppress(InputError):
            read(path, **options)
    assert capfd.readouterr() == ("", "")


def test_an_ascii_grid_needs_no_extra(tmp_path):
    script = (
        "import sys; from worlds.io.maps import read_terrain; read_terrain(sys.argv[1]);"
        "assert not {'rasterio', 'pyproj', 'PIL', 'yaml'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, text(tmp_path / "a.asc", ASC)], check=True)
