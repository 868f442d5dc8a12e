"""Coordinate systems, through pyproj: latitude and longitude, and true distances on the ground."""

import functools
from typing import Any

import numpy as np

from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.extras import from_extra

WGS84 = "EPSG:4326"
POLAR = 84.0  # degrees of latitude, beyond which UTM gives way to the polar projections


@functools.lru_cache(maxsize=16)
def system(crs: str) -> Any:
    """The horizontal pyproj CRS for an EPSG code, WKT or PROJ string."""
    pyproj = from_extra("pyproj")
    try:
        found = pyproj.CRS.from_user_input(crs)
    except pyproj.exceptions.CRSError:
        raise InputError(f'crs is {crs[:60]!r}; give a known one, such as "EPSG:32612"') from None
    found = found.sub_crs_list[0] if found.is_compound else found
    if not (found.is_geographic or found.is_projected):
        raise InputError(f'crs is {found.name!r}, which is no map; give one such as "EPSG:32612"')
    return found


def convert(points: Floats, source: str, target: str) -> Floats:
    """N×2 points, x or longitude first, in another system; infinite where it has no such point."""
    if source == target:
        return points
    return np.column_stack(_transformer(source, target).transform(*points.T.tolist()))


def distances(a: Floats, b: Floats, crs: str) -> Floats:
    """The metres over the ellipsoid between two sets of N×2 points."""
    ends = np.hstack([convert(a, crs, WGS84), convert(b, crs, WGS84)])
    return np.array(system(WGS84).get_geod().inv(*ends.T.tolist())[2])


def utm_at(longitude: float, latitude: float) -> str:
    """The usual system in metres round a place."""
    zone = 61 if abs(latitude) > POLAR else int((longitude + 180.0) % 360.0 // 6.0) + 1
    return f"EPSG:{(32600 if latitude >= 0 else 32700) + zone}"


@functools.lru_cache(maxsize=16)
def _transformer(source: str, target: str) -> Any:
    pyproj = from_extra("pyproj")
    try:
        return pyproj.Transformer.from_crs(system(source), system(target), always_xy=True)
    except pyproj.exceptions.ProjError:
        raise InputError(
            f"crs {system(source).name!r} cannot be converted to {system(target).name!r}; "
            "give a coordinate system of the Earth"
        ) from None
