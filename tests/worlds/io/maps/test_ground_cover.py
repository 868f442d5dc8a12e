"""Ground cover: from a raster of codes to each cell's terrain factor."""

import numpy as np
import pytest
import rasterio
from numpy.testing import assert_array_equal
from PIL import Image
from rasterio.warp import transform as warp

from tests.worlds.io.maps.samples import ASC, HEIGHTS, PLACE, UTM, picture, refused, text, tiff
from worlds.io.maps import read_terrain

CODES = np.uint8([[11, 41, 43], [22, 90, 0]])
TYPES = {"11": "water", "0-99": 1.0, "41-43": "heavy brush", 90: "bog"}
FACTORS = [[np.inf, 1.5, 1.5], [1.0, 1.8, 1.0]]


def factors(path, **options):
    terrain = read_terrain(path, **options)
    return np.array(terrain.factors)[terrain.cover]


@pytest.fixture
def dem(tmp_path):
    return tiff(tmp_path / "dem.tif")


def test_one_type_of_ground_covers_everything(dem):
    assert read_terrain(dem, ground="loose sand").factors == (2.1,)


@pytest.mark.parametrize("types", [TYPES, "NLCD"])
def test_every_format_of_cover_gives_the_same_ground(tmp_path, dem, types):
    indexed = Image.fromarray(CODES)
    indexed.putpalette([200, 30, 0] * 256)
    indexed.save(tmp_path / "indexed.png")
    for cover in (
        tiff(tmp_path / "a.tif", CODES),
        text(tmp_path / "a.asc", ASC.partition("1.5")[0] + "11 41 43 22 90 0"),
        picture(tmp_path / "a.png", CODES),
        tmp_path / "indexed.png",
    ):
        assert_array_equal(factors(dem, cover=cover, cover_types=types), FACTORS)


def test_a_band_of_the_elevation_file_follows_its_crs(tmp_path):
    path = tiff(tmp_path / "a.tif", np.stack([HEIGHTS, CODES]))
    assert_array_equal(factors(path, cover_band=2, cover_types=TYPES, crs="EPSG:32611"), FACTORS)


def test_cells_that_the_cover_misses_have_the_default_ground(tmp_path, dem):
    place = (60, 0, 500_030, 0, -30, 4_800_060)
    cover = tiff(tmp_path / "a.tif", np.uint8([[90], [255]]), transform=place, nodata=255)
    found = factors(dem, cover=cover, cover_types="worldcover", ground=3)
    assert_array_equal(found, [[3, 1.8, 1.8], [3, 3, 3]])


def test_a_cover_in_another_system_is_sampled_at_the_cells_centres(tmp_path):
    dem = tiff(tmp_path / "dem.tif", np.zeros((300, 280), np.int16))
    codes = np.random.default_rng(0).integers(1, 9, (200, 200), np.uint8)
    place = (0.001, 0, -111.05, 0, -0.001, 43.4)
    cover = tiff(tmp_path / "a.tif", codes, "EPSG:4326", place)
    x, y = rasterio.transform.xy(rasterio.Affine(*PLACE), *np.indices((300, 280)).reshape(2, -1))
    cells = rasterio.transform.rowcol(rasterio.Affine(*place), *warp(UTM, "EPSG:4326", x, y))
    found = factors(dem, cover=cover, cover_types={n: n for n in range(1, 9)})
    assert np.mean(found.ravel() == codes[cells]) > 0.9999


def test_the_public_fuel_codes_close_the_water(data):
    path = data / "terrain" / "landscape_bands.tif"
    with rasterio.open(path) as theirs:
        water = theirs.read(4) == 98
    assert_array_equal(np.isinf(factors(path, cover_band=4, cover_types="fbfm40")), water)


def test_faults_in_a_cover_are_named(tmp_path, dem):
    cover = tiff(tmp_path / "a.tif", CODES)
    for types, words in [
        ({"0-22": 1}, "codes 41, 43, 90;"),
        (None, "codes 0, 11, 22"),
        ("corine", "nlcd, worldcover, fbfm40"),
        ({"9-1": 1}, "'9-1'"),
        ({11: "lava"}, "cover_types.11"),
    ]:
        refused(read_terrain, dem, words, cover=cover, cover_types=types)
    refused(read_terrain, dem, "cover_band is 2", cover_band=2)
    refused(read_terrain, dem, "b.tif", "no such file", cover=tmp_path / "b.tif")
    refused(read_terrain, dem, "3 × 2", cover=picture(tmp_path / "a.png", CODES.T))
    refused(read_terrain, dem, "does not overlap", cover=tiff(cover, CODES, "EPSG:32611"))
