"""Ways over a terrain as KML, GPX and GeoJSON, in WGS 84, and a map of costs as a GeoTIFF."""

import json
from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from planners.routes.styles import color_of
from planners.routes.tables import figures
from planners.routes.ways import Way
from worlds import geo
from worlds.extras import from_extra
from worlds.terrain import Terrain

DEGREES, METRES = 8, 2  # decimals: about a millimetre, and a centimetre


def kml(terrain: Terrain, ways: Mapping[str, Way]) -> bytes:
    """Each way is draped on the viewer's own ground."""
    root = Element("kml", xmlns="http://www.opengis.net/kml/2.2")
    document = SubElement(root, "Document")
    _texts(document, name="route")
    for name, way in ways.items():
        mark = SubElement(document, "Placemark")
        _texts(mark, name=name, description=_described(way))
        red, green, blue = (color_of(name)[n : n + 2] for n in (1, 3, 5))
        _texts(
            SubElement(SubElement(mark, "Style"), "LineStyle"),
            color=f"ff{blue}{green}{red}",
            width="4",
        )
        points = " ".join(",".join(point) for point in _written(terrain, way))
        _texts(SubElement(mark, "LineString"), tessellate="1", coordinates=points)
    return _xml(root)


def gpx(terrain: Terrain, ways: Mapping[str, Way]) -> bytes:
    """A track for each way."""
    space = "http://www.topografix.com/GPX/1/1"
    root = Element("gpx", xmlns=space, version="1.1", creator="mannequin-planner")
    for name, way in ways.items():
        track = SubElement(root, "trk")
        _texts(track, name=name, desc=_described(way))
        segment = SubElement(track, "trkseg")
        for lon, lat, height in _written(terrain, way):
            _texts(SubElement(segment, "trkpt", lat=lat, lon=lon), ele=height)
    return _xml(root)


def geojson(terrain: Terrain, ways: Mapping[str, Way]) -> bytes:
    """A feature for each way, with its figures."""
    features = [
        {
            "type": "Feature",
            "properties": {"name": name, "stroke": color_of(name), **figures(way)},
            "geometry": {
                "type": "LineString",
                "coordinates": [list(map(float, point)) for point in _written(terrain, way)],
            },
        }
        for name, way in ways.items()
    ]
    return json.dumps({"type": "FeatureCollection", "features": features}).encode() + b"\n"


def geotiff(terrain: Terrain, values: np.ndarray, unit: str) -> bytes:
    """One band on the terrain's own grid, with NaN as nodata."""
    # GDAL knows fewer ways to name a system than pyproj does.
    crs = terrain.crs and geo.system(terrain.crs).to_wkt()
    rasterio = from_extra("rasterio")
    (height, width), transform = values.shape, rasterio.Affine(*terrain.transform)
    with rasterio.MemoryFile() as memory:
        with memory.open(
            "GTiff", width, height, 1, crs, transform, "float32", np.nan, compress="deflate"
        ) as file:
            file.write(values, 1)
            file.units = (unit,)
        return bytes(memory.read())


def _written(terrain: Terrain, way: Way) -> list[tuple[str, str, str]]:
    """The longitude, latitude and height of each point, never with an exponent."""
    return [
        (f"{(lon + 180.0) % 360.0 - 180.0:.{DEGREES}f}", f"{lat:.{DEGREES}f}", f"{z:.{METRES}f}")
        for (lat, lon), z in zip(terrain.lat_lon(way.path).tolist(), way.path[:, 2], strict=True)
    ]


def _described(way: Way) -> str:
    return (
        f"{way.length_m:,.0f} m, {way.duration_s / 60:,.0f} min, {way.climb_m:,.0f} m of climb, "
        f"{way.energy_kcal:,.0f} kcal"
    )


def _texts(parent: Element, **children: str) -> None:
    for tag, text in children.items():
        SubElement(parent, tag).text = text


def _xml(root: Element) -> bytes:
    indent(root)
    return tostring(root, "utf-8", xml_declaration=True) + b"\n"
