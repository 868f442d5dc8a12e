"""Coordinate systems, through pyproj: latitude and longitude, and true distances on the ground."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.extras import from_extra

WGS84 = "EPSG:4326"
POLAR = 84.0  # degrees of latitude, beyond which UTM gives way to the polar projections


@contextmanager
def _offline() -> Iterator[Any]:
    """pyproj, with its network off. With PROJ_NETWORK=ON, which conda sets, PROJ would fetch the
    grids of a datum, and any URL that a file's system names."""
    pyproj = from_extra("pyproj", "crs")
    before = pyproj.network.is_network_enabled()
    pyproj.network.set_network_enabled(False)
    try:
        yield pyproj
    finally:
        pyproj.network.set_network_enabled(before)


@functools.lru_cache(maxsize=16)
def parsed(crs: str) -> Any:
    """The pyproj CRS for an EPSG code, WKT or PROJ string."""
    with _offline() as pyproj:
        try:
            return pyproj.CRS.from_user_input(crs)
        except pyproj.exceptions.CRSError:
            fix = 'give a known one, such as "EPSG:32612"'
            raise InputError(f"crs is {crs[:60]!r}; {fix}") from None


@functools.lru_cache(maxsize=16)
def system(crs: str) -> Any:
    """Its horizontal part, which must be a map's."""
    found = parsed(crs)
    found = found.sub_crs_list[0] if found.is_compound else found
    if not (found.is_geographic or found.is_projected):
        raise InputError(f'crs is {found.name!r}, which is no map; give one such as "EPSG:32612"')
    return found


def convert(points: Floats, source: str, target: str) -> Floats:
    """N×2 points, x or longitude first, in another system; infinite where it has no such point."""
    if source == target:
        return points
    with _offline():
        return np.column_stack(_transformer(source, target).transform(*points.T.tolist()))


def distances(a: Floats, b: Floats, crs: str) -> Floats:
    """The metres over the ellipsoid between two sets of N×2 points."""
    ends = np.hstack([convert(a, crs, WGS84), convert(b, crs, WGS84)])
    return np.array(system(WGS84).get_geod().inv(*ends.T.tolist())[2])


def utm_at(point: Floats, crs: str) -> str:
    """The usual system in metres round a point, whatever its own system's meridian and unit."""
    longitude, latitude = np.nan_to_num(convert(point[None], crs, WGS84)[0], posinf=0.0, neginf=0.0)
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
