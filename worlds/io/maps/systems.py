"""A grid's coordinate system and the unit of its heights, from what its file and the task say."""

import math
import re
from typing import Any

from worlds import geo
from worlds.bounded import MAX_COORDINATE
from worlds.errors import InputError
from worlds.extras import from_extra
from worlds.io.maps.checks import wrong
from worlds.io.meshes import metres_in
from worlds.raster import Raster

SURVEY_FOOT = 1200 / 3937  # m
MAX_DEGREE_CELL = 0.1  # a smaller cell, with coordinates that fit the globe, looks like degrees

_LOCAL = re.compile(r"\s*((COMPD_CS|COMPOUNDCRS)\[\"[^\"]*\",\s*)?(LOCAL_CS|ENGCRS)", re.IGNORECASE)
_SURVEY_FEET = re.compile(r"us[ _-]?(survey[ _])?(ft|foot|feet)|(ft|foot|feet)[ _]?us")


def placed(crs: str | None) -> str | None:
    """The system as it is, or None for one that is tied to no place on the Earth."""
    return None if crs is None or _LOCAL.match(crs) else crs


def name_of(crs: str) -> str:
    """The horizontal system as "EPSG:n" where it is exactly that, or else as WKT."""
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


def height_unit(stated: str | None, crs: str | None) -> float:
    """The metres in a unit of height, from the band's own unit or the system's."""
    axes: list[Any] = []
    if crs is not None:
        axes = from_extra("pyproj").CRS.from_user_input(crs).axis_info
    sign = -1.0 if axes and axes[-1].direction == "down" else 1.0
    if stated is not None:
        if _SURVEY_FEET.fullmatch(stated.strip().lower()):
            return sign * SURVEY_FOOT
        try:
            return sign * metres_in(stated)
        except InputError:
            raise wrong("the band's unit", stated, 'add units = "m" or "ft"') from None
    if len(axes) > 2:
        return sign * axes[2].unit_conversion_factor
    if crs is not None and geo.system(crs).is_projected and not math.isclose(map_unit(crs), 1.0):
        raise InputError(
            f"the unit of x and y is the {axes[0].unit_name}, and the file does not say whether "
            'the heights are in feet or metres; add units = "ft" or units = "m"'
        )
    return 1.0


def check_coordinates(raster: Raster, crs: str | None, *, trusted: bool) -> None:
    """Refuse degrees taken for metres, unless the unit is `trusted`, and metres for degrees."""
    x, y = abs(raster.to_world(raster.corners)).max(axis=0)
    cell = raster.cell_sizes[0].max()
    slack = min(cell, 1.0)
    on_globe = x <= 360.0 + slack and y <= 90.0 + slack
    if not (x <= MAX_COORDINATE and y <= MAX_COORDINATE):
        raise InputError(f"has coordinates of {max(x, y):.3g}, past any map; export it again")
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
