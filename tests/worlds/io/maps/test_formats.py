"""What holds for every format of map."""

import subprocess
import sys

import pytest

from tests.worlds.io.maps.samples import ASC, refused, text
from worlds.io.maps import kind_of, read_floor_plan, read_terrain
from worlds.io.maps.kinds import FLOOR_PLANS, TERRAINS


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
        ("a.dem", ["crs"], "terrain"),
        ("a.pdf", ["cell"], "floor plan"),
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


def test_an_ascii_grid_needs_no_extra(tmp_path):
    script = (
        "import sys; from worlds.io.maps import read_terrain; read_terrain(sys.argv[1]);"
        "assert not {'rasterio', 'pyproj', 'PIL', 'yaml'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, text(tmp_path / "a.asc", ASC)], check=True)
