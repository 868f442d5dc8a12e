"""`mannequin route` from end to end, with its files read back by other programs' readers."""

import csv
import json
from xml.etree import ElementTree

import numpy as np
import pytest
import rasterio
from PIL import Image

from experiments.routes.scenes import hills
from planners.cli import main
from tests.commands import summary
from tests.worlds.io.maps.samples import tiff

ENDS = ((43.35, -111.0), (43.34, -110.985))
IN_DEGREES = "start = {{lat = {}, lon = {}}}\ngoal = {{lat = {}, lon = {}}}\n".format(
    *ENDS[0], *ENDS[1]
)
ON_THE_PLAN = "start.position = [1, 1]\ngoal.position = [5, 1]\n"


def run(command, folder, text, *options, out="out"):
    (folder / "task.toml").write_text(text)
    return main([command, str(folder / "task.toml"), "--out", str(folder / out), *options])


def write_hills(folder):
    placing = (30, 0, 499_700, 0, -30, 4_800_000)
    tiff(folder / "hills.tif", hills((60, 60), 120.0, seed=4), transform=placing)


@pytest.fixture(scope="module")
def routed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hills")
    write_hills(folder)
    task = f'world.file = "hills.tif"\n{IN_DEGREES}'
    assert run("route", folder, task, "--cost-map", "--trade-off") == 0
    return folder


@pytest.fixture
def folder(tmp_path):
    """With a floor plan that has a wall, and a step in its doorway."""
    pixels = np.full((40, 60), 255, np.uint8)
    pixels[:, 29:31], pixels[5:20, 26:34] = 0, 190
    Image.fromarray(pixels).save(tmp_path / "map.png")
    write_hills(tmp_path)
    return tmp_path


def test_result_json_has_the_contracts_fields_and_a_path_in_the_rasters_coordinates(routed):
    result = summary(routed / "out")
    assert (result["version"], result["status"], result["seed"]) == (1, "solved", 0)
    assert result["reason"] and {"read", "search"} <= result["timings"].keys()
    path = np.array(result["path"])
    assert result["crs"] == "EPSG:32612" and path[0, 0] == pytest.approx(500_000, abs=0.01)
    assert np.linalg.norm(np.diff(path, axis=0), axis=1).sum() == pytest.approx(result["length_m"])
    assert result["energy_kcal"] < result["ways"]["shortest"]["energy_kcal"]


def test_kml_gpx_and_geojson_hold_the_same_line_from_the_start_to_the_goal(routed):
    feature = json.loads((routed / "out" / "route.geojson").read_text())["features"][0]
    line = np.array(feature["geometry"]["coordinates"])
    assert line[[0, -1], 1::-1] == pytest.approx(np.array(ENDS), abs=1e-7)
    kml, gpx = (ElementTree.parse(routed / "out" / f"route.{kind}") for kind in ("kml", "gpx"))
    text = kml.findtext(".//{http://www.opengis.net/kml/2.2}coordinates")
    assert np.array_equal(np.array([point.split(",") for point in text.split()], float), line)
    points = gpx.find(".//{http://www.topografix.com/GPX/1/1}trkseg")
    assert np.array_equal(
        np.array([(p.get("lon"), p.get("lat"), p[0].text) for p in points], float), line
    )


def test_the_table_compares_the_shortest_with_the_least_energy(routed):
    rows = list(csv.DictReader((routed / "out" / "route-table.csv").read_text().splitlines()))
    assert [row["way"] for row in rows] == ["least energy", "shortest"]
    assert float(rows[0]["minutes"]) == pytest.approx(
        summary(routed / "out")["duration_s"] / 60, abs=1e-3
    )


def test_the_cost_map_is_a_geotiff_whose_value_at_the_goal_is_the_routes(routed):
    with rasterio.open(routed / "out" / "route-cost.tif") as file:
        (cost,) = next(file.sample([summary(routed / "out")["path"][-1][:2]]))
        assert file.crs == "EPSG:32612" and file.units == ("kcal",)
    assert cost == pytest.approx(summary(routed / "out")["energy_kcal"], rel=0.05)


@pytest.mark.parametrize("name", ["map", "profile", "cost", "trade-off"])
def test_each_picture_shows_the_least_energy_way_in_its_red(routed, name):
    pixels = np.asarray(Image.open(routed / "out" / f"route-{name}.png").convert("RGB"))
    assert (pixels == (0xD7, 0x19, 0x1C)).all(axis=2).sum() > (40 if name == "trade-off" else 400)


def test_a_route_on_a_picture_is_walked_and_verified(folder, capsys):
    task = f'world = {{file = "map.png", cell = 0.1}}\n{ON_THE_PLAN}'
    assert run("route", folder, task, "--cost-map") == 0
    assert (
        summary(folder / "out")["climb_m"] == pytest.approx(0.17)
        and "shortest" in capsys.readouterr().out
    )
    assert np.load(folder / "out" / "route-cost.npz")["values"].shape == (40, 60)
    assert main(["verify", str(folder / "out")]) == 2 and "--along" in capsys.readouterr().err
    assert run("plan", folder, task, "--along", str(folder / "out"), out="walk") == 0
    assert main(["verify", str(folder / "walk")]) == 0


def test_a_route_in_a_mesh_draws_its_storeys(folder):
    task = 'world.scene = "living_room"\nstart.position = [5.6, 3.0]\ngoal.position = [5.6, 3.9]\n'
    assert run("route", folder, f'{task}route.method = "corridor"', "--cost-map") == 0
    assert np.load(folder / "out" / "route-cost.npz")["points"].shape[1] == 3


def test_no_route_exits_with_1_and_leaves_nothing_of_an_earlier_one(folder):
    assert run("route", folder, f'world.file = "hills.tif"\n{IN_DEGREES}') == 0
    walled = f'world = {{file = "map.png", cell = 0.1, riser = 0.6}}\n{ON_THE_PLAN}'
    assert run("route", folder, walled) == 1
    assert summary(folder / "out")["path"] == [] and summary(folder / "out")["length_m"] is None
    left = {path.name for path in (folder / "out").iterdir()}
    assert left == {"result.json", "report.html", "route-map.png"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f'world.file = "map.png"\n{ON_THE_PLAN}', "cell"),
        (f'world = {{file = "map.png", cell = 0.1}}\n{IN_DEGREES}', "lat and lon need terrain"),
        (f'world = {{file = "map.png", cell = 9, height_range = [0, 9]}}\n{IN_DEGREES}', "crs ="),
        (f'world = {{file = "hills.tif", floor = 0}}\n{IN_DEGREES}', "floor is not for a terrain"),
        ('world.file = "hills.tif"\nstart.lat = 43\ngoal.lat = 43', "[start] has lat alone"),
        (
            'world.file = "hills.tif"\nstart = {lat = -111, lon = 43}\ngoal.position = [0, 0]',
            "swap",
        ),
        (f'world.file = "hills.tif"\n{IN_DEGREES}route.model = "x"', "[route] model is 'x'; use"),
        (f'world.file = "hills.tif"\n{IN_DEGREES}route.max_slope = 100', "max_slope is 100; give"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_fix(folder, text, message, capsys):
    assert run("route", folder, text) == 2
    assert message in capsys.readouterr().err and not (folder / "out").exists()
