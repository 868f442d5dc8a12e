"""A grid's coordinate system and the unit of its heights, from what its file and the task say."""

import contextlib
import math
import re
from typing import Any

from worlds import geo
from worlds.errors import InputError
from worlds.io.maps.checks import wrong
from worlds.io.meshes import metres_in
from worlds.raster import Raster

SURVEY_FOOT = 1200 / 3937  # m
MAX_DEGREE_CELL = 0.1  # a smaller cell, with coordinates that fit the globe, looks like degrees

_LOCAL = re.compile(r"\s*((COMPD_CS|COMPOUNDCRS)\[\"[^\"]*\",\s*)?(LOCAL_CS|ENGCRS)", re.IGNORECASE)
_LOCAL_UNIT = re.compile(r"UNIT\[\"[^\"]*\",\s*(\d+\.?\d*(?:e-?\d+)?)", re.IGNORECASE)
_ARCINFO = re.compile(r"\s*projection\s", re.IGNORECASE)
_SURVEY_FEET = re.compile(r"us[ _-]?(survey[ _])?(ft|foot|feet)|(ft|foot|feet)[ _]?us")


def placed(crs: str | None) -> str | None:
    """The system as it is, or None for one that is tied to no place on the Earth."""
    return None if crs is None or _LOCAL.match(crs) else crs


def name_of(crs: str) -> str:
    """The horizontal system as "EPSG:n" where it is exactly that, or else as WKT."""
    if _ARCINFO.match(crs):
        raise InputError(
            f"crs is in ArcInfo's form, which is not read ({' '.join(crs.split()[:6]):.60}); add "
            'its code, such as crs = "EPSG:32612" for UTM zone 12 north on WGS 84'
        )
    system = geo.system(crs)
    # Grids put x first whatever their system says, so the order of its axes does not count.
    code = 4326 if system.equals(geo.WGS84, ignore_axis_order=True) else system.to_epsg()
    exact = code is not None and system.equals(f"EPSG:{code}", ignore_axis_order=True)
    return f"EPSG:{code}" if exact else system.to_wkt()


def map_unit(crs: str | None) -> float:
    """The metres in a unit of x and y, for a grid whose `cell` is given in metres."""
    if crs is not None and geo.system(crs).is_geographic:
        raise InputError('cell is in metres, but crs is in degrees; give one such as "EPSG:32612"')
    return 1.0 if crs is None else geo.system(crs).axis_info[0].unit_conversion_factor


def local_unit(crs: str | None) -> float | None:
    """The metres in the unit of a site's own system, unless that is the metre."""
    unit = _LOCAL_UNIT.search(crs) if crs is not None and _LOCAL.match(crs) else None
    return float(unit[1]) if unit and float(unit[1]) != 1.0 else None


def unit_named(name: str) -> float:
    """The metres in a unit of length."""
    return SURVEY_FOOT if _SURVEY_FEET.fullmatch(name.strip().lower()) else metres_in(name)


def height_unit(stated: str | None, given: str | None, own: str | None) -> float:
    """The metres in a unit of height, which are negative for depths. The unit is the `stated` one,
    or else that of the task's `given` system, or of the file's `own`."""
    crs, up = given or own, _vertical(given) or _vertical(own)
    sign = -1.0 if up and up.direction == "down" else 1.0
    if stated is not None:
        try:
            return sign * unit_named(stated)
        except InputError:
            raise wrong("the band's unit", stated, 'add units = "m" or "ft"') from None
    if up:
        return sign * up.unit_conversion_factor
    projected = (on_earth := placed(crs)) and geo.system(on_earth).is_projected
    across = map_unit(crs) if projected else local_unit(crs) or 1.0
    if not math.isclose(across, 1.0):
        raise InputError(
            f"the unit of x and y is {across:.4g} m, and the file does not say whether "
            'the heights are in feet or metres; add units = "ft" or units = "m"'
        )
    return 1.0


def _vertical(crs: str | None) -> Any:
    """The third axis, if there is one. A file's system may be unreadable, and overridden."""
    with contextlib.suppress(InputError):
        if crs is not None and not _ARCINFO.match(crs):
            return next(iter(geo.parsed(crs).axis_info[2:]), None)
    return None


def check_coordinates(raster: Raster, crs: str | None, *, trusted: bool) -> None:
    """Refuse degrees taken for metres, unless the unit is `trusted`, and metres for degrees."""
    x, y = abs(raster.to_world(raster.corners)).max(axis=0)
    cell = raster.cell_sizes[0].max()
    slack = min(cell, 1.0)
    on_globe = x <= 360.0 + slack and y <= 90.0 + slack
    if crs is not None and geo.system(crs).is_geographic:
        if not on_globe:
            raise InputError(
                f"crs is in degrees, but x reaches {x:,.0f} and y {y:,.0f}; give the grid's "
                'projected system, such as crs = "EPSG:32612"'
            )
    elif on_globe and cell < MAX_DEGREE_CELL and not trusted:
        raise InputError(
            f"the coordinate system is {'missing' if crs is None else 'a projected one'}, and "
            f'cells of {cell:.3g} look like degrees; add crs = "EPSG:4326", or units = "m" if '
            "they really are metres"
        )
