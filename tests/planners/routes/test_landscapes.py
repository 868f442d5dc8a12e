"""Routes over terrain: costs, coordinates, stamina, and why there is none."""

import math
from dataclasses import replace

import numpy as np
import pytest
import rasterio
from pyproj import Geod, Transformer

from experiments.routes.scenes import hills
from mannequin import EnergyModel, Load
from planners import Settings, cost_map, route, trade_off
from planners.routes.geo_files import geotiff
from tests.lands import CELL, hillside, land, trip, way
from worlds import InputError, Terrain, read_terrain

PACK = Load.box((0.3, 0.4, 0.3), 30)
FILES = [
    *(f"{name}.tif" for name in ("big_butte", "geog", "landscape_bands", "no_srs")),
    *("palouse_hires.tif", "some_nodata.tif", "gully.asc", "colorado_degrees.asc"),
]


def hill(height=60.0):
    x, y = np.meshgrid(*[CELL * (np.arange(81) - 40)] * 2)
    return land(height * np.exp(-(x**2 + y**2) / 120**2))


def test_a_level_kilometre_takes_toblers_time_and_lcdas_energy():
    flat = land(np.zeros((3, 101)))
    assert way(flat, (0, 10), (1000, 10)).duration_s == pytest.approx(3600 / 5.037, rel=1e-3)
    steady = replace(trip(flat, (0, 10), (1000, 10), pace="steady"), settings=Settings(speed=1.34))
    assert route(steady).way.energy_kcal == pytest.approx(4.414 * 75 * 1000 / 1.34 / 4184, rel=1e-3)


def test_going_up_and_coming_down_cost_differently():
    up, down = (
        way(hillside(0.1), *ends) for ends in ([(0, 200), (400, 200)], [(400, 200), (0, 200)])
    )
    assert (up.climb_m, down.descent_m, down.climb_m) == pytest.approx((40, 40, 0), abs=1e-3)
    assert up.energy_kcal > 2 * down.energy_kcal
    assert up.duration_s / down.duration_s == pytest.approx(math.exp(0.35), rel=0.01)


def test_the_shortest_way_crosses_a_hill_and_the_easiest_goes_round():
    ways = route(trip(hill(), (50, 400), (750, 400))).ways
    easy, short = ways["least energy"], ways["shortest"]
    assert list(ways) == ["least energy", "shortest"]
    assert short.length_m < easy.length_m and short.climb_m > 3 * easy.climb_m
    assert easy.energy_kcal < 0.9 * short.energy_kcal
    assert easy.length_m == pytest.approx(np.linalg.norm(np.diff(easy.path, axis=0), axis=1).sum())


def test_a_path_lies_on_the_ground():
    path = densely_on(hill(), (50, 400), (750, 430))
    ground = 60 * np.exp(-((path[:, 0] - 400) ** 2 + (path[:, 1] - 400) ** 2) / 120**2)
    assert path[:, 2] == pytest.approx(ground, abs=0.3)


def densely_on(*ends):
    path = way(*ends, "distance").path
    return (path[1:] + path[:-1]) / 2


def test_a_road_is_worth_a_detour_through_a_bog():
    cover = np.ones((41, 81), int)
    cover[30] = 0
    terrain = land(np.zeros(cover.shape), cover=cover, ground_types=("paved", "bog"))
    assert way(terrain, (0, 200), (800, 200)).path[:, 1].max() == pytest.approx(300, abs=CELL / 2)


def test_a_model_of_ones_own_decides_the_route_and_the_energy():
    model = EnergyModel("metronome", lambda going: np.full_like(going.speed, 418.4))
    found = way(hill(), (50, 400), (750, 400), model=model)
    assert found.energy_kcal == pytest.approx(found.duration_s / 10)
    with pytest.raises(InputError, match="positive while moving"):
        way(hill(), (50, 400), (750, 400), model=EnergyModel("free", lambda going: -going.speed))


def test_a_route_beyond_its_models_range_says_so():
    assert "range of pandolf" in way(hillside(-0.2), (0, 0), (400, 0), model="pandolf").warnings[0]
    assert way(hillside(-0.2), (0, 0), (400, 0)).warnings == ()


def test_a_load_that_plan_refuses_is_routed_with_a_warning():
    flat, ends = land(np.zeros((3, 9))), [(0, 10), (80, 10)]
    assert not way(flat, *ends, load=PACK).warnings
    (warning,) = way(flat, *ends, load=replace(PACK, mass=200)).warnings
    assert "200 kg" in warning and "`plan` refuses" in warning


def test_a_terrain_takes_rasterios_own_values():
    heights = np.ma.masked_equal([[1, 2, -9999]], -9999)
    place = rasterio.Affine(10, 0, 500_000, 0, -10, 4_800_000)
    terrain = Terrain(heights, place, rasterio.CRS.from_epsg(32612))
    assert np.isnan(terrain.heights).tolist() == [[False, False, True]]
    assert terrain.crs_name == "EPSG:32612"
    named = replace(terrain, crs="WGS 84 / UTM zone 12N")
    with rasterio.MemoryFile(geotiff(named, named.heights, "m")) as memory, memory.open() as file:
        assert (file.crs.to_epsg(), file.transform) == (32612, place)


def test_an_exhausting_climb_is_slowed_or_broken_by_rests():
    climb = (hillside(0.25, 201), (0, 1000), (2000, 1000), "distance", PACK)
    fresh, slow, rested = (way(*climb, when_tired=when) for when in ("ignore", "slow", "rest"))
    assert fresh.energy_kcal * 4184 / fresh.duration_s > 12 * 75
    assert slow.slowed_m > 1500 and slow.rest_s == 0 and slow.reserve[-1] == 0
    assert slow.energy_kcal * 4184 == pytest.approx(75 * (9 * slow.duration_s + 1000), rel=0.01)
    assert rested.slowed_m == 0 and rested.duration_s == pytest.approx(
        fresh.duration_s + rested.rest_s
    )
    assert rested.rest_s > 0.3 * fresh.duration_s
    assert way(*climb[:4]).slowed_m == 0


def test_the_trade_off_buys_time_with_energy():
    task = trip(hill(), (50, 400), (750, 400), when_tired="ignore")
    curve = trade_off(task)
    times, energies = np.array([(each.duration_s, each.energy_kcal) for each in curve]).T
    assert len(curve) >= 5 and (np.diff(times) < 0).all() and (np.diff(energies) > 0).all()
    assert energies[0] <= route(task).way.energy_kcal and times[-1] < 0.75 * times[0]


def test_a_cost_map_agrees_with_routes_and_has_no_value_where_there_is_no_way():
    terrain = hill()
    terrain.heights[:, 70] = np.nan
    costs = cost_map(trip(terrain, (50, 400), (50, 400)))
    assert costs.unit == "kcal" and np.isnan(costs.values[:, 70:]).all()
    for x, y in ((400, 400), (650, 420), (100, 50)):
        expected = way(terrain, (50, 400), (x, y)).energy_kcal
        assert costs.values[y // 10, x // 10] == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize(
    ("shore", "cause"), [(np.nan, "no data"), ("water", "water"), (80.0, "steeper than")]
)
def test_an_island_goal_is_impossible(shore, cause):
    distance = np.hypot(*np.meshgrid(*[np.arange(41) - 20] * 2))
    ring = (distance > 6) & (distance < 9)
    if shore == "water":
        terrain = land(0 * distance, cover=ring, ground_types=("paved", shore))
    else:
        terrain = land(np.where(ring, shore, 0.0))
    found = route(trip(terrain, (10, 10), (200, 200)))
    assert (found.status, found.ways) == ("impossible", {}) and cause in found.reason


def test_an_end_off_the_map_or_in_a_hole_is_invalid():
    terrain = land(np.where(np.eye(5), np.nan, 0.0))
    off, hole = route(trip(terrain, (-6, 0), (10, 0))), route(trip(terrain, (10, 0), (20, 20)))
    assert off.status == "invalid_start" and "x -5.00 to 45.00" in off.reason
    assert hole.status == "invalid_goal" and "no data" in hole.reason


def test_a_route_keeps_to_where_the_mannequin_can_stand_unless_it_cannot():
    peak, ends = hill(110.0), ((50, 400), (750, 400))
    assert way(peak, *ends, "distance").warnings == ()
    bank = np.zeros((40, 200))
    bank[20, :190] = 0.6
    assert "goes round" in way(land(bank, 1.0), (5, 15), (5, 25)).warnings[0]
    assert way(land(bank, 1.0), (5, 15), (5, 25), max_ground_slope=45).length_m < 15
    to_the_top = way(peak, (50, 400), (400, 400))
    assert "too steep for the mannequin's feet" in to_the_top.warnings[0]


def ground_at(x, y):
    return 300 + 60 * np.sin((x - 500_000) / 400) * np.cos((y - 6_650_000) / 550)


@pytest.mark.parametrize(
    ("crs", "cell"), [("EPSG:4326", (0.0005, 0.0003)), ("EPSG:3857", (60, 60))]
)
def test_a_grid_in_degrees_or_mercator_agrees_with_the_same_ground_in_metres(crs, cell):
    def sampled(crs, width, height):
        x0, y0 = Transformer.from_crs("EPSG:32632", crs, always_xy=True).transform(
            497_000, 6_653_000
        )
        x, y = np.meshgrid(
            x0 + width * (np.arange(200) + 0.5), y0 - height * (np.arange(200) + 0.5)
        )
        heights = ground_at(
            *Transformer.from_crs(crs, "EPSG:32632", always_xy=True).transform(x, y)
        )
        return Terrain(heights, (width, 0, x0, 0, -height, y0), crs)

    ends = ((60.005, 8.955), (59.97, 9.04))
    metres, other = (
        way(terrain, *(terrain.locate(*end) for end in ends))
        for terrain in (sampled("EPSG:32632", 30, 30), sampled(crs, *cell))
    )
    for figure in ("length_m", "duration_s", "energy_kcal"):
        assert getattr(other, figure) == pytest.approx(getattr(metres, figure), rel=0.02)


@pytest.mark.parametrize(("lat", "west"), [(0.2, 10), (70, -20), (-45, 179.9), (30, 250)])
def test_a_flat_grid_in_degrees_gives_the_geodesic_length(lat, west):
    terrain = Terrain(np.zeros((100, 100)), (0.003, 0, west, 0, -0.003, lat), "EPSG:4326")
    (a, b), (c, d) = ends = (lat - 0.01, west + 0.01), (lat - 0.2, west + 0.29)
    found = way(terrain, *(terrain.locate(*end) for end in ends))
    assert found.length_m == pytest.approx(Geod(ellps="WGS84").inv(b, a, d, c)[2], rel=1e-3)
    assert terrain.lat_lon(found.path)[-1] % 360 == pytest.approx(np.mod([c, d], 360))


def test_a_rotated_grid_with_oblong_cells_gives_the_route_of_the_same_ground():
    heights, turn = hills((60, 30), 30.0, seed=2), np.exp(0.7j)
    plain = Terrain(heights, (20, 0, 0, 0, 10, 0))
    turned = Terrain(
        heights, (20 * turn.real, -10 * turn.imag, 0, 20 * turn.imag, 10 * turn.real, 0)
    )
    ends = np.array([30 + 40j, 550 + 500j])
    a, b = (
        way(t, *np.column_stack([e.real, e.imag]))
        for t, e in ((plain, ends), (turned, ends * turn))
    )
    assert b.energy_kcal == pytest.approx(a.energy_kcal, rel=1e-3)


@pytest.mark.parametrize("name", FILES)
def test_every_public_terrain_routes_or_names_what_is_missing(data, name):
    options = {}
    if name == "colorado_degrees.asc":
        with pytest.raises(InputError, match="EPSG:4326"):
            read_terrain(data / "terrain" / name)
        options = {"crs": "EPSG:4326"}
    terrain = read_terrain(data / "terrain" / name, **options)
    cells = np.argwhere(np.isfinite(terrain.heights))[:, ::-1]
    middle = cells[np.abs(cells[:, 0] - cells[:, 0].mean()) < 1]
    ends = terrain.to_world(middle[[len(middle) // 4, 3 * len(middle) // 4]].astype(float))
    found = route(trip(terrain, *ends))
    assert found.solved, found.reason
    assert 0.995 * math.dist(*ends) <= found.ways["shortest"].length_m <= found.way.length_m
