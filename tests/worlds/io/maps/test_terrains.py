"""Elevation grids: their heights, their place and what is refused."""

import os
import threading

import numpy as np
import pyproj
import pytest
import rasterio
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

from tests.worlds.io.maps.samples import (
    ASC,
    HEIGHTS,
    PLACE,
    UTM,
    picture,
    refused,
    tagged,
    text,
    tiff,
)
from worlds.io.maps import checks, esri, read_terrain

pytestmark = pytest.mark.filterwarnings("error")
NAN = np.nan
FEET = "EPSG:2241"  # Idaho East, in US survey feet


@pytest.mark.parametrize(
    "name", ["big_butte", "geog", "some_nodata", "no_srs", "palouse_hires", "landscape_bands"]
)
def test_public_geotiffs_read_as_gdal_reads_them(data, name):
    path = data / "terrain" / f"{name}.tif"
    terrain = read_terrain(path)
    with rasterio.open(path) as theirs:
        assert_array_equal(terrain.heights, theirs.read(1, masked=True).astype("f4").filled(NAN))
        assert terrain.transform == theirs.transform[:6]
        assert terrain.crs == (theirs.crs and theirs.crs.to_string())


@pytest.mark.parametrize(("name", "crs"), [("gully", None), ("colorado_degrees", "EPSG:4326")])
def test_public_ascii_grids_read_as_gdal_reads_them(data, name, crs):
    path = data / "terrain" / f"{name}.asc"
    terrain = read_terrain(path, crs=crs)
    with rasterio.open(path) as theirs:
        assert_array_equal(terrain.heights, theirs.read(1, masked=True).astype("f4").filled(NAN))
        assert terrain.transform == approx(theirs.transform[:6])


def test_degrees_and_metres_are_not_taken_for_each_other(tmp_path):
    small = ASC.replace("500000", "-105.5").replace("4800000", "40").replace("e 30", "e 0.001")
    path = text(tmp_path / "a.asc", small)
    refused(read_terrain, path, "system is missing", 'crs = "EPSG:4326"', 'units = "m"')
    refused(read_terrain, path, "look like degrees", crs=UTM)
    assert read_terrain(path, units="m").crs is None
    assert read_terrain(path, crs="epsg:4326").cell_sizes[0] == approx([85.4, 111.0], abs=0.1)
    refused(read_terrain, text(path, ASC), "in degrees", crs="EPSG:4326")


def test_nodata_is_matched_before_the_scale_and_offset(tmp_path):
    def edit(out):
        out.scales, out.offsets = [0.1], [100.0]

    path = tiff(tmp_path / "a.tif", np.int16([[7, 10, 20, 30]]), nodata=7, edit=edit)
    assert_allclose(read_terrain(path, nodata=30).heights, [[NAN, 101, 102, NAN]])


@pytest.mark.parametrize("internal", [True, False])
def test_a_mask_hides_cells(tmp_path, internal):
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=internal):
        path = tiff(tmp_path / "a.tif", edit=lambda out: out.write_mask(HEIGHTS != 3))
    assert_array_equal(np.isnan(read_terrain(path).heights), HEIGHTS == 3)


@pytest.mark.parametrize("sentinel", [-9999, -32768, 65535, -3.4e38, -1.7e308, NAN, np.inf])
def test_undeclared_sentinels_are_nodata(tmp_path, sentinel):
    path = tiff(tmp_path / "a.tif", np.array([[sentinel, 0.0, 800.0]]))
    assert_array_equal(read_terrain(path).heights, [[NAN, 0, 800]])


def test_a_sentinel_among_its_like_is_a_height(tmp_path):
    path = tiff(tmp_path / "a.tif", np.int16([[9990, 9999, 10_020]]))
    assert read_terrain(path, units="ft").heights[0, 1] == approx(3047.6952)


def test_heights_in_feet_are_converted(tmp_path):
    path = tmp_path / "a.tif"
    tiff(path, edit=lambda out: out.set_band_unit(1, "ft"))
    assert_allclose(read_terrain(path).heights, HEIGHTS * 0.3048)
    assert_allclose(read_terrain(path, units="m").heights, HEIGHTS)
    terrain = read_terrain(tiff(path, crs=f"{UTM}+6360"))  # NAVD88 in US survey feet
    assert_allclose(terrain.heights, HEIGHTS * 0.3048006, rtol=1e-6)
    assert terrain.crs == UTM


def test_a_system_in_feet_needs_the_unit_of_its_heights(tmp_path):
    path = tiff(tmp_path / "a.tif", crs=FEET, transform=(10, 0, 656_000, 0, -10, 500_000))
    refused(read_terrain, path, "feet or metres", 'units = "ft"')
    terrain = read_terrain(path, units="m")
    assert terrain.transform[0] == 10
    assert terrain.cell_sizes[0] == approx([3.048, 3.048], rel=1e-3)


def test_units_convert_the_coordinates_where_there_is_no_system(tmp_path):
    terrain = read_terrain(text(tmp_path / "a.asc", ASC), units="ft")
    assert terrain.transform[:3] == approx((9.144, 0, 152_400))


@pytest.mark.parametrize("place", [(30, 0, 5e5, 0, 10, 48e5), (8, 3, 5e5, 6, -4, 48e5)])
def test_south_up_and_rotated_grids_keep_their_place(tmp_path, place):
    terrain = read_terrain(tiff(tmp_path / "a.tif", transform=place))
    point = rasterio.transform.xy(rasterio.Affine(*place), 1, 2)
    assert terrain.heights_at(terrain.to_cells(np.array([point]))) == approx([6.25])


def test_the_system_is_a_code_or_wkt_or_none(tmp_path):
    path = tmp_path / "a.tif"
    assert read_terrain(tiff(path), crs="EPSG:32611").crs == "EPSG:32611"
    assert read_terrain(tiff(path, crs='LOCAL_CS["site",UNIT["metre",1]]')).crs is None
    own = "+proj=tmerc +lon_0=-112.3 +x_0=500000 +datum=WGS84"
    assert read_terrain(tiff(path, crs=own)).crs.startswith("PROJCRS[")


def test_a_plain_tiff_needs_cell_or_a_world_file(tmp_path):
    path = tiff(tmp_path / "a.tif", crs=None, transform=None)
    refused(read_terrain, path, "no georeferencing", "cell")
    assert read_terrain(path, cell=2, origin=[10, 20]).transform == (2, 0, 10, 0, -2, 24)
    text(tmp_path / "a.tfw", "30\n0\n0\n-30\n500015\n4800045\n")
    assert read_terrain(path).transform == PLACE


def test_an_aux_xml_gives_what_gdal_kept_there(tmp_path):
    def edit(out):
        out.scales, out.offsets, out.units = [0.5], [100.0], ["ft"]

    terrain = read_terrain(tiff(tmp_path / "a.tif", edit=edit, profile="BASELINE"))
    assert (terrain.crs, terrain.transform) == (UTM, PLACE)
    assert_allclose(terrain.heights, (0.5 * HEIGHTS + 100) * 0.3048, rtol=1e-6)


def test_an_aux_xml_overrides_its_raster(tmp_path):
    band = '<PAMRasterBand band="1"><NoDataValue>3.0E+00</NoDataValue></PAMRasterBand>'
    aux = f"<PAMDataset><SRS>EPSG:32611</SRS>{band}</PAMDataset>"
    text(tmp_path / "a.tif.AUX.xml", aux)
    terrain = read_terrain(path := tiff(tmp_path / "a.tif"))
    assert terrain.crs == "EPSG:32611"
    assert_array_equal(np.isnan(terrain.heights), HEIGHTS == 3)
    text(tmp_path / "a.tif.AUX.xml", aux.replace("3.0E+00", "none"))
    refused(read_terrain, path, "a.tif.AUX.xml: NoDataValue is 'none'")


def test_a_label_that_is_not_utf_8_is_not_called_damage(tmp_path):
    path = tiff(tmp_path / "a.tif", edit=lambda out: out.set_band_unit(1, "metre"))
    path.write_bytes(path.read_bytes().replace(b"metre", "mètre".encode("latin-1")))
    refused(read_terrain, path, "not UTF-8")


def test_a_site_grid_in_feet_is_not_taken_for_metres(tmp_path):
    path = tiff(tmp_path / "a.tif", crs='LOCAL_CS["site",UNIT["foot",0.3048]]')
    refused(read_terrain, path, "feet or metres")
    terrain = read_terrain(path, units="m")
    assert terrain.cell_sizes[0] == approx([9.144, 9.144])
    assert_array_equal(terrain.heights, HEIGHTS)


def test_a_given_system_or_unit_leaves_the_rest_of_the_files_own(tmp_path):
    feet = read_terrain(tiff(tmp_path / "a.tif", crs=f"{UTM}+6360"), crs="EPSG:32611")
    assert_allclose(feet.heights, HEIGHTS * 0.3048006, rtol=1e-6)
    depths = read_terrain(tiff(tmp_path / "a.tif", crs=f"{UTM}+5715"), units="US survey foot")
    assert_allclose(depths.heights, HEIGHTS * -0.3048006, rtol=1e-6)


def test_an_arcinfo_prj_needs_the_code_and_gives_the_unit_of_height(tmp_path):
    text(tmp_path / "a.prj", "Projection UTM\nZone 12\nUnits METERS\nZunits FEET\nParameters\n")
    refused(read_terrain, path := text(tmp_path / "a.asc", ASC), "ArcInfo", "UTM Zone 12", "crs =")
    assert_allclose(read_terrain(path, crs=UTM).heights, HEIGHTS * 0.3048)


def test_degrees_from_another_meridian_get_the_zone_of_their_place(tmp_path):
    path = tiff(tmp_path / "a.tif", crs="EPSG:4805", transform=(1e-3, 0, 31, 0, -1e-3, 48))
    assert read_terrain(path).world_crs == "EPSG:32633"  # 31° east of Ferro is 13.3° E


def test_a_grid_of_points_is_placed_by_its_first_sample(tmp_path):
    geokeys = (1, 1, 0, 3, 1024, 0, 1, 1, 1025, 0, 1, 2, 3072, 0, 1, 32612)  # 1025: PixelIsPoint
    tags = {34735: geokeys, 33550: (30.0, 30.0, 0.0), 33922: (0.0, 0, 0, 500_015, 4_800_045, 0)}
    assert read_terrain(tagged(tmp_path / "a.tif", tags)).transform == PLACE


@pytest.mark.parametrize(
    ("side", "tile", "bands", "words"),
    [(16, 4096, 100, "limit of 1,000 MB"), (8192, 512, 100, "limit of 8,000 MB")],
)
def test_a_small_tiff_that_unpacks_to_gigabytes_is_refused(tmp_path, side, tile, bands, words):
    layout = {"tiled": True, "blockxsize": tile, "blockysize": tile, "sparse_ok": True}
    path, place = tmp_path / "a.tif", rasterio.Affine(*PLACE)
    rasterio.open(path, "w", "GTiff", side, side, bands, UTM, place, "int16", **layout).close()
    refused(read_terrain, path, words)


def test_tiffs_without_heights_are_refused(tmp_path):
    path = tmp_path / "a.tif"
    refused(read_terrain, picture(path, np.zeros((2, 2, 3))), "colour picture", cell=1)
    refused(read_terrain, tiff(path, np.full((2, 2), -9999.0)), "no data")
    refused(read_terrain, tiff(path, np.array([[5.0, -88_888.0]])), "-88888", "nodata")
    path.write_bytes(tiff(path, np.ones((99, 99))).read_bytes()[:-999])
    refused(read_terrain, path, "cut short")


def test_a_vrt_or_a_virtual_path_is_not_followed(tmp_path):
    real = tiff(tmp_path / "real.tif")
    source = f"<SimpleSource><SourceFilename>{real}</SourceFilename></SimpleSource>"
    vrt = f'<VRTDataset rasterXSize="3" rasterYSize="2"><VRTRasterBand>{source}</VRTRasterBand>'
    refused(read_terrain, text(tmp_path / "a.tif", f"{vrt}</VRTDataset>"), "not a TIFF")
    refused(read_terrain, f"/vsisubfile/0,{real}", "no such file")
    text(tmp_path / "real.tif.msk", f"{vrt}</VRTDataset>")
    refused(read_terrain, real, "real.tif.msk")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_file_named_inside_a_tiff_is_not_opened(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")  # Opening it would block.
    tag = {"ns": "OVERVIEWS", "OVERVIEW_FILE": str(tmp_path / "none")}
    path = tiff(tmp_path / "a.tif", edit=lambda out: out.update_tags(**tag))
    path.write_bytes(path.read_bytes().replace(b"/none", b"/" + pipe.name.encode()))
    done = []
    reader = threading.Thread(
        target=lambda: done.append(refused(read_terrain, path, "another file")), daemon=True
    )
    reader.start()
    reader.join(5)
    assert done


ASC_FORMS = {
    "upper case": ASC.upper(),
    "centres": ASC.replace("corner 500000", "center 500015")
    .replace("r 4800000", "r 4800015")
    .replace("corner", "center"),
    "another order": "cellsize 30\n" + ASC.replace("cellsize 30\n", ""),
    "dx and dy": ASC.replace("cellsize 30", "dx 30\ndy 30"),
    "wrapped": ASC.replace("2 3\n4", "2\n3 4\n").rstrip(),
    "tabs and CRLF": ASC.replace(" ", "\t").replace("\n", "\r\n"),
    "a spreadsheet's": ASC.replace(" ", ";").replace("\n", ";;\n").replace(".", ","),
    "three decimals": ASC.replace("1.5", "1,500")
    .replace("6.25", "6,250")
    .replace("00\n", "00,000\n"),
    "decimal commas": ASC.replace(".", ",").replace("e 30", "e 30,0"),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("form", ASC_FORMS)
def test_ascii_grids_read_however_they_were_written(tmp_path, form, encoding):
    terrain = read_terrain(text(tmp_path / "a.ASC", ASC_FORMS[form], encoding))
    assert_array_equal(terrain.heights, HEIGHTS)
    assert terrain.transform == PLACE


@pytest.mark.parametrize("word", ["-1", "-1.0", "nan", "NaN", "-1.#IND", "NA"])
def test_ascii_grids_have_holes(tmp_path, word):
    terrain = read_terrain(text(tmp_path / "a.asc", ASC.replace("1.5", word)))
    assert_array_equal(np.isnan(terrain.heights), HEIGHTS == 1.5)


def test_values_are_whole_across_the_pieces_of_a_file(tmp_path, monkeypatch):
    monkeypatch.setattr(esri, "PIECE", 101)
    heights = np.random.default_rng(0).uniform(0, 900, (40, 3)).astype(np.float32)
    header = ASC.replace("nrows 2", "nrows 40").partition("1.5")[0]
    np.savetxt(tmp_path / "a.asc", heights, "%.9g", header=header, comments="")
    assert_array_equal(read_terrain(tmp_path / "a.asc").heights, heights)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (" 6.25", "", "has 5 values"),
        ("6.25", "6.25 7", "has 7 values"),
        ("6.25", "high", "row 2, column 3"),
        ("6.25", "1,006.25", "commas and points"),
        ("1.5 2 3\n4 5 6.25", "998 999 1,001 1,002 1,010 1,020", "'1,001', whose comma"),
        ("500000", "500,000", "decimals or thousands"),
        ("ncols", "My hill\nncols", "opens with 'My hill"),
        ("nrows 2", "nrows 100001", "100,000 along a side"),
        ("cellsize 30", "cellsize 9e7", "transform"),
        ("cellsize 30\n", "", "cellsize is missing"),
        ("cellsize 30", "cellsize -30", "cellsize is -30"),
        ("nrows 2", "nrows 2.5", "nrows is 2.5"),
        ("nrows 2", "nrows 2\nnrows 3", "twice"),
        ("nrows 2", "nrows 40000001", "limit of 120,000,000"),
        ("xllcorner 500000\n", "", "xllcorner"),
    ],
)
def test_faults_in_ascii_grids_are_named(tmp_path, old, new, words):
    refused(read_terrain, text(tmp_path / "a.asc", ASC.replace(old, new)), words)


@pytest.mark.parametrize("name", ["a.prj", "a.PRJ", "A.Prj"])
def test_a_prj_gives_the_system(tmp_path, name):
    path = text(tmp_path / "a.asc", ASC)
    text(tmp_path / name, pyproj.CRS(UTM).to_wkt("WKT1_ESRI"))
    assert read_terrain(path).crs == UTM
    text(tmp_path / name, "Projection UTM\nZone 12\n")
    refused(read_terrain, path, "the file's own crs", "EPSG")
    assert read_terrain(path, crs=UTM).crs == UTM


@pytest.mark.parametrize(
    ("name", "south", "west"), [("N43W114.hgt", 43, -114), ("s09e007.SRTMGL1.HGT", -9, 7)]
)
def test_the_outer_samples_of_a_tile_lie_on_its_edges(tmp_path, name, south, west):
    np.array([[1, 2, 300], [4, -32768, 6], [-7, 8, 9]], ">i2").tofile(tmp_path / name)
    terrain = read_terrain(tmp_path / name)
    assert_array_equal(terrain.heights, [[1, 2, 300], [4, NAN, 6], [-7, 8, 9]])
    corners = terrain.lat_lon(terrain.to_world(np.array([[0.0, 2.0], [2.0, 0.0]])))
    assert_allclose(corners, [[south, west], [south + 1, west + 1]])


@pytest.mark.parametrize(
    ("name", "size", "words"),
    [("N43W114.hgt.zip", 8, "unzip"), ("tile.hgt", 8, "rename"), ("N43W114.hgt", 10, "no square")],
)
def test_faults_in_tiles_are_named(tmp_path, name, size, words):
    refused(read_terrain, text(tmp_path / name, "\0" * size), words)


@pytest.mark.parametrize(
    ("name", "pixels", "dtype"),
    [
        ("a.png", [[0, 51, 255]], np.uint8),
        ("a.bmp", [[[0] * 3, [51] * 3, [255] * 3]], np.uint8),
        ("a.png", [[0, 13107, 65535]], np.uint16),
        ("a.pgm", [[0, 13107, 65535]], np.uint16),
    ],
)
def test_a_height_image_spans_its_range(tmp_path, name, pixels, dtype):
    path = picture(tmp_path / name, pixels, dtype)
    terrain = read_terrain(path, cell=2, height_range=[100, 200], origin=[5, 7])
    assert_allclose(terrain.heights, [[100, 120, 200]], rtol=1e-6)
    assert terrain.transform == (2, 0, 5, 0, -2, 9)


def test_a_height_image_is_grey_and_has_a_scale(tmp_path):
    path = picture(tmp_path / "a.png", [[[9, 0, 0, 0], [255, 255, 255, 255]]])
    assert_allclose(read_terrain(path, cell=1, height_range=(0, 8)).heights, [[NAN, 8]])
    refused(read_terrain, path, "cell", "height_range")
    refused(read_terrain, picture(path, [[[9, 0, 0]]]), "colour", cell=1, height_range=(0, 8))


def test_the_limit_holds_for_every_format(tmp_path, monkeypatch):
    monkeypatch.setattr(checks, "MAX_TERRAIN_CELLS", 3)
    refused(read_terrain, tiff(tmp_path / "a.tif"), "3 × 2", "limit")
    refused(read_terrain, text(tmp_path / "N00E000.hgt", "\0" * 8), "limit")
    refused(
        read_terrain, picture(tmp_path / "a.png", HEIGHTS), "limit", cell=1, height_range=(0, 1)
    )


@pytest.mark.parametrize(
    ("key", "value"),
    [
        *[("crs", "EPSG:0"), ("crs", 5), ("crs", ""), ("units", "yards"), ("nodata", "none")],
        *[("band", 0), ("band", 2), ("band", True), ("ground", "lava"), ("ground", [1])],
        *[("cell", 1), ("height_range", [0, 1]), ("cover", 3), ("cover_types", "nlcd")],
    ],
)
def test_a_bad_option_is_named(tmp_path, key, value):
    refused(read_terrain, tiff(tmp_path / "a.tif"), key, **{key: value})
